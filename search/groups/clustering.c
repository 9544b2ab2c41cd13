#include "search/groups/clustering.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_TO_DIVIDE = 20 /* rows of a group that is worth a second look */
};

/* Returns how many columns are continuous. */
static int choose_columns(const chd_reporter *reporter, chd_clustering *clustering,
                          chd_variable *variables) {
    const chd_data *data = clustering->data;
    chd_text *unused = CHD_SHORT_TEXT;
    int k = 0;
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            chd_text_add_quoted_item(unused, data->columns[v].name);
        } else {
            clustering->columns[k] = v;
            /* Ranks and row weights would hide the very gaps that make groups. */
            const chd_column *column = &data->columns[v];
            variables[k++].values = column->is_ranked ? column->originals : column->values;
        }
    }
    if (k > 0 && k < data->count) {
        chd_note(reporter,
                 "The groups ignore the discrete %s, and are only compared with %s. To group by a "
                 "column of numbers, give --type COLUMN=gaussian.",
                 chd_text_end_items(unused), data->count - k > 1 ? "them" : "it");
    }
    return k;
}

static void note_ties(const chd_reporter *reporter, const chd_clustering *clustering) {
    const chd_cloud *cloud = &clustering->cloud;
    if (cloud->copies) {
        chd_note(
            reporter,
            "%zu rows are copies of others, far more than rounding explains, and add no "
            "weight.%s",
            cloud->copies,
            clustering->data->layout != CHD_LAYOUT_ROWS
                ? ""
                : CHD_SPELL(reporter, " To count every copy, give a column of ones as --counts."));
    }
    chd_text *heaped = CHD_SHORT_TEXT;
    for (int j = 0; j < cloud->k; j++) {
        if (cloud->has_heap[j]) {
            chd_text_add_quoted_item(heaped,
                                     clustering->data->columns[clustering->columns[j]].name);
        }
    }
    if (heaped->items) {
        chd_note(
            reporter,
            "One value of %s is far more frequent than those near it. It is treated as rounded, so "
            "that the tie alone does not make a group. If it stands for a missing value, use --na.",
            chd_text_end_items(heaped));
    }
}

/* The bound on a clique of the graphs: past it a covariance matrix fits noise. */
static chd_status check_size(chd_reporter *reporter, const chd_data *data, int k, double n) {
    if (n < 3 || k + 1 > fmax(3, n / 2)) {
        return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                        "%s: grouping by %d variable%s needs at least %d different rows, and there "
                        "are %.0f; choose fewer with --columns, or give principal components",
                        data->source, k, chd_plural(k), k > 2 ? 2 * k + 2 : 3, floor(n));
    }
    return CHD_OK;
}

chd_status chd_clustering_init(chd_reporter *reporter, const chd_data *data,
                               chd_clustering *clustering) {
    *clustering = (chd_clustering){.data = data};
    chd_variable *variables = calloc(data->count, sizeof *variables);
    clustering->columns = calloc(data->count, sizeof *clustering->columns);
    chd_status status = variables && clustering->columns ? CHD_OK : CHD_ERROR_MEMORY;
    int k = status ? 0 : choose_columns(reporter, clustering, variables);
    if (!status && k == 0) {
        status = CHD_FAIL(reporter, CHD_ERROR_DATA,
                          "cluster needs continuous variables, and those of %s are all discrete; "
                          "if the values are measurements, give --type gaussian",
                          data->source);
    } else if (!status && data->rows > CHD_MAX_ROWS) {
        status = CHD_FAIL(reporter, CHD_ERROR_LIMIT, "%s has more than %zu rows; take a sample",
                          data->source, CHD_MAX_ROWS);
    }
    if (!status) {
        bool is_survey = data->layout == CHD_LAYOUT_WEIGHTED;
        status = chd_cloud_init(reporter, variables, k, data->rows,
                                data->layout == CHD_LAYOUT_COUNTS ? data->weights : NULL,
                                is_survey ? data->weights : NULL, &clustering->cloud);
    }
    free(variables);
    if (!status) {
        note_ties(reporter, clustering);
    }
    return status ? status : check_size(reporter, data, k, clustering->cloud.n);
}

/* Numbers the groups from the largest down. Among equals the one that is met first leads. */
static chd_status number_groups(chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    chd_grouping *groups = &clustering->outcome.best;
    double *sizes = clustering->group_rows = calloc(groups->count, sizeof *sizes);
    if (!sizes) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t row = 0; row < data->rows; row++) {
        sizes[chd_group_of_row(clustering, row)] += chd_given_weight(data, row);
    }
    for (int place = 0; place < groups->count; place++) {
        int largest = -1;
        for (size_t row = 0; row < data->rows; row++) {
            int group = chd_group_of_row(clustering, row);
            largest =
                group >= place && (largest < 0 || sizes[group] > sizes[largest]) ? group : largest;
        }
        double size = sizes[largest];
        sizes[largest] = sizes[place];
        sizes[place] = size;
        chd_grouping_swap(groups, place, largest);
    }
    return CHD_OK;
}

/* An outlier or a distant group inflates its column's variance, and Φ with it. */
static void note_swamped_group(const chd_reporter *reporter, const chd_clustering *clustering) {
    const chd_grouping *groups = &clustering->outcome.best;
    int k = clustering->cloud.k;
    for (int g = 0; g < groups->count; g++) {
        const chd_group *group = chd_grouping_at(groups, g);
        for (int j = 0; j < k && group->members >= MIN_TO_DIVIDE; j++) {
            if (chd_group_is_swamped(k, group, j)) {
                chd_note(reporter,
                         "In %s, group %d is so narrow beside the whole column that groups within "
                         "it would go unseen. To look for them, cluster its rows alone.",
                         CHD_QUOTE(clustering->data->columns[clustering->columns[j]].name), g + 1);
                return;
            }
        }
    }
}

static chd_status compare_with_discrete(chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    clustering->agreements = calloc(data->count, sizeof *clustering->agreements);
    chd_status status = clustering->agreements ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; v < data->count && !status; v++) {
        clustering->agreements[v] = NAN;
        if (data->columns[v].levels) {
            status = chd_agreement(clustering, &data->columns[v], &clustering->agreements[v]);
        }
    }
    return status;
}

chd_status chd_find_groups(const chd_reporter *reporter, chd_clustering *clustering, double cost,
                           chd_group_plan plan) {
    plan.scorer = &clustering->scorer;
    chd_status status = chd_group_scorer_init(&clustering->cloud, cost, &clustering->scorer);
    status = status ? status : chd_regroup(&plan, &clustering->outcome);
    status = status ? status : number_groups(clustering);
    status = status ? status : compare_with_discrete(clustering);
    if (!status) {
        note_swamped_group(reporter, clustering);
    }
    return status;
}

void chd_clustering_clear(chd_clustering *clustering) {
    chd_grouping_clear(&clustering->outcome.best);
    chd_group_scorer_clear(&clustering->scorer);
    chd_cloud_clear(&clustering->cloud);
    free(clustering->columns);
    free(clustering->group_rows);
    free(clustering->agreements);
}

/* Each chain has two groupings. They touch only the groups that they use, which are seldom more
 * than 30 past the fewest allowed. */
double chd_clustering_bytes(const chd_data *data, const chd_group_plan *plan) {
    int k = 0;
    for (int v = 0; v < data->count; v++) {
        k += !data->columns[v].levels;
    }
    double rows = (double)data->rows, groups = 2 + fmin(plan->max, plan->min + 30);
    double chains = plan->run.chains ? plan->run.chains : CHD_DEFAULT_GROUP_CHAINS;
    double chain = 12 * rows + 2 * groups * (double)chd_group_bytes(k) + 8.0 * k * k;
    chain += k >= CHD_MANY_VARIABLES ? 32 * rows + 16.0 * (double)chd_group_work_size(k) : 0;
    return rows * (16.0 * k + 64) + chains * chain;
}
