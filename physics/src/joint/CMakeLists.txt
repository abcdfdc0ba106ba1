# A new type needs only its line in kind.h.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(karmic-physics PRIVATE ${sources})
