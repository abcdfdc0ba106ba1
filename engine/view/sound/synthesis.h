// The sounds that are computed, not recorded.
#pragma once

#include <karmic/view/sound.h>

enum {
    KV_SAMPLE_RATE = 48000
};

typedef struct kv_samples {
    float *samples; // mono
    int count;
} kv_samples;

// For the caller to free. NULL samples if no built-in sound has that name.
kv_samples kv_synthesize(const char *name);

typedef struct kv_hum_settings {
    float left, right, frequency, load;
} kv_hum_settings;

// A running motor. It is an oscillator, so it has no loop to click at. Starts zeroed.
typedef struct kv_hum {
    kv_hum_settings now, wanted;
    float phase, noise;
    uint32_t seed;
} kv_hum;

// Adds to interleaved stereo.
void kv_mix_hum(kv_hum *hum, float *out, int frames);
bool kv_hum_is_silent(const kv_hum *hum);
