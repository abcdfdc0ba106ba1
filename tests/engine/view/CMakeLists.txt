karmic_test(view SOURCES view_test.c LIBRARIES karmic::view LABELS gl)
