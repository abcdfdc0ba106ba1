// What a tree of material objects comes down to: one picture or colour, and how it is blended.
#pragma once

#include "resource/package/library.h"

typedef struct ke_material {
    ke_packaged texture;
    ke_text image;  // a .dds file, which the caller frees; empty if there are no pixels
    int texels[2];  // the size that a brush's coordinates count in; 0 if unknown
    uint8_t rgb[3]; // for want of an image
    bool has_color, two_sided, masked, invisible;
    bool blended; // by its alpha
    bool glows;   // it is added to what lies behind, or multiplied with it
} ke_material;

bool ke_is_material_class(const char *class_name);
ke_material ke_read_material(ke_library *library, ke_packaged object, ke_log *log);
// "DXT1" and so on, or NULL for a format that cannot be read.
const char *ke_texture_format(const ke_export *texture);
