/* Write A ⊗ A for the information that model/general/information.h makes of a covariance A. A row
 * whose missing values have the conditional covariance C gives (Σ − C) ⊗ (Σ − C). With C̄ the mean
 * of C, the rows together give
 *
 *     n (Σ − C̄) ⊗ (Σ − C̄)  −  n C̄ ⊗ C̄  +  Σ over rows of C ⊗ C
 *
 * and the last term concerns only pairs with both ends missing. Missing regressors are left out of
 * account, which overstates the information a little. */
#include "model/missing/curvature.h"

#include <stdlib.h>

#include "model/general/information.h"

/* A parameter whose information, given the others, is less than this many observations' worth is
 * taken as not identified. */
static const double min_information = 1e-6;

typedef struct expansion {
    chd_normal_em *em;
    const chd_edge *pairs;
    chd_curvature *model;
    chd_limits limits;
    double *unseen, *seen; /* C̄ and Σ − C̄ */
    double *line;
    int *places;      /* of each variable among the row's missing ones, or −1 */
    size_t *affected; /* the pairs with both ends missing */
    chd_edge *local;  /* those, by their places */
} expansion;

static void add_row(expansion *self, size_t row, int m) {
    const chd_normal_rows *rows = &self->em->rows;
    const int *missing = rows->missing + rows->first[row];
    size_t p = (size_t)self->em->fit.variables, width = self->model->count + 1, count = 0;
    double weight = rows->weights[row];
    for (int i = 0; i < m; i++) {
        self->places[missing[i]] = i;
        for (int j = 0; j < m; j++) {
            self->unseen[missing[i] * p + missing[j]] +=
                weight / rows->n * rows->covariance[(size_t)i * m + j];
        }
    }
    for (size_t e = 0; e < self->model->count; e++) {
        int u = self->places[self->pairs[e].u], v = self->places[self->pairs[e].v];
        if (u >= 0 && v >= 0) {
            self->affected[count] = e;
            self->local[count++] = (chd_edge){(uint16_t)u, (uint16_t)v};
        }
    }
    for (size_t i = 0; i < count; i++) {
        double *line = self->model->matrix + self->affected[i] * width;
        chd_information_row(m, rows->covariance, self->local[i], self->local, i + 1, self->line);
        for (size_t j = 0; j <= i; j++) {
            line[self->affected[j]] += weight * self->line[j];
        }
    }
    for (int i = 0; i < m; i++) {
        self->places[missing[i]] = -1;
    }
}

static chd_status add_rows(expansion *self) {
    chd_normal_rows *rows = &self->em->rows;
    int p = self->em->fit.variables;
    for (int v = 0; v < p; v++) {
        self->places[v] = -1;
    }
    chd_status status = CHD_OK;
    for (size_t row = 0; row < rows->count && !status; row++) {
        int m = 0;
        for (size_t i = rows->first[row]; i < rows->first[row + 1] && rows->missing[i] < p; i++) {
            m++;
        }
        if (m > 0 && isnan(chd_condition_row(rows, row, m, &self->em->fit.joint))) {
            return CHD_ERROR_DATA;
        }
        add_row(self, row, m);
        double work = (double)self->model->count * m / p;
        status = chd_count_arithmetic(&self->limits, work * work + 1000, NAN);
    }
    return status;
}

static void add_mean_terms(expansion *self, const double *covariance) {
    int p = self->em->fit.variables;
    size_t count = self->model->count, width = count + 1;
    double *matrix = self->model->matrix, *lost = self->line + count;
    for (size_t i = 0; i < (size_t)p * p; i++) {
        self->seen[i] = covariance[i] - self->unseen[i];
    }
    for (size_t e = 0; e < count; e++) {
        chd_information_row(p, self->seen, self->pairs[e], self->pairs, e + 1, self->line);
        chd_information_row(p, self->unseen, self->pairs[e], self->pairs, e + 1, lost);
        for (size_t f = 0; f <= e; f++) {
            matrix[e * width + f] += self->em->rows.n * (self->line[f] - lost[f]);
            matrix[f * width + e] = matrix[e * width + f];
        }
    }
}

/* The gradient is that of the expected complete data (Fisher's identity). With H times the present
 * entries added to it, sweeping gives the entries themselves, and not their changes. */
static void add_border(const expansion *self, const double *covariance, size_t free_count) {
    const chd_normal_fit *fit = &self->em->fit;
    size_t p = (size_t)fit->variables, stride = p + fit->regressors + 1, count = self->model->count;
    for (size_t e = 0; e < count; e++) {
        double *line = self->model->matrix + e * (count + 1);
        size_t entry = self->pairs[e].u * p + self->pairs[e].v;
        line[count] = fit->n * (covariance[entry] - fit->residuals[entry]);
        for (size_t f = 0; f < free_count; f++) {
            chd_edge pair = self->pairs[f];
            line[count] +=
                line[f] * fit->joint.matrix[pair.u * stride + pair.v] / (pair.u == pair.v ? 2 : 1);
        }
        self->model->matrix[count * (count + 1) + e] = line[count];
    }
}

static chd_status expand(expansion *self, const double *covariance, size_t free_count) {
    chd_curvature *model = self->model;
    chd_status status = add_rows(self);
    if (!status) {
        add_mean_terms(self, covariance);
        add_border(self, covariance, free_count);
    }
    for (size_t e = 0; e < free_count && !status; e++) {
        if (!(model->matrix[e * (model->count + 2)] > 0)) {
            return CHD_ERROR_DATA;
        }
        chd_curvature_flip(model, e);
        status =
            chd_count_arithmetic(&self->limits, (double)model->count * (double)model->count, NAN);
    }
    return status;
}

chd_status chd_expand_observed(chd_reporter *reporter, chd_normal_em *em, const double *covariance,
                               const chd_edge *pairs, size_t free_count, chd_curvature *model) {
    size_t p = (size_t)em->fit.variables, count = model->count;
    model->matrix = calloc((count + 1) * (count + 1), sizeof *model->matrix);
    expansion self = {em,
                      pairs,
                      model,
                      {reporter, "imputing", .done = NAN},
                      .unseen = calloc(p * p, sizeof(double)),
                      .seen = calloc(p * p, sizeof(double)),
                      .line = calloc(2 * count, sizeof(double)),
                      .places = calloc(p, sizeof(int)),
                      .affected = calloc(count, sizeof(size_t)),
                      .local = calloc(count, sizeof(chd_edge))};
    bool is_whole = model->matrix && self.unseen && self.seen && self.line && self.places &&
                    self.affected && self.local;
    chd_status status = is_whole ? expand(&self, covariance, free_count) : CHD_ERROR_MEMORY;
    free(self.unseen);
    free(self.seen);
    free(self.line);
    free(self.places);
    free(self.affected);
    free(self.local);
    return status;
}

double chd_curvature_gain(const chd_curvature *model, size_t i, size_t j) {
    size_t last = model->count;
    const double *first = model->matrix + i * (last + 1), *second = model->matrix + j * (last + 1);
    double ratio = i == j ? 0 : first[j] / first[i];
    double slope = second[last] - ratio * first[last], pivot = second[j] - ratio * first[j];
    bool is_identified = second[j] < 0 ? pivot < 0 : pivot > min_information;
    return is_identified ? slope * slope / (2 * pivot) : -INFINITY;
}

/* The same formulas sweep a pair in and out, since its pivot changes sign. */
void chd_curvature_flip(chd_curvature *model, size_t pair) {
    size_t width = model->count + 1;
    double *restrict own = model->matrix + pair * width, pivot = own[pair];
    for (size_t e = 0; e < width; e++) {
        if (e != pair) {
            double *restrict line = model->matrix + e * width, entry = own[e],
                             ratio = entry / pivot;
            for (size_t f = 0; f < width; f++) {
                line[f] -= ratio * own[f];
            }
            line[pair] = entry / fabs(pivot);
        }
    }
    for (size_t f = 0; f < width; f++) {
        own[f] /= fabs(pivot);
    }
    own[pair] = -1 / pivot;
}
