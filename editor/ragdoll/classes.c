// The actors that stand for a ragdoll asset in the editor.
#include "ragdoll/figure.h"

static void check_asset(const ke_object *object, ke_log *log) {
    const ke_actor *actor = (const ke_actor *)object;
    if (actor->level && &ed_asset_actor_of(actor->level)->actor == actor) {
        ed_figure figure;
        ed_read_figure(&figure, actor->level, log);
        ed_free_figure(&figure);
    }
}

#define ASSET(name, type, field) KE_PROPERTY(name, type, ed_asset_actor, field)

static const ke_property asset_properties[] = {
    {ASSET("AssetId", KE_STRING, id), .category = "Ragdoll",
     .help = "What KParams.KSkeleton calls it. Under a new id it is saved beside the old one."},
    {ASSET("AssetFile", KE_STRING, file), .category = "Ragdoll",
     .help = "The .ka file that it is saved to."},
    {ASSET("MeshFile", KE_STRING, mesh_file), .flags = KE_UNLISTED,
     .help = "Where its Mesh was found, if that is in no package."},
    {ASSET("AssetScale", KE_FLOAT, scale), .unit = KE_UU, .range = KE_BETWEEN(1e-3, 1e6),
     .flags = KE_UNLISTED, .help = "How long the asset's unit of length is here."},
    {ASSET("bMirrored", KE_BOOL, mirrored), .flags = KE_UNLISTED,
     .help = "The file has the other handedness, as its mesh's file does."},
    {ASSET("Original", KE_STRING, original), .flags = KE_UNLISTED,
     .help = "The asset as it was opened. Whatever is not edited is saved from here."},
    {0},
};

const ke_class_def ed_asset_class = {
    .name = "RagdollAsset",
    .parent = "Actor",
    .package = "Editor",
    .help = "The ragdoll that this map edits. It shows the skinned Mesh at rest.",
    .size = sizeof(ed_asset_actor),
    .properties = asset_properties,
    .defaults =
        "DrawType=DT_Mesh\n"
        "Color=(R=255,G=255,B=255,A=110)\n"
        "AssetScale=50\n",
    .check = check_asset,
};

#define PART(name, type, field) KE_PROPERTY(name, type, ed_part_actor, field), .category = "Ragdoll"

static const ke_property part_properties[] = {
    {PART("Bone", KE_STRING, bone),
     .help = "Its name in the asset. It moves the mesh's bone of that name."},
    {PART("bCollides", KE_BOOL, collides), .help = "Without this its shapes only spread its Mass."},
    {PART("PassesThrough", KE_ACTOR, passes_through), .flags = KE_DYNAMIC,
     .class_name = "RagdollPart",
     .help = "Parts that it never meets, beside those that it is joined to or starts inside."},
    {0},
};

// It is a body so that its constraints make joints, to be drawn, scrubbed and checked.
const ke_class_def ed_part_class = {
    .name = "RagdollPart",
    .parent = "Actor",
    .package = "Editor",
    .help = "One body of a ragdoll. It weighs its Mass, spread over the shapes whose Base it is.",
    .size = sizeof(ed_part_actor),
    .properties = part_properties,
    .defaults =
        "Begin Object Class=KarmaParams Name=PartParams\n"
        "    KStartEnabled=True\n"
        "End Object\n"
        "KParams=KarmaParams'PartParams'\n"
        "Physics=PHYS_Karma\n"
        "DrawType=DT_StaticMesh\n"
        "StaticMesh=StaticMesh'Shapes.Sphere'\n"
        "DrawScale=0.02\n"
        "Color=(R=250,G=210,B=70,A=255)\n"
        "Mass=1\n"
        "bCollides=True\n",
};

static const ke_property shape_properties[] = {
    {KE_PROPERTY("OriginalIndex", KE_INT, ed_shape_actor, source), .range = KE_AT_LEAST(0),
     .flags = KE_UNLISTED,
     .help = "Which of its part's primitives it was, from 1; 0 if it is new."},
    {0},
};

const ke_class_def ed_shape_class = {
    .name = "RagdollShape",
    .parent = "Actor",
    .package = "Editor",
    .help =
        "A shape of the RagdollPart that is its Base. Its StaticMesh is Shapes.Capsule, Sphere, "
        "Box or Cylinder.",
    .size = sizeof(ed_shape_actor),
    .properties = shape_properties,
    .defaults =
        "DrawType=DT_StaticMesh\n"
        "StaticMesh=StaticMesh'Shapes.Capsule'\n"
        "DrawScale3D=(X=0.1,Y=0.1,Z=0.1)\n"
        "Color=(R=80,G=190,B=250,A=120)\n",
};

const ke_class_def *const ed_ragdoll_classes[] = {&ed_asset_class, &ed_part_class, &ed_shape_class,
                                                  NULL};
