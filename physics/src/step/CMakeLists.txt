file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(karmic-physics PRIVATE ${sources})
