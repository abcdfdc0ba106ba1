target_sources(karmic-physics PRIVATE math.c memory.c)
