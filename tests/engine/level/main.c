#include "fixture.h"

int main(void) {
    return run_geometry_tests() + run_load_tests() + run_event_tests() + run_touch_tests() +
           run_motion_tests() + run_command_tests() + run_save_tests();
}
