#include "seat.h"

static seat *open_console(void) {
    seat *s = sit_down();
    choose(s, "Play");
    press(s, "`");
    return s;
}

static void type(seat *s, const char *text) {
    kv_event event = {.type = KV_EVENT_TEXT};
    snprintf(event.text, sizeof event.text, "%s", text);
    kg_take_input(&s->game, &event);
}

static void enter(seat *s, const char *text) {
    type(s, text);
    press(s, "Return");
}

static const char *line_of(const seat *s) {
    return ke_text_string(&s->game.console.line);
}

static const kg_console_line *last_printed(const seat *s) {
    return &s->game.console.printed.items[s->game.console.printed.count - 1];
}

TEST(tab_fills_in_what_is_certain_and_then_goes_through_the_rest) {
    seat *s = open_console();
    static const char *const pieces[] = {"ge", "cr", "kpa", "kmas"};
    for (int i = 0; i < 4; i++) {
        type(s, pieces[i]);
        press(s, "Tab");
    }
    assert_string_equal(line_of(s), "get Crate.KParams.KMass ");
    press(s, "Return");
    assert_string_equal(last_printed(s)->text, "Crate.KParams.KMass = 5");
    type(s, "show s");
    press(s, "Tab");
    assert_string_equal(line_of(s), "show shapes");
    press(s, "Tab");
    assert_string_equal(line_of(s), "show sleep");
    press(s, "Return");
    assert_true(s->game.view.overlays[KG_SLEEP]);
    type(s, "open an");
    press(s, "Tab");
    press(s, "Return");
    assert_string_equal(title_of(s), "Second");
    stand_up(s);
}

TEST(the_line_is_edited_by_characters_and_its_keys_do_not_reach_the_player) {
    seat *s = open_console();
    type(s, "say né où");
    press(s, "Backspace");
    send_key(s, KV_EVENT_KEY_DOWN, "Left", KV_CTRL);
    press(s, "Left");
    press(s, "Left");
    type(s, "\n€");
    assert_string_equal(line_of(s), "say n €é o");
    press(s, "Delete");
    send_key(s, KV_EVENT_KEY_DOWN, "U", KV_CTRL);
    assert_string_equal(line_of(s), " o");
    hold(s, "D", 20);
    hold(s, "R", 20);
    assert_near(number_at(s, "Player.Location.Y"), 0, 0);
    assert_above((double)ke_level_ticks(s->game.playing.level), 40);
    press(s, "Escape");
    assert_true(kg_has_control(&s->game));
    stand_up(s);
}

TEST(history_keeps_the_draft_and_outlasts_the_game) {
    seat *s = open_console();
    enter(s, "say one");
    enter(s, "wake Crat");
    assert_true(last_printed(s)->kind == KG_LINE_PROBLEM);
    assert_non_null(strstr(last_printed(s)->text, "did you mean Crate?"));
    enter(s, "say one");
    stand_up(s);

    s = open_console();
    type(s, "draft");
    press(s, "Up");
    assert_string_equal(line_of(s), "say one");
    press(s, "Up");
    press(s, "Up");
    assert_string_equal(line_of(s), "wake Crat");
    press(s, "Down");
    press(s, "Down");
    assert_string_equal(line_of(s), "draft");
    stand_up(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(tab_fills_in_what_is_certain_and_then_goes_through_the_rest),
        IN_SCRATCH(the_line_is_edited_by_characters_and_its_keys_do_not_reach_the_player),
        IN_SCRATCH(history_keeps_the_draft_and_outlasts_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
