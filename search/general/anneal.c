/* Each chain cools several times if the budget allows, and keeps the best parts of what it finds.
 * Deletions are proposed as often as additions, though there are far fewer to choose from, so heat
 * loosens a graph without filling it with noise. */
#include "search/general/anneal.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "search/general/pseudo_likelihood.h"
#include "search/partners.h"

/* From experiment. The temperature, in nats, falls in a straight line from the first to 0, and
 * stays there for the end of a cooling. A cooling takes at least so many steps for each variable
 * and edge; shorter ones end worse, and longer ones are no better than two. */
static const double hottest = 3, cold_part = 0.15, cooling_sweeps = 4000;

static const chd_flip_costs no_costs = {0, 0};

enum {
    BATCH = 32,                /* proposals between looks at the clock */
    BATCH_STEPS = 4096,        /* and the most steps that those may take */
    VARIABLES_PER_THREAD = 32, /* of the screening */
    FEW_VARIABLES = 1024,  /* up to which a blind draw has a fair chance of finding a neighbour */
    FIRST_STREAM = 1 << 20 /* apart from the random streams of the first stage */
};

typedef struct chain {
    chd_random random;
    chd_edges present, best;
    uint16_t *seen; /* see chd_pseudo_graph */
    int cooling;
    chd_status status;
} chain;

typedef struct annealer {
    const chd_annealing *plan;
    chd_driver driver;
    chd_space space;
    chain *chains;
    chd_pseudo_graph *graphs; /* one per worker */
    double edge_prior, coolings;
} annealer;

static int any_neighbour(const chd_plain_graph *graph, chd_random *random, int v) {
    const chd_neighbours *list = &graph->neighbours[v];
    return list->count ? list->items[chd_random_below(random, list->count)] : CHD_NO_NEIGHBOUR;
}

/* A neighbour of `near`, or one of its partners, or any variable. The last is made rarer among many
 * variables, where it is the dearest to score and the least likely to gain. */
static int any_newcomer(const annealer *self, const chd_plain_graph *graph, chd_random *random,
                        int near, int vertex) {
    const chd_space *space = &self->space;
    int kind = chd_random_below(random, 8);
    if (kind == 7 && graph->vertices > FEW_VARIABLES &&
        chd_random_below(random, graph->vertices) >= FEW_VARIABLES) {
        kind = chd_random_below(random, 7);
    }
    if (kind < 3 && near >= 0) {
        return any_neighbour(graph, random, near);
    }
    if (kind < 7 && space->partner_count > 0) {
        int rank = chd_random_below(random, 1 + chd_random_below(random, space->partner_count));
        return space
            ->partners[(kind == 6 && near >= 0 ? near : vertex) * space->partner_count + rank];
    }
    return chd_random_below(random, graph->vertices);
}

static bool propose(const annealer *self, const chd_plain_graph *graph, chd_random *random,
                    chd_rewiring *move) {
    int vertex = chd_random_below(random, graph->vertices), kind = chd_random_below(random, 4);
    int neighbour = any_neighbour(graph, random, vertex);
    bool adds = kind > 0 || neighbour < 0, deletes = kind != 1 && neighbour >= 0;
    *move = (chd_rewiring){vertex, deletes ? neighbour : CHD_NO_NEIGHBOUR,
                           adds ? any_newcomer(self, graph, random, neighbour, vertex)
                                : CHD_NO_NEIGHBOUR};
    return (!deletes || chd_space_is_free(&self->space, vertex, neighbour)) &&
           (!adds || (move->in != vertex && !chd_plain_has(graph, vertex, move->in) &&
                      chd_space_is_free(&self->space, vertex, move->in)));
}

static chd_status walk(const annealer *self, chd_pseudo_graph *pseudo, chd_random *random,
                       double temperature) {
    chd_status status = CHD_OK;
    for (int step = 0; step < BATCH && pseudo->steps < BATCH_STEPS && !status; step++) {
        chd_rewiring move;
        pseudo->steps += pseudo->nodewise->gain_cost;
        if (propose(self, &pseudo->graph, random, &move)) {
            double threshold = temperature > 0 ? temperature * log(chd_random_unit(random)) : 0;
            if (chd_pseudo_gain(pseudo, move, threshold) > threshold) {
                status = chd_pseudo_move(pseudo, move);
            }
        }
    }
    return status;
}

static void advance(void *state, int index, chd_turn *turn) {
    const annealer *self = state;
    chain own = self->chains[index]; /* a copy, off the cache lines of the other chains */
    chd_pseudo_graph *pseudo = &self->graphs[turn->worker];
    pseudo->edge_prior = self->edge_prior;
    pseudo->seen = own.seen;
    own.status = chd_pseudo_assign(pseudo, &own.present);
    while (!own.status && chd_turn_continues(turn)) {
        double progress = fmin(chd_turn_progress(turn), 1 - 1e-9) * self->coolings;
        if ((int)progress > own.cooling) {
            own.cooling = (int)progress;
            own.status = chd_plain_edges(&pseudo->graph, &own.present);
            own.status = own.status
                             ? own.status
                             : chd_pseudo_recombine(pseudo, &own.present, no_costs, &own.best);
        }
        double heat = 1 - (progress - own.cooling) / (1 - cold_part);
        heat = self->plan->learns_density ? 0 : fmin(heat, 1);
        own.status = own.status ? own.status : walk(self, pseudo, &own.random, hottest * heat);
        turn->used += (uint64_t)pseudo->steps;
        pseudo->steps = 0;
    }
    own.status = own.status ? own.status : chd_plain_edges(&pseudo->graph, &own.present);
    self->chains[index] = own;
}

/* From experiment: where few edges are found, many are too weak to be, and a prior as sparse as the
 * graph loses more of them. So a count below that of the variables is taken half way there,
 * but to no more than twice its square, since one or two edges are what chance alone gives. */
double chd_edge_density(const chd_problem *problem, double edges) {
    double p = chd_statistics_variables(chd_scorer_statistics(problem->scorer));
    double required = (double)problem->required.count, found = edges - required;
    double pairs = p * (p - 1) / 2 - required - (double)problem->forbidden.count;
    double expected = fmax(found, fmin((found + p) / 2, 2 * found * found));
    return fmin((expected + 1) / (pairs + 2), 0.5);
}

static chd_status exchange(void *state) {
    annealer *self = state;
    /* The first rounds only climb from the start, and say nothing of the density. */
    if (self->plan->learns_density && self->driver.budget.progress > 0.3) {
        double density =
            chd_edge_density(self->plan->problem, (double)self->chains[0].present.count);
        self->edge_prior = log(density) - log1p(-density);
    }
    chd_status status = CHD_OK;
    for (int c = 0; c < self->driver.chains && !status; c++) {
        status = self->chains[c].status;
    }
    return status;
}

static void archive_chain(void *state, int index, chd_archive *archive) {
    chain *own = &((annealer *)state)->chains[index];
    CHD_ARCHIVE(archive, own->random);
    CHD_ARCHIVE(archive, own->cooling);
    CHD_ARCHIVE(archive, own->status);
    if (own->seen) {
        chd_archive_bytes(archive, own->seen, CHD_SEEN_SLOTS * sizeof *own->seen);
    }
    chd_archive_edges(archive, &own->present);
    chd_archive_edges(archive, &own->best);
}

static void archive(void *state, chd_archive *bytes) {
    CHD_ARCHIVE(bytes, ((annealer *)state)->driver.budget);
}

static chd_status describe(void *state, chd_snapshot *snapshot) {
    for (int c = 0; c < snapshot->chains; c++) {
        snapshot->graphs[c] = *((annealer *)state)->plan->start;
    }
    return CHD_OK;
}

/* Screening can use more threads than there are chains. */
static chd_status find_partners(annealer *self) {
    int workers = (int)fmax(
        1, fmin(self->plan->run.threads, self->space.variables / (double)VARIABLES_PER_THREAD));
    chd_thread_pool *pool = NULL;
    chd_cache *caches = NULL;
    chd_status status = chd_thread_pool_new(workers, &pool);
    status = status ? status : chd_space_caches(&self->space, workers, &caches);
    status = status ? status
                    : chd_find_partners(&self->space, pool, caches, workers, &self->driver.timer);
    chd_caches_free(caches, workers);
    chd_thread_pool_free(pool);
    return status;
}

static chd_status prepare(annealer *self) {
    static const chd_method method = {advance, exchange, NULL, archive_chain, archive, describe};
    const chd_annealing *plan = self->plan;
    chd_run_settings run = plan->run;
    run.chains = run.chains ? run.chains : 2;
    self->chains = calloc((size_t)run.chains, sizeof *self->chains);
    self->graphs = calloc((size_t)run.chains, sizeof *self->graphs);
    chd_status status = self->chains && self->graphs
                            ? chd_driver_init(&self->driver, &method, self, &run)
                            : CHD_ERROR_MEMORY;
    status = status ? status : chd_space_init(&self->space, plan->problem);
    for (int w = 0; w < self->driver.workers && !status; w++) {
        status = chd_pseudo_init(&self->graphs[w], plan->problem->scorer);
    }
    for (int c = 0; c < run.chains && !status; c++) {
        self->chains[c].random = chd_random_stream(run.seed, FIRST_STREAM + (uint64_t)c);
        status = chd_edges_append(&self->chains[c].present, plan->start);
        status = status ? status : chd_edges_append(&self->chains[c].best, plan->start);
        if (!status && self->graphs[0].nodewise->methods->first_cost) {
            self->chains[c].seen = calloc(CHD_SEEN_SLOTS, sizeof(uint16_t));
            status = self->chains[c].seen ? CHD_OK : CHD_ERROR_MEMORY;
        }
    }
    if (status) {
        return status;
    }
    double sweep = (self->space.variables + (double)plan->start->count) *
                   self->graphs[0].nodewise->gain_cost * run.chains;
    self->coolings =
        fmax(1, floor(fmin(self->driver.budget.expected_steps / sweep / cooling_sweeps, 1e6)));
    self->driver.timer.stage =
        plan->learns_density ? "estimating the density" : "searching all graphs";
    return find_partners(self);
}

static chd_status collect(annealer *self, chd_edges *best) {
    chd_pseudo_graph *pseudo = &self->graphs[0];
    pseudo->edge_prior = self->edge_prior;
    chd_status status = chd_edges_append(best, &self->chains[0].best);
    for (int c = 0; c < self->driver.chains && !status; c++) {
        chain *own = &self->chains[c];
        status = chd_pseudo_recombine(pseudo, &own->present, no_costs, &own->best);
        status = status ? status : chd_pseudo_recombine(pseudo, &own->best, no_costs, best);
    }
    return status;
}

chd_status chd_anneal_general(const chd_annealing *annealing, chd_annealed *annealed) {
    annealer self = {annealing, .edge_prior = chd_scorer_edge_prior(annealing->problem->scorer)};
    *annealed = (chd_annealed){0};
    chd_status status = prepare(&self);
    status = status ? status : chd_driver_run(&self.driver);
    status = status ? status : collect(&self, &annealed->edges);
    annealed->steps = self.driver.budget.used;
    annealed->seconds = chd_timer_seconds(&self.driver.timer);
    annealed->ending = self.driver.ending;
    for (int c = 0; c < self.driver.chains; c++) {
        chd_edges_clear(&self.chains[c].present);
        chd_edges_clear(&self.chains[c].best);
        free(self.chains[c].seen);
        chd_pseudo_clear(&self.graphs[c]);
    }
    chd_driver_clear(&self.driver);
    chd_space_clear(&self.space);
    free(self.chains);
    free(self.graphs);
    return status;
}
