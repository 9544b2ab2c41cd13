#include "scoring/groups/cloud.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/groups/recording.h"

typedef struct rows_in_columns {
    const chd_variable *variables;
    int k;
} rows_in_columns;

static int by_row(const void *a, const void *b, void *columns) {
    const rows_in_columns *rows = columns;
    for (int j = 0; j < rows->k; j++) {
        const double *values = rows->variables[j].values;
        double x = values[*(const int *)a], y = values[*(const int *)b];
        if (x != y) {
            return x < y ? -1 : 1;
        }
    }
    return 0;
}

static chd_status merge_equal_rows(chd_cloud *cloud, const chd_variable *variables, size_t rows,
                                   const double *weights) {
    int *order = calloc(rows, sizeof *order);
    if (!order) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows; i++) {
        order[i] = (int)i;
    }
    rows_in_columns columns = {variables, cloud->k};
    qsort_r(order, rows, sizeof *order, by_row, &columns);
    for (size_t i = 0; i < rows; i++) {
        cloud->count += i == 0 || by_row(&order[i - 1], &order[i], &columns) != 0;
        size_t point = (size_t)cloud->count - 1;
        for (int j = 0; j < cloud->k; j++) {
            cloud->points[point * cloud->k + j] = variables[j].values[order[i]];
        }
        cloud->weights[point] += weights ? weights[order[i]] : 1;
        cloud->point_of[order[i]] = (int)point;
    }
    free(order);
    return CHD_OK;
}

/* The weight of the point that equals `point` but for `value` in column j; 0 if there is none. */
static double weight_beside(const chd_cloud *cloud, const double *point, int j, double value) {
    for (size_t low = 0, high = (size_t)cloud->count; low < high;) {
        size_t middle = (low + high) / 2;
        double difference = 0;
        for (int i = 0; i < cloud->k && difference == 0; i++) {
            difference = cloud->points[middle * cloud->k + i] - (i == j ? value : point[i]);
        }
        if (difference == 0) {
            return cloud->weights[middle];
        }
        *(difference < 0 ? &low : &high) = middle + (difference < 0);
    }
    return 0;
}

/* Adds the pairs of rows that differ in column j alone, and by the least that they can. */
static chd_status count_near_pairs(const chd_cloud *cloud, int j, double *pairs) {
    chd_recording column;
    chd_status status =
        chd_recording_of(cloud->points + j, cloud->k, cloud->weights, cloud->count, &column);
    for (size_t i = 0; !status && i < (size_t)cloud->count; i++) {
        const double *point = cloud->points + i * cloud->k;
        size_t next = chd_recording_find(&column, point[j]) + 1;
        if (next < column.count) {
            *pairs += cloud->weights[i] * weight_beside(cloud, point, j, column.values[next].value);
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
static chd_status discount_copies(chd_cloud *cloud) {
    const double by_accident = 3;
    double rows = 0, equal = 0, all_near = 0, most_near = 0;
    for (int i = 0; i < cloud->count; i++) {
        rows += cloud->weights[i];
        equal += cloud->weights[i] * (cloud->weights[i] - 1) / 2;
    }
    chd_status status = CHD_OK;
    for (int j = 0; j < cloud->k && !status && equal > by_accident; j++) {
        double near = 0;
        status = count_near_pairs(cloud, j, &near);
        all_near += near;
        most_near = fmax(most_near, near);
    }
    double by_rounding = most_near / 2;
    bool is_fine = by_rounding < rows / 2;
    double tolerated =
        is_fine ? fmin(2 * by_rounding + 3 * sqrt(by_rounding), 2 * all_near) : 2 * all_near;
    for (int i = 0; i < cloud->count && equal > by_accident + tolerated; i++) {
        cloud->weights[i] = 1;
    }
    return status;
}

static double total_weight(const chd_cloud *cloud) {
    double total = 0;
    for (int i = 0; i < cloud->count; i++) {
        total += cloud->weights[i];
    }
    return total;
}

static chd_status find_heap(chd_cloud *cloud, int j) {
    chd_recording column;
    chd_status status =
        chd_recording_of(cloud->points + j, cloud->k, cloud->weights, cloud->count, &column);
    cloud->has_heap[j] = column.has_heap;
    free(column.values);
    return status;
}

/* Turns each point's number of rows that count into their weight, a copy counting as a fraction of
 * its row. The total is Kish's effective sample size, (Σw)² / Σw², of the rows that count. */
static chd_status apply_survey_weights(chd_cloud *cloud, size_t rows, const double *weights) {
    double *counting = calloc(cloud->count, sizeof *counting); /* the share of a point's rows */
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

/* Ties are judged by numbers of rows, before any survey weights: one heavy row is no tie. */
static chd_status weigh_points(chd_cloud *cloud, const chd_variable *variables, size_t rows,
                               const double *counts, const double *survey_weights) {
    chd_status status = merge_equal_rows(cloud, variables, rows, counts);
    if (!status && !counts) {
        undo_repetition(cloud);
        status = discount_copies(cloud);
        cloud->copies = rows - (size_t)total_weight(cloud);
    }
    for (int j = 0; j < cloud->k && !status; j++) {
        status = find_heap(cloud, j);
    }
    if (!status && survey_weights) {
        status = apply_survey_weights(cloud, rows, survey_weights);
    }
    cloud->n = total_weight(cloud);
    return status;
}

static chd_status standardise(chd_cloud *cloud, int j) {
    chd_recording column;
    chd_status status =
        chd_recording_of(cloud->points + j, cloud->k, cloud->weights, cloud->count, &column);
    if (status) {
        free(column.values);
        return status;
    }
    double centre = 0, squares = 0, weight = 0;
    for (size_t i = 0; i < column.count; i++) {
        const chd_recorded_value *next = &column.values[i];
        double offset = next->value - centre, share = next->weight / (weight + next->weight);
        centre += share * offset;
        squares += weight * share * offset * offset;
        weight += next->weight;
    }
    double variance = squares / (cloud->n - 1);
    cloud->centres[j] = centre;
    cloud->deviations[j] = sqrt(variance);
    cloud->steps[j] = column.step;
    for (size_t at = j; at < (size_t)cloud->count * cloud->k; at += cloud->k) {
        size_t place = chd_recording_find(&column, cloud->points[at]);
        cloud->blurs[at] = column.values[place].blur / variance;
        cloud->points[at] = (cloud->points[at] - centre) / cloud->deviations[j];
    }
    free(column.values);
    return CHD_OK;
}

chd_status chd_cloud_init(const chd_variable *variables, int k, size_t rows, const double *counts,
                          const double *survey_weights, chd_cloud *cloud) {
    *cloud = (chd_cloud){0};
    if (rows > CHD_MOST_ROWS) {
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
    chd_status status = weigh_points(cloud, variables, rows, counts, survey_weights);
    for (int j = 0; j < k && !status; j++) {
        status = standardise(cloud, j);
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
