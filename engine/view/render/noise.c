// The one texture of the built-in look: smooth noise that tiles, for clouds, hills and waves.
#include "render/internal.h"

#include <stdlib.h>

enum {
    SIZE = 256
};

static float lattice(int x, int y, int period) {
    int corner[3] = {x % period, y % period, period};
    return (float)(ke_hash_more(0, corner, sizeof corner) >> 40) / (1 << 24);
}

static float ease(float t) {
    return t * t * (3 - 2 * t);
}

// From 0 to 1, with `period` humps across the texture.
static float octave(int x, int y, int period) {
    int cell = SIZE / period, i = x / cell, j = y / cell;
    float u = ease((float)(x % cell) / (float)cell), v = ease((float)(y % cell) / (float)cell);
    return glm_lerp(glm_lerp(lattice(i, j, period), lattice(i + 1, j, period), u),
                    glm_lerp(lattice(i, j + 1, period), lattice(i + 1, j + 1, period), u), v);
}

// Red is billowy, and green and blue are two unrelated swells.
GLuint kv_make_noise(void) {
    kv_color *texels = malloc(sizeof *texels * SIZE * SIZE);
    for (int i = 0; texels && i < SIZE * SIZE; i++) {
        int x = i % SIZE, y = i / SIZE;
        float billows = 0, share = 0.5f;
        for (int period = 4; period <= 64; period *= 2) {
            billows += share * octave(x, y, period);
            share /= 2;
        }
        texels[i] = (kv_color){(uint8_t)(262 * billows), (uint8_t)(255 * octave(x, y, 16)),
                               (uint8_t)(255 * octave(y + 72, x + 136, 16)), 255};
    }
    GLuint noise;
    glGenTextures(1, &noise);
    glActiveTexture(GL_TEXTURE0 + KV_UNIT_NOISE);
    glBindTexture(GL_TEXTURE_2D, noise);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    kv_set_sampling(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    free(texels);
    return noise;
}
