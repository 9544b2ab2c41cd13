/* The elimination game (Rose, Tarjan and Lueker 1976): remove a vertex, and join its neighbours.
 * Every order of removal gives a completion, and every completion holds one that some order gives.
 * Mixed graphs need only one more rule: a discrete vertex waits for its continuous neighbours.
 *
 * Vertices that need no chord go first, since no other choice does better. What is left falls into
 * connected knots. Each is searched on its own, depth first, trying the fewest chords first. */
#include "graph/completion.h"

#include <stdlib.h>
#include <string.h>

#include "graph/bit_matrix.h"
#include "graph/decomposition.h"

enum {
    UNKNOWN = -1,
    BARRED = -2,
    WAITING = -3,
    DEAD_END_BITS = 16
};

/* One removal, and what undoes it. */
typedef struct removal {
    int vertex;
    double rank;
    size_t edges_before;
} removal;

typedef struct game {
    const chd_completion_rules *rules;
    const double *bias;
    long effort;
    chd_bit_matrix graph; /* a removed vertex keeps its row, but leaves every other */
    chd_edges edges;      /* in the order of their coming */
    bool *removed;
    int *chords; /* how many the removal of each vertex adds, or why that is not a number */
    uint16_t *set, *knot;
    int knot_size;
    removal *path;
    uint64_t *dead_ends; /* sets of removed vertices, for knots of up to 64 */
} game;

/* BARRED means that no completion makes this vertex and its neighbours a clique. */
static int count_chords(game *g, int v) {
    const chd_completion_rules *rules = g->rules;
    int size = chd_matrix_list(&g->graph, v, g->set), chords = 0;
    for (int i = 0; i < size; i++) {
        if (rules->is_discrete[v] && !rules->is_discrete[g->set[i]]) {
            return WAITING;
        }
    }
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < i; j++) {
            if (!chd_matrix_has(&g->graph, g->set[i], g->set[j])) {
                if (chd_edges_find(rules->forbidden, g->set[i], g->set[j]) >= 0) {
                    return BARRED;
                }
                chords++;
            }
        }
    }
    size = chd_insert_vertex(g->set, size, v);
    return rules->admits(rules->user, g->set, size) ? chords : BARRED;
}

static int chords_of(game *g, int v) {
    if (g->chords[v] == UNKNOWN) {
        g->chords[v] = count_chords(g, v);
    }
    return g->chords[v];
}

static chd_status remove_vertex(game *g, int v) {
    int size = chd_matrix_list(&g->graph, v, g->set);
    size_t before = g->edges.count;
    g->removed[v] = true;
    for (int i = 0; i < size; i++) {
        chd_matrix_put(&g->graph, g->set[i], v, false);
        g->chords[g->set[i]] = UNKNOWN;
        for (int j = 0; j < i; j++) {
            if (!chd_matrix_has(&g->graph, g->set[i], g->set[j])) {
                chd_matrix_join(&g->graph, g->set[i], g->set[j], true);
                if (chd_edges_add(&g->edges, g->set[i], g->set[j])) {
                    return CHD_ERROR_MEMORY;
                }
            }
        }
    }
    for (size_t e = before; e < g->edges.count; e++) {
        size = chd_matrix_list_common(&g->graph, g->edges.items[e].u, g->edges.items[e].v, g->set);
        for (int i = 0; i < size; i++) {
            g->chords[g->set[i]] = UNKNOWN;
        }
    }
    return CHD_OK;
}

static void restore_vertex(game *g, const removal *step) {
    for (; g->edges.count > step->edges_before; g->edges.count--) {
        chd_edge chord = g->edges.items[g->edges.count - 1];
        chd_matrix_join(&g->graph, chord.u, chord.v, false);
    }
    int size = chd_matrix_list(&g->graph, step->vertex, g->set);
    for (int i = 0; i < size; i++) {
        chd_matrix_put(&g->graph, g->set[i], step->vertex, true);
    }
    g->removed[step->vertex] = false;
    for (int i = 0; i < g->knot_size; i++) {
        g->chords[g->knot[i]] = UNKNOWN;
    }
}

/* Moves `step` on to the next best vertex of the knot; false if there is none. */
static bool choose_next(game *g, removal *step) {
    removal best = {.vertex = -1, .edges_before = g->edges.count};
    for (int i = 0; i < g->knot_size && step->rank >= 0; i++) {
        int v = g->knot[i], chords = g->removed[v] ? BARRED : chords_of(g, v);
        if (chords < 0) {
            continue;
        }
        /* A negative rank marks a removal that is as good as any, so it has no next best. */
        double rank = chords == 0 ? -1 : chords + g->bias[v];
        bool is_later =
            step->vertex < 0 || rank > step->rank || (rank == step->rank && v > step->vertex);
        if (is_later && (best.vertex < 0 || rank < best.rank)) {
            best.vertex = v;
            best.rank = rank;
        }
    }
    *step = best;
    return best.vertex >= 0;
}

/* The graph that is left depends on which vertices have gone, not on their order. */
static bool meet_dead_end(game *g, bool record) {
    if (g->knot_size > 64) {
        return false;
    }
    uint64_t key = 0;
    for (int i = 0; i < g->knot_size; i++) {
        key |= (uint64_t)!g->removed[g->knot[i]] << i;
    }
    uint64_t *slot = &g->dead_ends[key * 0x9e3779b97f4a7c15U >> (64 - DEAD_END_BITS)];
    if (record) {
        *slot = key;
    }
    return *slot == key;
}

static chd_status untie_knot(game *g, chd_verdict *verdict) {
    memset(g->dead_ends, 0, sizeof *g->dead_ends << DEAD_END_BITS);
    g->path[0] = (removal){.vertex = -1};
    for (int depth = 0; depth < g->knot_size;) {
        if (!meet_dead_end(g, false) && choose_next(g, &g->path[depth])) {
            if (remove_vertex(g, g->path[depth].vertex)) {
                return CHD_ERROR_MEMORY;
            }
            g->path[++depth] = (removal){.vertex = -1};
        } else if (depth == 0 || g->effort-- <= 0) {
            *verdict = depth == 0 ? CHD_IMPOSSIBLE : CHD_NONE_FOUND;
            break;
        } else {
            meet_dead_end(g, true);
            restore_vertex(g, &g->path[--depth]);
        }
    }
    return CHD_OK;
}

static int compare_vertices(const void *left, const void *right) {
    return *(const uint16_t *)left - *(const uint16_t *)right;
}

static void gather_knot(game *g, int first) {
    g->knot[0] = (uint16_t)first;
    g->knot_size = 1;
    g->removed[first] = true; /* for now it means "gathered" */
    for (int head = 0; head < g->knot_size; head++) {
        int size = chd_matrix_list(&g->graph, g->knot[head], g->set);
        for (int i = 0; i < size; i++) {
            if (!g->removed[g->set[i]]) {
                g->removed[g->set[i]] = true;
                g->knot[g->knot_size++] = g->set[i];
            }
        }
    }
    for (int i = 0; i < g->knot_size; i++) {
        g->removed[g->knot[i]] = false;
    }
    qsort(g->knot, g->knot_size, sizeof *g->knot, compare_vertices);
}

static chd_status play(game *g, chd_verdict *verdict) {
    int vertices = g->rules->vertices;
    chd_status status = CHD_OK;
    for (int v = 0; v < vertices; v++) {
        g->chords[v] = UNKNOWN;
    }
    for (bool again = true; again;) {
        again = false;
        for (int v = 0; v < vertices && !status; v++) {
            if (!g->removed[v] && chords_of(g, v) == 0) {
                status = remove_vertex(g, v);
                again = true;
            }
        }
    }
    for (int v = 0; v < vertices && !status && *verdict == CHD_COMPLETED; v++) {
        if (!g->removed[v]) {
            gather_knot(g, v);
            status = untie_knot(g, verdict);
        }
    }
    return status;
}

chd_status chd_complete(const chd_completion_rules *rules, const chd_edges *edges,
                        const double *bias, long effort, chd_completion *completion) {
    size_t room = (size_t)rules->vertices + 1;
    game g = {
        .rules = rules,
        .bias = bias,
        .effort = effort,
        .removed = calloc(room, sizeof *g.removed),
        .chords = calloc(room, sizeof *g.chords),
        .set = calloc(room, sizeof *g.set),
        .knot = calloc(room, sizeof *g.knot),
        .path = calloc(room, sizeof *g.path),
        .dead_ends = malloc(sizeof *g.dead_ends << DEAD_END_BITS),
    };
    chd_verdict verdict = CHD_COMPLETED;
    chd_status status = CHD_ERROR_MEMORY;
    if (g.removed && g.chords && g.set && g.knot && g.path && g.dead_ends &&
        !chd_edges_append(&g.edges, edges) && !chd_matrix_init(&g.graph, rules->vertices, edges)) {
        status = play(&g, &verdict);
    }
    chd_edges_sort(&g.edges);
    *completion = (chd_completion){verdict, g.edges, g.knot, g.knot_size};
    chd_matrix_clear(&g.graph);
    free(g.removed);
    free(g.chords);
    free(g.set);
    free(g.path);
    free(g.dead_ends);
    return status;
}

void chd_completion_clear(chd_completion *completion) {
    chd_edges_clear(&completion->edges);
    free(completion->knot);
    *completion = (chd_completion){0};
}

/* An edge can go when its common neighbours are complete and, if both its ends are discrete, are
 * all discrete too. */
static bool is_spare(const chd_bit_matrix *graph, const bool *is_discrete, chd_edge edge,
                     uint16_t *common) {
    int size = chd_matrix_list_common(graph, edge.u, edge.v, common);
    for (int i = 0; i < size; i++) {
        if (is_discrete[edge.u] && is_discrete[edge.v] && !is_discrete[common[i]]) {
            return false;
        }
        for (int j = 0; j < i; j++) {
            if (!chd_matrix_has(graph, common[i], common[j])) {
                return false;
            }
        }
    }
    return true;
}

chd_status chd_drop_spare_chords(const chd_completion_rules *rules, const chd_edges *edges,
                                 chd_edges *completed) {
    chd_bit_matrix graph = {0};
    uint16_t *common = calloc((size_t)rules->vertices + 1, sizeof *common);
    chd_status status =
        common ? chd_matrix_init(&graph, rules->vertices, completed) : CHD_ERROR_MEMORY;
    for (size_t before = 0; !status && completed->count != before;) {
        before = completed->count;
        completed->count = 0;
        for (size_t i = 0; i < before; i++) {
            chd_edge edge = completed->items[i];
            if (chd_edges_find(edges, edge.u, edge.v) < 0 &&
                is_spare(&graph, rules->is_discrete, edge, common)) {
                chd_matrix_join(&graph, edge.u, edge.v, false);
            } else {
                completed->items[completed->count++] = edge;
            }
        }
    }
    chd_matrix_clear(&graph);
    free(common);
    return status;
}
