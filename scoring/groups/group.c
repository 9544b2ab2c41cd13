/* The cloud is standardised, so Φ = I/10 here, and the units return in chd_partition_term. */
#include "scoring/groups/group.h"

#include <math.h>
#include <stdlib.h>

#include "base/linalg/blas.h"
#include "scoring/formula.h"
#include "scoring/groups/blocks.h"
#include "scoring/groups/layout.h"

static const double label_ess = 1; /* each of G labels has a prior count of 1/G */

enum {
    MAX_TABULATED = 1 << 18
};

size_t chd_group_bytes(int k) {
    return sizeof(chd_group) + chd_layout_for(k).end * sizeof(double);
}

static double constant_for(const chd_group_scorer *scorer, double size) {
    int k = scorer->cloud->k;
    return size < scorer->tabulated && size == floor(size)
               ? scorer->constants[(int)size]
               : chd_entropy_formula.gaussian(size, size + k + 1, k).constant;
}

/* With few rows for each variable, log log n lets one normal cloud fall into nearly flat groups.
 * The floor lies just above the costs at which simulated clouds of 2 to 80 variables stop doing so.
 */
static double default_cost(const chd_cloud *cloud) {
    bool is_small = cloud->n < 80 + 0.5 * cloud->k * cloud->k;
    return fmax(log(log(cloud->n)), is_small ? fmax(1.8, 1.25 + log(cloud->k) / 4) : 0);
}

chd_status chd_group_scorer_init(const chd_cloud *cloud, double cost, chd_group_scorer *scorer) {
    int count = (int)fmin(cloud->n + 2, MAX_TABULATED);
    *scorer = (chd_group_scorer){cloud, isnan(cost) ? default_cost(cloud) : cost,
                                 calloc(count, sizeof(double)), 0};
    if (!scorer->constants) {
        return CHD_ERROR_MEMORY;
    }
    for (int size = 0; size < count; size++) {
        scorer->constants[size] = constant_for(scorer, size);
    }
    scorer->tabulated = count;
    return cloud->k >= CHD_MANY_VARIABLES ? chd_reserve_blas() : CHD_OK;
}

void chd_group_scorer_clear(chd_group_scorer *scorer) {
    free(scorer->constants);
    *scorer = (chd_group_scorer){0};
}

/* Pools a weight at `centre` with the group: A gains (n w / (n + w)) d dᵀ, for d = centre − mean.
 */
static void pool(int k, chd_group *group, const double *centre, const double *blurs,
                 double blur_weight, double weight) {
    chd_group_layout at = chd_layout_for(k);
    double *mean = group->numbers, *scatter = group->numbers + at.scatter;
    double fraction = weight / (group->size + weight);
    for (int i = 0; i < k; i++) {
        double scaled = group->size * fraction * (centre[i] - mean[i]);
        for (int j = 0; j <= i; j++) {
            *scatter++ += scaled * (centre[j] - mean[j]);
        }
    }
    for (int i = 0; i < k; i++) {
        mean[i] += fraction * (centre[i] - mean[i]);
        group->numbers[at.blur + i] += blur_weight * blurs[i];
    }
    group->size += weight;
}

void chd_group_add(const chd_cloud *cloud, chd_group *group, int point, int sign) {
    size_t start = (size_t)point * cloud->k;
    double weight = sign * cloud->weights[point];
    pool(cloud->k, group, cloud->points + start, cloud->blurs + start, weight, weight);
    group->members += sign;
}

void chd_group_absorb(int k, chd_group *group, const chd_group *other) {
    chd_group_layout at = chd_layout_for(k);
    pool(k, group, other->numbers, other->numbers + at.blur, 1, other->size);
    for (size_t i = at.scatter; i < at.root; i++) {
        group->numbers[i] += other->numbers[i];
    }
    group->members += other->members;
}

/* Builds L⁻¹ row by row, and returns log|M|. With the rows before it known, row i of L is L⁻¹ times
 * row i of M, and row i of L⁻¹ is minus that times L⁻¹, over the pivot. */
static double invert_factor(int k, chd_group *group) {
    chd_group_layout at = chd_layout_for(k);
    double *root = group->numbers + at.root, *precision = group->numbers + at.precision;
    double logarithm = 0;
    for (int i = 0; i < k; i++) {
        const double *scatter = group->numbers + at.scatter + chd_row_start(i);
        double *row = root + chd_row_start(i);
        double pivot = scatter[i] + CHD_GROUP_RIDGE + group->numbers[at.blur + i];
        for (int j = 0; j < i; j++) {
            const double *earlier = root + chd_row_start(j);
            double factor = 0;
            for (int m = 0; m <= j; m++) {
                factor += earlier[m] * scatter[m];
            }
            pivot -= factor * factor;
            row[j] = 0;
            for (int m = 0; m <= j; m++) {
                row[m] -= factor * earlier[m];
            }
        }
        logarithm += log(pivot);
        double scale = 1 / sqrt(pivot);
        row[i] = 1;
        precision[i] = 0;
        for (int j = 0; j <= i; j++) {
            row[j] *= scale;
            precision[j] += row[j] * row[j];
        }
    }
    return logarithm;
}

void chd_group_refresh(const chd_group_scorer *scorer, chd_group *group, double *work) {
    int k = scorer->cloud->k;
    double size = group->size;
    group->log_determinant = work ? chd_invert_by_blocks(k, group, work) : invert_factor(k, group);
    if (!(size > 0) || !isfinite(group->log_determinant)) {
        group->fit = group->joining = group->leaving = -INFINITY;
        return;
    }
    /* The labels' term is about Σ n_g log n_g. */
    double constant = constant_for(scorer, size), label = log(size + 0.5) + 1;
    double half = group->log_determinant / 2;
    group->fit = constant - size * half;
    group->joining = constant_for(scorer, size + 1) - constant - half + label;
    group->leaving = constant_for(scorer, fmax(size - 1, 0)) - constant + half - label;
}

/* |M + c d dᵀ| = |M| (1 + c dᵀM⁻¹d), and log|M + B| ≈ log|M| + tr(M⁻¹B). */
double chd_forecast_at(const chd_group *group, double weight, double distance, double trace) {
    double size = group->size + weight;
    double growth = log1p(group->size * weight / size * distance) + weight * trace;
    return fabs(weight) * (weight > 0 ? group->joining : group->leaving) - size / 2 * growth;
}

double chd_group_forecast(const chd_cloud *cloud, const chd_group *group, int point, int sign) {
    int k = cloud->k;
    chd_group_layout at = chd_layout_for(k);
    const double *x = cloud->points + (size_t)point * k, *blurs = cloud->blurs + (size_t)point * k;
    const double *mean = group->numbers, *root = group->numbers + at.root;
    double distance = 0, trace = 0;
    for (int i = 0; i < k; i++) {
        double whitened = 0;
        for (int j = 0; j <= i; j++) {
            whitened += *root++ * (x[j] - mean[j]);
        }
        distance += whitened * whitened;
        trace += group->numbers[at.precision + i] * blurs[i];
    }
    return chd_forecast_at(group, sign * cloud->weights[point], distance, trace);
}

double chd_group_scatter(int k, const chd_group *group, int i, int j) {
    return group->numbers[chd_layout_for(k).scatter +
                          (i > j ? chd_row_start(i) + j : chd_row_start(j) + i)];
}

double chd_group_precision(int k, const chd_group *group, int i, int j) {
    const double *root = group->numbers + chd_layout_for(k).root;
    double sum = 0;
    for (int m = i > j ? i : j; m < k; m++) {
        sum += root[chd_row_start(m) + i] * root[chd_row_start(m) + j];
    }
    return sum;
}

bool chd_group_is_swamped(int k, const chd_group *group, int j) {
    return chd_group_scatter(k, group, j, j) + group->numbers[chd_layout_for(k).blur + j] <
           CHD_GROUP_RIDGE;
}

double chd_partition_term(const chd_group_scorer *scorer, int count) {
    const chd_cloud *cloud = scorer->cloud;
    double lambda = label_ess / count, units = 0;
    for (int j = 0; j < cloud->k; j++) {
        units += log(cloud->deviations[j]);
    }
    chd_discrete_terms labels = chd_entropy_formula.discrete(cloud->n, count, lambda);
    double parameters = count * (cloud->k + (double)chd_row_start(cloud->k)) + (count - 1);
    return labels.constant - count * labels.per_cell_sum * labels.empty_cell - cloud->n * units -
           scorer->cost * parameters;
}

double chd_group_term(const chd_group_scorer *scorer, const chd_group *group, int count) {
    if (group->fit == -INFINITY) {
        return -INFINITY;
    }
    double n = scorer->cloud->n;
    return group->fit +
           n / (n + label_ess) * chd_entropy_formula.cell(group->size, label_ess / count);
}
