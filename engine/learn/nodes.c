#include "engine/learn/nodes.h"

#include <math.h>
#include <stdlib.h>

#include "engine/context.h"
#include "graph/igraph_bridge.h"

enum {
    MAX_EXACT = 1000, /* variables; past it, betweenness is estimated… */
    SOURCES = 256,    /* …from the shortest paths that start at this many… */
    BATCH = 16        /* …taken so many at a time, with a report of progress between */
};

static const double min_weight = 1e-6; /* keeps every length finite */

typedef struct census {
    chd_node *nodes;
    int count;
    const double *given;            /* the weights */
    int batch, batches, batch_size; /* of sources */
    igraph_vector_t weights, lengths, betweenness;
    igraph_vector_int_t sources, membership;
} census;

/* Adds the paths from one batch of sources. Each batch is spread over all the variables. */
static igraph_error_t add_betweenness(const igraph_t *graph, census *c) {
    for (igraph_integer_t i = 0; i < c->batch_size; i++) {
        VECTOR(c->sources)[i] = (i * c->batches + c->batch) * c->count / c->batches / c->batch_size;
    }
    igraph_vs_t all = igraph_vss_all(), from = igraph_vss_vector(&c->sources);
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_error_t error = igraph_betweenness_subset(graph, &c->lengths, &c->betweenness, from, all,
                                                     all, IGRAPH_UNDIRECTED, false);
#else
    igraph_error_t error = igraph_betweenness_subset(graph, &c->betweenness, all, IGRAPH_UNDIRECTED,
                                                     from, all, &c->lengths);
#endif
    for (int v = 0; v < c->count && !error; v++) {
        c->nodes[v].betweenness += VECTOR(c->betweenness)[v];
    }
    return error;
}

/* Greedy merging by modularity (Clauset, Newman and Moore 2004), which draws no random numbers. */
static igraph_error_t find_communities(const igraph_t *graph, census *c) {
    igraph_matrix_int_t merges;
    igraph_error_t error = igraph_matrix_int_init(&merges, 0, 0);
    if (error) {
        return error;
    }
    error = igraph_community_fastgreedy(graph, &c->weights, &merges, NULL, &c->membership);
    igraph_matrix_int_destroy(&merges);
    error = error ? error : igraph_reindex_membership(&c->membership, NULL, NULL);
    for (int v = 0; v < c->count && !error; v++) {
        c->nodes[v].community = 1 + (int)VECTOR(c->membership)[v];
    }
    return error;
}

static igraph_error_t take_census(igraph_t *graph, void *user) {
    census *c = user;
    igraph_integer_t edges = igraph_ecount(graph);
    igraph_error_t error = IGRAPH_ENOMEM;
    if (!igraph_vector_init(&c->weights, edges) && !igraph_vector_init(&c->lengths, edges) &&
        !igraph_vector_init(&c->betweenness, 0) && !igraph_vector_int_init(&c->membership, 0) &&
        !igraph_vector_int_init(&c->sources, c->batch_size)) {
        for (igraph_integer_t e = 0; e < edges; e++) {
            VECTOR(c->weights)[e] = fmax(c->given[e], min_weight);
            VECTOR(c->lengths)[e] = 1 / VECTOR(c->weights)[e];
        }
        error = add_betweenness(graph, c);
        error = error || c->batch > 0 ? error : find_communities(graph, c);
    }
    igraph_vector_destroy(&c->weights);
    igraph_vector_destroy(&c->lengths);
    igraph_vector_destroy(&c->betweenness);
    igraph_vector_int_destroy(&c->sources);
    igraph_vector_int_destroy(&c->membership);
    return error;
}

/* The callback runs between calls of igraph, which holds a lock. */
static chd_status measure_paths(const chd_context *context, const chd_edges *edges, census *c) {
    c->batches = c->count <= MAX_EXACT ? 1 : SOURCES / BATCH;
    c->batch_size = c->count <= MAX_EXACT ? c->count : BATCH;
    chd_status status = CHD_OK;
    do {
        status = chd_with_igraph(c->count, edges, false, take_census, c);
    } while (
        ++c->batch < c->batches && !status &&
        chd_progress(&context->reporter, "measuring nodes", (double)c->batch / c->batches, NAN));
    int sources = c->batch * c->batch_size;
    for (int v = 0; v < c->count; v++) {
        c->nodes[v].betweenness *= (double)c->count / sources;
    }
    if (!status && c->batch < c->batches) {
        chd_note(&context->reporter,
                 "Interrupted, so betweenness is estimated from %d variables, not %d.", sources,
                 SOURCES);
    }
    return status;
}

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
    uint16_t with[CHD_SEARCH_MAX_CLIQUE + 1], without[CHD_SEARCH_MAX_CLIQUE];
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
 * All the neighbours of a hub would fit anything, so they enter strongest first, and AIC says
 * where to stop. */
static double predictability(const chd_setup *setup, int v, const neighbour *neighbours,
                             int degree) {
    chd_evaluator *evaluator = setup->evaluator;
    family all = {.with = {(uint16_t)v}}, discrete = all, best_discrete = all;
    double n = setup->data->n, alone = log_likelihood_given(evaluator, &all);
    double best = alone, best_criterion = alone - chd_set_parameters(evaluator, all.with, 1);
    for (int i = 0; i < degree && i < CHD_SEARCH_MAX_CLIQUE; i++) {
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
    if (!neighbours || chd_setup_reserve(setup, CHD_SEARCH_MAX_CLIQUE + 1)) {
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
        nodes[neighbours[i].of].strength += neighbours[i].weight;
    }
    const neighbour *next = neighbours;
    for (int v = 0; v < setup->data->count; next += nodes[v++].degree) {
        nodes[v].predictability = predictability(setup, v, next, nodes[v].degree);
    }
    free(neighbours);
    return CHD_OK;
}

chd_status chd_measure_nodes(const chd_context *context, chd_setup *setup, const chd_edges *edges,
                             const double *weights, chd_node **nodes) {
    int count = setup->data->count;
    census c = {.nodes = calloc(count, sizeof *c.nodes), .count = count, .given = weights};
    chd_status status =
        c.nodes ? measure_neighbourhoods(setup, edges, weights, c.nodes) : CHD_ERROR_MEMORY;
    for (int v = 0; v < count && !status; v++) {
        c.nodes[v].community = v + 1;
    }
    if (!status && edges->count) {
        status = measure_paths(context, edges, &c);
    }
    if (status) {
        free(c.nodes);
    }
    *nodes = status ? NULL : c.nodes;
    return status;
}
