karmic_engine_test(properties property_test.c)
karmic_engine_test(classes class_test.c)
