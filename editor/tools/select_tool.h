#pragma once

#include "editor.h"

// Where the selection's gizmo is. False if it has none.
bool ed_selection_gizmo(ed_editor *editor, ed_gizmo *gizmo);
