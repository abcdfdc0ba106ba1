karmic_engine_test(core core_test.c)
