target_sources(karmic-engine PRIVATE
  actions.c bodies.c carry.c light.c movement.c pawn.c player_start.c probe.c sign.c
  use_trigger.c)
