#include "data/latent.h"

#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "data/latent_pairs.h"
#include "data/terms.h"

/* From experiment. A variable that keeps less than this of its variance, as a rare symptom does,
 * counts as keeping this much in the effective sample size. Its own correlations are shrunk for
 * the rest, which spares the other variables. */
static const double min_reliability = 0.5;

/* How much noisier than the typical pair one may be, as a ratio of variances, and not be shrunk. */
static const double tolerated_inflation = 1.2;

/* A near copy of a variable makes its precision huge, but says nothing of the other variables. */
static const double max_precision = 5;

typedef struct estimation {
    const chd_data *data;
    int count; /* the variables, and then the columns of the regressors */
    chd_latent_column *columns;
    double *matrix; /* count × count */
    double n;       /* effective */
} estimation;

bool chd_is_latent(const chd_data *data) {
    bool has_ordinal = false;
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            return false;
        }
        has_ordinal = has_ordinal || chd_is_ordinal(&data->columns[v]);
    }
    return has_ordinal && !data->covariance;
}

static chd_status code_indicator(const chd_data *data, const chd_column *factor, int level,
                                 chd_latent_column *coded) {
    double *values = malloc(data->rows * sizeof *values);
    if (!values) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < data->rows; i++) {
        values[i] = chd_term_value(factor, level - 1, i);
    }
    chd_status status = chd_latent_column_init(coded, data, values, &(chd_transform){0});
    free(values);
    return status;
}

/* A lag has the levels of its variable. */
static chd_status code_columns(chd_reporter *reporter, estimation *work, chd_column *names) {
    const chd_data *data = work->data;
    int first_lag = data->count + data->covariate_count, lagged = 0;
    chd_status status = CHD_OK;
    for (int j = 0, c = 0; j < data->count + data->regressor_count && !status; j++) {
        const chd_column *column = chd_data_column(data, j);
        const chd_column *like = j < first_lag ? column : &data->columns[lagged];
        lagged = j >= first_lag && lagged + 1 < data->count ? lagged + 1 : 0;
        for (int level = 1; level <= chd_term_width(column) && !status; level++, c++) {
            names[c] = (chd_column){.name = column->name, .transform = column->transform};
            status = column->levels ? code_indicator(data, column, level, &work->columns[c])
                                    : chd_latent_column_init(&work->columns[c], data,
                                                             column->values, &like->transform);
        }
        status = status ? status : chd_poll_preparation(reporter, j, 8 * data->rows);
    }
    return status;
}

/* Leaves each pair's correlation below the diagonal, and its deviance above. */
static chd_status estimate_pairs(chd_reporter *reporter, estimation *work) {
    size_t count = (size_t)work->count, pairs = 0;
    double *room = malloc(CHD_PAIR_WORK * sizeof *room);
    chd_status status = room ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t u = 0; u < count && !status; u++) {
        for (size_t v = 0; v < u && !status; v++) {
            const chd_latent_column *a = &work->columns[u], *b = &work->columns[v];
            chd_latent_correlation pair = chd_estimate_pair(work->data, a, b, room);
            work->matrix[u * count + v] = pair.correlation;
            work->matrix[v * count + u] = pair.deviance;
            status = chd_poll_preparation(reporter, pairs++, work->data->rows + 4096);
        }
    }
    free(room);
    return status;
}

/* Rises in a straight line from 0 at `start` to 1 at `end`, and is level outside them. */
static double ramp(double x, double start, double end) {
    return fmin(fmax((x - start) / (end - start), 0), 1);
}

/* A weak correlation is estimated as well as from n · r_u · r_v normal rows, r being a variable's
 * reliability; and likewise for the proportions that are observed. This is n · r^power at the mean.
 */
static double sample_size(const estimation *work, double power) {
    const chd_data *data = work->data;
    double reliability = 0, observed = 0;
    for (int v = 0; v < data->count; v++) {
        reliability += fmax(work->columns[v].reliability, min_reliability) / data->count;
        observed += work->columns[v].observed / data->count;
    }
    return fmax(data->n * pow(reliability, power) * observed * observed, fmin(data->n, 10));
}

/* The power 2 keeps false edges as rare as in normal data. But where most pairs are dependent and
 * rows are few, nearly all errors are missed edges, so it is lowered. The bounds are from
 * experiment, and trade precision for recall on networks of questionnaire items. */
static double power_of_reliability(const estimation *work) {
    size_t count = (size_t)work->count;
    double variables = work->data->count, dependent = 0;
    for (size_t u = 0; u < (size_t)work->data->count; u++) {
        for (size_t v = 0; v < u; v++) {
            dependent += (work->matrix[v * count + u] > 4) * 2 / (variables * (variables - 1));
        }
    }
    double scarcity = ramp(log(work->data->n / variables), log(250), log(15));
    return 2 - 1.6 * scarcity * ramp(dependent, 0.15, 0.35);
}

/* Chance gives this deviance in under one data set of 500. */
static double clear_deviance(const estimation *work) {
    return 4 * log(work->count) + 8;
}

/* The scores take all correlations to be equally precise. That overrates one between rare levels,
 * or between columns that share few rows. So each is held to the size at which typical columns
 * would give its deviance, unless that deviance leaves no doubt. */
static void shrink_doubtful_pairs(estimation *work) {
    size_t count = (size_t)work->count;
    double n = sample_size(work, 2) / tolerated_inflation;
    double clear = clear_deviance(work);
    for (size_t u = 0; u < count; u++) {
        for (size_t v = 0; v < u; v++) {
            double *below = &work->matrix[u * count + v], *above = &work->matrix[v * count + u];
            double excess = fmax(fabs(*below) - sqrt(-expm1(-*above / n)), 0);
            *below -= copysign(excess * ramp(*above, 1.5 * clear, clear), *below);
            *above = *below;
        }
    }
}

/* A column w that is seldom observed, and closely tied to a fuller column u, has its correlations
 * from other rows than u's, and their disagreement would pass for edges. So unless it leaves no
 * doubt, each departure from ρ_wv = ρ_wu ρ_uv is shrunk by the ratio of their observed rows. */
static void follow_fuller_column(estimation *work, size_t w) {
    size_t count = (size_t)work->count, u = w;
    const chd_latent_column *columns = work->columns;
    double *matrix = work->matrix, tie = 0, clear = clear_deviance(work);
    for (size_t v = 0; v < count; v++) {
        if (columns[v].observed > columns[w].observed && fabs(matrix[w * count + v]) > fabs(tie)) {
            tie = matrix[w * count + (u = v)];
        }
    }
    double rows = work->data->n * columns[w].observed * columns[w].reliability;
    double unobserved = 1 - columns[w].observed / columns[u].observed;
    double lost = unobserved * ramp(unobserved, 0.25, 0.5) * ramp(tie * tie, 0.25, 0.5);
    for (size_t v = 0; v < count && lost > 0; v++) {
        if (v != w && v != u) {
            double departure = matrix[w * count + v] - tie * matrix[u * count + v];
            double doubt = ramp(rows * departure * departure, 1.5 * clear, clear);
            matrix[v * count + w] = matrix[w * count + v] -= lost * doubt * departure;
        }
    }
}

/* Estimates made pair by pair need not be positive definite, and a nearly singular matrix would
 * turn their noise into strong partial correlations. The noise that cutting and missing values add
 * has eigenvalues of about this size, so each variable keeps half that much variance of its own. */
static double own_variance(const estimation *work, int c) {
    const chd_latent_column *column = &work->columns[c];
    double lost = 1 - column->reliability * column->observed;
    return fmax(lost * fmin(sqrt(work->count / work->n), 1) / 2, 1e-8);
}

/* With D those variances, drops the negative eigenvalues of R − D, adds D and rescales. */
static chd_status make_definite(estimation *work) {
    size_t count = (size_t)work->count;
    double *matrix = work->matrix, *rest = malloc((count + 1) * count * sizeof *rest);
    if (!rest) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t c = 0; c < count; c++) {
        matrix[c * count + c] = 1 - own_variance(work, (int)c);
    }
    memcpy(rest, matrix, count * count * sizeof *rest);
    chd_status status = chd_reserve_blas();
    if (!status && chd_cholesky(work->count, rest) != 0) {
        status = chd_drop_negative_eigenvalues(work->count, matrix);
    }
    for (size_t c = 0; c < count; c++) {
        rest[c] = sqrt(matrix[c * count + c] + own_variance(work, (int)c));
    }
    for (size_t u = 0; u < count; u++) {
        for (size_t v = 0; v < count; v++) {
            matrix[u * count + v] = u == v ? 1 : matrix[u * count + v] / (rest[u] * rest[v]);
        }
    }
    free(rest);
    return status;
}

/* An error in the correlations of w also enters the partial correlations of its neighbours, the
 * more so the stronger the edge. With K the precision matrix and D_w = 1 / r_w − 1, the variance at
 * u is then about 1 + D_u + Σ D_w K_ww π_uw² times that of normal data. The sum is taken over what
 * exceeds a moderate edge, by constants from experiment, since weaker π are in part noise
 * themselves. */
static chd_status allow_for_strong_edges(estimation *work) {
    size_t count = (size_t)work->count, variables = (size_t)work->data->count;
    double *precision = malloc(count * count * sizeof *precision), own = 0, added = 0;
    if (!precision) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(precision, work->matrix, count * count * sizeof *precision);
    bool is_definite =
        chd_cholesky(work->count, precision) == 0 && chd_cholesky_invert(work->count, precision);
    for (size_t w = 0; w < variables; w++) {
        const chd_latent_column *column = &work->columns[w];
        double reliability = fmax(column->reliability, min_reliability);
        double observed = fmax(column->observed, 0.25);
        double at_w = precision[w * count + w];
        own += 1 / (reliability * observed);
        for (size_t u = 0; u < variables && is_definite; u++) {
            double entry = precision[u < w ? u * count + w : w * count + u];
            double square = u == w ? 0 : entry * entry / (precision[u * count + u] * at_w);
            /* After follow_fuller_column, a pair is as precise as its fuller column. */
            double kept = reliability * fmax(observed, work->columns[u].observed);
            added += (1 / kept - 1) * fmin(at_w, max_precision) * 1.5 * fmax(square - 0.08, 0);
        }
    }
    free(precision);
    work->n = fmax(work->n / pow(1 + added / own, 2), fmin(work->n, 10));
    return CHD_OK;
}

static void fill_view(const estimation *work, chd_latent *latent) {
    chd_data *view = &latent->view;
    size_t count = (size_t)work->count, variables = (size_t)view->count;
    double *next = latent->margins;
    for (size_t u = 0; u < count; u++) {
        const chd_latent_column *coded = &work->columns[u];
        chd_transform *margin = &view->columns[u].transform;
        view->columns[u].mean = coded->mean;
        if (margin->thresholds) {
            margin->scores = memcpy(next, coded->scores, margin->count * sizeof *next);
            next += margin->count;
            margin->thresholds =
                memcpy(next, coded->thresholds, (margin->count - 1) * sizeof *next);
            next += margin->count;
        }
        for (size_t v = 0; v < count; v++) {
            work->matrix[u * count + v] *= coded->deviation * work->columns[v].deviation;
        }
    }
    for (size_t u = 0; view->joint_covariance && u < variables; u++) {
        memcpy(view->covariance + u * variables, work->matrix + u * count,
               variables * sizeof *work->matrix);
    }
    view->n = work->n;
}

static chd_latent *allocate(const chd_data *data, size_t count) {
    chd_latent *latent = calloc(1, sizeof *latent);
    if (!latent) {
        return NULL;
    }
    size_t variables = (size_t)data->count, regressors = count - variables;
    chd_data *view = &latent->view;
    *latent = (chd_latent){.observed = data,
                           .view = *data,
                           .margins = calloc(2 * count * CHD_MAX_ORDINAL_LEVELS, sizeof(double))};
    view->layout = CHD_LAYOUT_STREAMED;
    view->rows = view->missing_cells = 0;
    view->weights = NULL;
    view->columns = calloc(count, sizeof *view->columns);
    view->regressors = view->columns ? view->columns + variables : NULL;
    view->regressor_count = (int)regressors;
    view->covariate_count = (int)regressors - data->lags * data->count;
    view->covariance = calloc(variables * variables, sizeof(double));
    view->joint_covariance = regressors ? calloc(count * count, sizeof(double)) : NULL;
    if (!latent->margins || !view->columns || !view->covariance ||
        (regressors && !view->joint_covariance)) {
        chd_latent_free(latent);
        return NULL;
    }
    return latent;
}

chd_status chd_latent_new(chd_reporter *reporter, const chd_data *data, chd_latent **latent) {
    estimation work = {.data = data, .count = data->count};
    for (int r = 0; r < data->regressor_count; r++) {
        work.count += chd_term_width(&data->regressors[r]);
    }
    chd_latent *made = allocate(data, (size_t)work.count);
    work.columns = calloc((size_t)work.count, sizeof *work.columns);
    chd_status status =
        made && work.columns ? code_columns(reporter, &work, made->view.columns) : CHD_ERROR_MEMORY;
    if (!status) {
        chd_data *view = &made->view;
        work.matrix = view->joint_covariance ? view->joint_covariance : view->covariance;
        status = estimate_pairs(reporter, &work);
    }
    if (!status) {
        work.n = sample_size(&work, power_of_reliability(&work));
        shrink_doubtful_pairs(&work);
        for (int w = 0; w < work.count; w++) {
            follow_fuller_column(&work, (size_t)w);
        }
        status = make_definite(&work);
    }
    status = status ? status : allow_for_strong_edges(&work);
    if (status) {
        chd_latent_free(made);
    } else {
        fill_view(&work, made);
    }
    for (int c = 0; work.columns && c < work.count; c++) {
        chd_latent_column_clear(&work.columns[c]);
    }
    free(work.columns);
    *latent = status ? NULL : made;
    return status;
}

void chd_latent_free(chd_latent *latent) {
    if (latent) {
        free(latent->view.columns);
        free(latent->view.covariance);
        free(latent->view.joint_covariance);
        free(latent->margins);
        free(latent);
    }
}
