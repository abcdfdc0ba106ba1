target_sources(karmic-physics PRIVATE
  bits.c fields.c math.c memory.c pair_set.c result.c thread_pool.c tree.c workers.c)
