#include "base/suggestion.h"

#include <string.h>

#include "base/characters.h"

enum {
    BYTES_COMPARED = 60
};

static int min(int a, int b) {
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case, over the first
 * BYTES_COMPARED of each. */
static int edit_distance(const char *a, const char *b) {
    int m = (int)strnlen(a, BYTES_COMPARED), n = (int)strnlen(b, BYTES_COMPARED);
    int d[BYTES_COMPARED + 1][BYTES_COMPARED + 1];
    for (int i = 0; i <= m; i++) {
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            int changed = chd_lower(a[i - 1]) != chd_lower(b[j - 1]);
            d[i][j] = min(d[i - 1][j - 1] + changed, min(d[i - 1][j], d[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                d[i][j] = min(d[i][j], d[i - 2][j - 2] + 1);
            }
        }
    }
    return d[m][n];
}

const char *chd_text_add_suggestion(chd_text *text, const char *name, char *const *names,
                                    size_t count) {
    const char *best = NULL;
    int length = (int)strnlen(name, BYTES_COMPARED), bound = min((length + 1) / 3, 4) + 1;
    for (size_t i = 0; i < count && bound > 0; i++) {
        int distance = chd_compare_loosely(name, names[i]) == 0 ? 0 : edit_distance(name, names[i]);
        if (distance < bound && *names[i]) {
            best = names[i];
            bound = distance;
        }
    }
    return best ? chd_text_add(text, "; did you mean %s?", CHD_QUOTE(best))
                : chd_text_add_string(text, "");
}
