target_sources(karmic-engine PRIVATE
  actor_class.c briefing.c commands.c events.c grid.c hash.c interpreter.c level.c level_info.c
  lifetime.c load.c motion.c recording.c roster.c saved_game.c simple_physics.c states.c tick.c
  touch.c touch_shape.c units.c)
