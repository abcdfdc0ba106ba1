// Rare states in which a saved game could go its own way, which a short soak may not reach.
#include "engine/karma/scene.h"

#include <karmic/engine/containers.h>

typedef struct corner {
    const char *actors;
    const char *before, *after; // commands on each side of the save
} corner;

static const corner corners[] = {
    {"KActor A" CUBE "\nKWeld W KConstraintActor1=A\n", "set W.AnimSequence Walk", "wake A"},
    // The trigger has been held, though it has no body.
    {"KRope R\nKActor A" CUBE "\nKWeld W KConstraintActor1=A KConstraintActor2=T\nTrigger T\n",
     "destroy W", "set T.KParams.KPassesThrough(0) R"},
    {"KActor A Location=(Z=-200)" CUBE "\nKRope R KEndActor=A\n", "destroy A", "set R.KEnd.X 50"},
    {"KRagdoll D KParams.KStartEnabled=True KParams.KActorGravScale=0.5\n"
     "KCollisionInterest I KActor1=D\n",
     "wake D", "wake D"},
};

TEST(each_goes_on_bit_for_bit) {
    for (int i = 0; i < KE_COUNT(corners); i++) {
        scene *s = open_scene("", corners[i].actors);
        command(s, corners[i].before);
        run(s, 0.1f);
        size_t size;
        char *saved = ke_level_save_text(s->level, &size);
        scene *both[] = {s, continue_scene(saved, size)};
        free(saved);
        for (int k = 0; k < 2; k++) {
            command(both[k], corners[i].after);
            run(both[k], 0.1f);
        }
        if (ke_level_hash(s->level) != ke_level_hash(both[1]->level)) {
            fail_msg("the saved game differs in %s", corners[i].actors);
        }
        close_scene(both[1]);
        close_scene(s);
    }
}

TEST(a_ragdoll_falls_the_same_whoever_watches_it) {
    scene *s = open_scene("",
                          "KRagdoll D KParams.KStartEnabled=True KParams.KActorGravScale=0.5 "
                          "KParams.KLinearDamping=0\n");
    run(s, 0.5f);
    command(s, "spawn KCollisionInterest I KActor1=D");
    run(s, 0.5f);
    assert_near(number(s, "D.Velocity.Z"), -250, 1);
    close_scene(s);
}

TEST(a_body_that_waited_for_more_detail_starts_when_it_comes) {
    scene *s = open_scene("PhysicsDetailLevel=PDL_Low",
                          "KActor A" CUBE "bBlockKarma=False KParams.bHighDetailOnly=True\n");
    command(s, "set Info.PhysicsDetailLevel PDL_High");
    run(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -500, 1);
    close_scene(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_goes_on_bit_for_bit),
        cmocka_unit_test(a_ragdoll_falls_the_same_whoever_watches_it),
        cmocka_unit_test(a_body_that_waited_for_more_detail_starts_when_it_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
