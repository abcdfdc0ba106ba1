target_sources(karmic-physics PRIVATE
  bits.c fields.c hash.c math.c memory.c pair_set.c refusal.c result.c
  system.c thread_pool.c tree.c workers.c)
