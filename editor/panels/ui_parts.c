// The widgets that are made of other widgets.
#include "panels/ui.h"

#include <karmic/engine/text.h>

#include <stdio.h>

int ui_combo(const char *label, const char *const *names, int chosen, float width) {
    if (ui_begin_combo(label, names[chosen], width)) {
        for (int i = 0; names[i]; i++) {
            chosen = ui_choice(names[i], i == chosen) ? i : chosen;
        }
        ui_end_combo();
    }
    return chosen;
}

float ui_number(const char *label, float value, float least, float most) {
    ui_text(UI_DIM, "%s", label);
    ui_same_line();
    char id[64], shown[32];
    ke_snprintf(id, sizeof id, "##%s", label);
    ke_snprintf(shown, sizeof shown, "%g", (double)value);
    ke_span typed = ke_span_trim(ke_span_of(ui_field(id, shown, "", 3.2f)));
    double number;
    return ke_read_number(typed, &number) ? (float)fmin(fmax(number, least), most) : value;
}
