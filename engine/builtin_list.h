// Every built-in class: BUILTIN(the name of its ke_class_def), under its folder. Any order works.

// level/

// asset/
BUILTIN(ke_brush_class)
BUILTIN(ke_model_class)

// logic/

// karma/

// player/

// The list is included once for each meaning of BUILTIN.
