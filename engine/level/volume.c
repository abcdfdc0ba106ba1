// Volume and BlockingVolume.
#include "level/physics_volume.h"

static const ke_property volume_properties[] = {
    {KE_PROPERTY("LocationName", KE_STRING, ke_volume, location_name), .flags = KE_NO_EFFECT,
     .category = "Volume", .help = "What the original games called the place."},
    {0},
};

extern const ke_class_def ke_default_physics_volume_class;

static void volume_check(const ke_object *object, ke_log *log) {
    const ke_actor *self = (const ke_actor *)object;
    if (!ke_brush_model(self) && !ke_object_is(object, &ke_default_physics_volume_class)) {
        ke_warning(log, object->place, "%s has no Begin Brush block, so nothing is ever inside it",
                   ke_actor_name(self));
    }
    ke_check_event(self, self->event, "Event", log);
}

const ke_class_def ke_volume_class = {
    .name = "Volume",
    .parent = "Brush",
    .help = "The inside of a brush. It touches the actors whose Location is there.",
    .size = sizeof(ke_volume),
    .properties = volume_properties,
    .defaults = "bCollideActors=True\n",
    .check = volume_check,
};

typedef struct blocking_volume {
    ke_volume volume;
    bool class_blocker;
    KE_ARRAY(const ke_class *) blocked_classes;
} blocking_volume;

// Whether a class in the list is above or below the named one.
static bool lists_kin_of(const blocking_volume *volume, const char *name) {
    const ke_class *kind =
        ke_registry_find_class(ke_level_registry(volume->volume.brush.actor.level), name);
    for (int i = 0; i < volume->blocked_classes.count; i++) {
        const ke_class *listed = volume->blocked_classes.items[i];
        if (ke_class_is(listed, kind) || ke_class_is(kind, listed)) {
            return true;
        }
    }
    return false;
}

static void blocking_pre_begin_play(ke_actor *self) {
    const blocking_volume *volume = (const blocking_volume *)self;
    if (volume->class_blocker) {
        self->block_actors = self->block_actors && lists_kin_of(volume, "Pawn");
        self->block_karma = self->block_karma && lists_kin_of(volume, "KActor");
    }
}

static const ke_property blocking_properties[] = {
    {KE_PROPERTY("bClassBlocker", KE_BOOL, blocking_volume, class_blocker),
     .category = "BlockingVolume", .help = "From the start, it blocks only BlockedClasses."},
    {KE_PROPERTY("BlockedClasses", KE_CLASS, blocking_volume, blocked_classes), .flags = KE_DYNAMIC,
     .class_name = "Actor", .category = "BlockingVolume",
     .help = "Any kind of Pawn stands for all pawns, and any kind of KActor for all Karma bodies."},
    {0},
};

const ke_class_def ke_blocking_volume_class = {
    .name = "BlockingVolume",
    .parent = "Volume",
    .help = "An unseen wall for pawns and Karma bodies. Shots pass through it.",
    .size = sizeof(blocking_volume),
    .properties = blocking_properties,
    .defaults =
        "bBlockActors=True\nbBlockKarma=True\nbWorldGeometry=True\n"
        "bBlockZeroExtentTraces=False\n",
    .handlers = &(const ke_handlers){.pre_begin_play = blocking_pre_begin_play},
};
