/* What the bootstrap says of the centralities. */
#include "search/learn/accuracy.h"

#include "engine/learn/describe.h"

static const char *measure_name(int measure) {
    return measure == CHD_EDGE_MEASURE ? "edge" : chd_centrality_name(measure);
}

void chd_add_node_intervals(chd_member *nodes, const chd_fit *fit) {
    int count = fit->data->count;
    for (int c = 0; c < CHD_CENTRALITY_COUNT; c++) {
        const chd_interval *intervals = fit->accuracy->intervals + (size_t)c * count;
        CHD_COLUMN(nodes, CHD_FORMAT("%s_low", chd_centrality_name(c)),
                   CHD_EACH(intervals, count, .low));
        CHD_COLUMN(nodes, CHD_FORMAT("%s_high", chd_centrality_name(c)),
                   CHD_EACH(intervals, count, .high));
    }
}

static void put_item(chd_member *table, const chd_fit *fit, int measure, int item) {
    bool is_edge = measure == CHD_EDGE_MEASURE;
    chd_put(table, is_edge ? fit->edges[item].u : item);
    chd_put(table, is_edge ? fit->edges[item].v : -1);
}

static void add_differences(chd_report *report, const chd_fit *fit) {
    const chd_difference *tests = fit->accuracy->differences;
    size_t count = fit->accuracy->difference_count;
    chd_member *table = CHD_TABLE(report, "differences", .not_in_json = true);
    CHD_COLUMN(table, "measure", .type = CHD_ARRAY_STRING);
    CHD_COLUMN(table, "larger", .names = chd_variables(report));
    CHD_COLUMN(table, "larger_to", .names = chd_variables(report));
    CHD_COLUMN(table, "smaller", .names = chd_variables(report));
    CHD_COLUMN(table, "smaller_to", .names = chd_variables(report));
    for (size_t i = 0; i < count; i++) {
        chd_put_string(table, measure_name(tests[i].measure));
        put_item(table, fit, tests[i].measure, tests[i].first);
        put_item(table, fit, tests[i].measure, tests[i].second);
    }
    CHD_COLUMN(table, "difference", CHD_EACH(tests, count, .difference));
    CHD_COLUMN(table, "p_value", CHD_EACH(tests, count, .p_value));
}

static void add_case_dropping(chd_report *report, const chd_accuracy *accuracy) {
    chd_add_integer(report, "subsamples", accuracy->subsamples);
    chd_member *table = CHD_TABLE(report, "case_stability");
    CHD_COLUMN(table, "measure", .type = CHD_ARRAY_STRING);
    for (int measure = 0; measure < CHD_MEASURE_COUNT; measure++) {
        chd_put_string(table, measure_name(measure));
    }
    CHD_COLUMN(table, "coefficient", CHD_ITEMS(accuracy->coefficients, CHD_MEASURE_COUNT));
    table = CHD_TABLE(report, "case_dropping");
    CHD_COLUMN(table, "measure", .type = CHD_ARRAY_STRING);
    CHD_COLUMN(table, "dropped");
    CHD_COLUMN(table, "correlation");
    CHD_COLUMN(table, "correlation_low");
    CHD_COLUMN(table, "correlation_high");
    for (int i = 0; i < CHD_MEASURE_COUNT * CHD_DROP_LEVELS; i++) {
        const chd_drop_level *level = &accuracy->levels[i / CHD_DROP_LEVELS][i % CHD_DROP_LEVELS];
        chd_put_string(table, measure_name(i / CHD_DROP_LEVELS));
        chd_put(table, level->dropped);
        chd_put(table, level->mean);
        chd_put(table, level->low);
        chd_put(table, level->high);
    }
}

void chd_describe_accuracy(chd_report *report, const chd_fit *fit) {
    add_differences(report, fit);
    if (fit->accuracy->subsamples) {
        add_case_dropping(report, fit->accuracy);
    }
}

void chd_remark_on_case_dropping(chd_report *report, const chd_fit *fit) {
    chd_remark_on(report, "Stability",
                  "CS coefficient, the proportion of rows that can be dropped (0.5 or more is "
                  "stable, below 0.25 unreliable):");
    chd_remark_list(report, ", ", 5);
    for (int measure = 0; measure < CHD_MEASURE_COUNT; measure++) {
        double coefficient = fit->accuracy->coefficients[measure];
        chd_remark_item(report, "%s %s", measure_name(measure),
                        isnan(coefficient) ? "constant" : CHD_FIGURE(coefficient, 2));
    }
}
