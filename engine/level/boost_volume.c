// Each actor has a boost of its own, on top of the volume's Gravity. So one that enters or leaves
// changes nothing for the others, and the map's Gravity is never lost.
#include "level/physics_volume.h"

typedef struct boosted {
    ke_actor *actor;
    kp_vec3 direction;
} boosted;

typedef struct boost_volume {
    ke_physics_volume volume;
    KE_ARRAY(const ke_class *) classes;
    float entry_angle_factor, force;
    bool relative;
    KE_ARRAY(boosted) inside;
} boost_volume;

extern const ke_class_def ke_karma_boost_volume_class;

kp_vec3 ke_volume_boost(const ke_actor *volume, const ke_actor *actor) {
    const boost_volume *boost = (const boost_volume *)volume;
    bool boosts = ke_object_is(&volume->object, &ke_karma_boost_volume_class);
    for (int i = 0; boosts && i < boost->inside.count; i++) {
        if (boost->inside.items[i].actor == actor) {
            return kp_scale(boost->inside.items[i].direction, boost->force);
        }
    }
    return kp_v3(0, 0, 0);
}

static const ke_handlers *inherited(const ke_actor *self) {
    const ke_class *parent =
        ke_registry_find_class(ke_level_registry(self->level), "PhysicsVolume");
    return ke_class_handlers(self->level, parent);
}

static void touch(ke_actor *self, ke_actor *other) {
    boost_volume *boost = (boost_volume *)self;
    kp_vec3 ahead = kp_rotate(self->orientation, kp_v3(1, 0, 0));
    kp_vec3 travel = kp_normalize(other->velocity);
    for (int i = 0; i < boost->classes.count; i++) {
        if (boost->classes.items[i] == other->object.cls &&
            kp_dot(travel, ahead) > boost->entry_angle_factor) {
            ke_array_push(&boost->inside, (boosted){other, boost->relative ? travel : ahead});
            ke_field_changed(&self->object, &boost->volume.gravity);
            break;
        }
    }
    inherited(self)->touch(self, other);
}

static void untouch(ke_actor *self, ke_actor *other) {
    boost_volume *boost = (boost_volume *)self;
    for (int i = boost->inside.count - 1; i >= 0; i--) {
        if (boost->inside.items[i].actor == other || !ke_is_alive(boost->inside.items[i].actor)) {
            ke_array_remove(&boost->inside, i);
        }
    }
    inherited(self)->untouch(self, other);
}

static void check(const ke_object *object, ke_log *log) {
    if (((const boost_volume *)object)->classes.count == 0) {
        ke_warning(log, object->place, "%s boosts nothing until it has AffectedClasses",
                   ke_name_text(object->name));
    }
}

static const ke_property boosted_members[] = {
    {KE_PROPERTY("Actor", KE_ACTOR, boosted, actor)},
    {KE_PROPERTY("Direction", KE_VECTOR, boosted, direction)},
    {0},
};
static const ke_struct boosted_struct = {"BoostedActor", sizeof(boosted), boosted_members};

static const ke_property properties[] = {
    {KE_PROPERTY("AffectedClasses", KE_CLASS, boost_volume, classes), .flags = KE_DYNAMIC,
     .class_name = "Actor", .category = "Boost",
     .help = "It boosts actors of exactly these classes, and not their subclasses."},
    {KE_PROPERTY("EntryAngleFactor", KE_FLOAT, boost_volume, entry_angle_factor),
     .category = "Boost",
     .help = "The cosine between an entering actor's travel and the volume's X must exceed this."},
    {KE_PROPERTY("BoostForce", KE_FLOAT, boost_volume, force), .unit = KE_UU_PER_S2,
     .category = "Boost", .help = "The acceleration, along the volume's X."},
    {KE_PROPERTY("bBoostRelative", KE_BOOL, boost_volume, relative), .category = "Boost",
     .help = "Boost along the way that the actor was going when it entered."},
    {KE_PROPERTY("Boosted", KE_STRUCT, boost_volume, inside), .structure = &boosted_struct,
     .flags = KE_HIDDEN | KE_DYNAMIC},
    {0},
};

const ke_class_def ke_karma_boost_volume_class = {
    .name = "KarmaBoostVolume",
    .parent = "PhysicsVolume",
    .help = "Speeds up the bodies that enter it going the right way, for as long as they are in.",
    .size = sizeof(boost_volume),
    .properties = properties,
    .defaults = "EntryAngleFactor=0.7\n",
    .handlers = &(const ke_handlers){.touch = touch, .untouch = untouch},
    .check = check,
};
