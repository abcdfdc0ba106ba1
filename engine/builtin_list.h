// Every built-in class: BUILTIN(the name of its ke_class_def), under its folder. Any order works.
// A constraint is JOINT(its ke_class_def, its ke_joint_kind). Define either and include the list.
#ifndef BUILTIN
#define BUILTIN(def)
#endif
#ifndef JOINT
#define JOINT(def, kind) BUILTIN(def)
#endif

// level/
BUILTIN(ke_actor_class)
BUILTIN(ke_info_class)
BUILTIN(ke_level_info_class)
BUILTIN(ke_static_mesh_actor_class)
BUILTIN(ke_unknown_actor_class)
BUILTIN(ke_zone_info_class)

// asset/
BUILTIN(ke_brush_class)
BUILTIN(ke_model_class)

// logic/
BUILTIN(ke_triggers_class)
BUILTIN(ke_trigger_class)
BUILTIN(ke_counter_class)
BUILTIN(ke_dispatcher_class)
BUILTIN(ke_scripted_trigger_class)
BUILTIN(ke_scripted_action_class)
BUILTIN(ke_wait_for_event_class)
BUILTIN(ke_wait_for_timer_class)
BUILTIN(ke_wait_for_property_class)
BUILTIN(ke_trigger_event_class)
BUILTIN(ke_untrigger_event_class)
BUILTIN(ke_goto_action_class)
BUILTIN(ke_run_command_class)
BUILTIN(ke_show_message_class)
BUILTIN(ke_end_level_class)
BUILTIN(ke_mover_class)
BUILTIN(ke_volume_class)
BUILTIN(ke_blocking_volume_class)
BUILTIN(ke_physics_volume_class)
BUILTIN(ke_default_physics_volume_class)
BUILTIN(ke_water_volume_class)
BUILTIN(ke_karma_boost_volume_class)

// karma/
BUILTIN(ke_collision_params_class)
BUILTIN(ke_body_params_class)
BUILTIN(ke_full_params_class)
BUILTIN(ke_skel_params_class)
BUILTIN(ke_kactor_class)
BUILTIN(ke_ragdoll_class)
BUILTIN(ke_damage_type_class)
BUILTIN(ke_collision_interest_class)
BUILTIN(ke_network_class)
BUILTIN(ke_knot_class)
BUILTIN(ke_cloth_class)
BUILTIN(ke_rope_class)
BUILTIN(ke_constraint_class)
JOINT(ke_ball_joint_class, ke_ball_joint_kind)
JOINT(ke_cone_limit_class, ke_cone_limit_kind)
JOINT(ke_hinge_class, ke_hinge_kind)
JOINT(ke_slider_class, ke_slider_kind)
JOINT(ke_winch_class, ke_winch_kind)
JOINT(ke_weld_class, ke_weld_kind)
JOINT(ke_pulley_class, ke_pulley_kind)
JOINT(ke_spring_class, ke_spring_kind)
JOINT(ke_linear_dashpot_class, ke_linear_dashpot_kind)
JOINT(ke_angular_dashpot_class, ke_angular_dashpot_kind)
JOINT(ke_configurable_joint_class, ke_configurable_joint_kind)
JOINT(ke_wheel_joint_class, ke_wheel_joint_kind)
BUILTIN(ke_tire_class)
BUILTIN(ke_repulsor_class)
BUILTIN(ke_vehicle_class)
BUILTIN(ke_karma_vehicle_class)
BUILTIN(ke_car_class)
BUILTIN(ke_hovercraft_class)

// player/
BUILTIN(ke_light_class)
BUILTIN(ke_navigation_point_class)
BUILTIN(ke_pawn_class)
BUILTIN(ke_player_pawn_class)
BUILTIN(ke_player_start_class)
BUILTIN(ke_sign_class)
BUILTIN(ke_small_navigation_point_class)
BUILTIN(ke_sunlight_class)
BUILTIN(ke_use_trigger_class)

#undef BUILTIN
#undef JOINT
