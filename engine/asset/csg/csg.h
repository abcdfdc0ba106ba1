// Constructive solid geometry: the surface between matter and open space once solids have been
// added and subtracted in order. docs/meshes.md explains the method.
#pragma once

#include "asset/csg/skin.h"

typedef enum ke_csg_role {
    KE_CSG_FILL,
    KE_CSG_CARVE,
    KE_CSG_LOOSE, // changes nothing, and its faces are kept where they are in the open
} ke_csg_role;

typedef struct ke_csg_step {
    const ke_solid *solid; // a sheet is always loose
    ke_csg_role role;
} ke_csg_step;

typedef struct ke_csg_result {
    ke_skin boundary; // closed, and facing the open
    ke_skin loose;
} ke_csg_result;

ke_csg_result ke_csg(const ke_csg_step *steps, int count, bool starts_solid);
void ke_csg_result_free(ke_csg_result *result);
