#include "model/regression/least_squares.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"

/* With room for so many residual sums. */
static chd_status init(chd_least_squares *fit, const chd_design *design, size_t sums) {
    size_t room = (size_t)fmin(design->columns, chd_statistics_n(design->statistics));
    size_t k = design->responses, terms = design->terms;
    *fit = (chd_least_squares){
        .design = design,
        .room = (int)room,
        .terms = calloc(terms + 1, sizeof *fit->terms),
        .ranks_below = calloc(terms + 1, sizeof *fit->ranks_below),
        .columns = calloc(room + 1, sizeof *fit->columns),
        .factor = calloc(room * (room + 1) / 2 + 1, sizeof *fit->factor),
        .projections = calloc(room * k + 1, sizeof *fit->projections),
        .residual = calloc(sums + 1, sizeof *fit->residual),
        .work = calloc(sums + room + 1, sizeof *fit->work),
        .identity = calloc(k, sizeof *fit->identity),
    };
    if (!fit->terms || !fit->ranks_below || !fit->columns || !fit->factor || !fit->projections ||
        !fit->residual || !fit->work || !fit->identity) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t y = 0; y < k; y++) {
        fit->identity[y] = (uint16_t)y;
    }
    return CHD_OK;
}

chd_status chd_least_squares_init(chd_least_squares *fit, const chd_design *design) {
    return init(fit, design, (size_t)design->responses * design->responses);
}

chd_status chd_least_squares_init_for_slopes(chd_least_squares *fit, const chd_design *design) {
    return init(fit, design, 0);
}

void chd_least_squares_clear(chd_least_squares *fit) {
    free(fit->terms);
    free(fit->ranks_below);
    free(fit->columns);
    free(fit->factor);
    free(fit->projections);
    free(fit->residual);
    free(fit->work);
    free(fit->identity);
    *fit = (chd_least_squares){0};
}

/* Four sums, so that each addition need not wait for the last. */
static inline double dot(const double *x, const double *y, int count) {
    double sums[4] = {0};
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        for (int lane = 0; lane < 4; lane++) {
            sums[lane] += x[i + lane] * y[i + lane];
        }
    }
    double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < count; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

static double *factor_row(const chd_least_squares *fit, int i) {
    return fit->factor + (size_t)i * (i + 1) / 2;
}

static double *projection(const chd_least_squares *fit, int response) {
    return fit->projections + (size_t)response * fit->room;
}

/* x ← L⁻¹ x */
static void solve(const chd_least_squares *fit, double *x) {
    for (int i = 0; i < fit->rank; i++) {
        const double *row = factor_row(fit, i);
        x[i] = (x[i] - dot(row, x, i)) / row[i];
    }
}

static void push_column(chd_least_squares *fit, int column) {
    const chd_design *design = fit->design;
    int rank = fit->rank;
    double *row = factor_row(fit, rank);
    for (int i = 0; i < rank; i++) {
        row[i] = chd_statistics_correlation(design->statistics, column, fit->columns[i]);
    }
    solve(fit, row);
    fit->operations += (uint64_t)rank * (rank / 2 + design->responses);
    double left =
        chd_statistics_correlation(design->statistics, column, column) - dot(row, row, rank);
    if (!(left >= design->min_residual)) {
        return;
    }
    row[rank] = sqrt(left);
    for (int y = 0; y < design->responses; y++) {
        double *z = projection(fit, y);
        double whole = chd_statistics_correlation(design->statistics, column, design->columns + y);
        z[rank] = (whole - dot(row, z, rank)) / row[rank];
    }
    fit->columns[fit->rank++] = column;
}

int chd_least_squares_push(chd_least_squares *fit, int term) {
    const int *first = fit->design->first;
    int below = fit->ranks_below[fit->depth] = fit->rank;
    fit->terms[fit->depth++] = term;
    for (int column = first[term]; column < first[term + 1] && fit->rank < fit->room; column++) {
        push_column(fit, column);
    }
    return fit->rank - below;
}

chd_status chd_least_squares_fill(chd_reporter *reporter, chd_least_squares *fit, int depth) {
    chd_limits limits = {reporter, "fitting the regression", .done = NAN};
    chd_status status = CHD_OK;
    while (fit->depth < depth && !status) {
        fit->operations = 0;
        chd_least_squares_push(fit, fit->depth);
        status = chd_count_arithmetic(&limits, (double)fit->operations,
                                      pow((double)fit->depth / depth, 3));
    }
    return status;
}

void chd_least_squares_cut(chd_least_squares *fit, int depth) {
    if (depth < fit->depth) {
        fit->rank = fit->ranks_below[depth];
        fit->depth = depth;
    }
}

double *chd_least_squares_residual(chd_least_squares *fit) {
    const chd_design *design = fit->design;
    int k = design->responses, offset = design->columns;
    for (int u = 0; u < k; u++) {
        for (int v = 0; v <= u; v++) {
            fit->residual[(size_t)u * k + v] =
                chd_statistics_correlation(design->statistics, offset + u, offset + v) -
                dot(projection(fit, u), projection(fit, v), fit->rank);
        }
    }
    fit->operations += (uint64_t)k * k * (fit->rank + k) / 2;
    return fit->residual;
}

double chd_least_squares_log_determinant(chd_least_squares *fit) {
    int k = fit->design->responses;
    chd_block block = {chd_least_squares_residual(fit), (size_t)k, fit->identity, k};
    return chd_residual_log_determinant(fit->design, &block, fit->work);
}

void chd_least_squares_slopes(chd_least_squares *fit, int response, double absent, double *slopes) {
    const chd_design *design = fit->design;
    double spread = chd_statistics_spread(design->statistics, design->columns + response);
    double *x = fit->work;
    for (int column = 0; column < design->columns; column++) {
        slopes[column] = absent;
    }
    for (int i = 0; i < fit->rank; i++) {
        x[i] = projection(fit, response)[i];
    }
    for (int i = fit->rank - 1; i >= 0; i--) {
        const double *row = factor_row(fit, i);
        double slope = x[i] / row[i];
        for (int j = 0; j < i; j++) {
            x[j] -= slope * row[j];
        }
        int column = fit->columns[i];
        slopes[column] = slope * spread / chd_statistics_spread(design->statistics, column);
    }
}

double chd_least_squares_variance(const chd_least_squares *fit, double *x) {
    for (int i = 0; i < fit->rank; i++) {
        x[i] /= chd_statistics_spread(fit->design->statistics, fit->columns[i]);
    }
    solve(fit, x);
    return dot(x, x, fit->rank);
}

void chd_warn_of_aliases(const chd_reporter *reporter, const chd_least_squares *fit) {
    const chd_design *design = fit->design;
    chd_text *aliased = CHD_SHORT_TEXT;
    for (int t = 0; t < fit->depth; t++) {
        int rank = t + 1 < fit->depth ? fit->ranks_below[t + 1] : fit->rank;
        if (rank - fit->ranks_below[t] < design->first[t + 1] - design->first[t]) {
            chd_text_add_quoted_item(aliased, chd_design_source(design, t)->name);
        }
    }
    if (aliased->items > 0) {
        int lost = design->first[fit->depth] - fit->rank;
        chd_warn(reporter,
                 "Earlier covariates or lags determine %s, wholly or in part. The %d "
                 "redundant column%s no degree of freedom.",
                 chd_text_end_items(aliased), lost, lost == 1 ? " takes" : "s take");
    }
}
