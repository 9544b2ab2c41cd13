/* A nodewise score: for each variable, how well a regression on its neighbours predicts it. Any
 * graph has one, and flipping an edge changes only the terms of its two ends. */
#ifndef CHD_SCORING_NODEWISE_NODEWISE_H
#define CHD_SCORING_NODEWISE_NODEWISE_H

#include "scoring/scorer.h"

/* No term includes the graph prior. */
typedef enum chd_nodewise_form {
    /* The scorer's fit less its cost of the parameters. Each edge is in two regressions, so half
     * the sum over the variables stands in for the graph's score. */
    CHD_NODEWISE_CRITERION,
    /* A log marginal likelihood. The whole sum is the marginal pseudo-likelihood. */
    CHD_NODEWISE_MARGINAL
} chd_nodewise_form;

enum {
    CHD_NO_NEIGHBOUR = -1
};

/* One thread's regressions, which start with no neighbours. An implementation's struct begins with
 * this one.
 *
 * A change takes the neighbour `out` from v and gives it `in`; either may be CHD_NO_NEIGHBOUR.
 * Changes may gather rounding errors. After `assign`, all that follows for v depends on its
 * arguments alone, so a chain assigns every variable at the start of its turn. */
typedef struct chd_nodewise chd_nodewise;
typedef struct chd_nodewise_methods {
    /* Fits v afresh to an ascending set. */
    chd_status (*assign)(chd_nodewise *nodewise, int v, const uint16_t *neighbours, int count);

    /* The term of v. It is −∞ if the assigned set is singular or too large for the sample, and v
     * may then only be assigned again. */
    double (*score)(chd_nodewise *nodewise, int v);

    /* What a change would add to the term of v, or −∞ if it is refused. It never allocates. */
    double (*gain)(chd_nodewise *nodewise, int v, int out, int in);

    /* Makes a change whose gain is finite. Other gains may have been asked for since. */
    chd_status (*change)(chd_nodewise *nodewise, int v, int out, int in);

    void (*free)(chd_nodewise *nodewise);

    /* NULL if `gain` is quick. Otherwise a far quicker estimate that the gain seldom exceeds, by
     * which most changes can be turned down. */
    double (*bound)(chd_nodewise *nodewise, int v, int out, int in);

    /* NULL if every gain takes about `gain_cost`. Otherwise the same measure for a gain, or a
     * bound, that has not been asked for before. */
    double (*first_cost)(chd_nodewise *nodewise, int v, int out, int in, bool is_bound);
} chd_nodewise_methods;

struct chd_nodewise {
    const chd_nodewise_methods *methods;
    double gain_cost; /* about how many times the work of a Gaussian gain one gain takes */
};

/* The implementation that suits the scorer's kind of data. It borrows the scorer. */
chd_status chd_nodewise_new(const chd_scorer *scorer, chd_nodewise_form form,
                            chd_nodewise **nodewise);

/* Accepts NULL. */
void chd_nodewise_free(chd_nodewise *nodewise);

#endif
