// UnrealEngine2's binary packages: the tables of one file, and a cursor over one object's bytes.
// No count, index or offset in a file is trusted.
#pragma once

#include <karmic/engine/resource.h>

// Above 0 an export, below 0 an import, and 0 for None.
typedef int32_t ke_ref;

// An export's flag, which actors have.
#define KE_HAS_STATE_FRAME 0x02000000u

// A row of either table.
typedef struct ke_package_entry {
    const char *name, *class_name;
    ke_ref self, outer;
    ke_ref cls, parent; // the rest is an export's
    uint32_t flags;
    int32_t size, offset;
    const struct ke_package_entry *namesake, *namesake_in_outer;
} ke_package_entry;

typedef struct ke_package {
    const char *path, *name;
    int version, licensee;
    bool is_ut;     // of UT2003 or UT2004, whose layouts differ from Epic's plain builds
    ke_span memory; // the whole file, if it was not opened by its path
    int64_t size;
    // They hold no dot, slash, quote or control character, so they are safe in text and in paths.
    const char **names;
    ke_package_entry *imports, *exports;
    int name_count, import_count, export_count;
    ke_dictionary by_name;
    ke_map by_outer_and_name;
    ke_arena arena;
} ke_package;

// Reads the tables alone. NULL after a message of that severity. `memory`, if it has any
// characters, stands for the file and must outlive the package.
ke_package *ke_open_package(const char *path, ke_span memory, ke_severity severity, ke_log *log);
void ke_free_package(ke_package *package);

// NULL for None.
const ke_package_entry *ke_entry_at(const ke_package *package, ke_ref ref);
// "Package.Group.Name", which the caller frees.
char *ke_entry_path(const ke_package *package, ke_ref ref);
// The name of the package that holds it.
const char *ke_entry_package(const ke_package *package, ke_ref ref);
// The first of a list that goes on by `namesake_in_outer`.
const ke_package_entry *ke_find_in_outer(const ke_package *package, ke_ref outer, ke_span name);
// The same for "Group.Name".
const ke_package_entry *ke_find_export(const ke_package *package, const char *path);

// Past its end, or after a bad index, it has failed and gives only zeros.
typedef struct ke_cursor {
    const ke_package *package;
    const uint8_t *at, *end;
    bool failed;
} ke_cursor;

// Fails the cursor unless the condition holds, and returns whether it is still sound.
bool ke_expect(ke_cursor *in, bool condition);
// NULL if there are not so many.
const uint8_t *ke_take_bytes(ke_cursor *in, size_t size);
uint32_t ke_take_unsigned(ke_cursor *in, int size);
int32_t ke_take_int(ke_cursor *in);
int32_t ke_take_compact(ke_cursor *in);
// Fails unless so many items of at least that size are left.
int ke_take_count(ke_cursor *in, int item_size);
// The same for an array that starts with the offset of its end.
int ke_take_lazy_count(ke_cursor *in, int item_size);
float ke_take_any_float(ke_cursor *in);
// These two fail at a number that is not finite or is over KE_WORLD_LIMIT.
float ke_take_float(ke_cursor *in);
kp_vec3 ke_take_vector(ke_cursor *in);
const char *ke_take_name(ke_cursor *in) KE_NOT_NULL;
ke_ref ke_take_ref(ke_cursor *in);
// Appends it as UTF-8.
void ke_take_string(ke_cursor *in, ke_text *out);
// Passes over fields: a number is so many bytes, `c` a compact integer, `s` a string, and
// brackets an array of what they hold.
void ke_pass(ke_cursor *in, const char *layout);

typedef enum ke_tag_type {
    KE_TAG_BYTE = 1,
    KE_TAG_INT,
    KE_TAG_BOOL,
    KE_TAG_FLOAT,
    KE_TAG_OBJECT,
    KE_TAG_NAME,
    KE_TAG_DELEGATE,
    KE_TAG_CLASS,
    KE_TAG_ARRAY,
    KE_TAG_STRUCT,
    KE_TAG_STRING = 13,
} ke_tag_type;

// One stored property.
typedef struct ke_tag {
    const char *name, *struct_name;
    ke_tag_type type;
    int index;
    bool flag; // a bool's value
    ke_cursor value;
} ke_tag;

// Any other struct is a list of tags.
bool ke_is_raw_struct(const char *name);
// False at the end of the list.
bool ke_next_tag(ke_cursor *in, ke_tag *tag);
// Leaves the cursor after the list, and returns one at its start.
ke_cursor ke_take_tags(ke_cursor *in);
// If there is none, its type is 0 and its value gives zeros.
ke_tag ke_find_tag(ke_cursor tags, const char *name, ke_tag_type type);
uint32_t ke_tagged_number(ke_cursor tags, const char *name, ke_tag_type type);
bool ke_tagged_flag(ke_cursor tags, const char *name, bool otherwise);
ke_ref ke_tagged_ref(ke_cursor tags, const char *name);

// An export in memory.
typedef struct ke_export {
    const ke_package *package;
    const ke_package_entry *entry;
    uint8_t *bytes;
    ke_cursor tags;
    ke_cursor data; // its class's own, after the tags; failed if the export cannot be read
} ke_export;

ke_export ke_load_export(const ke_package *package, ke_ref ref);
// Frees it. If `data` has failed, it names the object in a warning and returns false.
bool ke_finish_export(ke_export *object, ke_log *log);
// Passes over an array by the offset of its end.
void ke_pass_lazy(ke_export *object);
