/* The correlation-stability coefficient: the largest proportion of the rows that can be dropped
 * while a measure keeps a correlation of 0.7 with that of all the data, in 95% of subsamples. */
#include <stdlib.h>

#include "data/draws.h"
#include "data/transform.h"
#include "search/learn/accuracy.h"
#include "search/learn/learn.h"
#include "search/learn/replicates.h"

static const double min_dropped = 0.05, max_dropped = 0.75;
static const double min_correlation = 0.7, certainty = 0.95;

typedef struct dropping {
    const chd_data *data;
    const chd_network *full;
    const int *communities;
    const double *centralities;
    double (*correlations)[CHD_MEASURE_COUNT]; /* of each subsample; the levels take turns */
} dropping;

static double dropped_at(int level) {
    return min_dropped + (max_dropped - min_dropped) * level / (CHD_DROP_LEVELS - 1);
}

typedef struct sums {
    double count, x, y, xx, yy, xy;
} sums;

/* 0 if either does not vary. */
static double correlation_of(sums s) {
    double xx = s.xx - s.x * s.x / s.count, yy = s.yy - s.y * s.y / s.count;
    return xx > 1e-12 * s.xx && yy > 1e-12 * s.yy ? (s.xy - s.x * s.y / s.count) / sqrt(xx * yy)
                                                  : 0;
}

static double correlate_values(const double *x, const double *y, int count) {
    sums s = {.count = count};
    for (int i = 0; i < count; i++) {
        s.x += x[i], s.xx += x[i] * x[i];
        s.y += y[i], s.yy += y[i] * y[i];
        s.xy += x[i] * y[i];
    }
    return correlation_of(s);
}

/* Over all pairs, joined or not. */
static double correlate_edges(const chd_network *x, const chd_network *y) {
    sums s = {.count = x->vertices * (x->vertices - 1.0) / 2};
    for (size_t e = 0; e < x->edges.count; e++) {
        s.x += x->weights[e], s.xx += x->weights[e] * x->weights[e];
        s.xy += x->weights[e] * chd_weight_between(y, x->edges.items[e]);
    }
    for (size_t e = 0; e < y->edges.count; e++) {
        s.y += y->weights[e], s.yy += y->weights[e] * y->weights[e];
    }
    return correlation_of(s);
}

static void correlate(const dropping *all, const chd_network *network, const double *centralities,
                      double *correlations) {
    size_t count = (size_t)network->vertices;
    for (size_t c = 0; c < CHD_CENTRALITY_COUNT; c++) {
        correlations[c] =
            correlate_values(all->centralities + c * count, centralities + c * count, (int)count);
    }
    correlations[CHD_EDGE_MEASURE] = correlate_edges(all->full, network);
}

/* A subsample too small to be fitted keeps its correlations of 0. */
static chd_status run_subsample(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                                int index) {
    const dropping *all = job;
    const chd_data *data = all->data;
    double *weights =
        calloc(data->rows + (size_t)CHD_CENTRALITY_COUNT * data->count, sizeof(double));
    if (!weights) {
        return CHD_ERROR_MEMORY;
    }
    double *centralities = weights + data->rows;
    chd_random random = chd_random_stream(settings->setup.seed, UINT64_MAX - 1);
    chd_draw_subsample(data, 1 - dropped_at(index % CHD_DROP_LEVELS), &random, weights);
    chd_data view = chd_reweighted(data, weights);
    chd_column *columns = NULL;
    chd_network network = {0};
    chd_status status = view.n < 3 ? CHD_ERROR_DATA : chd_refit_transforms(&view, &columns);
    view.columns = columns;
    status = status ? status : chd_learn_network(reporter, settings, &view, &network);
    status = status ? status
                    : chd_measure_centralities(reporter, &network, all->communities, centralities);
    if (!status) {
        correlate(all, &network, centralities, all->correlations[index]);
    }
    chd_network_clear(&network);
    chd_refitted_columns_free(columns, data->count);
    free(weights);
    return status == CHD_ERROR_MEMORY || status == CHD_ERROR_CANCELLED ? status : CHD_OK;
}

static void summarise(const dropping *all, int measure, double *values, chd_accuracy *accuracy) {
    int count = accuracy->subsamples;
    bool has_held = true;
    for (int level = 0; level < CHD_DROP_LEVELS; level++) {
        double sum = 0, above = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i] = all->correlations[i * CHD_DROP_LEVELS + level][measure];
            above += values[i] > min_correlation;
        }
        chd_interval middle = chd_middle_interval(values, (size_t)count);
        accuracy->levels[measure][level] =
            (chd_drop_level){dropped_at(level), sum / count, middle.low, middle.high};
        has_held = has_held && above >= certainty * count - 1e-9;
        if (has_held) {
            accuracy->coefficients[measure] = dropped_at(level);
        }
    }
}

chd_status chd_drop_cases(chd_reporter *reporter, const chd_learn_settings *settings,
                          const chd_data *data, const chd_network *full, const int *communities,
                          const double *centralities, chd_accuracy *accuracy) {
    int asked = accuracy->subsamples * CHD_DROP_LEVELS, finished = 0;
    dropping all = {data, full, communities, centralities, calloc(asked, sizeof *all.correlations)};
    double *values = calloc(accuracy->subsamples, sizeof *values), own[CHD_MEASURE_COUNT];
    chd_replication work = {.stage = "dropping cases",
                            .run = run_subsample,
                            .job = &all,
                            .count = asked,
                            .variables = data->count};
    chd_learn_settings each = chd_resampling_settings(settings, data);
    chd_status status = all.correlations && values
                            ? chd_run_replicates(reporter, &each, &work, &finished)
                            : CHD_ERROR_MEMORY;
    accuracy->subsamples = finished / CHD_DROP_LEVELS;
    correlate(&all, full, centralities, own);
    for (int measure = 0; !status && accuracy->subsamples && measure < CHD_MEASURE_COUNT;
         measure++) {
        summarise(&all, measure, values, accuracy);
        accuracy->coefficients[measure] = own[measure] > 0 ? accuracy->coefficients[measure] : NAN;
    }
    if (!status && finished < asked) {
        chd_warn(reporter, "Case dropping was interrupted after %d of its %d subsamples.", finished,
                 asked);
    }
    free(all.correlations);
    free(values);
    return status;
}
