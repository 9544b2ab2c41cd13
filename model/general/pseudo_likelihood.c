#include "model/general/pseudo_likelihood.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/nodewise/tables.h"

chd_neighbourhood chd_neighbourhood_in(const chd_adjacency *graph, int variable) {
    size_t first = graph->first[variable];
    return (chd_neighbourhood){variable, graph->neighbours + first,
                               (int)(graph->first[variable + 1] - first)};
}

double chd_empty_graph_score(const chd_scorer *scorer, chd_evaluator *evaluator) {
    double score = 0;
    for (int v = 0; v < chd_statistics_variables(chd_scorer_statistics(scorer)); v++) {
        score += chd_set_score(evaluator, &(uint16_t){(uint16_t)v}, 1);
    }
    return score;
}

chd_status chd_pseudo_likelihood_score(const chd_scorer *scorer, const chd_edges *edges,
                                       double *score) {
    const chd_statistics *statistics = chd_scorer_statistics(scorer);
    double cost = chd_tables_nodewise_cost(scorer, CHD_NODEWISE_CRITERION);
    chd_adjacency graph = {0};
    chd_evaluator *evaluator = NULL;
    chd_conditionals *conditionals = NULL;
    chd_status status = chd_adjacency_init(&graph, chd_statistics_variables(statistics), edges);
    status = status ? status : chd_evaluator_new(scorer, 1, &evaluator);
    status = status ? status : chd_conditionals_new(statistics, cost, &conditionals);
    if (!status) {
        *score = chd_empty_graph_score(scorer, evaluator) +
                 (double)edges->count * chd_scorer_edge_prior(scorer);
        for (int v = 0; v < graph.vertices; v++) {
            *score += chd_conditional_score(conditionals, chd_neighbourhood_in(&graph, v)) / 2;
        }
    }
    chd_conditionals_free(conditionals);
    chd_evaluator_free(evaluator);
    chd_adjacency_clear(&graph);
    return status;
}

chd_status chd_graph_effects(chd_conditionals *conditionals, const chd_adjacency *graph,
                             chd_effect_kind wanted, chd_limits *limits, double done,
                             chd_edge_effects **effects) {
    *effects = calloc(graph->edges.count + 1, sizeof **effects);
    chd_effect *own = calloc((size_t)graph->vertices, sizeof *own);
    chd_status status = *effects && own ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; v < graph->vertices && !status; v++) {
        chd_neighbourhood family = chd_neighbourhood_in(graph, v);
        status = chd_conditional_effects(conditionals, family, wanted, limits, done, own);
        for (int i = 0; i < family.count; i++) {
            int other = family.neighbours[i];
            chd_edge_effects *edge = &(*effects)[chd_edges_find(&graph->edges, v, other)];
            *(v < other ? &edge->on_u : &edge->on_v) = own[i];
        }
    }
    free(own);
    return status;
}

int chd_sign_of_effects(chd_edge_effects effects) {
    double slopes = effects.on_u.slope + effects.on_v.slope;
    return (slopes > 0) - (slopes < 0);
}

int chd_nodewise_sign(chd_conditionals *conditionals, chd_neighbourhood a, chd_neighbourhood b) {
    return chd_sign_of_effects(
        (chd_edge_effects){{.slope = chd_conditional_slope(conditionals, a, b.variable)},
                           {.slope = chd_conditional_slope(conditionals, b, a.variable)}});
}

static bool has_discrete_end(const chd_statistics *statistics, chd_edge pair) {
    return chd_statistics_levels(statistics, pair.u) || chd_statistics_levels(statistics, pair.v);
}

/* The two slopes multiply to the square of the partial correlation. */
double chd_strength_of_effects(const chd_statistics *statistics, chd_edge pair,
                               chd_edge_effects effects) {
    chd_effect a = effects.on_u, b = effects.on_v;
    if (has_discrete_end(statistics, pair)) {
        return (a.information + b.information) / 2 / chd_statistics_n(statistics);
    }
    double product = a.slope * b.slope;
    return product > 0 ? copysign(sqrt(fmin(product, 1)), a.slope) : 0;
}

double chd_nodewise_strength(chd_conditionals *conditionals, const chd_statistics *statistics,
                             chd_neighbourhood a, chd_neighbourhood b) {
    chd_edge pair = {(uint16_t)a.variable, (uint16_t)b.variable};
    chd_effect on_a = {0}, on_b = {0};
    if (has_discrete_end(statistics, pair)) {
        on_a.information = chd_conditional_information(conditionals, a, b.variable);
        on_b.information = chd_conditional_information(conditionals, b, a.variable);
    } else {
        on_a.slope = chd_conditional_slope(conditionals, a, b.variable);
        on_b.slope = chd_conditional_slope(conditionals, b, a.variable);
    }
    return chd_strength_of_effects(statistics, pair, (chd_edge_effects){on_a, on_b});
}

chd_status chd_edge_signs(const chd_statistics *statistics, const chd_edges *edges, int *signs) {
    chd_adjacency graph = {0};
    chd_conditionals *conditionals = NULL;
    chd_status status = chd_adjacency_init(&graph, chd_statistics_variables(statistics), edges);
    status = status ? status : chd_conditionals_new(statistics, 0, &conditionals);
    chd_edge_effects *effects = NULL;
    status =
        status ? status
               : chd_graph_effects(conditionals, &graph, CHD_SLOPES, &(chd_limits){0}, 0, &effects);
    for (size_t i = 0; i < edges->count && !status; i++) {
        signs[i] = chd_sign_of_effects(effects[i]);
    }
    free(effects);
    chd_conditionals_free(conditionals);
    chd_adjacency_clear(&graph);
    return status;
}
