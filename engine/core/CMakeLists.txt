target_sources(karmic-engine PRIVATE
  digest.c encoding.c file.c log.c map.c memory.c nearest.c number.c text.c)
