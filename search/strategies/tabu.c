/* Tabu search. It takes the first move that gains or else the least bad of a sample, and then may
 * not flip those pairs back for a while, unless that would beat its best graph. After a long time
 * without a better graph it goes back to the best, and takes a few moves at random. */
#include <math.h>
#include <stdlib.h>

#include "search/moves/moves.h"
#include "search/strategies/strategies.h"

enum {
    TENURE,
    SAMPLE,
    STALL,
    SETTING_COUNT
};

static const chd_setting settings[SETTING_COUNT] = {
    [TENURE] = {"tenure", "for how many moves, at most, a flipped pair stays tabu",
                CHD_DEFAULT_OF(10), CHD_WHOLE(1, 1e6)},
    [SAMPLE] = {"sample", "how many proposals to choose a losing move from", CHD_DEFAULT_OF(60),
                CHD_WHOLE(1, 1e9)},
    [STALL] = {"stall", "moves per variable without a better graph before going back",
               CHD_DEFAULT_OF(30), CHD_WHOLE(1, 1e9)},
};

enum {
    MAX_KICKS = 20
};

typedef struct searcher {
    uint64_t *tabu_until; /* by the hash of a pair; pairs that collide share their fate */
    uint64_t moves, last_record;
    int sampled;
    int kicks; /* how many of the next moves to take whatever they lose */
    bool has_choice;
    chd_move choice;
} searcher;

typedef struct tabu {
    chd_run *run;
    double values[SETTING_COUNT];
    size_t slots;
    searcher searchers[];
} tabu;

static uint64_t *slot_of(const tabu *all, const searcher *own, chd_edge pair) {
    return &own->tabu_until[(chd_scramble(pair.u) + chd_scramble(pair.v)) % all->slots];
}

static bool is_tabu(const tabu *all, const searcher *own, const chd_move *move) {
    for (int i = move->first; i < move->last; i++) {
        if (*slot_of(all, own, move->flips[i]) > own->moves) {
            return true;
        }
    }
    return false;
}

static void take(const tabu *all, searcher *own, chd_chain *chain, const chd_move *move) {
    double record = chain->best.score;
    chd_make_move(chain, move);
    uint64_t until =
        ++own->moves + 1 + (uint64_t)chd_random_below(&chain->random, (int)all->values[TENURE]);
    for (int i = move->first; i < move->last; i++) {
        *slot_of(all, own, move->flips[i]) = until;
    }
    own->sampled = 0;
    own->has_choice = false;
    if (chain->best.score > record) {
        own->last_record = own->moves;
    } else if ((double)(own->moves - own->last_record) >
               all->values[STALL] * chain->space->variables) {
        chd_chain_assign(chain, chd_chain_best(chain));
        own->last_record = own->moves;
        own->kicks = 1 + chd_random_below(&chain->random, MAX_KICKS);
    }
}

static void step(const tabu *all, searcher *own, chd_chain *chain) {
    chd_move move;
    chd_demand demand = {.min = own->has_choice ? own->choice.gain : -INFINITY};
    if (chd_propose(chain, demand, &move) &&
        (chain->score + move.gain > chain->best.score + CHD_NEGLIGIBLE ||
         !is_tabu(all, own, &move))) {
        if (move.gain > 0 || own->kicks > 0) {
            own->kicks -= own->kicks > 0;
            take(all, own, chain, &move);
            return;
        }
        own->choice = move;
        own->has_choice = true;
    }
    if (++own->sampled < all->values[SAMPLE]) {
        return;
    }
    if (own->has_choice) {
        take(all, own, chain, &own->choice);
    } else { /* everything is tabu, so time must pass without a move */
        own->moves++;
        own->sampled = 0;
    }
}

static void advance(void *state, int index, chd_turn *turn) {
    tabu *all = state;
    while (chd_turn_continues(turn)) {
        for (int i = 0; i < 64 && turn->used < turn->steps; i++, turn->used++) {
            step(all, &all->searchers[index], &all->run->chains[index]);
        }
    }
}

static void archive_searcher(void *state, int index, chd_archive *archive) {
    tabu *all = state;
    searcher *own = &all->searchers[index];
    chd_archive_bytes(archive, own->tabu_until, all->slots * sizeof *own->tabu_until);
    CHD_ARCHIVE(archive, own->moves);
    CHD_ARCHIVE(archive, own->last_record);
    CHD_ARCHIVE(archive, own->sampled);
    CHD_ARCHIVE(archive, own->kicks);
    CHD_ARCHIVE(archive, own->has_choice);
    CHD_ARCHIVE(archive, own->choice);
}

static size_t slots_for(int variables) {
    return 64 * (size_t)variables + 1021;
}

static double bytes(const chd_plan *plan, int variables, int chains) {
    (void)plan;
    return (double)(chains * (sizeof(searcher) + slots_for(variables) * sizeof(uint64_t)));
}

static chd_status make(chd_run *run, void **state) {
    tabu *all = *state = calloc(1, sizeof *all + (size_t)run->chain_count * sizeof(searcher));
    if (!all) {
        return CHD_ERROR_MEMORY;
    }
    all->run = run;
    chd_read_settings(run->plan, settings, SETTING_COUNT, all->values);
    all->slots = slots_for(run->space->variables);
    for (int i = 0; i < run->chain_count; i++) {
        all->searchers[i].tabu_until = calloc(all->slots, sizeof(uint64_t));
        if (!all->searchers[i].tabu_until) {
            return CHD_ERROR_MEMORY;
        }
    }
    return CHD_OK;
}

static void free_tabu(void *state) {
    tabu *all = state;
    for (int i = 0; all && i < all->run->chain_count; i++) {
        free(all->searchers[i].tabu_until);
    }
    free(all);
}

const chd_strategy chd_tabu_strategy = {
    .traits = {.name = "tabu",
               .help = "tabu search with compound moves",
               .settings = settings,
               .setting_count = SETTING_COUNT,
               .is_random = true},
    .make = make,
    .advance = advance,
    .archive = archive_searcher,
    .bytes = bytes,
    .free = free_tabu,
};
