karmic_engine_test(csg csg_test.c)
