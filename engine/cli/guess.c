#include "engine/cli/guess.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_WORD = 40
};

static int min(int a, int b) {
    return a < b ? a : b;
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other.
 */
static int edit_distance(const char *a, int rows, const char *b, int columns) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int change = cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            cost[i][j] = min(change, min(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

void cli_guess_offer(cli_guess *guess, const char *word) {
    int typed_length = (int)strnlen(guess->typed, LONGEST_WORD);
    int distance =
        edit_distance(guess->typed, typed_length, word, (int)strnlen(word, LONGEST_WORD));
    bool is_part = typed_length >= 3 && strstr(word, guess->typed);
    if ((is_part || 3 * distance <= typed_length + 1) &&
        (!guess->best || distance < guess->distance)) {
        guess->best = word;
        guess->distance = distance;
    }
}
