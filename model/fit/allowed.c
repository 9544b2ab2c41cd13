#include "model/fit/allowed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/name_list.h"
#include "graph/obstruction.h"

chd_status chd_check_not_forbidden(chd_reporter *reporter, const chd_setup *setup,
                                   const chd_edges *edges, const char *subject) {
    for (size_t i = 0; i < edges->count; i++) {
        chd_edge edge = edges->items[i];
        if (chd_edges_find(&setup->given->forbidden, edge.u, edge.v) >= 0) {
            return CHD_FAIL(
                reporter, CHD_ERROR_GRAPH,
                "%s has the forbidden edge %s -- %s; take it out of the graph or out of "
                "--forbid",
                subject, setup->data->columns[edge.u].name, setup->data->columns[edge.v].name);
        }
    }
    return CHD_OK;
}

chd_status chd_check_required(chd_reporter *reporter, const chd_setup *setup,
                              const chd_edges *edges, const char *subject) {
    for (size_t i = 0; i < setup->given->required.count; i++) {
        chd_edge edge = setup->given->required.items[i];
        if (chd_edges_find(edges, edge.u, edge.v) < 0) {
            return CHD_FAIL(
                reporter, CHD_ERROR_GRAPH,
                "%s lacks the required edge %s -- %s; add it, or take it out of --require", subject,
                setup->data->columns[edge.u].name, setup->data->columns[edge.v].name);
        }
    }
    return CHD_OK;
}

chd_status chd_check_decomposable(chd_reporter *reporter, const chd_setup *setup,
                                  const chd_edges *edges, const char *subject) {
    const chd_data *data = setup->data;
    uint16_t *walk = calloc((size_t)data->count + 1, sizeof *walk);
    int length = 0;
    chd_status status =
        walk ? chd_chordless_cycle(data->count, edges, walk, &length) : CHD_ERROR_MEMORY;
    if (!status && length > 0) {
        walk[length] = walk[0];
        const char *cycle = CHD_NAMES(data, walk, length + 1, " -- ");
        status = CHD_FAIL(reporter, CHD_ERROR_GRAPH, "%s is not chordal: the cycle %s has no chord",
                          subject, cycle);
    }
    if (!status && chd_statistics_kind(setup->statistics) == CHD_MIXED) {
        status = chd_forbidden_path(data->count, edges, setup->is_discrete, walk, &length);
    }
    if (!status && length > 0) {
        const char *path = CHD_NAMES(data, walk, length, " -- ");
        status =
            CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                     "%s is not admissible for mixed data: the path %s runs through continuous "
                     "variables between two discrete ones that are not joined",
                     subject, path);
    }
    free(walk);
    return status;
}

/* Names a part of the clique that is singular, but would not be without any one of its members. */
static chd_status blame_singular(chd_reporter *reporter, const chd_setup *setup,
                                 const chd_part *part, const char *subject, const char *clique) {
    int size = part->clique_size;
    uint16_t *set = calloc(size, sizeof *set);
    if (!set) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(set, part->clique, size * sizeof *set);
    for (int i = size - 1; i >= 0; i--) {
        uint16_t member = set[i];
        size_t tail = (size - 1 - i) * sizeof *set;
        memmove(set + i, set + i + 1, tail);
        if (chd_set_score(setup->evaluator, set, size - 1) == -INFINITY) {
            size--;
        } else {
            memmove(set + i + 1, set + i, tail);
            set[i] = member;
        }
    }
    const char *culprits = CHD_NAMES(setup->data, set, size, ", ");
    free(set);
    return CHD_FAIL(
        reporter, CHD_ERROR_GRAPH,
        "%s has the clique [%s], which is singular: in these data one of %s is an exact "
        "function of the others; leave out an edge between two of them",
        subject, clique, culprits);
}

static const char *after_regression(const chd_setup *setup) {
    return setup->adjustment.rank ? " less those that the regression takes" : "";
}

static chd_status check_clique(chd_reporter *reporter, chd_setup *setup, const chd_part *part,
                               const char *subject) {
    int size = part->clique_size, continuous = 0;
    for (int i = 0; i < size; i++) {
        continuous += !setup->is_discrete[part->clique[i]];
    }
    bool fits = size <= setup->max_clique &&
                continuous <= chd_statistics_degrees_of_freedom(setup->statistics);
    if (fits && chd_setup_reserve(setup, size)) {
        return CHD_ERROR_MEMORY;
    }
    if (fits && chd_set_score(setup->evaluator, part->clique, size) > -INFINITY) {
        return CHD_OK;
    }
    const char *clique = CHD_NAMES(setup->data, part->clique, size, " ");
    if (size > setup->max_clique) {
        return size > setup->stated_max_clique
                   ? CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                              "%s has the clique [%s] of %d variables, but --max-clique is %d; "
                              "raise it, or leave out an edge",
                              subject, clique, size, setup->stated_max_clique)
                   : CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                              "%s has the clique [%s] of %d variables, but a search holds cliques "
                              "of at most %d; leave out an edge",
                              subject, clique, size, setup->max_clique);
    }
    if (!fits) {
        return CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                        "%s has the clique [%s], which is singular: %d continuous variables need "
                        "more than %.10g observations%s; leave out some of its edges",
                        subject, clique, continuous, setup->data->n, after_regression(setup));
    }
    if (setup->settings.limit_sets &&
        !chd_set_within_limits(setup->evaluator, part->clique, size)) {
        return CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                        "%s has the clique [%s], which is too large for %.10g observations%s and "
                        "would overfit; leave out an edge, or lift this limit with --max-clique %d",
                        subject, clique, setup->data->n, after_regression(setup), size);
    }
    if (continuous == 0) {
        return CHD_FAIL(
            reporter, CHD_ERROR_GRAPH,
            "%s has the clique [%s], whose table has too many cells to score; leave out "
            "some of its edges",
            subject, clique);
    }
    return blame_singular(reporter, setup, part, subject, clique);
}

chd_status chd_check_cliques(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                             const char *subject) {
    chd_decomposition decomposition;
    chd_status status = chd_decompose(setup->data->count, edges, &decomposition);
    for (int i = 0; i < decomposition.count && !status; i++) {
        status = check_clique(reporter, setup, &decomposition.parts[i], subject);
    }
    chd_decomposition_clear(&decomposition);
    return status;
}
