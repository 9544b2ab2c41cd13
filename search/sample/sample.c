/* A whole run of chains: burn-in, draws until it is time to stop, and the estimates. */
#include <math.h>

#include "search/sample/estimates.h"
#include "search/sample/sampler.h"

/* With no budget a run ends once it is well within the bounds of agreement, so that it does not
 * stop on a lucky look. */
static const double close_disagreement = CHD_MOST_DISAGREEMENT / 2;
static const double close_r_hat = 1.01;
static const double close_error = 0.01;
static const double least_steps = 4e6;

/* The atlases are revised, and the draws looked at, ever more seldom. Between revisions a chain is
 * a Markov chain that keeps the target. */
static const double look_growth = 1.05;

static bool is_done(const chd_sampler *sampler) {
    chd_diagnosis diagnosis = chd_diagnose(sampler->tallies, sampler->chains);
    return diagnosis.disagreement <= close_disagreement && diagnosis.r_hat <= close_r_hat &&
           diagnosis.largest_error <= close_error;
}

static chd_status draw(chd_sampler *sampler, chd_ending *ending) {
    bool may_end_early = !sampler->plan->steps && sampler->plan->seconds == 0;
    double first_end = fmax(2 * (double)sampler->steps, least_steps), next_look = 0;
    chd_status status = CHD_OK;
    while (!status && chd_sampler_spent(sampler) < 1) {
        status = chd_sampler_run(sampler, (uint64_t)chd_sampler_round(sampler), CHD_KEEP_ALL);
        double steps = (double)sampler->steps;
        if (!status && steps >= next_look) {
            next_look = steps * look_growth;
            if (may_end_early && steps >= first_end && is_done(sampler)) {
                *ending = CHD_ENDED_FINISHED;
                return CHD_OK;
            }
            status = chd_sampler_revise_atlases(sampler);
        }
    }
    *ending = sampler->watch.cancelled                ? CHD_ENDED_CANCELLED
              : sampler->steps >= sampler->most_steps ? CHD_ENDED_STEPS
                                                      : CHD_ENDED_SECONDS;
    return status;
}

/* A walker's score is a sum of many changes. What is reported is summed afresh. */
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
        distribution->accepted += sampler->stacks[c].accepted;
        distribution->round_trips += sampler->stacks[c].round_trips;
        status = sampler->tallies[c].draws ? CHD_OK : chd_sampler_draw(sampler, c, CHD_KEEP_ALL);
    }
    distribution->chains = sampler->chains;
    distribution->levels = sampler->ladder.count;
    distribution->hottest = 1 / sampler->ladder.levels[sampler->ladder.count - 1].coldness;
    distribution->steps = sampler->steps;
    distribution->seconds = chd_watch_seconds(&sampler->watch);
    status = status ? status : chd_estimate(sampler->tallies, sampler->chains, distribution);
    if (!status) {
        status = chd_albums_publish(sampler->albums, sampler->chains, sampler->plan, distribution);
    }
    return status ? status : rescore(sampler, distribution);
}

chd_status chd_sample_by_chains(const chd_sampling_plan *plan, chd_distribution *distribution) {
    *distribution = (chd_distribution){0};
    chd_sampler sampler;
    chd_status status = chd_sampler_init(&sampler, plan);
    status = status ? status : chd_burn_in(&sampler);
    distribution->burn_in = sampler.steps;
    status = status ? status : draw(&sampler, &distribution->ending);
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
    free(distribution->shares);
    free(distribution->draws);
    free(distribution->trace);
    *distribution = (chd_distribution){0};
}
