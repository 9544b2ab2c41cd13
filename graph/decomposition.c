/* Maximum cardinality search (Tarjan and Yannakakis 1984), with the cliques read off its order as
 * in Blair and Peyton (1993). O((vertices + edges) log edges). */
#include "graph/decomposition.h"

#include <stdlib.h>

#include "graph/adjacency.h"

typedef struct visit {
    int position; /* in the order; -1 until visited */
    int earlier;  /* how many neighbours were visited before it */
    int latest;   /* the last of those, or -1 */
    int part;     /* the first part to hold it */
} visit;

/* The next vertex is the winner of a tournament whose leaves are the vertices. Most visited
 * neighbours wins, then the lower index; a visited vertex leaves -1 in its place. */
static void enter(int *winners, int leaves, const visit *visits, int vertex) {
    int node = leaves + vertex;
    winners[node] = visits[vertex].position < 0 ? vertex : -1;
    for (node /= 2; node > 0; node /= 2) {
        int left = winners[2 * node], right = winners[2 * node + 1];
        bool right_wins = left < 0 || (right >= 0 && visits[right].earlier > visits[left].earlier);
        winners[node] = right_wins ? right : left;
    }
}

static chd_status order_vertices(const chd_adjacency *graph, visit *visits, uint16_t *order) {
    int leaves = 1;
    while (leaves < graph->vertices) {
        leaves *= 2;
    }
    int *winners = calloc(2 * (size_t)leaves, sizeof *winners);
    if (!winners) {
        return CHD_ERROR_MEMORY;
    }
    for (int node = 0; node < 2 * leaves; node++) {
        winners[node] = -1;
    }
    for (int v = 0; v < graph->vertices; v++) {
        visits[v] = (visit){.position = -1, .latest = -1};
        enter(winners, leaves, visits, v);
    }
    for (int position = 0; position < graph->vertices; position++) {
        int v = winners[1];
        order[position] = (uint16_t)v;
        visits[v].position = position;
        enter(winners, leaves, visits, v);
        for (size_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            int w = graph->neighbours[i];
            if (visits[w].position < 0) {
                visits[w].earlier++;
                visits[w].latest = v;
                enter(winners, leaves, visits, w);
            }
        }
    }
    free(winners);
    return CHD_OK;
}

/* By induction it is enough that each vertex's latest earlier neighbour is joined to the others. */
static bool is_perfect(const chd_adjacency *graph, const visit *visits) {
    for (size_t i = 0; i < graph->edges.count; i++) {
        int u = graph->edges.items[i].u, v = graph->edges.items[i].v;
        bool u_first = visits[u].position < visits[v].position;
        int earlier = u_first ? u : v, latest = visits[u_first ? v : u].latest;
        if (earlier != latest && !chd_adjacency_has(graph, earlier, latest)) {
            return false;
        }
    }
    return true;
}

static int list_earlier(const chd_adjacency *graph, const visit *visits, int v, uint16_t *set) {
    int size = 0;
    for (size_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
        if (visits[graph->neighbours[i]].position < visits[v].position) {
            set[size++] = graph->neighbours[i];
        }
    }
    return size;
}

bool chd_set_holds(const uint16_t *set, int size, int vertex) {
    while (size > 0 && set[size - 1] != vertex) {
        size--;
    }
    return size > 0;
}

int chd_insert_vertex(uint16_t *set, int size, int vertex) {
    int place = size;
    for (; place > 0 && set[place - 1] > vertex; place--) {
        set[place] = set[place - 1];
    }
    set[place] = (uint16_t)vertex;
    return size + 1;
}

/* A clique is a run of the order along which the number of earlier neighbours keeps growing. */
static void collect_parts(const chd_adjacency *graph, visit *visits,
                          chd_decomposition *decomposition) {
    const uint16_t *order = decomposition->order;
    uint16_t *next = decomposition->storage;
    for (int i = 0; i < graph->vertices; i++) {
        int first = order[i];
        visits[first].part = decomposition->count;
        while (i + 1 < graph->vertices && visits[order[i + 1]].earlier > visits[order[i]].earlier) {
            visits[order[++i]].part = decomposition->count;
        }
        chd_part *part = &decomposition->parts[decomposition->count++];
        part->parent = visits[first].latest < 0 ? -1 : visits[visits[first].latest].part;
        part->separator = next;
        part->separator_size = list_earlier(graph, visits, first, next);
        next += part->separator_size;
        part->clique = next;
        part->clique_size =
            chd_insert_vertex(next, list_earlier(graph, visits, order[i], next), order[i]);
        next += part->clique_size;
    }
}

chd_status chd_decompose(int vertices, const chd_edges *edges, chd_decomposition *decomposition) {
    size_t room = (size_t)vertices + 1;
    /* The separators hold at most one entry per edge, and the cliques one more per vertex. */
    *decomposition = (chd_decomposition){
        .parts = calloc(room, sizeof *decomposition->parts),
        .order = calloc(room, sizeof *decomposition->order),
        .storage = calloc(room + 2 * edges->count, sizeof *decomposition->storage),
    };
    visit *visits = calloc(room, sizeof *visits);
    chd_adjacency graph = {0};
    chd_status status = CHD_ERROR_MEMORY;
    if (visits && decomposition->parts && decomposition->order && decomposition->storage) {
        status = chd_adjacency_init(&graph, vertices, edges);
    }
    if (!status) {
        status = order_vertices(&graph, visits, decomposition->order);
    }
    if (!status && !is_perfect(&graph, visits)) {
        status = CHD_ERROR_GRAPH;
    }
    if (status) {
        chd_decomposition_clear(decomposition);
    } else {
        collect_parts(&graph, visits, decomposition);
    }
    chd_adjacency_clear(&graph);
    free(visits);
    return status;
}

int chd_largest_clique(const chd_decomposition *decomposition) {
    int largest = 0;
    for (int i = 0; i < decomposition->count; i++) {
        if (decomposition->parts[i].clique_size > largest) {
            largest = decomposition->parts[i].clique_size;
        }
    }
    return largest;
}

void chd_decomposition_clear(chd_decomposition *decomposition) {
    free(decomposition->parts);
    free(decomposition->order);
    free(decomposition->storage);
    *decomposition = (chd_decomposition){0};
}
