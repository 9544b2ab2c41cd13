#include "search/space.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "graph/decomposition.h"

/* A chain on about this many variables fits the processor's own cache. A longer dwell than the most
 * would spread a quench too unevenly over the graph. From experiment: dwelling longer saves cache
 * misses, and mixes worse. */
static const double variables_at_hand = 600, longest_dwell = 16;

/* From experiment: smaller sets are factorised, or found in the cache, as fast as they are updated.
 */
enum {
    MIN_UPDATED = 15,
    INVERSE_BYTES = 8 << 20 /* at most; only large cliques touch them */
};

chd_status chd_space_init(chd_space *space, const chd_problem *problem) {
    const chd_statistics *statistics = chd_scorer_statistics(problem->scorer);
    int variables = chd_statistics_variables(statistics);
    *space = (chd_space){
        .problem = problem,
        .variables = variables,
        .vertices = variables + (chd_statistics_kind(statistics) == CHD_MIXED),
        .dwell = (int)fmin(fmax(variables / variables_at_hand, 1), longest_dwell),
        .min_updated = chd_scorer_updates(problem->scorer) ? MIN_UPDATED : INT_MAX,
        .edge_prior = chd_scorer_edge_prior(problem->scorer),
        .keys = calloc((size_t)variables + 1, sizeof(chd_key)),
    };
    space->largest_clique = problem->max_clique + space->vertices - variables;
    if (!space->keys) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < variables; v++) {
        space->keys[v] = chd_variable_key(v, variables);
        space->anchor_edges +=
            space->vertices > variables && chd_statistics_levels(statistics, v) > 0;
    }
    return CHD_OK;
}

void chd_space_clear(chd_space *space) {
    free(space->keys);
    free(space->partners);
    free(space->partner_gains);
    *space = (chd_space){0};
}

bool chd_space_is_free(const chd_space *space, int u, int v) {
    return u < space->variables && v < space->variables &&
           chd_edges_find(&space->problem->required, u, v) < 0 &&
           chd_edges_find(&space->problem->forbidden, u, v) < 0;
}

chd_status chd_space_cache(const chd_space *space, int threads, chd_cache *cache) {
    const chd_statistics *statistics = chd_scorer_statistics(space->problem->scorer);
    double bytes = chd_wanted_cache_bytes(chd_statistics_kind(statistics) == CHD_GAUSSIAN,
                                          chd_statistics_n(statistics), threads);
    bool is_short =
        space->problem->cache_bytes > 0 && space->problem->cache_bytes / threads < bytes;
    bytes = is_short ? space->problem->cache_bytes / threads : bytes;
    int largest = (int)fmax(fmin(space->problem->max_clique, space->variables), 2);
    chd_status status = chd_cache_init(cache, space->problem->scorer, largest, (size_t)bytes);
    return status || largest < space->min_updated
               ? status
               : chd_evaluator_keep_inverses(cache->evaluator, largest,
                                             is_short ? (size_t)bytes : INVERSE_BYTES);
}

double chd_space_evaluate(const chd_space *space, chd_cache *cache, chd_key key,
                          const uint16_t *set, int size) {
    size -= size > 0 && set[size - 1] == space->variables;
    return size > space->problem->max_clique ? -INFINITY
                                             : chd_cache_evaluate(cache, key, set, size);
}

chd_status chd_space_anchor(const chd_space *space, const chd_edges *edges, chd_edges *anchored) {
    const chd_statistics *statistics = chd_scorer_statistics(space->problem->scorer);
    chd_status status = chd_edges_append(anchored, edges);
    for (int v = 0; !status && v < space->variables && space->anchor_edges > 0; v++) {
        if (chd_statistics_levels(statistics, v) > 0) {
            status = chd_edges_add(anchored, v, space->variables);
        }
    }
    if (space->anchor_edges > 0) {
        chd_edges_sort(anchored);
    }
    return status;
}

chd_status chd_space_embed(const chd_space *space, const chd_edges *edges, chd_tree *tree) {
    chd_edges anchored = {0};
    chd_status status = chd_space_anchor(space, edges, &anchored);
    status = status ? status : chd_tree_assign(tree, &anchored);
    chd_edges_clear(&anchored);
    return status;
}

chd_status chd_space_extract(const chd_space *space, const chd_tree *tree, chd_edges *edges) {
    edges->count = 0;
    chd_status status = chd_tree_edges(tree, edges);
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        if (edges->items[i].v < space->variables) {
            edges->items[kept++] = edges->items[i];
        }
    }
    edges->count = kept;
    chd_edges_sort(edges);
    return status;
}

double chd_space_set_score(const chd_space *space, chd_cache *cache, const uint16_t *set,
                           int size) {
    chd_key key = {{0}};
    for (int i = 0; i < size; i++) {
        key = chd_key_toggle(key, space->keys[set[i]]);
    }
    const double *known = chd_cache_find(cache, key, size);
    return known ? *known : chd_space_evaluate(space, cache, key, set, size);
}

chd_status chd_space_score(const chd_space *space, chd_cache *cache, const chd_edges *edges,
                           double *score) {
    chd_decomposition decomposition = {0};
    chd_status status = chd_decompose(space->variables, edges, &decomposition);
    *score = (double)edges->count * space->edge_prior;
    for (int i = 0; !status && i < decomposition.count; i++) {
        const chd_part *part = &decomposition.parts[i];
        *score += chd_space_set_score(space, cache, part->clique, part->clique_size) -
                  chd_space_set_score(space, cache, part->separator, part->separator_size);
    }
    chd_decomposition_clear(&decomposition);
    return status;
}

chd_status chd_space_caches(const chd_space *space, int workers, chd_cache **caches) {
    *caches = calloc((size_t)workers, sizeof **caches);
    chd_status status = *caches ? CHD_OK : CHD_ERROR_MEMORY;
    for (int i = 0; i < workers && !status; i++) {
        status = chd_space_cache(space, workers, &(*caches)[i]);
    }
    return status;
}

void chd_caches_free(chd_cache *caches, int workers) {
    for (int i = 0; caches && i < workers; i++) {
        chd_cache_clear(&caches[i]);
    }
    free(caches);
}

/* A miss on continuous data costs about as much as a fetch from main memory, so their cache pays
 * only while it fits the processor's own. Counting costs more with every row. */
double chd_wanted_cache_bytes(bool is_gaussian, double n, int threads) {
    const double min = 512 << 10, max_in_all = 128 << 20;
    return fmax(is_gaussian ? 0 : fmin(512 * n, max_in_all / threads), min);
}
