#include "editor.h"

extern const ed_tool ed_brush_tool, ed_constraint_tool, ed_chain_tool, ed_wire_tool;

// Those with a key get a button, a place in the Tools menu and a line in the key list.
const ed_tool *const ed_tools[] = {
    &ed_select_tool, &ed_place_tool, &ed_brush_tool, &ed_constraint_tool,
    &ed_chain_tool,  &ed_wire_tool,  &ed_run_tool,   NULL,
};
