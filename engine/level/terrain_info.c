#include "level/terrain_info.h"

#include <karmic/engine/property.h>

static const char *const axes[] = {"TEXMAPAXIS_XY", "TEXMAPAXIS_XZ", "TEXMAPAXIS_YZ", NULL};

static const ke_property layer_members[] = {
    {KE_PROPERTY("Texture", KE_ASSET, ke_terrain_layer, texture), .class_name = "Material",
     .help = "What it is painted with."},
    {KE_PROPERTY("AlphaMap", KE_ASSET, ke_terrain_layer, alpha_map), .class_name = "Texture",
     .help = "Its alpha says how much of the earlier layers this one covers."},
    {KE_PROPERTY("UScale", KE_FLOAT, ke_terrain_layer, u_scale),
     .help = "The texture's width, in quads."},
    {KE_PROPERTY("VScale", KE_FLOAT, ke_terrain_layer, v_scale),
     .help = "The texture's height, in quads."},
    {KE_PROPERTY("TextureMapAxis", KE_ENUM, ke_terrain_layer, axis), .values = axes,
     .help = "The plane that the texture lies in."},
    {0},
};
static const ke_struct layer_struct = {"TerrainLayer", sizeof(ke_terrain_layer), layer_members};

#define ROW(name, type, field)                                                                     \
    KE_PROPERTY(name, type, ke_terrain_info, terrain.field), .category = "Terrain"

static const ke_property properties[] = {
    {ROW("TerrainMap", KE_ASSET, map), .class_name = "Texture",
     .help = "The heights, as a 16-bit grey texture whose middle is at the Location."},
    {ROW("TerrainScale", KE_VECTOR, scale), .unit = KE_UU,
     .help = "The sides of a quad, and the rise for each 256 of height."},
    {ROW("Layers", KE_STRUCT, layers), .count = KE_TERRAIN_LAYERS, .structure = &layer_struct,
     .help = "The textures, from the bottom up."},
    {ROW("QuadVisibilityBitmap", KE_INT, visible), .flags = KE_DYNAMIC | KE_UNLISTED,
     .help = "A bit for each pixel of the TerrainMap. A clear one makes its quad a hole."},
    {ROW("EdgeTurnBitmap", KE_INT, turned), .flags = KE_DYNAMIC | KE_UNLISTED,
     .help = "A bit for each pixel. A set one cuts its quad along the other diagonal."},
    {0},
};

static void changed(ke_object *object, const ke_property *property) {
    ke_terrain_info *self = (ke_terrain_info *)object;
    if (self->is_built && ke_same_text(property->category ? property->category : "", "Terrain")) {
        self->is_built = false;
        ke_field_changed(object, &self->actor.static_mesh);
    }
}

const ke_class_def ke_terrain_info_class = {
    .name = "TerrainInfo",
    .parent = "Info",
    .help = "Solid ground, from a height map.",
    .size = sizeof(ke_terrain_info),
    .properties = properties,
    .defaults =
        "TerrainScale=(X=64,Y=64,Z=64)\n"
        "DrawType=DT_Brush\n"
        "bHidden=False\n"
        "bStatic=True\n"
        "bWorldGeometry=True\n"
        "bCollideActors=True\n"
        "bBlockActors=True\n"
        "bBlockKarma=True\n",
    .changed = changed,
};
