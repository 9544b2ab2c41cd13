/* Gaussian models on any graph. Unless it is a Wishart one, the precision matrix is I − R, where R
 * holds the partial correlations and is zero off the graph. Its Cholesky factor gives each vertex's
 * regression on the earlier ones. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "model/simulate/truth.h"

/* R is scaled down to this spectral radius, which bounds the condition number of I − R by 19. */
static const double max_radius = 0.9;

/* Fill-in decays along paths. Below this it cannot reach the digits that are written. */
static const double negligible = 1e-12;

enum {
    POWER_ITERATIONS = 300,
    PANEL_ROWS = 128 /* of the factor, between chances to cancel */
};

/* By the power method. `work` has room for two vectors. */
static double spectral_radius(const chd_truth *truth, const double *correlations, int vertices,
                              chd_random *random, chd_limits *limits, double *work) {
    double *x = work;
    double *product = work + vertices;
    for (int v = 0; v < vertices; v++) {
        x[v] = chd_random_unit(random) - 0.5;
    }
    double norm = 1;
    for (int iteration = 0;
         iteration < POWER_ITERATIONS && norm > 0 && !chd_count_work(limits, truth->edges.count);
         iteration++) {
        memset(product, 0, vertices * sizeof *product);
        for (size_t e = 0; e < truth->edges.count; e++) {
            chd_edge edge = truth->edges.items[e];
            product[edge.u] += correlations[e] * x[edge.v] / norm;
            product[edge.v] += correlations[e] * x[edge.u] / norm;
        }
        double squares = 0;
        for (int v = 0; v < vertices; v++) {
            x[v] = product[v];
            squares += x[v] * x[v];
        }
        norm = sqrt(squares);
    }
    return norm;
}

/* `entries` is the diagonal, then a number for each edge, and then room for two vectors. */
static void draw_even_edges(const chd_recipe *recipe, chd_random *random, chd_limits *limits,
                            chd_truth *truth, double *entries) {
    size_t p = recipe->vertices, count = truth->edges.count;
    double *correlations = entries + p;
    for (size_t e = 0; e < count; e++) {
        correlations[e] = chd_random_spread(random);
        correlations[e] *= chd_random_sign(random);
    }
    double radius =
        spectral_radius(truth, correlations, (int)p, random, limits, correlations + count);
    truth->effect = recipe->effect * radius > max_radius ? max_radius / radius : recipe->effect;
    for (size_t a = 0; a < p + count; a++) {
        entries[a] = a < p ? 1 : -truth->effect * entries[a];
    }
}

static chd_status draw_wishart_edges(const chd_recipe *recipe, chd_random *random,
                                     chd_limits *limits, chd_truth *truth, double *entries) {
    chd_edges *edges = &truth->edges;
    chd_edges_sort(edges);
    chd_status status = chd_draw_wishart(recipe->vertices, edges, random, limits, entries);
    for (size_t e = 0; !status && e < edges->count; e++) {
        chd_edge edge = edges->items[e];
        truth->effect += fabs(entries[recipe->vertices + e]) /
                         sqrt(entries[edge.u] * entries[edge.v]) / (double)edges->count;
    }
    return status;
}

/* Fills the lower triangle by columns, with the vertices in reverse order. */
static chd_status fill_precision(const chd_recipe *recipe, chd_random *random, chd_limits *limits,
                                 chd_truth *truth, double *precision) {
    size_t p = recipe->vertices;
    double *entries = calloc(truth->edges.count + 3 * p, sizeof *entries);
    chd_status status = entries ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status && recipe->is_wishart) {
        status = draw_wishart_edges(recipe, random, limits, truth, entries);
    } else if (!status) {
        draw_even_edges(recipe, random, limits, truth, entries);
    }
    for (size_t v = 0; !status && v < p; v++) {
        precision[(p - 1 - v) * (p + 1)] = entries[v];
    }
    for (size_t e = 0; !status && e < truth->edges.count; e++) {
        chd_edge edge = truth->edges.items[e];
        precision[(p - 1 - edge.v) * p + (p - 1 - edge.u)] = entries[p + e];
    }
    free(entries);
    return status;
}

/* With precision L Lᵀ, the elements of Lᵀ x are independent standard normals, so each column of L
 * is one regression. */
static chd_status read_regressions(const double *factor, size_t p, chd_limits *limits,
                                   chd_true_network *network) {
    size_t arcs = 0;
    for (size_t i = 0; i < p * p; i++) {
        arcs += fabs(factor[i]) > negligible;
    }
    chd_status status = chd_count_bytes(limits, sizeof(chd_arc) * (double)arcs);
    status = status ? status : chd_true_network_init(network, (int)p, 0, arcs);
    arcs = 0;
    for (size_t v = 0; !status && v < p; v++) {
        const double *column = factor + (p - 1 - v) * (p + 1);
        network->noise[v] = 1 / column[0];
        for (size_t back = 1; back <= v; back++) {
            if (fabs(column[back]) > negligible) {
                network->arcs[arcs++] =
                    (chd_arc){.parent = (int)(v - back), .weight = -column[back] / column[0]};
            }
        }
        network->first[v + 1] = arcs;
    }
    return status;
}

chd_status chd_precision_truth(const chd_recipe *recipe, chd_random *random, chd_limits *limits,
                               chd_truth *truth) {
    int p = recipe->vertices;
    double *precision = calloc((size_t)p * p, sizeof *precision);
    if (!precision) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = chd_draw_shape(recipe, random, &truth->edges);
    status = status ? status : chd_reserve_blas();
    status = status ? status : fill_precision(recipe, random, limits, truth, precision);
    for (int first = 0; !status && first < p; first += PANEL_ROWS) {
        /* The matrix is positive definite, so this cannot fail. */
        chd_cholesky_panel(p, precision, first, p - first < PANEL_ROWS ? p - first : PANEL_ROWS);
        status = chd_count_work(limits, (size_t)p * p);
    }
    status = status ? status : read_regressions(precision, p, limits, &truth->network);
    free(precision);
    return status;
}
