#include "search/general/polish_tables.h"

#include <math.h>
#include <stdlib.h>

#include "model/general/table_likelihood.h"

enum {
    MAX_TABU_VARIABLES = 10,
    MAX_TABU_PAIRS = MAX_TABU_VARIABLES * (MAX_TABU_VARIABLES - 1) / 2,
    TABU_STEPS_PER_PAIR = 4
};

/* In about nanoseconds. */
static const double pruning_work = 1e9, tabu_work = 2e8;
static const double min_gain = 1e-6;

typedef struct polish {
    const chd_problem *problem;
    chd_table_fitter fitter;
    double prior, max_work;
    chd_edges *best;
    double best_score;
} polish;

typedef struct deletion {
    chd_edge edge;
    double gain;
} deletion;

static bool may_go_on(const polish *self) {
    const chd_fit_request *request = self->fitter.request;
    return self->fitter.work < self->max_work &&
           (!request->timer || chd_timer_allows(request->timer, request->worker));
}

/* NaN if it is out of reach. */
static chd_status score_graph(polish *self, const chd_edges *edges, double *score) {
    chd_split_graph split;
    chd_status status = chd_score_table_graph(&self->fitter, edges, &split);
    *score = split.total.score + self->prior * (double)edges->count;
    chd_split_graph_clear(&split);
    return status;
}

static chd_status score_flipped(polish *self, chd_edges *edges, chd_edge pair, double *score) {
    chd_status status = chd_edges_toggle(edges, &pair, 1);
    if (!status) {
        status = score_graph(self, edges, score);
        chd_status restored = chd_edges_toggle(edges, &pair, 1);
        status = restored ? restored : status;
    }
    return status;
}

static int compare_deletions(const void *left, const void *right) {
    const deletion *a = left, *b = right;
    return a->gain != b->gain       ? (a->gain < b->gain) - (a->gain > b->gain)
           : a->edge.u != b->edge.u ? a->edge.u - b->edge.u
                                    : a->edge.v - b->edge.v;
}

static chd_status rank_deletions(polish *self, deletion *deletions, size_t *count) {
    const chd_edges *edges = self->best;
    chd_split_graph split;
    chd_status status = chd_score_table_graph(&self->fitter, edges, &split);
    for (size_t i = 0; i < edges->count && !status && may_go_on(self); i++) {
        chd_edge edge = edges->items[i];
        chd_table_score loss = {.score = NAN};
        if (chd_edges_find(&self->problem->required, edge.u, edge.v) < 0) {
            double max_work = pruning_work / (double)edges->count;
            status = chd_table_edge_loss(&self->fitter, &split, edge, max_work, &loss);
        }
        if (-(loss.score + self->prior) > min_gain) {
            deletions[(*count)++] = (deletion){edge, -(loss.score + self->prior)};
        }
    }
    chd_split_graph_clear(&split);
    qsort(deletions, *count, sizeof *deletions, compare_deletions);
    return status;
}

/* One deletion changes what the next gains, so each is scored again in its turn. */
static chd_status prune(polish *self) {
    deletion *deletions = calloc(self->best->count + 1, sizeof *deletions);
    chd_status status = deletions ? CHD_OK : CHD_ERROR_MEMORY;
    size_t before = SIZE_MAX;
    while (!status && self->best->count < before && may_go_on(self)) {
        size_t count = 0;
        before = self->best->count;
        status = rank_deletions(self, deletions, &count);
        self->max_work += pruning_work / 2;
        for (size_t i = 0; i < count && !status && may_go_on(self); i++) {
            double score = NAN;
            status = score_flipped(self, self->best, deletions[i].edge, &score);
            if (!status && score > self->best_score + min_gain) {
                self->best_score = score;
                status = chd_edges_toggle(self->best, &deletions[i].edge, 1);
            }
        }
        self->max_work -= pruning_work / 2;
    }
    free(deletions);
    return status;
}

static int list_free_pairs(const chd_problem *problem, int variables, chd_edge *pairs) {
    int count = 0;
    for (int u = 0; u < variables; u++) {
        for (int v = u + 1; v < variables; v++) {
            pairs[count] = (chd_edge){(uint16_t)u, (uint16_t)v};
            count += chd_edges_find(&problem->required, u, v) < 0 &&
                     chd_edges_find(&problem->forbidden, u, v) < 0;
        }
    }
    return count;
}

/* Each step makes the best flip that is not tabu, or that beats the best graph. The tenure varies,
 * so that the walk cannot settle into a cycle. */
static chd_status walk_tabu(polish *self, int variables) {
    chd_edge pairs[MAX_TABU_PAIRS];
    int count = list_free_pairs(self->problem, variables, pairs), free_at[MAX_TABU_PAIRS] = {0};
    chd_edges now = {0};
    chd_status status = chd_edges_append(&now, self->best);
    for (int step = 0; step < TABU_STEPS_PER_PAIR * count && !status && may_go_on(self); step++) {
        int chosen = -1;
        double top = -INFINITY;
        for (int i = 0; i < count && !status && may_go_on(self); i++) {
            double score = NAN;
            status = score_flipped(self, &now, pairs[i], &score);
            if (score > top && (free_at[i] <= step || score > self->best_score + min_gain)) {
                chosen = i;
                top = score;
            }
        }
        if (!status && chosen >= 0) {
            free_at[chosen] = step + 3 + step % (count / 3 + 1);
            status = chd_edges_toggle(&now, &pairs[chosen], 1);
        }
        if (!status && top > self->best_score + min_gain) {
            self->best_score = top;
            self->best->count = 0;
            status = chd_edges_append(self->best, &now);
        }
    }
    chd_edges_clear(&now);
    return status;
}

chd_status chd_polish_tables(const chd_problem *problem, chd_timer *timer, int worker,
                             chd_edges *edges) {
    const chd_statistics *statistics = chd_scorer_statistics(problem->scorer);
    int variables = chd_statistics_variables(statistics);
    chd_fit_request request = {problem->scorer, .timer = timer, .worker = worker};
    polish self = {problem, .prior = chd_scorer_edge_prior(problem->scorer),
                   .max_work = pruning_work, .best = edges};
    chd_status status = chd_table_fitter_init(&self.fitter, &request);
    status = status ? status : score_graph(&self, edges, &self.best_score);
    if (!status && isfinite(self.best_score)) {
        status = prune(&self);
        self.max_work = self.fitter.work + tabu_work;
        if (!status && variables <= MAX_TABU_VARIABLES) {
            status = walk_tabu(&self, variables);
        }
    }
    chd_table_fitter_clear(&self.fitter);
    return status == CHD_ERROR_CANCELLED ? CHD_OK : status;
}
