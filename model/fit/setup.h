/* The statistics, score and constraints of some data. Every job on graphs begins here. */
#ifndef CHD_MODEL_FIT_SETUP_H
#define CHD_MODEL_FIT_SETUP_H

#include "data/latent.h"
#include "graph/decomposition.h"
#include "model/fit/imputation.h"
#include "model/regression/adjustment.h"
#include "scoring/scorer.h"

/* Everything is borrowed, and must outlive the set-up. */
typedef struct chd_setup_settings {
    chd_score_settings score; /* but for `limit_sets`, which follows from the rest */
    const char *cost;         /* as it was stated, or NULL; see chd_cost_for */
    int max_clique; /* 0 for what the sample can bear, or for any size if there is no search */
    int search_max_clique;         /* the most that the search can hold; 0 for a stated graph */
    chd_edges required, forbidden; /* sorted, and with no edge in common */
    chd_edges start;               /* sorted */
    const char *class_name;        /* of naive Bayes, or NULL */
    int *variable_groups;          /* from 0, or −1 for a variable in none; or NULL */
    uint64_t seed;
    double cache_bytes;
} chd_setup_settings;

/* Owns its imputation, latent view, statistics, adjustment, scorer, evaluator and `is_discrete`. */
typedef struct chd_setup {
    const chd_setup_settings *given;
    const chd_data *data;       /* the completed data, if there is an imputation */
    chd_imputation *imputation; /* NULL unless values are missing */
    chd_latent *latent;         /* if not NULL, `data` is its view, and there is no imputation */
    chd_statistics *statistics;
    chd_adjustment adjustment; /* on the data's regressors; the statistics are of its residuals */
    bool *is_discrete;         /* of each variable */

    const chd_score_traits *traits;
    chd_score_settings settings;
    chd_scorer *scorer;

    int stated_max_clique; /* or else the number of variables */
    int max_clique;        /* the same, but no more than the search can hold */

    chd_evaluator *evaluator; /* for the calling thread; see chd_setup_reserve */
    int evaluator_size;
} chd_setup;

/* The caller clears `setup`, also on failure. */
chd_status chd_setup_init(chd_reporter *reporter, const chd_data *data,
                          const chd_setup_settings *settings, chd_setup *setup);
void chd_setup_clear(chd_setup *setup);

/* Takes over other statistics of the same variables, and scores them as the settings were given. */
chd_status chd_setup_replace_statistics(chd_setup *setup, chd_statistics *statistics);

/* Gives each edge this prior probability, with a new scorer and evaluator. */
chd_status chd_setup_edge_prior(chd_setup *setup, double probability);

/* Makes the statistics and scorer anew, after the completed data have changed. */
chd_status chd_setup_renew(chd_reporter *reporter, chd_setup *setup);

/* Completes the data under one graph, and makes their statistics and scorer anew. It does so too
 * when it returns CHD_ERROR_CANCELLED. */
chd_status chd_complete_under(chd_reporter *reporter, const chd_edges *graph, chd_setup *setup);

/* The cost per parameter that hq, aic or bic means for n observations; for any other name,
 * `number`. */
double chd_cost_for(const char *name, double n, double number);

/* Makes setup->evaluator fit for sets of `size` variables. */
chd_status chd_setup_reserve(chd_setup *setup, int size);

typedef double chd_set_function(chd_evaluator *evaluator, const uint16_t *set, int size);

/* Σ f(clique) − Σ f(separator), or −∞ if f is −∞ on a clique. The evaluator must be large enough.
 */
double chd_sum_over_parts(const chd_setup *setup, const chd_decomposition *decomposition,
                          chd_set_function *f);

/* That sum for the score's own f, plus the graph prior. */
double chd_graph_score(const chd_setup *setup, const chd_decomposition *decomposition,
                       size_t edge_count);

#endif
