#include "model/fit/strength.h"

#include <math.h>
#include <stdlib.h>

#include "base/linalg/dense.h"

typedef struct workspace {
    const chd_setup *setup;
    const chd_edges *edges;
    chd_fitted_edge *fitted;
    double *diagonal; /* of the precision matrix, in the scale of correlations */
    double *matrix;   /* room for the largest clique, squared */
    uint16_t *set;
} workspace;

static chd_fitted_edge *edge_between(const workspace *w, int u, int v) {
    return &w->fitted[chd_edges_find(w->edges, u, v)];
}

static void measure_support(const workspace *w, const chd_part *part) {
    size_t size = part->clique_size;
    chd_clique_gains(w->setup->evaluator, part->clique, part->clique_size, w->matrix);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i + 1; j < size; j++) {
            chd_fitted_edge *edge = edge_between(w, part->clique[i], part->clique[j]);
            edge->support = fmin(edge->support, w->matrix[i * size + j]);
        }
    }
}

/* Of the clique without its members number i and j, which may be the same. */
static double log_likelihood_without(const workspace *w, const chd_part *part, int i, int j) {
    int size = 0;
    for (int m = 0; m < part->clique_size; m++) {
        if (m != i && m != j) {
            w->set[size++] = part->clique[m];
        }
    }
    return chd_set_log_likelihood(w->setup->evaluator, w->set, size);
}

/* n · I(u; v | C − u − v) = ℓ(C) + ℓ(C − u − v) − ℓ(C − u) − ℓ(C − v) */
static void measure_information(const workspace *w, const chd_part *part) {
    double n = chd_statistics_n(w->setup->statistics);
    double whole = log_likelihood_without(w, part, -1, -1), *without = w->matrix;
    for (int j = 0; j < part->clique_size; j++) {
        without[j] = log_likelihood_without(w, part, j, j);
        for (int i = 0; i < j; i++) {
            chd_fitted_edge *edge = edge_between(w, part->clique[i], part->clique[j]);
            if (!edge->is_correlation) {
                double gain =
                    (whole + log_likelihood_without(w, part, i, j)) - (without[i] + without[j]);
                edge->strength = fmin(edge->strength, fmax(0, gain / n));
            }
        }
    }
}

/* The fitted precision matrix is the sum of the cliques' inverse covariances less that of the
 * separators', each padded with zeros (Lauritzen 1996, chapters 5 and 6). */
static void add_inverse(const workspace *w, const uint16_t *set, int size, double sign) {
    int k = 0;
    for (int i = 0; i < size; i++) {
        if (!w->setup->is_discrete[set[i]]) {
            w->set[k++] = set[i];
        }
    }
    if (k == 0) {
        return;
    }
    chd_set_within_cells(w->setup->evaluator, set, size, w->matrix);
    if (chd_cholesky(k, w->matrix) != 0 || !chd_cholesky_invert(k, w->matrix)) {
        sign = NAN; /* the set has a finite score, so this is not expected */
    }
    for (int i = 0; i < k; i++) {
        const double *row = w->matrix + (size_t)i * k;
        w->diagonal[w->set[i]] += sign * row[i];
        for (int j = i + 1; j < k; j++) {
            edge_between(w, w->set[i], w->set[j])->precision += sign * row[j];
        }
    }
}

static void measure_part(const workspace *w, const chd_part *part) {
    bool has_discrete = false;
    for (int i = 0; i < part->clique_size; i++) {
        has_discrete |= w->setup->is_discrete[part->clique[i]];
    }
    measure_support(w, part);
    if (has_discrete) {
        measure_information(w, part);
    }
    add_inverse(w, part->clique, part->clique_size, 1);
    add_inverse(w, part->separator, part->separator_size, -1);
}

/* From the scale of correlations to the data's own units, with the covariance A/n. */
static void restore_units(const workspace *w) {
    const chd_statistics *statistics = w->setup->statistics;
    double n = chd_statistics_n(statistics);
    for (chd_fitted_edge *edge = w->fitted; edge < w->fitted + w->edges->count; edge++) {
        if (edge->is_correlation) {
            edge->strength = -edge->precision / sqrt(w->diagonal[edge->u] * w->diagonal[edge->v]);
            edge->precision *= n / chd_statistics_spread(statistics, edge->u) /
                               chd_statistics_spread(statistics, edge->v);
        }
    }
    for (int v = 0; v < w->setup->data->count; v++) {
        if (!w->setup->is_discrete[v]) {
            double spread = chd_statistics_spread(statistics, v);
            w->diagonal[v] *= n / spread / spread;
        }
    }
}

chd_status chd_measure_edges(const chd_setup *setup, const chd_edges *edges,
                             const chd_decomposition *decomposition, chd_fitted_edge *fitted,
                             double *diagonal) {
    size_t largest = chd_largest_clique(decomposition);
    workspace w = {
        .setup = setup,
        .edges = edges,
        .fitted = fitted,
        .diagonal = diagonal,
        .matrix = calloc(largest * largest, sizeof *w.matrix),
        .set = calloc(largest, sizeof *w.set),
    };
    chd_status status = w.matrix && w.set ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        for (size_t i = 0; i < edges->count; i++) {
            int u = edges->items[i].u, v = edges->items[i].v;
            bool is_correlation = !setup->is_discrete[u] && !setup->is_discrete[v];
            w.fitted[i] = (chd_fitted_edge){u, v, is_correlation, INFINITY, INFINITY, 0, 0};
        }
        chd_serial_blas_begin();
        for (int i = 0; i < decomposition->count; i++) {
            measure_part(&w, &decomposition->parts[i]);
        }
        chd_serial_blas_end();
        restore_units(&w);
    }
    free(w.matrix);
    free(w.set);
    return status;
}
