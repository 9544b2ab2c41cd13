/* The loadings are fitted for a graph, and the graph is searched for given the loadings, in turn.
 * Either can do some of the other's work, so each number of factors is tried from two starts: no
 * edges, which is plain factor analysis, and the best graph without factors. */
#include "search/learn/factors.h"

#include <stdlib.h>
#include <string.h>

#include "model/general/gaussian.h"
#include "search/learn/learn.h"

/* From experiment; more of each trades time for a better score. */
enum {
    MAX_SEARCHES = 6, /* from the better start */
    MAX_ROUNDS = 60   /* of fitting the loadings to one graph */
};
static const double tolerance = 0.02, min_gain = 1; /* nats, of a round and of a search */

/* Owns its edges and loadings. */
typedef struct candidate {
    chd_edges edges;
    chd_factors factors;
    double score;
} candidate;

typedef struct searching {
    chd_reporter quiet;
    chd_learn_settings brief;
    chd_setup *setup;
    chd_factor_search *search;
} searching;

static void clear_candidate(candidate *one) {
    chd_edges_clear(&one->edges);
    free(one->factors.loadings);
    *one = (candidate){.score = -INFINITY};
}

static chd_status copy_factors(const chd_factor_fit *fit, chd_factors *copy) {
    size_t count = (size_t)fit->variables * fit->factors.count;
    *copy = (chd_factors){fit->factors.count, calloc(count + 1, sizeof(double))};
    if (copy->loadings) {
        memcpy(copy->loadings, fit->factors.loadings, count * sizeof(double));
    }
    return copy->loadings ? CHD_OK : CHD_ERROR_MEMORY;
}

/* The best of all directions gains about one nat a variable on noise, so a loading pays at least
 * what BIC asks, whatever the score. */
static double loadings_price(const chd_setup *setup, double n, int factors) {
    double charge = chd_gaussian_edge_price(setup->scorer) + chd_scorer_edge_prior(setup->scorer);
    return fmax(charge, log(n) / 2) * chd_factor_parameters(setup->data->count, factors);
}

/* Each search may learn its own edge prior, so this has the prior of the absent edges too. */
double chd_score_with_factors(const chd_setup *setup, const chd_factor_fit *fit) {
    double pairs = fit->variables * (fit->variables - 1.0) / 2;
    return fit->log_likelihood - loadings_price(setup, fit->n, fit->factors.count) -
           (double)fit->edges.count * chd_gaussian_edge_price(setup->scorer) -
           pairs * log1p(exp(chd_scorer_edge_prior(setup->scorer)));
}

/* A short search on the set-up as it is, which gets back what the fit took from it. */
static chd_status search_graph(searching *work, chd_edges *edges) {
    chd_setup *setup = work->setup;
    chd_fit *fit = NULL;
    chd_status status =
        chd_learn_fit(&work->quiet, &work->brief, &(chd_persistence){0}, setup, &fit);
    if (fit) {
        setup->statistics = fit->statistics;
        setup->adjustment = fit->adjustment;
        work->search->imputation = fit->imputation ? fit->imputation : work->search->imputation;
        fit->statistics = NULL;
        fit->adjustment = (chd_adjustment){0};
        fit->imputation = NULL;
        edges->count = 0;
        status = status                                       ? status
                 : fit->outcome.ending == CHD_ENDED_CANCELLED ? CHD_ERROR_CANCELLED
                                                              : chd_fit_edges(fit, edges);
    }
    chd_fit_free(fit);
    return status;
}

static chd_status condition_setup(const chd_factor_fit *fit, chd_setup *setup) {
    chd_statistics *statistics = NULL;
    chd_status status = chd_statistics_given_factors(fit, &statistics);
    return status ? status : chd_setup_replace_statistics(setup, statistics);
}

/* Searches given the loadings in hand and refits them. `best` keeps the result if it is better. */
static chd_status improve(searching *work, candidate *best, bool *has_gained) {
    chd_factor_fit *fit = &work->search->fit;
    *has_gained = false;
    if (isinf(fit->log_likelihood)) {
        return CHD_OK;
    }
    candidate next = {0};
    chd_status status = condition_setup(fit, work->setup);
    status = status ? status : search_graph(work, &next.edges);
    status = status ? status : chd_fit_factors(fit, &next.edges, MAX_ROUNDS, tolerance);
    status = status ? status : copy_factors(fit, &next.factors);
    if (!status && (next.score = chd_score_with_factors(work->setup, fit)) > best->score) {
        candidate worse = *best;
        *has_gained = next.score > best->score + min_gain;
        *best = next;
        next = worse;
    }
    clear_candidate(&next);
    return status;
}

static chd_status take_loadings(chd_factor_fit *fit, const chd_factors *factors) {
    size_t bytes = (size_t)fit->variables * factors->count * sizeof(double);
    chd_status status = chd_restart_factors(fit, factors->count);
    if (bytes > 0) {
        memcpy(fit->factors.loadings, factors->loadings, bytes);
        memcpy(fit->directions, factors->loadings, bytes);
    }
    return status;
}

static chd_status search_with(searching *work, int count, const chd_edges *without,
                              candidate *best) {
    chd_factor_fit *fit = &work->search->fit;
    const chd_edges *starts[] = {&(chd_edges){0}, without};
    chd_status status = CHD_OK;
    bool has_gained = false;
    for (int s = 0; !status && s < (without->count ? 2 : 1); s++) {
        status = chd_restart_factors(fit, count);
        status = status ? status : chd_fit_factors(fit, starts[s], MAX_ROUNDS, tolerance);
        status = status ? status : improve(work, best, &has_gained);
    }
    if (!status && !has_gained && isfinite(best->score)) {
        status = take_loadings(fit, &best->factors);
        status = status ? status : chd_fit_factors(fit, &best->edges, 0, tolerance);
    }
    has_gained = true;
    for (int i = 0; !status && has_gained && i < MAX_SEARCHES; i++) {
        status = improve(work, best, &has_gained);
    }
    return status;
}

/* Without a stated number, factors are added while each raises the score. */
static chd_status choose_factors(searching *work, int stated, candidate *best) {
    chd_setup *setup = work->setup;
    chd_factor_fit *fit = &work->search->fit;
    chd_edges without = {0};
    chd_status status = search_graph(work, &without);
    int max = stated > 0 || status
                  ? stated
                  : chd_max_factors(setup->data->count,
                                    chd_statistics_degrees_of_freedom(setup->statistics));
    status =
        status ? status : chd_factor_fit_init(fit, setup->statistics, max, &work->search->limits);
    if (!status && stated < 0 && !(status = chd_restart_factors(fit, 0))) {
        status = chd_fit_factors(fit, &without, 0, tolerance);
        best->score = chd_score_with_factors(setup, fit);
    }
    for (int count = stated > 0 ? stated : 1; !status && count <= max; count++) {
        candidate next = {.score = -INFINITY};
        status = search_with(work, count, &without, &next);
        bool is_better = !status && next.score > best->score;
        clear_candidate(is_better ? best : &next);
        if (!is_better) {
            break;
        }
        *best = next;
    }
    chd_edges_clear(&without);
    return status;
}

chd_status chd_take_off_factors(chd_reporter *reporter, const chd_learn_settings *settings,
                                chd_setup *setup, chd_factor_search *search) {
    searching work = {.quiet = {.on_progress = reporter->on_progress,
                                .progress_user = reporter->progress_user,
                                .spell = reporter->spell},
                      .brief = *settings,
                      setup,
                      search};
    /* Counted budgets, so that a resumed run and each process of a shared one find the same. */
    work.brief.plan.seconds = 0;
    work.brief.favours_chordal = false; /* these fits are compared by their scores alone */
    work.brief.plan.steps = settings->is_replicate ? settings->plan.steps : 0;
    work.brief.plan.top = 1;
    work.brief.factors = work.brief.resamples = 0;
    work.brief = chd_replicate_settings(&work.brief, setup->data->count, 1);
    *search = (chd_factor_search){.limits = {reporter, "fitting the factors", .done = NAN}};
    candidate best = {.score = -INFINITY};
    chd_status status = choose_factors(&work, settings->factors, &best);
    if (!status && settings->factors > 0 && best.factors.count == 0) {
        status = CHD_FAIL(&work.quiet, CHD_ERROR_DATA,
                          "with --factors %d the likelihood has no maximum; give fewer",
                          settings->factors);
    }
    status = status ? status : take_loadings(&search->fit, &best.factors);
    status = status ? status : condition_setup(&search->fit, setup);
    if (best.factors.count == 0) {
        setup->imputation = setup->imputation ? setup->imputation : search->imputation;
        search->imputation = NULL;
    }
    clear_candidate(&best);
    return status && status != CHD_ERROR_MEMORY
               ? CHD_FAIL(reporter, status, "%s", work.quiet.message)
               : status;
}

void chd_factor_search_clear(chd_factor_search *search) {
    chd_factor_fit_clear(&search->fit);
    chd_imputation_free(search->imputation);
    search->imputation = NULL;
}

chd_status chd_take_precision(const chd_fit *fit, chd_factor_fit *to) {
    size_t p = (size_t)to->variables;
    free(to->precision);
    to->edges.count = 0;
    if (!(to->precision = calloc(p + fit->edge_count, sizeof *to->precision))) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t v = 0; v < p; v++) {
        to->precision[v] = fit->precision_diagonal[v] * to->spreads[v] * to->spreads[v] / to->n;
    }
    for (size_t e = 0; e < fit->edge_count; e++) {
        const chd_fitted_edge *edge = &fit->edges[e];
        to->precision[p + e] =
            edge->precision * to->spreads[edge->u] * to->spreads[edge->v] / to->n;
    }
    return chd_fit_edges(fit, &to->edges);
}

/* The scores of other graphs move as the best one's does, so their differences stay those given
 * the loadings. */
static void shift_scores(chd_fit *fit, double shift) {
    fit->score += shift;
    fit->decomposable_score += shift;
    fit->outcome.log_total += shift;
    for (size_t g = 0; g < fit->outcome.graph_count; g++) {
        fit->outcome.graphs[g].score += shift;
    }
    for (size_t i = 0; i < fit->outcome.trace_count; i++) {
        fit->outcome.trace[i].score += shift;
    }
}

chd_status chd_put_back_factors(chd_factor_search *search, chd_setup *setup, chd_fit *fit) {
    chd_factor_fit *hidden = &search->fit;
    int count = hidden->factors.count;
    fit->allows_factors = true;
    if (count == 0) {
        return CHD_OK;
    }
    setup->imputation = search->imputation;
    search->imputation = NULL;
    chd_status status = chd_take_precision(fit, hidden);
    status = status ? status : copy_factors(hidden, &fit->factors);
    if (status) {
        return status;
    }
    double change = chd_cost_of_hiding(hidden);
    fit->log_likelihood += change;
    fit->parameters += chd_factor_parameters(hidden->variables, count);
    shift_scores(fit, change - loadings_price(setup, hidden->n, count));
    for (int v = 0; v < hidden->variables; v++) {
        fit->empty_score +=
            hidden->n * log(chd_statistics_spread(fit->statistics, v) / hidden->spreads[v]);
    }
    fit->deviance = fit->deviance_df = fit->deviance_p = NAN;
    fit->outcome.proven = false;
    return CHD_OK;
}
