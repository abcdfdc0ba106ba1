target_sources(karmic-engine PRIVATE
  body.c body_functions.c body_settings.c events.c kactor.c layer.c mass.c moving.c param_functions.c params.c settings.c
  shape.c snapshot.c step.c trace.c)
add_subdirectory(constraint)
add_subdirectory(network)
add_subdirectory(vehicle)
target_sources(karmic-engine PRIVATE by_hand.c interest.c lists.c momentum.c substep.c)
add_subdirectory(ragdoll)
