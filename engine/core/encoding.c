#include "core/file.h"

#include <stdint.h>

static void add_utf8(ke_text *out, uint32_t code) {
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    ke_text_add_char(out, (char)(leads[more] | code >> (6 * more)));
    while (more--) {
        ke_text_add_char(out, (char)(0x80 | (code >> (6 * more) & 0x3f)));
    }
}

// Returns the length of the sequence at `at`, or 0 if it is not UTF-8.
static size_t read_utf8(const ke_text *text, size_t at, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text->chars + at;
    *code = bytes[0];
    if (*code < 0x80) {
        return 1;
    }
    size_t more = (size_t)(*code >= 0xc0) + (*code >= 0xe0) + (*code >= 0xf0);
    if (!more || *code >= 0xf8 || at + more >= text->length) {
        return 0;
    }
    uint32_t value = *code & (0x3fu >> more);
    for (size_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < smallest[more] || value > 0x10ffff) {
        return 0;
    }
    *code = value;
    return more + 1;
}

static bool is_utf8(const ke_text *text) {
    uint32_t code;
    for (size_t at = 0, length; at < text->length; at += length) {
        length = (unsigned char)text->chars[at] < 0x80 ? 1 : read_utf8(text, at, &code);
        if (!length) {
            return false;
        }
    }
    return true;
}

static uint32_t read_unit(const ke_text *text, size_t at, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)text->chars + at;
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static void add_unit(ke_text *out, uint32_t unit, bool big_endian) {
    ke_text_add_char(out, (char)(big_endian ? unit >> 8 : unit));
    ke_text_add_char(out, (char)(big_endian ? unit : unit >> 8));
}

static void replace(ke_text *text, ke_text with) {
    ke_text_free(text);
    ke_text_add(&with, "");
    *text = with;
}

static ke_encoding decode_utf16(ke_text *text, size_t start, bool big_endian) {
    ke_text out = {0};
    for (size_t at = start; at + 1 < text->length; at += 2) {
        uint32_t code = read_unit(text, at, big_endian);
        uint32_t next = at + 3 < text->length ? read_unit(text, at + 2, big_endian) : 0;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        add_utf8(&out, code);
    }
    replace(text, out);
    return big_endian ? KE_UTF16_BE : KE_UTF16_LE;
}

static bool starts_with(const ke_text *text, const char *mark) {
    return text->length >= strlen(mark) && memcmp(text->chars, mark, strlen(mark)) == 0;
}

ke_encoding ke_decode(ke_text *text) {
    ke_text_add(text, "");
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) {
        return decode_utf16(text, 2, text->chars[0] == '\xfe');
    }
    // UTF-16 with no mark shows in the zero halves of its first two letters.
    const char *c = text->chars;
    if (text->length >= 4 && !c[0] != !c[1] && !c[0] == !c[2] && !c[1] == !c[3]) {
        return decode_utf16(text, 0, !c[0]);
    }
    if (starts_with(text, "\xef\xbb\xbf")) {
        memmove(text->chars, text->chars + 3, text->length - 2);
        text->length -= 3;
        return KE_UTF8_BOM;
    }
    if (is_utf8(text)) {
        return KE_UTF8;
    }
    ke_text out = {0};
    for (size_t at = 0; at < text->length; at++) {
        add_utf8(&out, (unsigned char)text->chars[at]);
    }
    replace(text, out);
    return KE_LATIN1;
}

static void encode_latin1(ke_text *text) {
    ke_text out = {0};
    for (size_t at = 0, length; at < text->length; at += length) {
        uint32_t code;
        length = read_utf8(text, at, &code);
        if (!length || code > 0xff) {
            ke_text_free(&out);
            return;
        }
        ke_text_add_char(&out, (char)code);
    }
    replace(text, out);
}

static void encode_utf16(ke_text *text, bool big_endian) {
    ke_text out = {0};
    add_unit(&out, 0xfeff, big_endian);
    for (size_t at = 0; at < text->length;) {
        uint32_t code;
        size_t length = read_utf8(text, at, &code);
        at += length ? length : 1;
        if (code >= 0x10000) {
            add_unit(&out, 0xd800 | (code - 0x10000) >> 10, big_endian);
            code = 0xdc00 | (code & 0x3ff);
        }
        add_unit(&out, code, big_endian);
    }
    replace(text, out);
}

void ke_encode(ke_text *text, ke_encoding encoding) {
    if (encoding == KE_UTF8_BOM) {
        ke_text out = {0};
        ke_text_add(&out, "\xef\xbb\xbf");
        ke_text_add_span(&out, (ke_span){text->chars, text->length});
        replace(text, out);
    } else if (encoding == KE_LATIN1) {
        encode_latin1(text);
    } else if (encoding != KE_UTF8) {
        encode_utf16(text, encoding == KE_UTF16_BE);
    }
}
