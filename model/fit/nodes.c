#include "model/fit/nodes.h"

#include <math.h>
#include <stdlib.h>

#include "graph/centrality.h"

enum {
    MAX_PREDICTORS = 63
};

typedef struct neighbour {
    int of, variable;
    double weight;
} neighbour;

/* By whose neighbour it is, and then strongest first. */
static int compare_neighbours(const void *first, const void *second) {
    const neighbour *a = first, *b = second;
    if (a->of != b->of) {
        return a->of - b->of;
    }
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->variable - b->variable;
}

/* A variable and some predictors of it. */
typedef struct family {
    uint16_t with[MAX_PREDICTORS + 1], without[MAX_PREDICTORS];
    int size; /* of `without` */
} family;

static void add_predictor(family *f, int variable) {
    chd_insert_vertex(f->with, f->size + 1, variable);
    f->size = chd_insert_vertex(f->without, f->size, variable);
}

static double log_likelihood_given(chd_evaluator *evaluator, const family *f) {
    return chd_set_log_likelihood(evaluator, f->with, f->size + 1) -
           chd_set_log_likelihood(evaluator, f->without, f->size);
}

/* With I the information that the predictors give, 1 − exp(−2I) is the R² of a regression. A
 * discrete variable has only its entropy H to lose, so the part of I that comes from discrete
 * predictors is scaled as Nagelkerke's R² is, by 1 − exp(−2H).
 *
 * All the neighbours of a hub would overfit, so they enter strongest first, and AIC says
 * where to stop. */
static double predictability(const chd_setup *setup, int v, const neighbour *neighbours,
                             int degree) {
    chd_evaluator *evaluator = setup->evaluator;
    family all = {.with = {(uint16_t)v}}, discrete = all, best_discrete = all;
    double n = setup->data->n, alone = log_likelihood_given(evaluator, &all);
    double best = alone, best_criterion = alone - chd_set_parameters(evaluator, all.with, 1);
    for (int i = 0; i < degree && i < MAX_PREDICTORS; i++) {
        add_predictor(&all, neighbours[i].variable);
        if (setup->is_discrete[neighbours[i].variable]) {
            add_predictor(&discrete, neighbours[i].variable);
        }
        double parameters = chd_set_parameters(evaluator, all.with, all.size + 1) -
                            chd_set_parameters(evaluator, all.without, all.size);
        double fit = i == 0 || parameters <= n / 2 ? log_likelihood_given(evaluator, &all) : NAN;
        if (!isfinite(fit)) {
            break;
        }
        if (i == 0 || fit - parameters > best_criterion) {
            best = fit;
            best_criterion = fit - parameters;
            best_discrete = discrete;
        }
    }
    double unexplained = 1, base = alone;
    if (setup->is_discrete[v]) {
        base = log_likelihood_given(evaluator, &best_discrete);
        unexplained -= expm1(-2 * (base - alone) / n) / expm1(2 * alone / n);
    }
    return fmin(1, fmax(0, 1 - unexplained * exp(-2 * (best - base) / n)));
}

static chd_status measure_neighbourhoods(chd_setup *setup, const chd_edges *edges,
                                         const double *weights, chd_node *nodes) {
    neighbour *neighbours = calloc(2 * edges->count + 1, sizeof *neighbours);
    if (!neighbours || chd_setup_reserve(setup, MAX_PREDICTORS + 1)) {
        free(neighbours);
        return CHD_ERROR_MEMORY;
    }
    for (size_t e = 0; e < edges->count; e++) {
        neighbours[2 * e] = (neighbour){edges->items[e].u, edges->items[e].v, weights[e]};
        neighbours[2 * e + 1] = (neighbour){edges->items[e].v, edges->items[e].u, weights[e]};
    }
    qsort(neighbours, 2 * edges->count, sizeof *neighbours, compare_neighbours);
    for (size_t i = 0; i < 2 * edges->count; i++) {
        nodes[neighbours[i].of].degree++;
    }
    const neighbour *next = neighbours;
    for (int v = 0; v < setup->data->count; next += nodes[v++].degree) {
        nodes[v].predictability = predictability(setup, v, next, nodes[v].degree);
    }
    free(neighbours);
    return CHD_OK;
}

void chd_bridged_communities(const chd_setup_settings *settings, const chd_node *nodes, int count,
                             int *communities) {
    for (int v = 0; v < count; v++) {
        communities[v] =
            settings->variable_groups ? settings->variable_groups[v] : nodes[v].community;
    }
}

/* `values` has room for every centrality of every variable. */
static chd_status measure_paths(const chd_reporter *reporter, const chd_setup *setup,
                                const chd_network *network, const double *magnitudes,
                                int *communities, double *values, chd_node *nodes) {
    int count = network->vertices;
    chd_status status = chd_find_communities(count, &network->edges, magnitudes, communities);
    status =
        status ? status : chd_betweenness(reporter, count, &network->edges, magnitudes, values);
    if (status) {
        return status;
    }
    for (int v = 0; v < count; v++) {
        nodes[v].betweenness = values[v];
        nodes[v].community = communities[v];
    }
    chd_bridged_communities(setup->given, nodes, count, communities);
    status = chd_measure_centralities(reporter, network, communities, values);
    for (int i = 0; i < CHD_CENTRALITY_COUNT * count && !status; i++) {
        nodes[i % count].centralities[i / count] = values[i];
    }
    return status;
}

chd_status chd_measure_nodes(const chd_reporter *reporter, chd_setup *setup,
                             const chd_network *network, chd_node **nodes) {
    size_t count = (size_t)network->vertices, edges = network->edges.count;
    chd_node *made = calloc(count, sizeof *made);
    double *magnitudes = calloc(edges + CHD_CENTRALITY_COUNT * count, sizeof *magnitudes);
    int *communities = calloc(count, sizeof *communities);
    chd_status status = made && magnitudes && communities ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t e = 0; e < edges && !status; e++) {
        magnitudes[e] = fmax(fabs(network->weights[e]), 0); /* NaN if the run was stopped */
    }
    status = status ? status : measure_neighbourhoods(setup, &network->edges, magnitudes, made);
    status = status ? status
                    : measure_paths(reporter, setup, network, magnitudes, communities,
                                    magnitudes + edges, made);
    free(magnitudes);
    free(communities);
    if (status) {
        free(made);
    }
    *nodes = status ? NULL : made;
    return status;
}
