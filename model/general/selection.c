/* Minimises F = (tr(R K) − log|K|)/2 over the entries of K on the edges and half of each diagonal
 * entry. The gradient is then R − K⁻¹ at those places, and the Hessian is the Fisher information.
 *
 * The method is limited-memory BFGS. Its first guess at the inverse Hessian is G ↦ K G K, which is
 * exact for a complete graph and costs little. Whenever the steps have cost as much as factorising
 * the true Hessian would, that takes its place. So small or ill-conditioned problems get Newton's
 * method, and large ones never form the matrix. */
#include "model/general/selection.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "graph/adjacency.h"
#include "model/general/information.h"
#include "model/general/sparse_factor.h"

enum {
    HISTORY = 12,
    MAX_STEPS = 2000,
    MAX_HALVINGS = 60,
    VECTORS = 6 + 2 * HISTORY
};

typedef struct solver {
    chd_selection *problem;
    size_t p, count;
    chd_sparse_factor factor;
    chd_adjacency graph;
    size_t *parameter; /* of each entry of graph.neighbours */
    chd_edge *pairs;

    double *vectors; /* holds the next eight */
    double *gradient, *direction, *trial, *fitted, *copy, *row, *steps, *changes;
    double curvatures[HISTORY];
    int steps_taken; /* since the history was last forgotten */

    double objective, rounding; /* F, and a bound on its error */
    double *hessian; /* the factor, and then room for K⁻¹; NULL until it is first wanted */
    bool has_hessian;
    double step_work, work_at_hessian;
} solver;

static double dot(const double *x, const double *y, size_t count) {
    double sums[2] = {0, count % 2 ? x[count - 1] * y[count - 1] : 0};
    for (size_t i = 0; i + 1 < count; i += 2) {
        sums[0] += x[i] * y[i];
        sums[1] += x[i + 1] * y[i + 1];
    }
    return sums[0] + sums[1];
}

static void add_multiple(double *restrict y, double scale, const double *restrict x, size_t count) {
    for (size_t i = 0; i < count; i++) {
        y[i] += scale * x[i];
    }
}

/* Adds scale times row v of a matrix to a dense row. */
static void add_row(const solver *self, const double *matrix, size_t v, double scale, double *row) {
    row[v] += scale * matrix[v];
    for (size_t i = self->graph.first[v]; i < self->graph.first[v + 1]; i++) {
        row[self->graph.neighbours[i]] += scale * matrix[self->parameter[i]];
    }
}

static double row_product(const solver *self, const double *matrix, size_t v, const double *row) {
    double sum = matrix[v] * row[v];
    for (size_t i = self->graph.first[v]; i < self->graph.first[v + 1]; i++) {
        sum += matrix[self->parameter[i]] * row[self->graph.neighbours[i]];
    }
    return sum;
}

/* Replaces G by K G K on the graph, a row at a time. */
static void sandwich(solver *self, double *matrix) {
    const chd_adjacency *graph = &self->graph;
    const double *precision = self->problem->precision;
    const double *middle = memcpy(self->copy, matrix, self->count * sizeof *matrix);
    for (size_t u = 0; u < self->p; u++) {
        memset(self->row, 0, self->p * sizeof *self->row);
        add_row(self, middle, u, precision[u], self->row);
        for (size_t i = graph->first[u]; i < graph->first[u + 1]; i++) {
            add_row(self, middle, graph->neighbours[i], precision[self->parameter[i]], self->row);
        }
        matrix[u] = row_product(self, precision, u, self->row) / 2;
        for (size_t i = graph->first[u]; i < graph->first[u + 1]; i++) {
            if (graph->neighbours[i] > u) {
                matrix[self->parameter[i]] =
                    row_product(self, precision, graph->neighbours[i], self->row);
            }
        }
    }
}

/* The two-loop recursion (Nocedal 1980). The step goes against the direction. */
static void find_direction(solver *self) {
    size_t count = self->count;
    double *direction = memcpy(self->direction, self->gradient, count * sizeof *direction);
    double weights[HISTORY] = {0};
    int oldest = self->steps_taken > HISTORY ? self->steps_taken - HISTORY : 0;
    for (int step = self->steps_taken - 1; step >= oldest; step--) {
        int i = step % HISTORY;
        weights[i] = dot(self->steps + i * count, direction, count) / self->curvatures[i];
        add_multiple(direction, -weights[i], self->changes + i * count, count);
    }
    if (self->has_hessian) {
        chd_cholesky_solve((int)count, self->hessian, 1, direction);
        self->problem->work += (double)(count * count);
    } else {
        sandwich(self, direction);
    }
    for (int step = oldest; step < self->steps_taken; step++) {
        int i = step % HISTORY;
        double weight = dot(self->changes + i * count, direction, count) / self->curvatures[i];
        add_multiple(direction, weights[i] - weight, self->steps + i * count, count);
    }
}

/* tr(R M) */
static double trace_with(const solver *self, const double *matrix) {
    double trace = 0;
    for (size_t a = 0; a < self->count; a++) {
        trace += (a < self->p ? 1 : 2) * matrix[a] * self->problem->correlations[a];
    }
    return trace;
}

/* F at `trial`, which is +∞ outside the positive definite cone. */
static double evaluate_trial(solver *self) {
    self->problem->work += self->factor.work / 3;
    return (trace_with(self, self->trial) - chd_sparse_factorise(&self->factor, self->trial)) / 2;
}

/* Moves to `trial`, which was the last to be evaluated, and notes the change in the gradient. */
static void accept_trial(solver *self, double objective, double *change) {
    chd_sparse_invert(&self->factor, self->fitted);
    self->objective = objective;
    self->rounding = 0;
    for (size_t a = 0; a < self->count; a++) {
        double gradient = self->problem->correlations[a] - self->fitted[a];
        change[a] = gradient - self->gradient[a];
        self->gradient[a] = gradient;
        self->problem->precision[a] = self->trial[a];
        self->rounding += 8 * DBL_EPSILON * fabs(self->trial[a]);
    }
    self->problem->work += self->step_work;
}

/* Halves the step until F falls by a part of what the slope promises. */
static bool take_step(solver *self, double slope) {
    size_t slot = (size_t)(self->steps_taken % HISTORY);
    double *step = self->steps + slot * self->count, *change = self->changes + slot * self->count;
    for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
        double length = ldexp(1, -halvings);
        for (size_t a = 0; a < self->count; a++) {
            step[a] = -length * self->direction[a];
            self->trial[a] = self->problem->precision[a] + (a < self->p ? 2 : 1) * step[a];
        }
        double objective = evaluate_trial(self);
        if (objective <= self->objective - 0.01 * length * slope + self->rounding) {
            accept_trial(self, objective, change);
            self->curvatures[slot] = dot(step, change, self->count);
            self->steps_taken = self->curvatures[slot] > 0 ? self->steps_taken + 1 : 0;
            return true;
        }
    }
    return false;
}

static chd_status renew_hessian_if_due(solver *self) {
    chd_selection *problem = self->problem;
    size_t count = self->count;
    double work = chd_information_work(problem->vertices, count);
    if (count > CHD_MAX_INFORMATION || problem->work - self->work_at_hessian < work) {
        return CHD_OK;
    }
    if (!self->hessian) {
        self->hessian = malloc((count * count + self->p * self->p + 1) * sizeof *self->hessian);
    }
    if (!self->hessian) {
        return CHD_ERROR_MEMORY;
    }
    double *covariance = self->hessian + count * count;
    self->has_hessian =
        chd_dense_covariance(problem->vertices, problem->edges, problem->precision, covariance) &&
        chd_factorise_information(problem->vertices, covariance, self->pairs, count, self->hessian);
    self->steps_taken = self->has_hessian ? 0 : self->steps_taken;
    self->work_at_hessian = problem->work += work;
    return CHD_OK;
}

/* Where the likelihood has no maximum, K grows without bound. */
static bool has_diverged(const solver *self) {
    for (size_t v = 0; v < self->p; v++) {
        if (self->problem->precision[v] * self->problem->min_residual > 1) {
            return true;
        }
    }
    return false;
}

static chd_status minimise(solver *self) {
    chd_selection *problem = self->problem;
    memcpy(self->trial, problem->precision, self->count * sizeof *self->trial);
    double objective = evaluate_trial(self), slope = INFINITY;
    if (!isfinite(objective)) {
        return CHD_OK;
    }
    accept_trial(self, objective, self->copy);
    for (int step = 0; step < MAX_STEPS; step++) {
        if (problem->timer && !chd_timer_allows(problem->timer, problem->worker) &&
            problem->timer->cancelled) {
            return CHD_ERROR_CANCELLED;
        }
        if (renew_hessian_if_due(self) != CHD_OK) {
            return CHD_ERROR_MEMORY;
        }
        find_direction(self);
        slope = dot(self->gradient, self->direction, self->count);
        if (slope <= fmax(problem->tolerance, self->rounding * self->rounding) ||
            !take_step(self, slope) || has_diverged(self)) {
            break;
        }
    }
    /* At the estimate tr(R K) = p. That also shows up a slope that is small only because rounding
     * has spoiled the Hessian. The form of the result is wrong only to second order short of the
     * estimate. */
    bool has_converged = slope <= fmax(problem->tolerance, self->rounding) &&
                         fabs(trace_with(self, problem->precision) - (double)self->p) < 0.01;
    if (has_converged && !has_diverged(self)) {
        problem->log_determinant = 2 * self->objective - (double)self->p;
    }
    return CHD_OK;
}

static void lay_out(solver *self) {
    double **vectors[] = {&self->gradient, &self->direction, &self->trial, &self->fitted,
                          &self->copy,     &self->row,       &self->steps};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        *vectors[i] = self->vectors + i * self->count;
    }
    self->changes = self->steps + HISTORY * self->count;
    self->step_work = self->factor.work * 2 / 3 + 3.0 * HISTORY * (double)self->count;
    for (size_t u = 0; u < self->p; u++) {
        for (size_t i = self->graph.first[u]; i < self->graph.first[u + 1]; i++) {
            self->parameter[i] =
                self->p + chd_edges_find(&self->graph.edges, (int)u, self->graph.neighbours[i]);
            self->step_work += 2 * (double)(self->graph.first[u + 1] - self->graph.first[u]);
        }
    }
}

chd_status chd_select_covariance(chd_selection *selection) {
    size_t p = (size_t)selection->vertices, count = p + selection->edges->count;
    solver self = {selection,
                   p,
                   count,
                   .parameter = calloc(2 * count, sizeof(size_t)),
                   .pairs = chd_parameter_pairs(selection->vertices, selection->edges),
                   .vectors = calloc(VECTORS * count, sizeof(double)),
                   .work_at_hessian = selection->work};
    selection->log_determinant = -INFINITY;
    chd_status status = self.parameter && self.pairs && self.vectors ? CHD_OK : CHD_ERROR_MEMORY;
    status =
        status ? status : chd_adjacency_init(&self.graph, selection->vertices, selection->edges);
    status = status ? status
                    : chd_sparse_factor_init(&self.factor, selection->vertices, selection->edges);
    if (!status) {
        lay_out(&self);
        chd_serial_blas_begin();
        status = minimise(&self);
        chd_serial_blas_end();
    }
    chd_adjacency_clear(&self.graph);
    chd_sparse_factor_clear(&self.factor);
    free(self.parameter);
    free(self.pairs);
    free(self.vectors);
    free(self.hessian);
    return status;
}

chd_status chd_select_within_limits(chd_selection *selection, chd_limits *limits) {
    if (!limits || !limits->reporter) {
        return chd_select_covariance(selection);
    }
    chd_timer timer;
    chd_timer_start(&timer, 0, limits->reporter->on_progress, limits->reporter->progress_user);
    timer.stage = limits->stage;
    timer.done = limits->done;
    selection->timer = &timer;
    chd_status status = chd_select_covariance(selection);
    selection->timer = NULL;
    limits->is_cancelled |= status == CHD_ERROR_CANCELLED;
    return status;
}
