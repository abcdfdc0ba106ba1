// Draws small scenes with no display, and reads the pixels back.
#include "support/check.h"

#include <karmic/view/renderer.h>

enum {
    SIZE = 128
};

static const kv_color white = {255, 255, 255, 255};

typedef struct stage {
    kv_window *window;
    kv_renderer *renderer;
    kv_vertex corners[24];
    uint32_t indices[36];
    kv_mesh_id cube; // 2 UU across
    kv_frame frame;  // looks straight down on 1,280 UU, with X up the picture and Y to the right
    uint8_t *pixels;
} stage;

static void make_cube(stage *s) {
    static const kp_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 24; i++) {
        int face = i / 4;
        kp_vec3 normal = kp_scale(axes[face % 3], face < 3 ? 1 : -1);
        kp_vec3 at = kp_add_scaled(normal, axes[(face + 1) % 3], i & 1 ? 1 : -1);
        at = kp_add_scaled(at, axes[(face + 2) % 3], i & 2 ? 1 : -1);
        s->corners[i] = (kv_vertex){at, normal, (at.y + 1) / 2, (1 - at.x) / 2, white};
    }
    for (uint32_t i = 0; i < 36; i++) {
        s->indices[i] = i / 6 * 4 + (uint32_t[]){0, 1, 3, 0, 3, 2}[i % 6];
    }
    s->cube = kv_add_mesh(s->renderer, (kv_triangles){s->corners, s->indices, 24, 36});
}

static int open_stage(void **state) {
    stage *s = *state = calloc(1, sizeof *s);
    require(s);
    kv_window_def def = kv_default_window_def();
    def.hidden = true;
    kv_error error;
    s->window = kv_open_window(&def, &error);
    s->renderer = s->window ? kv_create_renderer(NULL, &error) : NULL;
    if (!s->renderer) {
        fail_msg("%s", error.text);
    }
    make_cube(s);
    return 0;
}

static int close_stage(void **state) {
    stage *s = *state;
    kv_destroy_renderer(s->renderer);
    kv_close_window(s->window);
    free(s->pixels);
    free(s);
    return 0;
}

static stage *begin(void **state) {
    stage *s = *state;
    s->frame = kv_default_frame();
    s->frame.width = s->frame.height = SIZE;
    s->frame.camera.flat_height = 1280;
    s->frame.camera.focus = 1000;
    s->frame.camera.pose =
        (kp_pose){{0, 0, 1000}, kp_quat_from_axes(kp_v3(0, 0, -1), kp_v3(0, 1, 0))};
    return s;
}

static kv_instance box(const stage *s, kp_vec3 center, kp_vec3 half, kv_color color) {
    return (kv_instance){
        .mesh = s->cube, .pose = kp_pose_at(center), .scale = half, .color = color};
}

static void draw(stage *s, kv_instance instance) {
    kv_draw_mesh(s->renderer, &instance);
}

static void draw_floor(stage *s) {
    draw(s, box(s, kp_v3(0, 0, -10), kp_v3(700, 700, 10), white));
}

static kv_frame_stats render(stage *s) {
    kv_frame_stats stats = kv_render(s->renderer, &s->frame);
    free(s->pixels);
    s->pixels = kv_read_picture(s->renderer);
    require(s->pixels);
    return stats;
}

// The colour seen above a place on the floor.
static const uint8_t *seen(const stage *s, int x, int y) {
    return s->pixels + 3 * ((640 - x) / 10 * SIZE + (640 + y) / 10);
}

static void x_is_up_and_y_right_from_above_even_for_a_mirrored_mesh(void **state) {
    stage *s = begin(state);
    draw(s, box(s, kp_v3(400, 0, 0), kp_v3(50, 50, 50), (kv_color){255, 0, 0, 255}));
    draw(s, box(s, kp_v3(0, 400, 0), kp_v3(50, -50, 50), (kv_color){0, 255, 0, 255}));
    render(s);
    assert_above(seen(s, 400, 0)[0], seen(s, 400, 0)[1] + 150);
    // Its top is lit as the other's is. Inside out, it would show its unlit bottom.
    assert_near(seen(s, 0, 400)[1], seen(s, 400, 0)[0], 8);
}

static void a_shadow_falls_away_from_the_sun(void **state) {
    stage *s = begin(state);
    s->frame.toward_sun = kp_v3(0, -1, 1);
    draw_floor(s);
    draw(s, box(s, kp_v3(0, 0, 300), kp_v3(60, 60, 10), white));
    render(s);
    assert_below(seen(s, 0, 300)[0], seen(s, 0, -300)[0] - 60);
    assert_near(seen(s, 300, 300)[0], seen(s, 0, -300)[0], 3);
}

static void at_every_quality_a_shadow_follows_even_what_is_fixed(void **state) {
    stage *s = begin(state);
    s->frame.toward_sun = kp_v3(0, -1, 1);
    int sunlit = 0;
    for (int i = 0; i < 6; i++) {
        int x = i % 2 ? 300 : -300;
        s->frame.quality = (kv_quality)(i / 2);
        draw_floor(s);
        draw(s, box(s, kp_v3((float)x, 0, 300), kp_v3(60, 60, 10), white));
        render(s);
        sunlit = i == 0 ? seen(s, -x, 300)[0] : sunlit;
        assert_near(seen(s, -x, 300)[0], sunlit, 4);
        assert_below(seen(s, x, 300)[0], sunlit - 60);
    }
}

static void a_smaller_world_fills_the_picture_under_a_sharp_hud(void **state) {
    stage *s = begin(state);
    s->frame.world_scale = 0.25f;
    draw(s, box(s, kp_v3(400, 400, 0), kp_v3(100, 100, 50), (kv_color){255, 0, 0, 255}));
    kv_hud_box(s->renderer, 64, 0, 1, SIZE, (kv_color){0, 0, 0, 255});
    render(s);
    assert_above(seen(s, 400, 400)[0], seen(s, 400, 400)[2] + 150);
    assert_int_equal(seen(s, 0, 5)[2], 0);
    assert_above(seen(s, 0, 15)[2], 100);
}

static void light_room(stage *s, float lamp_y) {
    s->frame.outdoors = false;
    draw_floor(s);
    kv_draw_light(s->renderer, (kv_light){{0, lamp_y, 100}, {1, 0, 0}, 700});
    for (int i = 0; i < 3; i++) {
        kv_draw_light(s->renderer, (kv_light){{500, (float)i * 500 - 500, 90}, {0, 0, 1}, 200});
    }
    render(s);
}

static void a_wall_stops_a_lamp_and_a_moved_lamp_leaves_no_trace(void **state) {
    stage *s = begin(state);
    kv_vertex wall[24];
    for (int i = 0; i < 24; i++) {
        wall[i] = s->corners[i];
        wall[i].position = kp_mul(wall[i].position, kp_v3(900, 2, 900));
    }
    kv_set_walls(s->renderer, (kv_triangles){wall, s->indices, 24, 36});
    light_room(s, -100);
    int dark = seen(s, 0, 100)[1];
    assert_above(seen(s, 0, -300)[0], dark + 60);
    assert_near(seen(s, 0, 100)[0], dark, 2);
    light_room(s, 100);
    assert_above(seen(s, 0, 300)[0], dark + 60);
    assert_near(seen(s, 0, -100)[0], dark, 2);
}

static void thousands_of_crates_take_a_few_draw_calls(void **state) {
    stage *s = begin(state);
    for (int i = 0; i < 5000; i++) {
        kp_vec3 at = {(float)(i % 100) * 10 - 500, (float)(i - i % 100) / 10, 0};
        draw(s, box(s, at, kp_v3(4, 4, 4), (kv_color){(uint8_t)i, 90, 0, 255}));
    }
    draw(s, box(s, kp_v3(9000, 0, 0), kp_v3(4, 4, 4), white));
    kv_frame_stats stats = render(s);
    assert_int_equal(stats.instances, 5000);
    assert_below(stats.draw_calls, 3);
}

static void a_texture_is_upright_and_water_shows_it_through(void **state) {
    stage *s = begin(state);
    static const uint8_t texels[] = {255, 0, 0, 255, 0, 0, 0, 255};
    kv_instance floor = box(s, kp_v3(0, 0, -10), kp_v3(640, 640, 10), white);
    floor.texture = kv_add_texture(s->renderer, texels, 1, 2);
    kv_instance water = box(s, kp_v3(0, 300, 20), kp_v3(640, 200, 20), (kv_color){0, 0, 255, 128});
    water.surface = KV_SURFACE_WATER;
    draw(s, water);
    draw(s, floor);
    render(s);
    assert_above(seen(s, 320, -300)[0], seen(s, -320, -300)[0] + 200);
    assert_between(seen(s, 320, 300)[0], 80, 150);
    assert_between(seen(s, 320, 300)[2], 100, 170);
}

static int count_red(const stage *s, int low, int high) {
    int count = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        count += s->pixels[3 * i] >= low && s->pixels[3 * i] <= high;
    }
    return count;
}

static void slanted_edges_are_smoothed_on_request(void **state) {
    stage *s = begin(state);
    s->frame.outdoors = false;
    kv_instance square = box(s, kp_v3(0, 0, 0), kp_v3(300, 300, 10), white);
    square.pose.rotation = kp_quat_from_turn(kp_v3(0, 0, 0.3f));
    square.surface = KV_SURFACE_UNLIT;
    draw(s, square);
    render(s);
    assert_above(count_red(s, 40, 230), 100);
    s->frame.samples = 0;
    draw(s, square);
    render(s);
    assert_int_equal(count_red(s, 40, 230), 0);
}

static void text_lines_and_sprites_show_for_one_frame(void **state) {
    stage *s = begin(state);
    s->frame.outdoors = false;
    kv_hud_text(s->renderer, 0, 0, 40, white, "Tür \xff\xc3");
    render(s);
    assert_true(!kv_has_font(s->renderer) || count_red(s, 200, 255) > 200);
    kv_draw_line(s->renderer, kp_v3(5, -500, 0), kp_v3(5, 500, 0), white, true);
    kv_draw_sprite(s->renderer, (kv_texture_id){0}, kp_v3(300, 0, 0), 100, 100, white);
    render(s);
    assert_above(seen(s, 5, 200)[0], 200);
    assert_above(seen(s, 300, 0)[0], 250);
    render(s);
    assert_int_equal(count_red(s, 40, 255), 0);
}

static void unsound_meshes_and_stale_ids_draw_nothing(void **state) {
    stage *s = begin(state);
    assert_int_equal(kv_add_mesh(s->renderer, (kv_triangles){s->corners, s->indices, 5, 36}).value,
                     0);
    kv_instance gone = box(s, kp_v3(0, 0, 0), kp_v3(50, 50, 50), white);
    gone.mesh = kv_add_mesh(s->renderer, (kv_triangles){s->corners, s->indices, 24, 36});
    draw(s, gone);
    kv_remove_mesh(s->renderer, gone.mesh);
    draw(s, gone);
    assert_int_equal(render(s).instances, 0);
}

static void a_plain_flat_view_shows_every_depth_evenly_lit_on_its_background(void **state) {
    stage *s = begin(state);
    s->frame.plain = true;
    s->frame.outdoors = false;
    s->frame.background = (kv_color){10, 60, 30, 255};
    draw(s, box(s, kp_v3(300, 0, 3e6f), kp_v3(50, 50, 50), white));
    draw(s, box(s, kp_v3(-300, 0, -3e6f), kp_v3(50, 50, 50), white));
    kv_draw_wide_line(s->renderer, kp_v3(5, -400, -9e6f), kp_v3(5, 400, 9e6f), 3, white, false);
    render(s);
    assert_memory_equal(seen(s, 500, 500), ((uint8_t[]){10, 60, 30}), 3);
    assert_above(seen(s, 300, 0)[0], 180);
    assert_memory_equal(seen(s, 300, 0), seen(s, -300, 0), 3);
    assert_int_equal(seen(s, 5, -380)[0], 255);
    assert_int_equal(seen(s, 5, 380)[0], 255);
}

static void lines_have_their_width_and_hide_behind_walls_unless_told(void **state) {
    const kv_color red = {255, 0, 0, 255}, half_blue = {0, 0, 255, 128};
    stage *s = begin(state);
    s->frame.plain = true;
    draw_floor(s);
    kv_draw_wide_line(s->renderer, kp_v3(0, -300, 0), kp_v3(0, 300, 0), 6, red, false);
    kv_draw_wide_line(s->renderer, kp_v3(200, -300, -90), kp_v3(200, 300, -90), 6, red, false);
    kv_draw_wide_line(s->renderer, kp_v3(400, -300, -90), kp_v3(400, 300, -90), 2, red, true);
    kv_draw_triangle(s->renderer, kp_v3(-200, 0, -90), kp_v3(-600, -300, -90),
                     kp_v3(-600, 300, -90), half_blue, true);
    render(s);
    int rows = 0;
    for (int x = -630; x < 640; x += 10) {
        rows += seen(s, x, 0)[1] == 0;
    }
    assert_int_equal(rows, 6 + 2);
    assert_near(seen(s, -500, 0)[0], seen(s, -500, 500)[0] / 2.0, 2);
}

static void a_small_view_after_a_large_one_is_the_same_picture(void **state) {
    stage *s = begin(state);
    draw(s, box(s, kp_v3(400, 0, 0), kp_v3(50, 50, 50), white));
    render(s);
    uint8_t *first = s->pixels;
    s->pixels = NULL;
    kv_frame large = kv_default_frame();
    kv_render(s->renderer, &large);
    draw(s, box(s, kp_v3(400, 0, 0), kp_v3(50, 50, 50), white));
    render(s);
    assert_memory_equal(first, s->pixels, SIZE * SIZE * 3);
    free(first);
}

static void a_panel_has_round_corners_and_an_outline_is_hollow(void **state) {
    stage *s = begin(state);
    s->frame.plain = true;
    s->frame.background = (kv_color){0, 0, 0, 255};
    kv_hud_panel(s->renderer, &(kv_panel){.width = 64, .height = 64, .color = white, .radius = 20});
    kv_hud_panel(
        s->renderer,
        &(kv_panel){.x = 64, .y = 64, .width = 64, .height = 64, .color = white, .outline = 4});
    render(s);
    assert_int_equal(seen(s, 620, -620)[0], 0);
    assert_int_equal(seen(s, 620, -320)[0], 255);
    assert_int_equal(seen(s, -20, 320)[0], 255);
    assert_int_equal(seen(s, -320, 320)[0], 0);
    assert_above(kv_bold_text_width(s->renderer, 20, "Karmic"),
                 kv_text_width(s->renderer, 20, "Karmic"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x_is_up_and_y_right_from_above_even_for_a_mirrored_mesh),
        cmocka_unit_test(a_shadow_falls_away_from_the_sun),
        cmocka_unit_test(a_wall_stops_a_lamp_and_a_moved_lamp_leaves_no_trace),
        cmocka_unit_test(thousands_of_crates_take_a_few_draw_calls),
        cmocka_unit_test(a_texture_is_upright_and_water_shows_it_through),
        cmocka_unit_test(slanted_edges_are_smoothed_on_request),
        cmocka_unit_test(text_lines_and_sprites_show_for_one_frame),
        cmocka_unit_test(unsound_meshes_and_stale_ids_draw_nothing),
        cmocka_unit_test(a_plain_flat_view_shows_every_depth_evenly_lit_on_its_background),
        cmocka_unit_test(lines_have_their_width_and_hide_behind_walls_unless_told),
        cmocka_unit_test(a_small_view_after_a_large_one_is_the_same_picture),
        cmocka_unit_test(a_panel_has_round_corners_and_an_outline_is_hollow),
        cmocka_unit_test(at_every_quality_a_shadow_follows_even_what_is_fixed),
        cmocka_unit_test(a_smaller_world_fills_the_picture_under_a_sharp_hud),
    };
    return cmocka_run_group_tests(tests, open_stage, close_stage);
}
