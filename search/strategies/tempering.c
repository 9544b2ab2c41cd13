/* Parallel tempering. Each chain is a whole ladder of replicas at fixed temperatures, so that
 * neighbours can swap far more often than threads could meet, and chains stay independent. */
#include <math.h>
#include <stdlib.h>

#include "search/sample/footprint.h"
#include "search/strategies/heat.h"
#include "search/strategies/strategies.h"

enum {
    LEVELS,
    HOT,
    COLD,
    SETTING_COUNT
};

static const chd_setting settings[SETTING_COUNT] = {
    [LEVELS] = {"levels", "how many temperatures", CHD_DEFAULT_OF(10), CHD_WHOLE(2, 100)},
    [HOT] = {"hot", "the highest temperature (default: from the gain per edge)", CHD_WORKED_OUT,
             CHD_NUMBER(0.01, 1e9)},
    [COLD] = {"cold", "the lowest temperature, if below hot (default: from hot)", CHD_WORKED_OUT,
              CHD_NUMBER(0.01, 1e9)},
};

/* From experiment: more makes the top melt more surely, and spreads the levels thinner. */
static const double surplus = 0.2; /* of edges at the top of the ladder */

typedef struct rung {
    chd_heat heat;
    int replica;
} rung;

typedef struct ladder {
    chd_chain *replicas;
    rung *rungs; /* coldest first */
    uint64_t steps;
    bool is_heated;
} ladder;

typedef struct tempering {
    chd_run *run;
    double values[SETTING_COUNT];
    int levels;
    ladder ladders[];
} tempering;

static void heat_up(const tempering *all, ladder *own, chd_chain *chain) {
    double melting = chd_melting_temperature(chain);
    double hot = isnan(all->values[HOT]) ? melting / 2 : all->values[HOT];
    double cold =
        fmin(isnan(all->values[COLD]) ? chd_freezing_temperature(melting) : all->values[COLD], hot);
    for (int i = 0; i < all->levels; i++) {
        double temperature = cold * pow(hot / cold, (double)i / (all->levels - 1));
        own->rungs[i] = (rung){{.temperature = temperature, .leverage = temperature - cold}, i};
        chd_chain_copy(&own->replicas[i], chain);
    }
    own->is_heated = true;
}

static double log_weight(const chd_heat *heat, const chd_chain *replica) {
    return (replica->score - chd_edge_price(heat) * (double)replica->tree.edge_count) /
           heat->temperature;
}

static void offer_swap(ladder *own, int level, chd_random *random) {
    rung *low = &own->rungs[level], *high = low + 1;
    const chd_chain *colder = &own->replicas[low->replica], *hotter = &own->replicas[high->replica];
    double log_ratio = log_weight(&low->heat, hotter) + log_weight(&high->heat, colder) -
                       log_weight(&low->heat, colder) - log_weight(&high->heat, hotter);
    if (log(chd_random_unit(random)) < log_ratio) {
        int moved = low->replica;
        low->replica = high->replica;
        high->replica = moved;
    }
}

/* Even and odd pairs take turns, which sends replicas up and down the ladder in long runs. */
static void sweep(const tempering *all, ladder *own, chd_chain *chain, chd_turn *turn) {
    double edges = chd_default_edges(chain);
    for (int i = 0; i < all->levels; i++) {
        own->rungs[i].heat.edges = edges * (1 + surplus * (1 + i) / all->levels);
        chd_walk(&own->replicas[own->rungs[i].replica], &own->rungs[i].heat, turn);
    }
    for (int i = (int)(own->steps++ % 2); i + 1 < all->levels; i += 2) {
        offer_swap(own, i, &chain->random);
    }
}

static void advance(void *state, int index, chd_turn *turn) {
    tempering *all = state;
    ladder *own = &all->ladders[index];
    chd_chain *chain = &all->run->chains[index];
    for (int i = 0; i < all->levels; i++) {
        own->replicas[i].cache = chain->cache;
    }
    while (!chain->status && chd_turn_continues(turn)) {
        if (own->is_heated) {
            sweep(all, own, chain, turn);
        } else if (own->steps < chd_quench_steps(chain->space)) {
            uint64_t before = turn->used;
            chd_walk(chain, &(chd_heat){0}, turn);
            own->steps += turn->used - before;
        } else {
            heat_up(all, own, chain);
        }
    }
    for (chd_chain *replica = own->replicas; replica < own->replicas + all->levels; replica++) {
        if (replica->best.score > chain->best.score + CHD_NEGLIGIBLE) {
            chd_chain_assign(chain, chd_chain_best(replica));
        }
        chain->status = chain->status ? chain->status : replica->status;
    }
}

static void archive_ladder(void *state, int index, chd_archive *archive) {
    tempering *all = state;
    ladder *own = &all->ladders[index];
    CHD_ARCHIVE(archive, own->steps);
    CHD_ARCHIVE(archive, own->is_heated);
    for (int i = 0; i < all->levels; i++) {
        CHD_ARCHIVE(archive, own->rungs[i]);
        chd_chain_archive(&own->replicas[i], archive);
    }
}

static double bytes(const chd_plan *plan, int variables, int chains) {
    double values[SETTING_COUNT];
    chd_read_settings(plan, settings, SETTING_COUNT, values);
    return chains * values[LEVELS] * chd_chain_bytes(variables);
}

static chd_status make(chd_run *run, void **state) {
    tempering *all = *state = calloc(1, sizeof *all + (size_t)run->chain_count * sizeof(ladder));
    if (!all) {
        return CHD_ERROR_MEMORY;
    }
    all->run = run;
    chd_read_settings(run->plan, settings, SETTING_COUNT, all->values);
    all->levels = (int)all->values[LEVELS];
    chd_status status = CHD_OK;
    for (int i = 0; i < run->chain_count && !status; i++) {
        ladder *own = &all->ladders[i];
        own->replicas =
            chd_chains_new(run->space, all->levels, chd_random_bits(&run->chains[i].random));
        own->rungs = calloc((size_t)all->levels, sizeof *own->rungs);
        status = own->replicas && own->rungs ? CHD_OK : CHD_ERROR_MEMORY;
    }
    return status;
}

static void free_tempering(void *state) {
    tempering *all = state;
    for (int i = 0; all && i < all->run->chain_count; i++) {
        chd_chains_free(all->ladders[i].replicas, all->levels);
        free(all->ladders[i].rungs);
    }
    free(all);
}

const chd_strategy chd_tempering_strategy = {
    .traits = {.name = "tempering",
               .help = "parallel tempering with compound moves",
               .settings = settings,
               .setting_count = SETTING_COUNT,
               .is_random = true},
    .make = make,
    .advance = advance,
    .archive = archive_ladder,
    .bytes = bytes,
    .free = free_tempering,
};
