// Where on a surface a joint should go.
#pragma once

#include "edit/shape.h"

// Snaps a hit to a corner, an edge or a centre that is within `reach` of it.
ed_anchor ed_anchor_at(ed_document *document, const ed_hit *hit, float reach);
