#include "search/general/polish.h"

#include <math.h>
#include <stdlib.h>

#include "model/general/gaussian.h"
#include "model/general/information.h"
#include "scoring/nodewise/gaussian.h"
#include "search/general/candidates.h"
#include "search/general/regions.h"

enum {
    MAX_PRESENT = 1400, /* these two bound the memory of a model, and the time to make it */
    MAX_ABSENT = 1700,
    MAX_SWEEPS = 1024,
    MIN_REGIONS = 24,
    REGIONS_PER_PAIR = 16, /* how many of a model's regions hold each pair, on average */
    STREAM = 1 << 21
};

/* A gain that the error of a fit could explain, per observation. */
static const double negligible = 1e-10;

/* The model errs by about the square of the price of an edge over n. Where a fit costs little
 * beside a search, changes that it puts within this many such errors of a gain are fitted too. */
static const double doubtful_errors = 8;

typedef struct polisher {
    chd_polishing *plan;
    const chd_statistics *statistics;
    int variables;
    double n, price;
    chd_edges *edges;
    chd_general_fit *fit;
    chd_random random;
    chd_pseudo_graph pseudo;
    int *room;

    chd_edges pairs; /* the rest is about the present model */
    double prices[MAX_PRESENT + MAX_ABSENT];
    chd_quadratic model;
    int unchecked[MAX_SWEEPS], unchecked_count; /* the flips since the last fit */
} polisher;

static bool can_afford(const polisher *self, double work) {
    chd_timer *timer = self->plan->timer;
    return work <= self->plan->work && chd_timer_allows(timer, 0) &&
           chd_timer_seconds(timer) + 1e-9 * work < timer->limit;
}

/* An edge is just worth its price when its squared partial correlation is ρ² = 1 − exp(−2 price/n).
 * The score statistic is then n ρ², and the Wald statistic n ρ²/(1 + ρ²). */
static void set_prices(polisher *self, size_t present) {
    double squared = -expm1(-2 * self->price / self->n);
    for (size_t i = 0; i < self->pairs.count; i++) {
        self->prices[i] = (i < present && squared > 0 ? squared / (1 + squared) : squared) / 2;
    }
    int limit = chd_max_gaussian_neighbours(self->statistics);
    for (int v = 0; v < self->variables; v++) {
        self->room[v] = limit - self->pseudo.graph.neighbours[v].count;
    }
}

/* A short budget gets a model of fewer pairs. CHD_ERROR_LIMIT if it allows none. */
static chd_status make_model(polisher *self) {
    size_t edges = self->edges->count;
    double p = self->variables, screening = p * (p - 1) * (30 + 4 * pow((double)edges / p, 2));
    int present = (int)fmin((double)edges, MAX_PRESENT);
    int absent =
        (int)fmin(fmin(2 * (double)edges + p + 32, p * (p - 1) / 2 - (double)edges), MAX_ABSENT);
    double work = screening + chd_expansion_work(self->variables, edges, present, absent);
    while (absent > 4 * CHD_REGION_SIZE && !can_afford(self, 1.5 * work + 2 * self->fit->work)) {
        present = present * 2 / 3;
        absent = absent * 2 / 3;
        work = screening + chd_expansion_work(self->variables, edges, present, absent);
    }
    if (self->variables + edges > CHD_MAX_INFORMATION ||
        !can_afford(self, work + 2 * self->fit->work)) {
        return CHD_ERROR_LIMIT;
    }
    self->plan->work -= work;
    self->pairs.count = 0;
    const chd_problem *problem = self->plan->problem;
    chd_status status = chd_pseudo_assign(&self->pseudo, self->edges);
    status = status ? status
                    : chd_choose_candidates(&self->pseudo, problem, true, (size_t)present,
                                            &self->random, &self->pairs);
    present = (int)self->pairs.count;
    status = status ? status
                    : chd_choose_candidates(&self->pseudo, problem, false, (size_t)absent,
                                            &self->random, &self->pairs);
    int size = (int)self->pairs.count;
    if (status || size == 0) {
        return status ? status : CHD_ERROR_LIMIT;
    }
    set_prices(self, (size_t)present);
    status =
        chd_quadratic_init(&self->model, size, (int)fmin(4 * CHD_REGION_SIZE + size, MAX_SWEEPS));
    return status ? status
                  : chd_quadratic_expand(
                        &self->model, &(chd_expansion){self->statistics, self->edges,
                                                       self->fit->precision, self->pairs.items,
                                                       present, size - present, self->plan->timer});
}

static void flip(polisher *self, int number) {
    chd_edge pair = self->pairs.items[number];
    int added = self->model.diagonal[number] > 0 ? 1 : -1;
    self->room[pair.u] -= added;
    self->room[pair.v] -= added;
    chd_quadratic_flip(&self->model, number);
    self->plan->work -= self->model.size * (3 + self->model.sweep_count / 3.0);
}

/* Fits the graph with the unchecked flips, and either adopts it or takes them back. */
static chd_status check_flips(polisher *self) {
    chd_edge flips[MAX_SWEEPS];
    for (int i = 0; i < self->unchecked_count; i++) {
        flips[i] = self->pairs.items[self->unchecked[i]];
    }
    chd_edges edges = {0};
    chd_general_fit fit = {0};
    chd_fit_request request = {self->plan->problem->scorer, .wants_precision = true,
                               .timer = self->plan->timer, .nearby_edges = self->edges,
                               .nearby_precision = self->fit->precision};
    chd_status status = chd_edges_append(&edges, self->edges);
    status = status ? status : chd_edges_toggle(&edges, flips, (size_t)self->unchecked_count);
    status = status ? status : chd_fit_general(&request, &edges, &fit);
    self->plan->work -= fit.work;
    bool is_better = !status && fit.score > self->fit->score + negligible * self->n;
    chd_edges_clear(is_better ? self->edges : &edges);
    chd_general_fit_clear(is_better ? self->fit : &fit);
    if (is_better) {
        *self->edges = edges;
        *self->fit = fit;
        self->plan->timer->best_score = fit.score;
        self->plan->improved = chd_timer_seconds(self->plan->timer);
    }
    while (self->unchecked_count > 0) {
        self->unchecked_count--;
        if (!is_better) {
            flip(self, self->unchecked[self->unchecked_count]);
        }
    }
    return status;
}

/* Fits take about as much of the work as the searches between them do. */
static chd_status search_model(polisher *self, chd_regions *regions) {
    chd_quadratic *model = &self->model;
    double error = fabs(self->price) / self->n, work_at_check = 0;
    chd_status status = CHD_OK;
    int count = MIN_REGIONS + REGIONS_PER_PAIR * model->size / CHD_REGION_SIZE;
    for (int i = 0; i < count && !status && can_afford(self, self->fit->work); i++) {
        double work = regions->work;
        bool is_fit_cheap = model->size <= CHD_REGION_SIZE && i > 0;
        chd_search_region(regions, is_fit_cheap ? fmin(doubtful_errors * error, 1) : 0,
                          &self->random);
        self->plan->work -= regions->work - work;
        if (model->sweep_count + self->unchecked_count + 2 * regions->flip_count >
            model->max_sweeps) {
            break;
        }
        bool is_promising =
            regions->gain > (is_fit_cheap ? -doubtful_errors * error * error : negligible);
        for (int j = 0; is_promising && j < regions->flip_count; j++) {
            flip(self, self->unchecked[self->unchecked_count++] = regions->flips[j]);
        }
        if (self->unchecked_count > 0 &&
            (is_fit_cheap || regions->work - work_at_check >= self->fit->work / 2)) {
            status = check_flips(self);
            work_at_check = regions->work;
        }
    }
    return status || self->unchecked_count == 0 ? status : check_flips(self);
}

static chd_status polish_once(polisher *self) {
    chd_regions regions = {&self->pairs, &self->model, self->prices, self->room, .work = 0};
    chd_status status = make_model(self);
    status = status ? status : chd_regions_init(&regions, self->variables);
    status = status ? status : search_model(self, &regions);
    chd_regions_clear(&regions);
    chd_quadratic_clear(&self->model);
    return status;
}

chd_status chd_polish_gaussian(chd_polishing *polishing, chd_edges *edges, chd_general_fit *fit) {
    const chd_scorer *scorer = polishing->problem->scorer;
    const chd_statistics *statistics = chd_scorer_statistics(scorer);
    int variables = chd_statistics_variables(statistics);
    polisher self = {polishing,
                     statistics,
                     variables,
                     chd_statistics_n(statistics),
                     chd_gaussian_edge_price(scorer),
                     edges,
                     fit,
                     chd_random_stream(polishing->seed, STREAM),
                     .room = calloc((size_t)variables, sizeof(int))};
    chd_status status = self.room ? chd_pseudo_init(&self.pseudo, scorer) : CHD_ERROR_MEMORY;
    for (int failures = 0; !status && failures < polishing->patience;) {
        double score = fit->score;
        status = polish_once(&self);
        failures = fit->score > score ? 0 : failures + 1;
    }
    chd_pseudo_clear(&self.pseudo);
    chd_edges_clear(&self.pairs);
    free(self.room);
    return status == CHD_ERROR_MEMORY ? status : CHD_OK;
}

double chd_polishing_bytes(int variables) {
    double p = variables, pairs = p * (p - 1) / 2;
    double parameters = fmin(p + pairs, CHD_MAX_INFORMATION),
           size = fmin(pairs, MAX_PRESENT + MAX_ABSENT);
    return p > CHD_MAX_INFORMATION
               ? 0
               : 8 * (p * p + parameters * (parameters + size) + size * (size + MAX_SWEEPS));
}
