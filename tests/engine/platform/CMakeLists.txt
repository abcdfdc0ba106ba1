karmic_engine_test(platform platform_test.c)
