#include "support/check.h"

#include <karmic/physics/math.h>

TEST(trigonometry_matches_libm) {
    for (int i = -20000; i <= 20000; i++) {
        float angle = (float)i * 0.00731f;
        assert_near(kp_sin(angle), sin((double)angle), 1e-7);
        assert_near(kp_cos(angle), cos((double)angle), 1e-7);
        float y = sinf(angle) * 3, x = cosf(angle) * 3;
        assert_near(kp_atan2(y, x), atan2((double)y, (double)x), 3e-7);
    }
    assert_near(kp_atan2(0, 0), 0, 0);
}

TEST(a_positive_turn_about_x_takes_y_toward_z) {
    kp_vec3 turned = kp_rotate(kp_quat_from_axis_angle(kp_v3(1, 0, 0), KP_PI / 2), kp_v3(0, 1, 0));
    assert_near(turned.z, 1, 1e-6);
}

TEST(quaternions_survive_matrices_and_rotation_vectors) {
    uint32_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        kp_vec3 turn = {random_between(&seed, -1.8f, 1.8f), random_between(&seed, -1.8f, 1.8f),
                        random_between(&seed, -1.8f, 1.8f)};
        kp_quat q = kp_quat_from_mat3(kp_mat3_from_quat(kp_quat_from_turn(turn)));
        assert_below(kp_distance(kp_quat_to_turn(q), turn), 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_matches_libm),
        cmocka_unit_test(a_positive_turn_about_x_takes_y_toward_z),
        cmocka_unit_test(quaternions_survive_matrices_and_rotation_vectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
