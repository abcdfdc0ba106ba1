#include "play/menu.h"

#include <karmic/engine/containers.h>

#include <stdio.h>

static const float left = 40, top = 168, row_height = 38, footer = 132;
static const float first_repeat = 0.4f, later_repeats = 0.09f; // seconds

typedef enum command {
    NOTHING,
    UP,
    DOWN,
    LEFT,
    RIGHT,
    PAGE_UP,
    PAGE_DOWN,
    FIRST,
    LAST,
    PRESS, // this and the rest never repeat
    CLEAR,
    BACK,
} command;

static command command_of(int key) {
    static const struct {
        command meaning;
        const char *keys[4];
    } table[] = {
        {UP, {"Up", "W", "PadUp", "PadLeftStickUp"}},
        {DOWN, {"Down", "S", "PadDown", "PadLeftStickDown"}},
        {LEFT, {"Left", "A", "PadLeft", "PadLeftStickLeft"}},
        {RIGHT, {"Right", "D", "PadRight", "PadLeftStickRight"}},
        {PAGE_UP, {"PageUp", "PadLeftShoulder"}},
        {PAGE_DOWN, {"PageDown", "PadRightShoulder"}},
        {FIRST, {"Home"}},
        {LAST, {"End"}},
        {PRESS, {"Return", "Keypad Enter", "Space", "PadA"}},
        {CLEAR, {"Delete", "PadX"}},
        {BACK, {"Escape", "Backspace", "PadB", "RightMouse"}},
    };
    for (int row = 0; row < KE_COUNT(table); row++) {
        for (int i = 0; i < KE_COUNT(table->keys) && table[row].keys[i]; i++) {
            if (strcmp(kv_key_name(key), table[row].keys[i]) == 0) {
                return table[row].meaning;
            }
        }
    }
    return NOTHING;
}

kg_item *kg_add_item(kg_menu *menu, kg_item item, const char *label) {
    ke_snprintf(item.label, sizeof item.label, "%s", label);
    ke_array_push(&menu->items, item);
    return &menu->items.items[menu->items.count - 1];
}

int kg_rows_shown(const kg_canvas *on) {
    return (int)((on->height - top - footer) / row_height + 0.01f);
}

kg_box kg_item_box(const kg_menu *menu, int index) {
    return (kg_box){left, top + (float)(index - menu->first_shown) * row_height,
                    menu->wide ? 640 : 400, row_height};
}

kg_box kg_control_box(const kg_menu *menu, int index) {
    kg_box row = kg_item_box(menu, index);
    float width = menu->items.items[index].kind == KG_SLIDER ? 170 : 250;
    return (kg_box){row.x + row.width - 16 - 250, row.y, width, row.height};
}

kg_box kg_back_box(void) {
    return (kg_box){left, 24, 110, 34};
}

static bool contains(kg_box box, const kv_event *event) {
    return event->x >= box.x && event->x < box.x + box.width && event->y >= box.y &&
           event->y < box.y + box.height;
}

static bool can_select(const kg_menu *menu, int index) {
    return index >= 0 && index < menu->items.count && menu->items.items[index].kind != KG_HEADING;
}

static int clamp(int value, int low, int high) {
    value = value < high ? value : high;
    return value > low ? value : low;
}

// The nearest that can be selected, looking first the way of `step`.
static int selectable_near(const kg_menu *menu, int index, int step) {
    index = clamp(index, 0, menu->items.count - 1);
    for (int pass = 0; pass < 2; pass++, step = -step) {
        for (int at = index; at >= 0 && at < menu->items.count; at += step) {
            if (can_select(menu, at)) {
                return at;
            }
        }
    }
    return 0;
}

void kg_settle_menu(kg_menu *menu, const kg_canvas *on) {
    menu->selected = selectable_near(menu, menu->selected, 1);
    menu->first_shown = clamp(menu->first_shown, 0, menu->items.count - kg_rows_shown(on));
}

void kg_select_item(kg_menu *menu, const kg_canvas *on, int index) {
    menu->selected = selectable_near(menu, index, index < menu->selected ? -1 : 1);
    // The row before it shows too, which may be its heading.
    menu->first_shown =
        clamp(menu->first_shown, menu->selected + 2 - kg_rows_shown(on), menu->selected - 1);
    kg_settle_menu(menu, on);
}

static void step_selection(kg_menu *menu, const kg_canvas *on, int step) {
    int count = menu->items.count, index = menu->selected;
    for (int tries = 0; tries < count; tries++) {
        index = (index + step + count) % count;
        if (can_select(menu, index)) {
            break;
        }
    }
    kg_select_item(menu, on, index);
}

static kg_menu_result gesture_on_selected(const kg_menu *menu, kg_gesture gesture) {
    const kg_item *item =
        can_select(menu, menu->selected) ? &menu->items.items[menu->selected] : NULL;
    if (!item || item->disabled) {
        return (kg_menu_result){0};
    }
    bool has_steps = item->kind == KG_CHOICE || item->kind == KG_SLIDER || item->kind == KG_SWITCH;
    bool applies = gesture.clears   ? item->kind == KG_KEYS
                   : gesture.slides ? item->kind == KG_SLIDER
                   : gesture.step   ? has_steps
                                    : item->kind != KG_SLIDER;
    return (kg_menu_result){.item = applies ? item : NULL, .gesture = gesture};
}

static kg_menu_result press_key(kg_menu *menu, const kg_canvas *on, int key, bool repeats) {
    command meaning = command_of(key);
    kg_gesture gesture = {.by_pad = key >= KV_KEY_FIRST_PAD};
    int page = kg_rows_shown(on) - 1;
    switch (repeats && meaning >= PRESS ? NOTHING : meaning) {
    case UP:
    case DOWN:
        step_selection(menu, on, meaning == UP ? -1 : 1);
        break;
    case PAGE_UP:
    case PAGE_DOWN:
        kg_select_item(menu, on, menu->selected + (meaning == PAGE_UP ? -page : page));
        break;
    case FIRST:
    case LAST:
        kg_select_item(menu, on, meaning == FIRST ? 0 : menu->items.count - 1);
        break;
    case LEFT:
    case RIGHT:
        gesture.step = meaning == LEFT ? -1 : 1;
        return gesture_on_selected(menu, gesture);
    case PRESS:
    case CLEAR:
        gesture.clears = meaning == CLEAR;
        return gesture_on_selected(menu, gesture);
    case BACK:
        return (kg_menu_result){.goes_back = true};
    case NOTHING:
        break;
    }
    return (kg_menu_result){0};
}

static bool select_under_mouse(kg_menu *menu, const kg_canvas *on, const kv_event *event) {
    for (int i = menu->first_shown; i < menu->first_shown + kg_rows_shown(on); i++) {
        if (can_select(menu, i) && contains(kg_item_box(menu, i), event)) {
            menu->selected = i;
            return true;
        }
    }
    return false;
}

static kg_menu_result slide(const kg_menu *menu, const kv_event *event) {
    kg_box track = kg_control_box(menu, menu->selected);
    float share = kp_clamp((event->x - track.x) / track.width, 0, 1);
    return gesture_on_selected(menu, (kg_gesture){.slides = true, .share = share});
}

static kg_menu_result click(kg_menu *menu, const kg_canvas *on, const kv_event *event) {
    if (!select_under_mouse(menu, on, event)) {
        return (kg_menu_result){.goes_back = menu->can_go_back && contains(kg_back_box(), event)};
    }
    kg_item_kind kind = menu->items.items[menu->selected].kind;
    kg_box control = kg_control_box(menu, menu->selected);
    float along = event->x - control.x;
    if (kind == KG_SLIDER && along > -10 && along < control.width + 10) {
        menu->sliding = true;
        return slide(menu, event);
    }
    bool on_arrow = kind == KG_CHOICE && along > 0 && fabsf(along - control.width / 2) > 70;
    int step = !on_arrow ? 0 : along < control.width / 2 ? -1 : 1;
    return gesture_on_selected(menu, (kg_gesture){.step = step});
}

static kg_menu_result tilt(kg_menu *menu, const kg_canvas *on, int key, float pressure) {
    if (key == menu->held_key && pressure < 0.3f) {
        menu->held_key = 0;
    }
    // A stick that leans a little aside must not start a second direction.
    bool is_stick = strstr(kv_key_name(key), "Stick") != NULL;
    if (pressure < 0.6f || key == menu->held_key || (is_stick && menu->held_key)) {
        return (kg_menu_result){0};
    }
    menu->held_key = command_of(key) == NOTHING ? menu->held_key : key;
    menu->repeat_in = first_repeat;
    return press_key(menu, on, key, false);
}

static kg_menu_result take_event(kg_menu *menu, const kg_canvas *on, const kv_event *event) {
    bool down = event->type == KV_EVENT_KEY_DOWN;
    if (event->key >= KV_KEY_FIRST_PAD) {
        return tilt(menu, on, event->key,
                    event->type == KV_EVENT_KEY_PRESSURE ? event->pressure : (float)down);
    }
    if (event->key == KV_KEY_LEFT_MOUSE) {
        menu->sliding = false;
        return down ? click(menu, on, event) : (kg_menu_result){0};
    }
    if (down || (event->type == KV_EVENT_KEY_REPEAT && event->key == menu->typed_key)) {
        menu->typed_key = event->key;
        menu->sliding = false;
        return press_key(menu, on, event->key, !down);
    }
    if (event->type == KV_EVENT_MOUSE_MOVE && menu->sliding) {
        return slide(menu, event);
    }
    if (event->type == KV_EVENT_WHEEL && !menu->sliding) {
        float rows = truncf(menu->wheel += 2 * event->dy);
        menu->wheel -= rows;
        menu->first_shown += (int)kp_clamp(rows, -1000, 1000);
        kg_settle_menu(menu, on);
    }
    if (event->type == KV_EVENT_MOUSE_MOVE || (event->type == KV_EVENT_WHEEL && !menu->sliding)) {
        select_under_mouse(menu, on, event);
    }
    return (kg_menu_result){0};
}

kg_menu_result kg_menu_event(kg_menu *menu, const kg_canvas *on, const kv_event *event) {
    int before = menu->selected;
    kg_menu_result result = take_event(menu, on, event);
    result.moved = menu->selected != before;
    return result;
}

kg_menu_result kg_menu_time(kg_menu *menu, const kg_canvas *on, float seconds) {
    menu->repeat_in -= seconds;
    if (!menu->held_key || menu->repeat_in > 0) {
        return (kg_menu_result){0};
    }
    menu->repeat_in = later_repeats;
    int before = menu->selected;
    kg_menu_result result = press_key(menu, on, menu->held_key, true);
    result.moved = menu->selected != before;
    return result;
}
