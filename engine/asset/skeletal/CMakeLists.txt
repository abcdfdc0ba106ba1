find_package(EXPAT)
if(NOT EXPAT_FOUND)
  message(FATAL_ERROR "Install Expat (libexpat1-dev)")
endif()
target_link_libraries(karmic-engine PRIVATE EXPAT::EXPAT)
target_sources(karmic-engine PRIVATE
  actorx.c anatomy.c ka.c ka_library.c ka_read.c ka_rewrite.c ka_schema.c ka_write.c
  mannequin.c ragdoll_fit.c skeleton.c)
