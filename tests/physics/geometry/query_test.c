// Rays, casts, overlaps and closest points, through the public interface.
#include "fixtures.h"
#include "physics/rig.h"

static kp_hit ray(const kp_world *world, kp_vec3 origin, kp_vec3 travel,
                  const kp_query_filter *filter) {
    kp_hit hit;
    ok(kp_cast_ray(world, origin, travel, filter, &hit));
    return hit;
}

static kp_hit sweep(const kp_world *world, kp_shape_id shape, kp_vec3 origin, kp_vec3 travel) {
    kp_hit hit;
    ok(kp_cast_shape(world, shape, kp_pose_at(origin), travel, NULL, &hit));
    return hit;
}

TEST(a_ray_finds_the_first_surface_that_it_enters) {
    SCOPED_WORLD world = earth_world();
    kp_body_id far = add_ball(world, 1, kp_v3(10, 0, 0), 1),
               near = add_cube(world, kp_v3(5, 0, 0), 0);
    place_body(world, near, kp_v3(5, 0, 0), kp_v3(0, 0, KP_PI / 4));
    CHANGE_BODY(world, near, user, 77);
    kp_hit hit = ray(world, kp_v3(0, 0.1f, 0), kp_v3(20, 0, 0), NULL);
    assert_true(KP_SAME_ID(hit.body, near));
    assert_int_equal(hit.user, 77);
    assert_near(hit.distance, 5.1 - M_SQRT1_2, 1e-5);
    assert_near(hit.fraction, hit.distance / 20, 1e-6);
    assert_vector(hit.point, kp_v3(hit.distance, 0.1f, 0), 1e-5);
    assert_vector(hit.normal, kp_normalize(kp_v3(-1, 1, 0)), 1e-5);
    hit = ray(world, kp_v3(5, 0, 0), kp_v3(20, 0, 0), NULL);
    assert_true(KP_SAME_ID(hit.body, far));
    assert_near(hit.distance, 4, 1e-5);
    hit = ray(world, ZERO, kp_v3(4, 0, 0), NULL);
    assert_true(KP_IS_NULL(hit.body));
    assert_near(hit.fraction, 1, 0);
    assert_true(KP_IS_NULL(ray(world, kp_v3(5, 0, 0), ZERO, NULL).body));
}

TEST(a_long_ray_hits_a_small_ball) {
    SCOPED_WORLD world = earth_world();
    add_ball(world, 0.01f, ZERO, 0);
    kp_hit hit = ray(world, kp_v3(-5000, 0.006f, 0), kp_v3(1e4f, 0, 0), NULL);
    assert_vector(hit.point, kp_v3(-0.008f, 0.006f, 0), 1e-6);
    assert_vector(hit.normal, kp_v3(-0.8f, 0.6f, 0), 1e-4);
}

static bool is_not_this_user(void *user, kp_body_id body, uint64_t body_user) {
    (void)body;
    return body_user != *(uint64_t *)user;
}

TEST(filters_pass_over_bodies) {
    SCOPED_WORLD world = earth_world();
    kp_body_id row[5];
    for (int i = 0; i < 5; i++) {
        row[i] = add_cube(world, kp_v3(2 * (float)i + 2, 0, 0), 0);
        CHANGE_BODY(world, row[i], user, (uint64_t)i);
    }
    CHANGE_BODY(world, row[0], sensor, true);
    CHANGE_BODY(world, row[1], filter.category, 2);
    kp_query_filter filter = kp_default_query_filter();
    const kp_vec3 along = {20, 0, 0};
    filter.sensors = true;
    assert_int_equal(ray(world, ZERO, along, &filter).user, 0);
    filter.sensors = false;
    assert_int_equal(ray(world, ZERO, along, &filter).user, 1);
    filter.mask = 1;
    assert_int_equal(ray(world, ZERO, along, &filter).user, 2);
    filter.ignore = row[2];
    assert_int_equal(ray(world, ZERO, along, &filter).user, 3);
    filter.accept = is_not_this_user;
    filter.user = &(uint64_t){3};
    assert_int_equal(ray(world, ZERO, along, &filter).user, 4);
}

TEST(of_two_bodies_in_one_place_the_earlier_is_found) {
    SCOPED_WORLD world = earth_world();
    kp_body_id first = add_cube(world, kp_v3(3, 0, 0), 1);
    for (int i = 0; i < 6; i++) {
        add_cube(world, kp_v3(3, 0, 0), (float)(i % 2));
    }
    kp_hit hit = ray(world, ZERO, kp_v3(5, 0, 0), NULL);
    assert_true(KP_SAME_ID(hit.body, first));
    ok(kp_closest_point(world, ZERO, INFINITY, NULL, &hit));
    assert_true(KP_SAME_ID(hit.body, first));
}

TEST(a_cast_slides_along_what_it_touches_and_stops_at_a_wall) {
    SCOPED_WORLD world = earth_world();
    soup s = {0};
    add_ragged_floor(&s);
    kp_shape_def def = soup_def(&s, true);
    kp_body_id floor = add_shaped(world, add_shape(world, &def), ZERO, 0);
    kp_body_id wall = add_box(world, kp_v3(1, 10, 10), kp_v3(5, 0, 0), 0);
    def = kp_default_shape_def(KP_SHAPE_CAPSULE);
    kp_shape_id player = add_shape(world, &def);
    kp_hit hit = sweep(world, player, kp_v3(-5, 0.3f, 3), kp_v3(0, 0, -4));
    assert_true(KP_SAME_ID(hit.body, floor));
    assert_near(hit.distance, 2, 1e-4);
    assert_vector(hit.point, kp_v3(-5, 0.3f, 0), 1e-3);
    kp_vec3 standing = {-5, 0.3f, 3 - hit.distance};
    hit = sweep(world, player, standing, kp_v3(20, 0, 0));
    assert_true(KP_SAME_ID(hit.body, wall));
    assert_near(hit.distance, 9, 1e-4);
    assert_vector(hit.normal, kp_neg(UNIT_X), 1e-5);
    assert_true(KP_IS_NULL(sweep(world, player, standing, UNIT_Z).body));
    assert_near(sweep(world, player, standing, kp_v3(1, 0, -0.1f)).fraction, 0, 1e-3);
}

TEST(an_overlap_lists_each_face_deepest_first) {
    SCOPED_WORLD world = earth_world();
    soup s = {0};
    add_cuboid(&s, kp_v3(2, 0, 2), kp_v3(2, 2, 2));
    kp_shape_def def = soup_def(&s, false);
    kp_body_id room = add_shaped(world, add_shape(world, &def), ZERO, 0);
    kp_body_id ball = add_ball(world, 0.5f, kp_v3(0.4f, 1.05f, 0.3f), 1);
    kp_shape_id probe = ball_shape(world, 0.5f);
    kp_pose pose = kp_pose_at(kp_v3(0.4f, 0, 0.3f));
    kp_hit hits[4];
    int count;
    ok(kp_overlap_shape(world, probe, pose, 0.1f, NULL, hits, 4, &count));
    assert_int_equal(count, 3);
    assert_true(KP_SAME_ID(hits[0].body, room) && KP_SAME_ID(hits[2].body, ball));
    assert_near(hits[0].distance, -0.2, 1e-5);
    assert_vector(hits[0].normal, UNIT_Z, 1e-5);
    assert_vector(hits[0].point, kp_v3(0.4f, 0, 0), 1e-5);
    assert_vector(hits[1].normal, UNIT_X, 1e-5);
    assert_near(hits[2].distance, 0.05, 1e-5);
    ok(kp_overlap_shape(world, probe, pose, 0, NULL, hits + 3, 1, &count));
    assert_int_equal(count, 2);
    assert_near(hits[3].distance, -0.2, 1e-5);
    ok(kp_overlap_shape(world, probe, pose, 0, NULL, NULL, 0, &count));
    assert_int_equal(count, 2);
}

TEST(the_closest_point_is_on_the_nearest_surface) {
    SCOPED_WORLD world = earth_world();
    add_ground(world);
    add_shaped(world, cylinder_shape(world, 1, 2), kp_v3(0, 0, 10), 1);
    kp_hit hit;
    ok(kp_closest_point(world, kp_v3(4, 0, 15), INFINITY, NULL, &hit));
    assert_vector(hit.point, kp_v3(1, 0, 11), 1e-5);
    assert_near(hit.distance, 5, 1e-5);
    ok(kp_closest_point(world, kp_v3(0.9f, 0, 10), 0, NULL, &hit));
    assert_near(hit.distance, -0.1, 1e-5);
    assert_vector(hit.normal, UNIT_X, 1e-5);
    ok(kp_closest_point(world, kp_v3(4, 0, 15), 4.9f, NULL, &hit));
    assert_true(KP_IS_NULL(hit.body));
}

TEST(bad_input_is_refused) {
    SCOPED_WORLD world = earth_world();
    kp_shape_id shape = ball_shape(world, 1), stale = ball_shape(world, 1);
    ok(kp_destroy_shape(world, stale));
    const kp_pose home = kp_pose_identity();
    const kp_vec3 nan = {0, NAN, 0};
    kp_hit hit;
    int count;
    assert_result(kp_cast_ray(NULL, ZERO, UNIT_X, NULL, &hit), KP_ERROR_VALUE);
    assert_result(kp_cast_ray(world, nan, UNIT_X, NULL, &hit), KP_ERROR_VALUE);
    assert_result(kp_cast_ray(world, ZERO, nan, NULL, &hit), KP_ERROR_VALUE);
    assert_result(kp_cast_ray(world, ZERO, UNIT_X, NULL, NULL), KP_ERROR_VALUE);
    assert_result(kp_cast_shape(world, stale, home, UNIT_X, NULL, &hit), KP_ERROR_ID);
    assert_result(kp_cast_shape(world, shape, (kp_pose){0}, UNIT_X, NULL, &hit), KP_ERROR_VALUE);
    assert_result(kp_overlap_shape(world, stale, home, 0, NULL, &hit, 1, &count), KP_ERROR_ID);
    assert_result(kp_overlap_shape(world, shape, home, -1, NULL, &hit, 1, &count), KP_ERROR_VALUE);
    assert_result(kp_overlap_shape(world, shape, home, 0, NULL, NULL, 1, &count), KP_ERROR_VALUE);
    assert_result(kp_closest_point(world, ZERO, NAN, NULL, &hit), KP_ERROR_VALUE);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_finds_the_first_surface_that_it_enters),
        cmocka_unit_test(a_long_ray_hits_a_small_ball),
        cmocka_unit_test(filters_pass_over_bodies),
        cmocka_unit_test(of_two_bodies_in_one_place_the_earlier_is_found),
        cmocka_unit_test(a_cast_slides_along_what_it_touches_and_stops_at_a_wall),
        cmocka_unit_test(an_overlap_lists_each_face_deepest_first),
        cmocka_unit_test(the_closest_point_is_on_the_nearest_surface),
        cmocka_unit_test(bad_input_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
