/* A whole run of chains: burn-in, draws until it is time to stop, and the estimates. */
#include <math.h>

#include "search/sample/estimates.h"
#include "search/sample/sampler.h"

/* The mode tables are revised, and the draws looked at, ever more seldom. Between revisions a chain
 * is a Markov chain that keeps the target. */
static const double look_growth = 1.05;

static void end(chd_sampler *sampler, chd_ending ending) {
    sampler->schedule.stage = CHD_DONE;
    sampler->schedule.ending = ending;
    sampler->driver.finished = true;
}

static chd_status draw(chd_sampler *sampler) {
    chd_schedule *schedule = &sampler->schedule;
    if (chd_sampler_spent(sampler) >= 1) {
        end(sampler, sampler->driver.agreed.is_cancelled    ? CHD_ENDED_CANCELLED
                     : sampler->steps >= sampler->max_steps ? CHD_ENDED_STEPS
                                                            : CHD_ENDED_SECONDS);
        return chd_sampler_meet(sampler);
    }
    chd_status status =
        chd_sampler_run(sampler, (uint64_t)chd_sampler_round(sampler), CHD_KEEP_ALL);
    double steps = (double)sampler->steps;
    if (status || steps < schedule->next_look) {
        return status;
    }
    schedule->next_look = steps * look_growth;
    status = chd_sampler_meet(sampler);
    if (!status && !sampler->plan->steps && sampler->plan->seconds == 0 &&
        steps >= 2 * (double)schedule->burn_in &&
        chd_may_stop_sampling(sampler->tallies, sampler->chains, steps)) {
        end(sampler, CHD_ENDED_FINISHED);
        return CHD_OK;
    }
    return status ? status : chd_sampler_revise_mode_tables(sampler);
}

static chd_status burn_in(chd_sampler *sampler) {
    const chd_snapshot *inherited = chd_inherited(sampler->plan);
    chd_status status = chd_burn_in(sampler);
    bool takes_tallies = inherited && inherited->tallies && sampler->schedule.stage == CHD_DRAWING;
    for (int c = 0; takes_tallies && c < sampler->chains && !status; c++) {
        status = chd_tally_copy(&sampler->tallies[c], &inherited->tallies[c]);
    }
    return status;
}

/* While it burns in again, an inherited snapshot holds more than a new one would. */
static chd_status describe(void *state, chd_snapshot *snapshot) {
    chd_sampler *sampler = state;
    bool is_drawing = sampler->schedule.stage >= CHD_DRAWING;
    if (sampler->schedule.stage == CHD_STARTING || (!is_drawing && chd_inherited(sampler->plan))) {
        snapshot->chains = 0;
        return CHD_OK;
    }
    snapshot->steps = sampler->earlier_steps + sampler->steps;
    snapshot->tallies = is_drawing ? sampler->tallies : NULL;
    chd_status status = chd_sampler_meet(sampler);
    for (int c = 0; c < sampler->chains && !status; c++) {
        snapshot->graphs[c] = chd_replica_graph(&sampler->tempered[c].rungs->replica);
    }
    return status;
}

static void show_stage(chd_sampler *sampler) {
    bool is_starting = sampler->schedule.stage == CHD_STARTING;
    sampler->driver.timer.stage = is_starting ? "finding starts" : "sampling";
    sampler->driver.timer.done = is_starting ? NAN : chd_sampler_spent(sampler);
}

static chd_status run_round(void *state) {
    chd_sampler *sampler = state;
    show_stage(sampler);
    chd_status status = sampler->schedule.stage == CHD_DRAWING ? draw(sampler) : burn_in(sampler);
    show_stage(sampler);
    return status;
}

static const chd_method method = {.round = run_round,
                                  .archive_chain = chd_sampler_archive_chain,
                                  .archive = chd_sampler_archive,
                                  .describe = describe};

/* A replica's score is a sum of many changes. What is reported is summed afresh. */
static chd_status rescore(chd_sampler *sampler, chd_distribution *distribution) {
    chd_status status = CHD_OK;
    for (size_t i = 0; i < distribution->graph_count && !status; i++) {
        chd_scored_graph *graph = &distribution->graphs[i];
        status = chd_space_score(&sampler->space, sampler->caches, &graph->edges, &graph->score);
    }
    return status;
}

static chd_status conclude(chd_sampler *sampler, chd_distribution *distribution) {
    chd_status status = CHD_OK;
    for (int c = 0; c < sampler->chains && !status; c++) {
        distribution->accepted += sampler->tempered[c].accepted;
        distribution->round_trips += sampler->tempered[c].round_trips;
        status = sampler->stores[c].seen ? CHD_OK : chd_sampler_draw(sampler, c, CHD_KEEP_ALL);
    }
    distribution->chains = sampler->chains;
    distribution->levels = sampler->ladder.count;
    distribution->hottest = 1 / sampler->ladder.levels[sampler->ladder.count - 1].coldness;
    distribution->steps = sampler->earlier_steps + sampler->steps;
    distribution->burn_in = sampler->schedule.burn_in;
    distribution->ending = sampler->schedule.ending;
    distribution->seconds = chd_timer_seconds(&sampler->driver.timer);
    status = status ? status : chd_estimate(sampler->tallies, sampler->chains, distribution);
    if (!status) {
        status = chd_sample_stores_publish(sampler->stores, sampler->chains, sampler->plan,
                                           distribution);
    }
    return status ? status : rescore(sampler, distribution);
}

chd_status chd_sample_by_chains(const chd_sampling_plan *plan, chd_distribution *distribution) {
    *distribution = (chd_distribution){0};
    chd_sampler sampler;
    chd_status status = chd_sampler_init(&sampler, &method, plan);
    status = status ? status : chd_driver_run(&sampler.driver);
    status = status ? status : conclude(&sampler, distribution);
    chd_sampler_clear(&sampler);
    return status;
}

void chd_distribution_clear(chd_distribution *distribution) {
    for (size_t i = 0; i < distribution->graph_count; i++) {
        chd_edges_clear(&distribution->graphs[i].edges);
    }
    for (size_t i = 0; i < distribution->draw_count; i++) {
        chd_edges_clear(&distribution->draws[i].edges);
    }
    free(distribution->pairs);
    free(distribution->sizes);
    free(distribution->graphs);
    free(distribution->probabilities);
    free(distribution->draws);
    free(distribution->trace);
    *distribution = (chd_distribution){0};
}
