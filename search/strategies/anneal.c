/* Annealing in cycles, with recombination.
 *
 * Each cycle heats a chain's best graph, cools it, and keeps whichever parts came out better. Large
 * graphs need one slow cooling to converge on their hubs; rare local structures need many quick
 * tries at varied heats and densities. So a chain runs short cycles, one long one, and short ones
 * again. Chains work apart for most of the budget, which makes their agreement evidence. Then they
 * pool their graphs and refine the result. */
#include <math.h>
#include <stdlib.h>

#include "search/recombine.h"
#include "search/strategies/heat.h"
#include "search/strategies/strategies.h"

/* Fractions of the budget. From experiment: the long cycle favours hubs, the short ones rare local
 * structures, and earlier pooling trades the chains' variety for work on the best graph. */
static const double earliest_agreement = 0.04;
static const double longest_short_cycle = 0.08;
static const double long_cycle_start = 0.08;
static const double min_long = 0.45, max_long = 0.8;
static const double pooling_start = 0.7;

/* The fraction of a cycle that takes it from its freezing temperature to nothing. From experiment:
 * a longer tail ends nearer a local optimum, and leaves less time where the graph takes shape. */
static const double tail = 0.1;

/* From experiment: without a variable of this degree, short cycles gain more than a longer long
 * one. */
enum {
    MIN_HUB_DEGREE = 50
};

/* From experiment: hubs melt at so many times the temperature of the rest. */
static const double hub_heat = 1.5;

enum {
    HOT,
    COLD,
    CYCLE,
    LONG,
    RECOMBINE,
    SETTING_COUNT
};

static const chd_setting settings[SETTING_COUNT] = {
    [HOT] = {"hot", "the highest temperature (default: from the gain per edge)", CHD_WORKED_OUT,
             CHD_NUMBER(0.01, 1e9)},
    [COLD] = {"cold", "where slow cooling ends, if below hot (default: from hot)", CHD_WORKED_OUT,
              CHD_NUMBER(0.01, 1e9)},
    [CYCLE] = {"cycle", "the least steps per variable of a short cycle", CHD_DEFAULT_OF(250),
               CHD_WHOLE(1, 1e9)},
    [LONG] = {"long",
              "the most of the budget that the one long cycle may take (default: 0.45 to 0.8)",
              CHD_WORKED_OUT, CHD_NUMBER(0, 0.9)},
    [RECOMBINE] = {"recombine", "1 keeps the better parts of two graphs, 0 the better graph",
                   CHD_DEFAULT_OF(1), CHD_WHOLE(0, 1)},
};

/* It ends when its steps are taken or its fraction of the budget is spent, whichever is first. */
typedef struct cycle {
    double hot, cold;
    double edges, surplus; /* the thermostat's target starts at edges · (1 + surplus) */
    double nudge;          /* leverage that the thermostat starts with, beyond that of the heat */
    double from, to;
    double steps, taken;
} cycle;

typedef struct annealer {
    _Alignas(64) cycle present;
    int cycles; /* how many have ended */
    bool has_run_long;
    double long_fraction; /* the most of the budget that its long cycle takes */
    chd_heat heat;
    chd_edges spare;
} annealer;

typedef struct annealing {
    chd_run *run;
    double values[SETTING_COUNT];
    bool is_pooled;
    annealer annealers[];
} annealing;

static double between(double low, double high, double fraction) {
    return low * pow(high / low, fraction);
}

static bool has_hub(chd_chain *chain) {
    const chd_edges *edges = chd_chain_best(chain);
    int *degrees = calloc((size_t)chain->space->variables, sizeof *degrees);
    chain->status = degrees ? chain->status : CHD_ERROR_MEMORY;
    bool found = false;
    for (size_t i = 0; degrees && i < edges->count; i++) {
        found |= ++degrees[edges->items[i].u] >= MIN_HUB_DEGREE;
        found |= ++degrees[edges->items[i].v] >= MIN_HUB_DEGREE;
    }
    free(degrees);
    return found;
}

/* A large budget can spare it more steps than it needs. A small one gives it nearly all, if there
 * are hubs to converge on. */
static void plan_long_cycle(const annealing *all, annealer *own, chd_chain *chain, cycle *next) {
    bool has_hubs = has_hub(chain);
    own->heat.favours_partners = has_hubs;
    next->hot *= has_hubs && isnan(all->values[HOT]) ? hub_heat : 1;
    if (has_hubs && isnan(all->values[LONG])) {
        own->long_fraction =
            fmin(fmax(chd_steps_to_converge(all->run->space) / all->run->chain_steps, min_long),
                 max_long);
    }
    next->hot = between(next->cold, next->hot, all->run->plan->keep_start ? 0.6 : 1);
    next->surplus = 0.15;
    next->steps = fmax(chd_steps_to_converge(all->run->space),
                       own->long_fraction / 3 * all->run->chain_steps);
    next->to = next->from + own->long_fraction;
}

/* All chains draw the same cycles, so that their turns take equally long. Lengths have a density
 * proportional to 1/length², which gives each octave the same time. */
static void plan_short_cycle(const annealing *all, int index, cycle *next) {
    chd_random random = chd_random_stream(~all->run->plan->seed, (uint64_t)index);
    next->hot = between(next->cold, next->hot, 0.3 + 0.7 * chd_random_unit(&random));
    /* Spare edges go by the variable: on a dense graph, many more would only slow each step. */
    double spare = between(0.18, 1.5, chd_random_unit(&random)) * all->run->space->variables;
    next->surplus = fmin(spare / next->edges, 1);
    next->nudge = 4 * next->cold;
    next->steps =
        all->values[CYCLE] * all->run->space->variables / (1 - 0.95 * chd_random_unit(&random));
    next->to = next->from + longest_short_cycle;
}

static cycle next_cycle(const annealing *all, annealer *own, chd_chain *chain, double progress) {
    double hot = isnan(all->values[HOT]) ? chd_melting_temperature(chain) : all->values[HOT];
    double cold = isnan(all->values[COLD]) ? chd_freezing_temperature(hot) : all->values[COLD];
    own->heat.favours_partners = false;
    cycle next = {
        .hot = hot, .cold = fmin(cold, hot), .edges = chd_default_edges(chain), .from = progress};
    if (!own->has_run_long && progress >= long_cycle_start && own->long_fraction > 0) {
        own->has_run_long = true;
        plan_long_cycle(all, own, chain, &next);
    } else {
        plan_short_cycle(all, own->cycles, &next);
    }
    next.to = fmin(next.to, 1);
    return next;
}

/* Makes the chain's best graph no worse than `other`, and moves the chain to it. */
static void adopt(const annealing *all, annealer *own, chd_chain *chain, const chd_edges *other) {
    own->spare.count = 0;
    chd_status status = chd_edges_append(&own->spare, chd_chain_best(chain));
    if (!status && all->values[RECOMBINE] > 0) {
        status = chd_recombine(chain->space, chain->cache, &own->spare, other);
    }
    if (status) {
        chain->status = status;
        return;
    }
    chd_chain_assign(chain, all->values[RECOMBINE] > 0 ? &own->spare : other);
    if (chain->score < chain->best.score - CHD_NEGLIGIBLE) {
        chd_chain_assign(chain, chd_chain_best(chain));
    }
}

static void end_cycle(const annealing *all, annealer *own, chd_chain *chain) {
    chd_edges cooled = {0};
    if (chd_space_extract(chain->space, &chain->tree, &cooled)) {
        chain->status = CHD_ERROR_MEMORY;
    } else {
        adopt(all, own, chain, &cooled);
    }
    chd_edges_clear(&cooled);
    own->cycles++;
}

/* Cooling is geometric down to `cold`, where the price on edges vanishes, and then quick. */
static void set_heat(annealer *own, double phase) {
    const cycle *now = &own->present;
    chd_heat *heat = &own->heat;
    heat->temperature = phase < 1 - tail ? between(now->hot, now->cold, phase / (1 - tail))
                                         : now->cold * pow((1 - phase) / tail, 2);
    heat->leverage =
        fmax(heat->temperature - now->cold, 0) + now->nudge * fmax(1 - phase / (1 - tail), 0);
    heat->edges = now->edges * (1 + now->surplus * (1 - 0.7 * phase));
}

static double phase_of(const cycle *now, double progress) {
    return progress >= now->to
               ? 1
               : fmax(now->taken / now->steps, (progress - now->from) / (now->to - now->from));
}

static void advance(void *state, int index, chd_turn *turn) {
    annealing *all = state;
    annealer *own = &all->annealers[index];
    chd_chain *chain = &all->run->chains[index];
    while (!chain->status && chd_turn_continues(turn)) {
        double progress = chd_turn_progress(turn), phase = phase_of(&own->present, progress);
        if (phase >= 1 && progress < 1) {
            end_cycle(all, own, chain);
            own->present = next_cycle(all, own, chain, progress);
            phase = 0;
        }
        if (own->cycles > 0) {
            set_heat(own, phase);
        }
        uint64_t before = turn->used;
        chd_walk(chain, &own->heat, turn);
        own->present.taken += (double)(turn->used - before);
    }
}

/* Every chain breaks off its cycle, and goes on from the best parts of all their graphs. */
static void pool(annealing *all, double progress) {
    chd_run *run = all->run;
    for (int i = 0; i < run->chain_count; i++) {
        end_cycle(all, &all->annealers[i], &run->chains[i]);
    }
    chd_note_attempts(run);
    for (int i = 1; i < run->chain_count; i++) {
        adopt(all, all->annealers, run->chains, chd_chain_best(&run->chains[i]));
    }
    for (int i = 0; i < run->chain_count; i++) {
        annealer *own = &all->annealers[i];
        chd_chain_assign(&run->chains[i], chd_chain_best(run->chains));
        own->cycles = all->annealers[0].cycles;
        own->present = next_cycle(all, own, &run->chains[i], progress);
    }
    all->is_pooled = true;
}

static bool all_agree(const chd_run *run) {
    bool agree = run->chain_count > 1;
    for (int i = 1; i < run->chain_count; i++) {
        agree &= fabs(run->chains[i].best.score - run->chains[0].best.score) < CHD_SAME_SCORE;
    }
    return agree;
}

static double time_to_pool(const annealing *all) {
    double start = pooling_start;
    for (int i = 0; i < all->run->chain_count; i++) {
        start =
            fmax(start, long_cycle_start + longest_short_cycle + all->annealers[i].long_fraction);
    }
    return start;
}

static void exchange(void *state, double progress) {
    annealing *all = state;
    chd_run *run = all->run;
    if (!all->is_pooled && run->may_end_early && progress >= earliest_agreement && all_agree(run)) {
        run->finished = true;
    } else if (!all->is_pooled && progress >= time_to_pool(all)) {
        pool(all, progress);
    }
}

static void conclude(void *state) {
    annealing *all = state;
    chd_run *run = all->run;
    for (int i = 0; i < run->chain_count; i++) {
        end_cycle(all, &all->annealers[i], &run->chains[i]);
    }
    if (!all->is_pooled) {
        chd_note_attempts(run);
    }
    for (int i = 1; i < run->chain_count; i++) {
        adopt(all, all->annealers, run->chains, chd_chain_best(&run->chains[i]));
    }
}

static void archive_annealer(void *state, int index, chd_archive *archive) {
    annealing *all = state;
    annealer *own = &all->annealers[index];
    CHD_ARCHIVE(archive, all->is_pooled);
    CHD_ARCHIVE(archive, own->present);
    CHD_ARCHIVE(archive, own->cycles);
    CHD_ARCHIVE(archive, own->has_run_long);
    CHD_ARCHIVE(archive, own->long_fraction);
    CHD_ARCHIVE(archive, own->heat);
}

/* The first cycle is a quench at temperature 0, which shows the scale of the problem. */
static chd_status make(chd_run *run, void **state) {
    size_t bytes = sizeof(annealing) + (size_t)run->chain_count * sizeof(annealer);
    annealing *all = *state = aligned_alloc(_Alignof(annealing), bytes);
    if (!all) {
        return CHD_ERROR_MEMORY;
    }
    *all = (annealing){.run = run};
    chd_read_settings(run->plan, settings, SETTING_COUNT, all->values);
    for (int i = 0; i < run->chain_count; i++) {
        all->annealers[i] =
            (annealer){.present = {.to = 0.5, .steps = (double)chd_quench_steps(run->space)},
                       .long_fraction = isnan(all->values[LONG]) ? min_long : all->values[LONG]};
    }
    return CHD_OK;
}

static void free_annealing(void *state) {
    annealing *all = state;
    for (int i = 0; all && i < all->run->chain_count; i++) {
        chd_edges_clear(&all->annealers[i].spare);
    }
    free(all);
}

const chd_strategy chd_anneal_strategy = {
    .traits = {.name = "anneal",
               .help = "annealing with compound moves, in cycles whose best parts are recombined",
               .settings = settings,
               .setting_count = SETTING_COUNT,
               .is_random = true},
    .make = make,
    .advance = advance,
    .exchange = exchange,
    .conclude = conclude,
    .archive = archive_annealer,
    .free = free_annealing,
};
