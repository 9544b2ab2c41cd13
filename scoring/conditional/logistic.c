#include "scoring/conditional/logistic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "scoring/sample.h"

enum {
    MAX_ITERATIONS = 40
};

/* Coefficients have the prior N(0, 1/ridge), which keeps them finite when the predictors separate
 * the levels, and takes 0.005 nats from a coefficient of 1. */
static const double ridge = 0.01;

/* Of the gain that Newton's step foresees. That gain is added, so the error is far smaller. */
static const double tolerance = 0.02;

/* One that enters additively, with all that the loop over the rows needs of it. */
typedef struct predictor {
    const uint16_t *codes;
    const double *values;
    chd_moments moments;
    double scale; /* to variance 1 */
    chd_coded_variable coded;
    int first; /* its first column */
} predictor;

/* The coefficient of column i for the response's own column a is at i · classes + a. The first
 * `intercepts` columns mark the cells of the crossed predictors. */
typedef struct regression {
    const chd_logistic *logistic;
    int response;
    const uint16_t *additive;
    int count, intercepts, classes, size;
    bool is_grouped; /* the cases are the partition's cells, and not the rows */
    const predictor *predictors;
} regression;

/* The columns of one case that are not zero, ascending. */
typedef struct sparse_row {
    int count;
    int places[CHD_MAX_COEFFICIENTS + 1];
    double values[CHD_MAX_COEFFICIENTS + 1];
} sparse_row;

chd_status chd_logistic_init(chd_logistic *logistic, const chd_coding *coding) {
    logistic->coding = coding;
    logistic->cases = malloc((coding->statistics->rows + 1) * sizeof *logistic->cases);
    logistic->hessian = malloc(sizeof(double[CHD_MAX_COEFFICIENTS][CHD_MAX_COEFFICIENTS]));
    return logistic->cases && logistic->hessian
               ? chd_partition_init(&logistic->partition, coding->statistics)
               : CHD_ERROR_MEMORY;
}

void chd_logistic_release(chd_logistic *logistic) {
    chd_partition_release(&logistic->partition);
    free(logistic->cases);
    free(logistic->hessian);
}

static void gather(const regression *model, size_t row, sparse_row *x) {
    int count = 1;
    x->places[0] =
        model->intercepts > 1 ? (int)model->logistic->partition.cells[row] * model->classes : 0;
    x->values[0] = 1;
    for (const predictor *at = model->predictors; at < model->predictors + model->count; at++) {
        int column = at->codes ? chd_level_column(&at->coded, at->codes[row]) : 0;
        x->values[count] = at->codes ? 1 : chd_deviation(&at->moments, at->values[row]) * at->scale;
        x->places[count] = (at->first + column) * model->classes;
        count += column >= 0;
    }
    x->count = count;
}

/* Adds a case to the gradient and to the upper triangle of the information, and returns the log of
 * its probability. `observed` is −1 for the reference level. This is the case of two levels. */
static double add_binary(const sparse_row *x, int observed, double weight, const double *beta,
                         int size, double *gradient, double *information) {
    double eta = 0;
    for (int i = 0; i < x->count; i++) {
        eta += beta[x->places[i]] * x->values[i];
    }
    double odds = exp(-fabs(eta)), likelier = 1 / (1 + odds), p = eta > 0 ? likelier : 1 - likelier;
    double residual = weight * ((observed == 0) - p),
           variance = weight * odds * likelier * likelier;
    for (int i = 0; i < x->count; i++) {
        double *sums = information + (size_t)x->places[i] * size, term = variance * x->values[i];
        gradient[x->places[i]] += residual * x->values[i];
        for (int j = i; j < x->count; j++) {
            sums[x->places[j]] += term * x->values[j];
        }
    }
    return log(likelier) - ((observed == 0) == (eta > 0) ? 0 : fabs(eta));
}

/* The same for any number: the information of columns i and j is x_i x_j (diag p − p pᵀ). */
static double add_case(const regression *model, const sparse_row *x, int observed, double weight,
                       const double *beta, double *gradient) {
    int classes = model->classes;
    double p[CHD_MAX_CODED_LEVELS], top = 0, eta = 0;
    for (int a = 0; a < classes; a++) {
        p[a] = 0;
        for (int i = 0; i < x->count; i++) {
            p[a] += beta[x->places[i] + a] * x->values[i];
        }
        top = p[a] > top ? p[a] : top;
        eta = a == observed ? p[a] : eta;
    }
    double total = exp(-top);
    for (int a = 0; a < classes; a++) {
        total += p[a] = exp(p[a] - top);
    }
    for (int a = 0; a < classes; a++) {
        p[a] /= total;
    }
    for (int a = 0; a < classes; a++) {
        for (int i = 0; i < x->count; i++) {
            double *sums = model->logistic->hessian + (size_t)(x->places[i] + a) * model->size;
            gradient[x->places[i] + a] += weight * x->values[i] * ((observed == a) - p[a]);
            for (int j = i; j < x->count; j++) {
                double term = weight * x->values[i] * x->values[j] * p[a];
                double *block = sums + x->places[j];
                block[a] += term;
                for (int b = 0; b < classes; b++) {
                    block[b] -= term * p[b];
                }
            }
        }
    }
    return eta - top - log(total);
}

/* The log posterior at `beta`, with its gradient and information. The prior is centred on `start`.
 */
static double evaluate(const regression *model, const double *beta, const double *start,
                       double *gradient) {
    const chd_logistic *logistic = model->logistic;
    const chd_statistics *statistics = logistic->coding->statistics;
    const uint16_t *codes = statistics->variables[model->response].codes;
    const double *weights = model->is_grouped ? logistic->partition.counts : statistics->weights;
    size_t size = (size_t)model->size;
    double value = 0;
    memset(logistic->hessian, 0, size * size * sizeof *logistic->hessian);
    for (size_t i = 0; i < size; i++) {
        value -= ridge / 2 * (beta[i] - start[i]) * (beta[i] - start[i]);
        gradient[i] = -ridge * (beta[i] - start[i]);
        logistic->hessian[i * size + i] = ridge;
    }
    size_t cases = model->is_grouped ? logistic->partition.occupied : statistics->rows;
    for (size_t i = 0; i < cases; i++) {
        double weight = weights ? weights[i] : 1;
        if (weight > 0) {
            size_t row = model->is_grouped ? logistic->cases[i] : i;
            int y = chd_level_column(&logistic->coding->variables[model->response], codes[row]);
            sparse_row x;
            gather(model, row, &x);
            value +=
                weight * (model->classes == 1 ? add_binary(&x, y, weight, beta, model->size,
                                                           gradient, logistic->hessian)
                                              : add_case(model, &x, y, weight, beta, gradient));
        }
    }
    return value;
}

/* The fit without predictors. A level that never occurs gets a small count. */
static void set_start(const regression *model, double *start) {
    const chd_coding *coding = model->logistic->coding;
    const double *counts = coding->counts + coding->variables[model->response].first;
    double reference = coding->statistics->n;
    for (int a = 0; a < model->classes; a++) {
        reference -= counts[a];
    }
    for (int i = 0; i < model->size; i++) {
        bool is_intercept = i < model->intercepts * model->classes;
        start[i] = is_intercept ? log(fmax(counts[i % model->classes], 1e-6) / reference) : 0;
    }
}

/* A step that loses is cut to a quarter. */
static double maximise(const regression *model) {
    double start[CHD_MAX_COEFFICIENTS], beta[CHD_MAX_COEFFICIENTS];
    double gradient[CHD_MAX_COEFFICIENTS], step[CHD_MAX_COEFFICIENTS] = {0};
    size_t bytes = (size_t)model->size * sizeof *beta;
    set_start(model, start);
    memcpy(beta, start, bytes);
    double null = evaluate(model, beta, start, gradient), best = null, value = null;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        if (value >= best) {
            best = value;
            if (chd_cholesky(model->size, model->logistic->hessian) != 0) {
                break;
            }
            chd_cholesky_solve(model->size, model->logistic->hessian, 1,
                               memcpy(step, gradient, bytes));
            double foreseen = chd_dot(model->size, step, gradient) / 2;
            if (foreseen < tolerance) {
                return best + foreseen - null;
            }
        } else {
            for (int i = 0; i < model->size; i++) {
                beta[i] -= step[i];
                step[i] /= 4;
            }
        }
        for (int i = 0; i < model->size; i++) {
            beta[i] += step[i];
        }
        value = evaluate(model, beta, start, gradient);
    }
    return best - null;
}

/* Rows that agree in every variable of the regression are one case. */
static void group_rows(chd_logistic *logistic, const regression *model) {
    uint16_t set[CHD_MAX_COEFFICIENTS + 1];
    memcpy(set, model->additive, (size_t)model->count * sizeof *set);
    set[model->count] = (uint16_t)model->response;
    chd_partition_by(&logistic->partition, set, model->count + 1);
    for (size_t row = 0; row < logistic->coding->statistics->rows; row++) {
        logistic->cases[logistic->partition.cells[row]] = (uint32_t)row;
    }
}

static void list_predictors(const regression *model, predictor *predictors) {
    const chd_coding *coding = model->logistic->coding;
    for (int i = 0, first = model->intercepts; i < model->count; i++) {
        int v = model->additive[i];
        const chd_variable *variable = &coding->statistics->variables[v];
        predictor *made = &predictors[i];
        *made = (predictor){variable->levels ? variable->codes : NULL, variable->values,
                            .coded = coding->variables[v], .first = first};
        if (!variable->levels) {
            made->moments = coding->statistics->products.moments[v];
            made->scale =
                made->moments.spread > 0 ? sqrt(coding->statistics->n) / made->moments.spread : 0;
        }
        first += made->coded.width;
    }
}

double chd_logistic_gain(chd_logistic *logistic, int response, const uint16_t *predictors,
                         int count, int crossed) {
    const chd_coding *coding = logistic->coding;
    regression model = {logistic,        response,        predictors + crossed,
                        count - crossed, .intercepts = 1, .is_grouped = !crossed};
    if (crossed) {
        chd_partition_by(&logistic->partition, predictors, crossed);
        model.intercepts = (int)logistic->partition.occupied;
    }
    double columns = model.intercepts;
    for (int i = 0; i < model.count; i++) {
        columns += coding->variables[model.additive[i]].width;
        model.is_grouped &= coding->statistics->variables[model.additive[i]].levels > 0;
    }
    model.classes = coding->variables[response].width;
    if (!model.classes || columns * model.classes > CHD_MAX_COEFFICIENTS ||
        model.count > CHD_MAX_COEFFICIENTS) {
        return -INFINITY;
    }
    model.size = (int)columns * model.classes;
    if (model.is_grouped) {
        group_rows(logistic, &model);
    }
    predictor additive[CHD_MAX_COEFFICIENTS];
    list_predictors(&model, additive);
    model.predictors = additive;
    return maximise(&model);
}
