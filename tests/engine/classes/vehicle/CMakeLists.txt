karmic_engine_test(vehicles vehicle_test.c ../../karma/scene.c)
karmic_engine_test(rally rally_test.c)
