#include "search/strategies/ranking.h"

#include <math.h>
#include <stdlib.h>

chd_status chd_graph_ranking_init(chd_graph_ranking *list, size_t wanted) {
    *list = (chd_graph_ranking){calloc(wanted + 1, sizeof *list->graphs),
                                calloc(wanted + 1, sizeof *list->origins), 0, wanted, -INFINITY};
    return list->graphs && list->origins ? CHD_OK : CHD_ERROR_MEMORY;
}

double chd_graph_ranking_bar(const chd_graph_ranking *list) {
    return list->count < list->wanted ? -INFINITY
                                      : list->graphs[list->count - 1].score + CHD_NEGLIGIBLE;
}

uint64_t chd_pairs_hash(const chd_edge *pairs, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t u = pairs[i].u, v = pairs[i].v;
        hash ^= chd_scramble(u < v ? u << 16 | v : v << 16 | u);
    }
    return hash;
}

chd_status chd_graph_ranking_offer(chd_graph_ranking *list, const chd_edges *edges,
                                   const chd_edge *flips, chd_origin made, double score) {
    bool is_wanted = score > chd_graph_ranking_bar(list);
    size_t place = 0;
    for (size_t i = 0; is_wanted && i < list->count; i++) {
        place += list->graphs[i].score >= score - CHD_NEGLIGIBLE;
        is_wanted = list->origins[i].hash != made.hash;
    }
    if (!is_wanted) {
        return CHD_OK;
    }
    chd_scored_graph fresh = {.score = score};
    chd_status status = chd_edges_append(&fresh.edges, edges);
    if (!status && made.count > 0) {
        status = chd_edges_toggle(&fresh.edges, flips + made.first, made.count);
    }
    if (status) {
        chd_edges_clear(&fresh.edges);
        return status;
    }
    for (size_t i = list->count++; i > place; i--) {
        list->graphs[i] = list->graphs[i - 1];
        list->origins[i] = list->origins[i - 1];
    }
    list->graphs[place] = fresh;
    list->origins[place] = made;
    if (list->count > list->wanted) {
        chd_edges_clear(&list->graphs[--list->count].edges);
    }
    return CHD_OK;
}

chd_status chd_graph_ranking_offer_graph(chd_graph_ranking *list, const chd_edges *edges,
                                         double score) {
    chd_origin whole = {.hash = chd_pairs_hash(edges->items, edges->count)};
    return chd_graph_ranking_offer(list, edges, NULL, whole, score);
}

chd_status chd_graph_ranking_visit(void *list, const chd_edges *edges, double score) {
    chd_graph_ranking *own = list;
    own->log_total = fmax(own->log_total, score) + log1p(exp(-fabs(own->log_total - score)));
    return chd_graph_ranking_offer_graph(own, edges, score);
}
