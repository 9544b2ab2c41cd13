#include "engine/cluster/tables.h"

#include <math.h>

#include "report/describe_data.h"

enum {
    GROUPS_SHOWN = 12,
    MEANS_SHOWN = 4
};

static const char *name_of(const chd_clustering *clustering, int variable) {
    return clustering->data->columns[clustering->columns[variable]].name;
}

static void add_variables(chd_report *report, const chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    const chd_cloud *cloud = &clustering->cloud;
    CHD_LIST(report, "grouped_by", CHD_ITEMS(clustering->columns, cloud->k),
             .names = chd_variables(report));
    CHD_LIST(report, "recording_steps", CHD_ITEMS(cloud->steps, cloud->k));
    chd_member *table = CHD_TABLE(report, "agreement");
    CHD_COLUMN(table, "name", .names = chd_variables(report));
    CHD_COLUMN(table, "adjusted_rand", .type = CHD_ARRAY_NUMBER);
    if (cloud->k < data->count) {
        chd_remark_on(report, "Agreement", "adjusted Rand index (1 is perfect, 0 chance) with");
        chd_remark_list(report, ", ", 2);
    }
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            chd_put(table, v);
            chd_put(table, clustering->agreements[v]);
            chd_remark_item(report, "%s %.3f", data->columns[v].name, clustering->agreements[v]);
        }
    }
}

static void add_components(chd_report *report, const chd_clustering *clustering) {
    int k = clustering->cloud.k;
    chd_member *table = CHD_TABLE(report, "components");
    CHD_COLUMN(table, "group", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "size", .type = CHD_ARRAY_NUMBER);
    CHD_COLUMN(table, "mean", .type = CHD_ARRAY_NUMBER, .has_lists = true);
    CHD_COLUMN(table, "covariance", .type = CHD_ARRAY_NUMBER, .has_lists = true,
               .width = (size_t)k);
    for (int g = 0; g < clustering->outcome.best.count; g++) {
        chd_put(table, g + 1);
        chd_put(table, clustering->group_rows[g]);
        for (int v = 0; v < k; v++) {
            chd_put(table, chd_group_mean(clustering, g, v));
        }
        chd_end_list(table);
        for (int i = 0; i < k * k; i++) {
            chd_put(table, chd_group_covariance(clustering, g, i / k, i % k));
        }
        chd_end_list(table);
    }
}

/* Certainties cost as much as a sweep of the search, so one that was cancelled goes without. */
static void add_assignments(chd_report *report, const chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    bool is_cancelled = clustering->outcome.ending == CHD_ENDED_CANCELLED;
    chd_member *list = CHD_LIST(report, "assignments", .type = CHD_ARRAY_INTEGER);
    chd_member *table =
        CHD_TABLE(report, "memberships", .output = "assignments", .not_in_json = true);
    CHD_COLUMN(table, "row", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "group", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "certainty", .type = CHD_ARRAY_NUMBER, .csv_decimals = 3);
    for (size_t i = 0, row = 0; i < data->source_rows; row += data->is_kept[i++]) {
        double group = data->is_kept[i] ? chd_group_of_row(clustering, row) + 1.0 : NAN;
        chd_put(list, group);
        chd_put(table, (double)i + 1);
        chd_put(table, group);
        chd_put(table,
                isnan(group) || is_cancelled
                    ? NAN
                    : chd_membership_probability(clustering, clustering->cloud.point_of[row]));
    }
}

static void remark_on_search(chd_report *report, const chd_group_outcome *outcome) {
    chd_remark_on(report, "Search", "%s steps in %.2f~s.", CHD_FIGURE(outcome->steps, 0),
                  outcome->seconds);
    if (outcome->ending == CHD_ENDED_CANCELLED) {
        chd_remark_more(report, "Interrupted: these are the best groups so far.");
    } else if (outcome->chains > 1) {
        chd_remark_more(report, "%d of %d independent chains reached this score%s",
                        outcome->chains_at_best, outcome->chains,
                        outcome->chains_at_best < 2 ? ", so a longer search may beat it." : ".");
    }
    double gain = outcome->score - outcome->one_group_score;
    chd_remark_on(report, "Score", "%s nats (higher is better)", CHD_FIGURE(outcome->score, 4));
    if (outcome->best.count > 1) {
        chd_remark_more(report, ", %s %s one group", CHD_FIGURE(fabs(gain), 2),
                        gain < 0 ? "below" : "above");
    }
}

/* Means are shown to a hundredth of the variable's standard deviation, or finer. */
static void show_groups(chd_report *report, const chd_clustering *clustering) {
    int variables[MEANS_SHOWN], shown = chd_telling_variables(clustering, MEANS_SHOWN, variables);
    int count = clustering->outcome.best.count;
    chd_remark_on(report, "Groups", "%d, with these means%s", count,
                  shown == clustering->cloud.k ? ":"
                  : count > 1                  ? " of the variables that separate them best:"
                                               : " of the first variables:");
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, NULL, .type = CHD_ARRAY_INTEGER, .heading = "group");
    CHD_COLUMN(table, NULL, .type = CHD_ARRAY_INTEGER, .heading = "size");
    for (int i = 0; i < shown; i++) {
        double magnitude = floor(log10(clustering->cloud.deviations[variables[i]]));
        CHD_COLUMN(table, NULL, .type = CHD_ARRAY_NUMBER,
                   .heading = name_of(clustering, variables[i]),
                   .decimals = fabs(magnitude) > 8 ? -7 : (int)fmax(2 - magnitude, 0));
    }
    for (int g = 0; g < count; g++) {
        chd_put(table, g + 1);
        chd_put(table, round(clustering->group_rows[g]));
        for (int i = 0; i < shown; i++) {
            chd_put(table, chd_group_mean(clustering, g, variables[i]));
        }
    }
    CHD_SHOW(report, table, .max_rows = GROUPS_SHOWN, .superlative = "largest");
}

void chd_report_clustering(chd_report *report, const chd_clustering *clustering) {
    const chd_group_outcome *outcome = &clustering->outcome;
    const chd_cloud *cloud = &clustering->cloud;
    chd_describe_data(report, clustering->data);
    chd_add_number(report, "n", cloud->n);
    chd_add_integer(report, "copies", (double)cloud->copies);
    if (cloud->copies) {
        chd_remark_on(report, "Copies", "%s rows add no weight, so n~=~%s",
                      CHD_FIGURE(cloud->copies, 0), CHD_FIGURE(cloud->n, 0));
    }
    remark_on_search(report, outcome);
    add_variables(report, clustering);
    chd_add_integer(report, "groups", outcome->best.count);
    chd_add_number(report, "score", outcome->score);
    chd_add_number(report, "gain", outcome->score - outcome->one_group_score);
    chd_add_number(report, "cost", clustering->scorer.cost);
    add_components(report, clustering);
    add_assignments(report, clustering);
    chd_add_string(report, "ending", chd_ending_name(outcome->ending));
    chd_add_integer(report, "steps", (double)outcome->steps);
    chd_add_number(report, "search_seconds", outcome->seconds);
    chd_add_integer(report, "chains", outcome->chains);
    chd_add_integer(report, "chains_at_best", outcome->chains_at_best);
    show_groups(report, clustering);
}

chd_scatter_chart *chd_chart_of_groups(chd_report *report, const chd_clustering *clustering) {
    const chd_cloud *cloud = &clustering->cloud;
    const chd_grouping *best = &clustering->outcome.best;
    chd_scatter_chart *chart = chd_report_allocate(report, sizeof *chart);
    chd_scatter_point *points = chd_report_allocate(report, cloud->count * sizeof *points);
    chd_scatter_group *groups = chd_report_allocate(report, best->count * sizeof *groups);
    if (!chart || !points || !groups) {
        return NULL;
    }
    int variables[CHD_MAX_AXES], axes = chd_telling_variables(clustering, CHD_MAX_AXES, variables);
    *chart = (chd_scatter_chart){
        axes, cloud->count, best->count, .step = cloud->steps[variables[0]], points, groups};
    for (int a = 0; a < axes; a++) {
        int v = variables[a];
        chart->names[a] = chd_report_copy(report, name_of(clustering, v));
        for (size_t i = 0; i < (size_t)cloud->count; i++) {
            points[i].at[a] =
                cloud->centres[v] + cloud->deviations[v] * cloud->points[i * cloud->k + v];
            points[i].weight = cloud->weights[i];
            points[i].group = best->labels[i];
        }
        for (int g = 0; g < best->count; g++) {
            groups[g].size = clustering->group_rows[g];
            groups[g].points = chd_grouping_at(best, g)->members;
            groups[g].mean[a] = chd_group_mean(clustering, g, v);
            for (int b = 0; b < axes; b++) {
                groups[g].covariance[a][b] = chd_group_covariance(clustering, g, v, variables[b]);
            }
        }
    }
    return chart;
}
