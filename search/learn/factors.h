/* Learning the graph that remains given some hidden factors. */
#ifndef CHD_SEARCH_LEARN_FACTORS_H
#define CHD_SEARCH_LEARN_FACTORS_H

#include "search/learn/fit.h"

/* What is kept of the set-up while its statistics are those given the factors. Owns all of it. */
typedef struct chd_factor_search {
    chd_factor_fit fit;
    chd_limits limits;
    chd_imputation *imputation;
} chd_factor_search;

/* Chooses the loadings, and how many factors there are if the settings leave that open, by short
 * searches. It leaves the set-up on what remains of the data, and without its imputation. The
 * caller clears the search, which must not move, also on failure. */
chd_status chd_take_off_factors(chd_reporter *reporter, const chd_learn_settings *settings,
                                chd_setup *setup, chd_factor_search *search);
void chd_factor_search_clear(chd_factor_search *search);

/* Makes a fit to what remained speak of the observed variables, and gives the set-up its imputation
 * back. */
chd_status chd_put_back_factors(chd_factor_search *search, chd_setup *setup, chd_fit *fit);

/* On a scale of its own, on which any numbers of factors and any edge priors compare. */
double chd_score_with_factors(const chd_setup *setup, const chd_factor_fit *fit);

/* Gives the factors' fit the graph of a Gaussian fit, and its K. */
chd_status chd_take_precision(const chd_fit *fit, chd_factor_fit *to);

/* Sets `factor_gain` of a Gaussian fit without factors, if one would raise the score a great deal.
 * It takes a few fits of the graph, and no annealing. Cancelling only ends it. */
chd_status chd_look_for_factor(chd_reporter *reporter, const chd_setup *setup, chd_fit *fit);

#endif
