karmic_engine_test(t3d t3d_test.c)
