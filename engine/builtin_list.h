// Every built-in class: BUILTIN(the name of its ke_class_def), under its folder. Any order works.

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
BUILTIN(ke_use_trigger_class)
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
BUILTIN(ke_kactor_class)
BUILTIN(ke_damage_type_class)
BUILTIN(ke_constraint_class)
BUILTIN(ke_ball_joint_class)
BUILTIN(ke_cone_limit_class)
BUILTIN(ke_hinge_class)
BUILTIN(ke_slider_class)
BUILTIN(ke_winch_class)
BUILTIN(ke_weld_class)
BUILTIN(ke_pulley_class)
BUILTIN(ke_spring_class)
BUILTIN(ke_linear_dashpot_class)
BUILTIN(ke_angular_dashpot_class)
BUILTIN(ke_configurable_joint_class)

// player/
BUILTIN(ke_light_class)
BUILTIN(ke_navigation_point_class)
BUILTIN(ke_pawn_class)
BUILTIN(ke_player_pawn_class)
BUILTIN(ke_player_start_class)
BUILTIN(ke_sign_class)
BUILTIN(ke_small_navigation_point_class)
BUILTIN(ke_sunlight_class)

// The list is included once for each meaning of BUILTIN.
