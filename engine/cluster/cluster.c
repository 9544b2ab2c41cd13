/* The job `cluster`: search the continuous variables for groups of rows, and describe them. */
#include <math.h>
#include <stdlib.h>

#include "engine/cluster/clustering.h"
#include "engine/learn/phrase.h"
#include "engine/learn/setup.h"

enum {
    MIN_TO_DIVIDE = 20 /* rows of a group that is worth a second look */
};

static void free_clustering(void *body) {
    chd_clustering *clustering = body;
    chd_grouping_clear(&clustering->outcome.best);
    chd_group_scorer_clear(&clustering->scorer);
    chd_cloud_clear(&clustering->cloud);
    free(clustering->columns);
    free(clustering->group_rows);
    free(clustering->agreements);
    free(clustering);
}

static chd_status check_options(chd_context *context, const chd_data *data) {
    if (data->missing_cells) {
        return chd_refuse_missing(context, data);
    }
    if (data->layout == CHD_LAYOUT_MATRIX) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--matrix does not apply to cluster, which groups rows; give the rows");
    }
    if (data->layout == CHD_LAYOUT_STREAMED) {
        return chd_refuse_streamed(context, data, "cluster");
    }
    if (data->is_adjusted) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s does not apply to cluster; leave it out",
                        data->covariate_count ? "covariates" : "lags");
    }
    return chd_refuse_all_but(context, "file columns cluster cost chains steps seconds run",
                              "cluster");
}

/* Returns how many columns are continuous. */
static int choose_columns(const chd_context *context, chd_clustering *clustering,
                          chd_variable *variables) {
    const chd_data *data = clustering->data;
    chd_phrase unused = {0};
    int k = 0;
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            chd_phrase_add(&unused, ", ", "'%s'", data->columns[v].name);
        } else {
            clustering->columns[k] = v;
            variables[k++].values = data->columns[v].values;
        }
    }
    if (k > 0 && k < data->count) {
        chd_note(&context->reporter,
                 "The groups ignore the discrete %s, and are only compared with %s. To group by a "
                 "column of numbers, give --type COLUMN=gaussian.",
                 unused.text, data->count - k > 1 ? "them" : "it");
    }
    return k;
}

static void note_ties(const chd_context *context, const chd_clustering *clustering) {
    const chd_cloud *cloud = &clustering->cloud;
    if (cloud->copies) {
        chd_note(&context->reporter,
                 "%zu rows are copies of others, far more than rounding explains, and add no "
                 "weight.%s",
                 cloud->copies,
                 clustering->data->weights
                     ? ""
                     : " To count every copy, give a column of ones as --counts.");
    }
    chd_phrase heaped = {0};
    for (int j = 0; j < cloud->k; j++) {
        if (cloud->has_heap[j]) {
            chd_phrase_add(&heaped, ", ", "'%s'",
                           clustering->data->columns[clustering->columns[j]].name);
        }
    }
    if (heaped.length) {
        chd_note(&context->reporter,
                 "A value is far commoner than its neighbours in %s. It is taken as inexact, so "
                 "that the tie alone makes no group. If it stands for a missing value, use --na.",
                 heaped.text);
    }
}

/* The bound on a clique of the graphs: past it a covariance matrix fits noise. */
static chd_status check_size(chd_context *context, const chd_data *data, int k, double n) {
    if (n < 3 || k + 1 > fmax(3, n / 2)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                        "%s: grouping by %d variable%s needs at least %d different rows, and there "
                        "are %.0f; choose fewer with --columns, or give principal components",
                        data->source, k, k == 1 ? "" : "s", k > 2 ? 2 * k + 2 : 3, floor(n));
    }
    return CHD_OK;
}

static chd_status make_cloud(chd_context *context, chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    chd_variable *variables = calloc(data->count, sizeof *variables);
    clustering->columns = calloc(data->count, sizeof *clustering->columns);
    chd_status status = variables && clustering->columns ? CHD_OK : CHD_ERROR_MEMORY;
    int k = status ? 0 : choose_columns(context, clustering, variables);
    if (!status && k == 0) {
        status = CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                          "cluster needs continuous variables, and those of %s are all discrete; "
                          "if the values are measurements, give --type gaussian",
                          data->source);
    } else if (!status && data->rows > CHD_MAX_ROWS) {
        status = CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                          "%s has more than %zu rows; take a sample", data->source, CHD_MAX_ROWS);
    }
    if (!status) {
        bool is_survey = data->layout == CHD_LAYOUT_WEIGHTED;
        status = chd_cloud_init(variables, k, data->rows, is_survey ? NULL : data->weights,
                                is_survey ? data->weights : NULL, &clustering->cloud);
    }
    free(variables);
    if (!status) {
        note_ties(context, clustering);
    }
    return status ? status : check_size(context, data, k, clustering->cloud.n);
}

static chd_status choose_range(chd_context *context, const chd_cloud *cloud, chd_group_plan *plan) {
    plan->min = (int)chd_option_number(context, "min-groups");
    plan->max = (int)chd_option_number(context, "max-groups");
    if (plan->min > plan->max) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--min-groups %d is above --max-groups, which is %d; raise that", plan->min,
                        plan->max);
    }
    if (plan->min > cloud->count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--min-groups %d is more than the %d different rows; lower it", plan->min,
                        cloud->count);
    }
    plan->max = plan->max < cloud->count ? plan->max : cloud->count;
    return CHD_OK;
}

static chd_status search(chd_context *context, chd_clustering *clustering) {
    /* fmax turns the NaN of an option that is not given into 0. */
    chd_group_plan plan = {.scorer = &clustering->scorer,
                           .run = {.seed = (uint64_t)chd_option_number(context, "seed"),
                                   .chains = (int)chd_option_or(context, "chains", 0),
                                   .threads = chd_option_threads(context),
                                   .steps = (uint64_t)chd_option_or(context, "steps", 0),
                                   .seconds = chd_option_or(context, "seconds", 0),
                                   .progress = context->reporter.on_progress,
                                   .user = context->reporter.progress_user}};
    const chd_cloud *cloud = &clustering->cloud;
    double cost = NAN;
    chd_status status = choose_range(context, cloud, &plan);
    status = status ? status : chd_read_cost(context, cloud->n, &cost);
    status = status ? status : chd_group_scorer_init(cloud, cost, &clustering->scorer);
    status = status ? status : chd_regroup(&plan, &clustering->outcome);
    if (!status && !chd_option_given(context, "max-groups") &&
        clustering->outcome.best.count == plan.max && plan.min < plan.max) {
        chd_warn(&context->reporter, "The limit of %d groups binds; raise it with --max-groups.",
                 plan.max);
    }
    return status;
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
        sizes[chd_group_of_row(clustering, row)] += chd_weight_of(data, row);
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
static void note_swamped_group(const chd_context *context, const chd_clustering *clustering) {
    const chd_grouping *groups = &clustering->outcome.best;
    int k = clustering->cloud.k;
    for (int g = 0; g < groups->count; g++) {
        const chd_group *group = chd_grouping_at(groups, g);
        for (int j = 0; j < k && group->members >= MIN_TO_DIVIDE; j++) {
            if (chd_group_is_swamped(k, group, j)) {
                chd_note(
                    &context->reporter,
                    "In '%s', group %d is so narrow beside the whole column that groups within "
                    "it would go unseen. To look for them, cluster its rows alone.",
                    clustering->data->columns[clustering->columns[j]].name, g + 1);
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

chd_status chd_cluster(chd_context *context, const chd_data *data, chd_result **result) {
    static const chd_output outputs[] = {{"summary", chd_write_cluster_summary},
                                         {"assignments", chd_write_assignments},
                                         {"plot", chd_write_cluster_plot}};
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_clustering};
    *result = NULL;
    chd_clustering *clustering = calloc(1, sizeof *clustering);
    if (!clustering) {
        return chd_finish(&context->reporter, CHD_ERROR_MEMORY);
    }
    clustering->data = data;
    chd_status status = check_options(context, data);
    status = status ? status : make_cloud(context, clustering);
    status = status ? status : search(context, clustering);
    status = status ? status : number_groups(clustering);
    status = status ? status : compare_with_discrete(clustering);
    if (status) {
        free_clustering(clustering);
        return chd_finish(&context->reporter, status);
    }
    note_swamped_group(context, clustering);
    return chd_result_new(context, &kind, clustering, chd_clustering_json(clustering), result);
}
