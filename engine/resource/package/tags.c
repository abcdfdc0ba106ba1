// Lists of stored properties.
#include "resource/package/package.h"

enum {
    DEEPEST_STRUCT = 16
};

static bool next_tag(ke_cursor *in, ke_tag *tag, int depth);

static size_t take_size(ke_cursor *in, unsigned code) {
    static const uint8_t fixed[] = {1, 2, 4, 12, 16};
    return code < 5 ? fixed[code] : ke_take_unsigned(in, 1 << (code - 5));
}

// The top bits of its first byte give its length, and the high byte comes first.
static int take_index(ke_cursor *in) {
    uint32_t index = ke_take_unsigned(in, 1);
    int more = index < 0x80 ? 0 : index < 0xc0 ? 1 : 3;
    for (index &= more ? 0x3f : 0x7f; more > 0; more--) {
        index = index << 8 | ke_take_unsigned(in, 1);
    }
    return (int)index;
}

bool ke_is_raw_struct(const char *name) {
    return ke_same_text(name, "Vector") || ke_same_text(name, "Rotator") ||
           ke_same_text(name, "Color");
}

static bool is_list(const ke_package *package, const char *struct_name) {
    return !ke_is_raw_struct(struct_name) &&
           (package->version > 117 || !ke_same_text(struct_name, "Matrix"));
}

// Real files state wrong sizes for nested lists, so the stated one is only the last resort.
static size_t size_of_list(ke_cursor in, size_t stated, int depth) {
    const uint8_t *start = in.at;
    for (ke_tag member; ke_expect(&in, depth < DEEPEST_STRUCT) && next_tag(&in, &member, depth);) {
    }
    return in.failed ? stated : (size_t)(in.at - start);
}

static bool next_tag(ke_cursor *in, ke_tag *tag, int depth) {
    *tag = (ke_tag){.name = ke_take_name(in), .struct_name = ""};
    if (ke_same_text(tag->name, "None")) {
        return false;
    }
    uint32_t info = ke_take_unsigned(in, 1);
    tag->type = (ke_tag_type)(info & 15);
    tag->flag = info & 0x80;
    if (tag->type == KE_TAG_STRUCT) {
        tag->struct_name = ke_take_name(in);
    }
    size_t size = take_size(in, info >> 4 & 7);
    if (tag->type == KE_TAG_BOOL) {
        size = 0;
    } else if (tag->flag) {
        tag->index = take_index(in);
    }
    if (tag->type == KE_TAG_STRUCT && is_list(in->package, tag->struct_name)) {
        size = size_of_list(*in, size, depth + 1);
    }
    tag->value = *in;
    ke_take_bytes(in, size);
    tag->value.end = in->at;
    return !in->failed;
}

bool ke_next_tag(ke_cursor *in, ke_tag *tag) {
    return next_tag(in, tag, 0);
}

ke_cursor ke_take_tags(ke_cursor *in) {
    ke_cursor start = *in;
    for (ke_tag tag; ke_next_tag(in, &tag);) {
    }
    return start;
}

ke_tag ke_find_tag(ke_cursor tags, const char *name, ke_tag_type type) {
    for (ke_tag tag; ke_next_tag(&tags, &tag);) {
        if (tag.type == type && ke_same_text(tag.name, name)) {
            return tag;
        }
    }
    return (ke_tag){.name = name, .value = {.package = tags.package, .failed = true}};
}

uint32_t ke_tagged_number(ke_cursor tags, const char *name, ke_tag_type type) {
    ke_tag tag = ke_find_tag(tags, name, type);
    return ke_take_unsigned(&tag.value, type == KE_TAG_BYTE ? 1 : 4);
}

bool ke_tagged_flag(ke_cursor tags, const char *name, bool otherwise) {
    ke_tag tag = ke_find_tag(tags, name, KE_TAG_BOOL);
    return tag.type ? tag.flag : otherwise;
}

ke_ref ke_tagged_ref(ke_cursor tags, const char *name) {
    ke_tag tag = ke_find_tag(tags, name, KE_TAG_OBJECT);
    return ke_take_ref(&tag.value);
}
