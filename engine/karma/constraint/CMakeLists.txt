target_sources(karmic-engine PRIVATE
  angular_dashpot.c ball_joint.c cone_limit.c configurable_joint.c constraint.c frames.c hinge.c joint.c
  linear_dashpot.c powered.c pulley.c slider.c spring.c weld.c winch.c)
