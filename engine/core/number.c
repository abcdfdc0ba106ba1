// Reading and printing numbers. strtod follows the host's locale, so it never sees a decimal point.

#include <karmic/engine/containers.h>

#include <stdint.h>
#include <stdio.h>

enum {
    KEPT_DIGITS = 40,
    EXACT_DIGITS = 15,
    EXACT_POWER = 22
};

// The value is digits × 10^exponent.
typedef struct decimal {
    char digits[KEPT_DIGITS + 24];
    int count;
    long exponent;
} decimal;

static void add_digit(decimal *number, char digit, bool after_point) {
    if (number->count == KEPT_DIGITS) {
        number->exponent += !after_point;
        return;
    }
    if (number->count || digit != '0') {
        number->digits[number->count++] = digit;
    }
    number->exponent -= after_point;
}

static size_t read_exponent(ke_span text, size_t at, decimal *number) {
    if (at == text.length || ke_lower(text.chars[at]) != 'e') {
        return at;
    }
    size_t next = at + 1;
    bool negative = next < text.length && text.chars[next] == '-';
    next += negative || (next < text.length && text.chars[next] == '+');
    if (next == text.length || !ke_is_digit(text.chars[next])) {
        return at;
    }
    long power = 0;
    for (; next < text.length && ke_is_digit(text.chars[next]); next++) {
        power = power < 100000000 ? power * 10 + (text.chars[next] - '0') : power;
    }
    number->exponent += negative ? -power : power;
    return next;
}

static double to_double(decimal *number) {
    if (number->count > EXACT_DIGITS || labs(number->exponent) > EXACT_POWER) {
        ke_snprintf(number->digits + number->count, 24, "0e%ld", number->exponent - 1);
        return strtod(number->digits, NULL);
    }
    // Both operands are exact, so the one rounding is the right one.
    double whole = 0, power = 1;
    for (int i = 0; i < number->count; i++) {
        whole = whole * 10 + (number->digits[i] - '0');
    }
    for (long i = labs(number->exponent); i > 0; i--) {
        power *= 10;
    }
    return number->exponent < 0 ? whole / power : whole * power;
}

size_t ke_read_number(ke_span text, double *value) {
    decimal number = {.count = 0};
    bool negative = text.length && text.chars[0] == '-', after_point = false, any = false;
    size_t at = negative || (text.length && text.chars[0] == '+');
    for (; at < text.length; at++) {
        if (ke_is_digit(text.chars[at])) {
            add_digit(&number, text.chars[at], after_point);
            any = true;
        } else if (text.chars[at] == '.' && !after_point) {
            after_point = true;
        } else {
            break;
        }
    }
    if (!any) {
        return 0;
    }
    at = read_exponent(text, at, &number);
    *value = negative ? -to_double(&number) : to_double(&number);
    return at;
}

bool ke_read_hexadecimal(ke_span text, double *number) {
    if (text.length < 3 || text.chars[0] != '0' || ke_lower(text.chars[1]) != 'x') {
        return false;
    }
    double sum = 0;
    for (size_t i = 2; i < text.length; i++) {
        char c = ke_lower(text.chars[i]);
        if (!ke_is_digit(c) && (c < 'a' || c > 'f')) {
            return false;
        }
        sum = sum * 16 + (ke_is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    *number = sum;
    return true;
}

static void add_shortest(ke_text *text, double value, bool single) {
    char out[48];
    bool whole = fabs(value) < 1e15 && value == floor(value);
    for (int digits = single && !whole ? 6 : 15; digits <= 17; digits++) {
        ke_snprintf(out, sizeof out, "%.*g", digits, value);
        double back = 0;
        ke_read_number(ke_span_of(out), &back);
        if (single ? (float)back == (float)value : back == value) {
            break;
        }
    }
    ke_text_add(text, out);
}

void ke_text_add_float(ke_text *text, float value) {
    add_shortest(text, value, true);
}

void ke_text_add_double(ke_text *text, double value) {
    add_shortest(text, value, false);
}

void ke_text_add_fixed(ke_text *text, double value, int places) {
    size_t start = text->length;
    ke_text_printf(text, "%.*f", places, value);
    size_t end = text->length;
    while (places > 0 && text->chars[end - 1] == '0') {
        end--;
    }
    ke_text_truncate(text, end - (text->chars[end - 1] == '.'));
    if (strcmp(text->chars + start, "-0") == 0) {
        ke_text_truncate(text, start);
        ke_text_add_char(text, '0');
    }
}
