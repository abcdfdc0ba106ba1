// The result of CSG is compared with asking each brush in turn whether it holds a point.
#include "asset/csg/csg.h"
#include "support/check.h"

enum {
    MAX_BRUSHES = 640,
    PROBES = 150
};

// A box, or with `notched` an L: the box less its +X +Y quarter.
typedef struct brush {
    dvec centre, half, axes[3];
    bool notched;
    ke_csg_role role;
} brush;

typedef struct scene {
    brush brushes[MAX_BRUSHES];
    int count;
    bool starts_solid;
} scene;

static brush *add_box(scene *s, ke_csg_role role, dvec low, dvec high) {
    s->brushes[s->count] = (brush){.centre = dlerp(low, high, 0.5),
                                   .half = dscale(dsub(high, low), 0.5),
                                   .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   .role = role};
    return &s->brushes[s->count++];
}

static void add_corner(ke_outlines *outlines, const brush *b, const double xy[2], double z) {
    dvec across =
        dadd(dscale(b->axes[0], xy[0] * b->half.x), dscale(b->axes[1], xy[1] * b->half.y));
    dvec point = dadd(b->centre, dadd(across, dscale(b->axes[2], z * b->half.z)));
    ke_array_push(&outlines->corners, dvec_from(dvec_round(point)));
}

static ke_solid solid_of(const brush *b) {
    static const double square[][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    static const double ell[][2] = {{-1, -1}, {1, -1}, {1, 0}, {0, 0}, {0, 1}, {-1, 1}};
    const double(*plan)[2] = b->notched ? ell : square;
    int sides = b->notched ? 6 : 4;
    ke_outlines outlines = {0};
    for (int i = 0; i < sides; i++) {
        add_corner(&outlines, b, plan[i], -1);
        add_corner(&outlines, b, plan[(i + 1) % sides], -1);
        add_corner(&outlines, b, plan[(i + 1) % sides], 1);
        add_corner(&outlines, b, plan[i], 1);
        ke_outlines_close(&outlines, 0);
    }
    for (int z = -1; z <= 1; z += 2) {
        for (int i = 0; i < sides; i++) {
            add_corner(&outlines, b, plan[z > 0 ? i : sides - 1 - i], z);
        }
        ke_outlines_close(&outlines, 0);
    }
    ke_solid solid = ke_solid_make(&outlines);
    ke_outlines_free(&outlines);
    return solid;
}

static ke_csg_result build(const scene *s) {
    ke_solid *solids = ke_alloc(s->count, sizeof *solids);
    ke_csg_step *steps = ke_alloc(s->count, sizeof *steps);
    for (int i = 0; i < s->count; i++) {
        solids[i] = solid_of(&s->brushes[i]);
        steps[i] = (ke_csg_step){&solids[i], s->brushes[i].role};
    }
    ke_csg_result result = ke_csg(steps, s->count, s->starts_solid);
    for (int i = 0; i < s->count; i++) {
        ke_solid_free(&solids[i]);
    }
    free(solids);
    free(steps);
    return result;
}

// Negative inside; in size, no more than the distance to the surface.
static double depth_in(const brush *b, dvec point) {
    dvec from = dsub(point, b->centre);
    dvec p = {ddot(from, b->axes[0]), ddot(from, b->axes[1]), ddot(from, b->axes[2])};
    double box = fmax(fabs(p.x) - b->half.x, fmax(fabs(p.y) - b->half.y, fabs(p.z) - b->half.z));
    return b->notched ? fmax(box, fmin(p.x, p.y)) : box;
}

static void corners_of(const ke_skin *skin, int triangle, dvec from, dvec corners[3]) {
    for (int k = 0; k < 3; k++) {
        corners[k] = dsub(skin->points.items[skin->triangles.items[triangle].corners[k]], from);
    }
}

// How many times the skin wraps the point, by solid angle: 1 within matter, and -1 within a room.
static double wraps(const ke_skin *skin, dvec point) {
    double sum = 0;
    for (int t = 0; t < skin->triangles.count; t++) {
        dvec p[3];
        corners_of(skin, t, point, p);
        double a = dlength(p[0]), b = dlength(p[1]), c = dlength(p[2]);
        sum +=
            atan2(ddot(p[0], dcross(p[1], p[2])),
                  a * b * c + ddot(p[0], p[1]) * c + ddot(p[1], p[2]) * a + ddot(p[2], p[0]) * b);
    }
    return sum / (2 * M_PI);
}

static double area_of(const ke_skin *skin) {
    double sum = 0;
    for (int t = 0; t < skin->triangles.count; t++) {
        dvec p[3];
        corners_of(skin, t, (dvec){0, 0, 0}, p);
        sum += dlength(dtriangle_normal(p[0], p[1], p[2])) / 2;
    }
    return sum;
}

static double lowest_triangle(const ke_skin *skin) {
    double lowest = INFINITY;
    for (int t = 0; t < skin->triangles.count; t++) {
        dvec p[3];
        corners_of(skin, t, (dvec){0, 0, 0}, p);
        double side =
            fmax(ddistance(p[0], p[1]), fmax(ddistance(p[1], p[2]), ddistance(p[2], p[0])));
        dvec normal = skin->surfaces.items[skin->triangles.items[t].surface].plane.normal;
        lowest = fmin(lowest, ddot(dtriangle_normal(p[0], p[1], p[2]), normal) / side);
    }
    return lowest;
}

static void assert_watertight(const ke_skin *skin) {
    size_t n = skin->points.count;
    int8_t *balance = ke_alloc(n * n, 1);
    for (int pass = 0; pass < 2; pass++) {
        for (int c = 0; c < 3 * skin->triangles.count; c++) {
            const int *corners = skin->triangles.items[c / 3].corners;
            size_t from = corners[c % 3], to = corners[(c + 1) % 3];
            balance[from * n + to] = (int8_t)(balance[from * n + to] + !pass);
            assert_true(!pass || balance[from * n + to] == balance[to * n + from]);
        }
    }
    free(balance);
}

static void assert_agrees_with_brushes(const scene *s, const ke_skin *skin, uint32_t *seed) {
    for (int i = 0; i < PROBES; i++) {
        dvec point = {random_between(seed, -200, 200), random_between(seed, -200, 200),
                      random_between(seed, -200, 200)};
        bool solid = s->starts_solid, clear = true;
        for (int b = 0; b < s->count; b++) {
            double depth = depth_in(&s->brushes[b], point);
            solid = depth < 0 ? s->brushes[b].role == KE_CSG_FILL : solid;
            clear = clear && fabs(depth) > 0.5;
        }
        if (clear) {
            assert_near(wraps(skin, point), solid - s->starts_solid, 1e-6);
        }
    }
}

static double grid_step(uint32_t *seed, int low, int high) {
    return 32 * floorf(random_between(seed, (float)low, (float)high + 1));
}

// On so coarse a grid most brushes share planes, edges and corners with others.
static void scatter(scene *s, uint32_t *seed, float noise, float turned_share) {
    *s = (scene){.starts_solid = random_unit(seed) < 0.5f};
    for (int i = 0; i < 14; i++) {
        dvec low = {grid_step(seed, -5, 2), grid_step(seed, -5, 2), grid_step(seed, -5, 2)};
        dvec size = {grid_step(seed, 1, 6), grid_step(seed, 1, 6), grid_step(seed, 1, 6)};
        brush *b =
            add_box(s, random_unit(seed) < 0.5f ? KE_CSG_FILL : KE_CSG_CARVE, low, dadd(low, size));
        b->notched = random_unit(seed) < 0.4f;
        kp_vec3 any = {random_between(seed, -1, 1), random_between(seed, -1, 1),
                       random_between(seed, -1, 1)};
        b->centre = dadd(b->centre, dvec_from(kp_scale(any, noise)));
        if (random_unit(seed) < turned_share) {
            kp_vec3 turn = i % 2 ? kp_scale(any, 3) : kp_v3(0, 0, KP_PI / 4);
            kp_mat3 m = kp_mat3_from_quat(kp_quat_from_turn(turn));
            b->axes[0] = dvec_from(m.x);
            b->axes[1] = dvec_from(m.y);
            b->axes[2] = dvec_from(m.z);
        }
        // A mirrored brush arrives inside out.
        b->axes[0] = dscale(b->axes[0], i % 5 == 0 ? -1 : 1);
    }
}

static void check_random_scenes(float noise, float turned_share, double most_mended) {
    scene *s = ke_alloc(1, sizeof *s);
    for (uint32_t round = 1; round <= 60; round++) {
        uint32_t seed = round * 7919;
        scatter(s, &seed, noise, turned_share);
        ke_csg_result result = build(s);
        assert_watertight(&result.boundary);
        assert_agrees_with_brushes(s, &result.boundary, &seed);
        assert_below(result.boundary.mended_area, most_mended * area_of(&result.boundary));
        if (turned_share == 0) {
            assert_above(lowest_triangle(&result.boundary), 0.5);
        }
        ke_csg_result_free(&result);
    }
    free(s);
}

TEST(brushes_on_a_grid_need_no_mending) {
    check_random_scenes(0, 0, 0);
}

TEST(brushes_a_hair_off_the_grid_leave_no_slivers) {
    check_random_scenes(0.02f, 0, 0);
}

TEST(turned_brushes_agree_with_point_tests) {
    check_random_scenes(0, 0.5f, 1e-4);
    check_random_scenes(0.03f, 0.3f, 1e-4);
}

// Here a face can be in the plane of two others that are not in each other's, which leaves holes.
TEST(gaps_as_wide_as_the_tolerance_still_close) {
    check_random_scenes(0.15f, 0.1f, 0.02);
}

TEST(rooms_that_nearly_meet_have_no_wall_between) {
    scene *s = ke_alloc(1, sizeof *s);
    s->starts_solid = true;
    add_box(s, KE_CSG_CARVE, (dvec){0, 0, 0}, (dvec){100, 100, 100});
    add_box(s, KE_CSG_CARVE, (dvec){100.05, 0, 0}, (dvec){200, 100, 100});
    ke_csg_result result = build(s);
    assert_near(area_of(&result.boundary), 100000, 1);
    ke_csg_result_free(&result);
    free(s);
}

TEST(cuts_that_shape_nothing_leave_no_corners) {
    scene *s = ke_alloc(1, sizeof *s);
    add_box(s, KE_CSG_FILL, (dvec){10, 10, 50}, (dvec){40, 40, 120});
    add_box(s, KE_CSG_CARVE, (dvec){5, 5, 100}, (dvec){45, 45, 130});
    add_box(s, KE_CSG_CARVE, (dvec){60, -20, 60}, (dvec){80, 80, 120});
    add_box(s, KE_CSG_FILL, (dvec){0, 0, 0}, (dvec){100, 100, 100});
    ke_csg_result result = build(s);
    assert_int_equal(result.boundary.triangles.count, 12);
    ke_csg_result_free(&result);
    free(s);
}

TEST(a_floor_with_many_pillars_has_the_fewest_triangles) {
    scene *s = ke_alloc(1, sizeof *s);
    s->starts_solid = true;
    add_box(s, KE_CSG_CARVE, (dvec){-50, -50, 0}, (dvec){2500, 2500, 300});
    for (int x = 0; x < 2500; x += 100) {
        for (int y = 0; y < 2500; y += 100) {
            add_box(s, KE_CSG_FILL, (dvec){x, y, 0}, (dvec){x + 30, y + 30, 100});
        }
    }
    ke_csg_result result = build(s);
    // Euler: a closed surface with no handles has two triangles for each corner, less four.
    assert_int_equal(result.boundary.triangles.count, 2 * 8 * s->count - 4);
    assert_above(lowest_triangle(&result.boundary), 0.25);
    ke_csg_result_free(&result);
    free(s);
}

TEST(loose_brushes_show_only_in_the_open_and_change_nothing) {
    scene *s = ke_alloc(1, sizeof *s);
    s->starts_solid = true;
    add_box(s, KE_CSG_LOOSE, (dvec){10, 10, -50}, (dvec){30, 30, 20});
    add_box(s, KE_CSG_CARVE, (dvec){0, 0, 0}, (dvec){100, 100, 100});
    ke_csg_result result = build(s);
    assert_int_equal(result.boundary.triangles.count, 12);
    assert_near(area_of(&result.loose), 5 * 400, 1e-6);
    ke_csg_result_free(&result);
    free(s);
}

TEST(any_jumble_of_polygons_gives_a_closed_skin) {
    enum {
        SOLIDS = 4
    };
    for (uint32_t round = 1; round <= 150; round++) {
        uint32_t seed = round * 104729;
        double unit = round % 3 ? 1 : 0.004;
        ke_solid solids[SOLIDS];
        ke_csg_step steps[SOLIDS];
        for (int i = 0; i < SOLIDS; i++) {
            ke_outlines outlines = {0};
            for (int polygons = (int)(random_unit(&seed) * 9); polygons > 0; polygons--) {
                for (int corners = (int)(random_unit(&seed) * 6); corners > 0; corners--) {
                    dvec p = {grid_step(&seed, 0, 3), grid_step(&seed, 0, 3),
                              grid_step(&seed, 0, 3)};
                    ke_array_push(&outlines.corners, dscale(p, unit));
                }
                ke_outlines_close(&outlines, 0);
            }
            solids[i] = ke_solid_make(&outlines);
            steps[i] = (ke_csg_step){&solids[i], (ke_csg_role)((round + i) % 3)};
            ke_outlines_free(&outlines);
        }
        ke_csg_result result = ke_csg(steps, SOLIDS, round % 2);
        assert_watertight(&result.boundary);
        ke_csg_result_free(&result);
        for (int i = 0; i < SOLIDS; i++) {
            ke_solid_free(&solids[i]);
        }
    }
}

TEST(a_box_with_a_face_missing_or_doubled_is_still_a_box) {
    scene *s = ke_alloc(1, sizeof *s);
    ke_solid whole = solid_of(add_box(s, KE_CSG_FILL, (dvec){0, 0, 0}, (dvec){10, 20, 30}));
    for (int faces = 5; faces <= 7; faces += 2) {
        ke_outlines outlines = {0};
        for (int f = 0; f < faces; f++) {
            for (int k = 0; k < 4; k++) {
                ke_array_push(&outlines.corners,
                              ke_face_corner(&whole, &whole.faces.items[f % 6], k));
            }
            ke_outlines_close(&outlines, f);
        }
        ke_solid solid = ke_solid_make(&outlines);
        ke_csg_result result = ke_csg(&(ke_csg_step){&solid, KE_CSG_CARVE}, 1, true);
        assert_int_equal(solid.patched, faces == 5);
        assert_near(area_of(&result.boundary), 2200, 1e-6);
        assert_near(wraps(&result.boundary, (dvec){5, 5, 5}), -1, 1e-6);
        ke_csg_result_free(&result);
        ke_solid_free(&solid);
        ke_outlines_free(&outlines);
    }
    ke_solid_free(&whole);
    free(s);
}

TEST(a_concave_solid_knows_its_inside) {
    scene *s = ke_alloc(1, sizeof *s);
    uint32_t seed = 5;
    scatter(s, &seed, 0, 0.7f);
    for (int b = 0; b < s->count; b++) {
        ke_solid solid = solid_of(&s->brushes[b]);
        assert_int_equal(solid.convex, !s->brushes[b].notched);
        for (int i = 0; i < 400; i++) {
            dvec offset = {random_between(&seed, -90, 90), random_between(&seed, -90, 90),
                           random_between(&seed, -90, 90)};
            dvec point = dadd(s->brushes[b].centre, offset);
            double depth = depth_in(&s->brushes[b], point);
            assert_true(fabs(depth) < 0.01 || ke_solid_contains(&solid, point) == (depth < 0));
        }
        ke_solid_free(&solid);
    }
    free(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brushes_on_a_grid_need_no_mending),
        cmocka_unit_test(brushes_a_hair_off_the_grid_leave_no_slivers),
        cmocka_unit_test(turned_brushes_agree_with_point_tests),
        cmocka_unit_test(gaps_as_wide_as_the_tolerance_still_close),
        cmocka_unit_test(rooms_that_nearly_meet_have_no_wall_between),
        cmocka_unit_test(cuts_that_shape_nothing_leave_no_corners),
        cmocka_unit_test(a_floor_with_many_pillars_has_the_fewest_triangles),
        cmocka_unit_test(loose_brushes_show_only_in_the_open_and_change_nothing),
        cmocka_unit_test(any_jumble_of_polygons_gives_a_closed_skin),
        cmocka_unit_test(a_box_with_a_face_missing_or_doubled_is_still_a_box),
        cmocka_unit_test(a_concave_solid_knows_its_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
