// The encodings of numbers, names and strings.
#include "resource/package/package.h"

#include <karmic/engine/limits.h>

bool ke_expect(ke_cursor *in, bool condition) {
    in->failed |= !condition;
    return !in->failed;
}

static size_t bytes_left(const ke_cursor *in) {
    return in->failed || !in->at ? 0 : (size_t)(in->end - in->at);
}

const uint8_t *ke_take_bytes(ke_cursor *in, size_t size) {
    if (!ke_expect(in, in->at && size <= bytes_left(in))) {
        return NULL;
    }
    in->at += size;
    return in->at - size;
}

uint32_t ke_take_unsigned(ke_cursor *in, int size) {
    const uint8_t *bytes = ke_take_bytes(in, (size_t)size);
    uint32_t value = 0;
    for (int i = 0; bytes && i < size; i++) {
        value |= (uint32_t)bytes[i] << 8 * i;
    }
    return value;
}

int32_t ke_take_int(ke_cursor *in) {
    return (int32_t)ke_take_unsigned(in, 4);
}

int32_t ke_take_compact(ke_cursor *in) {
    uint32_t first = ke_take_unsigned(in, 1);
    uint64_t size = first & 0x3f;
    bool more = first & 0x40;
    for (int shift = 6; more && shift < 34; shift += 7) {
        uint64_t next = ke_take_unsigned(in, 1);
        size |= (next & 0x7f) << shift;
        more = next & 0x80;
    }
    return !ke_expect(in, size <= INT32_MAX) ? 0 : first & 0x80 ? -(int32_t)size : (int32_t)size;
}

int ke_take_count(ke_cursor *in, int item_size) {
    int count = ke_take_compact(in);
    return ke_expect(in, count >= 0 && (uint64_t)count * item_size <= bytes_left(in)) ? count : 0;
}

int ke_take_lazy_count(ke_cursor *in, int item_size) {
    ke_take_int(in);
    return ke_take_count(in, item_size);
}

float ke_take_any_float(ke_cursor *in) {
    uint32_t bits = ke_take_unsigned(in, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float ke_take_float(ke_cursor *in) {
    float value = ke_take_any_float(in);
    return ke_expect(in, fabsf(value) <= KE_WORLD_LIMIT) ? value : 0;
}

kp_vec3 ke_take_vector(ke_cursor *in) {
    float x = ke_take_float(in), y = ke_take_float(in), z = ke_take_float(in);
    return kp_v3(x, y, z);
}

const char *ke_take_name(ke_cursor *in) {
    int index = ke_take_compact(in);
    return !in->failed && ke_expect(in, index >= 0 && index < in->package->name_count)
               ? in->package->names[index]
               : "None";
}

ke_ref ke_take_ref(ke_cursor *in) {
    ke_ref ref = ke_take_compact(in);
    return ref && ke_expect(in, ke_entry_at(in->package, ref)) ? ref : 0;
}

// A negative count is of UTF-16 units, and any other of Latin-1 characters.
void ke_take_string(ke_cursor *in, ke_text *out) {
    int count = ke_take_compact(in);
    size_t width = count < 0 ? 2 : 1, size = (size_t)abs(count) * width;
    const char *bytes = (const char *)ke_take_bytes(in, size);
    if (!bytes || !out || size <= width) {
        return;
    }
    if (width == 2) {
        ke_text wide = {0};
        ke_text_add(&wide, "\xff\xfe");
        ke_text_add_span(&wide, (ke_span){bytes, size - width});
        ke_decode(&wide);
        ke_text_add(out, ke_text_string(&wide));
        ke_text_free(&wide);
        return;
    }
    for (size_t i = 0; i < size && bytes[i]; i++) {
        unsigned code = (uint8_t)bytes[i];
        if (code >= 0x80) {
            ke_text_add_char(out, (char)(0xc0 | code >> 6));
            code = 0x80 | (code & 0x3f);
        }
        ke_text_add_char(out, (char)code);
    }
}

static const char *after_bracket(const char *layout) {
    for (int depth = 1; depth > 0; layout++) {
        depth += (*layout == '[') - (*layout == ']');
    }
    return layout;
}

static void pass_array(ke_cursor *in, const char *item) {
    char *after;
    long size = strtol(item, &after, 10);
    if (*after == ']') {
        ke_take_bytes(in, (size_t)ke_take_count(in, (int)size) * (size_t)size);
        return;
    }
    for (int count = ke_take_count(in, 1); count > 0 && !in->failed; count--) {
        ke_pass(in, item);
    }
}

void ke_pass(ke_cursor *in, const char *layout) {
    while (*layout && *layout != ']') {
        if (ke_is_digit(*layout)) {
            char *after;
            ke_take_bytes(in, (size_t)strtol(layout, &after, 10));
            layout = after;
            continue;
        }
        char field = *layout++;
        if (field == 'c') {
            ke_take_compact(in);
        } else if (field == 's') {
            ke_take_string(in, NULL);
        } else if (field == '[') {
            pass_array(in, layout);
            layout = after_bracket(layout);
        }
    }
}
