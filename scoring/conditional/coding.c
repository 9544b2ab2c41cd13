#include "scoring/conditional/coding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "scoring/sample.h"

enum {
    MAX_SLOTS = (1 << 21) - 9, /* a prime, so that no stride of columns piles up */
    MAX_ORDER = CHD_MAX_DESIGN_COLUMNS + CHD_MAX_CODED_LEVELS
};

/* Lets collinear predictors be factorised, and is far below any residual that is admitted. */
static const double ridge = 1e-12;

static double weight_of(const chd_statistics *statistics, size_t row) {
    return statistics->weights ? statistics->weights[row] : 1;
}

static void count_levels(chd_coding *coding, int v) {
    const chd_statistics *statistics = coding->statistics;
    const chd_variable *variable = &statistics->variables[v];
    chd_coded_variable *coded = &coding->variables[v];
    double counts[CHD_MAX_CODED_LEVELS] = {0};
    for (size_t row = 0; row < statistics->rows; row++) {
        counts[variable->codes[row]] += weight_of(statistics, row);
    }
    for (int level = 1; level < variable->levels; level++) {
        coded->reference = counts[level] > counts[coded->reference] ? level : coded->reference;
    }
    for (int level = 0; level < variable->levels; level++) {
        if (level != coded->reference) {
            coding->counts[coded->first + chd_level_column(coded, level)] = counts[level];
        }
    }
}

chd_status chd_coding_init(chd_coding *coding, const chd_statistics *statistics) {
    coding->statistics = statistics;
    coding->variables = calloc((size_t)statistics->count, sizeof *coding->variables);
    if (!coding->variables) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < statistics->count; v++) {
        int levels = statistics->variables[v].levels;
        coding->variables[v].width = !levels ? 1 : levels <= CHD_MAX_CODED_LEVELS ? levels - 1 : 0;
        coding->variables[v].first = coding->columns;
        coding->columns += (uint32_t)coding->variables[v].width;
    }
    size_t order = coding->columns < MAX_ORDER ? coding->columns + 1 : MAX_ORDER;
    coding->slots = (size_t)fmin(pow(coding->columns, 2) / 2 + coding->columns + 1, MAX_SLOTS);
    coding->counts = calloc(coding->columns + 1, sizeof *coding->counts);
    coding->known = calloc(coding->slots, sizeof *coding->known);
    coding->table = malloc(sizeof(double[CHD_MAX_CODED_LEVELS][CHD_MAX_CODED_LEVELS]));
    coding->matrix = malloc(order * order * sizeof *coding->matrix);
    if (!coding->counts || !coding->known || !coding->table || !coding->matrix) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < statistics->count; v++) {
        if (statistics->variables[v].levels && coding->variables[v].width) {
            count_levels(coding, v);
        }
    }
    return chd_reserve_blas();
}

void chd_coding_release(chd_coding *coding) {
    free(coding->variables);
    free(coding->counts);
    free(coding->known);
    free(coding->table);
    free(coding->matrix);
}

/* Sums, within each level of u, either the indicators of v or its standardised values. */
static void tabulate(chd_coding *coding, int u, int v) {
    const chd_statistics *statistics = coding->statistics;
    const chd_variable *a = &statistics->variables[u], *b = &statistics->variables[v];
    double *table = memset(coding->table, 0, sizeof *table * CHD_MAX_CODED_LEVELS * a->levels);
    if (b->levels) {
        for (size_t row = 0; row < statistics->rows; row++) {
            table[a->codes[row] * CHD_MAX_CODED_LEVELS + b->codes[row]] +=
                weight_of(statistics, row);
        }
        return;
    }
    const chd_moments *moments = &statistics->products.moments[v];
    double scale = moments->spread > 0 ? 1 / moments->spread : 0;
    for (size_t row = 0; row < statistics->rows; row++) {
        table[(size_t)a->codes[row] * CHD_MAX_CODED_LEVELS] +=
            weight_of(statistics, row) * chd_deviation(moments, b->values[row]) * scale;
    }
}

/* Of column i of the discrete u and column j of v, from their table. */
static double tabulated_correlation(const chd_coding *coding, int u, int i, int v, int j) {
    const chd_coded_variable *a = &coding->variables[u], *b = &coding->variables[v];
    const double *sums = coding->table + (size_t)(i + (i >= a->reference)) * CHD_MAX_CODED_LEVELS;
    double n = coding->statistics->n, x = coding->counts[a->first + i], squares = x * (n - x) / n;
    double product = sums[0];
    if (coding->statistics->variables[v].levels) {
        double y = coding->counts[b->first + j];
        product = sums[j + (j >= b->reference)] - x * y / n;
        squares *= y * (n - y) / n;
    }
    return squares > 0 ? product / sqrt(squares) : 0;
}

static uint64_t key_of(uint64_t a, uint64_t b) {
    return 1 + (a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a);
}

static chd_column_pair *slot_of(const chd_coding *coding, uint64_t key) {
    return &coding->known[key < coding->slots ? key : key % coding->slots];
}

/* A pair of variables is always tabulated the same way round, so rounding is the same. */
static double correlation(chd_coding *coding, int u, int i, int v, int j) {
    const chd_variable *variables = coding->statistics->variables;
    if (!variables[u].levels && !variables[v].levels) {
        return chd_correlation(&coding->statistics->products, u, v);
    }
    const chd_coded_variable *a = &coding->variables[u], *b = &coding->variables[v];
    uint64_t key = key_of(a->first + i, b->first + j);
    if (slot_of(coding, key)->key == key) {
        return slot_of(coding, key)->correlation;
    }
    if (!variables[u].levels || (variables[v].levels && v < u)) {
        return correlation(coding, v, j, u, i);
    }
    tabulate(coding, u, v);
    for (int s = 0; s < a->width; s++) {
        for (int t = 0; t < b->width; t++) {
            uint64_t other = key_of(a->first + s, b->first + t);
            *slot_of(coding, other) =
                (chd_column_pair){other, tabulated_correlation(coding, u, s, v, t)};
        }
    }
    return tabulated_correlation(coding, u, i, v, j);
}

/* With the response's columns last, the end of the Cholesky factor is that of their residuals. */
chd_linear_fit chd_regress_linearly(chd_coding *coding, int response, const uint16_t *predictors,
                                    int count) {
    struct {
        int variable, place;
    } columns[MAX_ORDER];
    int order = 0;
    for (int i = 0; i <= count; i++) {
        int v = i < count ? predictors[i] : response;
        for (int place = 0; place < coding->variables[v].width; place++) {
            columns[order].variable = v;
            columns[order++].place = place;
        }
    }
    double *matrix = coding->matrix;
    for (int i = 0; i < order; i++) {
        matrix[i * order + i] = 1 + ridge;
        for (int j = i + 1; j < order; j++) {
            matrix[i * order + j] = correlation(coding, columns[i].variable, columns[i].place,
                                                columns[j].variable, columns[j].place);
        }
    }
    if (order == 0 || chd_cholesky(order, matrix) != 0) {
        return (chd_linear_fit){NAN, NAN};
    }
    chd_linear_fit fit = {0};
    for (int i = order - coding->variables[response].width; i < order; i++) {
        fit.log_residual += 2 * log(matrix[i * order + i]);
    }
    if (order >= 2) {
        const double *last = &matrix[(order - 2) * order + order - 2];
        fit.last_slope = last[1] / last[0];
    }
    return fit;
}

static int columns_of(const chd_coding *coding, const uint16_t *predictors, int count) {
    int columns = 0;
    for (int i = 0; i < count; i++) {
        columns += coding->variables[predictors[i]].width;
    }
    return columns;
}

/* The factor is [R r; 0 ρ], and R β = r. */
void chd_fitted_slopes(const chd_coding *coding, const uint16_t *predictors, int count,
                       double slopes[static CHD_MAX_DESIGN_COLUMNS]) {
    int columns = columns_of(coding, predictors, count);
    for (int i = columns - 1; i >= 0; i--) {
        const double *row = coding->matrix + (size_t)i * (columns + 1);
        double sum = row[columns];
        for (int j = i + 1; j < columns; j++) {
            sum -= row[j] * slopes[j];
        }
        slopes[i] = sum / row[i];
    }
}

/* Eliminating the predictors leaves the newcomer's residual variance, and its residual covariance
 * with the response. */
double chd_added_slope(chd_coding *coding, int response, const uint16_t *predictors, int count,
                       int newcomer) {
    double left[CHD_MAX_DESIGN_COLUMNS + 1], variance = 1 + ridge;
    int columns = 0;
    for (int i = 0; i < count; i++) {
        for (int place = 0; place < coding->variables[predictors[i]].width; place++) {
            left[columns++] = correlation(coding, predictors[i], place, newcomer, 0);
        }
    }
    left[columns] = correlation(coding, newcomer, 0, response, 0);
    for (int i = 0; i < columns; i++) {
        const double *row = coding->matrix + (size_t)i * (columns + 1);
        double part = left[i] / row[i];
        variance -= part * part;
        for (int j = i + 1; j <= columns; j++) {
            left[j] -= part * row[j];
        }
    }
    return variance > 0 ? left[columns] / variance : NAN;
}
