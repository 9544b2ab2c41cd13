#include "search/groups/grouping.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPARE_GROUPS = 2 /* past the capacity, in which changes are tried */
};

static size_t bytes_of(const chd_grouping *grouping) {
    return chd_group_bytes(grouping->scorer->cloud->k);
}

chd_group *chd_grouping_at(const chd_grouping *grouping, int group) {
    return (chd_group *)((char *)grouping->groups + group * bytes_of(grouping));
}

static chd_group *copy_group(const chd_grouping *grouping, int to, int from) {
    return memmove(chd_grouping_at(grouping, to), chd_grouping_at(grouping, from),
                   bytes_of(grouping));
}

chd_status chd_grouping_init(const chd_group_scorer *scorer, int capacity, chd_grouping *grouping) {
    const chd_cloud *cloud = scorer->cloud;
    bool has_many = cloud->k >= CHD_MANY_VARIABLES;
    *grouping =
        (chd_grouping){scorer,
                       1,
                       capacity,
                       calloc(cloud->count, sizeof(int)),
                       calloc(capacity + SPARE_GROUPS, chd_group_bytes(cloud->k)),
                       has_many ? calloc(chd_group_work_size(cloud->k), sizeof(double)) : NULL};
    if (!grouping->labels || !grouping->groups || (has_many && !grouping->work)) {
        return CHD_ERROR_MEMORY;
    }
    chd_grouping_tally(grouping, 0);
    return CHD_OK;
}

void chd_grouping_clear(chd_grouping *grouping) {
    free(grouping->labels);
    free(grouping->groups);
    free(grouping->work);
    *grouping = (chd_grouping){0};
}

void chd_grouping_copy(chd_grouping *to, const chd_grouping *from) {
    to->count = from->count;
    memcpy(to->labels, from->labels, from->scorer->cloud->count * sizeof *to->labels);
    memcpy(to->groups, from->groups, from->count * bytes_of(from));
}

void chd_grouping_tally(chd_grouping *grouping, int first) {
    const chd_cloud *cloud = grouping->scorer->cloud;
    memset(chd_grouping_at(grouping, first), 0, (grouping->count - first) * bytes_of(grouping));
    for (int i = 0; i < cloud->count && !grouping->work; i++) {
        if (grouping->labels[i] >= first) {
            chd_group_add(cloud, chd_grouping_at(grouping, grouping->labels[i]), i, 1);
        }
    }
    for (int g = first; g < grouping->count; g++) {
        chd_group *group = chd_grouping_at(grouping, g);
        if (grouping->work) {
            chd_group_add_all(cloud, group, grouping->labels, g, grouping->work);
        }
        chd_group_refresh(grouping->scorer, group, grouping->work);
    }
}

void chd_grouping_swap(chd_grouping *grouping, int a, int b) {
    copy_group(grouping, grouping->capacity, a);
    copy_group(grouping, a, b);
    copy_group(grouping, b, grouping->capacity);
    for (int i = 0; i < grouping->scorer->cloud->count; i++) {
        int label = grouping->labels[i];
        grouping->labels[i] = label == a ? b : label == b ? a : label;
    }
}

static double term_of(const chd_grouping *grouping, int group, int count) {
    return chd_group_term(grouping->scorer, chd_grouping_at(grouping, group), count);
}

double chd_grouping_score(const chd_grouping *grouping) {
    double score = chd_partition_term(grouping->scorer, grouping->count);
    for (int g = 0; g < grouping->count; g++) {
        score += term_of(grouping, g, grouping->count);
    }
    return score;
}

static void merge_into(const chd_grouping *grouping, int to, int a, int b) {
    chd_group *both = copy_group(grouping, to, a);
    chd_group_absorb(grouping->scorer->cloud->k, both, chd_grouping_at(grouping, b));
    chd_group_refresh(grouping->scorer, both, grouping->work);
}

double chd_grouping_merge_gain(chd_grouping *grouping, int a, int b) {
    int count = grouping->count - 1;
    merge_into(grouping, grouping->capacity, a, b);
    double score =
        chd_partition_term(grouping->scorer, count) + term_of(grouping, grouping->capacity, count);
    for (int g = 0; g < grouping->count; g++) {
        score += g == a || g == b ? 0 : term_of(grouping, g, count);
    }
    return score - chd_grouping_score(grouping);
}

void chd_grouping_merge(chd_grouping *grouping, int a, int b) {
    int last = --grouping->count;
    merge_into(grouping, a, a, b);
    copy_group(grouping, b, last);
    for (int i = 0; i < grouping->scorer->cloud->count; i++) {
        int label = grouping->labels[i];
        grouping->labels[i] = label == b ? a : label == last ? b : label;
    }
}

bool chd_grouping_try_move(chd_grouping *grouping, int point, int to) {
    const int changed[SPARE_GROUPS] = {grouping->labels[point], to};
    double gain = 0, magnitude = 0;
    for (int i = 0; i < SPARE_GROUPS; i++) {
        chd_group *group = copy_group(grouping, grouping->capacity + i, changed[i]);
        chd_group_add(grouping->scorer->cloud, group, point, i ? 1 : -1);
        chd_group_refresh(grouping->scorer, group, grouping->work);
        double before = term_of(grouping, changed[i], grouping->count);
        gain += term_of(grouping, grouping->capacity + i, grouping->count) - before;
        magnitude += fabs(before);
    }
    if (!(gain > 1e-12 * magnitude)) { /* less could be rounding, and move back and forth */
        return false;
    }
    for (int i = 0; i < SPARE_GROUPS; i++) {
        copy_group(grouping, changed[i], grouping->capacity + i);
    }
    grouping->labels[point] = to;
    return true;
}
