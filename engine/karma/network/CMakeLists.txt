target_sources(karmic-engine PRIVATE cloth.c network.c rope.c)
