/* The part of f that belongs to a set's continuous variables: Gaussian, with a mean for each cell
 * of its discrete variables if it has any. */
#ifndef CHD_SCORING_CONTINUOUS_H
#define CHD_SCORING_CONTINUOUS_H

#include "scoring/correlations.h"
#include "scoring/formula.h"
#include "scoring/inverses.h"
#include "scoring/panel.h"

/* One thread's scratch space. */
typedef struct chd_continuous {
    const chd_scorer *scorer;
    chd_correlations correlations;
    chd_panel panel;
    chd_inverses inverses;     /* all zeros unless they are kept */
    chd_gaussian_terms *terms; /* the scorer's, by k; each is filled when first needed */
    double *work;
    double *within; /* this and the next serve only mixed data, or a fixed Φ */
    uint16_t *identity;
} chd_continuous;

/* Fills a zeroed struct, which borrows the scorer and is to be released even on failure. */
chd_status chd_continuous_init(chd_continuous *continuous, const chd_scorer *scorer,
                               int largest_set);
void chd_continuous_release(chd_continuous *continuous);

/* Each gives the fit of k ≥ 1 variables, before the cost of their parameters, or −∞ if they are
 * singular. The formula need not be the scorer's. */
double chd_gaussian_fit(chd_continuous *continuous, const chd_formula *formula, const uint16_t *set,
                        int k);
double chd_conditional_fit(chd_continuous *continuous, const chd_formula *formula,
                           const uint16_t *set, const chd_cell_means *cells, double lambda);

/* The scorer's fit of a nearby set of k variables, or NaN if it may be singular. */
double chd_nearby_fit(chd_continuous *continuous, const chd_nearby_set *set, int k);

/* With the correlations of a hub with u and with others, that have 1 − r² ≥ `min_residual`: joining
 * u to one of those, given the hub, adds more than `min` to the scorer's fit only if the square of
 * their partial correlation exceeds the result. All are taken with the ridge, which it sets. */
double chd_critical_partial(chd_continuous *continuous, double with_u, double min_residual,
                            double min, double *ridge);

/* Sets gains[v], for every v > u, to what joining u and v adds to the scorer's fit. All the
 * variables must be continuous. */
void chd_gaussian_pair_fits(chd_continuous *continuous, int u, double *gains);

/* Sets gains[i · k + j], for every i < j, to what joining set[i] and set[j], given the rest of the
 * set, adds to the scorer's fit. The set has k ≥ 2 variables, and is not singular. */
void chd_gaussian_clique_fits(chd_continuous *continuous, const uint16_t *set, int k,
                              double *gains);

/* Fills the k × k matrix with the sums within cells: with no cells, the correlations. */
void chd_within_cells(chd_continuous *continuous, const uint16_t *set, const chd_cell_means *cells,
                      double *within);

#endif
