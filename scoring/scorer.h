/* A score as a function f of a set of variables:
 *
 *     score(G) = Σ f(clique) − Σ f(separator) + |E| · edge prior
 *
 * Sets are ascending arrays. A set's value depends on the set alone, to the bit, whatever was
 * evaluated before it and whichever counting kernels the processor runs. */
#ifndef CHD_SCORING_SCORER_H
#define CHD_SCORING_SCORER_H

#include "scoring/statistics.h"

/* NaN in a number leaves the score's own default. */
typedef struct chd_score_settings {
    const char *name;
    double cost;             /* per parameter */
    double ess;              /* equivalent sample size of the prior on a table */
    bool jeffreys;           /* half a count per cell in the entropy fit, in place of `ess` */
    double phi;              /* if above 0, Φ = phi · I in `bayes`; for Gaussian data only */
    double edge_probability; /* replaces the score's graph prior */
    bool limit_sets;         /* refuse sets too large for the sample */
} chd_score_settings;

/* What a score is, and which settings it has any use for. */
typedef struct chd_score_traits {
    const char *name, *title;
    bool takes_cost, takes_ess, takes_jeffreys;
    bool discrete_only;
    bool decomposable_only;  /* it has no meaning for other graphs */
    bool overfits_wide_data; /* when p ≥ n */
    bool is_posterior;       /* exp(score) is proportional to a posterior probability */
} chd_score_traits;

/* NULL if there is no such score. */
const chd_score_traits *chd_score_named(const char *name);

/* The score's log prior of one predictor among so many candidates, relative to its absence. */
double chd_predictor_prior(const char *name, int candidates);

/* A scorer borrows the statistics and never changes, so threads share it. */
typedef struct chd_scorer chd_scorer;

/* CHD_ERROR_OPTION is for an unknown score or one that does not suit the kind of data, and
 * CHD_ERROR_DATA for n < 3. */
chd_status chd_scorer_new(const chd_statistics *statistics, const chd_score_settings *settings,
                          chd_scorer **scorer);
void chd_scorer_free(chd_scorer *scorer);

const chd_statistics *chd_scorer_statistics(const chd_scorer *scorer);

/* The log graph prior of one edge, relative to its absence. */
double chd_scorer_edge_prior(const chd_scorer *scorer);

/* One thread's scratch space, for sets of up to `largest_set`. Evaluating never allocates. */
typedef struct chd_evaluator chd_evaluator;

chd_status chd_evaluator_new(const chd_scorer *scorer, int largest_set, chd_evaluator **evaluator);
void chd_evaluator_free(chd_evaluator *evaluator);

/* f(set), with f(∅) = 0. It is −∞ for a set that is singular or, under `limit_sets`, too large;
 * it is never NaN or +∞. */
double chd_set_score(chd_evaluator *evaluator, const uint16_t *set, int size);

/* A clique of 4 to 64 variables, less some of them, and perhaps with one more. */
typedef struct chd_nearby_set {
    const uint16_t *clique;
    int size;
    uint64_t lost; /* bit i stands for clique[i] */
    int gained;    /* or −1 */
} chd_nearby_set;

/* Whether nearby sets can be scored from their clique's inverse: so for most Gaussian scorers. */
bool chd_scorer_updates(const chd_scorer *scorer);

/* Gives such a scorer's evaluator up to so many bytes for inverses, once. */
chd_status chd_evaluator_keep_inverses(chd_evaluator *evaluator, int largest_set, size_t bytes);

/* f of a nearby set that has `size` members, in O(k²), for an evaluator that keeps inverses. It is
 * chd_set_score up to rounding, and depends on the arguments alone. NaN if the set may be singular
 * or too large, which is left to chd_set_score to decide. */
double chd_nearby_score(chd_evaluator *evaluator, const chd_nearby_set *set, int size);

/* Whether `limit_sets` admits the set, whatever the scorer's own setting. */
bool chd_set_within_limits(chd_evaluator *evaluator, const uint16_t *set, int size);

/* The maximised log-likelihood of the set's saturated model (−∞ if singular), and its number of
 * parameters. */
double chd_set_log_likelihood(chd_evaluator *evaluator, const uint16_t *set, int size);
double chd_set_parameters(const chd_evaluator *evaluator, const uint16_t *set, int size);

/* f(S+u+v) + f(S) − f(S+u) − f(S+v) + edge prior; −∞ if S+u+v is refused. */
double chd_gain(chd_evaluator *evaluator, int u, int v, const uint16_t *given, int size);

/* Sets gains[v] to the gain of u–v given nothing, for every v > u: a fast way to screen pairs,
 * equal to chd_gain up to rounding. Take u in order, for the sake of wide data (see panel.h). */
void chd_marginal_gains(chd_evaluator *evaluator, int u, double *gains);

/* For an evaluator that holds three variables. Keeps, at the front, each candidate v whose gain
 * with u given `hub` alone may exceed `min`, and returns their number. It is fastest if the hub
 * stays the same, and if `is_in_order` can promise that u ascends from call to call and is below
 * its candidates. */
int chd_screen_given(chd_evaluator *evaluator, int u, int hub, double min, bool is_in_order,
                     uint16_t *candidates, int count);

/* Sets gains[i · size + j], for every i < j, to the gain of set[i]–set[j] given the rest of the
 * set, equal to chd_gain up to rounding. The other entries are spoiled. */
void chd_clique_gains(chd_evaluator *evaluator, const uint16_t *set, int size, double *gains);

/* Returns the number k of continuous variables in a set, and fills the k × k matrix with their sums
 * within the cells of its discrete variables, on the scale of chd_statistics_correlation. */
int chd_set_within_cells(chd_evaluator *evaluator, const uint16_t *set, int size, double *matrix);

#endif
