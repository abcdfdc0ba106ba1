#include "support/check.h"

#include <karmic/view/sound.h>

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// A WAV file of 8-bit samples at 8,000 Hz: a fifth of a second of a square wave.
static kv_sound_id add_wav(kv_mixer *mixer, size_t length, kv_error *error) {
    uint8_t file[44 + 1600] =
        "RIFF\x64\x06\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0"
        "\1\0\x08\0data\x40\x06\0\0";
    for (size_t i = 44; i < sizeof file; i++) {
        file[i] = i & 16 ? 192 : 64;
    }
    return kv_add_sound(mixer, file, length ? length : sizeof file, error);
}

// Adds up the squares of each channel in what SDL's disk driver has written so far.
static void measure(const char *path, double energy[2]) {
    FILE *file = fopen(path, "rb");
    require(file);
    energy[0] = energy[1] = 0;
    for (float frame[2]; fread(frame, sizeof frame, 1, file) == 1;) {
        energy[0] += frame[0] * frame[0];
        energy[1] += frame[1] * frame[1];
    }
    fclose(file);
}

TEST(a_sound_on_the_right_is_louder_there) {
    char path[] = "/tmp/karmic-sound-XXXXXX";
    require(close(mkstemp(path)) == 0);
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", path, 1);
    kv_mixer *mixer = kv_open_mixer(1);
    kv_set_listener(mixer, (kp_pose){{0, 0, 0}, kp_quat_from_turn(kp_v3(0, 0, KP_PI / 2))});
    kv_play_sound(mixer, add_wav(mixer, 0, NULL), kp_v3(-100, 0, 0), 1);
    double energy[2] = {0};
    for (int tries = 0; tries < 3000 && energy[1] < 100; tries++) {
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        measure(path, energy);
    }
    kv_close_mixer(mixer);
    remove(path);
    assert_above(energy[1], 100);
    assert_between(energy[0], 1, energy[1] / 4);
}

TEST(with_no_device_sounds_still_load_and_bad_ones_are_refused) {
    setenv("SDL_AUDIODRIVER", "none", 1);
    kv_mixer *mixer = kv_open_mixer(1);
    require(mixer);
    kv_sound_id wood = kv_add_built_in_sound(mixer, "impacts.wood");
    assert_int_not_equal(wood.value, 0);
    kv_play_sound(mixer, wood, kp_v3(0, 0, 0), 1);
    assert_int_equal(kv_add_built_in_sound(mixer, "Impacts.Glass").value, 0);
    kv_error error;
    assert_int_equal(add_wav(mixer, 30, &error).value, 0);
    assert_non_null(strstr(error.text, "cannot be read"));
    assert_int_equal(kv_add_sound(mixer, "OggS and no more", 16, &error).value, 0);
    kv_close_mixer(mixer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_on_the_right_is_louder_there),
        cmocka_unit_test(with_no_device_sounds_still_load_and_bad_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
