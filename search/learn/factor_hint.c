/* Whether one hidden factor would raise the score, at a small part of the cost of finding out. The
 * graph given the factor comes from stepwise regressions. It is then fitted and scored exactly, so
 * the gain is one that some model has. */
#include <stdlib.h>

#include "model/general/gaussian.h"
#include "search/learn/factors.h"

/* From experiment; more of each finds fainter factors, and slows every default run. */
enum {
    MAX_VARIABLES = 1000,
    MAX_NEIGHBOURS = 24,
    GRAPHS = 4,
    ROUNDS = 4 /* of fitting the loadings to each */
};
static const double rough = 1, great_deal = 20; /* nats */

/* Forward selection for variable v, by a Cholesky factor that grows a column at a time. Sets
 * `neighbours`, and returns their number. `work` holds MAX_NEIGHBOURS + 2 rows of the variables. */
static int select_neighbours(const chd_factor_fit *fit, size_t v, double price, double *work,
                             uint16_t *neighbours) {
    size_t p = (size_t)fit->variables;
    double *variances = work, *covariances = work + p, *columns = work + 2 * p;
    for (size_t u = 0; u < p; u++) { /* given the neighbours so far */
        variances[u] = chd_remaining_covariance(fit, u, u);
        covariances[u] = chd_remaining_covariance(fit, v, u);
    }
    int count = 0;
    for (; count < MAX_NEIGHBOURS && count < fit->degrees_of_freedom / 4; count++) {
        size_t best = v;
        double explained = -expm1(-2 * price / fit->n) * variances[v];
        for (size_t u = 0; u < p; u++) {
            double square = covariances[u] * covariances[u];
            if (u != v && variances[u] > 1e-8 && square > explained * variances[u]) {
                explained = square / variances[best = u];
            }
        }
        if (best == v) {
            break;
        }
        double *column = columns + count * p, pivot = sqrt(variances[best]);
        double own = covariances[best] / pivot;
        for (size_t u = 0; u < p; u++) {
            column[u] = chd_remaining_covariance(fit, best, u);
            for (const double *earlier = columns; earlier < column; earlier += p) {
                column[u] -= earlier[best] * earlier[u];
            }
            column[u] /= pivot;
            variances[u] -= column[u] * column[u];
            covariances[u] -= own * column[u];
        }
        neighbours[count] = (uint16_t)best;
    }
    return count;
}

/* Joins the pairs that choose each other. */
static chd_status select_graph(const chd_factor_fit *fit, double price, chd_edges *edges) {
    size_t p = (size_t)fit->variables;
    double *work = calloc((MAX_NEIGHBOURS + 2) * p, sizeof *work);
    bool *has_chosen = calloc(p * p, sizeof *has_chosen);
    chd_status status = work && has_chosen ? CHD_OK : CHD_ERROR_MEMORY;
    edges->count = 0;
    for (size_t v = 0; !status && v < p; v++) {
        uint16_t neighbours[MAX_NEIGHBOURS];
        int count = select_neighbours(fit, v, price, work, neighbours);
        status = chd_count_work(fit->limits, p * count / 16);
        for (int i = 0; !status && i < count; i++) {
            has_chosen[v * p + neighbours[i]] = true;
            if (has_chosen[neighbours[i] * p + v]) {
                status = chd_edges_add(edges, neighbours[i], (int)v);
            }
        }
    }
    chd_edges_sort(edges);
    free(has_chosen);
    free(work);
    return status;
}

/* Goes on from the fit in hand, and gives up once the score no longer rises fast enough to pass
 * `needed`, as it soon does where there is no factor. */
static chd_status climb(const chd_setup *setup, double needed, chd_factor_fit *fit, double *best) {
    chd_edges edges = {0};
    chd_status status = CHD_OK;
    double score = -INFINITY;
    for (int g = 0; !status && g < GRAPHS && isfinite(fit->log_likelihood); g++) {
        double before = score;
        status = select_graph(fit, fmax(chd_gaussian_edge_price(setup->scorer), 1), &edges);
        status = status ? status : chd_fit_factors(fit, &edges, ROUNDS, rough);
        score = status ? -INFINITY : chd_score_with_factors(setup, fit);
        *best = fmax(*best, score);
        if (!(score > before + rough && score + (score - before) * (GRAPHS - g) > needed)) {
            break;
        }
    }
    chd_edges_clear(&edges);
    return status;
}

/* From the two starts of factors.c. */
static chd_status score_one_factor(const chd_setup *setup, const chd_edges *without, double needed,
                                   chd_factor_fit *fit, double *score) {
    const chd_edges *starts[] = {&(chd_edges){0}, without};
    chd_status status = CHD_OK;
    for (int s = 0; !status && s < 2 && *score <= needed; s++) {
        status = chd_restart_factors(fit, 1);
        status = status ? status : chd_fit_factors(fit, starts[s], ROUNDS, rough);
        status = status ? status : climb(setup, needed, fit, score);
    }
    return status;
}

chd_status chd_look_for_factor(chd_reporter *reporter, const chd_setup *setup, chd_fit *fit) {
    int p = setup->data->count;
    if (p > MAX_VARIABLES || fit->edge_count < (size_t)p || /* a factor costs about p edges */
        chd_max_factors(p, chd_statistics_degrees_of_freedom(fit->statistics)) == 0) {
        return CHD_OK;
    }
    chd_limits limits = {reporter, "looking for a factor", .done = NAN};
    chd_factor_fit hidden;
    chd_edges edges = {0};
    double without = INFINITY, with = -INFINITY;
    chd_status status = chd_factor_fit_init(&hidden, fit->statistics, 1, &limits);
    status = status ? status : chd_take_precision(fit, &hidden);
    status = status ? status : chd_fit_edges(fit, &edges);
    status = status ? status : chd_fit_factors(&hidden, &edges, 0, rough);
    if (!status && isfinite(hidden.log_likelihood)) {
        without = chd_score_with_factors(setup, &hidden);
        status = score_one_factor(setup, &edges, without + great_deal, &hidden, &with);
    }
    fit->factor_gain = with - without > great_deal ? with - without : 0;
    chd_edges_clear(&edges);
    chd_factor_fit_clear(&hidden);
    return status == CHD_ERROR_CANCELLED ? CHD_OK : status;
}
