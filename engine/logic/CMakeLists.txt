# A new class needs only its line in builtin_list.h.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(karmic-engine PRIVATE ${sources})
