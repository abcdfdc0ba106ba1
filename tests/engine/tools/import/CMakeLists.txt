if(KARMIC_ASSIMP)
  karmic_engine_test(import import_test.c)
endif()
