#include <karmic/engine/player.h>

typedef struct light {
    ke_actor actor;
    float brightness, radius;
    uint8_t hue, saturation;
    bool enabled;
} light;

extern const ke_class_def ke_light_class, ke_sunlight_class;

// How much of one primary a hue holds. Hues count 0 to 3: red, green, blue and red again.
static float primary(float hue, float peak, float whiteness) {
    float apart = kp_min(fabsf(hue - peak), 3 - fabsf(hue - peak));
    float value = whiteness + (1 - whiteness) * kp_clamp(2 - 2 * apart, 0, 1);
    return value * value;
}

bool ke_actor_glow(const ke_actor *actor, ke_glow *glow) {
    const light *self = (const light *)actor;
    if (!ke_object_is(&actor->object, &ke_light_class) || !self->enabled) {
        return false;
    }
    float hue = (float)self->hue * 3 / 256, whiteness = (float)self->saturation / 255;
    kp_vec3 color = {primary(hue, 0, whiteness), primary(hue, 1, whiteness),
                     primary(hue, 2, whiteness)};
    *glow = (ke_glow){.color = kp_scale(color, self->brightness / 100),
                      .radius = 25 * (self->radius + 1),
                      .is_sun = ke_object_is(&actor->object, &ke_sunlight_class)};
    return true;
}

static void toggle(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other, (void)instigator;
    ((light *)self)->enabled = !((light *)self)->enabled;
}

static const ke_property properties[] = {
    {KE_PROPERTY("LightBrightness", KE_FLOAT, light, brightness), .category = "Light",
     .help = "100 lights a nearby white surface fully."},
    {KE_PROPERTY("LightHue", KE_BYTE, light, hue), .category = "Light",
     .help = "Round the colour wheel: 0 is red, 85 green and 170 blue."},
    {KE_PROPERTY("LightSaturation", KE_BYTE, light, saturation), .category = "Light",
     .help = "0 is the pure hue and 255 is white."},
    {KE_PROPERTY("LightRadius", KE_FLOAT, light, radius), .category = "Light",
     .help = "The light reaches 25 UU for each unit of this, and 25 more."},
    {KE_PROPERTY("bLightEnabled", KE_BOOL, light, enabled), .category = "Light",
     .help = "Whether it shines. Each Trigger flips this."},
    {0}};

const ke_class_def ke_light_class = {
    .name = "Light",
    .parent = "Actor",
    .help = "A lamp that shines in every direction. The level's brushes shade it.",
    .size = sizeof(light),
    .properties = properties,
    .defaults =
        "LightBrightness=64\nLightSaturation=255\nLightRadius=64\nbLightEnabled=True\n"
        "bHidden=True\n",
    .handlers = &(const ke_handlers){.trigger = toggle},
};

const ke_class_def ke_sunlight_class = {
    .name = "Sunlight",
    .parent = "Light",
    .package = "Gameplay",
    .help =
        "Puts the level under the sky, with the sun shining along its X. Only its Rotation "
        "counts.",
};
