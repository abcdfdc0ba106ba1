// The benchmark's own measure of overlap, against depths that can be worked out by hand.
#include "overlap.h"
#include "support/check.h"

#define SLACK 1e-5 // metres: rounding in floats

static const scene_shape capsule = {.kind = SHAPE_CAPSULE, .radius = 0.1f, .half_length = 1};

static kp_pose turned(kp_vec3 at, kp_vec3 axis, float degrees) {
    return (kp_pose){at, kp_quat_from_axis_angle(axis, degrees * DEGREE)};
}

static void check_depth(scene_shape a, kp_pose pose_a, scene_shape b, kp_pose pose_b,
                        double depth) {
    assert_near(overlap_of(&a, pose_a, &b, pose_b), depth, SLACK);
    assert_near(overlap_of(&b, pose_b, &a, pose_a), depth, SLACK);
}

TEST(a_ball_meets_a_face_an_edge_and_a_corner) {
    scene_shape cube = box_shape(2, 2, 2), ball = sphere_shape(0.5f);
    kp_pose origin = kp_pose_identity();
    check_depth(cube, origin, ball, kp_pose_at(kp_v3(1.2f, 0.3f, 0)), 0.3);
    check_depth(cube, origin, ball, kp_pose_at(kp_v3(1.2f, 1.2f, 0.3f)), 0.5 - 0.2 * sqrt(2));
    check_depth(cube, origin, ball, kp_pose_at(kp_v3(1.2f, 1.2f, 1.2f)), 0.5 - 0.2 * sqrt(3));
    check_depth(cube, origin, ball, kp_pose_at(kp_v3(1.4f, 1.4f, 0)), 0);
    check_depth(cube, origin, ball, kp_pose_at(kp_v3(0.8f, 0, 0)), 0.7);
    check_depth(ball, origin, ball, origin, 1);
}

TEST(edges_cross) {
    scene_shape cube = box_shape(1, 1, 1);
    check_depth(cube, turned(kp_v3(0, 0, 0), kp_v3(0, 0, 1), 45), cube,
                turned(kp_v3(0, 1.4f, 0), kp_v3(1, 0, 0), 45), sqrt(2) - 1.4);
    check_depth(capsule, kp_pose_identity(), capsule,
                turned(kp_v3(0.15f, 0.3f, 0.3f), kp_v3(1, 0, 0), 90), 0.05);
}

TEST(an_icosahedron_reaches_its_inradius_at_a_face) {
    const double inradius = 0.794654;
    scene_shape hull = {.kind = SHAPE_ICOSAHEDRON, .radius = 1};
    kp_pose over_a_face = kp_pose_at(kp_normalize(kp_v3(1, 1, 1)));
    check_depth(hull, kp_pose_identity(), sphere_shape(0.3f), over_a_face, inradius - 0.7);
}

TEST(only_pairs_that_should_collide_are_counted) {
    scene s = empty_scene();
    add_ground(&s);
    body_motion bodies[203] = {0};
    for (int i = 1; i <= 200; i++) {
        kp_vec3 sunk = grid_place(i, 15, 7, 2, 0.5f - 0.001f * (float)i);
        add_body(&s, box_shape(1, 1, 1), kp_pose_at(sunk), 1);
    }
    kp_pose aloft = kp_pose_at(kp_v3(0, 5, 0));
    int parent = add_body(&s, sphere_shape(1), aloft, 1),
        child = add_body(&s, sphere_shape(1), aloft, 1);
    scene_joint *weld = add_joint(&s, JOINT_WELD, parent, child, aloft.position, kp_v3(1, 0, 0));
    for (int i = 0; i < s.body_count; i++) {
        bodies[i].pose = s.bodies[i].pose;
    }
    overlaps found = measure_overlaps(&s, bodies);
    assert_near(found.worst, 0.2, SLACK);
    assert_near(found.percentile_99, 0.199, SLACK);
    weld->broken = true;
    assert_near(measure_overlaps(&s, bodies).worst, 2, SLACK);
    free_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_meets_a_face_an_edge_and_a_corner),
        cmocka_unit_test(edges_cross),
        cmocka_unit_test(an_icosahedron_reaches_its_inradius_at_a_face),
        cmocka_unit_test(only_pairs_that_should_collide_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
