// Every built-in class: BUILTIN(the name of its ke_class_def), under its folder. Any order works.

// level/

// asset/
BUILTIN(ke_brush_class)
BUILTIN(ke_model_class)

// logic/

// karma/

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
