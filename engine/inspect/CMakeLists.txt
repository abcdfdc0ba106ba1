target_sources(karmic-engine PRIVATE
  check.c get.c info.c joint_start.c overlaps.c problems.c reference.c sleepers.c)
