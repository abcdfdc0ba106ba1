// What a frame of picking or dragging costs in a map of 10,000 actors, drawing aside.
#include "desk.h"

#include <time.h>

enum {
    BODIES = 7500,
    HINGES = 2000,
    TRIGGERS = 500,
    FRAMES = 100,
};

static double processor_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static char *make_map(void) {
    ke_text text = {0};
    for (int i = 0; i < BODIES; i++) {
        int x = i % 87 * 100, y = i / 87 * 100;
        ke_text_printf(&text,
                       "Begin Actor Class=KActor Name=Body%d\nStaticMesh=Shapes.%s\n" AWAKE
                       "DrawScale=0.5\nLocation=(X=%d,Y=%d,Z=25)\nEnd Actor\n",
                       i, i % 2 ? "Sphere" : "Box", x, y);
        if (i < HINGES) {
            ke_text_printf(
                &text,
                "Begin Actor Class=KHinge Name=Hinge%d\nKConstraintActor1=Body%d\nTag=Go%d\n"
                "Location=(X=%d,Y=%d,Z=90)\nEnd Actor\n",
                i, i, i, x, y);
        }
        if (i < TRIGGERS) {
            ke_text_printf(
                &text,
                "Begin Actor Class=Trigger\nEvent=Go%d\nLocation=(X=%d,Y=%d,Z=150)\nEnd Actor\n", i,
                x, y);
        }
    }
    return ke_text_take(&text);
}

// Each frame moves the mouse and lists all that is to be drawn over the level.
static void measure(ed_editor *editor, const char *what, kp_vec3 from, kp_vec3 to, bool drags) {
    ed_sketch sketch = {0};
    double sum = 0, worst = 0, ends = 0;
    point_at(editor, from);
    ed_draw_overlay(editor, &sketch);
    for (int frame = -1; frame <= FRAMES; frame++) {
        double start = processor_ms();
        if (frame < 0 && drags) {
            ed_pointer_press(editor);
        }
        point_at(editor, kp_lerp(from, to, kp_min((float)(frame + 11) / (FRAMES + 10), 1)));
        if (frame == FRAMES) {
            ed_pointer_release(editor);
        }
        ed_draw_overlay(editor, &sketch);
        double cost = processor_ms() - start;
        bool is_end = frame < 0 || frame == FRAMES;
        sum += is_end ? 0 : cost;
        *(is_end ? &ends : &worst) = fmax(is_end ? ends : worst, cost);
    }
    printf("| %s | %.1f | %.1f | %.1f |\n", what, sum / FRAMES, worst, ends);
    ed_free_sketch(&sketch);
}

static void measure_gizmo(ed_editor *editor, const char *what) {
    ed_gizmo gizmo;
    ed_selection_gizmo(editor, &gizmo);
    kp_vec3 grip = ed_gizmo_grip(&gizmo, &editor->camera, 1, 0);
    measure(editor, what, grip, kp_add(grip, kp_v3(0, 400, 0)), true);
    ed_undo(editor->document);
}

int main(void) {
    char *text = make_map();
    double start = processor_ms();
    ed_editor *editor = open_desk(text);
    ed_document *document = editor->document;
    printf("%d actors open in %.0f ms\n\n", document->slots.count, processor_ms() - start);
    puts(
        "| ms of processor time a frame | mean | worst | press or release |\n| --- | --- | --- | "
        "--- |");
    look_at(editor, kp_v3(400, 400, 0), 0.6f, -0.6f, 1200);
    measure(editor, "picking under a moving mouse", kp_v3(0, 0, 0), kp_v3(900, 900, 0), false);
    choose(editor, "Body352");
    measure_gizmo(editor, "dragging one actor");
    ed_select_only(document, slot_named(editor, "Hinge352"));
    ed_handle limit = handle_named(editor, "High limit");
    measure(editor, "dragging a hinge's limit", ed_on_rail(limit.rail, limit.value),
            ed_on_rail(limit.rail, 0.5f), true);
    ed_select_only(document, ED_NO_SLOT);
    for (int slot = document->slots.count - 1; slot >= 0; slot--) {
        ed_select(document, slot, true);
    }
    measure_gizmo(editor, "dragging all 10,000");
    start = processor_ms();
    place_on_floor(editor, "Crate", kp_v3(0, -200, 0));
    ed_level(document);
    printf("\nplacing an actor takes %.0f ms", processor_ms() - start);
    start = processor_ms();
    ed_check(editor);
    printf(", and the problems list %.0f ms\n", processor_ms() - start);
    close_desk(editor);
    free(text);
    return 0;
}
