// The ragdoll mode. A ragdoll asset is edited as a map, so that gizmos, limit handles, undo and
// autosave all serve: one RagdollAsset, a RagdollPart for each body, RagdollShapes based on the
// parts, and constraints between them. All state is in the map's text. Other actors are scenery for
// the test drop, and are not saved. Whatever returns NULL or false has said why in the log.
#pragma once

#include "document/document.h"

// For ke_registry_add_class, before any map is opened. Ends with NULL.
extern const ke_class_def *const ed_ragdoll_classes[];

// The ids of a .ka file's assets, in order and ending with NULL. One free() releases them all.
char **ed_ragdoll_ids(const char *path, ke_log *log);

// These three give the text of a map, for the caller to free. A `mesh` is the path of a .psk, .glb
// or .gltf file, or a name such as Pkg.Name.

// With a NULL `id` it takes the first asset. With a NULL `mesh` it looks for the one that the asset
// names, in the registry and beside the file, and otherwise does without.
char *ed_ragdoll_from_file(ke_registry *registry, const char *path, const char *id,
                           const char *mesh, ke_log *log);
char *ed_ragdoll_from_mesh(ke_registry *registry, const char *mesh, ke_log *log);
char *ed_ragdoll_from_mannequin(ke_registry *registry, ke_log *log);
// For a map that was recovered, not made by those: lets the registry find its MeshFile again. That
// may lie anywhere, so this is not for maps from strangers.
void ed_ragdoll_recover(ed_document *document);

bool ed_is_ragdoll(const ke_level *level);
// The file that it was read from or last saved to, or NULL. It lasts until the next edit.
const char *ed_ragdoll_file(ed_document *document);
// The asset's id, to suggest a file's name. It lasts as long.
const char *ed_ragdoll_id(ed_document *document);
// Puts the asset into the file, in place of the one with its id, and leaves all else in the file as
// it is. It notes the path in the map, and marks the document saved.
bool ed_ragdoll_save(ed_document *document, const char *path);

// A RagdollShape as it will collide, in UU in the world; false for any other actor. Its mesh only
// comes near that: a stretched capsule's ends are oval.
bool ed_ragdoll_primitive(const ke_actor *actor, ke_primitive *primitive);

// A cone that leans away from its limb needs the six frame fields to be drawn and scrubbed truly.
// Call this after clearing them, within the same step. What is saved is the same without it.
void ed_ragdoll_restore_frames(ed_document *document);

// Gives one side's shapes, masses and joints to the other, as one step to undo.
bool ed_ragdoll_mirror(ed_document *document, bool left_to_right);

// A started level in which the asset, as edited, falls as a real ragdoll called Ragdoll. Attempt 0
// falls nearly upright, and each other number in a pose of its own. The level holds the asset, so
// ke_level_save_text and ke_level_open_text restore it.
ke_level *ed_ragdoll_drop(ed_document *document, int attempt, const ke_level_def *def);
