target_sources(karmic-physics PRIVATE query.c)
