/* An edge's support is the score less that of the graph without it. Only the prime components that
 * hold the edge change, so they alone are fitted again. Where they are large, that is affordable
 * for some edges only: the weakest, whose support is in doubt. The others keep an approximation. */
#include <math.h>
#include <stdlib.h>

#include "base/linalg/dense.h"
#include "graph/primes.h"
#include "model/general/gaussian.h"
#include "model/general/information.h"
#include "scoring/nodewise/nodewise.h"

/* In about nanoseconds: it refits all edges of a dense graph on 50 variables. */
static const double refit_budget = 4e8;

/* Components of up to this many variables are refitted whatever the budget. */
enum {
    SMALL_COMPONENT = 12
};

typedef struct ranked_edge {
    double support;
    size_t index;
} ranked_edge;

typedef struct supporting {
    chd_fit_request request; /* for the refits */
    int variables;
    chd_adjacency graph;
    chd_decomposition primes;
    int *first_holder, *last_holder; /* of each edge, among the components */
    uint16_t *set;
    chd_edges within;
    double *component_scores; /* NaN until needed */
    double work;
} supporting;

/* The stronger of the tests in the regressions of its two ends. Both are valid, so this tends to
 * fall short of the support. */
static chd_status approximate_by_regressions(const supporting *job, double *supports) {
    const chd_adjacency *graph = &job->graph;
    chd_nodewise *nodewise = NULL;
    chd_status status = chd_nodewise_new(job->request.scorer, CHD_NODEWISE_CRITERION, &nodewise);
    double prior = chd_scorer_edge_prior(job->request.scorer);
    for (size_t e = 0; e < graph->edges.count; e++) {
        supports[e] = NAN;
    }
    for (int v = 0; v < job->variables && !status; v++) {
        const uint16_t *neighbours = graph->neighbours + graph->first[v];
        int count = (int)(graph->first[v + 1] - graph->first[v]);
        status = nodewise->methods->assign(nodewise, v, neighbours, count);
        for (int i = 0; !status && i < count && isfinite(nodewise->methods->score(nodewise, v));
             i++) {
            double *support = &supports[chd_edges_find(&graph->edges, v, neighbours[i])];
            double gain = nodewise->methods->gain(nodewise, v, neighbours[i], CHD_NO_NEIGHBOUR);
            *support = fmax(*support, prior - gain);
        }
    }
    chd_nodewise_free(nodewise);
    return status;
}

static bool is_cancelled(const chd_fit_request *request) {
    chd_timer *timer = request->timer;
    return timer && !chd_timer_allows(timer, request->worker) && timer->cancelled;
}

/* With n·w the Wald statistic, the log-likelihood falls by (n/2) log((1 − w)/(1 − 2w)) if the edge
 * lies in just one clique of a chordal graph, and by about that otherwise. */
static chd_status approximate_by_wald(const supporting *job, chd_general_fit *fit) {
    const chd_edges *edges = &job->graph.edges;
    size_t p = (size_t)job->variables, count = p + edges->count;
    double *variances = malloc((count * count + p * p) * sizeof *variances);
    chd_edge *pairs = chd_parameter_pairs(job->variables, edges);
    chd_status status = variances && pairs ? CHD_OK : CHD_ERROR_MEMORY;
    double *covariance = status ? NULL : variances + count * count;
    bool has_factor =
        !status && chd_dense_covariance(job->variables, edges, fit->precision, covariance) &&
        chd_factorise_information(job->variables, covariance, pairs, count, variances);
    status = !status && is_cancelled(&job->request) ? CHD_ERROR_CANCELLED : status;
    if (!status && has_factor && chd_cholesky_invert((int)count, variances)) {
        double n = chd_statistics_n(chd_scorer_statistics(job->request.scorer));
        double price = chd_gaussian_edge_price(job->request.scorer);
        for (size_t a = p; a < count; a++) {
            double w = fit->precision[a] * fit->precision[a] / variances[a * count + a];
            /* Towards 1/2 the formula is too steep to trust, and the regressions do well. */
            if (w < 0.25) {
                fit->supports[a - p] = n / 2 * log((1 - w) / (1 - 2 * w)) - price;
            }
        }
    }
    free(variances);
    free(pairs);
    return status;
}

static chd_status find_holders(supporting *job) {
    chd_status status = CHD_OK;
    for (size_t e = 0; e < job->graph.edges.count; e++) {
        job->first_holder[e] = -1;
    }
    for (int i = 0; i < job->primes.count && !status; i++) {
        const chd_part *part = &job->primes.parts[i];
        job->component_scores[i] = NAN;
        status = chd_induced_edges(&job->graph, part->clique, part->clique_size, &job->within);
        for (size_t j = 0; j < job->within.count; j++) {
            chd_edge edge = job->within.items[j];
            ptrdiff_t e =
                chd_edges_find(&job->graph.edges, part->clique[edge.u], part->clique[edge.v]);
            job->first_holder[e] = job->first_holder[e] < 0 ? i : job->first_holder[e];
            job->last_holder[e] = i;
        }
    }
    return status;
}

/* Lists the vertices of the components that hold an edge. Each after the first shares with the
 * earlier ones just its separator. */
static int gather_holders(supporting *job, size_t e) {
    chd_edge edge = job->graph.edges.items[e];
    int size = 0;
    for (int i = job->first_holder[e]; i <= job->last_holder[e]; i++) {
        const chd_part *part = &job->primes.parts[i];
        bool holds = size == 0 || (chd_set_holds(part->separator, part->separator_size, edge.u) &&
                                   chd_set_holds(part->separator, part->separator_size, edge.v));
        for (int j = 0, known = size; holds && j < part->clique_size; j++) {
            if (known == 0 ||
                !chd_set_holds(part->separator, part->separator_size, part->clique[j])) {
                size = chd_insert_vertex(job->set, size, part->clique[j]);
            }
        }
    }
    return size;
}

static chd_status score_within(supporting *job, int size, double *score) {
    chd_general_fit fit;
    chd_status status = chd_fit_gaussian(&job->request, job->set, size, &job->within, &fit);
    *score = fit.score;
    job->work += size > SMALL_COMPONENT ? fit.work : 0;
    chd_general_fit_clear(&fit);
    return status;
}

static chd_status refit_without(supporting *job, size_t e, int size, double *support) {
    chd_edge edge = job->graph.edges.items[e], local = {0, 0};
    for (int i = 0; i < size; i++) {
        local.u = job->set[i] == edge.u ? (uint16_t)i : local.u;
        local.v = job->set[i] == edge.v ? (uint16_t)i : local.v;
    }
    double merged = NAN, without = NAN;
    double *with = job->first_holder[e] == job->last_holder[e]
                       ? &job->component_scores[job->first_holder[e]]
                       : &merged;
    chd_status status = chd_induced_edges(&job->graph, job->set, size, &job->within);
    status = status || !isnan(*with) ? status : score_within(job, size, with);
    status = status ? status : chd_edges_toggle(&job->within, &local, 1);
    status = status ? status : score_within(job, size, &without);
    *support = isfinite(*with - without) ? *with - without : *support;
    return status;
}

static int compare_supports(const void *a, const void *b) {
    const ranked_edge *x = a, *y = b;
    if (x->support != y->support) {
        return x->support < y->support ? -1 : 1;
    }
    return (x->index > y->index) - (x->index < y->index);
}

static chd_status refit_weakest_first(supporting *job, chd_general_fit *fit) {
    size_t count = job->graph.edges.count;
    ranked_edge *ranking = calloc(count + 1, sizeof *ranking);
    if (!ranking) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t e = 0; e < count; e++) {
        ranking[e] = (ranked_edge){fmax(fit->supports[e], -INFINITY), e};
    }
    qsort(ranking, count, sizeof *ranking, compare_supports);
    chd_status status = CHD_OK;
    for (size_t i = 0; i < count && !status; i++) {
        size_t e = ranking[i].index;
        bool is_spent = job->work + fit->work > refit_budget;
        int size = job->primes.parts[job->first_holder[e]].clique_size;
        size = is_spent && size > SMALL_COMPONENT ? size : gather_holders(job, e);
        if (is_spent && size > SMALL_COMPONENT) {
            fit->approximate_supports++;
        } else {
            status = refit_without(job, e, size, &fit->supports[e]);
        }
    }
    free(ranking);
    return status;
}

chd_status chd_gaussian_supports(const chd_fit_request *request, const chd_edges *edges,
                                 chd_general_fit *fit) {
    int variables = chd_statistics_variables(chd_scorer_statistics(request->scorer));
    supporting job = {{request->scorer, .timer = request->timer, .worker = request->worker,
                       .nearby_edges = edges, .nearby_precision = fit->precision},
                      variables,
                      .first_holder = calloc(edges->count + 1, sizeof(int)),
                      .last_holder = calloc(edges->count + 1, sizeof(int)),
                      .set = calloc((size_t)variables, sizeof(uint16_t)),
                      .component_scores = calloc((size_t)variables, sizeof(double))};
    fit->supports = calloc(edges->count + 1, sizeof *fit->supports);
    chd_status status =
        job.first_holder && job.last_holder && job.set && job.component_scores && fit->supports
            ? chd_adjacency_init(&job.graph, variables, edges)
            : CHD_ERROR_MEMORY;
    status = status ? status : chd_prime_components(&job.graph, &job.primes);
    status = status ? status : find_holders(&job);
    status = status ? status : approximate_by_regressions(&job, fit->supports);
    if (!status && variables + edges->count <= CHD_MAX_INFORMATION &&
        chd_largest_clique(&job.primes) > SMALL_COMPONENT) {
        status = approximate_by_wald(&job, fit);
    }
    status = status ? status : refit_weakest_first(&job, fit);
    chd_adjacency_clear(&job.graph);
    chd_decomposition_clear(&job.primes);
    chd_edges_clear(&job.within);
    free(job.first_holder);
    free(job.last_holder);
    free(job.set);
    free(job.component_scores);
    return status;
}
