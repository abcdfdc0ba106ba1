# A new type needs only its line in kind.h. The coordinates are compiled with the solver's kernels.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/coordinates\\.c$")
target_sources(karmic-physics PRIVATE ${sources})
