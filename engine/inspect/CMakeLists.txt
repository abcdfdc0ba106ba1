target_sources(karmic-engine PRIVATE check.c get.c info.c reference.c)
