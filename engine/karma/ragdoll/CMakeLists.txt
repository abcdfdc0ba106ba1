target_sources(karmic-engine PRIVATE
  choice.c functions.c joints.c life.c motion.c params.c pose.c rig.c rig_mass.c)
