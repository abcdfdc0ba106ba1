#include <karmic/engine/player.h>

typedef struct sign {
    ke_actor actor;
    char *text;
    float text_size;
} sign;

extern const ke_class_def ke_sign_class;

bool ke_sign_text(const ke_actor *actor, char *text, size_t capacity, float *line_height) {
    if (!ke_object_is(&actor->object, &ke_sign_class) || capacity == 0) {
        return false;
    }
    const sign *self = (const sign *)actor;
    size_t length = 0;
    for (const char *c = self->text; c && *c && length + 1 < capacity; c++) {
        text[length++] = (char)(*c == '|' ? '\n' : *c);
    }
    text[length] = '\0';
    *line_height = self->text_size * actor->draw_scale;
    return true;
}

static const ke_property properties[] = {
    {KE_PROPERTY("Text", KE_STRING, sign, text), .category = "Sign",
     .help = "What it says. A vertical bar starts a new line."},
    {KE_PROPERTY("TextSize", KE_FLOAT, sign, text_size), .unit = KE_UU, .range = KE_ABOVE(0),
     .category = "Sign", .help = "The height of a line."},
    {0}};

const ke_class_def ke_sign_class = {
    .name = "Sign",
    .parent = "Actor",
    .help = "Lettering in the world, in the actor's Color, read from the side that it faces.",
    .size = sizeof(sign),
    .properties = properties,
    .defaults = "TextSize=24\nDrawType=DT_None\n",
};
