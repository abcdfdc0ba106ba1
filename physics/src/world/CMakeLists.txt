target_sources(karmic-physics PRIVATE
  body.c body_motion.c broad_phase.c contact.c continuous.c draw.c events.c lookup.c mass.c
  narrow_phase.c patches.c pins.c restore.c save.c shapes.c sleep.c step.c world.c)
