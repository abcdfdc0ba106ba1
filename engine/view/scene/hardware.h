// Rods, balls, wires and cords, from which joints are put together. Lengths are in UU.
#pragma once

#include "support.h"

#include <karmic/view/renderer.h>

// All the tubes of one finish in a frame are one mesh.
typedef struct kv_tubes {
    KE_ARRAY(kv_vertex) vertices;
    KE_ARRAY(uint32_t) indices;
    kv_mesh_id mesh; // of the last frame
} kv_tubes;

// Starts zeroed but for the renderer.
typedef struct kv_hardware {
    kv_renderer *renderer;
    kv_mesh_id cylinder, sphere;
    kv_tubes wires, cords;
} kv_hardware;

// Its axis is the pose's Z.
void kv_draw_drum(kv_hardware *hardware, kp_pose pose, float radius, float length, kv_color color,
                  kv_surface surface);
void kv_draw_rod(kv_hardware *hardware, kp_vec3 from, kp_vec3 to, float radius, kv_color color);
void kv_draw_ball(kv_hardware *hardware, kp_vec3 center, float radius, kv_color color);
// A bent rod through the points, drawn by kv_finish_hardware.
void kv_add_tube(kv_tubes *tubes, const kp_vec3 *points, int count, float radius, kv_color color);

// Once a frame, after the tubes have been added.
void kv_finish_hardware(kv_hardware *hardware);
void kv_free_hardware(kv_hardware *hardware);
