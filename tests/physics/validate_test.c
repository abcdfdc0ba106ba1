// Each validator passes a sound world, and names the rule that a corruption breaks.
#include "physics/mixed_scene.h"

#include "solver/validate.h"
#include "world/validate.h"

static const char *validate_plan(const kp_world *world) {
    return kp_validate_plan(world->solver);
}

static void check_rule(const char *broken, const char *rule) {
    require(broken);
    assert_string_equal(broken, rule);
}

#define assert_caught(validate, place, value, rule)                                                \
    do {                                                                                           \
        __typeof__(place) sound = (place);                                                         \
        (place) = (value);                                                                         \
        check_rule(validate(world), rule);                                                         \
        (place) = sound;                                                                           \
        assert_null(validate(world));                                                              \
    } while (0)

// Bodies 1 to 3 are a stack on the ground, and 4 to 6 a chain that hangs by joints 0 to 2.
static kp_world *small_world(void) {
    kp_world *world = earth_world();
    add_ground(world);
    for (int i = 0; i < 3; i++) {
        add_cube(world, kp_v3(0, 0, 0.5f + (float)i), 1);
    }
    kp_body_id above = THE_WORLD;
    for (int i = 0; i < 3; i++) {
        kp_body_id link = add_ball(world, 0.2f, kp_v3(5, 0, 8 - (float)i), 1);
        join(world, KP_JOINT_HINGE, above, link, kp_v3(5, 0, 8.5f - (float)i), UNIT_X);
        above = link;
    }
    step(world);
    return world;
}

static void a_busy_world_breaks_no_rule(void **state) {
    (void)state;
    kp_world_def def = kp_default_world_def();
    SCOPED_WORLD world = mixed_world(&def, 20);
    for (int i = 0; i < 30; i++) {
        step_mixed(world, 1);
        assert_null(kp_validate_broad_phase(world));
        assert_null(kp_validate_contacts(world));
        assert_null(kp_validate_joints(world));
        assert_null(validate_plan(world));
    }
}

static void a_corrupt_tree_is_caught(void **state) {
    (void)state;
    SCOPED_WORLD world = small_world();
    kp_tree *tree = &world->moving_tree;
    kp_tree_node *root = &tree->nodes.items[tree->root],
                 *leaf = &tree->nodes.items[world->bodies.items[1].leaf];
    assert_caught(kp_validate_broad_phase, root->box.max.z, 0, "a node's box holds its children's");
    assert_caught(kp_validate_broad_phase, root->filter.mask, 0,
                  "a node's filter has its children's bits");
    assert_caught(kp_validate_broad_phase, root->height, 1, "a child is lower than its parent");
    assert_caught(kp_validate_broad_phase, leaf->parent, 0, "a child knows its parent");
    assert_caught(kp_validate_broad_phase, leaf->item, 2, "a body's leaf names it");
    assert_caught(kp_validate_broad_phase, tree->leaf_count, 5, "every leaf hangs from the root");
    assert_caught(kp_validate_broad_phase, tree->free_list, tree->root,
                  "the free list has the nodes that the tree lacks");
    assert_caught(kp_validate_broad_phase, world->bodies.items[1].padded_bounds.min.x, -9,
                  "a leaf has its body's padded bounds");
}

static void corrupt_contacts_are_caught(void **state) {
    (void)state;
    SCOPED_WORLD world = small_world();
    kp_body *middle = &world->bodies.items[2];
    int entry = middle->first_contact;
    kp_contact *contact = &world->contacts.items[entry / 2];
    assert_caught(kp_validate_contacts, middle->first_contact, KP_NONE,
                  "each end is in its body's list");
    assert_caught(kp_validate_contacts, contact->links.next[entry % 2], entry,
                  "a list reads the same backward");
    assert_caught(kp_validate_contacts, contact->bodies[0], 6, "a contact is in the set of pairs");
    assert_caught(kp_validate_contacts, contact->patch_count, 2,
                  "a contact has as many patches as it counts");
    assert_caught(kp_validate_contacts, world->awake_contacts.items[0], 0,
                  "a contact is awake while a body of it is");
}

static void corrupt_joints_are_caught(void **state) {
    (void)state;
    SCOPED_WORLD world = small_world();
    assert_caught(kp_validate_joints, world->bodies.items[4].first_joint, KP_NONE,
                  "each end is in its body's list");
    assert_caught(kp_validate_joints, world->bodies.items[1].first_joint, 1,
                  "a body's list holds only its own");
    assert_caught(kp_validate_joints, world->joint_briefs.items[1].bodies[0], 1,
                  "a joint has the bodies of its def");
    assert_caught(kp_validate_joints, world->joint_briefs.items[1].row_count, 0,
                  "a row is a joint's or is free");
    assert_caught(kp_validate_joints, world->awake_joints.items[0], 0,
                  "a joint is awake while a body of it is");
}

static void a_corrupt_plan_is_caught(void **state) {
    (void)state;
    SCOPED_WORLD world = small_world();
    kp_plan *plan = &world->solver->plan;
    kp_node *branch = &plan->nodes.items[plan->mechanisms.items[0].first_nodes[KP_TREE]];
    kp_solver_manifold *manifolds = world->solver->manifolds.items;
    assert_caught(validate_plan, plan->members.items[1].slot, plan->members.items[0].slot,
                  "a body is in one mechanism");
    assert_caught(validate_plan, plan->parts.items[1], plan->parts.items[0],
                  "a constraint is in one node");
    assert_caught(validate_plan, branch->members[0], branch->members[1],
                  "parents come before children");
    assert_caught(validate_plan, plan->iterated.items[0], true,
                  "a constraint is in a mechanism or is iterated");
    assert_caught(validate_plan, plan->batches.count, 0, "every mechanism is in a batch");
    assert_caught(validate_plan, manifolds[1].color, manifolds[0].color,
                  "manifolds of one colour share no dynamic body");
}

static void a_new_speed_or_target_keeps_the_plan(void **state) {
    (void)state;
    SCOPED_WORLD world = weightless_world();
    kp_joint_id hinge = add_hinge(world, add_mass(world, ZERO, 1, 1),
                                  (kp_axis){.motor = {.max_force = 5}, .spring = {1, 1}});
    step(world);
    ok(kp_set_motor_speed(world, hinge, KP_AXIS_MAIN, 2));
    ok(kp_set_motor_target(world, hinge, KP_AXIS_MAIN, 1));
    ok(kp_set_spring_target(world, hinge, KP_AXIS_MAIN, 1));
    assert_true(world->plan_is_current);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_world_breaks_no_rule),
        cmocka_unit_test(a_corrupt_tree_is_caught),
        cmocka_unit_test(corrupt_contacts_are_caught),
        cmocka_unit_test(corrupt_joints_are_caught),
        cmocka_unit_test(a_corrupt_plan_is_caught),
        cmocka_unit_test(a_new_speed_or_target_keeps_the_plan),
    };
    return RUN_TESTS(tests, argc, argv);
}
