karmic_engine_test(logic main.c mover_test.c script_test.c trigger_test.c volume_test.c
                   ../../karma/scene.c)
