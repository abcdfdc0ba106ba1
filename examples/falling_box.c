#include <karmic/physics.h>

#include <stdio.h>

int main(void) {
    kp_world_def world_def = kp_default_world_def();
    kp_world *world = NULL;
    if (kp_create_world(&world_def, &world) != KP_OK) {
        return 1;
    }
    kp_shape_def cube = kp_default_shape_def(KP_SHAPE_BOX); // 1 m across
    kp_body_def def = kp_default_body_def();
    kp_body_id falling, fixed;
    kp_create_shape(world, &cube, &def.shape);

    def.pose.position = kp_v3(0, 0, 3);
    kp_create_body(world, &def, &falling);
    def.pose.position = kp_v3(0, 0, 0);
    def.type = KP_BODY_STATIC;
    kp_create_body(world, &def, &fixed);

    kp_body_state state = {.awake = true};
    int steps = 0;
    for (; state.awake && steps < 600; steps++) {
        kp_step(world, 1.0f / 60);
        kp_get_body_state(world, falling, &state);
    }
    printf("asleep at a height of %.2f m after %d steps\n", state.pose.position.z, steps);
    kp_destroy_world(world);
    return state.awake;
}
