#include "edit/joints.h"

#include "edit/names.h"
#include "edit/shape.h"

// A motor can lift twice its load, and bring it up to speed in a quarter of a second.
static const float margin = 2, rise_time = 0.25f;
// A spring sags this many metres, or radians, under its load, and is this near critical damping.
static const float sag = 0.2f, damping_ratio = 0.3f;

static bool class_is(const ke_class *cls, const char *base) {
    return ke_class_is(cls, ke_registry_find_class(ke_class_registry(cls), base));
}

bool ed_is_powered_class(const ke_class *cls) {
    return ke_class_extends(cls, ke_hinge_kind.cls) || ke_class_extends(cls, ke_slider_kind.cls) ||
           ke_class_extends(cls, ke_winch_kind.cls);
}

const ke_powered *ed_powered_of(const ke_actor *actor) {
    return actor && ed_is_powered_class(actor->object.cls) ? (const ke_powered *)actor : NULL;
}

ed_drive_names ed_drive_names_of(const ke_actor *powered) {
    if (ke_actor_is(powered, "KHinge")) {
        return (ed_drive_names){"KDesiredAngle", "KAltDesiredAngle", "KDesiredAngVel",
                                "KMaxTorque"};
    }
    return ke_actor_is(powered, "KSlider")
               ? (ed_drive_names){"KDesiredPosition", "KAltDesiredPosition", "KDesiredLinVel",
                                  "KMaxForce"}
               : (ed_drive_names){"KDesiredLength", "KAltDesiredLength", "KDesiredLinVel",
                                  "KMaxForce"};
}

static float gravity_in(ed_document *document) {
    const ke_actor *info = ke_first_actor(ed_level(document));
    return kp_max(ke_metres(fabsf(ed_float_of(info, "DefaultGravity"))), 9.81f);
}

// Up to two figures, as a person would write it.
static double round_up(float value) {
    double unit = pow(10, floor(log10(fmax(value, 0.01))) - 1);
    return ceil(value / unit) * unit;
}

static void fill_spring(ed_document *document, int slot, const char *stiffness_name,
                        const char *damping_name, float weight, float inertia) {
    float stiffness = weight / sag;
    ed_set_number(document, slot, stiffness_name, round_up(stiffness));
    ed_set_number(document, slot, damping_name,
                  round_up(2 * damping_ratio * sqrtf(stiffness * inertia)));
}

void ed_fill_motor(ed_document *document, int slot) {
    const ke_actor *actor = ed_actor(document, slot);
    const ke_powered *joint = ed_powered_of(actor);
    if (!joint) {
        return;
    }
    bool turns = ke_actor_is(actor, "KHinge"), has_motor = ke_powered_has_motor(joint);
    bool lacks_speed = has_motor && joint->speed == 0;
    bool lacks_strength = has_motor && joint->max_force == 0;
    bool lacks_spring =
        joint->type == KE_HT_SPRINGY && !ke_field_is_set(&actor->object, &joint->stiffness);
    if (!lacks_speed && !lacks_strength && !lacks_spring) {
        return;
    }
    ed_drive_names names = ed_drive_names_of(actor);
    const char *speed = turns ? "90deg/s" : ke_actor_is(actor, "KWinch") ? "-100" : "100";
    ed_load load = ed_load_on(document, slot);
    float weight = gravity_in(document) * (turns ? load.moment : load.mass);
    float inertia = turns ? load.inertia : load.mass, top_speed = turns ? KP_PI / 2 : 2;
    ed_begin(document, "Fit motor");
    if (lacks_speed) {
        ed_set(document, slot, names.speed, speed);
    }
    if (lacks_strength) {
        ed_set_number(document, slot, names.strength,
                      round_up(margin * (weight + inertia * top_speed / rise_time)));
    }
    if (lacks_spring) {
        fill_spring(document, slot, "KStiffness", "KDamping", weight, inertia);
    }
    ed_commit(document);
}

// A quarter turn, two metres along or half the rope, within its limits.
static void fill_second_target(ed_document *document, int slot) {
    const ke_actor *actor = ed_actor(document, slot);
    const ke_powered *joint = ed_powered_of(actor);
    if (joint->alt_desired != joint->desired || !joint->constraint.actors[0]) {
        return;
    }
    float target = ke_actor_is(actor, "KHinge") ? KE_RU_PER_TURN / 4.0f : 100;
    if (ke_actor_is(actor, "KWinch")) {
        target = roundf(kp_distance(actor->location, joint->constraint.actors[0]->location) / 2);
    } else if (joint->limited) {
        target = joint->high_limit > 0 ? kp_min(target, joint->high_limit)
                                       : kp_max(-target, joint->low_limit);
    }
    ed_set_number(document, slot, ed_drive_names_of(actor).alt_target, target);
}

void ed_make_triggerable(ed_document *document, int slot, bool holds) {
    const ke_actor *actor = ed_actor(document, slot);
    if (actor->initial_state.text && !ke_same_text(actor->initial_state.text, "Default")) {
        return;
    }
    ke_hinge_type type = ed_powered_of(actor)->type;
    ed_begin(document, "Wire");
    if (type == KE_HT_MOTOR) {
        ed_set(document, slot, "InitialState", holds ? "ControlMotor" : "ToggleMotor");
    } else {
        ed_set(document, slot, "InitialState", holds ? "ControlDesired" : "ToggleDesired");
        if (type == KE_HT_NORMAL) {
            ed_set(document, slot, "KHingeType", "HT_Controlled");
        }
        fill_second_target(document, slot);
    }
    ed_fill_motor(document, slot);
    ed_commit(document);
}

// With X along the axis, and no more roll than it takes.
static kp_quat turned_to(kp_vec3 axis) {
    kp_vec3 across = fabsf(axis.z) > 0.999f ? kp_v3(0, 1, 0) : kp_cross(kp_v3(0, 0, 1), axis);
    return kp_quat_from_axes(axis, across);
}

static kp_pose wheel_pose(const ke_actor *chassis, const ke_actor *wheel, kp_vec3 normal) {
    kp_mat3 axes = kp_mat3_from_quat(chassis->orientation);
    kp_vec3 axle = kp_length(kp_cross(normal, axes.z)) > 0.5f ? normal : axes.y;
    float side = kp_dot(axle, axes.y) + 0.01f * kp_dot(axle, axes.x);
    return (kp_pose){wheel->location, kp_quat_from_axes(axes.z, side < 0 ? kp_neg(axle) : axle)};
}

static kp_pose pose_for(ed_document *document, const ke_class *cls, const ed_anchor *first,
                        const ed_anchor *second) {
    const ke_actor *held = ed_actor(document, first->slot),
                   *other = ed_actor(document, second->slot);
    if (class_is(cls, "KCarWheelJoint") && other) {
        return wheel_pose(held, other, second->axis);
    }
    if (class_is(cls, "KAngularDashpot")) {
        return (kp_pose){first->point, held->orientation};
    }
    if (class_is(cls, "KConeLimit") && first->feature != ED_AT_FACE_CENTRE) {
        return (kp_pose){first->point,
                         turned_to(kp_normalize(kp_sub(held->location, first->point)))};
    }
    if (class_is(cls, "KConeLimit")) {
        return (kp_pose){first->point, turned_to(kp_neg(first->axis))};
    }
    if (class_is(cls, "KWinch") || (ed_offset_count(cls) == 2 && !other)) {
        return kp_pose_at(second->point);
    }
    if (ed_offset_count(cls) == 2) {
        return kp_pose_at(kp_lerp(first->point, second->point, 0.5f));
    }
    return (kp_pose){first->point, class_is(cls, "KBSJoint") || class_is(cls, "KWeld")
                                       ? kp_quat_identity()
                                       : turned_to(first->axis)};
}

static void set_ends(ed_document *document, int slot, const ed_anchor *ends[2], kp_pose pose) {
    static const char *const actors[] = {"KConstraintActor1", "KConstraintActor2"};
    static const char *const offsets[] = {"KOffset1", "KOffset2"};
    static const char *const wheels[] = {"KWheel1", "KWheel2"};
    const ke_class *cls = ed_actor(document, slot)->object.cls;
    float top = kp_max(ends[0]->point.z, ends[1]->point.z) + 200;
    for (int end = 0; end < 2; end++) {
        kp_vec3 point = ends[end]->point;
        if (ends[end]->slot != ED_NO_SLOT) {
            ed_set_actor(document, slot, actors[end], ends[end]->slot);
        }
        if (ends[end]->slot != ED_NO_SLOT && ke_class_find_property(cls, offsets[end])) {
            kp_pose held = ke_actor_pose(ed_actor(document, ends[end]->slot));
            ed_set_vector(document, slot, offsets[end], kp_to_local(held, point));
        }
        if (ke_class_find_property(cls, wheels[end])) {
            ed_set_vector(document, slot, wheels[end],
                          kp_to_local(pose, kp_v3(point.x, point.y, top)));
        }
    }
}

// One wheel alone pushes with a quarter of the weight, up to two turns a second.
static void drive_wheel(ed_document *document, int slot, int wheel) {
    ed_box box;
    ed_box_of(ed_actor(document, wheel), &box);
    float radius = ke_metres(kp_max(box.half.x, kp_max(box.half.y, box.half.z)));
    float weight = ed_load_on(document, slot).mass * gravity_in(document);
    ed_set_number(document, slot, "KMotorTorque", round_up(weight * radius / 4));
    ed_set(document, slot, "KMaxSpeed", "120rpm");
}

// A mod's subclass has numbers of its own.
static void fit_to_load(ed_document *document, int slot, const ke_class *cls) {
    static const char *const motions[] = {"XMotion",        "YMotion",        "ZMotion",
                                          "AngularXMotion", "AngularYMotion", "AngularZMotion"};
    const char *name = ke_class_name(cls);
    if (ke_same_text(name, "KConfigurableJoint")) {
        for (int i = 0; i < KE_COUNT(motions); i++) {
            ed_set(document, slot, motions[i], i < 3 ? "JM_Locked" : "JM_Limited");
        }
        ed_set(document, slot, "bSwapBodies", "True");
        ed_set(document, slot, "LowAngularXLimit.Limit", "-30deg");
        ed_set(document, slot, "HighAngularXLimit.Limit", "30deg");
        ed_set(document, slot, "AngularYLimit.Limit", "45deg");
        ed_set(document, slot, "AngularZLimit.Limit", "45deg");
    } else if (ke_same_text(name, "KConeLimit")) {
        ed_set(document, slot, "KStiffness", "0");
    } else if (ke_same_text(name, "KCarWheelJoint")) {
        float share = ed_load_on(document, slot).mass / 4;
        fill_spring(document, slot, "KSuspStiffness", "KSuspDamping",
                    2 * share * gravity_in(document), 2 * share);
        ed_set(document, slot, "KSuspLowLimit", "-0.25");
        ed_set(document, slot, "KSuspHighLimit", "0.25");
    } else if (ke_same_text(name, "KSpring") || ke_ends_with(name, "Dashpot")) {
        ed_load load = ed_load_on(document, slot);
        bool turns = ke_same_text(name, "KAngularDashpot");
        fill_spring(document, slot, "KStiffness", "KDamping",
                    gravity_in(document) * (turns ? load.moment : load.mass),
                    turns ? load.inertia : load.mass);
    }
}

int ed_add_constraint(ed_document *document, const ke_class *cls, ke_hinge_type drive,
                      const ed_anchor *first, const ed_anchor *second) {
    if (first->slot == ED_NO_SLOT || first->slot == second->slot) {
        ke_error(document->log, ke_at(NULL, 0),
                 "a constraint holds a body to another, or to the world; click the body first");
        return ED_NO_SLOT;
    }
    const char *kind = ke_class_name(cls);
    kind += kind[0] == 'K' && kind[1] >= 'A' && kind[1] <= 'Z';
    char *wanted = ke_format("%s%s", ke_actor_name(ed_actor(document, first->slot)), kind);
    ed_namer namer = ed_namer_for(document);
    kp_pose pose = pose_for(document, cls, first, second);
    ke_text text = {0};
    ke_text_printf(&text, "Begin Actor Class=%s Name=%s\n    Location=", ke_class_name(cls),
                   ed_fresh_name(&namer, wanted));
    ed_add_vector(&text, pose.position);
    if (fabsf(pose.rotation.w) < 1) {
        ke_text_add(&text, "\n    Rotation=");
        ed_add_rotator(&text, ke_quat_to_rotator(pose.rotation));
    }
    ke_text_add(&text, "\nEnd Actor\n");
    ed_begin(document, "Add constraint");
    int slot = ed_add(document, text.chars);
    set_ends(document, slot, (const ed_anchor *[]){first, second}, pose);
    if (ed_is_powered_class(cls) && drive != KE_HT_NORMAL) {
        ed_set(document, slot, "KHingeType", ke_hinge_type_names[drive]);
        ed_fill_motor(document, slot);
    }
    if (ed_is_powered_class(cls) && drive == KE_HT_CONTROLLED) {
        fill_second_target(document, slot);
    }
    if (class_is(cls, "KCarWheelJoint") && drive == KE_HT_MOTOR && second->slot != ED_NO_SLOT) {
        drive_wheel(document, slot, second->slot);
    }
    if (ke_class_definition(cls)) {
        fit_to_load(document, slot, cls);
    }
    ed_select_only(document, slot);
    ed_commit(document);
    ke_text_free(&text);
    ed_namer_free(&namer);
    free(wanted);
    return slot;
}

int ed_offset_count(const ke_class *cls) {
    int count = 0;
    for (int i = 0; i < ke_class_property_count(cls); i++) {
        count += (ke_class_property(cls, i)->effects & KE_AFFECTS_OFFSETS) != 0;
    }
    return count;
}
