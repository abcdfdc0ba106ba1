#include <karmic/engine/mesh.h>
#include <karmic/engine/player.h>
#include <karmic/engine/trace.h>
#include <karmic/engine/units.h>
#include <karmic/engine/vehicle.h>
#include <karmic/view/scene.h>

static void include(kp_aabb *bounds, ke_placed_mesh placed, kp_pose pose) {
    kp_aabb box = placed.mesh->bounds;
    for (int i = 0; i < 8 && placed.mesh->vertex_count > 0; i++) {
        kp_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                          i & 4 ? box.max.z : box.min.z};
        corner = kp_to_world(pose, kp_mul(placed.scale, kp_sub(corner, placed.pivot)));
        *bounds = (kp_aabb){kp_vmin(bounds->min, corner), kp_vmax(bounds->max, corner)};
    }
}

// Around what moves or, if nothing does, around everything.
static kp_aabb subject(const ke_level *level) {
    kp_aabb moving = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    kp_aabb fixed = moving;
    include(&fixed, (ke_placed_mesh){.mesh = ke_level_mesh(level), .scale = {1, 1, 1}},
            kp_pose_identity());
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        ke_placed_mesh placed = ke_actor_mesh(actor);
        if (placed.mesh && !actor->hidden) {
            include(actor->physics == KE_PHYS_NONE ? &fixed : &moving, placed,
                    ke_actor_pose(actor));
        }
    }
    return kp_is_finite(moving.min) ? moving : kp_is_finite(fixed.min) ? fixed : (kp_aabb){0};
}

const ke_actor *kv_choose_camera(const ke_level *level, kv_camera *camera) {
    const ke_actor *from = ke_find_actor(level, "Camera");
    from = from ? from : ke_find_player(level);
    const ke_actor *vehicle = ke_driven_vehicle(from);
    if (vehicle) {
        ke_rotator gaze = {.pitch = KE_CHASE_PITCH, .yaw = (int32_t)ke_vehicle_heading(vehicle, 1)};
        camera->pose = ke_chase_pose(vehicle, 1, ke_rotator_to_quat(gaze));
        return NULL;
    }
    if (from) {
        camera->pose = ke_eye_pose(from, 1);
        kp_vec3 gaze = kp_rotate(camera->pose.rotation, kp_v3(20000, 0, 0));
        ke_hit seen;
        if (ke_trace_ray(level, camera->pose.position, gaze, from, &seen)) {
            camera->focus = kp_max(camera->focus, seen.distance);
        }
    } else if ((from = ke_find_player_start(level))) {
        camera->pose.position = kp_add(from->location, kp_v3(0, 0, 38));
        camera->pose.rotation = ke_rotator_to_quat((ke_rotator){.yaw = from->rotation.yaw});
    } else {
        kp_aabb bounds = subject(level);
        camera->field_of_view = 0.8f;
        camera->focus = 1.35f * kp_distance(bounds.min, bounds.max) + 250;
        camera->pose.position = kp_lerp(bounds.min, bounds.max, 0.5f);
        camera->pose.rotation = ke_rotator_to_quat((ke_rotator){.pitch = -4200, .yaw = -10500});
        camera->pose.position = kp_to_world(camera->pose, kp_v3(-camera->focus, 0, 0));
    }
    return from;
}
