#include "resource/dds.h"

// The header's 32-bit words.
enum {
    MAGIC = 0,
    OWN_SIZE = 1,
    FLAGS = 2,
    HEIGHT = 3,
    WIDTH = 4,
    FORMAT_SIZE = 19,
    FORMAT = 20, // its flags, code, bits a pixel, and masks of red, green, blue and alpha
    FORMAT_WORDS = 7,
    CAPS = 27,
    HEADER_WORDS = 32,
};

#define CODE(a, b, c, d) ((uint32_t)(a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24)
#define IS_COMPRESSED 4

static const uint32_t formats[][FORMAT_WORDS] = {
    [KE_DDS_DXT1] = {IS_COMPRESSED, CODE('D', 'X', 'T', '1')},
    [KE_DDS_DXT3] = {IS_COMPRESSED, CODE('D', 'X', 'T', '3')},
    [KE_DDS_DXT5] = {IS_COMPRESSED, CODE('D', 'X', 'T', '5')},
    [KE_DDS_BGRA] = {0x41, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000},
    [KE_DDS_GREY16] = {0x20000, 0, 16, 0xffff},
};

size_t ke_dds_size(ke_dds image) {
    if (image.width < 1 || image.height < 1 || image.width > KE_LARGEST_IMAGE ||
        image.height > KE_LARGEST_IMAGE) {
        return 0;
    }
    if (image.format >= KE_DDS_BGRA) {
        return (size_t)image.width * image.height * (image.format == KE_DDS_BGRA ? 4 : 2);
    }
    size_t blocks = (size_t)((image.width + 3) / 4) * ((image.height + 3) / 4);
    return blocks * (image.format == KE_DDS_DXT1 ? 8 : 16);
}

void ke_write_dds(ke_text *out, ke_dds image) {
    uint32_t header[HEADER_WORDS] = {[MAGIC] = CODE('D', 'D', 'S', ' '),
                                     [OWN_SIZE] = 124,
                                     [FLAGS] = 0x1007, // it gives caps, sides and a format
                                     [HEIGHT] = (uint32_t)image.height,
                                     [WIDTH] = (uint32_t)image.width,
                                     [FORMAT_SIZE] = 32,
                                     [CAPS] = 0x1000}; // a plain texture
    memcpy(header + FORMAT, formats[image.format], sizeof formats[0]);
    for (int i = 0; i < 4 * HEADER_WORDS; i++) {
        ke_text_add_char(out, (char)(header[i / 4] >> 8 * (i % 4)));
    }
    ke_text_add_span(out, (ke_span){(const char *)image.pixels, ke_dds_size(image)});
}

static uint64_t number_at(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << 8 * i;
    }
    return value;
}

bool ke_parse_dds(const uint8_t *bytes, size_t size, ke_dds *image) {
    uint32_t header[HEADER_WORDS];
    if (size < sizeof header || memcmp(bytes, "DDS ", 4) != 0) {
        return false;
    }
    for (size_t i = 0; i < HEADER_WORDS; i++) {
        header[i] = (uint32_t)number_at(bytes + 4 * i, 4);
    }
    for (int i = 0; i < KE_COUNT(formats); i++) {
        if (header[FORMAT] & IS_COMPRESSED
                ? formats[i][1] && header[FORMAT + 1] == formats[i][1]
                : memcmp(header + FORMAT, formats[i], sizeof formats[i]) == 0) {
            *image = (ke_dds){(ke_dds_format)i, (int)header[WIDTH], (int)header[HEIGHT],
                              bytes + sizeof header};
            return ke_dds_size(*image) > 0 && ke_dds_size(*image) <= size - sizeof header;
        }
    }
    return false;
}

// Two colours of 5, 6 and 5 bits, and two bits a pixel that choose among them and two between.
static void decode_colors(const uint8_t *block, bool has_holes, uint8_t pixels[16][4]) {
    const unsigned ends[2] = {(unsigned)number_at(block, 2), (unsigned)number_at(block + 2, 2)};
    bool three = has_holes && ends[0] <= ends[1];
    uint8_t colors[4][4] = {{[3] = 255}, {[3] = 255}, {[3] = 255}, {[3] = three ? 0 : 255}};
    for (int k = 0; k < 3; k++) {
        unsigned shift = k == 0 ? 11 : k == 1 ? 5 : 0, most = k == 1 ? 63 : 31;
        unsigned a = (ends[0] >> shift & most) * 255 / most;
        unsigned b = (ends[1] >> shift & most) * 255 / most;
        colors[0][k] = (uint8_t)a;
        colors[1][k] = (uint8_t)b;
        colors[2][k] = (uint8_t)(three ? (a + b) / 2 : (2 * a + b) / 3);
        colors[3][k] = (uint8_t)(three ? 0 : (a + 2 * b) / 3);
    }
    uint64_t choices = number_at(block + 4, 4);
    for (int i = 0; i < 16; i++) {
        memcpy(pixels[i], colors[choices >> 2 * i & 3], 4);
    }
}

// Two alphas, and three bits a pixel that choose among them and those between.
static void decode_smooth_alpha(const uint8_t *block, uint8_t pixels[16][4]) {
    int a = block[0], b = block[1], steps = a > b ? 7 : 5;
    uint8_t alphas[8] = {block[0], block[1], [6] = 0, [7] = 255};
    for (int i = 1; i < steps; i++) {
        alphas[i + 1] = (uint8_t)(((steps - i) * a + i * b) / steps);
    }
    uint64_t choices = number_at(block + 2, 6);
    for (int i = 0; i < 16; i++) {
        pixels[i][3] = alphas[choices >> 3 * i & 7];
    }
}

static void decode_block(ke_dds_format format, const uint8_t *block, uint8_t pixels[16][4]) {
    decode_colors(format == KE_DDS_DXT1 ? block : block + 8, format == KE_DDS_DXT1, pixels);
    if (format == KE_DDS_DXT5) {
        decode_smooth_alpha(block, pixels);
    }
    for (int i = 0; i < 16 && format == KE_DDS_DXT3; i++) {
        pixels[i][3] = (uint8_t)(17 * (block[i / 2] >> 4 * (i % 2) & 15));
    }
}

static void decode_blocks(ke_dds image, uint8_t *rgba) {
    const uint8_t *block = image.pixels;
    for (int top = 0; top < image.height; top += 4) {
        for (int left = 0; left < image.width; left += 4) {
            uint8_t pixels[16][4];
            decode_block(image.format, block, pixels);
            block += image.format == KE_DDS_DXT1 ? 8 : 16;
            for (int i = 0; i < 16; i++) {
                int x = left + i % 4, y = top + i / 4;
                if (x < image.width && y < image.height) {
                    memcpy(rgba + 4 * ((size_t)y * image.width + x), pixels[i], 4);
                }
            }
        }
    }
}

uint8_t *ke_decode_dds(const uint8_t *bytes, size_t size, int sides[2]) {
    ke_dds image;
    if (!ke_parse_dds(bytes, size, &image)) {
        return NULL;
    }
    sides[0] = image.width;
    sides[1] = image.height;
    size_t count = (size_t)image.width * image.height;
    uint8_t *rgba = ke_alloc(count, 4);
    if (image.format < KE_DDS_BGRA) {
        decode_blocks(image, rgba);
        return rgba;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *p = image.pixels + i * (image.format == KE_DDS_BGRA ? 4 : 2);
        memcpy(rgba + 4 * i,
               image.format == KE_DDS_BGRA ? (uint8_t[]){p[2], p[1], p[0], p[3]}
                                           : (uint8_t[]){p[1], p[1], p[1], 255},
               4);
    }
    return rgba;
}
