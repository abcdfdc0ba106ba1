// What follows from an edit also follows from it while the map runs.
#include "simulate/simulation.h"

#include "edit/joints.h"
#include "edit/shape.h"

#include <karmic/engine/object.h>

// The motor is fitted in a copy of the map, which must itself stay as it is.
static void fit_motor(ed_simulation *simulation, ed_document *document, const ke_actor *running) {
    char *text = ed_document_text(document);
    ed_document *copy = ed_document_from_text(document->registry, text, NULL);
    free(text);
    int twin = copy ? ed_find(copy, ke_actor_name(running)) : ED_NO_SLOT;
    if (twin == ED_NO_SLOT) {
        ed_document_free(copy);
        return;
    }
    ed_apply_tunings(simulation, copy, ke_actor_name(running));
    ed_drive_names names = ed_drive_names_of(running);
    const char *const paths[] = {names.speed, names.strength, names.stiffness, names.damping};
    float before[KE_COUNT(paths)];
    for (int i = 0; i < KE_COUNT(paths); i++) {
        before[i] = ed_float_of(ed_actor(copy, twin), paths[i]);
    }
    ed_fill_motor(copy, twin);
    for (int i = 0; i < KE_COUNT(paths); i++) {
        if (ed_float_of(ed_actor(copy, twin), paths[i]) != before[i]) {
            char *value = ke_object_get(&ed_actor(copy, twin)->object, paths[i], NULL);
            ed_tune(simulation, ke_actor_name(running), paths[i], value);
            free(value);
        }
    }
    ed_document_free(copy);
}

bool ed_tune_and_follow(ed_simulation *simulation, ed_document *document, int slot,
                        const char *path, const char *value) {
    const char *name = ke_actor_name(ed_actor(document, slot));
    if (!ed_tune(simulation, name, path, value)) {
        return false;
    }
    const ke_actor *running = ke_find_actor(ed_running_level(simulation), name);
    const ke_property *row = running ? ke_path_property(&running->object, path) : NULL;
    unsigned effects = row ? row->effects : 0;
    ke_property_role role = row ? row->role : KE_PLAIN_VALUE;
    if (effects & KE_AFFECTS_MASS && ed_has_density(running)) {
        ed_tune(simulation, name, "KParams.KDensity", "0");
        ed_tune(simulation, name, path, value); // the density has overruled the first
    }
    if (ke_powered_of(running) && effects & KE_AFFECTS_DRIVE && role != KE_STATE_NAME) {
        fit_motor(simulation, document, running);
    }
    return true;
}
