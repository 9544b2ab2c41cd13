/* What the scores of neighbourhoods share with the effects of single neighbours. */
#ifndef CHD_SCORING_CONDITIONAL_WORKSPACE_H
#define CHD_SCORING_CONDITIONAL_WORKSPACE_H

#include "base/order.h"
#include "scoring/conditional/conditional.h"
#include "scoring/conditional/logistic.h"
#include "scoring/sample.h"
#include "scoring/scorer.h"

enum {
    CHD_MAX_SATURATED = 48 /* neighbours */
};

struct chd_conditionals {
    const chd_statistics *statistics;
    double cost;
    chd_coding coding;
    chd_logistic logistic;
    chd_scorer *scorer; /* `bic`, whose likelihoods of tables are the quickest to be had */
    chd_evaluator *evaluator;
    double *singles; /* the log-likelihood of each variable */
    struct chd_memo_entry *memo;
    int memo_bits;
    chd_keyed *ranking;
    uint16_t *others;
};

static inline int chd_levels_of(const chd_conditionals *self, int v) {
    return self->statistics->variables[v].levels;
}

/* The degrees of freedom of one variable. */
static inline double chd_width_of(const chd_conditionals *self, int v) {
    return chd_levels_of(self, v) ? chd_levels_of(self, v) - 1 : 1;
}

/* The columns that a linear regression may have, as the limit on cliques would allow. */
static inline int chd_linear_room(const chd_conditionals *self) {
    return (int)fmin(CHD_MAX_DESIGN_COLUMNS, fmax(2, self->statistics->n / 2 - 1));
}

/* Lists all the neighbours, or the strongest that fit in `max_count` predictors and `room` columns.
 */
int chd_choose_predictors(chd_conditionals *self, chd_neighbourhood family, int max_count, int room,
                          uint16_t predictors[static CHD_MAX_DESIGN_COLUMNS]);

/* It lasts until the next call. */
chd_neighbourhood chd_without_neighbour(chd_conditionals *self, chd_neighbourhood family,
                                        int neighbour);

#endif
