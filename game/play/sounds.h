// The sounds that a level asks for by name, each loaded once.
#pragma once

#include <karmic/engine/level.h>
#include <karmic/view/sound.h>

typedef struct kg_sound {
    char *name;
    kv_sound_id id; // zero if it could not be loaded
} kg_sound;

typedef struct kg_sounds {
    kv_mixer *mixer;
    KE_ARRAY(kg_sound) loaded;
} kg_sounds;

// A file in a Sounds folder wins over a built-in sound. One that is neither gets one warning.
void kg_play_sound(kg_sounds *sounds, ke_level *level, const char *name, kp_vec3 location,
                   float volume);
void kg_close_sounds(kg_sounds *sounds);
