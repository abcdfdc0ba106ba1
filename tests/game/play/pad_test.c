// A game controller that SDL makes up, from being plugged in to the input of a tick.
#include "pads.h"
#include "play/controls.h"
#include "support/check.h"

typedef struct desk {
    kv_pads pads;
    kg_settings settings;
    kg_controls controls;
} desk;

// Returns the actions that began.
static kg_actions pump(desk *d) {
    kg_actions started = 0;
    for (SDL_Event raw; SDL_PollEvent(&raw);) {
        kv_note_pad_event(&d->pads, &raw);
        for (kv_event event; kv_next_pad_event(&d->pads, &event);) {
            started |= kg_take_event(&d->controls, &d->settings, &event);
        }
    }
    return started;
}

TEST(sticks_and_triggers_go_part_way_and_unplugging_lets_go) {
    ke_log log = {0};
    ke_registry *registry = ke_registry_new(&log);
    desk d = {.settings = kg_read_settings(registry), .controls.driving = true};
    ke_registry_free(registry);
    kv_open_pads(&d.pads);
    require(d.pads.open);
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           SDL_CONTROLLER_AXIS_MAX, KV_PAD_BUTTONS, 0);
    SDL_Joystick *stick = SDL_JoystickOpen(device);
    require(stick);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    pump(&d);

    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_LEFTX, -19333);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_LEFTY, 4000); // within the dead zone
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualButton(stick, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    assert_true(kg_has_action(pump(&d), KG_USE));
    ke_input input = kg_steer(&d.controls, &d.settings, 0);
    assert_near(input.forward, 1, 0.001);
    assert_near(input.right, -0.5, 0.01);
    assert_true(input.buttons & KE_BUTTON_USE);

    d.controls.driving = false;
    input = kg_steer(&d.controls, &d.settings, 0);
    assert_near(input.forward, 0, 0);
    assert_true(input.buttons & KE_BUTTON_FIRE);

    SDL_JoystickDetachVirtual(device);
    pump(&d);
    kg_forget_taps(&d.controls);
    input = kg_steer(&d.controls, &d.settings, 0);
    assert_true(input.right == 0 && input.buttons == 0);
    kv_close_pads(&d.pads);
    SDL_Quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sticks_and_triggers_go_part_way_and_unplugging_lets_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
