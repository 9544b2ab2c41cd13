#include "search/learn/accuracy.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/limits.h"

typedef struct assessment {
    const chd_fit *fit;
    chd_network network;
    size_t variables, resamples;
    int *communities;
    double *estimates;  /* as chd_measure_centralities fills them */
    double *draws;      /* for each of those, its value in each resample */
    double *edge_draws; /* likewise, for the edges that are compared */
    chd_limits limits;
} assessment;

chd_interval chd_middle_interval(double *values, size_t count) {
    const double tail = 0.025;
    gsl_sort(values, 1, count);
    return (chd_interval){gsl_stats_quantile_from_sorted_data(values, 1, count, tail),
                          gsl_stats_quantile_from_sorted_data(values, 1, count, 1 - tail)};
}

static chd_network resampled_network(const assessment *work, size_t b) {
    const chd_bootstrap *bootstrap = work->fit->bootstrap;
    return (chd_network){(int)work->variables, bootstrap->graphs[b], bootstrap->weights[b]};
}

/* `estimates` is the scratch space for each resample, before it gets its own values. */
static chd_status measure_resamples(assessment *work) {
    size_t count = CHD_CENTRALITY_COUNT * work->variables;
    chd_status status = CHD_OK;
    for (size_t b = 0; b < work->resamples && !status; b++) {
        chd_network network = resampled_network(work, b);
        work->limits.done = (double)b / (double)work->resamples;
        status = chd_measure_centralities(work->limits.reporter, &network, work->communities,
                                          work->estimates);
        for (size_t i = 0; i < count && !status; i++) {
            work->draws[i * work->resamples + b] = work->estimates[i];
            status = isnan(work->estimates[i]) ? CHD_ERROR_CANCELLED : CHD_OK;
        }
        status = status ? status
                        : chd_count_work(&work->limits, work->variables * network.edges.count / 64);
    }
    for (size_t i = 0; i < count; i++) {
        work->estimates[i] =
            work->fit->nodes[i % work->variables].centralities[i / work->variables];
    }
    return status;
}

/* Fills `top` with the positions of those of largest magnitude, and returns how many they are. */
static int choose_largest(const double *values, size_t count, int *top) {
    int size = 0;
    for (size_t i = 0; i < count; i++) {
        int place = size;
        size += size < CHD_MAX_COMPARED;
        for (; place > 0 && fabs(values[top[place - 1]]) < fabs(values[i]); place--) {
            if (place < size) {
                top[place] = top[place - 1];
            }
        }
        if (place < size) {
            top[place] = (int)i;
        }
    }
    return size;
}

/* Twice the smaller tail at 0 of the resamples' differences. */
static double p_value_of(const double *first, const double *second, size_t count) {
    double below = 1, above = 1;
    for (size_t b = 0; b < count; b++) {
        below += first[b] <= second[b];
        above += first[b] >= second[b];
    }
    return fmin(1, 2 * fmin(below, above) / ((double)count + 1));
}

static chd_status test_differences(assessment *work, int measure, chd_accuracy *accuracy) {
    bool is_of_edges = measure == CHD_EDGE_MEASURE;
    size_t first = (size_t)measure * work->variables, resamples = work->resamples;
    const double *values = is_of_edges ? work->network.weights : work->estimates + first;
    int top[CHD_MAX_COMPARED];
    const double *draws[CHD_MAX_COMPARED];
    int count =
        choose_largest(values, is_of_edges ? work->network.edges.count : work->variables, top);
    for (int i = 0; i < count && !work->limits.is_cancelled; i++) {
        for (size_t b = 0; is_of_edges && b < resamples; b++) {
            chd_network network = resampled_network(work, b);
            work->edge_draws[i * resamples + b] =
                chd_weight_between(&network, work->network.edges.items[top[i]]);
        }
        draws[i] = is_of_edges ? work->edge_draws + i * resamples
                               : work->draws + (first + top[i]) * resamples;
        for (int j = 0; j < i; j++) {
            double difference = values[top[j]] - values[top[i]];
            accuracy->differences[accuracy->difference_count++] =
                (chd_difference){measure, top[difference < 0 ? i : j], top[difference < 0 ? j : i],
                                 fabs(difference), p_value_of(draws[i], draws[j], resamples)};
        }
        chd_count_work(&work->limits, i * resamples / 256);
    }
    return chd_count_work(&work->limits, 0);
}

static chd_status summarise(assessment *work, chd_accuracy *accuracy) {
    chd_status status = measure_resamples(work);
    for (int measure = 0; measure < CHD_MEASURE_COUNT && !status; measure++) {
        status = test_differences(work, measure, accuracy);
    }
    for (size_t i = 0; i < CHD_CENTRALITY_COUNT * work->variables && !status; i++) {
        accuracy->intervals[i] =
            chd_middle_interval(work->draws + i * work->resamples, work->resamples);
        status = chd_count_work(&work->limits, work->resamples / 8);
    }
    return status;
}

static size_t pairs_compared(size_t count) {
    count = count < CHD_MAX_COMPARED ? count : CHD_MAX_COMPARED;
    return count * count / 2 + 1;
}

static chd_status allocate(assessment *work, chd_accuracy *accuracy) {
    size_t count = CHD_CENTRALITY_COUNT * work->variables, edges = work->fit->edge_count;
    size_t compared = edges < CHD_MAX_COMPARED ? edges : CHD_MAX_COMPARED;
    work->communities = calloc(work->variables, sizeof *work->communities);
    work->estimates = calloc(count + (count + compared) * work->resamples, sizeof(double));
    accuracy->intervals = calloc(count, sizeof *accuracy->intervals);
    accuracy->differences =
        calloc(CHD_CENTRALITY_COUNT * pairs_compared(work->variables) + pairs_compared(edges),
               sizeof *accuracy->differences);
    if (!work->communities || !work->estimates || !accuracy->intervals || !accuracy->differences) {
        return CHD_ERROR_MEMORY;
    }
    work->draws = work->estimates + count;
    work->edge_draws = work->draws + count * work->resamples;
    return chd_fit_network(work->fit, &work->network);
}

chd_status chd_assess_accuracy(chd_reporter *reporter, const chd_learn_settings *settings,
                               int subsamples, chd_fit *fit) {
    assessment work = {.fit = fit,
                       .variables = (size_t)fit->data->count,
                       .resamples = (size_t)fit->bootstrap->count,
                       .limits = {reporter, .stage = "measuring resamples"}};
    chd_accuracy *accuracy = calloc(1, sizeof *accuracy);
    chd_status status = accuracy ? allocate(&work, accuracy) : CHD_ERROR_MEMORY;
    if (!status) {
        chd_bridged_communities(&settings->setup, fit->nodes, fit->data->count, work.communities);
        status = summarise(&work, accuracy);
    }
    if (!status && subsamples && fit->bootstrap->count == fit->bootstrap->asked) {
        accuracy->subsamples = subsamples;
        status = chd_drop_cases(reporter, settings, fit->data, &work.network, work.communities,
                                work.estimates, accuracy);
    }
    chd_network_clear(&work.network);
    free(work.communities);
    free(work.estimates);
    fit->accuracy = status ? NULL : accuracy;
    if (status) {
        chd_accuracy_free(accuracy);
    }
    if (status == CHD_ERROR_CANCELLED) {
        chd_warn(reporter, "The run was interrupted, so the centralities have no intervals.");
        return CHD_OK;
    }
    return status;
}

void chd_accuracy_free(chd_accuracy *accuracy) {
    if (accuracy) {
        free(accuracy->intervals);
        free(accuracy->differences);
        free(accuracy);
    }
}
