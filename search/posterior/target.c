/* The prior that learns has two parts. The density is uniform, which makes the number of edges
 * beta-binomial. The 2E ends of the edges then fall on the p variables as from a Pólya urn, so that
 * a variable with many neighbours gets one more the more easily. Against equal chances that is
 *
 *     Π_v [ Γ(α + degree) / Γ(α) ] · p^2E · Γ(pα) / Γ(pα + 2E) */
#include "search/posterior/target.h"

#include <math.h>
#include <stdlib.h>

#include "base/log_gamma.h"

/* Each edge is in two regressions, so their sum counts its evidence twice. From experiment on
 * simulated graphs: the whole sum is too bold when rows are few, and half of it too cautious. */
static const double marginal_weight = 0.75;

/* α, from experiment. A smaller one believes more readily in hubs. */
static const double evenness = 2;

chd_status chd_target_init(chd_target *target, const chd_problem *problem,
                           chd_target_settings settings) {
    int variables = chd_statistics_variables(chd_scorer_statistics(problem->scorer));
    double fixed = (double)(problem->required.count + problem->forbidden.count);
    *target = (chd_target){problem,
                           settings,
                           variables,
                           .weight = settings.form == CHD_NODEWISE_MARGINAL ? marginal_weight : 0.5,
                           .free_pairs = variables * (variables - 1.0) / 2 - fixed,
                           .by_degree = calloc((size_t)variables + 1, sizeof(double))};
    if (!target->by_degree) {
        return CHD_ERROR_MEMORY;
    }
    for (int degree = 0; settings.learns_prior && degree < variables; degree++) {
        target->by_degree[degree + 1] = target->by_degree[degree] + log1p(degree / evenness);
    }
    return CHD_OK;
}

void chd_target_clear(chd_target *target) {
    free(target->by_degree);
    *target = (chd_target){0};
}

double chd_size_prior_step(const chd_target *target, size_t edges) {
    if (!target->settings.learns_prior) {
        return chd_scorer_edge_prior(target->problem->scorer);
    }
    double chosen = (double)(edges - target->problem->required.count);
    double ends = 2 * (double)edges, mass = evenness * target->variables;
    return log((chosen + 1) / (target->free_pairs - chosen) * mass / (mass + ends) * mass /
               (mass + ends + 1));
}

double chd_size_prior(const chd_target *target, size_t edges) {
    if (!target->settings.learns_prior) {
        return (double)edges * chd_scorer_edge_prior(target->problem->scorer);
    }
    double chosen = (double)(edges - target->problem->required.count), pairs = target->free_pairs;
    double ends = 2 * (double)edges, mass = evenness * target->variables;
    return chd_log_gamma(chosen + 1) + chd_log_gamma(pairs - chosen + 1) -
           chd_log_gamma(pairs + 1) + chd_log_gamma(mass) - chd_log_gamma(mass + ends) +
           ends * log(mass);
}
