target_sources(karmic-physics PRIVATE
  angles.c joint.c kind.c rows.c
  ball.c cone.c dashpot.c distance.c hinge.c pulley.c rope.c six_axis.c six_axis_pose.c slider.c
  spring.c weld.c wheel.c)
