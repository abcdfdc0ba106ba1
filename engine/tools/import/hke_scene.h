// Turns the records of an HKE file into actors.
#pragma once

#include "tools/import/hke.h"
#include "tools/import/model.h"

#include <karmic/engine/units.h>
#include <karmic/physics.h>

typedef struct ke_hke_body {
    const ke_hke_record *record;
    const char *name; // of its actor
    kp_pose pose;     // in UU
    KE_ARRAY(const struct ke_hke_body *) passes_through;
} ke_hke_body;

typedef struct ke_hke_scene {
    ke_draft *draft;
    ke_display *display; // may be NULL
    bool y_up;
    ke_map geometries, bodies, pieces; // by the hash of the name; a piece's gives its body
    kp_world *scales;                  // where pieces are weighed
    size_t triangles;                  // so far
} ke_hke_scene;

// `display` may be NULL. False after an error.
bool ke_draft_hke(ke_draft *draft, ke_span bytes, const char *path, ke_display *display);

// hke_scene.c. These take the file's axes to ours, which are their mirror image.
kp_vec3 ke_hke_direction(const ke_hke_scene *scene, const float numbers[3]);
// Zero if the record has no such field. It is not scaled.
kp_vec3 ke_hke_vector(const ke_hke_scene *scene, const ke_hke_record *record, const char *keyword);
// In UU.
kp_vec3 ke_hke_place(const ke_hke_scene *scene, const ke_hke_record *record, const char *keyword);
kp_quat ke_hke_rotation(const ke_hke_scene *scene, const ke_hke_record *record,
                        const char *keyword);
// Never below 0, nor too large for the physics.
float ke_hke_amount(const ke_hke_record *record, const char *keyword, float otherwise);
// NULL for a NULL name too.
void *ke_hke_look_up(const ke_map *map, const char *name);

// hke_bodies.c. False after an error.
bool ke_draft_hke_body(ke_hke_scene *scene, const ke_hke_body *body);
// hke_joints.c. For a spring, a dashpot or a constraint.
void ke_draft_hke_joint(ke_hke_scene *scene, const ke_hke_record *record);
