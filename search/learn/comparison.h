/* Whether groups of rows have the same network, by permutation.
 *
 * Every statistic is a range: the largest value over the groups, less the smallest. The groups and
 * their permutations are learned by one procedure, so the tests hold whatever it selects. */
#ifndef CHD_SEARCH_LEARN_COMPARISON_H
#define CHD_SEARCH_LEARN_COMPARISON_H

#include "search/learn/fit.h"

/* Everything is borrowed. */
typedef struct chd_comparison_design {
    const chd_data *data;
    int group_count, subject_count;
    const char *const *labels; /* of the groups */
    const int *groups;         /* of each row; −1 leaves it out */
    const int *subjects;       /* within which the groups are permuted; NULL if rows are unpaired */
    int permutations;
} chd_comparison_design;

typedef struct chd_test {
    double range, p_value;
    double adjusted_p; /* against the largest range in its family: the max-T method */
} chd_test;

typedef struct chd_group_fit {
    chd_network network;
    chd_fitted_edge *edges; /* of that network */
    double *centralities;   /* as chd_measure_centralities fills them */
    double total_strength;
} chd_group_fit;

/* Owns everything it points to. */
typedef struct chd_comparison {
    int group_count, permutations; /* the second is of those that were finished */
    chd_group_fit *groups;
    chd_node *nodes;    /* of the groups pooled */
    double effective_n; /* likewise */
    chd_edges pairs;    /* that any group joins, sorted */

    chd_test *tests; /* holds the next four */
    chd_test *largest_edge, *total_strength;
    chd_test *edges;        /* one for each of `pairs`; their family is all pairs */
    chd_test *centralities; /* [centrality · variables + v]; each centrality is a family */
} chd_comparison;

/* The caller clears `comparison`, also on failure. */
chd_status chd_compare_groups(chd_reporter *reporter, const chd_learn_settings *settings,
                              const chd_comparison_design *design, chd_comparison *comparison);
void chd_comparison_clear(chd_comparison *comparison);

#endif
