target_sources(karmic-physics PRIVATE body_query.c query.c)
