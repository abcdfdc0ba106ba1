target_sources(karmic-engine PRIVATE
  actions.c boost_volume.c counter.c dispatcher.c encroach.c logic.c mover.c mover_motion.c
  mover_states.c physics_volume.c scripted_trigger.c trigger.c volume.c)
