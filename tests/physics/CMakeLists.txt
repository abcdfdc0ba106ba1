karmic_test(math SOURCES math_test.c LIBRARIES karmic::physics)
