#include "scoring/groups/blocks.h"

#include <math.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "scoring/groups/layout.h"

size_t chd_group_work_size(int k) {
    return (size_t)k * ((size_t)k + CHD_BLOCK_POINTS);
}

/* Copies the next points whose labels lie from `min` to `max`, less the group's mean, and lists
 * them. Returns how many there are. */
static int centre_block(const chd_cloud *cloud, const chd_group *group, const int *labels, int min,
                        int max, int *next, int *points, double *block) {
    size_t k = cloud->k;
    int count = 0;
    for (; *next < cloud->count && count < CHD_BLOCK_POINTS; ++*next) {
        if (labels[*next] >= min && labels[*next] <= max) {
            const double *x = cloud->points + *next * k;
            for (size_t j = 0; j < k; j++) {
                block[count * k + j] = x[j] - group->numbers[j];
            }
            points[count++] = *next;
        }
    }
    return count;
}

static void add_first_moments(const chd_cloud *cloud, chd_group *group, const int *labels,
                              int label) {
    size_t k = cloud->k;
    double *mean = group->numbers, *blur = group->numbers + chd_layout_for(cloud->k).blur;
    for (int i = 0; i < cloud->count; i++) {
        if (labels[i] == label) {
            double weight = cloud->weights[i];
            for (size_t j = 0; j < k; j++) {
                mean[j] += weight * cloud->points[i * k + j];
                blur[j] += weight * cloud->blurs[i * k + j];
            }
            group->size += weight;
            group->members++;
        }
    }
    for (size_t j = 0; j < k; j++) {
        mean[j] /= group->size;
    }
}

void chd_group_add_all(const chd_cloud *cloud, chd_group *group, const int *labels, int label,
                       double *work) {
    size_t k = cloud->k;
    double *sums = memset(work, 0, k * k * sizeof *work), *block = work + k * k;
    add_first_moments(cloud, group, labels, label);
    for (int next = 0, points[CHD_BLOCK_POINTS]; next < cloud->count;) {
        int count = centre_block(cloud, group, labels, label, label, &next, points, block);
        for (int i = 0; i < count; i++) {
            double scale = sqrt(cloud->weights[points[i]]);
            for (size_t j = 0; j < k && scale != 1; j++) {
                block[i * k + j] *= scale;
            }
        }
        chd_add_column_products(cloud->k, count, block, sums);
    }
    double *scatter = group->numbers + chd_layout_for(cloud->k).scatter;
    for (int i = 0; i < cloud->k; i++) {
        memcpy(scatter + chd_row_start(i), sums + i * k, (i + 1) * sizeof *sums);
    }
}

void chd_group_forecast_all(const chd_cloud *cloud, const chd_group *group, const int *labels,
                            int label, int first, double *work, double *forecasts) {
    size_t k = cloud->k;
    chd_group_layout at = chd_layout_for(cloud->k);
    double *block = work + k * k;
    for (int i = 0; i < cloud->k; i++) {
        memcpy(work + i * k, group->numbers + at.root + chd_row_start(i), (i + 1) * sizeof *work);
    }
    for (int next = 0, points[CHD_BLOCK_POINTS]; next < cloud->count;) {
        int count = centre_block(cloud, group, labels, first, INT32_MAX, &next, points, block);
        chd_multiply_by_lower(cloud->k, work, count, block);
        for (int i = 0; i < count; i++) {
            int point = points[i];
            forecasts[point] = chd_forecast_at(
                group, labels[point] == label ? -cloud->weights[point] : cloud->weights[point],
                chd_long_dot(cloud->k, block + i * k, block + i * k),
                chd_long_dot(cloud->k, group->numbers + at.precision, cloud->blurs + point * k));
        }
    }
}

double chd_invert_by_blocks(int k, chd_group *group, double *work) {
    chd_group_layout at = chd_layout_for(k);
    size_t size = k;
    const double *scatter = group->numbers + at.scatter;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            work[j * size + i] = *scatter++;
        }
        work[i * size + i] += CHD_GROUP_RIDGE + group->numbers[at.blur + i];
    }
    if (chd_cholesky(k, work) != 0 || !chd_invert_factor(k, work)) {
        return NAN;
    }
    double *root = group->numbers + at.root, *precision = group->numbers + at.precision;
    double logarithm = 0;
    for (size_t i = 0; i < size; i++) {
        precision[i] = 0;
        for (size_t j = 0; j <= i; j++) {
            double entry = *root++ = work[j * size + i];
            precision[j] += entry * entry;
        }
        logarithm -= 2 * log(work[i * size + i]);
    }
    return logarithm;
}
