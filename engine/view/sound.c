#include "support.h"

#include <karmic/view/sound.h>

#include <SDL.h>
#include <limits.h>
#include <stdlib.h>
#define STB_VORBIS_HEADER_ONLY
#include <stb_vorbis.h>

enum {
    RATE = 48000,
    VOICES = 32,
    LONGEST_SOUND = 600, // seconds
};

// At this distance a sound is half as loud.
static const float half_volume_distance = 900;

typedef struct sound {
    float *samples; // mono, at RATE
    int count;
} sound;

typedef struct voice {
    sound rest;
    float left, right;
} voice;

struct kv_mixer {
    SDL_AudioDeviceID device;
    float volume;
    kp_pose listener;
    KV_LIST(sound) sounds;
    voice voices[VOICES]; // shared with the device's thread, under its lock
};

static void SDLCALL mix(void *context, Uint8 *stream, int size) {
    kv_mixer *mixer = context;
    float *out = (float *)(void *)stream;
    int frames = size / (int)(2 * sizeof *out);
    SDL_memset(stream, 0, (size_t)size);
    for (voice *v = mixer->voices; v < mixer->voices + VOICES; v++) {
        for (int i = 0; i < frames && v->rest.count > 0; i++, v->rest.count--) {
            float sample = *v->rest.samples++;
            out[2 * i] += sample * v->left;
            out[2 * i + 1] += sample * v->right;
        }
    }
    // Rounds off the peaks of many sounds at once, where clipping would crackle.
    for (int i = 0; i < 2 * frames; i++) {
        out[i] /= sqrtf(1 + out[i] * out[i]);
    }
}

// With no card and no sound server, ALSA fills the terminal with complaints when it is asked.
static bool may_have_device(void) {
#ifdef __linux__
    if (getenv("SDL_AUDIODRIVER") || getenv("PULSE_SERVER") || getenv("XDG_RUNTIME_DIR")) {
        return true;
    }
    FILE *cards = fopen("/proc/asound/cards", "r");
    return cards && fclose(cards) == 0;
#else
    return true;
#endif
}

kv_mixer *kv_open_mixer(float volume) {
    kv_mixer *mixer = calloc(1, sizeof *mixer);
    if (!mixer) {
        return NULL;
    }
    mixer->volume = volume;
    mixer->listener = kp_pose_identity();
    if (volume <= 0 || !may_have_device() || SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        return mixer;
    }
    SDL_AudioSpec format = {.freq = RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = 1024,
                            .callback = mix,
                            .userdata = mixer};
    mixer->device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    if (mixer->device) {
        SDL_PauseAudioDevice(mixer->device, 0);
    } else {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    return mixer;
}

void kv_close_mixer(kv_mixer *mixer) {
    if (!mixer) {
        return;
    }
    if (mixer->device) {
        SDL_CloseAudioDevice(mixer->device);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    for (int i = 0; i < mixer->sounds.count; i++) {
        free(mixer->sounds.items[i].samples);
    }
    free(mixer->sounds.items);
    free(mixer);
}

// Takes over the samples.
static kv_sound_id keep(kv_mixer *mixer, sound made) {
    if (!made.samples || !KV_PUSH(mixer->sounds, made)) {
        free(made.samples);
        return (kv_sound_id){0};
    }
    return (kv_sound_id){mixer->sounds.count};
}

static sound convert(const SDL_AudioSpec *from, const void *data, size_t size) {
    size_t second = (size_t)from->freq * from->channels * SDL_AUDIO_BITSIZE(from->format) / 8;
    if (size > second * LONGEST_SOUND || size > INT_MAX) {
        SDL_SetError("it lasts over %d seconds", LONGEST_SOUND);
        return (sound){0};
    }
    sound made = {0};
    SDL_AudioStream *stream =
        SDL_NewAudioStream(from->format, from->channels, from->freq, AUDIO_F32SYS, 1, RATE);
    if (stream && SDL_AudioStreamPut(stream, data, (int)size) == 0 &&
        SDL_AudioStreamFlush(stream) == 0) {
        int bytes = SDL_AudioStreamAvailable(stream);
        made.samples = malloc((size_t)bytes + sizeof(float));
        made.count = SDL_AudioStreamGet(stream, made.samples, bytes) / (int)sizeof(float);
    }
    SDL_FreeAudioStream(stream);
    return made;
}

static sound decode_vorbis(const void *bytes, int size) {
    int channels, rate;
    short *data = NULL;
    int frames = stb_vorbis_decode_memory(bytes, size, &channels, &rate, &data);
    if (frames <= 0) {
        free(data);
        SDL_SetError("the Vorbis stream is damaged");
        return (sound){0};
    }
    SDL_AudioSpec from = {.freq = rate, .format = AUDIO_S16SYS, .channels = (Uint8)channels};
    sound made = convert(&from, data, (size_t)frames * (size_t)channels * sizeof *data);
    free(data);
    return made;
}

static sound decode_wav(const void *bytes, int size) {
    SDL_AudioSpec from;
    Uint8 *data;
    Uint32 length;
    if (!SDL_LoadWAV_RW(SDL_RWFromConstMem(bytes, size), 1, &from, &data, &length)) {
        return (sound){0};
    }
    sound made = convert(&from, data, length);
    SDL_FreeWAV(data);
    return made;
}

kv_sound_id kv_add_sound(kv_mixer *mixer, const void *bytes, size_t size, kv_error *error) {
    int length = size > INT_MAX ? 0 : (int)size;
    bool is_vorbis = length >= 4 && SDL_memcmp(bytes, "OggS", 4) == 0;
    kv_sound_id id = keep(mixer, (is_vorbis ? decode_vorbis : decode_wav)(bytes, length));
    if (!id.value) {
        kv_fail(error, "cannot be read as a WAV or Ogg Vorbis sound: %s", SDL_GetError());
    }
    return id;
}

// A struck object: a burst of noise, and three tones that die away, the higher ones sooner.
typedef struct strike {
    const char *name;
    float tones[3];    // Hz
    float ring, crack; // how long the tones and the noise last, in seconds
} strike;

static sound synthesize(const strike *recipe) {
    sound made = {.count = (int)(7 * recipe->ring * RATE)};
    made.samples = calloc((size_t)made.count, sizeof *made.samples);
    uint32_t seed = 1;
    float noise = 0;
    for (int i = 0; made.samples && i < made.count; i++) {
        float t = (float)i / RATE;
        seed = seed * 1664525u + 1013904223u;
        noise += 0.25f * ((float)(seed >> 8) / 8388608.0f - 1 - noise);
        made.samples[i] = noise * expf(-t / recipe->crack);
        for (int k = 0; k < 3; k++) {
            float order = (float)k + 1;
            made.samples[i] += 0.4f / order * sinf(2 * KP_PI * recipe->tones[k] * t) *
                               expf(-t * order / recipe->ring);
        }
    }
    return made;
}

kv_sound_id kv_add_built_in_sound(kv_mixer *mixer, const char *name) {
    static const strike recipes[] = {
        {"Impacts.Wood", {170, 390, 710}, 0.045f, 0.008f},
        {"Impacts.Stone", {85, 240, 1130}, 0.04f, 0.025f},
        {"Impacts.Metal", {310, 855, 1675}, 0.22f, 0.004f},
        {"Impacts.Shot", {70, 125, 520}, 0.06f, 0.04f},
    };
    for (size_t i = 0; i < SDL_arraysize(recipes); i++) {
        if (SDL_strcasecmp(name, recipes[i].name) == 0) {
            return keep(mixer, synthesize(&recipes[i]));
        }
    }
    return (kv_sound_id){0};
}

void kv_set_listener(kv_mixer *mixer, kp_pose pose) {
    mixer->listener = pose;
}

void kv_play_sound(kv_mixer *mixer, kv_sound_id id, kp_vec3 position, float volume) {
    if (!mixer->device || id.value <= 0 || id.value > mixer->sounds.count) {
        return;
    }
    kp_vec3 local = kp_to_local(mixer->listener, position);
    float gain = mixer->volume * volume / (1 + kp_length(local) / half_volume_distance);
    float side = 0.8f * kp_normalize(local).y;
    SDL_LockAudioDevice(mixer->device);
    voice *nearest_end = mixer->voices;
    for (voice *v = mixer->voices; v < mixer->voices + VOICES; v++) {
        nearest_end = v->rest.count < nearest_end->rest.count ? v : nearest_end;
    }
    *nearest_end = (voice){mixer->sounds.items[id.value - 1], gain * sqrtf((1 - side) / 2),
                           gain * sqrtf((1 + side) / 2)};
    SDL_UnlockAudioDevice(mixer->device);
}
