#include "geometry/gather.h"

#include <string.h>

// The square of the angle within which two normals are one: a quarter of a degree.
#define SAME_NORMAL_ANGLE_SQUARED 2e-5f

float kp_patch_depth(const kp_clip_polygon *patch) {
    float deepest = INFINITY;
    for (int i = 0; i < patch->count; i++) {
        deepest = kp_min(deepest, patch->points[i].separation);
    }
    return -deepest;
}

float kp_least_separation(const kp_gather *gather) {
    float least = INFINITY;
    for (int i = 0; i < gather->count; i++) {
        least = kp_min(least, gather->groups[i].deepest);
    }
    return least;
}

// Makes room, and keeps the points that the manifold is likely to want: the present choice, and
// the outermost in eight directions.
static void thin_out(kp_group *group) {
    static const float ways[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                     {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    kp_manifold chosen;
    kp_reduce_patch(group->normal, group->points, group->count, &chosen);
    kp_clip_point kept[8 + KP_MANIFOLD_POINTS];
    kp_vec3 u = kp_perpendicular(group->normal), v = kp_cross(group->normal, u);
    for (int way = 0; way < 8; way++) {
        kp_vec3 direction = kp_add_scaled(kp_scale(u, ways[way][0]), v, ways[way][1]);
        kept[way] = group->points[0];
        for (int i = 1; i < group->count; i++) {
            if (kp_dot(kp_sub(group->points[i].position, kept[way].position), direction) > 0) {
                kept[way] = group->points[i];
            }
        }
    }
    for (int i = 0; i < chosen.count; i++) {
        kept[8 + i] = (kp_clip_point){chosen.points[i], chosen.separations[i]};
    }
    group->count = 8 + chosen.count;
    memcpy(group->points, kept, (size_t)group->count * sizeof kept[0]);
}

static void add_points(kp_group *group, const kp_clip_point *points, int count) {
    for (int i = 0; i < count; i++) {
        if (group->count == KP_GROUP_POINTS) {
            thin_out(group);
        }
        group->points[group->count++] = points[i];
    }
}

static bool has_normal(const kp_group *group, kp_vec3 normal) {
    return kp_length_squared(kp_sub(group->normal, normal)) < SAME_NORMAL_ANGLE_SQUARED;
}

bool kp_join_group(kp_gather *gather, kp_vec3 normal, const kp_clip_point *points, int count) {
    for (int i = 0; i < gather->count; i++) {
        if (has_normal(&gather->groups[i], normal)) {
            add_points(&gather->groups[i], points, count);
            return true;
        }
    }
    return false;
}

static kp_group *group_for(kp_gather *gather, kp_vec3 normal, float separation) {
    kp_group *furthest = gather->groups;
    for (int i = 0; i < gather->count; i++) {
        kp_group *group = &gather->groups[i];
        if (has_normal(group, normal)) {
            return group;
        }
        furthest = group->deepest > furthest->deepest ? group : furthest;
    }
    if (gather->count == KP_MAX_MANIFOLDS && !(separation < furthest->deepest)) {
        return NULL;
    }
    kp_group *fresh =
        gather->count < KP_MAX_MANIFOLDS ? &gather->groups[gather->count++] : furthest;
    fresh->normal = normal;
    fresh->deepest = INFINITY;
    fresh->count = 0;
    return fresh;
}

void kp_gather_patch(kp_gather *gather, const kp_clip_polygon *patch) {
    float separation = -kp_patch_depth(patch);
    kp_group *group = separation < INFINITY ? group_for(gather, patch->normal, separation) : NULL;
    if (!group) {
        return;
    }
    if (separation < group->deepest) {
        group->normal = patch->normal;
        group->deepest = separation;
        group->count = gather->single_points ? 0 : group->count;
    } else if (gather->single_points) {
        return;
    }
    add_points(group, patch->points, patch->count);
}

static bool overrules(const kp_group *winner, const kp_group *loser, kp_vec3 center_b,
                      float slack) {
    if (!(winner->deepest < -slack && winner->deepest + loser->deepest < slack &&
          kp_dot(winner->normal, loser->normal) < -0.7f)) {
        return false;
    }
    float lead = loser->deepest - winner->deepest;
    return fabsf(lead) > slack
               ? lead > 0
               : kp_dot(winner->normal, kp_sub(center_b, winner->points[0].position)) > 0 &&
                     kp_dot(loser->normal, kp_sub(center_b, loser->points[0].position)) < 0;
}

void kp_drop_opposed_groups(kp_gather *gather, kp_vec3 center_b, float slack) {
    for (int i = 0; i < gather->count; i++) {
        for (int j = 0; j < gather->count; j++) {
            if (overrules(&gather->groups[j], &gather->groups[i], center_b, slack)) {
                gather->groups[i].count = 0;
            }
        }
    }
}

void kp_finish_gather(const kp_gather *gather, kp_collision *collision) {
    collision->count = 0;
    for (int i = 0; i < gather->count; i++) {
        const kp_group *group = &gather->groups[i];
        if (group->count > 0) {
            kp_reduce_patch(group->normal, group->points, group->count,
                            &collision->manifolds[collision->count++]);
        }
    }
}
