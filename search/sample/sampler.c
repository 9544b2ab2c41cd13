#include "search/sample/sampler.h"

#include <math.h>

#include "search/partners.h"

enum {
    LONGEST_TURN = 1 << 17,
    MIN_ROUNDS = 100,
    STEPS_BETWEEN_LOOKS = 256 /* at the clock */
};

/* The cap on a run with no budget. Counting rows makes a step several times slower. From
 * experiment: a higher cap lets more runs converge, and makes those that cannot take longer. */
static const double gaussian_cap = 4e8, counting_cap = 1e8;
static const double steps_per_second = 1e7;

/* A run that inherits its tallies burns in again, so it gets at least this fraction of the budget.
 */
static const double min_remainder = 0.1;

static double remainder_of(double whole, double used) {
    return fmax(whole - used, min_remainder * whole);
}

static uint64_t max_steps_of(const chd_sampling_plan *plan, bool is_gaussian) {
    return plan->steps         ? plan->steps
           : plan->seconds > 0 ? UINT64_MAX
                               : (uint64_t)(is_gaussian ? gaussian_cap : counting_cap);
}

double chd_expected_sampling_steps(const chd_sampling_plan *plan, bool is_gaussian) {
    return fmin((double)max_steps_of(plan, is_gaussian),
                plan->seconds > 0 ? plan->seconds * steps_per_second : INFINITY);
}

static void choose_budget(chd_sampler *sampler) {
    const chd_sampling_plan *plan = sampler->plan;
    bool is_gaussian =
        chd_statistics_kind(chd_scorer_statistics(plan->problem.scorer)) == CHD_GAUSSIAN;
    sampler->max_steps = max_steps_of(plan, is_gaussian);
    const chd_snapshot *inherited = chd_inherited(plan);
    if (inherited) {
        sampler->earlier_steps = inherited->steps;
        sampler->driver.timer.limit = remainder_of(sampler->driver.timer.limit, inherited->seconds);
    }
    if (inherited && sampler->max_steps < UINT64_MAX) {
        sampler->max_steps =
            (uint64_t)ceil(remainder_of((double)sampler->max_steps, (double)inherited->steps));
    }
    sampler->expected_steps =
        fmin((double)sampler->max_steps, sampler->driver.timer.limit * steps_per_second);
}

chd_status chd_sampler_init(chd_sampler *sampler, const chd_method *method,
                            const chd_sampling_plan *plan) {
    const chd_snapshot *resumed = plan->hooks.resumed;
    int chains = resumed        ? resumed->chains
                 : plan->chains ? plan->chains
                                : CHD_DEFAULT_SAMPLING_CHAINS;
    *sampler = (chd_sampler){.plan = plan,
                             .chains = chains,
                             .ladder = {.count = 1, .dwell = 1, .levels = {{.coldness = 1}}},
                             .tempered = calloc(chains, sizeof *sampler->tempered),
                             .tallies = calloc(chains, sizeof *sampler->tallies),
                             .stores = calloc(chains, sizeof *sampler->stores),
                             .statuses = calloc(chains, sizeof *sampler->statuses)};
    if (!sampler->tempered || !sampler->tallies || !sampler->stores || !sampler->statuses) {
        return CHD_ERROR_MEMORY;
    }
    chd_run_settings settings = CHD_RUN_SETTINGS_OF(plan);
    settings.chains = chains;
    chd_status status = chd_driver_init(&sampler->driver, method, sampler, &settings);
    int workers = sampler->driver.workers;
    choose_budget(sampler);
    status = status ? status : chd_space_init(&sampler->space, &plan->problem);
    status = status ? status : chd_space_caches(&sampler->space, workers, &sampler->caches);
    for (int c = 0; c < chains && !status; c++) {
        sampler->tempered[c].random =
            chd_random_stream(plan->seed, sampler->earlier_steps + (uint64_t)c);
        sampler->tempered[c].mode_table = &sampler->mode_tables[c % CHD_MODE_TABLES];
        status = chd_sample_store_init(&sampler->stores[c], plan, chains);
    }
    sampler->driver.timer.stage = "screening pairs";
    return status ? status
                  : chd_find_partners(&sampler->space, sampler->driver.pool, sampler->caches,
                                      workers, &sampler->driver.timer);
}

void chd_sampler_clear(chd_sampler *sampler) {
    chd_driver_clear(&sampler->driver);
    for (int c = 0; sampler->tempered && sampler->tallies && sampler->stores && c < sampler->chains;
         c++) {
        chd_tempered_chain_clear(&sampler->tempered[c]);
        chd_tally_clear(&sampler->tallies[c]);
        chd_sample_store_clear(&sampler->stores[c]);
    }
    for (int table = 0; table < CHD_MODE_TABLES; table++) {
        chd_mode_table_clear(&sampler->mode_tables[table]);
    }
    chd_caches_free(sampler->caches, sampler->driver.workers);
    free(sampler->tempered);
    free(sampler->tallies);
    free(sampler->stores);
    free(sampler->statuses);
    chd_space_clear(&sampler->space);
}

chd_status chd_sampler_draw(chd_sampler *sampler, int chain, chd_keeping keeping) {
    const chd_tempered_chain *tempered = &sampler->tempered[chain];
    const chd_replica *replica = &tempered->rungs[tempered->lowest].replica;
    chd_edges edges = chd_replica_graph(replica);
    double score = replica->chain->score;
    chd_status status = replica->chain->status;
    if (!status && keeping >= CHD_KEEP_TALLIES) {
        status = chd_tally_add(&sampler->tallies[chain], &edges, score);
    }
    if (!status && keeping == CHD_KEEP_ALL) {
        chd_trace_mark mark = {chain, (int)edges.count, tempered->steps, score};
        status = chd_sample_store_add(&sampler->stores[chain], &edges, mark);
    }
    return status;
}

typedef struct chain_task {
    chd_sampler *sampler;
    chd_task *task;
    void *job;
} chain_task;

static void run_with_cache(void *argument, int chain, int worker) {
    const chain_task *shared = argument;
    chd_tempered_chain_borrow(&shared->sampler->tempered[chain], &shared->sampler->caches[worker]);
    shared->task(shared->job, chain, worker);
}

static void archive_steps(void *job, int chain, chd_archive *archive) {
    chd_sampler *sampler = job;
    CHD_ARCHIVE(archive, sampler->tempered[chain].steps);
}

void chd_sampler_archive_chain(void *job, int chain, chd_archive *archive) {
    chd_sampler *sampler = job;
    chd_tempered_chain_archive(&sampler->tempered[chain], &sampler->space, archive);
    chd_tally_archive(&sampler->tallies[chain], archive);
    chd_sample_store_archive(&sampler->stores[chain], archive);
    if (!archive->status) {
        chd_tempered_chain_borrow(&sampler->tempered[chain], sampler->caches);
    }
}

void chd_sampler_archive(void *job, chd_archive *archive) {
    chd_sampler *sampler = job;
    CHD_ARCHIVE(archive, sampler->max_steps);
    CHD_ARCHIVE(archive, sampler->expected_steps);
    CHD_ARCHIVE(archive, sampler->driver.timer.limit);
    CHD_ARCHIVE(archive, sampler->steps);
    CHD_ARCHIVE(archive, sampler->earlier_steps);
    CHD_ARCHIVE(archive, sampler->schedule);
    CHD_ARCHIVE(archive, sampler->ladder);
    for (int table = 0; table < CHD_MODE_TABLES; table++) {
        chd_mode_table_archive(&sampler->mode_tables[table], archive);
    }
    sampler->driver.finished = sampler->schedule.stage == CHD_DONE;
}

chd_status chd_sampler_meet(chd_sampler *sampler) {
    bool were_apart = sampler->are_apart;
    sampler->are_apart = false;
    return were_apart ? chd_driver_gather(&sampler->driver) : CHD_OK;
}

static chd_status first_failure(const chd_sampler *sampler) {
    chd_status status = CHD_OK;
    for (int c = 0; c < sampler->chains && !status; c++) {
        status = sampler->statuses[c];
    }
    return status;
}

static chd_status work_apart(chd_sampler *sampler, chd_task *task, void *job) {
    chd_driver_for_chains(&sampler->driver, run_with_cache, &(chain_task){sampler, task, job});
    sampler->are_apart = true;
    chd_status status = first_failure(sampler);
    status = status ? status
                    : chd_ranks_share(&sampler->plan->hooks.ranks, archive_steps, sampler,
                                      sampler->chains);
    sampler->steps = 0;
    for (int c = 0; c < sampler->chains; c++) {
        sampler->steps += sampler->tempered[c].steps;
    }
    return status;
}

chd_status chd_sampler_for_chains(chd_sampler *sampler, chd_task *task, void *job) {
    chd_status status = work_apart(sampler, task, job);
    return status ? status : chd_sampler_meet(sampler);
}

typedef struct round_of_steps {
    chd_sampler *sampler;
    uint64_t steps;
    chd_keeping keeping;
} round_of_steps;

static void take_turn(void *job, int chain, int worker) {
    const round_of_steps *round = job;
    chd_sampler *sampler = round->sampler;
    chd_tempered_chain *tempered = &sampler->tempered[chain];
    uint64_t chains = (uint64_t)sampler->chains, next_look = tempered->steps;
    uint64_t end =
        tempered->steps + round->steps / chains + ((uint64_t)chain < round->steps % chains);
    chd_status status = CHD_OK;
    while (!status && tempered->steps < end) {
        if (tempered->steps >= next_look) {
            next_look = tempered->steps + STEPS_BETWEEN_LOOKS;
            if (!chd_timer_allows(&sampler->driver.timer, worker)) {
                break;
            }
        }
        bool has_draw = false;
        status = chd_tempered_chain_advance(tempered, &sampler->ladder, end - tempered->steps,
                                            &has_draw);
        status = status || !has_draw ? status : chd_sampler_draw(sampler, chain, round->keeping);
    }
    sampler->statuses[chain] = status ? status : chd_tempered_chain_rescore(tempered);
}

chd_status chd_sampler_run(chd_sampler *sampler, uint64_t steps, chd_keeping keeping) {
    uint64_t left = sampler->max_steps - sampler->steps;
    round_of_steps round = {sampler, steps < left ? steps : left, keeping};
    return work_apart(sampler, take_turn, &round);
}

static void revise_mode_table(void *job, int table, int worker) {
    (void)worker;
    chd_sampler *sampler = job;
    chd_status status = CHD_OK;
    for (int c = table; c < sampler->chains && !status; c += CHD_MODE_TABLES) {
        status = chd_mode_table_extend(&sampler->mode_tables[table], &sampler->tempered[c].finds);
        chd_top_graphs_clear(&sampler->tempered[c].finds);
    }
    sampler->statuses[table] = status;
}

chd_status chd_sampler_revise_mode_tables(chd_sampler *sampler) {
    chd_thread_pool_run(sampler->driver.pool, revise_mode_table, NULL, sampler,
                        (int)fmin(CHD_MODE_TABLES, sampler->chains));
    return first_failure(sampler);
}

double chd_sampler_spent(const chd_sampler *sampler) {
    double spent = fmax((double)sampler->steps / (double)sampler->max_steps,
                        sampler->driver.agreed.seconds / sampler->driver.timer.limit);
    return sampler->driver.agreed.is_over ? 1 : fmin(spent, 1);
}

double chd_sampler_round(const chd_sampler *sampler) {
    double whole = (double)sampler->max_steps;
    if (sampler->plan->seconds > 0) {
        whole = fmin(whole, (double)sampler->steps / sampler->driver.agreed.seconds *
                                sampler->driver.timer.limit);
    }
    return floor(fmin(whole / MIN_ROUNDS / sampler->chains + 1, LONGEST_TURN)) * sampler->chains;
}
