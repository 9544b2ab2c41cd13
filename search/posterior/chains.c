/* A run of independent chains over all graphs. In burn-in they cool from a temperature at which
 * they forget their past, and learn which pairs are worth proposing. Then they draw. */
#include <math.h>
#include <stdlib.h>

#include "search/partners.h"
#include "search/posterior/metropolis.h"
#include "search/posterior/posterior.h"
#include "search/sample/estimates.h"
#include "search/sample/sample_store.h"

/* Burn-in takes so many steps of each chain for each variable, or this part of the budget if that
 * is less. Cooling ends at a part of the burn-in. */
static const double burn_in_effort = 2e4, burn_in_part = 0.25, cooling_part = 0.7;
static const double first_coldness = 0.3;

/* The cap on a run with no budget, which is lower where steps are slower. */
static const double gaussian_cap = 4e8, counting_cap = 1e8;
static const double look_growth = 1.05;

/* Between looks at the clock come at most so many steps, and steps over so many rows in all. */
static const double steps_between_looks = 64, rows_between_looks = 5e5;

enum {
    DRAWS_PER_REVISION = 8 /* of each chain */
};

typedef struct replica {
    chd_general_chain chain;
    chd_edges edges; /* of the latest draw */
    char apart[64];  /* keeps threads off each other's lines of memory */
} replica;

typedef struct schedule {
    bool is_drawing;
    uint64_t stride; /* steps between draws */
    uint64_t burn_in;
    double next_look;
} schedule;

typedef struct sampler {
    const chd_sampling_plan *plan;
    chd_driver driver;
    chd_target target;
    chd_space space;
    chd_urn urn;
    schedule schedule;
    bool keeps_tallies;      /* of another release's snapshot, through a second burn-in */
    chd_nodewise **nodewise; /* one per worker */
    replica *replicas;       /* this and the next two have one per chain */
    chd_tally *tallies;
    chd_sample_store *stores;
} sampler;

/* From 0 to 1, for a chain that has made so many steps. */
static double burn_in_progress(const sampler *self, double steps, double spent) {
    return fmax(steps / (burn_in_effort * self->target.variables), spent / burn_in_part);
}

static void take_draw(sampler *self, int index) {
    replica *here = &self->replicas[index];
    chd_general_chain *chain = &here->chain;
    chd_status status =
        chain->status ? chain->status : chd_plain_edges(&chain->graph, &here->edges);
    status = status ? status : chd_tally_add(&self->tallies[index], &here->edges, chain->score);
    if (!status && self->schedule.is_drawing) {
        chd_trace_mark mark = {index, (int)here->edges.count, chain->steps, chain->score};
        status = chd_sample_store_add(&self->stores[index], &here->edges, mark);
    }
    chain->status = status;
}

/* A step on discrete or mixed data may fit regressions to every row. */
static double batch_size(const sampler *self) {
    const chd_statistics *statistics = chd_scorer_statistics(self->plan->problem.scorer);
    return chd_statistics_kind(statistics) == CHD_GAUSSIAN
               ? steps_between_looks
               : fmin(steps_between_looks, ceil(rows_between_looks / chd_statistics_n(statistics)));
}

static void advance(void *state, int index, chd_turn *turn) {
    sampler *self = state;
    chd_general_chain *chain = &self->replicas[index].chain;
    uint64_t stride = self->schedule.stride;
    double batch = batch_size(self);
    if (chd_turn_continues(turn)) {
        chd_general_chain_enter(chain, self->nodewise[turn->worker]);
    }
    while (!chain->status && chd_turn_continues(turn)) {
        double cooled = burn_in_progress(self, (double)chain->steps, chd_turn_progress(turn));
        double coldness =
            self->schedule.is_drawing ? 1 : pow(first_coldness, fmax(0, 1 - cooled / cooling_part));
        uint64_t steps = (uint64_t)fmin(fmin(batch, (double)(turn->steps - turn->used)),
                                        (double)(stride - chain->steps % stride));
        chd_general_chain_run(chain, coldness, steps);
        turn->used += steps;
        if (chain->steps % stride == 0) {
            take_draw(self, index);
        }
    }
}

/* A draw costs O(edges), so with as many steps between draws it adds O(1) to a step. */
static void choose_stride(sampler *self) {
    self->schedule.stride =
        (uint64_t)self->target.variables + self->replicas->chain.graph.edge_count;
}

static chd_status revise_urn(sampler *self) {
    chd_distribution seen = {0};
    chd_status status = chd_estimate(self->tallies, self->driver.chains, &seen);
    status =
        status ? status : chd_urn_revise(&self->urn, &self->space, seen.pairs, seen.pair_count);
    chd_distribution_clear(&seen);
    for (int c = 0; c < self->driver.chains; c++) {
        chd_tally_clear(&self->tallies[c]);
    }
    choose_stride(self);
    return status;
}

static chd_status begin_drawing(sampler *self) {
    self->schedule.is_drawing = true;
    self->schedule.burn_in = self->driver.budget.used;
    choose_stride(self);
    chd_status status = CHD_OK;
    for (int c = 0; c < self->driver.chains && !status; c++) {
        self->replicas[c].chain.accepted = 0;
        chd_tally_clear(&self->tallies[c]);
        if (self->keeps_tallies) {
            status = chd_tally_copy(&self->tallies[c], &self->plan->hooks.resumed->tallies[c]);
        }
    }
    return status;
}

static chd_status exchange(void *state) {
    sampler *self = state;
    chd_driver *driver = &self->driver;
    chd_status status = CHD_OK;
    bool has_draws = true;
    for (int c = 0; c < driver->chains && !status; c++) {
        status = self->replicas[c].chain.status;
        has_draws &= self->tallies[c].draws >= DRAWS_PER_REVISION;
    }
    double used = (double)driver->budget.used, steps = (double)self->replicas->chain.steps;
    if (!status && !self->schedule.is_drawing) {
        status = has_draws ? revise_urn(self) : CHD_OK;
        bool is_over = burn_in_progress(self, steps, driver->budget.progress) >= 1;
        return !status && is_over ? begin_drawing(self) : status;
    }
    if (!status && !self->plan->steps && self->plan->seconds == 0 &&
        used >= fmax(self->schedule.next_look, 2 * (double)self->schedule.burn_in)) {
        self->schedule.next_look = used * look_growth;
        driver->finished = chd_may_stop_sampling(self->tallies, driver->chains, used);
    }
    return status;
}

static void archive_chain(void *state, int index, chd_archive *archive) {
    sampler *self = state;
    replica *here = &self->replicas[index];
    chd_general_chain *chain = &here->chain;
    if (!archive->is_loading) {
        chd_archive_note(archive, chd_plain_edges(&chain->graph, &here->edges));
    }
    if (chd_archive_edges(archive, &here->edges) && archive->is_loading) {
        chd_archive_note(archive, chd_plain_assign(&chain->graph, &here->edges));
    }
    CHD_ARCHIVE(archive, chain->random);
    CHD_ARCHIVE(archive, chain->steps);
    CHD_ARCHIVE(archive, chain->accepted);
    CHD_ARCHIVE(archive, chain->status);
    chd_tally_archive(&self->tallies[index], archive);
    chd_sample_store_archive(&self->stores[index], archive);
}

static void archive_common(void *state, chd_archive *archive) {
    sampler *self = state;
    CHD_ARCHIVE(archive, self->driver.budget);
    CHD_ARCHIVE(archive, self->driver.finished);
    CHD_ARCHIVE(archive, self->schedule);
    chd_urn_archive(&self->urn, archive);
}

/* While it burns in again, an inherited snapshot holds more than a new one would. */
static chd_status describe(void *state, chd_snapshot *snapshot) {
    sampler *self = state;
    chd_status status = CHD_OK;
    snapshot->tallies = self->schedule.is_drawing ? self->tallies : NULL;
    snapshot->chains = self->keeps_tallies && !self->schedule.is_drawing ? 0 : snapshot->chains;
    for (int c = 0; c < snapshot->chains && !status; c++) {
        status = chd_plain_edges(&self->replicas[c].chain.graph, &self->replicas[c].edges);
        snapshot->graphs[c] = self->replicas[c].edges;
    }
    return status;
}

static const chd_method method = {.advance = advance,
                                  .exchange = exchange,
                                  .archive_chain = archive_chain,
                                  .archive = archive_common,
                                  .describe = describe};

static chd_status start_chain(sampler *self, int index) {
    const chd_snapshot *inherited = self->plan->hooks.resumed;
    inherited = inherited && !inherited->inner ? inherited : NULL;
    self->keeps_tallies = inherited && inherited->tallies;
    chd_general_chain *chain = &self->replicas[index].chain;
    uint64_t stream = (inherited ? inherited->steps : 0) + (uint64_t)index;
    *chain = (chd_general_chain){&self->target, &self->urn,
                                 .random = chd_random_stream(self->plan->seed, stream)};
    chd_status status = chd_plain_init(&chain->graph, self->target.variables);
    status = status ? status
                    : chd_plain_assign(&chain->graph, inherited ? &inherited->graphs[index]
                                                                : &self->plan->problem.required);
    if (!status) {
        chd_general_chain_enter(chain, self->nodewise[0]);
        status = chain->status ? chain->status : isinf(chain->score) ? CHD_ERROR_GRAPH : CHD_OK;
    }
    return status ? status
                  : chd_sample_store_init(&self->stores[index], self->plan, self->driver.chains);
}

static chd_status screen_pairs(sampler *self) {
    chd_driver *driver = &self->driver;
    chd_cache *caches = NULL;
    driver->timer.stage = "screening pairs";
    chd_status status = chd_space_init(&self->space, &self->plan->problem);
    status = status ? status : chd_space_caches(&self->space, driver->workers, &caches);
    status = status ? status
                    : chd_find_partners(&self->space, driver->pool, caches, driver->workers,
                                        &driver->timer);
    chd_caches_free(caches, driver->workers);
    driver->timer.stage = "sampling";
    return status ? status : chd_urn_revise(&self->urn, &self->space, NULL, 0);
}

static chd_status start(sampler *self, chd_target_settings target) {
    const chd_sampling_plan *plan = self->plan;
    const chd_scorer *scorer = plan->problem.scorer;
    chd_run_settings settings = CHD_RUN_SETTINGS_OF(plan);
    settings.chains = plan->hooks.resumed ? plan->hooks.resumed->chains
                      : plan->chains      ? plan->chains
                                          : CHD_DEFAULT_POSTERIOR_CHAINS;
    if (!plan->steps && plan->seconds == 0) {
        bool is_gaussian = chd_statistics_kind(chd_scorer_statistics(scorer)) == CHD_GAUSSIAN;
        settings.steps = (uint64_t)(is_gaussian ? gaussian_cap : counting_cap);
    }
    chd_status status = chd_driver_init(&self->driver, &method, self, &settings);
    size_t chains = (size_t)settings.chains;
    self->nodewise = calloc((size_t)self->driver.workers, sizeof(chd_nodewise *));
    self->replicas = calloc(chains, sizeof *self->replicas);
    self->tallies = calloc(chains, sizeof *self->tallies);
    self->stores = calloc(chains, sizeof *self->stores);
    if (status || !self->nodewise || !self->replicas || !self->tallies || !self->stores) {
        return status ? status : CHD_ERROR_MEMORY;
    }
    status = chd_target_init(&self->target, &plan->problem, target);
    for (int i = 0; i < self->driver.workers && !status; i++) {
        status = chd_nodewise_new(scorer, target.form, &self->nodewise[i]);
    }
    for (int c = 0; c < settings.chains && !status; c++) {
        status = start_chain(self, c);
    }
    choose_stride(self);
    return status ? status : screen_pairs(self);
}

static void clear(sampler *self) {
    for (int c = 0; self->replicas && self->tallies && self->stores && c < self->driver.chains;
         c++) {
        chd_plain_clear(&self->replicas[c].chain.graph);
        chd_edges_clear(&self->replicas[c].edges);
        chd_tally_clear(&self->tallies[c]);
        chd_sample_store_clear(&self->stores[c]);
    }
    for (int i = 0; self->nodewise && i < self->driver.workers; i++) {
        chd_nodewise_free(self->nodewise[i]);
    }
    free(self->nodewise);
    free(self->replicas);
    free(self->tallies);
    free(self->stores);
    chd_urn_clear(&self->urn);
    chd_space_clear(&self->space);
    chd_target_clear(&self->target);
    chd_driver_clear(&self->driver);
}

static chd_status conclude(sampler *self, chd_distribution *distribution) {
    const chd_driver *driver = &self->driver;
    chd_status status = self->schedule.is_drawing ? CHD_OK : begin_drawing(self);
    for (int c = 0; c < driver->chains && !status; c++) {
        chd_general_chain *chain = &self->replicas[c].chain;
        if (!self->stores[c].seen) {
            chd_general_chain_enter(chain, self->nodewise[0]);
            take_draw(self, c);
        }
        distribution->accepted += chain->accepted;
        status = chain->status;
    }
    distribution->chains = driver->chains;
    distribution->levels = 1;
    distribution->hottest = 1;
    distribution->steps = driver->budget.used;
    distribution->burn_in = self->schedule.burn_in;
    distribution->ending = driver->ending;
    distribution->seconds = chd_timer_seconds(&driver->timer);
    status = status ? status : chd_estimate(self->tallies, driver->chains, distribution);
    return status
               ? status
               : chd_sample_stores_publish(self->stores, driver->chains, self->plan, distribution);
}

chd_status chd_posterior_by_chains(const chd_sampling_plan *plan, chd_target_settings settings,
                                   chd_distribution *distribution) {
    *distribution = (chd_distribution){0};
    sampler self = {.plan = plan};
    chd_status status = start(&self, settings);
    status = status ? status : chd_driver_run(&self.driver);
    status = status ? status : conclude(&self, distribution);
    clear(&self);
    return status;
}
