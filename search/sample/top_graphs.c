#include "search/sample/top_graphs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/chain.h"

static uint64_t fingerprint_of(const chd_edges *edges) {
    uint64_t sum = 0;
    for (size_t i = 0; i < edges->count; i++) {
        sum += chd_scramble((uint64_t)edges->items[i].u << 16 | edges->items[i].v);
    }
    return sum;
}

/* How many graphs score at least this. */
static size_t count_above(const chd_top_graphs *list, double score) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->graphs[middle].score >= score) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static chd_status insert(chd_top_graphs *list, const chd_edges *edges, chd_listed_graph graph) {
    if (!list->graphs) {
        list->graphs = calloc(list->capacity, sizeof *list->graphs);
    }
    graph.edges =
        (chd_edges){malloc((edges->count + 1) * sizeof(chd_edge)), edges->count, edges->count + 1};
    if (!list->graphs || !graph.edges.items) {
        chd_edges_clear(&graph.edges);
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < edges->count; i++) {
        graph.edges.items[i] = edges->items[i];
    }
    if (list->count == list->capacity) {
        chd_edges_clear(&list->graphs[--list->count].edges);
    }
    size_t place = count_above(list, graph.score);
    memmove(&list->graphs[place + 1], &list->graphs[place], (list->count++ - place) * sizeof graph);
    list->graphs[place] = graph;
    return CHD_OK;
}

chd_listed_graph *chd_top_graphs_find(const chd_top_graphs *list, const chd_edges *edges,
                                      double score) {
    /* One graph's score differs by rounding from visit to visit. */
    double slack = CHD_SAME_SCORE + 1e-12 * fabs(score);
    if (list->count == 0 || score < list->graphs[list->count - 1].score - slack) {
        return NULL;
    }
    uint64_t fingerprint = fingerprint_of(edges);
    for (size_t i = count_above(list, score + slack);
         i < list->count && list->graphs[i].score >= score - slack; i++) {
        if (list->graphs[i].fingerprint == fingerprint) {
            return &list->graphs[i];
        }
    }
    return NULL;
}

bool chd_top_graphs_admits(const chd_top_graphs *list, double score) {
    return list->count < list->capacity ||
           (list->count > 0 && score > list->graphs[list->count - 1].score + CHD_NEGLIGIBLE);
}

chd_status chd_top_graphs_offer(chd_top_graphs *list, const chd_edges *edges, double score,
                                uint64_t visits) {
    chd_listed_graph *known = chd_top_graphs_find(list, edges, score);
    if (known) {
        known->visits += visits;
        return CHD_OK;
    }
    return chd_top_graphs_admits(list, score)
               ? insert(list, edges, (chd_listed_graph){{0}, score, fingerprint_of(edges), visits})
               : CHD_OK;
}

chd_status chd_top_graphs_merge(chd_top_graphs *list, const chd_top_graphs *other) {
    chd_status status = CHD_OK;
    for (size_t i = 0; i < other->count && !status; i++) {
        const chd_listed_graph *graph = &other->graphs[i];
        status = chd_top_graphs_offer(list, &graph->edges, graph->score, graph->visits);
    }
    return status;
}

void chd_top_graphs_clear(chd_top_graphs *list) {
    for (size_t i = 0; i < list->count; i++) {
        chd_edges_clear(&list->graphs[i].edges);
    }
    free(list->graphs);
    *list = (chd_top_graphs){.capacity = list->capacity};
}

void chd_top_graphs_archive(chd_top_graphs *list, chd_archive *archive) {
    if (archive->is_loading) {
        chd_top_graphs_clear(list);
    }
    size_t count = list->count;
    CHD_ARCHIVE(archive, list->capacity);
    if (chd_archive_count(archive, &count, list->capacity) && count > 0 && !list->graphs) {
        list->graphs = calloc(list->capacity, sizeof *list->graphs);
        chd_archive_note(archive, list->graphs ? CHD_OK : CHD_ERROR_MEMORY);
    }
    list->count = list->graphs ? count : 0;
    for (size_t i = 0; i < list->count; i++) {
        chd_listed_graph *graph = &list->graphs[i];
        chd_archive_edges(archive, &graph->edges);
        CHD_ARCHIVE(archive, graph->score);
        CHD_ARCHIVE(archive, graph->fingerprint);
        CHD_ARCHIVE(archive, graph->visits);
    }
}

chd_status chd_top_graphs_publish(chd_top_graphs *list, size_t top, double log_total,
                                  chd_distribution *distribution) {
    size_t count = list->count < top ? list->count : top;
    distribution->graphs = calloc(count + 1, sizeof *distribution->graphs);
    distribution->probabilities = calloc(count + 1, sizeof *distribution->probabilities);
    if (!distribution->graphs || !distribution->probabilities) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        chd_listed_graph *graph = &list->graphs[i];
        chd_edges_sort(&graph->edges);
        distribution->graphs[i] = (chd_scored_graph){graph->edges, graph->score};
        distribution->probabilities[i] = fmin(exp(graph->score - log_total), 1);
        graph->edges = (chd_edges){0};
    }
    distribution->graph_count = count;
    return CHD_OK;
}
