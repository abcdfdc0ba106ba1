target_sources(karmic-engine PRIVATE units.c)
