/* Plain EM crawls when most of the information is missing, so each two steps are extrapolated
 * (SQUAREM; Varadhan and Roland 2008). A jump that lowers the likelihood is not taken. */
#include "model/missing/normal.h"

#include <stdlib.h>
#include <string.h>

#include "model/missing/overlap.h"

enum {
    MAX_CYCLES = 200,
    JUMP_GROWTH = 4 /* of the longest jump allowed, each time that it is taken */
};

/* From experiment: four times this ridge hides the edges of hubs, and none lets the fit go
 * singular. */
static const double ridge_factor = 0.05, saturated_tolerance = 0.5;

typedef struct run {
    chd_normal_em *em;
    const chd_edges *graph;
    chd_limits limits;
    chd_timer timer;
    double max_jump;
} run;

chd_status chd_normal_em_init(chd_reporter *reporter, const chd_data *observed, chd_normal_em *em) {
    *em = (chd_normal_em){.observed = observed};
    chd_limits limits = {reporter, "imputing", .done = NAN};
    chd_status status = chd_normal_rows_init(&limits, observed, 0, &em->rows);
    if (status) {
        return status;
    }
    size_t width = (size_t)em->rows.size + 1;
    em->entries = width * width;
    status = chd_normal_fit_init(&em->fit, observed->count, em->rows.size - observed->count,
                                 observed->n);
    em->moments = calloc(em->entries, sizeof *em->moments);
    for (int i = 0; i < 3; i++) {
        em->steps[i] = calloc(em->entries, sizeof(double));
        status = em->steps[i] && em->moments ? status : CHD_ERROR_MEMORY;
    }
    for (size_t c = 0; c < width && !status; c++) {
        em->fit.joint.matrix[c * width + c] = c + 1 < width;
    }
    return status ? status
                  : chd_expect_moments(&limits, &em->rows, &em->fit.joint, em->moments,
                                       &em->log_likelihood);
}

void chd_normal_em_clear(chd_normal_em *em) {
    chd_normal_rows_clear(&em->rows);
    chd_normal_fit_clear(&em->fit);
    free(em->moments);
    for (int i = 0; i < 3; i++) {
        free(em->steps[i]);
    }
    *em = (chd_normal_em){0};
}

/* The log-likelihood is that of the fit to `from`, which may be the same array as `to`. */
static chd_status step(run *self, const double *from, double *to, double *log_likelihood) {
    chd_normal_em *em = self->em;
    chd_status status = chd_timer_allows(&self->timer, 0)
                            ? chd_maximise(&em->fit, from, self->graph, &self->timer)
                            : CHD_ERROR_CANCELLED;
    return status
               ? status
               : chd_expect_moments(&self->limits, &em->rows, &em->fit.joint, to, log_likelihood);
}

/* With r the first step and v the change from it to the second, the jump is 2 a r + a² v for
 * a = |r| / |v|. At a = 1 it ends where the second step did. */
static double extrapolate(const run *self, double *to) {
    const chd_normal_em *em = self->em;
    const double *start = em->moments, *one = em->steps[0], *two = em->steps[1];
    double rr = 0, vv = 0;
    for (size_t i = 0; i < em->entries; i++) {
        double r = one[i] - start[i], v = two[i] - one[i] - r;
        rr += r * r;
        vv += v * v;
    }
    double a = vv > 0 ? fmax(1, fmin(sqrt(rr / vv), self->max_jump)) : 1;
    for (size_t i = 0; i < em->entries; i++) {
        double r = one[i] - start[i], v = two[i] - one[i] - r;
        to[i] = start[i] + 2 * a * r + a * a * v;
    }
    return a;
}

static void move_to(chd_normal_em *em, int step_index) {
    double *old = em->moments;
    em->moments = em->steps[step_index];
    em->steps[step_index] = old;
}

/* Follows a first step with a second and a jump. */
static chd_status accelerate(run *self) {
    chd_normal_em *em = self->em;
    double plain = 0, jumped = 0;
    chd_status status = step(self, em->steps[0], em->steps[1], &plain);
    if (status) {
        return status;
    }
    double length = extrapolate(self, em->steps[2]);
    status = step(self, em->steps[2], em->steps[2], &jumped);
    bool is_taken = !status && jumped >= plain;
    self->max_jump = !is_taken                  ? fmax(2, length / JUMP_GROWTH)
                     : length == self->max_jump ? length * JUMP_GROWTH
                                                : self->max_jump;
    move_to(em, is_taken ? 2 : 1);
    return status == CHD_ERROR_DATA ? CHD_OK : status;
}

/* A likelihood with no maximum, as of a column that copies another, leads to singular moments. The
 * run then ends unconverged, on those that it began with. */
chd_status chd_run_normal_em(chd_reporter *reporter, chd_normal_em *em, const chd_edges *graph,
                             double tolerance) {
    double *start = malloc(em->entries * sizeof *start);
    if (!start) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(start, em->moments, em->entries * sizeof *start);
    run self = {em, graph, {reporter, "imputing", .done = NAN}, .max_jump = JUMP_GROWTH};
    chd_timer_start(&self.timer, 0, reporter->on_progress, reporter->progress_user);
    self.timer.stage = "imputing";
    chd_status status = step(&self, em->moments, em->steps[0], &em->log_likelihood);
    em->has_converged = false;
    for (int cycle = 0; !status && !em->has_converged && cycle < MAX_CYCLES; cycle++) {
        double before = em->log_likelihood;
        status = accelerate(&self);
        status = status ? status : step(&self, em->moments, em->steps[0], &em->log_likelihood);
        em->has_converged = !status && em->log_likelihood < before + tolerance;
    }
    if (status == CHD_ERROR_DATA) {
        memcpy(em->moments, start, em->entries * sizeof *start);
        status = step(&self, em->moments, em->steps[0], &em->log_likelihood);
    }
    free(start);
    return status;
}

chd_status chd_run_saturated_em(chd_reporter *reporter, chd_normal_em *em) {
    double rows = fmax(1, em->rows.n * chd_mean_overlap(em->observed));
    em->fit.ridge = ridge_factor * em->fit.variables / rows;
    return chd_run_normal_em(reporter, em, NULL, saturated_tolerance);
}

chd_status chd_normal_log_likelihood(chd_normal_em *em, const chd_edges *graph,
                                     double *log_likelihood) {
    chd_limits limits = {0};
    chd_status status = chd_maximise(&em->fit, em->moments, graph, NULL);
    status = status ? status
                    : chd_expect_moments(&limits, &em->rows, &em->fit.joint, em->steps[0],
                                         log_likelihood);
    if (status || em->fit.regressors == 0) {
        return status;
    }
    chd_normal_rows rows;
    double marginal = 0;
    status = chd_normal_rows_init(&limits, em->observed, em->observed->count, &rows);
    status = status
                 ? status
                 : chd_expect_moments(&limits, &rows, &em->fit.marginal, em->steps[0], &marginal);
    chd_normal_rows_clear(&rows);
    *log_likelihood -= marginal;
    return status;
}

static void fill_covariance(const chd_normal_em *em, size_t count, double *covariance) {
    size_t width = (size_t)em->rows.size + 1;
    const double *means = em->moments + (width - 1) * width, *scales = em->rows.scales;
    for (size_t u = 0; u < count; u++) {
        for (size_t v = 0; v < count; v++) {
            covariance[u * count + v] = (em->moments[u * width + v] - means[u] * means[v]) *
                                        (scales[u] * scales[v]) * em->rows.n / (em->rows.n - 1);
        }
    }
}

chd_status chd_expected_data(const chd_normal_em *em, chd_data *completed) {
    size_t p = (size_t)em->observed->count, size = (size_t)em->rows.size;
    size_t joint = em->observed->regressor_count ? size : 0;
    if (!completed->covariance) {
        *completed = *em->observed;
        completed->layout = CHD_LAYOUT_MATRIX;
        completed->rows = completed->missing_cells = 0;
        completed->weights = NULL;
        completed->covariance = calloc(p * p, sizeof(double));
        completed->joint_covariance = calloc(joint * joint + 1, sizeof(double));
        completed->joint_means = calloc(size, sizeof(double));
    }
    if (!completed->covariance || !completed->joint_covariance || !completed->joint_means) {
        return CHD_ERROR_MEMORY;
    }
    fill_covariance(em, p, completed->covariance);
    fill_covariance(em, joint, completed->joint_covariance);
    for (size_t c = 0; c < size; c++) {
        completed->joint_means[c] =
            em->rows.origins[c] + em->rows.scales[c] * em->moments[size * (size + 1) + c];
    }
    return CHD_OK;
}

void chd_expected_data_clear(chd_data *completed) {
    free(completed->covariance);
    free(completed->joint_covariance);
    free(completed->joint_means);
    *completed = (chd_data){0};
}
