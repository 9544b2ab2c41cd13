/* The families of a Gaussian graph that need not be chordal.
 *
 * Covariance selection gives the precision matrix K, with zeros off the graph. Eliminating a
 * variable v from K leaves its regression on the variables that remain,
 *
 *     z_v = −Σ (K_uv / K_vv) z_u + noise of precision K_vv,    and then K_uw −= K_uv K_vw / K_vv,
 *
 * and only its neighbours in the chordal cover have a slope. So the families are those of the
 * cover, and their product is exactly the graph's own density. */
#include <math.h>
#include <stdlib.h>

#include "model/family.h"
#include "model/general/selection.h"
#include "model/ordering.h"
#include "scoring/determinant.h"

/* In log-likelihood per observation, which is the square of the error in the estimates. */
static const double tolerance = 1e-19;

/* Leaves in `precision` the diagonal of K, and then its entry for each edge. */
static chd_status select_covariance(const chd_predictive *predictive, const chd_edges *edges,
                                    chd_limits *limits, double *moments, double *precision) {
    const chd_model *model = predictive->model;
    double variance = 1 + chd_ridge(predictive);
    for (int v = 0; v < model->count; v++) {
        moments[v] = variance;
        precision[v] = 1 / variance;
    }
    for (size_t e = 0; e < edges->count; e++) {
        moments[model->count + e] =
            chd_standard_product(predictive, edges->items[e].u, edges->items[e].v);
    }
    chd_selection selection = {model->count, edges,     moments,
                               precision,    tolerance, .min_residual = CHD_MIN_RESIDUAL};
    chd_status status = chd_select_within_limits(&selection, limits);
    return !status && isinf(selection.log_determinant) ? CHD_ERROR_DATA : status;
}

static chd_status open_family(const chd_model *model, const chd_model_graph *graph, int v,
                              chd_limits *limits, chd_family *family) {
    size_t size = (size_t)chd_count_cover_parents(model, graph, v) + 1;
    if (chd_count_bytes(limits, sizeof *family + 10.0 * (double)size)) {
        return CHD_ERROR_LIMIT;
    }
    *family = (chd_family){.variable = v,
                           .members = calloc(size, sizeof *family->members),
                           .slopes = calloc(size, sizeof *family->slopes),
                           .table = {.is_dense = true, .values = calloc(1, sizeof(double))}};
    if (!family->members || !family->slopes || !family->table.values) {
        return CHD_ERROR_MEMORY;
    }
    family->parents = chd_list_parents(model, graph, v, family->members);
    family->members[family->parents] = (uint16_t)v;
    return CHD_OK;
}

/* Until a variable is eliminated, its `slopes` and `precision` hold its column of K. */
static void spread_precision(const chd_model *model, const chd_model_graph *graph,
                             const double *precision, chd_family *families) {
    for (int v = 0; v < model->count; v++) {
        chd_family *family = &families[v];
        family->precision = precision[v];
        for (int j = 0; j < family->parents; j++) {
            ptrdiff_t e = chd_edges_find(&graph->edges, v, family->members[j]);
            family->slopes[j] = e < 0 ? 0 : precision[model->count + e];
        }
    }
}

/* Parents are listed from the latest to the earliest, so those after the i-th are among its own
 * parents, in the same order. */
static void eliminate(chd_family *families, chd_family *family) {
    for (int i = 0; i < family->parents; i++) {
        chd_family *parent = &families[family->members[i]];
        double slope = -family->slopes[i] / family->precision;
        parent->precision += slope * family->slopes[i];
        for (int j = i + 1, place = 0; j < family->parents; j++) {
            while (parent->members[place] != family->members[j]) {
                place++;
            }
            parent->slopes[place] += slope * family->slopes[j];
        }
        family->slopes[i] = slope;
    }
    family->slopes[family->parents] = -1;
    family->constant = log(family->precision / (2 * M_PI)) / 2;
}

chd_status chd_fit_general_families(const chd_predictive *predictive, const chd_model_graph *graph,
                                    chd_limits *limits, chd_family *families) {
    const chd_model *model = predictive->model;
    size_t count = (size_t)model->count + graph->edges.count;
    double *precision = calloc(2 * count, sizeof *precision);
    chd_status status = precision ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < model->count; v++) {
        status = open_family(model, graph, v, limits, &families[v]);
    }
    if (!status) {
        status = select_covariance(predictive, &graph->edges, limits, precision + count, precision);
    }
    if (!status) {
        spread_precision(model, graph, precision, families);
    }
    for (int i = model->count - 1; !status && i >= 0; i--) {
        chd_family *family = &families[graph->order[i]];
        eliminate(families, family);
        status = isfinite(family->constant)
                     ? chd_count_work(limits, 1 + (size_t)family->parents * family->parents / 16)
                     : CHD_ERROR_DATA;
    }
    free(precision);
    return status;
}
