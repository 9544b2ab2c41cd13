/* The whole distribution of a tiny problem: one pass finds the total, and a second divides by it.
 */
#include <math.h>
#include <stdlib.h>

#include "base/order.h"
#include "base/random.h"
#include "base/timer.h"
#include "search/exact/enumeration.h"
#include "search/sample/top_graphs.h"

enum {
    MAX = CHD_ENUMERATION_MAX_VARIABLES,
    MAX_PAIRS = MAX * (MAX - 1) / 2
};

typedef struct census {
    chd_distribution *found;
    chd_top_graphs best;
    double peak, total; /* Σ exp(score − peak) */
    double running;
    double probabilities[MAX][MAX];
    /* Rising. Draw `index` is the graph at which the running sum of probabilities passes `key`. */
    chd_keyed *points;
    size_t drawn;
} census;

static chd_status add_up(void *user, const chd_edges *edges, double score) {
    census *all = user;
    if (score > all->peak) {
        all->total *= exp(all->peak - score);
        all->peak = score;
    }
    all->total += exp(score - all->peak);
    all->found->graphs_seen++;
    return chd_top_graphs_offer(&all->best, edges, score, 1);
}

static chd_status add_probability(void *user, const chd_edges *edges, double score) {
    census *all = user;
    double probability = exp(score - all->peak) / all->total;
    for (size_t i = 0; i < edges->count; i++) {
        all->probabilities[edges->items[i].u][edges->items[i].v] += probability;
    }
    all->found->sizes[edges->count] += probability;
    all->running += probability;
    chd_status status = CHD_OK;
    while (!status && all->drawn < all->found->draw_count &&
           all->points[all->drawn].key < all->running) {
        chd_draw *draw = &all->found->draws[all->points[all->drawn++].index];
        draw->score = score;
        status = chd_edges_append(&draw->edges, edges);
    }
    return status;
}

static chd_status prepare(census *all, const chd_sampling_plan *plan) {
    chd_distribution *found = all->found;
    all->points = calloc(plan->draws, sizeof *all->points);
    found->draws = calloc(plan->draws, sizeof *found->draws);
    found->sizes = calloc(MAX_PAIRS + 1, sizeof *found->sizes);
    found->pairs = calloc(MAX_PAIRS, sizeof *found->pairs);
    if (!all->points || !found->draws || !found->sizes || !found->pairs) {
        return CHD_ERROR_MEMORY;
    }
    found->draw_count = (size_t)plan->draws;
    found->size_count = MAX_PAIRS + 1;
    chd_random random = chd_random_stream(plan->seed, 0);
    for (size_t i = 0; i < found->draw_count; i++) {
        /* Rounding may leave the running sum just short of 1. */
        all->points[i] = (chd_keyed){chd_random_unit(&random) * (1 - 1e-9), i};
    }
    chd_sort_keyed(all->points, found->draw_count);
    return CHD_OK;
}

static void list_pairs(const census *all) {
    chd_distribution *found = all->found;
    for (int u = 0; u < MAX; u++) {
        for (int v = u + 1; v < MAX; v++) {
            /* Over the sum as it was added up, so that a required edge gets exactly 1. */
            double probability = all->probabilities[u][v] / all->running;
            if (probability >= CHD_MIN_PROBABILITY) {
                found->pairs[found->pair_count++] =
                    (chd_pair_estimate){{(uint16_t)u, (uint16_t)v}, probability, 0};
            }
        }
    }
}

chd_status chd_sum_over_graphs(const chd_sampling_plan *plan, chd_graph_enumerator *enumerate,
                               void *graphs, chd_distribution *distribution) {
    *distribution = (chd_distribution){.is_exact = true};
    census all = {.found = distribution, .best.capacity = (size_t)plan->top, .peak = -INFINITY};
    chd_timer timer;
    chd_timer_start(&timer, 0, NULL, NULL);
    chd_status status = prepare(&all, plan);
    status = status ? status : enumerate(graphs, add_up, &all);
    status = status || distribution->graphs_seen ? status : CHD_ERROR_GRAPH;
    status = status ? status : enumerate(graphs, add_probability, &all);
    if (!status) {
        list_pairs(&all);
        status = chd_top_graphs_publish(&all.best, (size_t)plan->top, all.peak + log(all.total),
                                        distribution);
    }
    distribution->seconds = chd_timer_seconds(&timer);
    chd_top_graphs_clear(&all.best);
    free(all.points);
    return status;
}

static chd_status enumerate_chordal(void *problem, chd_graph_visitor *visit, void *user) {
    return chd_enumerate_graphs(problem, visit, user);
}

chd_status chd_sample_exactly(const chd_sampling_plan *plan, chd_distribution *distribution) {
    chd_problem problem = plan->problem;
    return chd_sum_over_graphs(plan, enumerate_chordal, &problem, distribution);
}
