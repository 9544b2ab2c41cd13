#include <gsl/gsl_sf_psi.h>

#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

typedef long double real;

enum {
    MAX_ROWS = 512,
    MAX_K = 56
};

/* A set's rows, grouped by cell. */
typedef struct table {
    const synthetic *sample;
    int k, occupied;
    const double *numbers[MAX_K];
    real n, cells, lambda;
    int cell_of[MAX_ROWS];
    real counts[MAX_ROWS], means[MAX_ROWS][MAX_K];
} table;

static bool is(const table *t, const char *name) {
    return strcmp(t->sample->settings.name, name) == 0;
}

static bool is_entropy(const table *t) {
    return is(t, "bec") || is(t, "ebec");
}

static real weight(const table *t, size_t row) {
    return t->sample->weights ? t->sample->weights[row] : 1;
}

static real digamma(real x) {
    return gsl_sf_psi((double)x);
}

static bool same_cell(const synthetic *sample, const uint16_t *set, int size, size_t a, size_t b) {
    for (int i = 0; i < size; i++) {
        if (sample->codes[set[i]] && sample->codes[set[i]][a] != sample->codes[set[i]][b]) {
            return false;
        }
    }
    return true;
}

static void group_rows(table *t, const uint16_t *set, int size) {
    size_t examples[MAX_ROWS];
    for (size_t row = 0; row < t->sample->rows; row++) {
        if (weight(t, row) == 0) {
            continue;
        }
        int cell = 0;
        while (cell < t->occupied && !same_cell(t->sample, set, size, row, examples[cell])) {
            cell++;
        }
        examples[cell] = row;
        t->occupied += cell == t->occupied;
        t->cell_of[row] = cell;
        t->n += weight(t, row);
        t->counts[cell] += weight(t, row);
        for (int u = 0; u < t->k; u++) {
            t->means[cell][u] +=
                (t->numbers[u][row] - t->means[cell][u]) * weight(t, row) / t->counts[cell];
        }
    }
}

/* From the definition for two cells, and then by Kontkanen and Myllymäki's recurrence. */
static real regret(int n, int cells) {
    real before = 1;
    real sum = 0;
    for (int h = 0; h <= n; h++) {
        sum += expl(lgammal(n + 1) - lgammal(h + 1) - lgammal(n - h + 1)) * powl((real)h / n, h) *
               powl((real)(n - h) / n, n - h);
    }
    for (int fewer = 1; fewer + 2 <= cells; fewer++) {
        real next = sum + before * n / fewer;
        before = sum;
        sum = next;
    }
    return cells == 1 ? 0 : logl(sum);
}

static real discrete_fit(const table *t) {
    real lambda = t->lambda;
    real alpha = t->n + t->cells * lambda;
    real fit = 0;
    for (int i = 0; i < t->occupied; i++) {
        real count = t->counts[i];
        if (is_entropy(t)) {
            fit += t->n * (count + lambda) / alpha *
                   (digamma(count + lambda + 1) - digamma(alpha + 1));
        } else if (is(t, "bayes")) {
            fit += lgammal(count + lambda) - lgammal(lambda);
        } else {
            fit += count * logl(count / t->n);
        }
    }
    if (is_entropy(t)) {
        return fit + (t->cells - t->occupied) * t->n * lambda / alpha *
                         (digamma(lambda + 1) - digamma(alpha + 1));
    }
    if (is(t, "bayes")) {
        return fit + lgammal(t->cells * lambda) - lgammal(alpha);
    }
    return is(t, "qnml") ? fit - regret((int)t->n, (int)t->cells) : fit;
}

/* By Gaussian elimination. */
static real log_determinant(real matrix[][MAX_K], int k) {
    real logarithm = 0;
    for (int j = 0; j < k; j++) {
        logarithm += logl(matrix[j][j]);
        for (int i = j + 1; i < k; i++) {
            for (int m = k - 1; m >= j; m--) {
                matrix[i][m] -= matrix[i][j] / matrix[j][j] * matrix[j][m];
            }
        }
    }
    return logarithm;
}

/* Adds Σ w_i (x̄_i − m)(x̄_i − m)ᵀ, where m is the mean of the x̄_i, and returns Σ w_i. */
static real add_between_cells(const table *t, const real *weights, real sums[][MAX_K]) {
    real total = 0;
    real grand[MAX_K] = {0};
    for (int i = 0; i < t->occupied; i++) {
        total += weights[i];
        for (int u = 0; u < t->k; u++) {
            grand[u] += (t->means[i][u] - grand[u]) * weights[i] / total;
        }
    }
    for (int i = 0; i < t->occupied; i++) {
        for (int u = 0; u < t->k; u++) {
            for (int v = 0; v < t->k; v++) {
                sums[u][v] +=
                    weights[i] * (t->means[i][u] - grand[u]) * (t->means[i][v] - grand[v]);
            }
        }
    }
    return total;
}

static real bayes_fit(const table *t, real sums[][MAX_K]) {
    real degrees_of_freedom = t->n - 1;
    real a = (3 + t->k - 1) / 2.0L;
    real b = a + degrees_of_freedom / 2;
    real between[MAX_K][MAX_K] = {{0}};
    add_between_cells(t, t->counts, between);
    real fit = -degrees_of_freedom * t->k / 2 * logl(M_PIl);
    for (int u = 0; u < t->k; u++) {
        real prior = (sums[u][u] + between[u][u]) / degrees_of_freedom;
        sums[u][u] += prior;
        fit += lgammal(b - u / 2.0L) - lgammal(a - u / 2.0L) + a * logl(prior);
    }
    real shrunk[MAX_ROWS];
    for (int i = 0; i < t->occupied; i++) {
        shrunk[i] = t->counts[i] * t->lambda / (t->counts[i] + t->lambda);
        fit -= t->k / 2.0L * logl(1 + t->counts[i] / t->lambda);
    }
    fit -= t->k / 2.0L * logl(add_between_cells(t, shrunk, sums) / t->n);
    return fit - b * log_determinant(sums, t->k);
}

static real continuous_fit(const table *t) {
    real sums[MAX_K][MAX_K] = {{0}};
    for (size_t row = 0; row < t->sample->rows; row++) {
        const real *mean = t->means[t->cell_of[row]];
        for (int u = 0; u < t->k; u++) {
            for (int v = 0; v < t->k; v++) {
                sums[u][v] += weight(t, row) * (t->numbers[u][row] - mean[u]) *
                              (t->numbers[v][row] - mean[v]);
            }
        }
    }
    if (is(t, "bayes")) {
        return bayes_fit(t, sums);
    }
    real bracket = log_determinant(sums, t->k);
    for (int i = 0; i < t->k; i++) {
        bracket += is_entropy(t) ? 1 + logl(M_PIl) - digamma((t->n - t->occupied - i) / 2)
                                 : 1 + logl(2 * M_PIl) - logl(t->n);
    }
    return -t->n / 2 * bracket;
}

static real cost(const table *t) {
    if (is_entropy(t)) {
        return isnan(t->sample->settings.cost) ? logl(logl(t->n)) : t->sample->settings.cost;
    }
    return is(t, "bic") || is(t, "ebic") ? logl(t->n) / 2 : is(t, "aic");
}

double brute_force_score(const synthetic *sample, const uint16_t *set, int size) {
    require(sample->rows <= MAX_ROWS);
    table *t = calloc(1, sizeof *t);
    require(t);
    t->sample = sample;
    t->cells = 1;
    for (int i = 0; i < size; i++) {
        if (sample->values[set[i]]) {
            require(t->k < MAX_K);
            t->numbers[t->k++] = sample->values[set[i]];
        } else {
            t->cells *= sample->variables[set[i]].levels;
        }
    }
    real ess = isnan(sample->settings.ess) ? 1 : sample->settings.ess;
    t->lambda = sample->settings.jeffreys ? 0.5 : ess / t->cells;
    group_rows(t, set, size);
    real parameters = t->cells - 1 + t->k * (t->k + 1) / 2.0L + t->k * (t->cells - 1);
    real score = discrete_fit(t) + continuous_fit(t) - cost(t) * parameters;
    free(t);
    return (double)score;
}
