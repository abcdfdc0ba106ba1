#include "logic_test.h"

void assert_survives_a_save(scene *s, float seconds) {
    size_t size = 0;
    char *saved = ke_level_save_text(s->level, &size);
    scene *continued = continue_scene(saved, size);
    size_t heard = s->events.length;
    run(s, seconds);
    run(continued, seconds);
    assert_string_equal(ke_text_string(&continued->messages), "");
    assert_string_equal(ke_text_string(&continued->events), ke_text_string(&s->events) + heard);
    assert_int_equal(ke_level_hash(continued->level), ke_level_hash(s->level));
    close_scene(continued);
    free(saved);
}

int main(void) {
    return run_trigger_tests() + run_script_tests() + run_mover_tests() + run_volume_tests() > 0;
}
