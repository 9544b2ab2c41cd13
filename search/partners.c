#include "search/partners.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/panel.h"

enum {
    MAX_PARTNERS = 32
};

/* Of a time limit. The rest is for the search, which would otherwise end with no edge at all. */
static const double max_time_fraction = 0.5;

typedef struct partner {
    float gain;
    int variable;
} partner;

/* Each worker ranks the pairs that it screens. The order of partners is total, so merging their
 * rankings gives the same lists however the pairs were shared out. */
typedef struct screening {
    int variables, count;
    int batch; /* how many variables a worker takes at a time */
    chd_cache *caches;
    chd_timer *timer;
    partner *rankings; /* worker × variable × count */
    float *worst;      /* worker × variable: the last gain of each ranking, packed for scanning */
    double *gains;     /* worker × variable */
    atomic_bool is_cut_short;
} screening;

static bool outranks(partner a, partner b) {
    return a.gain != b.gain ? a.gain > b.gain : a.variable < b.variable;
}

static void rank(const screening *job, size_t row, partner candidate) {
    partner *ranking = &job->rankings[row * (size_t)job->count];
    int place = job->count - 1;
    if (candidate.gain >= job->worst[row] && outranks(candidate, ranking[place])) {
        for (; place > 0 && outranks(candidate, ranking[place - 1]); place--) {
            ranking[place] = ranking[place - 1];
        }
        ranking[place] = candidate;
        job->worst[row] = ranking[job->count - 1].gain;
    }
}

static void screen_variable(screening *job, int u, int worker) {
    if (worker == 0) {
        job->timer->done = 1 - pow(1 - (double)u / job->variables, 2);
    }
    if (!chd_timer_allows(job->timer, worker) ||
        chd_timer_seconds(job->timer) > max_time_fraction * job->timer->limit) {
        job->is_cut_short = true;
        return;
    }
    size_t first = (size_t)worker * (size_t)job->variables;
    double *gains = &job->gains[first];
    chd_marginal_gains(job->caches[worker].evaluator, u, gains);
    for (int v = u + 1; v < job->variables; v++) {
        rank(job, first + (size_t)u, (partner){(float)gains[v], v});
        rank(job, first + (size_t)v, (partner){(float)gains[v], u});
    }
}

static void screen_batch(void *argument, int index, int worker) {
    screening *job = argument;
    for (int u = index * job->batch; u < (index + 1) * job->batch && u < job->variables; u++) {
        screen_variable(job, u, worker);
    }
}

static void screen(screening *job, chd_thread_pool *pool, size_t rows) {
    size_t count = (size_t)job->count;
    for (size_t row = 0; row < rows; row++) {
        job->worst[row] = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            job->rankings[row * count + i] = (partner){-INFINITY, job->variables};
        }
    }
    chd_thread_pool_run(pool, screen_batch, NULL, job,
                        (job->variables + job->batch - 1) / job->batch);
    for (size_t row = (size_t)job->variables; row < rows; row++) {
        for (size_t i = 0; i < count; i++) {
            rank(job, row % (size_t)job->variables, job->rankings[row * count + i]);
        }
    }
}

void chd_forget_partner_gains(chd_space *space) {
    free(space->partner_gains);
    space->partner_gains = NULL;
}

/* A ranking that the timer cut short is filled up with the variables that follow its own. */
static void list_partners(const screening *job, chd_space *space) {
    for (int u = 0; u < job->variables; u++) {
        for (int i = 0; i < job->count; i++) {
            size_t place = (size_t)u * (size_t)job->count + (size_t)i;
            int v = job->rankings[place].variable;
            space->partners[place] =
                (uint16_t)(v < job->variables ? v : (u + 1 + i) % job->variables);
            space->partner_gains[place] = job->rankings[place].gain;
        }
    }
    space->partner_count = job->count;
    if (job->is_cut_short) {
        chd_forget_partner_gains(space);
    }
}

static chd_status copy_partners(const uint16_t *from, size_t count, uint16_t **to) {
    *to = malloc(count * sizeof **to);
    if (!*to) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(*to, from, count * sizeof **to);
    return CHD_OK;
}

chd_status chd_find_partners(chd_space *space, chd_thread_pool *pool, chd_cache *caches,
                             int workers, chd_timer *timer) {
    int variables = space->variables;
    int count = variables > MAX_PARTNERS ? MAX_PARTNERS : variables - 1;
    if (count == 0) {
        return CHD_OK;
    }
    size_t rows = (size_t)workers * (size_t)variables, total = (size_t)variables * (size_t)count;
    chd_screened *screened = space->problem->screened;
    if (screened && screened->partners) {
        space->partner_count = count;
        return copy_partners(screened->partners, total, &space->partners);
    }
    bool is_wide = chd_statistics_are_wide(chd_scorer_statistics(space->problem->scorer));
    screening job = {variables,
                     count,
                     is_wide ? CHD_PANEL_ROWS : 1,
                     caches,
                     timer,
                     .rankings = calloc(rows * (size_t)count, sizeof(partner)),
                     .worst = malloc(rows * sizeof(float)),
                     .gains = malloc(rows * sizeof(double))};
    space->partners = malloc(total * sizeof *space->partners);
    space->partner_gains = malloc(total * sizeof *space->partner_gains);
    bool allocated =
        job.rankings && job.worst && job.gains && space->partners && space->partner_gains;
    if (allocated) {
        screen(&job, pool, rows);
        list_partners(&job, space);
    }
    free(job.rankings);
    free(job.worst);
    free(job.gains);
    if (allocated && screened && !job.is_cut_short) {
        return copy_partners(space->partners, total, &screened->partners);
    }
    return allocated ? CHD_OK : CHD_ERROR_MEMORY;
}

double chd_max_gain_outside(const chd_space *space, int u, const int *groups) {
    if (!space->partner_gains) {
        return INFINITY;
    }
    int place = u * space->partner_count, last = place + space->partner_count - 1;
    while (place < last && groups[space->partners[place]] == groups[u]) {
        place++;
    }
    return nextafterf(space->partner_gains[place], INFINITY);
}
