/* How well a variable's neighbours predict it, in discrete or mixed data: the log-likelihood that
 * they add to its conditional distribution, less a cost for each parameter.
 *
 * There are two models, and the score is the better one's:
 *
 *   saturated  a distribution for each cell of the discrete neighbours. It sees interactions that
 *              leave no trace in any pair, but its parameters multiply.
 *   additive   a logistic or linear regression on main effects. It can bear a hundred neighbours.
 *
 * A score depends on the variable and the set alone, whatever was asked before. */
#ifndef CHD_SCORING_CONDITIONAL_CONDITIONAL_H
#define CHD_SCORING_CONDITIONAL_CONDITIONAL_H

#include "base/limits.h"
#include "scoring/statistics.h"

/* One thread's scratch space and memory of scores. Nothing here allocates once it is made. */
typedef struct chd_conditionals chd_conditionals;

/* It borrows the statistics. */
chd_status chd_conditionals_new(const chd_statistics *statistics, double cost,
                                chd_conditionals **conditionals);
void chd_conditionals_free(chd_conditionals *conditionals);

/* A variable and its neighbours, which are ascending and borrowed. */
typedef struct chd_neighbourhood {
    int variable;
    const uint16_t *neighbours;
    int count;
} chd_neighbourhood;

/* 0 for no neighbours, and −∞ if they determine a continuous variable. */
double chd_conditional_score(chd_conditionals *conditionals, chd_neighbourhood family);

/* An optimistic estimate of that score, from the score without the neighbour `newcomer`. It runs no
 * logistic regression on the whole set, so it is the quick way to turn down most candidates. */
double chd_conditional_bound(chd_conditionals *conditionals, chd_neighbourhood family,
                             int newcomer);

/* The log-likelihood that the better model would lose without one neighbour. */
double chd_conditional_information(chd_conditionals *conditionals, chd_neighbourhood family,
                                   int neighbour);

/* The neighbour's standardised coefficient in a linear regression on them all. NaN unless it and
 * the variable are each binary or continuous. This one also serves Gaussian data. */
double chd_conditional_slope(chd_conditionals *conditionals, chd_neighbourhood family,
                             int neighbour);

typedef struct chd_effect {
    double slope;
    double information; /* 0 if both variables are continuous */
    double score;       /* what the variable's would lose without the neighbour */
} chd_effect;

/* Slopes are always found. Each later kind also brings those before it, and the rest are 0.
 * Gaussian data have no scores. */
typedef enum chd_effect_kind {
    CHD_SLOPES,
    CHD_INFORMATIONS,
    CHD_SCORES
} chd_effect_kind;

/* Those of each neighbour in turn. They share their regressions, which at a hub is far quicker
 * than asking for each. The limits may cancel it, and are told that `done` is done. */
chd_status chd_conditional_effects(chd_conditionals *conditionals, chd_neighbourhood family,
                                   chd_effect_kind wanted, chd_limits *limits, double done,
                                   chd_effect *effects);

#endif
