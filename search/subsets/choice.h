/* The choice of predictors: which subsets there are, what each scores, and what a search found.
 *
 * The design's first terms are in every subset, and the rest are the candidates. Factors with more
 * levels come first. A subset is taken in that order, and is refused if one of its candidates adds
 * no column to those before it, as a copy does, or a factor within which another is nested. */
#ifndef CHD_SEARCH_SUBSETS_CHOICE_H
#define CHD_SEARCH_SUBSETS_CHOICE_H

#include <math.h>

#include "model/regression/least_squares.h"
#include "scoring/regression.h"
#include "search/driver.h"

enum {
    CHD_MAX_EXACT_CANDIDATES = 20,
    CHD_DEFAULT_SUBSET_CHAINS = 4
};

/* Borrows all it points to. Candidate j is the design's term `fixed` + j. */
typedef struct chd_choice {
    const chd_design *design;
    int fixed, candidates;
    const chd_regression_terms *terms; /* by rank, up to the room of a least-squares fit */
    double prior;                      /* per candidate in the subset */
    int max_rank, max_size;            /* the empty subset is exempt */
} chd_choice;

static inline bool chd_choice_admits(const chd_choice *choice, int size, int rank) {
    return size == 0 || (size <= choice->max_size && rank <= choice->max_rank);
}

/* Of `size` candidates that make `rank` columns with the fixed terms; −∞ for an exact fit. */
static inline double chd_choice_score(const chd_choice *choice, int size, int rank,
                                      double log_determinant) {
    const chd_regression_terms *terms = &choice->terms[rank];
    return log_determinant == -INFINITY
               ? -INFINITY
               : terms->constant + terms->per_log_determinant * log_determinant +
                     size * choice->prior;
}

/* A subset has a bit for each candidate. */
static inline bool chd_subset_has(const uint64_t *subset, int candidate) {
    return subset[candidate / 64] >> candidate % 64 & 1;
}

static inline void chd_subset_flip(uint64_t *subset, int candidate) {
    subset[candidate / 64] ^= (uint64_t)1 << candidate % 64;
}

/* Puts the fixed terms and the subset on the stack, keeping what it can of what is there. Returns
 * false if the subset is refused for a candidate that adds nothing. */
bool chd_choice_fit(const chd_choice *choice, const uint64_t *subset, chd_least_squares *fit);

/* The best distinct subsets so far, best first. Owns its arrays. */
typedef struct chd_ranking {
    size_t count, room, words; /* a subset is `words` long */
    double *scores;
    uint64_t *subsets;
} chd_ranking;

/* The caller clears `ranking`, also on failure. */
chd_status chd_ranking_init(chd_ranking *ranking, size_t room, int candidates);
void chd_ranking_clear(chd_ranking *ranking);

/* A subset must have the same score, to the bit, each time it is offered. */
void chd_ranking_offer(chd_ranking *ranking, const uint64_t *subset, double score);

static inline uint64_t *chd_ranked(const chd_ranking *ranking, size_t place) {
    return ranking->subsets + place * ranking->words;
}

/* The caller of a search provides, and owns, `ranking` and `inclusion`. */
typedef struct chd_subset_selection {
    chd_ranking ranking;
    double *inclusion;   /* each candidate's probability: that of the subsets with it; or NaN */
    double log_total;    /* log Σ exp(score) over all subsets; NaN unless all were scored */
    double disagreement; /* the most by which two chains differ on one of those; NaN if unknown */
    bool met_exact_fit;  /* a subset was refused because it leaves no residual */
    chd_ending ending;
    uint64_t steps;
    int chains;
    double seconds;
} chd_subset_selection;

/* Both take their budget, threads and callback from `run`, and always rank the empty subset. */

/* Scores every subset of at most CHD_MAX_EXACT_CANDIDATES. */
chd_status chd_select_exactly(const chd_choice *choice, const chd_run_settings *run,
                              chd_subset_selection *selection);

/* Runs Markov chains whose stationary distribution is proportional to exp(score). */
chd_status chd_select_by_chains(const chd_choice *choice, const chd_run_settings *run,
                                chd_subset_selection *selection);

#endif
