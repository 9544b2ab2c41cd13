#include "search/subsets/choice.h"

#include <stdlib.h>
#include <string.h>

/* Makes `term` the one at `depth`, and returns whether it adds a column. */
static bool place_term(chd_least_squares *fit, int depth, int term) {
    if (depth >= fit->depth || fit->terms[depth] != term) {
        chd_least_squares_cut(fit, depth);
        chd_least_squares_push(fit, term);
    }
    int above = depth + 1 < fit->depth ? fit->ranks_below[depth + 1] : fit->rank;
    return above > fit->ranks_below[depth];
}

bool chd_choice_fit(const chd_choice *choice, const uint64_t *subset, chd_least_squares *fit) {
    int depth = 0;
    for (; depth < choice->fixed; depth++) {
        place_term(fit, depth, depth);
    }
    for (int word = 0; word * 64 < choice->candidates; word++) {
        for (uint64_t bits = subset[word]; bits; bits &= bits - 1) {
            if (!place_term(fit, depth++, choice->fixed + word * 64 + __builtin_ctzll(bits))) {
                return false;
            }
        }
    }
    chd_least_squares_cut(fit, depth);
    return true;
}

chd_status chd_ranking_init(chd_ranking *ranking, size_t room, int candidates) {
    size_t words = (size_t)candidates / 64 + 1;
    *ranking = (chd_ranking){.room = room,
                             .words = words,
                             .scores = calloc(room, sizeof *ranking->scores),
                             .subsets = calloc(room * words, sizeof *ranking->subsets)};
    return ranking->scores && ranking->subsets ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_ranking_clear(chd_ranking *ranking) {
    free(ranking->scores);
    free(ranking->subsets);
    *ranking = (chd_ranking){0};
}

/* Subsets that span the same columns, such as any two of a, b and a + b, differ by rounding error
 * alone, which must not choose among them. */
static double coarsened(double score) {
    return rint(score * 0x1p20);
}

/* Negative if the subset ranks before the one at `place`. Ties go to earlier candidates. */
static int compare_with(const chd_ranking *ranking, size_t place, const uint64_t *subset,
                        double score) {
    if (coarsened(score) != coarsened(ranking->scores[place])) {
        return score > ranking->scores[place] ? -1 : 1;
    }
    for (size_t word = 0; word < ranking->words; word++) {
        uint64_t differences = subset[word] ^ chd_ranked(ranking, place)[word];
        if (differences) {
            return subset[word] >> __builtin_ctzll(differences) & 1 ? -1 : 1;
        }
    }
    return 0;
}

void chd_ranking_offer(chd_ranking *ranking, const uint64_t *subset, double score) {
    size_t low = 0, high = ranking->count, size = ranking->words * sizeof *subset;
    bool is_full = ranking->count == ranking->room;
    if (score == -INFINITY || (is_full && compare_with(ranking, high - 1, subset, score) >= 0)) {
        return;
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = compare_with(ranking, middle, subset, score);
        if (order == 0) {
            return;
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    ranking->count += !is_full;
    size_t later = ranking->count - low - 1;
    memmove(ranking->scores + low + 1, ranking->scores + low, later * sizeof score);
    memmove(chd_ranked(ranking, low + 1), chd_ranked(ranking, low), later * size);
    ranking->scores[low] = score;
    memcpy(chd_ranked(ranking, low), subset, size);
}
