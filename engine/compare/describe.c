#include "engine/compare/describe.h"

#include "data/grouping.h"
#include "data/latent.h"
#include "report/describe_data.h"
#include "report/describe_graph.h"
#include "report/picture/picture.h"

static const double significance = 0.05;

enum {
    SHOWN_EDGES = 8,
    TITLE_NAME_COLUMNS = 24
};

typedef struct described {
    chd_report *report;
    const chd_comparison_design *design;
    const chd_comparison *found;
    const chd_names *groups;
} described;

static void add_groups(const described *all) {
    const chd_comparison *found = all->found;
    chd_member *table = CHD_TABLE(all->report, "groups");
    CHD_COLUMN(table, "group", .names = all->groups, .heading = "group");
    CHD_COLUMN(table, "rows", .type = CHD_ARRAY_INTEGER, .heading = "rows");
    CHD_COLUMN(table, "edges", .type = CHD_ARRAY_INTEGER, .heading = "edges");
    CHD_COLUMN(table, "total_strength", .heading = "total strength", .decimals = 3);
    for (int g = 0; g < found->group_count; g++) {
        double rows = 0;
        for (size_t row = 0; row < all->design->data->rows; row++) {
            rows += all->design->groups[row] == g;
        }
        chd_put(table, g);
        chd_put(table, rows);
        chd_put(table, (double)found->groups[g].network.edges.count);
        chd_put(table, found->groups[g].total_strength);
    }
    CHD_SHOW(all->report, table, .max_rows = CHD_MAX_SHOWN_ROWS);
}

static void add_group_edges(const described *all) {
    chd_member *table = CHD_TABLE(all->report, "group_edges");
    CHD_COLUMN(table, "group", .names = all->groups);
    CHD_COLUMN(table, "from", .names = chd_variables(all->report));
    CHD_COLUMN(table, "to", .names = chd_variables(all->report));
    CHD_COLUMN(table, "strength");
    CHD_COLUMN(table, "weight");
    for (int g = 0; g < all->found->group_count; g++) {
        const chd_group_fit *own = &all->found->groups[g];
        for (size_t e = 0; e < own->network.edges.count; e++) {
            chd_put(table, g);
            chd_put(table, own->edges[e].u);
            chd_put(table, own->edges[e].v);
            chd_put(table, own->edges[e].strength);
            chd_put(table, own->network.weights[e]);
        }
    }
}

static void add_group_nodes(const described *all) {
    int count = all->design->data->count;
    chd_member *table = CHD_TABLE(all->report, "group_nodes");
    CHD_COLUMN(table, "group", .names = all->groups);
    CHD_COLUMN(table, "variable", .names = chd_variables(all->report));
    for (int c = 0; c < CHD_CENTRALITY_COUNT; c++) {
        CHD_COLUMN(table, chd_centrality_name(c));
    }
    for (int g = 0; g < all->found->group_count; g++) {
        for (int v = 0; v < count; v++) {
            chd_put(table, g);
            chd_put(table, v);
            for (int c = 0; c < CHD_CENTRALITY_COUNT; c++) {
                chd_put(table, all->found->groups[g].centralities[c * count + v]);
            }
        }
    }
}

/* The groups in which a weight or a centrality is highest and lowest. */
typedef struct extremes {
    int highest, lowest;
    double max, min;
} extremes;

static void widen(extremes *range, int group, double value) {
    if (group == 0 || value > range->max) {
        range->highest = group, range->max = value;
    }
    if (group == 0 || value < range->min) {
        range->lowest = group, range->min = value;
    }
}

static extremes extremes_of_edge(const chd_comparison *found, size_t e) {
    extremes range = {0};
    for (int g = 0; g < found->group_count; g++) {
        widen(&range, g, chd_weight_between(&found->groups[g].network, found->pairs.items[e]));
    }
    return range;
}

static void add_test_columns(const described *all, chd_member *table) {
    CHD_COLUMN(table, "difference");
    CHD_COLUMN(table, "highest", .names = all->groups);
    CHD_COLUMN(table, "lowest", .names = all->groups);
    CHD_COLUMN(table, "p_value");
    CHD_COLUMN(table, "p_adjusted");
}

static void put_test(chd_member *table, const chd_test *test, extremes range) {
    chd_put(table, test->range);
    chd_put(table, test->range > 0 ? range.highest : -1);
    chd_put(table, test->range > 0 ? range.lowest : -1);
    chd_put(table, test->p_value);
    chd_put(table, test->adjusted_p);
}

static void add_edge_tests(const described *all) {
    const chd_edge *pairs = all->found->pairs.items;
    size_t count = all->found->pairs.count;
    chd_member *table = CHD_TABLE(all->report, "edges");
    CHD_COLUMN(table, "from", CHD_EACH(pairs, count, .u), .names = chd_variables(all->report));
    CHD_COLUMN(table, "to", CHD_EACH(pairs, count, .v), .names = chd_variables(all->report));
    add_test_columns(all, table);
    for (size_t e = 0; e < count; e++) {
        put_test(table, &all->found->edges[e], extremes_of_edge(all->found, e));
    }
}

static void add_node_tests(const described *all) {
    int count = all->design->data->count;
    chd_member *table = CHD_TABLE(all->report, "node_tests");
    CHD_COLUMN(table, "variable", .names = chd_variables(all->report));
    CHD_COLUMN(table, "measure", .type = CHD_ARRAY_STRING);
    add_test_columns(all, table);
    for (int i = 0; i < CHD_CENTRALITY_COUNT * count; i++) {
        extremes range = {0};
        for (int g = 0; g < all->found->group_count; g++) {
            widen(&range, g, all->found->groups[g].centralities[i]);
        }
        chd_put(table, i % count);
        chd_put_string(table, chd_centrality_name(i / count));
        put_test(table, &all->found->centralities[i], range);
    }
}

/* A label alone, such as 1, would not tell a reader what the group is. */
static const chd_names *panel_titles(const described *all) {
    const chd_comparison_design *design = all->design;
    const char **titles =
        chd_report_allocate(all->report, (size_t)design->group_count * sizeof *titles);
    for (int g = 0; titles && g < design->group_count; g++) {
        chd_text *title = CHD_SHORT_TEXT;
        chd_add_clipped(title, design->data->groups->name, TITLE_NAME_COLUMNS);
        titles[g] = chd_report_copy(all->report, chd_text_add(title, " = %s", design->labels[g]));
    }
    return titles && !all->report->has_failed
               ? chd_add_names(all->report, CHD_ITEMS(titles, design->group_count))
               : NULL;
}

static void draw_groups(const described *all) {
    size_t count = 0;
    for (int g = 0; g < all->found->group_count; g++) {
        count += all->found->groups[g].network.edges.count;
    }
    chd_add_picture(all->report, count, "");
    chd_draw_panels(all->report, panel_titles(all));
    for (int g = 0; g < all->found->group_count; g++) {
        const chd_group_fit *own = &all->found->groups[g];
        for (size_t e = 0; e < own->network.edges.count; e++) {
            const chd_fitted_edge *edge = &own->edges[e];
            chd_drawn_edge drawn = chd_strength_edge(edge->u, edge->v, edge->strength,
                                                     edge->is_correlation, edge->sign);
            drawn.panel = g;
            chd_draw_edge(all->report, drawn);
        }
    }
}

static int count_significant(const chd_test *tests, size_t count) {
    int significant = 0;
    for (size_t i = 0; i < count; i++) {
        significant += tests[i].adjusted_p <= significance;
    }
    return significant;
}

static const char *verdict_on(const chd_comparison *found) {
    if (1.0 / (found->permutations + 1) > significance) {
        return "Too few permutations to reach 0.05";
    }
    return found->largest_edge->p_value <= significance ? "The networks differ"
                                                        : "No significant difference";
}

static void remark_on_tests(const described *all) {
    chd_report *report = all->report;
    const chd_comparison *found = all->found;
    const chd_data *data = all->design->data;
    chd_remark_on(report, "Test", "%s permutation%s of %s", CHD_FIGURE(found->permutations, 0),
                  chd_plural(found->permutations), CHD_NAME(data->groups->name));
    if (data->subjects) {
        chd_remark_more(report, "within %s", CHD_NAME(data->subjects->name));
    }
    chd_remark_on(report, "Overall", "%s: the largest difference in an edge is %.3f, p~=~%.2g",
                  verdict_on(found), found->largest_edge->range, found->largest_edge->p_value);
    chd_remark_on(report, "Strength", "The totals differ by %.3f, p~=~%.2g",
                  found->total_strength->range, found->total_strength->p_value);
    chd_remark_on(report, "Differing", "at an adjusted p of 0.05: %d of %s edges",
                  count_significant(found->edges, found->pairs.count),
                  CHD_FIGURE(found->pairs.count, 0));
    for (int i = 0, listed = 0; i < CHD_CENTRALITY_COUNT * data->count; i++) {
        if (found->centralities[i].adjusted_p > significance) {
            continue;
        }
        if (!listed++) {
            chd_remark_more(report, ", and");
            chd_remark_list(report, ", ", 3);
        }
        chd_remark_item(report, "%s (%s)", data->columns[i % data->count].name,
                        chd_centrality_name(i / data->count));
    }
}

static double range_at(const void *tests, size_t e) {
    return ((const chd_test *)tests)[e].range;
}

static void show_edges(const described *all) {
    const chd_comparison *found = all->found;
    chd_member *table = CHD_TABLE(all->report, NULL);
    CHD_COLUMN(table, NULL, .heading = "adjusted p", .decimals = 3);
    CHD_COLUMN(table, NULL, .heading = "highest", .decimals = 3, .shows_sign = true);
    CHD_COLUMN(table, NULL, .heading = "in", .names = all->groups);
    CHD_COLUMN(table, NULL, .heading = "lowest", .decimals = 3, .shows_sign = true);
    CHD_COLUMN(table, NULL, .heading = "in", .names = all->groups);
    CHD_COLUMN(table, NULL, .heading = "edge", .names = chd_variables(all->report));
    CHD_COLUMN(table, NULL, .joint = " -- ", .names = chd_variables(all->report));
    size_t top[SHOWN_EDGES];
    size_t count = chd_top_rows(found->edges, found->pairs.count, range_at, SHOWN_EDGES, top);
    for (size_t i = 0; i < count; i++) {
        extremes range = extremes_of_edge(found, top[i]);
        chd_put(table, found->edges[top[i]].adjusted_p);
        chd_put(table, range.max);
        chd_put(table, range.highest);
        chd_put(table, range.min);
        chd_put(table, range.lowest);
        chd_put(table, found->pairs.items[top[i]].u);
        chd_put(table, found->pairs.items[top[i]].v);
    }
    CHD_SHOW(all->report, table, .total = found->pairs.count, .superlative = "most different",
             .output = "edges");
}

static void describe_preparation(chd_report *report, const chd_data *data, double effective_n) {
    chd_describe_data(report, data);
    chd_describe_latent(report, data, effective_n);
    if (data->missing_cells && !chd_is_latent(data)) {
        chd_add_integer(report, "gaps", (double)data->missing_cells);
        chd_remark_on(report, "Missing", "%s cell%s, imputed by EM within each group",
                      CHD_FIGURE(data->missing_cells, 0), chd_plural(data->missing_cells));
        chd_end_preamble(report);
    }
}

void chd_describe_comparison(chd_report *report, const chd_comparison_design *design,
                             const chd_comparison *comparison) {
    const chd_data *data = design->data;
    describe_preparation(report, data, comparison->effective_n);
    described all = {report, design, comparison,
                     chd_add_names(report, CHD_ITEMS(design->labels, design->group_count))};
    chd_add_string(report, "by", data->groups->name);
    chd_add_string(report, "paired", data->subjects ? data->subjects->name : NULL);
    chd_add_integer(report, "permutations", comparison->permutations);
    chd_add_number(report, "largest_difference", comparison->largest_edge->range);
    chd_add_number(report, "p_value", comparison->largest_edge->p_value);
    chd_add_number(report, "strength_difference", comparison->total_strength->range);
    chd_add_number(report, "strength_p_value", comparison->total_strength->p_value);
    add_groups(&all);
    add_edge_tests(&all);
    add_node_tests(&all);
    add_group_edges(&all);
    add_group_nodes(&all);
    chd_describe_nodes(report, data, comparison->nodes);
    draw_groups(&all);
    remark_on_tests(&all);
    if (comparison->pairs.count) {
        show_edges(&all);
    }
}
