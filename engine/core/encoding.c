#include "platform/transcode.h"

#include <karmic/engine/file.h>

static const struct {
    const char *name; // iconv's; NULL needs no conversion
    const char *bom;
} encodings[] = {
    [KE_UTF8] = {NULL, ""},
    [KE_UTF8_BOM] = {NULL, "\xef\xbb\xbf"},
    [KE_WINDOWS_1252] = {"WINDOWS-1252", ""},
    [KE_UTF16_LE] = {"UTF-16LE", "\xff\xfe"},
    [KE_UTF16_BE] = {"UTF-16BE", "\xfe\xff"},
    [KE_UTF16_LE_NO_BOM] = {"UTF-16LE", ""},
    [KE_UTF16_BE_NO_BOM] = {"UTF-16BE", ""},
};

static bool is_utf8(const ke_text *text) {
    for (size_t at = 0; at < text->length; at++) {
        if ((unsigned char)text->chars[at] >= 0x80) {
            size_t length = ke_utf8_next(text->chars + at, NULL);
            if (length == 1) {
                return false;
            }
            at += length - 1;
        }
    }
    return true;
}

// These files are ASCII but for a few characters, which is too little for a statistical detector:
// uchardet 0.0.7 takes "Café" in UTF-8 for Windows-1250, and curly quotes for Greek.
static ke_encoding encoding_of(const ke_text *text) {
    const char *c = text->chars;
    for (int i = 0; i < KE_COUNT(encodings); i++) {
        if (*encodings[i].bom && strncmp(c, encodings[i].bom, strlen(encodings[i].bom)) == 0) {
            return (ke_encoding)i;
        }
    }
    // UTF-16 with no mark shows in the zero halves of its first two letters.
    if (text->length >= 4 && !c[0] != !c[1] && !c[0] == !c[2] && !c[1] == !c[3]) {
        return c[0] ? KE_UTF16_LE_NO_BOM : KE_UTF16_BE_NO_BOM;
    }
    return is_utf8(text) ? KE_UTF8 : KE_WINDOWS_1252;
}

// Converts what follows the first `skip` bytes, and puts `bom` before it.
static bool convert(ke_text *text, size_t skip, const char *from, const char *to, const char *bom) {
    ke_span rest = {ke_text_string(text) + skip, text->length - skip};
    char *converted = NULL;
    if (from && to) {
        rest.chars = converted = ke_transcode(from, to, rest.chars, rest.length, &rest.length);
        if (!converted) {
            return false;
        }
    }
    ke_text out = {0};
    ke_text_add(&out, bom);
    ke_text_add_span(&out, rest);
    free(converted);
    ke_text_free(text);
    *text = out;
    return true;
}

ke_encoding ke_decode(ke_text *text) {
    ke_text_add(text, "");
    ke_encoding found = encoding_of(text);
    return found != KE_UTF8 &&
                   convert(text, strlen(encodings[found].bom), encodings[found].name, "UTF-8", "")
               ? found
               : KE_UTF8;
}

void ke_encode(ke_text *text, ke_encoding encoding) {
    if (encoding != KE_UTF8) {
        convert(text, 0, "UTF-8", encodings[encoding].name, encodings[encoding].bom);
    }
}
