#include "search/general/general.h"

#include <math.h>

#include "graph/decomposition.h"
#include "model/general/pseudo_likelihood.h"
#include "scoring/nodewise/nodewise.h"
#include "search/general/anneal.h"
#include "search/general/near_chordal.h"
#include "search/general/polish.h"
#include "search/general/polish_tables.h"

/* From experiment. Without a stated budget, the annealing takes so many proposals for each variable
 * and edge, up to a limit in steps, and the polish so many nanoseconds of counted work. More trades
 * time for a slightly better score. */
static const double default_sweeps = 3000, max_default_steps = 6e7, default_polish_work = 7e9;

/* From experiment. The polish gains most on Gaussian data, and takes the rest of a stated budget.
 */
static const double gaussian_annealing_part = 0.3, tables_annealing_part = 0.75;

/* A budget of time does not stretch the annealing to more than this many times its default. */
static const double max_stretch = 30;

/* The proposals for each variable that estimate the density, and the fewest in all. */
static const double density_sweeps = 1000, min_density_proposals = 20000;

enum {
    PATIENCE = 3,
    PATIENCE_WITH_BUDGET = 30,
    SMALL_GRAPH = 300 /* variables and edges, up to which a second start is polished too */
};

typedef struct stage {
    const chd_general_plan *plan;
    chd_general_outcome *outcome;
    int variables;
    bool is_gaussian;
    chd_timer timer;
    chd_edges start;
    bool starts_decomposable; /* the start is the plan's decomposable graph */
} stage;

/* What a default budget allows for each proposal. Gains that are remembered are dear the first
 * time, and the more so the more rows there are. */
static double gain_cost(const chd_scorer *scorer, chd_status *status) {
    chd_nodewise *nodewise = NULL;
    *status = chd_nodewise_new(scorer, CHD_NODEWISE_CRITERION, &nodewise);
    double cost = nodewise ? nodewise->gain_cost : 1;
    if (nodewise && nodewise->methods->first_cost) {
        cost *= fmin(fmax(sqrt(chd_statistics_n(chd_scorer_statistics(scorer)) / 250), 1), 10);
    }
    chd_nodewise_free(nodewise);
    return cost;
}

static chd_status fit_graph(stage *self, const chd_edges *edges, chd_timer *timer,
                            chd_general_fit *fit) {
    chd_fit_request request = {self->plan->problem->scorer, .wants_precision = true,
                               .timer = timer};
    chd_status status = chd_fit_general(&request, edges, fit);
    fit->score = status ? -INFINITY : fit->score;
    return status == CHD_ERROR_LIMIT || status == CHD_ERROR_CANCELLED ? CHD_OK : status;
}

/* Swaps the graph and its fit with the outcome's if it is better, or behind by less than its
 * `advantage`. A surrogate is compared with the same surrogate of the other graph. */
static chd_status keep_if_better(stage *self, chd_edges *edges, chd_general_fit *fit,
                                 double advantage) {
    chd_general_outcome *outcome = self->outcome;
    const chd_scorer *scorer = self->plan->problem->scorer;
    double score = fit->score, best = outcome->fit.score;
    chd_status status = CHD_OK;
    if (!fit->surrogate != !outcome->fit.surrogate && isfinite(score) && isfinite(best)) {
        status = fit->surrogate ? chd_pseudo_likelihood_score(scorer, &outcome->edges, &best)
                                : chd_pseudo_likelihood_score(scorer, edges, &score);
    }
    if (!status && score + advantage - 1e-11 * fabs(score) > best) {
        chd_general_outcome former = *outcome;
        outcome->edges = *edges;
        outcome->fit = *fit;
        outcome->seconds_to_best = chd_timer_seconds(&self->timer);
        outcome->score_forgone = fmax(outcome->score_forgone + best - score, 0);
        *edges = former.edges;
        *fit = former.fit;
        self->timer.best_score = outcome->fit.surrogate ? NAN : score;
    }
    return status;
}

static chd_status with_required(const stage *self, const chd_edges *graph, chd_edges *edges) {
    chd_status status = chd_edges_append(edges, graph);
    status = status ? status : chd_edges_append(edges, &self->plan->problem->required);
    chd_edges_sort(edges);
    return status;
}

static chd_status offer(stage *self, const chd_edges *graph, chd_timer *timer, double advantage) {
    chd_edges edges = {0};
    chd_general_fit fit = {0};
    chd_status status = with_required(self, graph, &edges);
    status = status ? status : fit_graph(self, &edges, timer, &fit);
    status = status ? status : keep_if_better(self, &edges, &fit, advantage);
    chd_edges_clear(&edges);
    chd_general_fit_clear(&fit);
    return status;
}

static chd_status choose_start(stage *self) {
    const chd_general_plan *plan = self->plan;
    chd_general_outcome *outcome = self->outcome;
    chd_status status = with_required(self, plan->decomposable, &outcome->edges);
    status = status ? status : fit_graph(self, &outcome->edges, NULL, &outcome->fit);
    outcome->decomposable_score =
        outcome->edges.count == plan->decomposable->count ? outcome->fit.score : -INFINITY;
    if (!status && (plan->stated || isinf(outcome->fit.score))) {
        status = offer(self, plan->stated ? plan->stated : &(chd_edges){0}, &self->timer, 0);
    }
    self->starts_decomposable =
        isfinite(outcome->decomposable_score) && outcome->fit.score == outcome->decomposable_score;
    return status ? status : chd_edges_append(&self->start, &outcome->edges);
}

static chd_status anneal(stage *self, chd_annealed *annealed) {
    chd_annealing annealing = {self->plan->problem, &self->start, self->plan->run, false};
    chd_run_settings *run = &annealing.run;
    chd_status status = CHD_OK;
    double size = self->variables + (double)self->start.count;
    double steps = fmin(default_sweeps * size * gain_cost(annealing.problem->scorer, &status),
                        max_default_steps);
    double part = self->is_gaussian ? gaussian_annealing_part : tables_annealing_part;
    run->steps = (uint64_t)(run->steps         ? ceil(part * (double)run->steps)
                            : run->seconds > 0 ? max_stretch * steps
                                               : steps);
    run->seconds *= part;
    status = status ? status : chd_anneal_general(&annealing, annealed);
    self->outcome->steps = annealed->steps;
    self->outcome->ending = annealed->ending;
    self->timer.cancelled |= annealed->ending == CHD_ENDED_CANCELLED;
    chd_timer_set(&self->timer, fmax(annealed->seconds, chd_timer_seconds(&self->timer)));
    return status;
}

/* `edges` comes in as the annealed graph. */
static chd_status polish_gaussian(stage *self, chd_edges *edges, chd_general_fit *fit) {
    const chd_run_settings *run = &self->plan->run;
    chd_general_outcome *outcome = self->outcome;
    bool has_budget = run->steps || run->seconds > 0;
    double step_work = 1e9 / CHD_STEPS_PER_SECOND;
    double work = run->steps   ? step_work * fmax(0, (double)run->steps - (double)outcome->steps)
                  : has_budget ? 1e18
                               : default_polish_work;
    chd_polishing polishing = {
        self->plan->problem, run->seed, work, has_budget ? PATIENCE_WITH_BUDGET : PATIENCE,
        &self->timer,        0};
    chd_status status = fit_graph(self, edges, &self->timer, fit);
    outcome->is_out_of_reach = isinf(fit->score) && !self->timer.cancelled;
    status = status ? status : keep_if_better(self, edges, fit, 0);
    if (!status && isfinite(outcome->fit.score)) {
        status = chd_polish_gaussian(&polishing, &outcome->edges, &outcome->fit);
        outcome->seconds_to_best = fmax(outcome->seconds_to_best, polishing.improved);
    }
    if (!status && isfinite(fit->score) && self->variables + edges->count <= SMALL_GRAPH) {
        polishing.seed++;
        status = chd_polish_gaussian(&polishing, edges, fit);
        status = status ? status : keep_if_better(self, edges, fit, 0);
    }
    outcome->steps += (uint64_t)((work - fmax(polishing.work, 0)) / step_work);
    return status;
}

static chd_status polish_tables(stage *self, chd_edges *edges, chd_general_fit *fit) {
    chd_status status = chd_polish_tables(self->plan->problem, &self->timer, 0, edges);
    status = status == CHD_ERROR_CANCELLED ? CHD_OK : status;
    status = status ? status : fit_graph(self, edges, &self->timer, fit);
    return status ? status : keep_if_better(self, edges, fit, 0);
}

/* What a graph nearer to the decomposable one has over the outcome's, beside its score. The exact
 * score of a table charges an edge for every interaction of every clique that it is in, and so
 * undervalues the true ones in the middle of a chordal graph. There the nodewise score decides. */
static chd_status find_advantage(const stage *self, const chd_near_chordal *prior,
                                 const chd_edges *edges, double *advantage) {
    const chd_scorer *scorer = prior->problem->scorer;
    const chd_edges *rival = &self->outcome->edges;
    *advantage = chd_near_chordal_bonus(prior, edges) - chd_near_chordal_bonus(prior, rival);
    if (self->is_gaussian || *advantage <= 0) {
        return CHD_OK;
    }
    double own = 0, other = 0;
    chd_status status = chd_pseudo_likelihood_score(scorer, edges, &own);
    status = status ? status : chd_pseudo_likelihood_score(scorer, rival, &other);
    *advantage = own + *advantage > other ? INFINITY : 0;
    return status;
}

static chd_status check_chordal(const stage *self, const chd_edges *edges, bool *is_chordal) {
    chd_decomposition cliques = {0};
    chd_status status = chd_decompose(self->variables, edges, &cliques);
    chd_decomposition_clear(&cliques);
    *is_chordal = status == CHD_OK;
    return status == CHD_ERROR_GRAPH ? CHD_OK : status;
}

/* A user who states a cycle, as required edges or as a start that beats the decomposable graph,
 * knows better than the prior. */
static chd_status favour_chordal(stage *self) {
    const chd_general_plan *plan = self->plan;
    bool is_found_chordal = false, is_required_chordal = false;
    chd_status status = check_chordal(self, &self->outcome->edges, &is_found_chordal);
    status = status ? status : check_chordal(self, &plan->problem->required, &is_required_chordal);
    if (status || is_found_chordal || !is_required_chordal || !self->starts_decomposable) {
        return status;
    }
    chd_near_chordal prior = {plan->problem, .chordal = plan->decomposable};
    status = chd_near_chordal_init(&prior);
    if (status || chd_near_chordal_bonus(&prior, plan->decomposable) == 0) {
        return status;
    }
    chd_edges edges = {0};
    status = chd_edges_append(&edges, &self->outcome->edges);
    status = status ? status : chd_revert_weak_flips(&prior, &self->timer, &edges);
    double advantage = 0;
    if (!status && !self->timer.cancelled) {
        status = find_advantage(self, &prior, &edges, &advantage);
    }
    if (!status && advantage > 0) {
        status = offer(self, &edges, &self->timer, advantage);
        /* Whatever was taken back, the result scores no less than the decomposable graph. */
        status = status ? status : offer(self, plan->decomposable, NULL, 0);
    }
    chd_edges_clear(&edges);
    return status;
}

static void archive_result(void *job, int item, chd_archive *archive) {
    (void)item;
    chd_general_outcome *outcome = job;
    chd_archive_edges(archive, &outcome->edges);
    CHD_ARCHIVE(archive, outcome->steps);
    CHD_ARCHIVE(archive, outcome->seconds_to_best);
    CHD_ARCHIVE(archive, outcome->score_forgone);
    CHD_ARCHIVE(archive, outcome->is_out_of_reach);
}

/* Each process polishes alone, and by its own clock, so all take the first one's graph. */
static chd_status agree_on_result(stage *self) {
    const chd_ranks *ranks = &self->plan->run.hooks.ranks;
    chd_general_outcome *outcome = self->outcome;
    bool is_cancelled = self->timer.cancelled;
    chd_status status = chd_ranks_take_any(ranks, &is_cancelled);
    outcome->ending = is_cancelled ? CHD_ENDED_CANCELLED : outcome->ending;
    status = status ? status : chd_ranks_share(ranks, archive_result, outcome, 1);
    if (!status && ranks->own > 0) {
        chd_general_fit_clear(&outcome->fit);
        status = fit_graph(self, &outcome->edges, NULL, &outcome->fit);
    }
    return status;
}

chd_status chd_search_general(const chd_general_plan *plan, chd_general_outcome *outcome) {
    const chd_statistics *statistics = chd_scorer_statistics(plan->problem->scorer);
    *outcome = (chd_general_outcome){0};
    stage self = {plan, outcome, chd_statistics_variables(statistics),
                  .is_gaussian = chd_statistics_kind(statistics) == CHD_GAUSSIAN};
    chd_timer_start(&self.timer, plan->run.seconds, plan->run.progress, plan->run.user);
    self.timer.stage = "refitting";
    chd_annealed annealed = {0};
    chd_general_fit fit = {0};
    chd_status status = choose_start(&self);
    status = status ? status : anneal(&self, &annealed);
    if (!status && !self.timer.cancelled) {
        status = (self.is_gaussian ? polish_gaussian : polish_tables)(&self, &annealed.edges, &fit);
    }
    status = status || !plan->favours_chordal ? status : favour_chordal(&self);
    status = status ? status : agree_on_result(&self);
    if (!status && outcome->fit.surrogate && isfinite(outcome->decomposable_score)) {
        status = chd_pseudo_likelihood_score(plan->problem->scorer, plan->decomposable,
                                             &outcome->decomposable_score);
    }
    outcome->seconds = chd_timer_seconds(&self.timer);
    chd_edges_clear(&annealed.edges);
    chd_edges_clear(&self.start);
    chd_general_fit_clear(&fit);
    return status;
}

void chd_general_outcome_clear(chd_general_outcome *outcome) {
    chd_edges_clear(&outcome->edges);
    chd_general_fit_clear(&outcome->fit);
}

chd_status chd_learn_edge_probability(const chd_problem *problem, const chd_run_settings *run,
                                      double *probability, chd_ending *ending) {
    chd_annealing annealing = {problem, &problem->required, *run, .learns_density = true};
    chd_status status = CHD_OK;
    double variables = chd_statistics_variables(chd_scorer_statistics(problem->scorer));
    double proposals = fmax(density_sweeps * variables, min_density_proposals);
    annealing.run.steps =
        (uint64_t)fmin(proposals * gain_cost(problem->scorer, &status), max_default_steps / 3);
    annealing.run.chains = 1;
    annealing.run.hooks = (chd_hooks){.ranks = run->hooks.ranks};
    chd_annealed annealed = {0};
    status = status ? status : chd_anneal_general(&annealing, &annealed);
    double density = chd_edge_density(problem, (double)annealed.edges.count);
    double scale = pow(10, 2 - floor(log10(density)));
    *probability = annealed.ending == CHD_ENDED_STEPS ? round(density * scale) / scale : NAN;
    *ending = annealed.ending;
    chd_edges_clear(&annealed.edges);
    return status;
}

/* The regressions take about a kilobyte for each variable, and elimination a bit for each pair. The
 * dense block of a sparse graph's factor seldom holds over a fifth of the variables. */
double chd_general_search_bytes(int variables, bool is_gaussian, int threads) {
    double p = variables;
    double fitting =
        p * p / 8 + (is_gaussian ? fmax(chd_polishing_bytes(variables), 8 * p * p / 25) : 0);
    return fmax(fitting, 1500 * p * fmin(threads, 2));
}
