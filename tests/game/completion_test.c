#include "completion.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

static const char map[] =
    "Begin Map\n"
    "Begin Actor Class=KActor Name=Crate\nStaticMesh=StaticMesh'Shapes.Box'\nEnd Actor\n"
    "Begin Actor Class=KHinge Name=Crane\nKConstraintActor1=Crate\nTag=Lift\nEnd Actor\n"
    "Begin Actor Class=Actor Name=\"Old Post\"\nEnd Actor\n"
    "End Map\n";

static int open_level(void **state) {
    *state = ke_level_open_text(ke_registry_new(NULL), "map", map, strlen(map), NULL);
    return !*state;
}

static int close_level(void **state) {
    ke_registry *registry = ke_level_registry(*state);
    ke_level_close(*state);
    ke_registry_free(registry);
    return 0;
}

static void expect(const ke_level *level, const char *line, const char *wanted) {
    kg_completions found = kg_complete(level, line);
    char all[2000] = "";
    for (int i = 0; i < found.choices.count; i++) {
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s|", found.choices.items[i]);
    }
    kg_free_completions(&found);
    assert_string_equal(all, wanted);
}

static void each_word_completes_as_its_command_takes_it(void **state) {
    expect(*state, " un", "untrigger |");
    expect(*state, "trigger l", "Lift |");
    expect(*state, "wake cra", "Crane |Crate |");
    expect(*state, "collide Crate Crane f", "False|");
    expect(*state, "impulse Crate (X=1, C", "");
    expect(*state, "destroy \"old p", "\"Old Post\" |");
    expect(*state, "spawn KHin", "KHinge |");
    expect(*state, "spawn KHinge Name KMaxT", "KMaxTorque=|");
    expect(*state, "nonsense C", "");
}

static void paths_lead_through_objects_and_structs_to_values(void **state) {
    expect(*state, "get Crat", "Crate.|");
    expect(*state, "get crate.kpar", "KParams.|");
    expect(*state, "set Crate.KParams.KMas", "KMass |");
    expect(*state, "get \"Old Post\".Location.", "X |Y |Z |");
    expect(*state, "get Level.KDrag.L", "Linear |");
    expect(*state, "get Crane.KCurrentA", "KCurrentAngle |");
    expect(*state, "set Crane.KCurrentA", "");
    expect(*state, "get Nobody.L", "");
    expect(*state, "get Crate.Nothing.X", "");
    expect(*state, "set Crane.KHingeType HT_M", "HT_Motor|");
    expect(*state, "set Crate.bHidden ", "False|True|");
    expect(*state, "set Crane.KConstraintActor2 crat", "Crate|");
}

static void no_line_upsets_it(void **state) {
    static const char *const pieces[] = {"set ",     "get ", "spawn ", "Crate", "KParams",
                                         "Location", ".",    "\"",     "(",     ")",
                                         " ",        "=",    "\xc3",   "X"};
    uint32_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        char line[200] = "";
        for (int i = 0; i < round % 8; i++) {
            snprintf(line + strlen(line), 20, "%s",
                     pieces[(int)(random_unit(&seed) * (i ? 14 : 3))]);
        }
        kg_completions found = kg_complete(*state, line);
        assert_true(found.stem >= line && found.stem <= line + strlen(line));
        assert_true(found.choices.count == 0 ||
                    kg_shared_length(&found) <= strlen(found.choices.items[0]));
        kg_free_completions(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_word_completes_as_its_command_takes_it),
        cmocka_unit_test(paths_lead_through_objects_and_structs_to_values),
        cmocka_unit_test(no_line_upsets_it),
    };
    return cmocka_run_group_tests(tests, open_level, close_level);
}
