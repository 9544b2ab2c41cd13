/* The table of scores. Each is a formula for the fit, a cost per parameter and a graph prior. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/formula.h"

static double akaike_cost(double n) {
    (void)n;
    return 1;
}

static double hannan_quinn_cost(double n) {
    return log(log(n));
}

static double schwarz_cost(double n) {
    return log(n) / 2;
}

/* The log odds of an edge of probability 2/(p − 1), or 1/2 if that is less. */
static double sparse_prior(double p) {
    return p > 5 ? -log((p - 3) / 2) : 0;
}

/* −2γ log p, with γ = 1/2. */
static double extended_prior(double p) {
    return -log(p);
}

/* The log odds of a predictor of probability 2/m, or 1/2 if that is less. */
static double few_predictors_prior(double m) {
    return m > 4 ? -log((m - 2) / 2) : 0;
}

typedef struct score {
    chd_score_traits traits;
    const chd_formula *formula;
    double (*cost)(double n);            /* NULL for none */
    double (*edge_prior)(double p);      /* NULL for a uniform prior on graphs */
    double (*predictor_prior)(double m); /* NULL for a uniform prior on subsets */
} score;

static const score scores[] = {
    {{"ebec", "extended Bayesian entropy criterion", .takes_cost = true, .takes_ess = true,
      .takes_jeffreys = true},
     &chd_entropy_formula,
     hannan_quinn_cost,
     sparse_prior,
     few_predictors_prior},
    {{"bec", "Bayesian entropy criterion", .takes_cost = true, .takes_ess = true,
      .takes_jeffreys = true, .decomposable_only = true, .overfits_wide_data = true},
     &chd_entropy_formula,
     hannan_quinn_cost,
     NULL,
     NULL},
    {{"bic", "Bayesian information criterion", .overfits_wide_data = true},
     &chd_likelihood_formula,
     schwarz_cost,
     NULL,
     NULL},
    {{"ebic", "extended Bayesian information criterion", .overfits_wide_data = false},
     &chd_likelihood_formula,
     schwarz_cost,
     extended_prior,
     extended_prior},
    {{"aic", "Akaike information criterion", .overfits_wide_data = true},
     &chd_likelihood_formula,
     akaike_cost,
     NULL,
     NULL},
    {{"bayes", "log marginal likelihood", .takes_ess = true, .decomposable_only = true,
      .is_posterior = true},
     &chd_bayes_formula,
     NULL,
     NULL,
     NULL},
    {{"qnml", "quotient normalised maximum likelihood", .discrete_only = true,
      .decomposable_only = true},
     &chd_qnml_formula,
     NULL,
     NULL,
     NULL},
};

static const score *find(const char *name) {
    for (size_t i = 0; i < sizeof scores / sizeof *scores; i++) {
        if (strcmp(scores[i].traits.name, name) == 0) {
            return &scores[i];
        }
    }
    return NULL;
}

const chd_score_traits *chd_score_named(const char *name) {
    const score *found = find(name);
    return found ? &found->traits : NULL;
}

double chd_predictor_prior(const char *name, int candidates) {
    const score *found = find(name);
    return found && found->predictor_prior ? found->predictor_prior(candidates) : 0;
}

static double cost_of(const score *chosen, double stated, double n) {
    if (chosen->traits.takes_cost && !isnan(stated)) {
        return stated;
    }
    return chosen->cost ? chosen->cost(n) : 0;
}

static double edge_prior_of(const score *chosen, double probability, int variables) {
    if (!isnan(probability)) {
        return log(probability) - log1p(-probability);
    }
    return chosen->edge_prior ? chosen->edge_prior(variables) : 0;
}

chd_status chd_scorer_new(const chd_statistics *statistics, const chd_score_settings *settings,
                          chd_scorer **scorer) {
    *scorer = NULL;
    const score *chosen = find(settings->name);
    if (!chosen ||
        (chosen->traits.discrete_only && chd_statistics_kind(statistics) != CHD_DISCRETE)) {
        return CHD_ERROR_OPTION;
    }
    double n = chd_statistics_n(statistics);
    if (!(n >= 3 && isfinite(n))) {
        return CHD_ERROR_DATA;
    }
    *scorer = malloc(sizeof **scorer);
    if (!*scorer) {
        return CHD_ERROR_MEMORY;
    }
    **scorer = (chd_scorer){
        .statistics = statistics,
        .formula = chosen->formula,
        .cost = cost_of(chosen, settings->cost, n),
        .edge_prior =
            edge_prior_of(chosen, settings->edge_probability, chd_statistics_variables(statistics)),
        .ess = isnan(settings->ess) ? 1 : settings->ess,
        .phi = chosen->traits.is_posterior && settings->phi > 0 ? settings->phi : 0,
        .jeffreys = chosen->traits.takes_jeffreys && settings->jeffreys,
        .limit_sets = settings->limit_sets,
    };
    return CHD_OK;
}

void chd_scorer_free(chd_scorer *scorer) {
    free(scorer);
}

const chd_statistics *chd_scorer_statistics(const chd_scorer *scorer) {
    return scorer->statistics;
}

double chd_scorer_edge_prior(const chd_scorer *scorer) {
    return scorer->edge_prior;
}
