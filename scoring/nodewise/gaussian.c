/* A variable v with neighbours N keeps P = R[N,N]⁻¹, its coefficients β = P R[N,v], and the
 * proportion s of its variance that they leave. Its term is by_size[|N|] + weight · log s. */
#include "scoring/nodewise/gaussian.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/correlations.h"
#include "scoring/formula.h"
#include "scoring/sample.h"

/* Updates of an inverse lose about twice the digits that a factorisation does, so the test for a
 * singular set is stricter here. */
static const double min_updated_residual = 1e-7;

typedef struct regression {
    int count, capacity;
    double residual;      /* s; 0 if the regression is refused */
    double *coefficients; /* owns one block, which holds the next two as well */
    double *inverse;      /* with rows `capacity` apart */
    uint16_t *neighbours;
} regression;

typedef struct gaussian_nodewise {
    chd_nodewise base;
    chd_correlations correlations;
    int variables, max_neighbours;
    double weight, min_residual;
    double *by_size;
    regression *regressions;
    double *column, *slopes; /* of the latest newcomer w: R[N,w], and P R[N,w] */
} gaussian_nodewise;

/* What the neighbours leave of a newcomer's variance, and of its covariance with v. */
typedef struct newcomer {
    double variance, covariance;
} newcomer;

static newcomer regress_newcomer(gaussian_nodewise *self, int v, int w) {
    const regression *fit = &self->regressions[v];
    newcomer left = {chd_pair_correlation(&self->correlations, w, w),
                     chd_pair_correlation(&self->correlations, w, v)};
    double *restrict column = self->column, *restrict slopes = self->slopes;
    int k = fit->count;
    for (int i = 0; i < k; i++) {
        column[i] = chd_pair_correlation(&self->correlations, w, fit->neighbours[i]);
        left.covariance -= column[i] * fit->coefficients[i];
    }
    /* Four sums at a time, so that an addition need not wait for the last. The capacity is a
     * multiple of four, and the sums past k are not used. */
    for (int first = 0; first < k; first += 4) {
        double sums[4] = {0};
        for (int j = 0; j < k; j++) {
            const double *row = fit->inverse + (size_t)j * (size_t)fit->capacity + first;
            for (int i = 0; i < 4; i++) {
                sums[i] += row[i] * column[j];
            }
        }
        memcpy(slopes + first, sums, sizeof sums);
    }
    for (int i = 0; i < k; i++) {
        left.variance -= column[i] * slopes[i];
    }
    return left;
}

static int place_of(const regression *fit, int neighbour) {
    int place = 0;
    while (fit->neighbours[place] != neighbour) {
        place++;
    }
    return place;
}

static double gain(chd_nodewise *nodewise, int v, int out, int in) {
    gaussian_nodewise *self = (gaussian_nodewise *)nodewise;
    const regression *fit = &self->regressions[v];
    int count = fit->count + (in >= 0) - (out >= 0);
    if (count > self->max_neighbours) {
        return -INFINITY;
    }
    double residual = fit->residual;
    newcomer left = in >= 0 ? regress_newcomer(self, v, in) : (newcomer){1, 0};
    if (out >= 0) {
        int i = place_of(fit, out);
        double variance = 1 / fit->inverse[(size_t)i * ((size_t)fit->capacity + 1)];
        double slope = in >= 0 ? self->slopes[i] : 0;
        residual += fit->coefficients[i] * fit->coefficients[i] * variance;
        left.variance += slope * slope * variance;
        left.covariance += slope * fit->coefficients[i] * variance;
    }
    if (!(left.variance >= self->min_residual)) {
        return -INFINITY;
    }
    residual -= left.covariance * left.covariance / left.variance;
    if (!(residual >= self->min_residual)) {
        return -INFINITY;
    }
    return self->by_size[count] - self->by_size[fit->count] +
           self->weight * log(residual / fit->residual);
}

static chd_status grow(regression *fit) {
    size_t old = (size_t)fit->capacity, capacity = old + 4 * (1 + old / 8);
    double *block = calloc(capacity * (capacity + 2), sizeof *block);
    if (!block) {
        return CHD_ERROR_MEMORY;
    }
    uint16_t *neighbours = (uint16_t *)(block + capacity * (capacity + 1));
    for (size_t i = 0; i < old; i++) {
        block[i] = fit->coefficients[i];
        memcpy(block + capacity * (i + 1), fit->inverse + old * i, old * sizeof *block);
        neighbours[i] = fit->neighbours[i];
    }
    free(fit->coefficients);
    *fit =
        (regression){fit->count, (int)capacity, fit->residual, block, block + capacity, neighbours};
    return CHD_OK;
}

/* Borders the inverse. */
static chd_status add_neighbour(gaussian_nodewise *self, int v, int w) {
    regression *fit = &self->regressions[v];
    if (fit->count == fit->capacity && grow(fit) != CHD_OK) {
        return CHD_ERROR_MEMORY;
    }
    newcomer left = regress_newcomer(self, v, w);
    size_t k = (size_t)fit->count++, stride = (size_t)fit->capacity;
    double precision = 1 / left.variance, coefficient = left.covariance * precision;
    for (size_t i = 0; i < k; i++) {
        double *row = fit->inverse + i * stride, factor = self->slopes[i] * precision;
        for (size_t j = 0; j < k; j++) {
            row[j] += factor * self->slopes[j];
        }
        row[k] = fit->inverse[k * stride + i] = -factor;
        fit->coefficients[i] -= coefficient * self->slopes[i];
    }
    fit->inverse[k * stride + k] = precision;
    fit->coefficients[k] = coefficient;
    fit->neighbours[k] = (uint16_t)w;
    fit->residual -= coefficient * left.covariance;
    return CHD_OK;
}

/* Takes the Schur complement, and moves the last neighbour to the place that falls free. */
static void remove_neighbour(gaussian_nodewise *self, regression *fit, int w) {
    size_t place = (size_t)place_of(fit, w), last = (size_t)--fit->count;
    size_t stride = (size_t)fit->capacity;
    double *pivots =
        memcpy(self->column, fit->inverse + place * stride, (last + 1) * sizeof(double));
    double variance = 1 / pivots[place], coefficient = fit->coefficients[place];
    fit->residual += coefficient * coefficient * variance;
    for (size_t i = 0; i <= last; i++) {
        double *row = fit->inverse + i * stride, factor = pivots[i] * variance;
        for (size_t j = 0; j <= last; j++) {
            row[j] -= factor * pivots[j];
        }
        row[place] = row[last];
        fit->coefficients[i] -= factor * coefficient;
    }
    memmove(fit->inverse + place * stride, fit->inverse + last * stride, last * sizeof(double));
    fit->coefficients[place] = fit->coefficients[last];
    fit->neighbours[place] = fit->neighbours[last];
}

static chd_status change(chd_nodewise *nodewise, int v, int out, int in) {
    gaussian_nodewise *self = (gaussian_nodewise *)nodewise;
    if (out >= 0) {
        remove_neighbour(self, &self->regressions[v], out);
    }
    return in >= 0 ? add_neighbour(self, v, in) : CHD_OK;
}

static chd_status assign(chd_nodewise *nodewise, int v, const uint16_t *neighbours, int count) {
    gaussian_nodewise *self = (gaussian_nodewise *)nodewise;
    regression *fit = &self->regressions[v];
    fit->count = 0;
    fit->residual =
        count > self->max_neighbours ? 0 : chd_pair_correlation(&self->correlations, v, v);
    for (int i = 0; i < count && fit->residual > 0; i++) {
        if (add_neighbour(self, v, neighbours[i]) != CHD_OK) {
            return CHD_ERROR_MEMORY;
        }
        double variance = 1 / fit->inverse[(size_t)i * ((size_t)fit->capacity + 1)];
        if (!(variance >= self->min_residual && fit->residual >= self->min_residual)) {
            fit->residual = 0;
        }
    }
    return CHD_OK;
}

static double score(chd_nodewise *nodewise, int v) {
    const gaussian_nodewise *self = (const gaussian_nodewise *)nodewise;
    const regression *fit = &self->regressions[v];
    return fit->residual > 0 ? self->by_size[fit->count] + self->weight * log(fit->residual)
                             : -INFINITY;
}

static void release(chd_nodewise *nodewise) {
    gaussian_nodewise *self = (gaussian_nodewise *)nodewise;
    for (int v = 0; self->regressions && v < self->variables; v++) {
        free(self->regressions[v].coefficients);
    }
    chd_correlations_release(&self->correlations);
    free(self->regressions);
    free(self->by_size);
    free(self->column);
    free(self->slopes);
    free(self);
}

/* f(N + v) − f(N) − f(v). The log-determinants leave log s. */
static void tabulate_criterion(gaussian_nodewise *self, const chd_scorer *scorer) {
    double n = scorer->statistics->n, nu = scorer->statistics->degrees_of_freedom;
    chd_gaussian_terms single = scorer->formula->gaussian(n, nu, 1);
    self->weight = single.per_log_determinant;
    for (int k = 1; k <= self->max_neighbours; k++) {
        self->by_size[k] =
            scorer->formula->gaussian(n, nu - k, 1).constant - single.constant - k * scorer->cost;
    }
}

/* log Γ((n + k)/2) − log Γ((k + 1)/2) − k log n − ((n − 1)/2) log s (Leppä-aho and others 2017),
 * with ν + 1 for n, so that covariates are allowed for. */
static void tabulate_marginal(gaussian_nodewise *self, const chd_scorer *scorer) {
    double n = scorer->statistics->degrees_of_freedom + 1;
    self->weight = -(n - 1) / 2;
    for (int k = 1; k <= self->max_neighbours; k++) {
        self->by_size[k] = gsl_sf_lngamma((n + k) / 2) - gsl_sf_lngamma(n / 2) -
                           gsl_sf_lngamma((k + 1) / 2.0) + gsl_sf_lngamma(0.5) - k * log(n);
    }
}

int chd_max_gaussian_neighbours(const chd_statistics *statistics) {
    double means = fmax(1, statistics->n - statistics->degrees_of_freedom);
    double family = fmin(fmax(3, statistics->n / 2) - means, statistics->degrees_of_freedom);
    return (int)fmax(0, fmin(family, statistics->count) - 1);
}

chd_status chd_gaussian_nodewise_new(const chd_scorer *scorer, chd_nodewise_form form,
                                     chd_nodewise **nodewise) {
    static const chd_nodewise_methods methods = {assign, score, gain, change, release, NULL, NULL};
    const chd_statistics *statistics = scorer->statistics;
    gaussian_nodewise *self = malloc(sizeof *self);
    *nodewise = NULL;
    if (!self) {
        return CHD_ERROR_MEMORY;
    }
    int max_neighbours = chd_max_gaussian_neighbours(statistics);
    size_t room = (size_t)max_neighbours + 4;
    *self = (gaussian_nodewise){
        {&methods, .gain_cost = chd_statistics_are_wide(statistics) ? 4 : 1},
        .variables = statistics->count,
        .max_neighbours = max_neighbours,
        .min_residual = fmax(min_updated_residual, statistics->rounding_proportion),
        .by_size = calloc(room, sizeof(double)),
        .regressions = calloc((size_t)statistics->count, sizeof(regression)),
        .column = calloc(room, sizeof(double)),
        .slopes = calloc(room, sizeof(double)),
    };
    if (!self->by_size || !self->regressions || !self->column || !self->slopes ||
        chd_correlations_init(&self->correlations, &statistics->products, 1) != CHD_OK) {
        release(&self->base);
        return CHD_ERROR_MEMORY;
    }
    (form == CHD_NODEWISE_CRITERION ? tabulate_criterion : tabulate_marginal)(self, scorer);
    for (int v = 0; v < self->variables; v++) {
        self->regressions[v].residual = chd_pair_correlation(&self->correlations, v, v);
    }
    *nodewise = &self->base;
    return CHD_OK;
}
