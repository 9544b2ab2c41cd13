/* The distribution of one variable given its parents, from a clique's statistics. */
#include "model/family.h"

#include <math.h>
#include <stdlib.h>

#include "base/log_gamma.h"
#include "scoring/determinant.h"

/* Degrees of freedom of the hyper inverse Wishart prior, as in the score `bayes`. */
static const double delta = 3;

static void clear_lookup(chd_lookup *lookup) {
    chd_margin_clear(&lookup->cells);
    free(lookup->values);
    *lookup = (chd_lookup){0};
}

void chd_family_clear(chd_family *family) {
    clear_lookup(&family->table);
    clear_lookup(&family->unseen);
    free(family->members);
    free(family->slopes);
    free(family->inverse);
}

static double lookup_bytes(const chd_model *model, const chd_lookup *lookup) {
    const chd_margin *cells = &lookup->cells;
    return chd_margin_bytes(cells) +
           8 * (lookup->is_dense ? chd_margin_span(cells, model->columns) : (double)cells->cells);
}

double chd_family_bytes(const chd_predictive *predictive, const chd_family *family) {
    double k = family->parents + 1;
    return lookup_bytes(predictive->model, &family->table) +
           lookup_bytes(predictive->model, &family->unseen) + 8 * k * (family->inverse ? k + 1 : 1);
}

static chd_status open_lookup(const chd_model *model, const chd_margin *clique, const uint16_t *set,
                              int size, chd_lookup *lookup) {
    chd_status status = chd_margin_of(clique, model->columns, set, size, &lookup->cells);
    lookup->values = calloc(lookup->cells.cells + 1, sizeof *lookup->values);
    return lookup->values ? status : CHD_ERROR_MEMORY;
}

/* Spreads a lookup over all its cells, unless most of the room would be wasted. */
static chd_status make_dense(const chd_model *model, chd_lookup *lookup) {
    const chd_margin *cells = &lookup->cells;
    double span = chd_margin_span(cells, model->columns);
    if (span > fmin(256 + 16 * (double)cells->cells, 1 << 24)) {
        return CHD_OK;
    }
    double *values = malloc((size_t)span * sizeof *values);
    chd_margin bare = {0};
    if (!values || chd_margin_init(&bare, model->columns, cells->variables, cells->discrete)) {
        free(values);
        return CHD_ERROR_MEMORY;
    }
    for (size_t index = 0; index < (size_t)span; index++) {
        values[index] = lookup->fallback;
    }
    for (size_t cell = 0; cell < cells->cells; cell++) {
        values[chd_margin_index(cells, model->columns, cell)] = lookup->values[cell];
    }
    clear_lookup(lookup);
    *lookup = (chd_lookup){.cells = bare, .is_dense = true, .values = values};
    return CHD_OK;
}

/* Whether a cell of a family and a cell of its parents agree. */
static bool lies_in(const chd_margin *family, size_t cell, const chd_margin *parents, size_t q) {
    for (int j = 0; j < parents->discrete; j++) {
        if (chd_margin_codes(family, j)[cell] != chd_margin_codes(parents, j)[q]) {
            return false;
        }
    }
    return true;
}

/* P(x | q) = (n_qx + prior) / (n_q + r · prior), and 1/r where n_q = 0. */
chd_status chd_fit_table(const chd_predictive *predictive, const chd_margin *clique, double prior,
                         chd_family *family) {
    const chd_model *model = predictive->model;
    chd_lookup *table = &family->table, *unseen = &family->unseen;
    chd_status status = open_lookup(model, clique, family->members, family->parents + 1, table);
    status = status ? status : open_lookup(model, clique, family->members, family->parents, unseen);
    if (status) {
        return status;
    }
    double r = predictive->levels[family->variable];
    const double *counts = table->cells.counts;
    for (size_t q = 0, first = 0, end = 0; first < table->cells.cells; q++, first = end) {
        double total = 0;
        for (; end < table->cells.cells && lies_in(&table->cells, end, &unseen->cells, q); end++) {
            total += counts[end];
        }
        for (size_t cell = first; cell < end; cell++) {
            table->values[cell] = log((counts[cell] + prior) / (total + r * prior));
        }
        unseen->values[q] = log(prior / (total + r * prior));
    }
    table->fallback = NAN;
    unseen->fallback = family->parents > 0 ? -log(r) : unseen->values[0];
    status = make_dense(model, table);
    return status ? status : make_dense(model, unseen);
}

/* Replaces the cells' effects by their standardised posterior means, m + n_i (x̄_i − m)/(n_i + λ),
 * writes the grand means m, and adds A* − (total sums) to the k × k matrix, all over n:
 *
 *     Σ w_i (x̄_i − m)(x̄_i − m)ᵀ − Σ n_i x̄_i x̄_iᵀ,   w_i = n_i λ / (n_i + λ) */
static void shrink_cells(const chd_predictive *predictive, chd_margin *cells, double *grand,
                         double *matrix) {
    const chd_model *model = predictive->model;
    size_t k = (size_t)(cells->size - cells->discrete), count = cells->cells;
    double lambda =
        predictive->rule == CHD_MAP ? 0 : predictive->ess / chd_margin_span(cells, model->columns);
    for (size_t u = 0; u < k && count > 0; u++) {
        double *x = cells->effects + u * count, total = 0;
        for (size_t i = 0; i < count; i++) {
            double weight = cells->counts[i] / (cells->counts[i] + lambda);
            x[i] /= predictive->scales[cells->variables[cells->discrete + u]];
            grand[u] += weight * x[i];
            total += weight;
        }
        grand[u] /= total;
    }
    for (size_t i = 0; i < count; i++) {
        double n = cells->counts[i], weight = n / (n + lambda), *x = cells->effects + i;
        for (size_t u = 0; u < k; u++) {
            for (size_t v = 0; v <= u; v++) {
                double about_grand = (x[u * count] - grand[u]) * (x[v * count] - grand[v]);
                matrix[u * k + v] +=
                    (weight * lambda * about_grand - n * x[u * count] * x[v * count]) / model->n;
            }
        }
        for (size_t u = 0; u < k; u++) {
            x[u * count] = grand[u] + weight * (x[u * count] - grand[u]);
        }
    }
}

/* Adds (Φ + total sums)/n to the matrix, standardised, and inverts it. */
static chd_status invert_covariance(const chd_predictive *predictive, const uint16_t *set, int k,
                                    double *matrix, double *inverse) {
    uint16_t *identity = malloc((size_t)k * sizeof *identity);
    if (!identity) {
        return CHD_ERROR_MEMORY;
    }
    for (int u = 0; u < k; u++) {
        double *row = matrix + (size_t)u * k;
        for (int v = 0; v <= u; v++) {
            row[v] += chd_standard_product(predictive, set[u], set[v]);
        }
        row[u] += chd_ridge(predictive);
        identity[u] = (uint16_t)u;
    }
    chd_block block = {matrix, (size_t)k, identity, k};
    bool is_regular = isfinite(chd_log_determinant(&block, 0, inverse)) &&
                      isfinite(chd_ridged_inverse(&block, 0, inverse));
    free(identity);
    return is_regular ? CHD_OK : CHD_ERROR_DATA;
}

/* Reads the last variable's regression on the others off the inverse of their covariance. */
static void regress_last(chd_family *family, size_t k, const double *grand) {
    chd_lookup *table = &family->table;
    size_t count = table->cells.cells;
    family->precision = family->inverse[k * k - 1];
    for (size_t u = 0; u < k; u++) {
        double weight = family->inverse[u * k + k - 1] / family->precision;
        family->slopes[u] = -weight;
        table->fallback += weight * grand[u];
        for (size_t i = 0; i < count; i++) {
            table->values[i] += weight * table->cells.effects[u * count + i];
        }
    }
}

static double evidence_constant(const chd_model *model, int k, double precision) {
    double half = (delta + model->degrees_of_freedom + k) / 2;
    return chd_log_gamma(half) - chd_log_gamma(half - 0.5) +
           log(precision / (M_PI * (model->n + 1))) / 2;
}

chd_status chd_fit_regression(const chd_predictive *predictive, const chd_margin *clique,
                              chd_family *family) {
    const chd_model *model = predictive->model;
    int k = family->parents + 1 - family->discrete_parents;
    size_t size = (size_t)k;
    double *matrix = calloc(size * (size + 1), sizeof *matrix);
    family->slopes = calloc(size, sizeof *family->slopes);
    family->inverse = calloc(size * size, sizeof *family->inverse);
    chd_status status =
        matrix && family->slopes && family->inverse
            ? open_lookup(model, clique, family->members, family->parents + 1, &family->table)
            : CHD_ERROR_MEMORY;
    if (!status) {
        shrink_cells(predictive, &family->table.cells, matrix + size * size, matrix);
        status = invert_covariance(predictive, family->members + family->discrete_parents, k,
                                   matrix, family->inverse);
    }
    if (!status) {
        regress_last(family, size, matrix + size * size);
        status = make_dense(model, &family->table);
    }
    if (predictive->rule == CHD_EVIDENCE) {
        family->constant = evidence_constant(model, k, family->precision);
    } else {
        family->constant = log(family->precision / (2 * M_PI)) / 2;
        free(family->inverse);
        family->inverse = NULL;
    }
    free(matrix);
    return status;
}

/* The ratio of the t densities of the family and of its parents. Their squared distances from the
 * mean differ by that of the residual. */
double chd_family_evidence(const chd_predictive *predictive, const chd_family *family,
                           const double *z) {
    const chd_model *model = predictive->model;
    size_t k = (size_t)family->parents + 1;
    double distance = 0, residual = z[family->variable] - chd_family_trend(family, z);
    for (size_t u = 0; u < k; u++) {
        for (size_t v = u; v < k; v++) {
            distance += (u == v ? 1 : 2) * family->inverse[u * k + v] * z[family->members[u]] *
                        z[family->members[v]];
        }
    }
    double of_parents = fmax(0, distance - family->precision * residual * residual);
    double half = (delta + model->degrees_of_freedom + (double)k) / 2;
    double value = family->constant - half * log1p(distance / (model->n + 1)) +
                   (half - 0.5) * log1p(of_parents / (model->n + 1));
    return isnan(value) ? -INFINITY : value;
}
