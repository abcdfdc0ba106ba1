// Plays sounds at places in the world. With no sound device every call works and nothing is heard.
#pragma once

#include <karmic/view/window.h>

#include <stddef.h>

typedef struct kv_mixer kv_mixer;

// Zero is none.
typedef struct kv_sound_id {
    int value;
} kv_sound_id;

// `volume` runs from 0 to 1. NULL only if memory is short.
KV_API kv_mixer *kv_open_mixer(float volume);
KV_API void kv_close_mixer(kv_mixer *mixer);

// Decodes the bytes of a WAV or Ogg Vorbis file. Zero on failure.
KV_API kv_sound_id kv_add_sound(kv_mixer *mixer, const void *bytes, size_t size, kv_error *error);
// Makes Impacts.Wood, Impacts.Stone, Impacts.Metal or Impacts.Shot. Zero for any other name.
KV_API kv_sound_id kv_add_built_in_sound(kv_mixer *mixer, const char *name);

KV_API void kv_set_listener(kv_mixer *mixer, kp_pose pose);
KV_API void kv_play_sound(kv_mixer *mixer, kv_sound_id sound, kp_vec3 position, float volume);
