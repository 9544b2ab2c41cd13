/* Burn-in, in four stages.
 *
 *   Starts    Short searches give each chain a graph.
 *   Heating   Each chain's top replica runs alone. Levels are added until the chains agree at the
 *             top, even when they start from random graphs.
 *   Tuning    All the replicas run while the ladder is adjusted, and the mode tables are begun.
 *   Modes     If the replicas are often in their mode table, more searches look for modes to add.
 */
#include <math.h>
#include <string.h>

#include "search/sample/estimates.h"
#include "search/sample/mode_search.h"

/* The part of the budget by which each stage ends. From experiment: later ends find more modes and
 * a better ladder, and leave fewer draws. */
static const double starts_end = 0.03, heating_end = 0.12, tuning_end = 0.18,
                    mode_search_end = 0.33;

/* In steps of one chain for each variable: a probe of one level, the whole budget that can bear one
 * more level, and all the mode searches. From experiment: more makes each decision surer, at the
 * price of draws. */
static const double probe_effort = 1000;
static const double level_effort = 1e4;
static const double mode_search_effort = 4e5;

/* A probe is short, so chains that are not held apart still differ by this much. From experiment: a
 * lower bound adds levels, which mix better and take steps from the coldest. */
static const double max_probe_disagreement = 0.7;

/* A mode table is of use if the bottom replica ends this fraction of its turns there. One round of
 * tuning has too few turns to tell, so all of them count. From experiment: a lower bound searches
 * for modes where few jumps will land. */
static const double min_landings = 0.005;

static const double max_replica_bytes = 1 << 28;
static const double max_mode_table_graphs = 1 << 14, max_mode_table_edges = 1 << 22;

enum {
    SCATTERING_STEPS = 8, /* for each variable */
    TUNING_ROUNDS = 6,
    SEARCHES_PER_REVISION = 6
};

static void add_replica(void *job, int chain, int worker) {
    chd_sampler *sampler = job;
    chd_tempered_chain *tempered = &sampler->tempered[chain];
    chd_edges edges = {0};
    chd_status status = chd_space_extract(
        &sampler->space, &tempered->rungs[tempered->count - 1].replica.chain->tree, &edges);
    sampler->statuses[chain] = status ? status
                                      : chd_tempered_chain_push(tempered, &sampler->space,
                                                                &sampler->caches[worker], &edges);
    chd_edges_clear(&edges);
}

/* Moves the top replica of every chain but the first to a sparse random graph. */
static void scatter(void *job, int chain, int worker) {
    (void)worker;
    chd_sampler *sampler = job;
    chd_tempered_chain *tempered = &sampler->tempered[chain];
    chd_replica *top = &tempered->rungs[tempered->count - 1].replica;
    chd_status status = CHD_OK;
    if (chain > 0) {
        uint64_t steps = SCATTERING_STEPS * (uint64_t)sampler->space.variables;
        status = chd_replica_assign(top, &sampler->plan->problem.required);
        chd_metropolis(top, (chd_level){.coldness = 0}, status ? 0 : steps);
        tempered->steps += steps;
    }
    sampler->statuses[chain] = status ? status : chd_tempered_chain_rescore(tempered);
}

/* Forgets what has been seen, and lets the levels from `lowest` up move. */
static void begin_stretch(chd_sampler *sampler, int lowest) {
    for (int c = 0; c < sampler->chains; c++) {
        chd_tempered_chain *tempered = &sampler->tempered[c];
        memset(tempered->readings, 0, sizeof tempered->readings);
        tempered->place = 0;
        tempered->lowest = lowest;
        tempered->accepted = tempered->landings = tempered->round_trips = 0;
        chd_tally_clear(&sampler->tallies[c]);
    }
}

/* The stage follows that many steps, unless the part `end` of the budget is spent first. */
static void run_before(chd_sampler *sampler, chd_stage stage, double steps, double end,
                       chd_keeping keeping) {
    chd_schedule *schedule = &sampler->schedule;
    schedule->left = steps;
    schedule->end = end;
    schedule->keeping = keeping;
    schedule->stage = stage;
}

static void pool_readings(const chd_sampler *sampler, chd_readings *readings) {
    for (int k = 0; k < sampler->ladder.count; k++) {
        readings[k] = (chd_readings){0};
        for (int c = 0; c < sampler->chains; c++) {
            chd_readings_pool(&readings[k], &sampler->tempered[c].readings[k]);
        }
    }
}

int chd_max_levels(double steps, int variables, int chains) {
    double bytes = chd_chain_bytes(variables) + (double)variables * variables / 8;
    double levels = fmin(steps / level_effort / variables, max_replica_bytes / bytes);
    return (int)fmin(levels / chains, CHD_MAX_LEVELS);
}

/* Chains that meet without heat need no mode table. */
static void open_mode_tables(chd_sampler *sampler) {
    double graphs =
        fmin(max_mode_table_graphs, max_mode_table_edges / (double)sampler->ladder.stride);
    for (int c = 0; c < sampler->chains && sampler->ladder.count > 1; c++) {
        sampler->mode_tables[c % CHD_MODE_TABLES].set.capacity = (size_t)graphs;
        sampler->tempered[c].finds.capacity = (size_t)(graphs / fmax(sampler->chains, 4)) + 1;
    }
}

static void count_landings(chd_sampler *sampler) {
    for (int c = 0; c < sampler->chains; c++) {
        sampler->schedule.landings += (double)sampler->tempered[c].landings;
        sampler->schedule.turns += sampler->tempered[c].readings->count;
    }
}

/* A draw costs O(edges), so with as many steps between draws it adds O(1) to a step. Whole rounds
 * of the kinds of proposal fit in it. */
static uint64_t choose_stride(const chd_sampler *sampler) {
    uint64_t size =
        (uint64_t)sampler->space.variables + sampler->tempered->rungs->replica.edges.count;
    return (size / CHD_PROPOSAL_CYCLE + 1) * CHD_PROPOSAL_CYCLE;
}

static double probe_steps(const chd_sampler *sampler) {
    return probe_effort * sampler->space.variables * sampler->chains;
}

static void equilibrate_top(chd_sampler *sampler, bool is_scattered) {
    sampler->schedule.is_scattered = is_scattered;
    begin_stretch(sampler, sampler->ladder.count - 1);
    run_before(sampler, CHD_EQUILIBRATED, probe_steps(sampler) / (is_scattered ? 1 : 4),
               heating_end, CHD_KEEP_NOTHING);
}

static chd_status start(chd_sampler *sampler) {
    chd_status status = chd_sampler_find_starts(sampler, starts_end);
    if (!status) {
        sampler->ladder.stride = choose_stride(sampler);
        equilibrate_top(sampler, false);
    }
    return status;
}

static chd_status probe_top(chd_sampler *sampler) {
    begin_stretch(sampler, sampler->ladder.count - 1);
    run_before(sampler, CHD_PROBED, probe_steps(sampler), heating_end, CHD_KEEP_TALLIES);
    return CHD_OK;
}

/* Searches often end on one mode, where chains would agree without ever leaving it. So agreement
 * counts only if it holds again after all chains but one are restarted from random graphs. */
static chd_status heat(chd_sampler *sampler) {
    chd_ladder *ladder = &sampler->ladder;
    bool has_time = chd_sampler_spent(sampler) < heating_end;
    bool meet = has_time && chd_diagnose(sampler->tallies, sampler->chains).disagreement <
                                max_probe_disagreement;
    bool scatters = meet && sampler->chains > 1 && !sampler->schedule.is_scattered;
    if (!scatters && (meet || !has_time ||
                      ladder->count >= chd_max_levels(sampler->expected_steps,
                                                      sampler->space.variables, sampler->chains))) {
        open_mode_tables(sampler);
        sampler->schedule.stage = CHD_TUNING;
        return CHD_OK;
    }
    if (!scatters) {
        chd_readings readings[CHD_MAX_LEVELS];
        pool_readings(sampler, readings);
        chd_ladder_extend(ladder, &readings[ladder->count - 1]);
    }
    chd_status status = chd_sampler_for_chains(sampler, scatters ? scatter : add_replica, sampler);
    equilibrate_top(sampler, scatters);
    return status;
}

static void begin_drawing(chd_sampler *sampler) {
    begin_stretch(sampler, 0);
    sampler->schedule = (chd_schedule){.stage = CHD_DRAWING, .burn_in = sampler->steps};
}

static chd_status try_ladder(chd_sampler *sampler) {
    begin_stretch(sampler, 0);
    if (sampler->schedule.repeats++ < TUNING_ROUNDS && chd_sampler_spent(sampler) < tuning_end) {
        double steps = 2 * probe_steps(sampler) * sampler->ladder.count;
        run_before(sampler, CHD_TUNED, steps / TUNING_ROUNDS, tuning_end, CHD_KEEP_NOTHING);
        return CHD_OK;
    }
    /* Only the bottom replica gives draws and jumps, so it gets half of all the steps. */
    sampler->ladder.dwell = sampler->ladder.count > 1 ? sampler->ladder.count - 1 : 1;
    bool searches_modes = sampler->schedule.landings > min_landings * sampler->schedule.turns;
    double steps = (double)sampler->steps;
    sampler->schedule = (chd_schedule){
        .stage = CHD_SEARCHING_MODES,
        .mode_search_end = steps + mode_search_effort * sampler->space.variables * sampler->chains};
    if (!searches_modes) {
        begin_drawing(sampler);
    }
    return CHD_OK;
}

static chd_status tune(chd_sampler *sampler) {
    if (chd_sampler_spent(sampler) < tuning_end) {
        chd_readings readings[CHD_MAX_LEVELS];
        pool_readings(sampler, readings);
        chd_ladder_tune(&sampler->ladder, readings);
    }
    count_landings(sampler);
    sampler->schedule.stage = CHD_TUNING;
    return chd_sampler_revise_mode_tables(sampler);
}

/* The replicas run between the searches, and widen the mode table round each mode. */
static chd_status search_modes(chd_sampler *sampler) {
    chd_schedule *schedule = &sampler->schedule;
    if ((double)sampler->steps >= schedule->mode_search_end ||
        chd_sampler_spent(sampler) >= mode_search_end) {
        begin_drawing(sampler);
        return chd_sampler_revise_mode_tables(sampler);
    }
    if (schedule->repeats % SEARCHES_PER_REVISION == 0) {
        schedule->last_revised = (double)sampler->steps;
    }
    chd_status status = chd_sampler_find_modes(sampler, starts_end);
    if (status || ++schedule->repeats % SEARCHES_PER_REVISION != 0) {
        return status;
    }
    double steps = fmax(((double)sampler->steps - schedule->last_revised) / 2, 1);
    run_before(sampler, CHD_SEARCHING_MODES, steps, mode_search_end, CHD_KEEP_NOTHING);
    return chd_sampler_revise_mode_tables(sampler);
}

chd_status chd_burn_in(chd_sampler *sampler) {
    static chd_status (*const stages[CHD_DRAWING])(chd_sampler *) = {
        [CHD_STARTING] = start, [CHD_EQUILIBRATED] = probe_top,
        [CHD_PROBED] = heat,    [CHD_TUNING] = try_ladder,
        [CHD_TUNED] = tune,     [CHD_SEARCHING_MODES] = search_modes};
    chd_schedule *schedule = &sampler->schedule;
    if (schedule->left >= 1 && chd_sampler_spent(sampler) < schedule->end) {
        double round = fmin(schedule->left, chd_sampler_round(sampler));
        schedule->left -= round;
        return chd_sampler_run(sampler, (uint64_t)round, schedule->keeping);
    }
    schedule->left = 0;
    chd_status status = chd_sampler_meet(sampler);
    return status ? status : stages[schedule->stage](sampler);
}
