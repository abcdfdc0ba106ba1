// The pages of settings, keys and overlays.
#include "play/game.h"

#include "play/settings_pages.h"
#include <karmic/engine/containers.h>

#define FIELD(name) offsetof(kg_settings, name)

static const float seconds_to_press_a_key = 6;

typedef struct control {
    kg_item_kind kind;
    const char *label;
    size_t offset;
    const char *note;
    float low, high, step; // of a slider
    const char *unit;      // "%" shows hundredths
    struct {
        float value;
        const char *name;
    } choices[8];
} control;

static const control controls[] = {
    {KG_SLIDER, "Mouse speed", FIELD(sensitivity), "", 0.1f, 3, 0.1f, .unit = "%"},
    {KG_SWITCH, "Invert the mouse", FIELD(invert_mouse), .note = "Pushing it away looks down."},
    {KG_SLIDER, "Stick speed", FIELD(pad_sensitivity), "Of a game controller's look.", 0.2f, 3,
     0.1f, .unit = "%"},
    {KG_SWITCH, "Invert the stick", FIELD(invert_pad), .note = "Pushing it away looks down."},
    {KG_HEADING, .label = "Picture"},
    {KG_SWITCH, "Full screen", FIELD(fullscreen), .note = ""},
    {KG_SLIDER, "Field of view", FIELD(field_of_view), "From top to bottom.", 50, 110, 2,
     .unit = "°"},
    {KG_CHOICE, "Quality", FIELD(quality),
     "Of light and shade. Auto is High with a graphics card, and Low without.",
     .choices = {{KG_AUTO, "Auto"},
                 {KV_QUALITY_LOW, "Low"},
                 {KV_QUALITY_MEDIUM, "Medium"},
                 {KV_QUALITY_HIGH, "High"}}},
    {KG_CHOICE, "Resolution", FIELD(resolution_scale),
     "Of the window's own. Lower it first if the game is slow.",
     .choices = {{KG_AUTO, "Auto"},
                 {0.25f, "25%"},
                 {0.5f, "50%"},
                 {0.75f, "75%"},
                 {1, "100%"},
                 {1.5f, "150%"},
                 {2, "200%"}}},
    {KG_CHOICE, "Anti-aliasing", FIELD(samples),
     "Samples a pixel. A resolution under 100% has none.",
     .choices = {{KG_AUTO, "Auto"}, {0, "Off"}, {2, "2×"}, {4, "4×"}, {8, "8×"}}},
    {KG_SWITCH, "Shadows", FIELD(shadows), .note = ""},
    {KG_SWITCH, "Wait for the screen", FIELD(vsync), .note = "Stops the picture from tearing."},
    {KG_HEADING, .label = "Game"},
    {KG_SLIDER, "Volume", FIELD(volume), "", 0, 1, 0.05f, .unit = "%"},
    {KG_SWITCH, "Pause in the background", FIELD(pause_in_background),
     .note = "While it is off, the level runs on beside the editor that you save its files from."},
};

// The last that is no more than the value, which a settings file may have put between two.
static int choice_of(const control *row, float value, int *count) {
    int chosen = 0;
    for (*count = 0; *count < KE_COUNT(row->choices) && row->choices[*count].name; ++*count) {
        chosen = row->choices[*count].value <= value ? *count : chosen;
    }
    return chosen;
}

static void change_setting(kg_game *game, int index, kg_gesture gesture) {
    const control *row = &controls[index];
    void *field = (char *)&game->settings + row->offset;
    if (row->kind == KG_SWITCH) {
        *(bool *)field = gesture.step ? gesture.step > 0 : !*(bool *)field;
        return;
    }
    float *value = field;
    if (row->kind == KG_CHOICE) {
        int count, chosen = choice_of(row, *value, &count);
        *value = row->choices[(chosen + (gesture.step < 0 ? count - 1 : 1)) % count].value;
        return;
    }
    float wanted = gesture.slides ? row->low + gesture.share * (row->high - row->low)
                                  : *value + (float)gesture.step * row->step;
    // In hundredths, so that the file gets 0.3 and not 0.30000001.
    float hundredths = roundf(wanted / row->step) * roundf(100 * row->step);
    *value = kp_clamp(hundredths / 100, row->low, row->high);
}

static void add_control(kg_game *game, int index) {
    const control *row = &controls[index];
    const void *field = (const char *)&game->settings + row->offset;
    kg_item *item = kg_add_item(&game->menus.shown,
                                (kg_item){row->kind, change_setting, .index = index}, row->label);
    ke_snprintf(item->note, sizeof item->note, "%s", row->note ? row->note : "");
    if (row->kind == KG_SWITCH) {
        item->on = *(const bool *)field;
    } else if (row->kind == KG_CHOICE) {
        int count, chosen = choice_of(row, *(const float *)field, &count);
        ke_snprintf(item->value, sizeof item->value, "%s", row->choices[chosen].name);
    } else if (row->kind == KG_SLIDER) {
        float value = *(const float *)field;
        item->share = (value - row->low) / (row->high - row->low);
        ke_snprintf(item->value, sizeof item->value, "%.0f%s",
                    (double)(*row->unit == '%' ? 100 * value : value), row->unit);
    }
}

void kg_fill_settings_page(kg_game *game) {
    ke_snprintf(game->menus.shown.title, sizeof game->menus.shown.title, "Settings");
    game->menus.shown.wide = true;
    kg_add_item(&game->menus.shown, (kg_item){.kind = KG_HEADING}, "Controls");
    kg_add_link(game, KG_PAGE_KEYS, "Keys and buttons…", "");
    for (int i = 0; i < KE_COUNT(controls); i++) {
        add_control(game, i);
    }
}

static void change_keys(kg_game *game, int action, kg_gesture gesture) {
    if (gesture.clears) {
        kg_unbind(&game->settings.bindings[action], gesture.by_pad);
    } else {
        game->menus.shown.waits_for_key = true;
        game->menus.key_wait = seconds_to_press_a_key;
    }
}

static void reset_keys(kg_game *game, int index, kg_gesture gesture) {
    (void)index;
    (void)gesture;
    kg_settings usual = kg_default_settings();
    memcpy(game->settings.bindings, usual.bindings, sizeof usual.bindings);
}

static void add_keys(kg_game *game, kg_action action) {
    const kg_binding *binding = &game->settings.bindings[action];
    kg_item *item =
        kg_add_item(&game->menus.shown, (kg_item){KG_KEYS, change_keys, .index = action},
                    kg_describe_action(action)->title);
    ke_text keys = {0};
    for (int i = 0; i < KG_KEYS_PER_ACTION; i++) {
        if (binding->keys[i] && binding->keys[i] < KV_KEY_FIRST_PAD) {
            ke_text_printf(&keys, "%s%s", keys.length ? "  or  " : "",
                           kg_key_label(binding->keys[i]));
        }
    }
    ke_snprintf(item->value, sizeof item->value, "%s", ke_text_string(&keys));
    ke_snprintf(item->pad_value, sizeof item->pad_value, "%s",
                kg_key_label(kg_first_key(binding, true)));
    ke_snprintf(
        item->note, sizeof item->note,
        "A new key takes the place of the first, and a controller's button that of its own.");
    ke_text_free(&keys);
}

void kg_fill_keys_page(kg_game *game) {
    ke_snprintf(game->menus.shown.title, sizeof game->menus.shown.title, "Keys and buttons");
    game->menus.shown.wide = true;
    for (kg_action action = 0; action < KG_ACTION_COUNT; action++) {
        const char *heading = kg_describe_action(action)->heading;
        if (heading) {
            kg_add_item(&game->menus.shown, (kg_item){.kind = KG_HEADING}, heading);
        }
        add_keys(game, action);
    }
    kg_add_item(&game->menus.shown, (kg_item){.kind = KG_HEADING}, "All");
    kg_add_item(&game->menus.shown, (kg_item){.act = reset_keys}, "Put the usual keys back");
}

static void switch_overlay(kg_game *game, int overlay, kg_gesture gesture) {
    game->view.overlays[overlay] = gesture.step ? gesture.step > 0 : !game->view.overlays[overlay];
}

void kg_fill_overlays_page(kg_game *game) {
    ke_snprintf(game->menus.shown.title, sizeof game->menus.shown.title, "Overlays");
    for (int i = 0; i < KG_OVERLAY_COUNT; i++) {
        kg_action action = (kg_action)(KG_SHOW_SHAPES + i);
        kg_item *item =
            kg_add_item(&game->menus.shown,
                        (kg_item){KG_SWITCH, switch_overlay, i, .on = game->view.overlays[i]},
                        kg_describe_action(action)->title);
        ke_snprintf(item->note, sizeof item->note, "%s", kg_overlay_help((kg_overlay)i));
        ke_snprintf(
            item->value, sizeof item->value, "%s",
            kg_key_label(kg_first_key(&game->settings.bindings[action], game->input.uses_pad)));
    }
}
