// The test drop: the map's scenery, with a real ragdoll in place of the actors that describe one.
#include "ragdoll/figure.h"

#include <karmic/engine/constraint.h>

#define DROP_HEIGHT 50.0f // UU

static bool is_part(const ke_actor *actor) {
    return actor && ke_object_is(&actor->object, &ed_part_class);
}

static bool is_scenery(const ke_actor *actor) {
    const ke_constraint *constraint = ke_constraint_of(actor);
    return !is_part(actor) && !ke_object_is(&actor->object, &ed_shape_class) &&
           !ke_object_is(&actor->object, &ed_asset_class) &&
           !(constraint && (is_part(constraint->actors[0]) || is_part(constraint->actors[1])));
}

// It is turned about its first part. Quite upright, it might balance on its locked knees.
static kp_pose drop_pose(const ed_figure *figure, int attempt) {
    uint32_t bits = (uint32_t)attempt * 2654435761u;
    kp_quat turn =
        ke_rotator_to_quat(attempt ? (ke_rotator){(int32_t)(bits >> 16), (int32_t)(bits & 0xffff),
                                                  (int32_t)(bits * 40503u >> 16)}
                                   : (ke_rotator){.pitch = -1500, .roll = 700});
    kp_vec3 pivot = figure->parts.items[0].frame.position;
    kp_vec3 shift = kp_sub(pivot, kp_rotate(turn, pivot));
    shift.z =
        ed_lowest_point(figure, kp_quat_identity()) + DROP_HEIGHT - ed_lowest_point(figure, turn);
    return kp_pose_mul((kp_pose){shift, turn}, figure->pose);
}

static void write_ragdoll(ke_text *out, ed_figure *figure, int attempt) {
    ke_text_add(out, "Begin Actor Class=KRagdoll Name=Ragdoll\n");
    ed_write_pose(out, drop_pose(figure, attempt));
    if (figure->mesh) {
        ke_text_printf(out, "    Mesh=SkeletalMesh'%s'\n", figure->root->actor.mesh.text);
    } else {
        ke_text_add(out, "    DrawScale=");
        ke_text_add_float(out, figure->scale / KE_UU_PER_METRE);
        ke_text_add_char(out, '\n');
    }
    ed_store_figure(figure);
    char *asset = ed_one_line(figure->source);
    ed_write_string(out, "KParams.KSkeleton", asset);
    free(asset);
    ke_text_add(out, "End Actor\n");
}

ke_level *ed_ragdoll_drop(ed_document *document, int attempt, const ke_level_def *def) {
    ed_figure figure;
    ke_level *level = NULL;
    if (ed_read_figure(&figure, ed_level(document), document->log)) {
        ke_text map = {0};
        ke_text_add(&map, "Begin Map\n");
        write_ragdoll(&map, &figure, attempt);
        for (int slot = 0; slot < document->slots.count; slot++) {
            const ke_actor *actor = ed_actor(document, slot);
            if (actor && is_scenery(actor)) {
                ke_text_printf(&map, "%s\n", document->slots.items[slot].passage.text);
            }
        }
        ke_text_add(&map, "End Map\n");
        level = ke_level_open_text(document->registry, "test drop", map.chars, map.length, def);
        ke_text_free(&map);
    }
    ed_free_figure(&figure);
    return level;
}
