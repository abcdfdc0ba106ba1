#include "moves.h"

#include <karmic/engine/karma.h>

static const ke_actor *first_of(const pilot *p, const ke_class *cls) {
    const ke_actor *actor = ke_first_actor(p->level);
    while (actor && actor->object.cls != cls) {
        actor = ke_next_actor(actor);
    }
    return actor;
}

// The body that a constraint holds: a wheel joint's is its second actor.
static const ke_actor *held_by(const pilot *p, const ke_actor *constraint) {
    bool is_wheel = ke_actor_is(constraint, "KCarWheelJoint");
    char *name = ke_object_get(&constraint->object,
                               is_wheel ? "KConstraintActor2" : "KConstraintActor1", NULL);
    const ke_actor *body = pilot_find(p, name);
    free(name);
    return body;
}

static void assert_labelled(const pilot *p, const char *class_name, kp_vec3 exhibit) {
    bool found = false;
    for (const ke_actor *a = ke_first_actor(p->level); a; a = ke_next_actor(a)) {
        char text[100];
        float size;
        found |= ke_sign_text(a, text, sizeof text, &size) && strstr(text, class_name) &&
                 level_distance(a->location, exhibit) < 200;
    }
    assert_true(found);
}

TEST(every_class_of_constraint_is_labelled_and_keeps_working) {
    pilot *p = start("Gallery");
    const ke_class *base = ke_registry_find_class(p->registry, "KConstraint");
    pilot_wait(p, 6);
    int shown = 0;
    for (int i = 0; i < ke_registry_class_count(p->registry); i++) {
        const ke_class *cls = ke_registry_class(p->registry, i);
        if (cls == base || !ke_class_is(cls, base) || !ke_class_definition(cls)) {
            continue;
        }
        const ke_actor *constraint = first_of(p, cls);
        require(constraint);
        assert_labelled(p, ke_class_name(cls), constraint->location);
        const ke_actor *body = held_by(p, constraint);
        kp_pose before = ke_actor_pose(body);
        kp_vec3 corner = {20, 20, 20};
        WAIT_UNTIL(p, 7,
                   kp_distance(kp_to_world(ke_actor_pose(body), corner),
                               kp_to_world(before, corner)) > 15);
        assert_below(kp_distance(body->location, constraint->location), 220);
        assert_false(KP_IS_NULL(ke_constraint_joint(constraint)));
        shown++;
    }
    assert_above(shown, 12);
    assert_false(has_won(p));
    pilot_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_class_of_constraint_is_labelled_and_keeps_working),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
