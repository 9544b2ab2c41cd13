/* If a pair is observed in a proportion f of the rows, data completed under a graph show f times
 * its evidence when the graph lacks it, and 1/f times when the graph has it. Plain structural EM
 * thus stays where it started. So here the searches that add edges count each observation up to 1/f
 * times, those that drop edges count it down to f times, and the likelihood of the observed cells
 * decides whether what they propose is kept. */
#include "search/learn/structural_em.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "model/missing/overlap.h"

enum {
    MAX_CYCLES = 12,
    GREEDY_ROUNDS = 2, /* the second sees the dependences that the first completion had weakened */
    MAX_FACTOR = 64
};

static const double min_gain = 1; /* in nats, for another cycle; the draws are no more exact */

/* A pair takes part in a search whose factor is at most this many times its own. */
static const double factor_slack = 1.5;

typedef struct structural_em {
    chd_reporter *reporter;
    const chd_learn_settings *settings;
    chd_setup *setup;
    chd_edges *graph;
    double score;    /* of `graph`, on the observed cells */
    double *factors; /* 1/f of each pair, or NULL */
    double max_factor;
    int max_clique; /* for the present cycle */
    uint64_t searches;
} structural_em;

static bool are_equal(const chd_edges *a, const chd_edges *b) {
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

/* Draws add noise to the evidence for an absent edge, as if the pair were observed more often. */
static chd_status find_factors(structural_em *self) {
    const chd_imputation *imputation = self->setup->imputation;
    size_t p = (size_t)imputation->observed->count;
    double noise = imputation->means ? 1.0 / MAX_FACTOR : 1.0 / CHD_COUNT_PARTS;
    self->factors = chd_overlaps(imputation->observed);
    for (size_t i = 0; self->factors && i < p * p; i++) {
        self->factors[i] = 1 / (self->factors[i] + (1 - self->factors[i]) * noise);
        self->max_factor = fmax(self->max_factor, self->factors[i]);
    }
    return self->factors ? CHD_OK : CHD_ERROR_MEMORY;
}

/* Pairs that are observed too well for this search may not be added if it magnifies, or dropped if
 * it discounts. */
static chd_status constrain(const structural_em *self, double factor, chd_setup_settings *to) {
    const chd_setup_settings *given = self->setup->given;
    int p = self->setup->data->count;
    to->required = to->forbidden = (chd_edges){0};
    chd_status status = chd_edges_append(&to->required, &given->required);
    status = status ? status : chd_edges_append(&to->forbidden, &given->forbidden);
    double needed = fmax(factor, 1 / factor) / factor_slack;
    for (int u = 0; self->factors && needed > 1 && u < p; u++) {
        for (int v = u + 1; v < p && !status; v++) {
            if (self->factors[(size_t)u * p + v] < needed &&
                (chd_edges_find(self->graph, u, v) >= 0) == (factor < 1)) {
                status = chd_edges_add(factor < 1 ? &to->required : &to->forbidden, u, v);
            }
        }
    }
    chd_edges_sort(&to->required);
    chd_edges_sort(&to->forbidden);
    return status;
}

static chd_status search(structural_em *self, const chd_setup *setup, const char *strategy,
                         chd_edges *found) {
    bool is_greedy = strcmp(strategy, "greedy") == 0;
    chd_plan plan = {.problem = chd_setup_problem(setup),
                     .strategy = strategy,
                     .starts = self->graph,
                     .start_count = 1,
                     .keep_start = self->graph->count > 0,
                     .seed = chd_scramble(setup->given->seed + self->searches++),
                     .threads = self->settings->plan.threads,
                     .steps = is_greedy ? 0 : chd_short_steps(setup->data->count),
                     .progress = self->reporter->on_progress,
                     .user = self->reporter->progress_user};
    plan.problem.max_clique =
        self->max_clique < setup->max_clique ? self->max_clique : setup->max_clique;
    chd_outcome outcome;
    chd_status status = chd_search(&plan, &outcome);
    if (!status) {
        status = outcome.ending == CHD_ENDED_CANCELLED
                     ? CHD_ERROR_CANCELLED
                     : chd_edges_append(found, &outcome.graphs[0].edges);
        chd_outcome_clear(&outcome);
    }
    return status;
}

/* Searches the completed data with each observation counted `factor` times. */
static chd_status propose(structural_em *self, double factor, chd_edges *found) {
    chd_data view = *self->setup->data;
    double *weights = calloc(view.rows + 1, sizeof *weights);
    for (size_t row = 0; weights && row < view.rows; row++) {
        weights[row] = factor * view.weights[row];
    }
    view.weights = view.rows ? weights : NULL;
    view.n *= factor;
    chd_setup_settings settings = *self->setup->given;
    chd_reporter quiet = {0};
    chd_setup setup = {0};
    chd_status status = constrain(self, factor, &settings);
    status = status    ? status
             : weights ? chd_setup_init(&quiet, &view, &settings, &setup)
                       : CHD_ERROR_MEMORY;
    status = status ? status : chd_check_cliques(&quiet, &setup, self->graph, "");
    status = status ? status : search(self, &setup, "anneal", found);
    chd_setup_clear(&setup);
    chd_edges_clear(&settings.required);
    chd_edges_clear(&settings.forbidden);
    free(weights);
    return status;
}

/* Completes the data under a graph. Its score is then their own, with the log-likelihood of the
 * observed cells in place of theirs. `largest` gets the size of its largest clique. */
static chd_status evaluate(structural_em *self, const chd_edges *graph, double *score,
                           int *largest) {
    chd_setup *setup = self->setup;
    chd_decomposition parts = {0};
    chd_status status = chd_complete_under(self->reporter, graph, setup);
    status = status ? status
                    : chd_observed_log_likelihood(self->reporter, setup->imputation, graph, score);
    status = status ? status : chd_decompose(setup->data->count, graph, &parts);
    if (!status) {
        *score += chd_graph_score(setup, &parts, graph->count) -
                  chd_sum_over_parts(setup, &parts, chd_set_log_likelihood);
        *largest = chd_largest_clique(&parts);
    }
    chd_decomposition_clear(&parts);
    return status;
}

static void adopt(structural_em *self, chd_edges *graph) {
    chd_edges old = *self->graph;
    *self->graph = *graph;
    *graph = old;
    self->setup->imputation->rounds++;
}

/* A proposal that cannot be made or fitted is no worse than one that is turned down. */
static chd_status try_factor(structural_em *self, double factor, int *largest) {
    chd_edges found = {0};
    chd_status status = propose(self, factor, &found);
    if (!status && !are_equal(&found, self->graph)) {
        double score = -INFINITY;
        int size = 0;
        status = evaluate(self, &found, &score, &size);
        if (!status && score > self->score) {
            adopt(self, &found);
            self->score = score;
            *largest = size;
        } else if (status != CHD_ERROR_MEMORY && status != CHD_ERROR_CANCELLED) {
            status = chd_complete_under(self->reporter, self->graph, self->setup);
            chd_edges_clear(&found);
            return status;
        }
    }
    chd_edges_clear(&found);
    return status == CHD_ERROR_MEMORY || status == CHD_ERROR_CANCELLED ? status : CHD_OK;
}

/* Cliques grow by one variable a cycle, since edges that are proposed together do not yet explain
 * each other. So the first cycle gives the Chow–Liu forest of the observed pairs. The factors that
 * magnify are whole, which keeps tables quick to count. */
static chd_status run_cycles(structural_em *self) {
    int largest = 1;
    chd_status status = find_factors(self);
    status = status ? status : evaluate(self, self->graph, &self->score, &largest);
    double before = -INFINITY;
    int top = (int)round(self->max_factor);
    for (int cycle = 0; !status && cycle < MAX_CYCLES && self->score > before + min_gain; cycle++) {
        before = self->score;
        self->max_clique = largest + 1;
        for (int factor = top; !status && factor >= 1; factor /= 2) {
            status = try_factor(self, factor, &largest);
        }
        for (int factor = top; !status && factor > 1 && self->graph->count > 0; factor /= 2) {
            status = try_factor(self, 1.0 / factor, &largest);
        }
    }
    return status;
}

static chd_status run_greedy(structural_em *self) {
    chd_status status = CHD_OK;
    bool is_new = true;
    for (int round = 0; !status && is_new && round < GREEDY_ROUNDS; round++) {
        chd_edges found = {0};
        status = search(self, self->setup, "greedy", &found);
        is_new = !status && (round == 0 || !are_equal(&found, self->graph));
        if (is_new) {
            adopt(self, &found);
            status = chd_complete_under(self->reporter, self->graph, self->setup);
        }
        chd_edges_clear(&found);
    }
    return status == CHD_ERROR_GRAPH ? CHD_OK : status;
}

chd_status chd_structural_em(chd_reporter *reporter, const chd_learn_settings *settings,
                             bool is_nearly_complete, chd_setup *setup, chd_edges *graph) {
    structural_em self = {reporter, settings, setup, graph, .max_clique = setup->max_clique};
    bool is_wide = chd_statistics_are_wide(setup->statistics); /* too many pairs for the factors */
    chd_status status = is_nearly_complete || is_wide ? run_greedy(&self) : run_cycles(&self);
    free(self.factors);
    return status;
}

chd_status chd_search_completed(chd_reporter *reporter, const chd_learn_settings *settings,
                                double factor, chd_setup *setup, const chd_edges *start,
                                chd_edges *found) {
    chd_edges graph = *start;
    structural_em self = {reporter, settings, setup, &graph, .max_clique = setup->max_clique};
    chd_status status = propose(&self, factor, found);
    return status == CHD_ERROR_MEMORY || status == CHD_ERROR_CANCELLED ? status : CHD_OK;
}
