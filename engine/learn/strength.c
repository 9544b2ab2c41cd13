#include "engine/learn/strength.h"

#include <math.h>
#include <stdlib.h>

#include "base/linalg/dense.h"

typedef struct gauge {
    const chd_setup *setup;
    const chd_edges *edges;
    chd_fitted_edge *fitted;
    double *diagonal; /* of the precision matrix, in the scale of correlations */
    double *matrix;   /* room for the largest clique, squared */
    uint16_t *set;
} gauge;

static chd_fitted_edge *edge_between(const gauge *g, int u, int v) {
    return &g->fitted[chd_edges_find(g->edges, u, v)];
}

static void measure_support(const gauge *g, const chd_part *part) {
    size_t size = part->clique_size;
    chd_clique_gains(g->setup->evaluator, part->clique, part->clique_size, g->matrix);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i + 1; j < size; j++) {
            chd_fitted_edge *edge = edge_between(g, part->clique[i], part->clique[j]);
            edge->support = fmin(edge->support, g->matrix[i * size + j]);
        }
    }
}

/* Of the clique without its members number i and j, which may be the same. */
static double log_likelihood_without(const gauge *g, const chd_part *part, int i, int j) {
    int size = 0;
    for (int m = 0; m < part->clique_size; m++) {
        if (m != i && m != j) {
            g->set[size++] = part->clique[m];
        }
    }
    return chd_set_log_likelihood(g->setup->evaluator, g->set, size);
}

/* n · I(u; v | C − u − v) = ℓ(C) + ℓ(C − u − v) − ℓ(C − u) − ℓ(C − v) */
static void measure_information(const gauge *g, const chd_part *part) {
    double n = chd_statistics_n(g->setup->statistics);
    double whole = log_likelihood_without(g, part, -1, -1), *without = g->matrix;
    for (int j = 0; j < part->clique_size; j++) {
        without[j] = log_likelihood_without(g, part, j, j);
        for (int i = 0; i < j; i++) {
            chd_fitted_edge *edge = edge_between(g, part->clique[i], part->clique[j]);
            if (!edge->is_correlation) {
                double gain =
                    (whole + log_likelihood_without(g, part, i, j)) - (without[i] + without[j]);
                edge->strength = fmin(edge->strength, fmax(0, gain / n));
            }
        }
    }
}

/* The fitted precision matrix is the sum of the cliques' inverse covariances less that of the
 * separators', each padded with zeros (Lauritzen 1996, chapters 5 and 6). */
static void add_inverse(const gauge *g, const uint16_t *set, int size, double sign) {
    int k = 0;
    for (int i = 0; i < size; i++) {
        if (!g->setup->is_discrete[set[i]]) {
            g->set[k++] = set[i];
        }
    }
    if (k == 0) {
        return;
    }
    chd_set_within_cells(g->setup->evaluator, set, size, g->matrix);
    if (chd_cholesky(k, g->matrix) != 0 || !chd_cholesky_invert(k, g->matrix)) {
        sign = NAN; /* the set has a finite score, so this is not expected */
    }
    for (int i = 0; i < k; i++) {
        const double *row = g->matrix + (size_t)i * k;
        g->diagonal[g->set[i]] += sign * row[i];
        for (int j = i + 1; j < k; j++) {
            edge_between(g, g->set[i], g->set[j])->precision += sign * row[j];
        }
    }
}

static void measure_part(const gauge *g, const chd_part *part) {
    bool has_discrete = false;
    for (int i = 0; i < part->clique_size; i++) {
        has_discrete |= g->setup->is_discrete[part->clique[i]];
    }
    measure_support(g, part);
    if (has_discrete) {
        measure_information(g, part);
    }
    add_inverse(g, part->clique, part->clique_size, 1);
    add_inverse(g, part->separator, part->separator_size, -1);
}

/* From the scale of correlations to the data's own units, with the covariance A/n. */
static void restore_units(const gauge *g) {
    const chd_statistics *statistics = g->setup->statistics;
    double n = chd_statistics_n(statistics);
    for (chd_fitted_edge *edge = g->fitted; edge < g->fitted + g->edges->count; edge++) {
        if (edge->is_correlation) {
            edge->strength = -edge->precision / sqrt(g->diagonal[edge->u] * g->diagonal[edge->v]);
            edge->precision *= n / chd_statistics_spread(statistics, edge->u) /
                               chd_statistics_spread(statistics, edge->v);
        }
    }
    for (int v = 0; v < g->setup->data->count; v++) {
        if (!g->setup->is_discrete[v]) {
            double spread = chd_statistics_spread(statistics, v);
            g->diagonal[v] *= n / spread / spread;
        }
    }
}

chd_status chd_measure_edges(const chd_setup *setup, const chd_edges *edges, chd_fit *fit) {
    size_t largest = chd_largest_clique(&fit->decomposition);
    gauge g = {
        .setup = setup,
        .edges = edges,
        .fitted = calloc(edges->count + 1, sizeof *g.fitted),
        .diagonal = calloc(setup->data->count, sizeof *g.diagonal),
        .matrix = calloc(largest * largest, sizeof *g.matrix),
        .set = calloc(largest, sizeof *g.set),
    };
    chd_status status = g.fitted && g.diagonal && g.matrix && g.set ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        for (size_t i = 0; i < edges->count; i++) {
            int u = edges->items[i].u, v = edges->items[i].v;
            bool is_correlation = !setup->is_discrete[u] && !setup->is_discrete[v];
            g.fitted[i] = (chd_fitted_edge){u, v, is_correlation, INFINITY, INFINITY, 0};
        }
        chd_serial_blas_begin();
        for (int i = 0; i < fit->decomposition.count; i++) {
            measure_part(&g, &fit->decomposition.parts[i]);
        }
        chd_serial_blas_end();
        restore_units(&g);
    }
    fit->edges = g.fitted;
    fit->edge_count = edges->count;
    if (chd_statistics_kind(setup->statistics) == CHD_GAUSSIAN) {
        fit->precision_diagonal = g.diagonal;
    } else {
        free(g.diagonal);
    }
    free(g.matrix);
    free(g.set);
    return status;
}
