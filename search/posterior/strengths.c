#include "search/posterior/strengths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graph/decomposition.h"
#include "model/general/pseudo_likelihood.h"

/* Of large graphs only some are measured: so many edges in all, but at least so many graphs. */
static const double max_edges = 5e4, min_graphs = 4;

typedef struct averaging {
    const chd_statistics *statistics;
    const chd_distribution *found;
    chd_limits *limits;
    chd_conditionals *conditionals;
    uint16_t *room; /* for the neighbours of both ends */
    int *counts;    /* of the graphs in which each pair was measured */
    chd_averaged_strength *sums;
} averaging;

static chd_neighbourhood joined_to(const chd_adjacency *graph, int v, int u, uint16_t *room) {
    chd_neighbourhood family = chd_neighbourhood_in(graph, v);
    if (chd_adjacency_has(graph, u, v)) {
        return family;
    }
    memcpy(room, family.neighbours, (size_t)family.count * sizeof *room);
    return (chd_neighbourhood){v, room, chd_insert_vertex(room, family.count, u)};
}

/* Measures the pairs that a graph holds. */
static chd_status measure_edges(averaging *self, const chd_edges *edges, double done) {
    chd_adjacency graph = {0};
    chd_edge_effects *effects = NULL;
    chd_status status =
        chd_adjacency_init(&graph, chd_statistics_variables(self->statistics), edges);
    status = status ? status
                    : chd_graph_effects(self->conditionals, &graph, CHD_INFORMATIONS, self->limits,
                                        done, &effects);
    bool is_gaussian = chd_statistics_kind(self->statistics) == CHD_GAUSSIAN;
    for (size_t i = 0; i < self->found->pair_count && !status; i++) {
        chd_edge pair = self->found->pairs[i].pair;
        ptrdiff_t e = chd_edges_find(&graph.edges, pair.u, pair.v);
        if (e >= 0) {
            self->sums[i].strength += chd_strength_of_effects(self->statistics, pair, effects[e]);
            self->sums[i].sign += is_gaussian ? 0 : chd_sign_of_effects(effects[e]);
            self->counts[i]++;
        }
    }
    chd_adjacency_clear(&graph);
    free(effects);
    return status;
}

/* Measures each pair that no graph held, as an addition to this one. */
static chd_status measure_additions(averaging *self, const chd_edges *edges) {
    chd_adjacency graph;
    chd_status status =
        chd_adjacency_init(&graph, chd_statistics_variables(self->statistics), edges);
    bool is_gaussian = chd_statistics_kind(self->statistics) == CHD_GAUSSIAN;
    for (size_t i = 0; i < self->found->pair_count && !status; i++) {
        chd_edge pair = self->found->pairs[i].pair;
        if (!self->counts[i]) {
            chd_neighbourhood a = joined_to(&graph, pair.u, pair.v, self->room);
            chd_neighbourhood b = joined_to(&graph, pair.v, pair.u, self->room + graph.vertices);
            self->sums[i].strength =
                chd_nodewise_strength(self->conditionals, self->statistics, a, b);
            self->sums[i].sign = is_gaussian ? 0 : chd_nodewise_sign(self->conditionals, a, b);
            self->counts[i] = 1;
            double rows = is_gaussian ? 0 : chd_statistics_n(self->statistics);
            status =
                chd_count_arithmetic(self->limits, pow(a.count + b.count + 4, 2) * (30 + rows), 1);
        }
    }
    chd_adjacency_clear(&graph);
    return status;
}

chd_status chd_average_strengths(const chd_statistics *statistics, const chd_distribution *found,
                                 chd_limits *limits, chd_averaged_strength *averages) {
    size_t variables = (size_t)chd_statistics_variables(statistics);
    averaging self = {statistics,
                      found,
                      limits,
                      .room = calloc(2 * variables, sizeof(uint16_t)),
                      .counts = calloc(found->pair_count + 1, sizeof(int)),
                      .sums = memset(averages, 0, found->pair_count * sizeof *averages)};
    double cost = log(chd_statistics_n(statistics)) / 2;
    chd_status status = self.room && self.counts
                            ? chd_conditionals_new(statistics, cost, &self.conditionals)
                            : CHD_ERROR_MEMORY;
    double affordable = fmax(min_graphs, max_edges / ((double)found->graphs->edges.count + 1));
    size_t graphs = (size_t)fmin((double)found->draw_count, affordable);
    for (size_t i = 0; i < graphs && !status; i++) {
        status = measure_edges(&self, &found->draws[i * found->draw_count / graphs].edges,
                               (double)i / ((double)graphs + 1));
    }
    status = status ? status : measure_additions(&self, &found->graphs->edges);
    for (size_t i = 0; i < found->pair_count && !status; i++) {
        averages[i].strength *= found->pairs[i].probability / self.counts[i];
        averages[i].sign = (averages[i].sign > 0) - (averages[i].sign < 0);
    }
    chd_conditionals_free(self.conditionals);
    free(self.room);
    free(self.counts);
    return status;
}
