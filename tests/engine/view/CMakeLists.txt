karmic_test(view SOURCES view_test.c LIBRARIES karmic::view LABELS gl)
karmic_test(sound SOURCES sound_test.c LIBRARIES karmic::view)
