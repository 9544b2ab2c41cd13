/* With H = UᵀU the information of the graph's parameters, h that between them and the absent pairs,
 * and Z = U⁻ᵀ h, the swept matrix has the blocks
 *
 *     −H⁻¹      U⁻¹ Z
 *       ·       H[absent] − Zᵀ Z
 *
 * The edges that may be flipped come last in H, so their rows need only the last block of U. */
#include "model/general/quadratic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "model/general/information.h"

enum {
    PANEL = 256 /* absent pairs at a time, between looks at the timer */
};

chd_status chd_quadratic_init(chd_quadratic *model, int size, int max_sweeps) {
    size_t count = (size_t)size, sweeps = (size_t)max_sweeps;
    double *block = malloc(((count + 2) * (count + sweeps) + 1) * sizeof *block);
    *model = (chd_quadratic){.matrix = block, .max_sweeps = max_sweeps};
    if (!block) {
        return CHD_ERROR_MEMORY;
    }
    model->diagonal = block + count * count;
    model->slopes = model->diagonal + count;
    model->sweeps = model->slopes + count;
    model->pivots = model->sweeps + count * sweeps;
    model->weights = model->pivots + sweeps;
    return CHD_OK;
}

void chd_quadratic_clear(chd_quadratic *model) {
    free(model->matrix);
    *model = (chd_quadratic){0};
}

typedef struct expanding {
    const chd_expansion *at;
    int variables;
    size_t count; /* of the graph's parameters */
    chd_edge *parameters;
    double *covariance, *factor, *corner, *solved; /* Σ, U, its last block, and Zᵀ */
} expanding;

static void order_parameters(const expanding *job, chd_quadratic *model) {
    const chd_expansion *at = job->at;
    chd_edge *edges = job->parameters + job->variables;
    for (int i = 0; i < at->present; i++) {
        ptrdiff_t e = chd_edges_find(at->edges, at->pairs[i].u, at->pairs[i].v);
        model->slopes[i] = at->precision[job->variables + e];
        edges[e].v = edges[e].u;
    }
    size_t fixed = 0;
    for (size_t e = 0; e < at->edges->count; e++) {
        edges[fixed] = edges[e];
        fixed += edges[e].u != edges[e].v;
    }
    memcpy(edges + fixed, at->pairs, (size_t)at->present * sizeof *edges);
}

/* Fills the lower triangle in the rows of some absent pairs. */
static void expand_panel(const expanding *job, int first, int height, chd_quadratic *model) {
    const chd_edge *absent = job->at->pairs + job->at->present;
    size_t size = (size_t)model->size, present = (size_t)job->at->present;
    double *solved = job->solved + first * job->count,
           *rows = model->matrix + (present + first) * size;
    for (int i = 0; i < height; i++) {
        chd_information_row(job->variables, job->covariance, absent[first + i], job->parameters,
                            job->count, solved + i * job->count);
    }
    chd_triangular_solve((int)job->count, job->factor, true, height, solved, (int)job->count);
    chd_multiply_transposed(height, first + height, (int)job->count, solved, job->solved,
                            rows + present, model->size);
    for (int i = 0; i < height; i++) {
        chd_edge pair = absent[first + i];
        double *row = rows + i * size, *own = model->diagonal;
        memcpy(row, solved + (i + 1) * job->count - present, present * sizeof *row);
        chd_information_row(job->variables, job->covariance, pair, absent, (size_t)first + i + 1,
                            own);
        for (int j = 0; j <= first + i; j++) {
            row[present + j] = own[j] - row[present + j];
        }
        model->slopes[present + first + i] =
            job->covariance[(size_t)pair.u * job->variables + pair.v] -
            chd_statistics_correlation(job->at->statistics, pair.u, pair.v);
    }
    chd_triangular_solve((int)present, job->corner, false, height, rows, model->size);
}

static chd_status expand(const expanding *job, chd_quadratic *model) {
    const chd_expansion *at = job->at;
    size_t size = (size_t)model->size, present = (size_t)at->present, fixed = job->count - present;
    order_parameters(job, model);
    if (!chd_dense_covariance(job->variables, at->edges, at->precision, job->covariance) ||
        !chd_factorise_information(job->variables, job->covariance, job->parameters, job->count,
                                   job->factor)) {
        return CHD_ERROR_LIMIT;
    }
    for (size_t i = 0; i < present; i++) {
        memcpy(job->corner + i * present + i, job->factor + (fixed + i) * (job->count + 1),
               (present - i) * sizeof(double));
    }
    for (int first = 0; first < at->absent; first += PANEL) {
        if (!chd_timer_allows(at->timer, 0)) {
            return CHD_ERROR_CANCELLED;
        }
        expand_panel(job, first, at->absent - first < PANEL ? at->absent - first : PANEL, model);
    }
    chd_cholesky_invert(at->present, job->corner);
    for (size_t i = 0; i < size; i++) {
        double *row = model->matrix + i * size;
        for (size_t j = 0; j <= i; j++) {
            model->matrix[j * size + i] = row[j] =
                i < present ? -job->corner[j * present + i] : row[j];
        }
        /* Rounding may leave nothing of a pair that the edges all but determine. */
        model->diagonal[i] = i < present || row[i] > 0 ? row[i] : INFINITY;
    }
    return CHD_OK;
}

chd_status chd_quadratic_expand(chd_quadratic *model, const chd_expansion *expansion) {
    int variables = chd_statistics_variables(expansion->statistics);
    size_t p = (size_t)variables, count = p + expansion->edges->count;
    size_t present = (size_t)expansion->present, absent = (size_t)expansion->absent;
    expanding job = {expansion, variables, count, chd_parameter_pairs(variables, expansion->edges),
                     .covariance = malloc((p * p + count * (count + absent) + present * present) *
                                          sizeof(double))};
    chd_status status = CHD_ERROR_MEMORY;
    if (job.parameters && job.covariance) {
        job.factor = job.covariance + p * p;
        job.corner = job.factor + count * count;
        job.solved = job.corner + present * present;
        model->size = expansion->present + expansion->absent;
        model->sweep_count = 0;
        status = expand(&job, model);
    }
    free(job.parameters);
    free(job.covariance);
    return status;
}

double chd_expansion_work(int variables, size_t edges, int present, int absent) {
    double m = variables + (double)edges, a = present, c = absent;
    return chd_information_work(variables, variables + edges) + 5 * (a + c) * (a + c) + 3 * m * c +
           (m * c * (m + c) + a * a * (a + c)) / 35;
}

void chd_quadratic_restrict(const chd_quadratic *whole, const int *pairs, int count,
                            double *scratch, chd_quadratic *part) {
    size_t size = (size_t)count, sweeps = (size_t)whole->sweep_count;
    double *scaled = scratch + size * sweeps;
    for (size_t t = 0; t < sweeps; t++) {
        for (size_t i = 0; i < size; i++) {
            scratch[i * sweeps + t] = whole->sweeps[t * whole->size + pairs[i]];
            scaled[i * sweeps + t] = scratch[i * sweeps + t] / whole->pivots[t];
        }
    }
    chd_multiply_transposed(count, count, whole->sweep_count, scratch, scaled, part->matrix, count);
    for (size_t i = 0; i < size; i++) {
        const double *row = whole->matrix + (size_t)pairs[i] * whole->size;
        for (size_t j = 0; j < size; j++) {
            part->matrix[i * size + j] = row[pairs[j]] - part->matrix[i * size + j];
        }
        part->diagonal[i] = whole->diagonal[pairs[i]];
        part->slopes[i] = whole->slopes[pairs[i]];
    }
    part->size = count;
    part->sweep_count = 0;
}

/* With d the pivot, the pair's own row is to be divided by |d|. Taking d − sign(d) for its entry in
 * the sweep does that. */
void chd_quadratic_flip(chd_quadratic *model, int pair) {
    size_t size = (size_t)model->size, count = (size_t)model->sweep_count;
    double *column =
        memcpy(model->sweeps + count * size, model->matrix + pair * size, size * sizeof *column);
    for (size_t t = 0; t < count; t++) {
        model->weights[t] = model->sweeps[t * size + pair] / model->pivots[t];
    }
    chd_subtract_combination(model->sweep_count, model->size, model->sweeps, model->weights,
                             column);
    double pivot = model->diagonal[pair], slope = model->slopes[pair], inverse = 1 / pivot;
    for (size_t i = 0; i < size; i++) {
        double factor = column[i] * inverse;
        model->diagonal[i] -= factor * column[i];
        model->slopes[i] -= factor * slope;
    }
    column[pair] = pivot - copysign(1, pivot);
    model->diagonal[pair] = -inverse;
    model->slopes[pair] = slope * fabs(inverse);
    model->pivots[model->sweep_count++] = pivot;
}
