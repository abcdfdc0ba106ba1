// .dds images. A package's textures are handed on as these, so that they stay compressed until
// something draws them.
#pragma once

#include <karmic/engine/resource.h>

typedef enum ke_dds_format {
    KE_DDS_DXT1,
    KE_DDS_DXT3,
    KE_DDS_DXT5,
    KE_DDS_BGRA,
    KE_DDS_GREY16,
} ke_dds_format;

// The largest mip, with its rows from the top.
typedef struct ke_dds {
    ke_dds_format format;
    int width, height;
    const uint8_t *pixels;
} ke_dds;

// Of the pixels, in bytes. 0 if a side is under 1 or over KE_LARGEST_IMAGE.
size_t ke_dds_size(ke_dds image);
void ke_write_dds(ke_text *out, ke_dds image);
// The pixels point into `bytes`.
bool ke_parse_dds(const uint8_t *bytes, size_t size, ke_dds *image);
