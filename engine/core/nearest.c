#include <karmic/engine/text.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST = 96
};

static int least(int a, int b) {
    return a < b ? a : b;
}

// Edit distance in which swapping two neighbours is one edit. Gives up at `limit`.
static int distance(ke_span a, ke_span b, int limit) {
    int rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++) {
        rows[0][j] = (int)j;
    }
    for (size_t i = 1; i <= a.length; i++) {
        int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        int smallest = row[0] = (int)i;
        char letter = ke_lower(a.chars[i - 1]);
        for (size_t j = 1; j <= b.length; j++) {
            char other = ke_lower(b.chars[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (letter != other));
            if (i > 1 && j > 1 && letter == ke_lower(b.chars[j - 2]) &&
                other == ke_lower(a.chars[i - 2])) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
            smallest = least(smallest, row[j]);
        }
        if (smallest > limit) {
            return limit;
        }
    }
    return rows[a.length % 3][b.length];
}

ke_nearest ke_nearest_to(ke_span wanted) {
    // Beyond about a third of the letters, a suggestion misleads more than it helps.
    int length = (int)wanted.length;
    return (ke_nearest){.wanted = wanted, .distance = least((length + 2) / 3 + 1, length)};
}

void ke_nearest_offer(ke_nearest *nearest, const char *candidate) {
    ke_span offered = ke_span_of(candidate);
    if (offered.length > LONGEST || nearest->wanted.length > LONGEST ||
        abs((int)offered.length - (int)nearest->wanted.length) >= nearest->distance) {
        return;
    }
    int found = distance(nearest->wanted, offered, nearest->distance);
    if (found < nearest->distance) {
        nearest->distance = found;
        nearest->best = candidate;
        ke_snprintf(nearest->hint, sizeof nearest->hint, "; did you mean %.96s?", candidate);
    }
}

const char *ke_nearest_hint(ke_nearest *nearest) {
    return nearest->hint;
}
