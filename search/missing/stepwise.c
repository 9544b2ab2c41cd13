/* Each round takes the moves that the quadratic model proposes, refits, and keeps the graph if the
 * observed cells bear it out. If they do not, it tries the first half of the moves, and so on. */
#include "search/missing/stepwise.h"

#include <stdlib.h>
#include <string.h>

#include "model/missing/overlap.h"
#include "search/missing/proposal.h"

enum {
    MAX_ROUNDS = 40, /* under one edge prior */
    LOW_ROUNDS = 2,
    MAX_ESCAPES = 3,
    ROWS_FOR_MARGINS = 3 /* as in Fisher's z, a correlation from n rows has the evidence of n − 3 */
};

static const double tolerance = 0.05; /* of each fit, in nats */

/* From experiment. A lower penalty admits more edges, whose fit is slow and finds no more. Where
 * the pairs keep more of the rows, the first graph is good already. */
static const double low_penalty = 1.5, min_escape_gain = 1, escape_overlap = 0.5;

typedef struct selection {
    chd_reporter *reporter;
    const chd_stepwise_settings *settings;
    chd_normal_em *em;
    chd_edges *graph;
    size_t p;
    double *overlaps, *penalties;
    bool *is_fixed;
    double *moments, log_likelihood; /* of `graph` */
    int rounds;
} selection;

static void fix(selection *self, const chd_edge *pairs, size_t count) {
    for (size_t e = 0; e < count; e++) {
        self->is_fixed[pairs[e].u * self->p + pairs[e].v] = true;
    }
}

static void set_rules(selection *self, double edge_prior) {
    const chd_stepwise_settings *settings = self->settings;
    for (size_t i = 0; i < self->p * self->p; i++) {
        double rows = fmax(self->em->fit.n * self->overlaps[i], ROWS_FOR_MARGINS + 1);
        self->penalties[i] = (settings->charge - edge_prior) * rows / (rows - ROWS_FOR_MARGINS);
        self->is_fixed[i] = false;
    }
    fix(self, settings->required->items, settings->required->count);
    fix(self, settings->forbidden->items, settings->forbidden->count);
}

static double penalty_of(const selection *self, const chd_edges *graph) {
    double sum = 0;
    for (size_t e = 0; e < graph->count; e++) {
        sum += self->penalties[graph->items[e].u * self->p + graph->items[e].v];
    }
    return sum;
}

static void exchange(chd_edges *a, chd_edges *b) {
    chd_edges kept = *a;
    *a = *b;
    *b = kept;
}

static void remember_fit(selection *self) {
    memcpy(self->moments, self->em->moments, self->em->entries * sizeof *self->moments);
    self->log_likelihood = self->em->log_likelihood;
}

static chd_status try_moves(selection *self, const chd_edges *moves, size_t count, bool *is_kept) {
    chd_normal_em *em = self->em;
    chd_edges trial = {0};
    chd_status status = chd_edges_append(&trial, self->graph);
    for (size_t i = 0; i < 2 * count && !status; i++) {
        const chd_edge *pair = &moves->items[i];
        status = pair->u == pair->v ? CHD_OK : chd_edges_toggle(&trial, pair, 1);
    }
    status = status ? status : chd_run_normal_em(self->reporter, em, &trial, tolerance);
    *is_kept = !status && em->log_likelihood - penalty_of(self, &trial) >
                              self->log_likelihood - penalty_of(self, self->graph);
    if (*is_kept) {
        exchange(self->graph, &trial);
        remember_fit(self);
        self->rounds++;
    } else {
        memcpy(em->moments, self->moments, em->entries * sizeof *em->moments);
    }
    chd_edges_clear(&trial);
    return status == CHD_ERROR_DATA ? CHD_OK : status;
}

/* A move that fails by itself is one that the quadratic model misjudges, and is not tried again. */
static chd_status run_round(selection *self, bool *is_finished) {
    chd_proposal_rules rules = {self->overlaps, self->penalties, self->is_fixed};
    chd_edges moves = {0};
    chd_status status = chd_propose_moves(self->reporter, self->em, self->graph, &rules, &moves);
    bool is_kept = *is_finished = moves.count == 0;
    for (size_t count = moves.count / 2; !status && !is_kept && count > 0; count /= 2) {
        status = try_moves(self, &moves, count, &is_kept);
    }
    if (!status && !is_kept) {
        fix(self, moves.items, 2);
        status = chd_maximise(&self->em->fit, self->moments, self->graph, NULL);
    }
    chd_edges_clear(&moves);
    return status;
}

/* The log odds of the graph's density, with one more edge and one more absent pair. */
static double prior_of_density(const selection *self) {
    double edges = (double)self->graph->count, pairs = (double)self->p * ((double)self->p - 1) / 2;
    return fmin(0, log((edges + 1) / (pairs - edges + 1)));
}

static double prior_of(const selection *self) {
    return self->settings->learns_edge_prior ? prior_of_density(self) : self->settings->edge_prior;
}

static chd_status climb(selection *self, double edge_prior, int max_rounds) {
    chd_status status = CHD_OK;
    bool is_finished = false;
    set_rules(self, edge_prior);
    for (int round = 0; round < max_rounds && !is_finished && !status; round++) {
        status = run_round(self, &is_finished);
    }
    return status;
}

/* Some edges pay only together. So this admits many at a low penalty, climbs from there at the full
 * one, and goes back if that ends lower. */
static chd_status escape(selection *self, double *gain) {
    double prior = prior_of(self), log_likelihood = self->log_likelihood;
    chd_edges old = {0};
    chd_status status = chd_edges_append(&old, self->graph);
    status = status ? status : climb(self, self->settings->charge - low_penalty, LOW_ROUNDS);
    status = status ? status : climb(self, prior, MAX_ROUNDS);
    *gain = self->log_likelihood - penalty_of(self, self->graph) -
            (log_likelihood - penalty_of(self, &old));
    if (!status && *gain < 0) {
        exchange(self->graph, &old);
        status = chd_run_normal_em(self->reporter, self->em, self->graph, tolerance);
        remember_fit(self);
    }
    chd_edges_clear(&old);
    return status;
}

static chd_status select_edges(selection *self) {
    chd_status status = chd_run_normal_em(self->reporter, self->em, self->graph, tolerance);
    remember_fit(self);
    double prior = self->graph->count ? prior_of(self) : self->settings->edge_prior;
    status = status ? status : climb(self, prior, MAX_ROUNDS);
    double gain = chd_mean_overlap(self->em->observed) < escape_overlap ? INFINITY : 0;
    for (int i = 0; i < MAX_ESCAPES && gain > min_escape_gain && !status; i++) {
        status = escape(self, &gain);
    }
    return status || prior_of(self) == prior ? status : climb(self, prior_of(self), MAX_ROUNDS);
}

chd_status chd_select_stepwise(chd_reporter *reporter, const chd_stepwise_settings *settings,
                               chd_normal_em *em, chd_edges *graph, int *rounds) {
    size_t p = (size_t)em->fit.variables;
    selection self = {reporter,
                      settings,
                      em,
                      graph,
                      p,
                      .overlaps = chd_overlaps(em->observed),
                      .penalties = calloc(p * p, sizeof(double)),
                      .is_fixed = calloc(p * p, sizeof(bool)),
                      .moments = calloc(em->entries, sizeof(double))};
    chd_status status = self.overlaps && self.penalties && self.is_fixed && self.moments
                            ? select_edges(&self)
                            : CHD_ERROR_MEMORY;
    *rounds = self.rounds;
    free(self.overlaps);
    free(self.penalties);
    free(self.is_fixed);
    free(self.moments);
    return status;
}
