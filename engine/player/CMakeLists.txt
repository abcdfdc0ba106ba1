target_sources(karmic-engine PRIVATE
  actions.c bodies.c light.c movement.c pawn.c player_start.c probe.c sign.c)
