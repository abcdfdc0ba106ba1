// Draws a menu down the left of the picture, and leaves the right to the level.
#include "play/menu.h"

#include <karmic/engine/containers.h>

#include <stdio.h>

static const float padding = 16;

static void draw_shade(const kg_menu *menu, const kg_canvas *on) {
    kg_box row = kg_item_box(menu, 0);
    float width = row.x + row.width + 40;
    kg_fill_fading(on, (kg_box){0, 0, width, on->height}, kg_faded(kg_ink, 0.95f),
                   kg_faded(kg_ink, 0.87f), true);
    kg_fill_fading(on, (kg_box){width, 0, 36, on->height}, kg_faded(kg_ink, 0.28f),
                   kg_faded(kg_ink, 0), true);
    kg_fill(on, (kg_box){width - 1, 0, 1, on->height}, kg_faded(kg_white, 0.16f), 0);
}

static void draw_heading(const kg_menu *menu, const kg_canvas *on) {
    kg_box row = kg_item_box(menu, 0), back = kg_back_box();
    float x = row.x + padding, room = row.width - padding;
    if (menu->can_go_back) {
        kg_write(on, (kg_pen){16, kg_grey, false, 0}, x, back.y + 9, "‹  Back");
    }
    if (menu->grand) {
        for (const char *c = menu->title; *c; c++) {
            x += kg_write(on, (kg_pen){68, kg_white, true, 0}, x, 46, (char[]){*c, 0}) + 9;
        }
    } else {
        kg_write_within(on, (kg_pen){44, kg_white, true, 0}, x, 66, room, menu->title);
    }
    kg_write_within(on, (kg_pen){18, kg_amber, false, 0}, row.x + padding, 120, room,
                    menu->subtitle);
}

static void draw_switch(const kg_canvas *on, const kg_item *item, kg_box row) {
    kg_box track = {row.x + row.width - padding - 42, row.y + 8, 42, 22};
    float opacity = item->disabled ? 0.45f : 1;
    kg_fill(on, track, item->on ? kg_faded(kg_amber, opacity) : kg_faded(kg_white, 0.2f), 11);
    kg_fill(on, (kg_box){track.x + (item->on ? 23 : 3), track.y + 3, 16, 16},
            item->on ? kg_ink : kg_faded(kg_white, 0.8f * opacity), 8);
    kg_write(on, (kg_pen){16, kg_grey, false, 1}, track.x - 14, row.y + 11, item->value);
}

static void draw_slider(const kg_canvas *on, const kg_item *item, kg_box track) {
    float y = track.y + track.height / 2, filled = kp_clamp(item->share, 0, 1) * track.width;
    kg_fill(on, (kg_box){track.x, y - 2, track.width, 4}, kg_faded(kg_white, 0.2f), 2);
    kg_fill(on, (kg_box){track.x, y - 2, filled, 4}, kg_amber, 2);
    kg_fill(on, (kg_box){track.x + filled - 8, y - 8, 16, 16}, kg_white, 8);
}

static void draw_keys(const kg_canvas *on, const kg_item *item, kg_box row, bool waits) {
    float keyboard = row.x + 280, pad = row.x + row.width - padding;
    if (waits) {
        kg_write(on, (kg_pen){18, kg_amber, true, 0}, keyboard, row.y + 10,
                 "Press a key or a button…");
        return;
    }
    kg_pen pen = {17, kg_white, false, 0};
    kg_write_within(on, pen, keyboard, row.y + 10, 250, *item->value ? item->value : "–");
    pen.align = 1;
    if (*item->pad_value) {
        kg_draw_key(on, (kg_pen){15, kg_grey, false, 1}, pad, row.y + 8, item->pad_value);
    } else {
        kg_write(on, pen, pad - 6, row.y + 10, "–");
    }
}

// Returns where it begins, which is as far as the label may go.
static float draw_control(const kg_menu *menu, const kg_canvas *on, int index) {
    const kg_item *item = &menu->items.items[index];
    kg_box row = kg_item_box(menu, index), control = kg_control_box(menu, index);
    bool selected = index == menu->selected;
    float right = row.x + row.width - padding, y = row.y + 10;
    kg_pen pen = {17, selected ? kg_white : kg_grey, false, 1};
    switch (item->kind) {
    case KG_SWITCH:
        draw_switch(on, item, row);
        return right - 56 - kg_measure(on, pen, item->value);
    case KG_SLIDER:
        draw_slider(on, item, control);
        kg_write(on, pen, right, y, item->value);
        return control.x - 12;
    case KG_CHOICE:
        pen.align = 0.5f;
        kg_write(on, pen, control.x + control.width / 2, y, item->value);
        pen = (kg_pen){24, selected ? kg_amber : kg_grey, true, 0.5f};
        kg_write(on, pen, control.x + 4, y - 5, "‹");
        kg_write(on, pen, right - 4, y - 5, "›");
        return control.x - 12;
    case KG_KEYS:
        draw_keys(on, item, row, selected && menu->waits_for_key);
        return row.x + 270;
    default:
        if (item->on) {
            right -= kg_write(on, (kg_pen){21, kg_green, true, 1}, right, y - 2, "✓") + 10;
        }
        return right - kg_write(on, (kg_pen){16, kg_grey, false, 1}, right, y + 1, item->value) - 8;
    }
}

static void draw_item(const kg_menu *menu, const kg_canvas *on, int index) {
    const kg_item *item = &menu->items.items[index];
    kg_box row = kg_item_box(menu, index);
    float x = row.x + padding + (item->indented ? 24 : 0);
    if (item->kind == KG_HEADING) {
        x += kg_write(on, (kg_pen){15, kg_amber, true, 0}, x, row.y + 17, item->label) + 12;
        kg_fill(on, (kg_box){x, row.y + 25, row.x + row.width - padding - x, 1},
                kg_faded(kg_white, 0.14f), 0);
        return;
    }
    bool selected = index == menu->selected;
    if (selected) {
        kg_fill(on, (kg_box){row.x, row.y + 1, row.width, row.height - 2},
                kg_faded(kg_white, 0.11f), 6);
        kg_fill(on, (kg_box){row.x, row.y + 8, 4, row.height - 16}, kg_amber, 2);
    }
    if (item->number > 0) {
        char number[16];
        ke_snprintf(number, sizeof number, "%d", item->number);
        kg_write(on, (kg_pen){17, kg_amber, true, 0.5f}, x + 8, row.y + 11, number);
        x += 32;
    }
    float opacity = item->disabled ? 0.4f : selected ? 1 : 0.8f, size = menu->wide ? 20 : 23;
    kg_write_within(on, (kg_pen){size, kg_faded(kg_white, opacity), false, 0}, x,
                    row.y + (row.height - size) / 2, draw_control(menu, on, index) - x,
                    item->label);
}

static void draw_scroll_bar(const kg_menu *menu, const kg_canvas *on) {
    kg_box first = kg_item_box(menu, menu->first_shown);
    float shown = (float)kg_rows_shown(on), all = (float)menu->items.count;
    if (all > shown) {
        kg_box bar = {first.x + first.width + 10, first.y, 4, shown * first.height};
        kg_fill(on, bar, kg_faded(kg_white, 0.12f), 2);
        bar.y += bar.height * (float)menu->first_shown / all;
        bar.height *= shown / all;
        kg_fill(on, bar, kg_faded(kg_white, 0.5f), 2);
    }
}

static void draw_footer(const kg_menu *menu, const kg_canvas *on, bool pad) {
    const kg_item *item = &menu->items.items[menu->selected];
    kg_box row = kg_item_box(menu, 0);
    float x = row.x + padding;
    kg_write_lines(on, (kg_pen){16, kg_grey, false, 0}, x, on->height - 122, row.width - padding,
                   item->note);
    bool steps = item->kind == KG_SLIDER || item->kind == KG_CHOICE;
    kg_hint hints[] = {
        {item->disabled ? ""
         : steps        ? "← →"
         : pad          ? "A"
                        : "Enter",
         item->kind == KG_BUTTON ? "Select" : "Change"},
        {item->kind != KG_KEYS ? ""
         : pad                 ? "X"
                               : "Delete",
         "Clear"},
        {!menu->can_go_back ? ""
         : pad              ? "B"
                            : "Esc",
         "Back"},
    };
    kg_hint cancel = {pad ? "" : "Esc", "Cancel"};
    kg_draw_hints(on, (kg_pen){14, kg_grey, false, 0}, x, on->height - 44,
                  menu->waits_for_key ? &cancel : hints, menu->waits_for_key ? 1 : KE_COUNT(hints));
}

void kg_draw_menu(const kg_menu *menu, const kg_canvas *on, bool pad) {
    draw_shade(menu, on);
    draw_heading(menu, on);
    int end = menu->first_shown + kg_rows_shown(on);
    for (int i = menu->first_shown; i < end && i < menu->items.count; i++) {
        draw_item(menu, on, i);
    }
    draw_scroll_bar(menu, on);
    if (menu->items.count > 0) {
        draw_footer(menu, on, pad);
    }
}
