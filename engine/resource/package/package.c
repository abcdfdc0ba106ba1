// The container: its header, its three tables, and reading one export.
#include "resource/package/package.h"

#define SIGNATURE 0x9e2a83c1u

enum {
    FIRST_OF_ENGINE_2 = 90, // roughly; its early versions are not read either
    OLDEST_VERSION = 117,
    NEWEST_VERSION = 129,
    FIRST_UT_LICENSEE = 25,
    HEADER_SIZE = 36,
    LONGEST_NAME = 512, // bytes; the editor allows 63 characters
    DEEPEST_OUTER = 16,
    // The least and the most bytes that a row of each table takes.
    LEAST_NAME = 5,
    LEAST_IMPORT = 7,
    MOST_IMPORT = 19,
    LEAST_EXPORT = 12,
    MOST_EXPORT = 33,
};

bool ke_is_binary_map(const char *path) {
    return ke_ends_with(path, ".ut2") || ke_ends_with(path, ".unr") || ke_ends_with(path, ".urt") ||
           ke_ends_with(path, ".rom");
}

bool ke_is_package_file(const char *path) {
    static const char *const endings[] = {".usx", ".utx", ".ukx", ".uax", ".u", ".uz", ".uz2"};
    for (int i = 0; i < KE_COUNT(endings); i++) {
        if (ke_ends_with(path, endings[i])) {
            return true;
        }
    }
    return ke_is_binary_map(path);
}

// Up to `size` bytes, which the caller frees. The file is opened for each read, since a game has
// more packages than a process may keep open.
static uint8_t *read_part(const ke_package *package, int64_t offset, int64_t size, ke_cursor *in) {
    bool starts_inside = offset >= 0 && offset <= package->size && size >= 0;
    size = !starts_inside ? 0 : size < package->size - offset ? size : package->size - offset;
    size_t wanted = (size_t)size < KE_MAX_FILE_SIZE ? (size_t)size : KE_MAX_FILE_SIZE, got = 0;
    uint8_t *bytes = ke_alloc(wanted + 1, 1);
    if (package->memory.chars && wanted) {
        memcpy(bytes, package->memory.chars + offset, got = wanted);
    } else if (wanted) {
        ke_open_file *file = ke_file_open(package->path, &(const char *){NULL});
        if (file) {
            got = ke_file_read_at(file, offset, bytes, wanted, &got) ? 0 : got;
            ke_file_close(file);
        }
    }
    *in = (ke_cursor){package, bytes, bytes + got, !starts_inside};
    return bytes;
}

static const char *keep_name(ke_package *package, ke_span text) {
    char *name = ke_arena_chars(&package->arena, text.length ? text.chars : "_",
                                text.length ? text.length : 1);
    for (char *c = name; *c; c++) {
        *c = (char)((uint8_t)*c < ' ' || strchr("./\\\"'=,;:", *c) ? '_' : *c);
    }
    return name;
}

typedef struct table {
    int32_t count, offset;
} table;

static bool read_names(ke_package *package, table rows) {
    ke_cursor in;
    uint8_t *bytes = read_part(package, rows.offset, (int64_t)rows.count * LONGEST_NAME, &in);
    package->names = ke_alloc((size_t)rows.count + 1, sizeof(char *));
    ke_text name = {0};
    while (package->name_count < rows.count && !in.failed) {
        ke_text_truncate(&name, 0);
        ke_take_string(&in, &name);
        ke_take_int(&in);
        ke_expect(&in, name.length < LONGEST_NAME);
        package->names[package->name_count++] =
            keep_name(package, (ke_span){name.chars, name.length});
    }
    ke_text_free(&name);
    free(bytes);
    return !in.failed;
}

static bool read_imports(ke_package *package, table rows) {
    ke_cursor in;
    uint8_t *bytes = read_part(package, rows.offset, (int64_t)rows.count * MOST_IMPORT, &in);
    for (int i = 0; i < rows.count && !in.failed; i++) {
        ke_package_entry *entry = &package->imports[i];
        entry->self = -i - 1;
        ke_take_name(&in);
        entry->class_name = ke_take_name(&in);
        entry->outer = ke_take_int(&in);
        entry->name = ke_take_name(&in);
    }
    free(bytes);
    return !in.failed;
}

static bool read_exports(ke_package *package, table rows) {
    ke_cursor in;
    uint8_t *bytes = read_part(package, rows.offset, (int64_t)rows.count * MOST_EXPORT, &in);
    for (int i = 0; i < rows.count && !in.failed; i++) {
        ke_package_entry *entry = &package->exports[i];
        entry->self = i + 1;
        entry->cls = ke_take_ref(&in);
        entry->parent = ke_take_ref(&in);
        entry->outer = ke_take_int(&in);
        entry->name = ke_take_name(&in);
        entry->flags = ke_take_unsigned(&in, 4);
        entry->size = ke_take_compact(&in);
        entry->offset = entry->size ? ke_take_compact(&in) : 0;
    }
    free(bytes);
    return !in.failed;
}

static bool has_sound_outers(const ke_package *package, ke_ref ref) {
    for (int depth = 0; ref && depth < DEEPEST_OUTER; depth++) {
        const ke_package_entry *entry = ke_entry_at(package, ref);
        if (!entry) {
            return false;
        }
        ref = entry->outer;
    }
    return !ref;
}

// `first` is the first export of that name.
static uint64_t key_of(ke_ref outer, const ke_package_entry *first) {
    return (uint64_t)(uint32_t)outer << 32 | (uint32_t)first->self;
}

static bool index_exports(ke_package *package) {
    for (ke_ref ref = -package->import_count; ref <= package->export_count; ref++) {
        if (!has_sound_outers(package, ref)) {
            return false;
        }
    }
    for (int i = package->export_count - 1; i >= 0; i--) {
        ke_package_entry *entry = &package->exports[i];
        entry->class_name = entry->cls ? ke_entry_at(package, entry->cls)->name : "Class";
        entry->namesake = ke_dictionary_get(&package->by_name, ke_span_of(entry->name));
        ke_dictionary_put(&package->by_name, ke_span_of(entry->name), entry);
    }
    for (int i = package->export_count - 1; i >= 0; i--) {
        ke_package_entry *entry = &package->exports[i];
        uint64_t key =
            key_of(entry->outer, ke_dictionary_get(&package->by_name, ke_span_of(entry->name)));
        entry->namesake_in_outer = ke_map_get(&package->by_outer_and_name, key);
        ke_map_put(&package->by_outer_and_name, key, entry);
    }
    return true;
}

static bool read_tables(ke_package *package, ke_cursor *header) {
    static const int least[] = {LEAST_NAME, LEAST_EXPORT, LEAST_IMPORT};
    table tables[3];
    ke_take_int(header);
    for (int i = 0; i < 3; i++) {
        tables[i].count = ke_take_int(header);
        tables[i].offset = ke_take_int(header);
        int64_t size = (int64_t)tables[i].count * least[i];
        ke_expect(header, size >= 0 && size <= package->size && size <= (int64_t)KE_MAX_FILE_SIZE);
    }
    if (header->failed) {
        return false;
    }
    package->export_count = tables[1].count;
    package->import_count = tables[2].count;
    package->exports = ke_alloc((size_t)package->export_count + 1, sizeof(ke_package_entry));
    package->imports = ke_alloc((size_t)package->import_count + 1, sizeof(ke_package_entry));
    return read_names(package, tables[0]) && read_imports(package, tables[2]) &&
           read_exports(package, tables[1]) && index_exports(package);
}

// A .uz file starts with one of two numbers, and a .uz2 file with two sizes and a zlib stream.
static bool is_compressed(ke_cursor header) {
    uint32_t first = ke_take_unsigned(&header, 4), second = ke_take_unsigned(&header, 4);
    return first == 1234 || first == 5678 ||
           (first <= UINT16_MAX && second <= UINT16_MAX && ke_take_unsigned(&header, 1) == 0x78);
}

// NULL, or why the file is refused, which the caller frees.
static char *read_package(ke_package *package, ke_cursor header) {
    if (is_compressed(header)) {
        return ke_copy_string("this package is compressed; unpack it with `ucc decompress` first");
    }
    if (ke_take_unsigned(&header, 4) != SIGNATURE) {
        return ke_copy_string("this is not an Unreal package: it lacks their signature");
    }
    package->version = (int)ke_take_unsigned(&header, 2);
    package->licensee = (int)ke_take_unsigned(&header, 2);
    package->is_ut = package->licensee >= FIRST_UT_LICENSEE;
    if (!header.failed &&
        (package->version < OLDEST_VERSION || package->version > NEWEST_VERSION)) {
        return ke_format(
            "this package has version %d, which is %s; only UnrealEngine2's %d to %d can be read, "
            "so export it from its own editor",
            package->version,
            package->version < FIRST_OF_ENGINE_2 ? "UnrealEngine1's"
            : package->version < OLDEST_VERSION  ? "too old"
                                                 : "too new",
            OLDEST_VERSION, NEWEST_VERSION);
    }
    return read_tables(package, &header)
               ? NULL
               : ke_copy_string("this package is damaged or cut short; copy it again");
}

ke_package *ke_open_package(const char *path, ke_span memory, ke_severity severity, ke_log *log) {
    const char *why = NULL;
    ke_open_file *file = memory.chars ? NULL : ke_file_open(path, &why);
    if (!memory.chars && !file) {
        ke_report(log, severity, ke_at(path, 0), "this package cannot be read: %s", why);
        return NULL;
    }
    ke_package *package = ke_alloc(1, sizeof *package);
    package->path = ke_arena_string(&package->arena, path);
    package->memory = memory;
    package->size = file ? ke_file_size(file) : (int64_t)memory.length;
    if (file) {
        ke_file_close(file);
    }
    ke_span name = ke_span_after_last(ke_span_of(path), '/');
    const char *dot = strrchr(name.chars, '.');
    package->name = keep_name(package, dot ? ke_span_between(name.chars, dot) : name);

    ke_cursor header;
    uint8_t *bytes = read_part(package, 0, HEADER_SIZE, &header);
    char *refusal = read_package(package, header);
    free(bytes);
    if (refusal) {
        ke_report(log, severity, ke_at(path, 0), "%s", refusal);
        free(refusal);
        ke_free_package(package);
        return NULL;
    }
    return package;
}

void ke_free_package(ke_package *package) {
    if (package) {
        free(package->names);
        free(package->imports);
        free(package->exports);
        ke_dictionary_free(&package->by_name);
        ke_map_free(&package->by_outer_and_name);
        ke_arena_free(&package->arena);
        free(package);
    }
}

const ke_package_entry *ke_entry_at(const ke_package *package, ke_ref ref) {
    return ref > 0 && ref <= package->export_count    ? &package->exports[ref - 1]
           : ref < 0 && ref >= -package->import_count ? &package->imports[-ref - 1]
                                                      : NULL;
}

static void add_path(ke_text *path, const ke_package *package, const ke_package_entry *entry) {
    if (entry->outer) {
        add_path(path, package, ke_entry_at(package, entry->outer));
    } else if (entry->self > 0) {
        ke_text_add(path, package->name);
    }
    ke_text_printf(path, "%s%s", path->length ? "." : "", entry->name);
}

char *ke_entry_path(const ke_package *package, ke_ref ref) {
    ke_text path = {0};
    if (ref) {
        add_path(&path, package, ke_entry_at(package, ref));
    }
    return ke_text_take(&path);
}

const char *ke_entry_package(const ke_package *package, ke_ref ref) {
    const ke_package_entry *entry = ke_entry_at(package, ref);
    while (entry && entry->outer) {
        entry = ke_entry_at(package, entry->outer);
    }
    return entry && entry->self < 0 ? entry->name : package->name;
}

const ke_package_entry *ke_find_in_outer(const ke_package *package, ke_ref outer, ke_span name) {
    const ke_package_entry *first = ke_dictionary_get(&package->by_name, name);
    return first ? ke_map_get(&package->by_outer_and_name, key_of(outer, first)) : NULL;
}

const ke_package_entry *ke_find_export(const ke_package *package, const char *path) {
    for (ke_ref outer = 0;;) {
        ke_span part = {path, strcspn(path, "./")};
        const ke_package_entry *entry = ke_find_in_outer(package, outer, part);
        if (!entry || !path[part.length]) {
            return entry;
        }
        // A group may share its name with an object.
        outer = entry->self;
        for (; entry; entry = entry->namesake_in_outer) {
            outer = ke_same_text(entry->class_name, "Package") ? entry->self : outer;
        }
        path += part.length + 1;
    }
}

ke_export ke_load_export(const ke_package *package, ke_ref ref) {
    ke_export object = {.package = package, .entry = ref > 0 ? ke_entry_at(package, ref) : NULL};
    object.tags = object.data = (ke_cursor){.package = package, .failed = true};
    if (!object.entry) {
        return object;
    }
    ke_cursor *in = &object.data;
    object.bytes = read_part(package, object.entry->offset, object.entry->size, in);
    ke_expect(in, in->end - in->at == object.entry->size);
    if (object.entry->flags & KE_HAS_STATE_FRAME) {
        bool has_node = ke_take_compact(in);
        ke_pass(in, has_node ? "c 12 c" : "c 12");
    }
    if (object.entry->cls) {
        object.tags = ke_take_tags(in);
    }
    return object;
}

bool ke_finish_export(ke_export *object, ke_log *log) {
    if (object->data.failed && object->entry) {
        char *path = ke_entry_path(object->package, object->entry->self);
        ke_warning(log, ke_at(object->package->path, 0),
                   "the %s %s is left out: it is damaged, or in a layout of version %d/%d that is "
                   "not known",
                   object->entry->class_name, path, object->package->version,
                   object->package->licensee);
        free(path);
    }
    free(object->bytes);
    object->bytes = NULL;
    return !object->data.failed;
}

void ke_pass_lazy(ke_export *object) {
    ke_cursor *in = &object->data;
    int64_t end = ke_take_int(in);
    if (!in->failed) {
        int64_t size = end - object->entry->offset - (in->at - object->bytes);
        ke_take_bytes(in, ke_expect(in, size >= 0) ? (size_t)size : 0);
    }
}
