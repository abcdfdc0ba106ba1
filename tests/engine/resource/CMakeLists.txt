karmic_engine_test(mods mods_test.c)
if(KARMIC_ASSIMP)
  target_compile_definitions(test_mods PRIVATE KARMIC_HAS_IMPORTER=1)
endif()
