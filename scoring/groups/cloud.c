#include "scoring/groups/cloud.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "scoring/groups/recording.h"

typedef struct rows_in_columns {
    const chd_variable *variables;
    int k;
} rows_in_columns;

typedef struct row_key {
    const rows_in_columns *of;
    size_t row;
} row_key;

static int compare_values(const row_key *a, const row_key *b) {
    for (int j = 0; j < a->of->k; j++) {
        const double *values = a->of->variables[j].values;
        if (values[a->row] != values[b->row]) {
            return values[a->row] < values[b->row] ? -1 : 1;
        }
    }
    return 0;
}

static int compare_rows(const void *left, const void *right) {
    const row_key *a = left, *b = right;
    int order = compare_values(a, b);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static chd_status merge_equal_rows(chd_cloud *cloud, const chd_variable *variables, size_t rows,
                                   const double *weights) {
    row_key *order = calloc(rows, sizeof *order);
    if (!order) {
        return CHD_ERROR_MEMORY;
    }
    rows_in_columns columns = {variables, cloud->k};
    for (size_t i = 0; i < rows; i++) {
        order[i] = (row_key){&columns, i};
    }
    qsort(order, rows, sizeof *order, compare_rows);
    for (size_t i = 0; i < rows; i++) {
        cloud->count += i == 0 || compare_values(&order[i - 1], &order[i]) != 0;
        size_t point = (size_t)cloud->count - 1, row = order[i].row;
        for (int j = 0; j < cloud->k; j++) {
            cloud->points[point * cloud->k + j] = variables[j].values[row];
        }
        cloud->weights[point] += weights ? weights[row] : 1;
        cloud->point_of[row] = (int)point;
    }
    free(order);
    return CHD_OK;
}

/* The point that equals `point` but for `value` in column j; −1 if there is none. */
static int point_beside(const chd_cloud *cloud, const double *point, int j, double value) {
    for (size_t low = 0, high = (size_t)cloud->count; low < high;) {
        size_t middle = (low + high) / 2;
        double difference = 0;
        for (int i = 0; i < cloud->k && difference == 0; i++) {
            difference = cloud->points[middle * cloud->k + i] - (i == j ? value : point[i]);
        }
        if (difference == 0) {
            return (int)middle;
        }
        *(difference < 0 ? &low : &high) = middle + (difference < 0);
    }
    return -1;
}

/* Counts the pairs of rows that differ in column j alone, and by the least that they can. Raises
 * each point's `beside` to the weight of any such neighbour. */
static chd_status count_near_pairs(const chd_cloud *cloud, int j, double *pairs, double *beside) {
    chd_recording column;
    chd_status status =
        chd_recording_of(cloud->points + j, cloud->k, cloud->weights, cloud->count, &column);
    for (size_t i = 0; !status && i < (size_t)cloud->count; i++) {
        const double *point = cloud->points + i * cloud->k;
        size_t next = chd_recording_find(&column, point[j]) + 1;
        int other =
            next < column.count ? point_beside(cloud, point, j, column.values[next].value) : -1;
        if (other >= 0) {
            *pairs += cloud->weights[i] * cloud->weights[other];
            beside[i] = fmax(beside[i], cloud->weights[other]);
            beside[other] = fmax(beside[other], cloud->weights[i]);
        }
    }
    free(column.values);
    return status;
}

/* If every row of many comes a multiple of t times, the file has been repeated t times. */
static void undo_repetition(chd_cloud *cloud) {
    const int many = 10;
    int divisor = 0;
    for (int i = 0; i < cloud->count; i++) {
        for (int other = (int)cloud->weights[i]; other > 0;) {
            int remainder = divisor % other;
            divisor = other;
            other = remainder;
        }
    }
    for (int i = 0; i < cloud->count && cloud->count >= many; i++) {
        cloud->weights[i] /= divisor;
    }
}

/* Rounding to a fine step makes two pairs of rows one step apart, in each column, for each pair of
 * equal rows. Copying makes none, and would let a few rows pass for a dense group. A coarse step
 * makes fewer near pairs, and its ties carry the cloud's shape, so there the excess must be gross.
 */
static chd_status look_for_copies(const chd_cloud *cloud, double *beside, bool *has_copies) {
    const double by_accident = 3;
    double rows = 0, equal = 0, all_near = 0, max_near = 0;
    for (int i = 0; i < cloud->count; i++) {
        rows += cloud->weights[i];
        equal += cloud->weights[i] * (cloud->weights[i] - 1) / 2;
        beside[i] = 1;
    }
    chd_status status = CHD_OK;
    for (int j = 0; j < cloud->k && !status && equal > by_accident; j++) {
        double near = 0;
        status = count_near_pairs(cloud, j, &near, beside);
        all_near += near;
        max_near = fmax(max_near, near);
    }
    double by_rounding = max_near / 2;
    bool is_fine = by_rounding < rows / 2;
    double tolerated =
        is_fine ? fmin(2 * by_rounding + 3 * sqrt(by_rounding), 2 * all_near) : 2 * all_near;
    *has_copies = equal > by_accident + tolerated;
    return status;
}

static bool stands_out(double weight, double beside) {
    return weight > 2 * beside + 3 * sqrt(beside);
}

/* A point far heavier than all beside it is first cut down to them. If that removes the excess, the
 * other ties came from rounding, and without them the cloud would be flat. */
static chd_status discount_copies(chd_cloud *cloud, double *beside) {
    bool has_copies = false;
    chd_status status = look_for_copies(cloud, beside, &has_copies);
    if (!status && has_copies) {
        for (int i = 0; i < cloud->count; i++) {
            cloud->weights[i] =
                stands_out(cloud->weights[i], beside[i]) ? beside[i] : cloud->weights[i];
        }
        status = look_for_copies(cloud, beside, &has_copies);
    }
    for (int i = 0; i < cloud->count && has_copies; i++) {
        cloud->weights[i] = 1;
    }
    return status;
}

/* On a coarse grid a point that stands out may be copies, or the peak of a narrow cloud. It keeps
 * its weight, but stands for a range of two steps. */
static void blur_peaks(chd_cloud *cloud, const double *beside) {
    for (size_t at = 0; at < (size_t)cloud->count * cloud->k; at++) {
        double width = 2 * cloud->steps[at % cloud->k];
        if (stands_out(cloud->weights[at / cloud->k], beside[at / cloud->k])) {
            cloud->blurs[at] = fmax(cloud->blurs[at], width * width / 12);
        }
    }
}

static double total_weight(const chd_cloud *cloud) {
    double total = 0;
    for (int i = 0; i < cloud->count; i++) {
        total += cloud->weights[i];
    }
    return total;
}

/* Leaves the blurs in the column's own units. */
static chd_status measure_recording(chd_cloud *cloud, int j) {
    chd_recording column;
    chd_status status =
        chd_recording_of(cloud->points + j, cloud->k, cloud->weights, cloud->count, &column);
    cloud->has_heap[j] = column.has_heap;
    cloud->steps[j] = column.step;
    for (size_t at = j; !status && at < (size_t)cloud->count * cloud->k; at += cloud->k) {
        cloud->blurs[at] = column.values[chd_recording_find(&column, cloud->points[at])].blur;
    }
    free(column.values);
    return status;
}

/* Turns each point's number of rows that count into their weight, a copy counting as a fraction of
 * its row. The total is Kish's effective sample size, (Σw)² / Σw², of the rows that count. */
static chd_status apply_survey_weights(chd_cloud *cloud, size_t rows, const double *weights) {
    double *counting = calloc(cloud->count, sizeof *counting); /* the fraction of a point's rows */
    if (!counting) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t row = 0; row < rows; row++) {
        counting[cloud->point_of[row]]++;
    }
    for (int i = 0; i < cloud->count; i++) {
        counting[i] = cloud->weights[i] / counting[i];
        cloud->weights[i] = 0;
    }
    double squares = 0;
    for (size_t row = 0; row < rows; row++) {
        int point = cloud->point_of[row];
        cloud->weights[point] += counting[point] * weights[row];
        squares += counting[point] * weights[row] * weights[row];
    }
    double scale = total_weight(cloud) / squares;
    for (int i = 0; i < cloud->count; i++) {
        cloud->weights[i] *= scale;
    }
    free(counting);
    return CHD_OK;
}

/* Ties are decided by numbers of rows, before any survey weights: one heavy row is no tie. */
static chd_status weigh_points(chd_limits *limits, chd_cloud *cloud, const chd_variable *variables,
                               size_t rows, const double *counts, const double *survey_weights) {
    double *beside = calloc(rows, sizeof *beside); /* the heaviest neighbour of each point */
    chd_status status =
        beside ? merge_equal_rows(cloud, variables, rows, counts) : CHD_ERROR_MEMORY;
    if (!status && !counts) {
        undo_repetition(cloud);
        status = discount_copies(cloud, beside);
        cloud->copies = rows - (size_t)total_weight(cloud);
    }
    for (int j = 0; j < cloud->k && !status; j++) {
        status = measure_recording(cloud, j);
        status = status ? status
                        : chd_count_arithmetic(limits, 200.0 * cloud->count, (double)j / cloud->k);
    }
    if (!status && !counts) {
        blur_peaks(cloud, beside);
    }
    free(beside);
    if (!status && survey_weights) {
        status = apply_survey_weights(cloud, rows, survey_weights);
    }
    cloud->n = total_weight(cloud);
    return status;
}

static void standardise(chd_cloud *cloud, int j) {
    double centre = 0, squares = 0, weight = 0;
    for (size_t i = 0; i < (size_t)cloud->count; i++) {
        double offset = cloud->points[i * cloud->k + j] - centre;
        double fraction = cloud->weights[i] / (weight + cloud->weights[i]);
        centre += fraction * offset;
        squares += weight * fraction * offset * offset;
        weight += cloud->weights[i];
    }
    double variance = squares / (cloud->n - 1);
    cloud->centres[j] = centre;
    cloud->deviations[j] = sqrt(variance);
    for (size_t at = j; at < (size_t)cloud->count * cloud->k; at += cloud->k) {
        cloud->blurs[at] /= variance;
        cloud->points[at] = (cloud->points[at] - centre) / cloud->deviations[j];
    }
}

chd_status chd_cloud_init(chd_reporter *reporter, const chd_variable *variables, int k, size_t rows,
                          const double *counts, const double *survey_weights, chd_cloud *cloud) {
    *cloud = (chd_cloud){0};
    if (rows > CHD_MAX_ROWS) {
        return CHD_ERROR_LIMIT;
    }
    *cloud = (chd_cloud){.k = k,
                         .points = calloc(rows * k, sizeof(double)),
                         .blurs = calloc(rows * k, sizeof(double)),
                         .weights = calloc(rows, sizeof(double)),
                         .point_of = calloc(rows, sizeof(int)),
                         .centres = calloc(k, sizeof(double)),
                         .deviations = calloc(k, sizeof(double)),
                         .steps = calloc(k, sizeof(double)),
                         .has_heap = calloc(k, sizeof(bool))};
    if (!cloud->points || !cloud->blurs || !cloud->weights || !cloud->point_of || !cloud->centres ||
        !cloud->deviations || !cloud->steps || !cloud->has_heap) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = weigh_points(&(chd_limits){reporter, "looking for ties", .done = NAN},
                                     cloud, variables, rows, counts, survey_weights);
    for (int j = 0; j < k && !status; j++) {
        standardise(cloud, j);
    }
    return status;
}

void chd_cloud_clear(chd_cloud *cloud) {
    free(cloud->points);
    free(cloud->blurs);
    free(cloud->weights);
    free(cloud->point_of);
    free(cloud->centres);
    free(cloud->deviations);
    free(cloud->steps);
    free(cloud->has_heap);
    *cloud = (chd_cloud){0};
}
