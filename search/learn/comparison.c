#include "search/learn/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "data/draws.h"
#include "data/within_groups.h"
#include "search/learn/learn.h"
#include "search/learn/replicates.h"

enum {
    MAX_DRAWS = 50,     /* for one permutation that can be fitted */
    LARGEST_EDGE = 0,   /* the order of the statistics: these two, … */
    TOTAL_STRENGTH = 1, /* …then the pairs, and then the centralities */
    FIRST_PAIR = 2,
    POOLED = -1 /* in place of a group */
};

typedef struct permuting {
    const chd_comparison_design *design;
    chd_data data; /* a view, standardised within the groups */
    chd_comparison *result;
    int *communities;
    size_t width;       /* the number of statistics */
    double *statistics; /* of the groups as they are, and then of each permutation */
    atomic_int redrawn;
} permuting;

static chd_data view_of(const permuting *all, const int *groups, int group, double *weights) {
    for (size_t row = 0; row < all->data.rows; row++) {
        bool is_in = group == POOLED ? groups[row] >= 0 : groups[row] == group;
        weights[row] = is_in ? chd_weight_of(&all->data, row) : 0;
    }
    return chd_reweighted(&all->data, weights);
}

static void free_groups(chd_group_fit *groups, int count) {
    for (int g = 0; groups && g < count; g++) {
        chd_network_clear(&groups[g].network);
        free(groups[g].edges);
        free(groups[g].centralities);
    }
    free(groups);
}

static chd_status fit_group(chd_reporter *reporter, const chd_learn_settings *settings,
                            const permuting *all, const int *groups, int g, chd_group_fit *found) {
    double *weights = calloc(all->data.rows, sizeof *weights);
    found->centralities = calloc((size_t)CHD_CENTRALITY_COUNT * all->data.count, sizeof(double));
    if (!weights || !found->centralities) {
        free(weights);
        return CHD_ERROR_MEMORY;
    }
    chd_data view = view_of(all, groups, g, weights);
    chd_fit *fit = NULL;
    chd_status status = chd_learn_replicate(reporter, settings, &view, &fit);
    status = status ? status : chd_fit_network(fit, &found->network);
    if (!status) {
        found->edges = fit->edges;
        fit->edges = NULL;
        status = chd_measure_centralities(reporter, &found->network, all->communities,
                                          found->centralities);
    }
    for (size_t e = 0; !status && e < found->network.edges.count; e++) {
        found->total_strength += fabs(found->network.weights[e]);
    }
    chd_fit_free(fit);
    free(weights);
    return status;
}

/* ---- The statistics ---- */

static double edge_range(const chd_group_fit *groups, int count, chd_edge pair) {
    double min = INFINITY, max = -INFINITY;
    for (int g = 0; g < count; g++) {
        double weight = chd_weight_between(&groups[g].network, pair);
        min = fmin(min, weight), max = fmax(max, weight);
    }
    return max - min;
}

static void measure(const permuting *all, const chd_group_fit *groups, double *statistics) {
    int count = all->design->group_count;
    const chd_edges *pairs = &all->result->pairs;
    double *centralities = statistics + FIRST_PAIR + pairs->count;
    for (const chd_group_fit *own = groups; own < groups + count; own++) {
        for (size_t e = 0; e < own->network.edges.count; e++) {
            statistics[LARGEST_EDGE] = fmax(statistics[LARGEST_EDGE],
                                            edge_range(groups, count, own->network.edges.items[e]));
        }
        for (const chd_group_fit *other = groups; other < own; other++) {
            statistics[TOTAL_STRENGTH] =
                fmax(statistics[TOTAL_STRENGTH], fabs(own->total_strength - other->total_strength));
            for (int i = 0; i < CHD_CENTRALITY_COUNT * all->data.count; i++) {
                centralities[i] =
                    fmax(centralities[i], fabs(own->centralities[i] - other->centralities[i]));
            }
        }
    }
    for (size_t e = 0; e < pairs->count; e++) {
        statistics[FIRST_PAIR + e] = edge_range(groups, count, pairs->items[e]);
    }
}

/* Counts one arrangement of the rows against `count` tests, whose family has this largest range. */
static void count_against(const double *ranges, double largest, chd_test *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double observed = tests[i].range * (1 - 1e-9); /* so that a tie counts, however rounded */
        tests[i].p_value += ranges[i] >= observed;
        tests[i].adjusted_p += fmax(largest, ranges[i]) >= observed;
    }
}

/* The groups as they are count as one of the arrangements, so no p-value is 0. */
static void find_p_values(const permuting *all) {
    chd_comparison *result = all->result;
    size_t variables = (size_t)all->data.count, pairs = result->pairs.count;
    for (size_t i = 0; i < all->width; i++) {
        result->tests[i].range = all->statistics[i];
    }
    for (size_t b = 0; b <= (size_t)result->permutations; b++) {
        const double *ranges = all->statistics + b * all->width;
        count_against(ranges, 0, result->tests, FIRST_PAIR);
        count_against(ranges + FIRST_PAIR, ranges[LARGEST_EDGE], result->edges, pairs);
        for (size_t first = FIRST_PAIR + pairs; first < all->width; first += variables) {
            double largest = 0;
            for (size_t v = 0; v < variables; v++) {
                largest = fmax(largest, ranges[first + v]);
            }
            count_against(ranges + first, largest, result->tests + first, variables);
        }
    }
    for (size_t i = 0; i < all->width; i++) {
        result->tests[i].p_value /= result->permutations + 1;
        result->tests[i].adjusted_p /= result->permutations + 1;
    }
}

/* ---- The replicates ---- */

static chd_status run_pooled(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                             int index) {
    (void)index;
    permuting *all = job;
    double *weights = calloc(all->data.rows, sizeof *weights);
    if (!weights) {
        return CHD_ERROR_MEMORY;
    }
    chd_data view = view_of(all, all->design->groups, POOLED, weights);
    chd_setup setup = {0};
    chd_fit *fit = NULL;
    chd_status status = chd_check_columns_vary(reporter, &view);
    status = status ? status : chd_setup_init(reporter, &view, &settings->setup, &setup);
    status =
        status ? status : chd_learn_fit(reporter, settings, &(chd_persistence){0}, &setup, &fit);
    status = status ? status : chd_fit_nodes(reporter, &setup, fit);
    if (!status) {
        chd_bridged_communities(&settings->setup, fit->nodes, view.count, all->communities);
        all->result->effective_n = chd_statistics_n(fit->statistics);
        all->result->nodes = fit->nodes;
        fit->nodes = NULL;
    }
    chd_setup_clear(&setup);
    chd_fit_free(fit);
    free(weights);
    return status;
}

static chd_status run_group(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                            int index) {
    permuting *all = job;
    chd_status status =
        fit_group(reporter, settings, all, all->design->groups, index, &all->result->groups[index]);
    return status == CHD_ERROR_DATA || status == CHD_ERROR_GRAPH || status == CHD_ERROR_LIMIT
               ? CHD_FAIL(reporter, status, "in the group %s, %s",
                          CHD_QUOTE(all->design->labels[index]), reporter->message)
               : status;
}

/* The real groups could be fitted, so a permutation that cannot is no part of their reference. */
static chd_status run_permutation(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                                  int index) {
    permuting *all = job;
    const chd_comparison_design *design = all->design;
    size_t rows = all->data.rows;
    int *groups = calloc(rows, sizeof *groups);
    chd_random random = chd_random_stream(settings->setup.seed, UINT64_MAX);
    chd_status status = CHD_ERROR_MEMORY;
    bool is_rejected = groups != NULL;
    for (int draw = 0; is_rejected && draw < MAX_DRAWS; draw++) {
        chd_group_fit *fits = calloc(design->group_count, sizeof *fits);
        memcpy(groups, design->groups, rows * sizeof *groups);
        status = fits ? chd_permute_groups(rows, design->subjects, design->subject_count, &random,
                                           groups)
                      : CHD_ERROR_MEMORY;
        for (int g = 0; g < design->group_count && !status; g++) {
            status = fit_group(reporter, settings, all, groups, g, &fits[g]);
        }
        if (!status) {
            measure(all, fits, all->statistics + ((size_t)index + 1) * all->width);
        }
        free_groups(fits, design->group_count);
        is_rejected = status == CHD_ERROR_DATA || status == CHD_ERROR_GRAPH;
        all->redrawn += is_rejected;
    }
    free(groups);
    return is_rejected ? CHD_FAIL(reporter, status,
                                  "%d permutations in a row could not be fitted. In the last, %s",
                                  MAX_DRAWS, reporter->message)
                       : status;
}

/* Fails if it is stopped before `needed` of the replicates are done. */
static chd_status replicate(chd_reporter *reporter, const chd_learn_settings *settings,
                            permuting *all, chd_replication work, int needed, int *finished) {
    work.job = all;
    work.variables = all->data.count;
    chd_status status = chd_run_replicates(reporter, settings, &work, finished);
    return !status && *finished < needed
               ? CHD_FAIL(reporter, CHD_ERROR_CANCELLED, "stopped before any permutation was done")
               : status;
}

static chd_status lay_out_tests(permuting *all) {
    chd_comparison *result = all->result;
    for (int g = 0; g < result->group_count; g++) {
        if (chd_edges_append(&result->pairs, &result->groups[g].network.edges)) {
            return CHD_ERROR_MEMORY;
        }
    }
    chd_edges_sort(&result->pairs);
    all->width = FIRST_PAIR + result->pairs.count + (size_t)CHD_CENTRALITY_COUNT * all->data.count;
    all->statistics = calloc(((size_t)all->design->permutations + 1) * all->width, sizeof(double));
    result->tests = calloc(all->width, sizeof *result->tests);
    if (!all->statistics || !result->tests) {
        return CHD_ERROR_MEMORY;
    }
    result->largest_edge = result->tests + LARGEST_EDGE;
    result->total_strength = result->tests + TOTAL_STRENGTH;
    result->edges = result->tests + FIRST_PAIR;
    result->centralities = result->edges + result->pairs.count;
    measure(all, result->groups, all->statistics);
    return CHD_OK;
}

static chd_status run(chd_reporter *reporter, const chd_learn_settings *settings, permuting *all) {
    int groups = all->design->group_count, asked = all->design->permutations;
    int *done = &all->result->permutations;
    chd_replication pooled = {"learning", run_pooled, .count = 1},
                    observed = {"learning", run_group, .count = groups},
                    permuted = {"permuting", run_permutation, .count = asked};
    chd_status status = replicate(reporter, settings, all, pooled, 1, done);
    status = status ? status : replicate(reporter, settings, all, observed, groups, done);
    status = status ? status : lay_out_tests(all);
    status = status ? status : replicate(reporter, settings, all, permuted, 1, done);
    if (status) {
        return status;
    }
    find_p_values(all);
    if (all->redrawn) {
        chd_note(reporter,
                 "Permutations that left a column constant in a group were drawn again: %d.",
                 all->redrawn);
    }
    if (*done < asked) {
        chd_warn(reporter, "The test was interrupted after %d of its %d permutations.", *done,
                 asked);
    }
    return CHD_OK;
}

chd_status chd_compare_groups(chd_reporter *reporter, const chd_learn_settings *settings,
                              const chd_comparison_design *design, chd_comparison *comparison) {
    *comparison = (chd_comparison){.group_count = design->group_count,
                                   .groups = calloc(design->group_count, sizeof(chd_group_fit))};
    permuting all = {.design = design,
                     .result = comparison,
                     .communities = calloc(design->data->count, sizeof(int))};
    chd_status status =
        comparison->groups && all.communities
            ? chd_standardise_within(design->data, design->groups, design->group_count, &all.data)
            : CHD_ERROR_MEMORY;
    chd_learn_settings each = chd_resampling_settings(settings, design->data);
    status = status ? status : run(reporter, &each, &all);
    chd_standardised_clear(&all.data);
    free(all.communities);
    free(all.statistics);
    return status;
}

void chd_comparison_clear(chd_comparison *comparison) {
    free_groups(comparison->groups, comparison->group_count);
    free(comparison->nodes);
    chd_edges_clear(&comparison->pairs);
    free(comparison->tests);
    *comparison = (chd_comparison){0};
}
