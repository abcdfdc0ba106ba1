#include "world/lookup.h"

#include "world/body.h"

typedef struct visitor {
    const kp_world *world;
    kp_visit_fn *visit;
    void *context;
} visitor;

static float visit_leaf(void *context, int index) {
    const visitor *asker = context;
    const kp_body *body = &asker->world->bodies.items[index];
    kp_candidate candidate = {kp_body_id_of(asker->world, index), body->shape, kp_body_pose(body),
                              &body->settings};
    return asker->visit(asker->context, &candidate);
}

void kp_visit_bodies(const kp_world *world, kp_aabb box, kp_vec3 travel, kp_visit_fn *visit,
                     void *context) {
    visitor asker = {world, visit, context};
    float fraction = kp_tree_sweep(&world->static_tree, box, travel, 1, visit_leaf, &asker);
    kp_tree_sweep(&world->moving_tree, box, travel, fraction, visit_leaf, &asker);
}
