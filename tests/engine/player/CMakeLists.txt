karmic_engine_test(player player_test.c)
karmic_engine_test(courtyard courtyard_test.c)
karmic_engine_test(carry carry_test.c)
