/* With Σ the fitted correlations of a prime component C that is not complete,
 *
 *     f(C) = Σ f({v}) − (n/2) log|Σ| − |edges| · (cost + bias)
 *
 * The bias is what the criterion's fit takes from the log-likelihood for joining two variables:
 * none for a likelihood, and for the entropy fit a number that tends to 1/2. The precision matrix
 * is the sum of the components' less the sum of the separators'. */
#include "model/general/gaussian.h"

#include <math.h>
#include <stdlib.h>

#include "graph/primes.h"
#include "model/general/selection.h"
#include "scoring/determinant.h"
#include "scoring/formula.h"
#include "scoring/sample.h"

/* In log-likelihood per observation, which is the square of the error in the estimates. */
static const double score_tolerance = 1e-12, estimate_tolerance = 1e-17;

typedef struct fitting {
    const chd_fit_request *request;
    const chd_statistics *statistics;
    const uint16_t *set;
    chd_adjacency graph;
    chd_evaluator *evaluator;
    uint16_t *variables; /* of the part in hand */
    chd_edges within;    /* its edges, numbered by place */
    chd_general_fit *fit;
} fitting;

static double edge_charge(const chd_scorer *scorer) {
    double n = scorer->statistics->n, nu = scorer->statistics->degrees_of_freedom;
    return scorer->cost + scorer->formula->gaussian(n, nu, 1).constant -
           scorer->formula->gaussian(n, fmax(nu - 1, 1), 1).constant;
}

double chd_gaussian_edge_price(const chd_scorer *scorer) {
    return edge_charge(scorer) - scorer->edge_prior;
}

static void take_part(fitting *job, const uint16_t *part, int size) {
    for (int i = 0; i < size; i++) {
        job->variables[i] = job->set ? job->set[part[i]] : part[i];
    }
}

static void add_precision(fitting *job, int u, int v, double value) {
    ptrdiff_t place = u == v ? u : job->graph.vertices + chd_edges_find(&job->graph.edges, u, v);
    job->fit->precision[place] += value;
}

static chd_status add_complete_precision(fitting *job, const uint16_t *part, int size, int sign) {
    size_t k = (size_t)size;
    double *block = malloc(2 * k * k * sizeof *block);
    if (!block) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < k; i++) {
        for (size_t j = 0; j <= i; j++) {
            block[i * k + j] =
                chd_statistics_correlation(job->statistics, job->variables[i], job->variables[j]);
        }
    }
    for (int i = 0; i < size; i++) {
        job->variables[i] = (uint16_t)i;
    }
    double *inverse = block + k * k;
    chd_ridged_inverse(&(chd_block){block, k, job->variables, size}, 0, inverse);
    for (size_t i = 0; i < k; i++) {
        for (size_t j = i; j < k; j++) {
            add_precision(job, part[i], part[j], sign * inverse[i * k + j]);
        }
    }
    free(block);
    return CHD_OK;
}

static chd_status add_complete(fitting *job, const uint16_t *part, int size, int sign) {
    chd_general_fit *fit = job->fit;
    take_part(job, part, size);
    double score = chd_set_score(job->evaluator, job->variables, size);
    fit->work += 200 + 20.0 * size * size;
    if (isinf(score) || isinf(fit->score)) {
        fit->score = -INFINITY;
        return CHD_OK;
    }
    fit->score += sign * score;
    fit->log_likelihood += sign * chd_set_log_likelihood(job->evaluator, job->variables, size);
    return fit->precision && size > 0 ? add_complete_precision(job, part, size, sign) : CHD_OK;
}

static int place_in(const uint16_t *set, int size, int vertex) {
    int low = 0;
    for (int high = size; low < high;) {
        int middle = (low + high) / 2;
        *(set[middle] < vertex ? &low : &high) = middle + (set[middle] < vertex);
    }
    return low < size && set[low] == vertex ? low : -1;
}

/* Starts from the block of the nearby fit. An entry that must be 0 here goes to the diagonal at
 * both its ends, which keeps the matrix positive definite. */
static void choose_start(const fitting *job, int size, double *precision) {
    const chd_edges *edges = job->request->nearby_edges;
    const double *nearby = job->request->nearby_precision;
    for (int i = 0; i < size; i++) {
        precision[i] = nearby ? nearby[job->variables[i]] : 1;
    }
    for (size_t e = 0; nearby && e < edges->count; e++) {
        int u = place_in(job->variables, size, edges->items[e].u);
        int v = u < 0 ? -1 : place_in(job->variables, size, edges->items[e].v);
        ptrdiff_t place = v < 0 ? -1 : chd_edges_find(&job->within, u, v);
        double value = nearby[job->statistics->count + e];
        if (place >= 0) {
            precision[size + place] = value;
        } else if (v >= 0) {
            precision[u] += fabs(value);
            precision[v] += fabs(value);
        }
    }
}

static void add_estimate(fitting *job, const uint16_t *part, const chd_selection *selection) {
    chd_general_fit *fit = job->fit;
    double gain = -job->statistics->n / 2 * selection->log_determinant;
    fit->score += gain - (double)job->within.count * edge_charge(job->request->scorer);
    fit->log_likelihood += gain;
    for (int i = 0; i < selection->vertices; i++) {
        fit->score += chd_set_score(job->evaluator, job->variables + i, 1);
        fit->log_likelihood += chd_set_log_likelihood(job->evaluator, job->variables + i, 1);
        if (fit->precision) {
            add_precision(job, part[i], part[i], selection->precision[i]);
        }
    }
    for (size_t e = 0; fit->precision && e < job->within.count; e++) {
        add_precision(job, part[job->within.items[e].u], part[job->within.items[e].v],
                      selection->precision[selection->vertices + e]);
    }
}

static chd_status add_incomplete(fitting *job, const uint16_t *part, int size) {
    const chd_fit_request *request = job->request;
    chd_status status = chd_induced_edges(&job->graph, part, size, &job->within);
    size_t count = (size_t)size + job->within.count;
    double *correlations = status ? NULL : calloc(2 * count, sizeof *correlations);
    if (!correlations) {
        return CHD_ERROR_MEMORY;
    }
    take_part(job, part, size);
    for (size_t a = 0; a < count; a++) {
        chd_edge pair =
            a < (size_t)size ? (chd_edge){(uint16_t)a, (uint16_t)a} : job->within.items[a - size];
        correlations[a] = chd_statistics_correlation(job->statistics, job->variables[pair.u],
                                                     job->variables[pair.v]);
    }
    chd_selection selection = {size,
                               &job->within,
                               correlations,
                               correlations + count,
                               request->wants_strengths ? estimate_tolerance : score_tolerance,
                               fmax(CHD_MIN_RESIDUAL, job->statistics->rounding_proportion),
                               request->timer,
                               request->worker,
                               .work = job->fit->work};
    choose_start(job, size, selection.precision);
    status = chd_select_covariance(&selection);
    job->fit->work = selection.work + 300 * (double)count + 2.0 * size * size;
    if (status || isinf(selection.log_determinant)) {
        job->fit->score = -INFINITY;
    } else {
        add_estimate(job, part, &selection);
    }
    free(correlations);
    return status;
}

static chd_status add_components(fitting *job, const chd_decomposition *primes) {
    int largest = 1;
    for (const chd_part *part = primes->parts; part < primes->parts + primes->count; part++) {
        bool is_complete = chd_is_complete(&job->graph, part->clique, part->clique_size);
        largest = (int)fmax(largest, is_complete ? part->clique_size : part->separator_size);
    }
    chd_status status = chd_evaluator_new(job->request->scorer, largest, &job->evaluator);
    for (int i = 0; i < primes->count && !status && isfinite(job->fit->score); i++) {
        const chd_part *part = &primes->parts[i];
        status = chd_is_complete(&job->graph, part->clique, part->clique_size)
                     ? add_complete(job, part->clique, part->clique_size, 1)
                     : add_incomplete(job, part->clique, part->clique_size);
        status = status ? status : add_complete(job, part->separator, part->separator_size, -1);
    }
    chd_evaluator_free(job->evaluator);
    return status;
}

static chd_status add_strengths(const chd_edges *edges, int size, chd_general_fit *fit) {
    fit->strengths = calloc(edges->count + 1, sizeof *fit->strengths);
    for (size_t e = 0; fit->strengths && e < edges->count; e++) {
        chd_edge edge = edges->items[e];
        fit->strengths[e] =
            -fit->precision[size + e] / sqrt(fit->precision[edge.u] * fit->precision[edge.v]);
    }
    return fit->strengths ? CHD_OK : CHD_ERROR_MEMORY;
}

chd_status chd_fit_gaussian(const chd_fit_request *request, const uint16_t *set, int size,
                            const chd_edges *edges, chd_general_fit *fit) {
    size_t count = (size_t)size + edges->count;
    bool keeps_precision = request->wants_strengths || request->wants_precision;
    *fit = (chd_general_fit){.score = (double)edges->count * request->scorer->edge_prior,
                             .parameters = (double)count,
                             .work = 2000 + 200 * (double)count,
                             .precision = keeps_precision ? calloc(count, sizeof(double)) : NULL};
    fitting job = {request, request->scorer->statistics, set,
                   .variables = calloc((size_t)size, sizeof(uint16_t)), .fit = fit};
    chd_decomposition primes = {0};
    chd_status status =
        job.variables && (fit->precision || !keeps_precision) ? CHD_OK : CHD_ERROR_MEMORY;
    status = status ? status : chd_adjacency_init(&job.graph, size, edges);
    status = status ? status : chd_prime_components(&job.graph, &primes);
    status = status ? status : add_components(&job, &primes);
    if (!status && request->wants_strengths && isfinite(fit->score)) {
        status = add_strengths(edges, size, fit);
    }
    chd_decomposition_clear(&primes);
    chd_adjacency_clear(&job.graph);
    chd_edges_clear(&job.within);
    free(job.variables);
    return status;
}
