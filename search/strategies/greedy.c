/* The strategies that only go uphill: forest, forward and greedy. */
#include <stdlib.h>

#include "search/climb.h"
#include "search/strategies/strategies.h"

typedef struct climbers {
    chd_run *run;
    chd_climb climbs[];
} climbers;

static chd_status make_with(chd_run *run, chd_climb_rule rule, void **state) {
    climbers *made = *state =
        calloc(1, sizeof *made + (size_t)run->chain_count * sizeof(chd_climb));
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    made->run = run;
    chd_status status = CHD_OK;
    for (int i = 0; i < run->chain_count && !status; i++) {
        status = chd_climb_init(&made->climbs[i], &run->chains[i], rule);
    }
    return status;
}

/* Where only forests are allowed, Kruskal's rule from the required edges gives the optimum. That
 * holds for mixed data too. Their edges between discrete variables must form a forest, and so must
 * the others once all the discrete variables are taken as one, which makes two graphic matroids. */
static bool proves(const chd_run *run, chd_climb_rule rule) {
    return rule == CHD_CLIMB_FOREST && run->space->problem->max_clique <= 2;
}

static chd_status make_forest(chd_run *run, void **state) {
    for (int i = 0; i < run->chain_count && proves(run, CHD_CLIMB_FOREST); i++) {
        chd_chain_assign(&run->chains[i], &run->space->problem->required);
    }
    return make_with(run, CHD_CLIMB_FOREST, state);
}

static chd_status make_forward(chd_run *run, void **state) {
    return make_with(run, CHD_CLIMB_FORWARD, state);
}

static chd_status make_greedy(chd_run *run, void **state) {
    return make_with(run, CHD_CLIMB_BOTH_WAYS, state);
}

static void advance(void *state, int chain, chd_turn *turn) {
    climbers *all = state;
    chd_climb_advance(&all->climbs[chain], turn);
}

static void exchange(void *state, double progress) {
    (void)progress;
    climbers *all = state;
    all->run->finished = true;
    for (int i = 0; i < all->run->chain_count; i++) {
        all->run->finished &= all->climbs[i].is_finished;
    }
    all->run->proven = all->run->finished && proves(all->run, all->climbs->rule);
}

static void conclude(void *state) {
    climbers *all = state;
    for (int i = 0; i < all->run->chain_count; i++) {
        chd_climb_salvage(&all->climbs[i]);
    }
}

static void archive_climb(void *state, int chain, chd_archive *archive) {
    climbers *all = state;
    chd_climb_archive(&all->climbs[chain], archive);
}

static void free_climbers(void *state) {
    climbers *all = state;
    for (int i = 0; all && i < all->run->chain_count; i++) {
        chd_climb_clear(&all->climbs[i]);
    }
    free(all);
}

const chd_strategy chd_forest_strategy = {
    .traits = {.name = "forest", .help = "the best forest: Chow-Liu with the score's penalty"},
    .make = make_forest,
    .advance = advance,
    .exchange = exchange,
    .conclude = conclude,
    .archive = archive_climb,
    .free = free_climbers,
};

const chd_strategy chd_forward_strategy = {
    .traits = {.name = "forward", .help = "add the best edge until none gains"},
    .make = make_forward,
    .advance = advance,
    .exchange = exchange,
    .conclude = conclude,
    .archive = archive_climb,
    .free = free_climbers,
};

const chd_strategy chd_greedy_strategy = {
    .traits = {.name = "greedy", .help = "add or delete the best edge until none gains"},
    .make = make_greedy,
    .advance = advance,
    .exchange = exchange,
    .conclude = conclude,
    .archive = archive_climb,
    .free = free_climbers,
};
