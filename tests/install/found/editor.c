// The whole editor, with one more class, which has a figure and a handle.
#include <karmic/editor.h>

static void draw_marker(const ed_draw_context *drawing, const ke_actor *actor) {
    ed_ring(drawing->sketch, (ed_pen){ED_CYAN, 2, false},
            ed_circle_about(actor->location, kp_v3(0, 0, 1), actor->collision_radius));
    ed_offer_size(drawing, actor->location, kp_v3(1, 0, 0), actor, "Radius", "CollisionRadius", 1);
}

int main(int argc, char **argv) {
    static const ke_class_def marker = {.name = "Marker", .parent = "Actor"};
    static const ed_class_def figures[] = {{"Marker", .draw = draw_marker}, {0}};
    const ke_class_def *classes[] = {&marker, NULL};
    return ed_main_with(argc, argv, &(kg_program){.classes = classes}, figures);
}
