#include "tests/support/walk.h"

#include "search/partners.h"
#include "tests/support/testing.h"

walk *walk_new(const small_problem *small, uint64_t seed) {
    walk *w = calloc(1, sizeof *w);
    chd_thread_pool *pool = NULL;
    require(w && !chd_space_init(&w->space, &small->problem) &&
            !chd_space_cache(&w->space, 1, &w->cache) && !chd_thread_pool_new(1, &pool));
    w->small = small;
    chd_timer_start(&w->timer, 0, NULL, NULL);
    require(!chd_find_partners(&w->space, pool, &w->cache, 1, &w->timer));
    chd_thread_pool_free(pool);
    w->chains = chd_chains_new(&w->space, 2, seed);
    require(w->chains);
    for (int i = 0; i < 2; i++) {
        w->chains[i].cache = &w->cache;
        chd_chain_assign(&w->chains[i], &small->problem.required);
    }
    return w;
}

void walk_free(walk *w) {
    assert_int_equal(w->chains[0].status, CHD_OK);
    chd_chains_free(w->chains, 2);
    chd_cache_clear(&w->cache);
    chd_space_clear(&w->space);
    free(w);
}

static bool is_simplicial(const unsigned *rows, unsigned left, int v) {
    unsigned near = rows[v] & left;
    CHD_EACH_BIT (w, near) {
        if (near & ~rows[w] & ~(1U << w)) {
            return false;
        }
    }
    return true;
}

static double set_score(const small_problem *small, unsigned set) {
    uint16_t members[SMALL_MAX_VARIABLES];
    int size = small_members(set, members);
    return size > small->problem.max_clique ? -INFINITY
                                            : chd_set_score(small->evaluator, members, size);
}

/* A mixed graph is admissible when its continuous vertices can all be deleted first. */
static double score_of_rows(const small_problem *small, const unsigned *rows) {
    const chd_problem *problem = &small->problem;
    for (size_t i = 0; i < problem->required.count + problem->forbidden.count; i++) {
        bool wanted = i < problem->required.count;
        chd_edge edge = wanted ? problem->required.items[i]
                               : problem->forbidden.items[i - problem->required.count];
        if ((rows[edge.u] >> edge.v & 1) != wanted) {
            return -INFINITY;
        }
    }
    double score = 0;
    for (unsigned left = (1U << small->variables) - 1; left;) {
        unsigned choices = left & ~small->discrete ? left & ~small->discrete : left;
        while (choices && !is_simplicial(rows, left, chd_mask_first(choices))) {
            choices &= choices - 1;
        }
        unsigned own = choices & -choices, near = own ? rows[chd_mask_first(own)] & left : 0;
        if (!own || set_score(small, near | own) == -INFINITY) {
            return -INFINITY;
        }
        score += set_score(small, near | own) - set_score(small, near) +
                 chd_mask_size(near) * chd_scorer_edge_prior(small->scorer);
        left ^= own;
    }
    return score;
}

double plain_score_flipped(const small_problem *small, const chd_edges *edges, int u, int v) {
    unsigned rows[SMALL_MAX_VARIABLES] = {0};
    rows[u] ^= 1U << v;
    rows[v] ^= 1U << u;
    for (size_t i = 0; i < edges->count; i++) {
        rows[edges->items[i].u] ^= 1U << edges->items[i].v;
        rows[edges->items[i].v] ^= 1U << edges->items[i].u;
    }
    return score_of_rows(small, rows);
}

double plain_score(const small_problem *small, const chd_edges *edges) {
    return plain_score_flipped(small, edges, 0, 0);
}
