// What the player sees and hears.
#pragma once

#include "play/display.h"
#include "play/hud.h"
#include "play/overlays.h"
#include "play/sounds.h"

typedef struct kg_view {
    kg_display display; // all NULL without a window
    kv_scene *scene;
    bool scene_is_stale, wants_screenshot;
    kg_sounds sounds;
    kg_canvas canvas; // its size alone
    kg_hud hud;
    bool overlays[KG_OVERLAY_COUNT];
    kg_timings timings;
} kg_view;
