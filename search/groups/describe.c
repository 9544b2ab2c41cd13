/* The description of the groups: moments, the variables that part them, and agreement. */
#include <math.h>
#include <stdlib.h>

#include "search/groups/clustering.h"

double chd_group_mean(const chd_clustering *clustering, int group, int variable) {
    const chd_cloud *cloud = &clustering->cloud;
    double mean = chd_grouping_at(&clustering->outcome.best, group)->numbers[variable];
    return cloud->centres[variable] + cloud->deviations[variable] * mean;
}

double chd_group_covariance(const chd_clustering *clustering, int group, int u, int v) {
    const chd_cloud *cloud = &clustering->cloud;
    const chd_group *sums = chd_grouping_at(&clustering->outcome.best, group);
    return chd_group_scatter(cloud->k, sums, u, v) / sums->size * cloud->deviations[u] *
           cloud->deviations[v];
}

/* On the cloud's scale all variables have one total, so the least within is the most between. */
static double sum_within_groups(const chd_clustering *clustering, int variable) {
    const chd_grouping *groups = &clustering->outcome.best;
    double sum = 0;
    for (int g = 0; g < groups->count && groups->count > 1; g++) {
        sum +=
            chd_group_scatter(clustering->cloud.k, chd_grouping_at(groups, g), variable, variable);
    }
    return sum;
}

int chd_telling_variables(const chd_clustering *clustering, int max, int *chosen) {
    int count = 0;
    for (int v = 0; v < clustering->cloud.k; v++) {
        int ahead = 0;
        double own = sum_within_groups(clustering, v);
        for (int u = 0; u < clustering->cloud.k && ahead < max; u++) {
            double other = sum_within_groups(clustering, u);
            ahead += other < own || (other == own && u < v);
        }
        if (ahead < max && count < max) {
            chosen[count++] = v;
        }
    }
    return count;
}

static double pairs_within(const double *counts, size_t cells) {
    double pairs = 0;
    for (size_t i = 0; i < cells; i++) {
        pairs += counts[i] * (counts[i] - 1) / 2;
    }
    return pairs;
}

chd_status chd_agreement(const chd_clustering *clustering, const chd_column *column,
                         double *index) {
    const chd_data *data = clustering->data;
    size_t groups = clustering->outcome.best.count, levels = column->levels;
    double *table = calloc((groups + 1) * levels, sizeof *table); /* its last row is the margin */
    if (!table) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t row = 0; row < data->rows; row++) {
        double weight = chd_given_weight(data, row);
        table[chd_group_of_row(clustering, row) * levels + column->codes[row]] += weight;
        table[groups * levels + column->codes[row]] += weight;
    }
    double in_group = pairs_within(clustering->group_rows, groups);
    double in_level = pairs_within(table + groups * levels, levels);
    double expected = in_group * in_level / pairs_within(&data->n, 1);
    *index =
        (pairs_within(table, groups * levels) - expected) / ((in_group + in_level) / 2 - expected);
    free(table);
    return CHD_OK;
}

double chd_membership_probability(const chd_clustering *clustering, int point) {
    const chd_grouping *groups = &clustering->outcome.best;
    const chd_cloud *cloud = &clustering->cloud;
    int own = groups->labels[point];
    if (chd_grouping_at(groups, own)->members == 1) {
        return NAN;
    }
    double leaving = chd_group_forecast(cloud, chd_grouping_at(groups, own), point, -1), total = 1;
    for (int g = 0; g < groups->count; g++) {
        double gain = leaving + chd_group_forecast(cloud, chd_grouping_at(groups, g), point, 1);
        total += g == own ? 0 : exp(gain / cloud->weights[point]);
    }
    return 1 / total;
}
