#include <karmic/engine/text.h>

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t ke_utf8_next(const char *text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)text[0];
    size_t more = (size_t)(lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0), length = 1;
    uint32_t value = more ? lead & (0x3fu >> more) : lead;
    for (; length <= more && is_continuation(text[length]); length++) {
        value = value << 6 | ((unsigned char)text[length] & 0x3f);
    }
    bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
    bool valid = lead < 0x80 || (more && lead < 0xf8 && length > more && value >= smallest[more] &&
                                 value <= 0x10ffff && !is_surrogate);
    if (code) {
        *code = valid ? value : KE_REPLACEMENT_CHARACTER;
    }
    return valid ? length : 1;
}

size_t ke_utf8_start(const char *text, size_t at) {
    size_t start = at;
    while (start > 0 && at - start < 3 && is_continuation(text[start])) {
        start--;
    }
    return start + ke_utf8_next(text + start, NULL) > at ? start : at;
}
