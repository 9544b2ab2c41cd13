/* The elimination game (Rose, Tarjan and Lueker 1976): remove a vertex, and join its neighbours.
 * Every order of removal gives a completion, and every completion holds one that some order gives.
 * Mixed graphs need only one more rule: a discrete vertex waits for its continuous neighbours.
 *
 * Vertices that need no chord go first, since no other choice does better. What is left falls into
 * connected knots. Each is searched on its own, depth first, trying the fewest chords first. */
#include "graph/completion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "graph/bit_matrix.h"
#include "graph/decomposition.h"

enum {
    DEAD_END_BITS = 16
};

/* What removing a vertex would do. All zeros until it is needed, and again once it is stale. */
typedef struct prospect {
    bool is_counted, is_tested;
    bool must_wait, is_allowed;
    int chords;
} prospect;

/* One removal, and what undoes it. */
typedef struct removal {
    int vertex;
    double rank;
    size_t edges_before;
} removal;

typedef struct game {
    const chd_completion_rules *rules;
    const double *bias;
    long effort, spent;   /* on the present knot */
    chd_bit_matrix graph; /* a removed vertex keeps its row, but leaves every other */
    chd_edges edges;      /* in the order of their coming */
    bool *removed;
    prospect *prospects;
    uint16_t *set, *knot;
    int knot_size;
    removal *path;
    uint64_t *dead_ends; /* sets of removed vertices, for knots of up to 64 */
} game;

static const prospect *count_chords(game *g, int v) {
    prospect *p = &g->prospects[v];
    if (!p->is_counted) {
        const bool *is_discrete = g->rules->is_discrete;
        int size = chd_matrix_list(&g->graph, v, g->set);
        size_t missing = 0;
        for (int i = 0; i < size; i++) {
            p->must_wait |= is_discrete[v] && !is_discrete[g->set[i]];
            missing += size - 1 - chd_matrix_count_common(&g->graph, v, g->set[i]);
        }
        p->chords = (int)(missing / 2);
        p->is_counted = true;
        g->spent += size;
    }
    return p;
}

static bool has_forbidden_pair(const chd_edges *forbidden, const uint16_t *set, int size) {
    for (int i = 0; i < size && forbidden->count > 0; i++) {
        for (int j = 0; j < i; j++) {
            if (chd_edges_find(forbidden, set[i], set[j]) >= 0) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the vertex and its neighbours may be a clique. This is the costly question. */
static bool is_allowed(game *g, int v) {
    prospect *p = &g->prospects[v];
    if (!p->is_tested) {
        int size = chd_insert_vertex(g->set, chd_matrix_list(&g->graph, v, g->set), v);
        p->is_allowed = g->rules->admits(g->rules->user, g->set, size) &&
                        !has_forbidden_pair(g->rules->forbidden, g->set, size);
        p->is_tested = true;
    }
    return p->is_allowed;
}

/* A removal changes the prospects of the vertex's neighbours, and of those next to both ends of a
 * chord. */
static void forget_prospects(game *g, int u, int v) {
    int size = chd_matrix_list_common(&g->graph, u, v, g->set);
    for (int i = 0; i < size; i++) {
        g->prospects[g->set[i]] = (prospect){0};
    }
}

static chd_status remove_vertex(game *g, int v) {
    size_t before = g->edges.count;
    int size = chd_matrix_list(&g->graph, v, g->set);
    for (int i = 0; i < size; i++) {
        chd_matrix_put(&g->graph, g->set[i], v, false);
        for (int j = 0; j < i; j++) {
            if (!chd_matrix_has(&g->graph, g->set[i], g->set[j])) {
                chd_matrix_join(&g->graph, g->set[i], g->set[j], true);
                if (chd_edges_add(&g->edges, g->set[i], g->set[j])) {
                    return CHD_ERROR_MEMORY;
                }
            }
        }
    }
    g->removed[v] = true;
    forget_prospects(g, v, v);
    for (size_t e = before; e < g->edges.count; e++) {
        forget_prospects(g, g->edges.items[e].u, g->edges.items[e].v);
    }
    return CHD_OK;
}

static void restore_vertex(game *g, const removal *step) {
    for (; g->edges.count > step->edges_before; g->edges.count--) {
        chd_edge chord = g->edges.items[g->edges.count - 1];
        chd_matrix_join(&g->graph, chord.u, chord.v, false);
        forget_prospects(g, chord.u, chord.v);
    }
    int size = chd_matrix_list(&g->graph, step->vertex, g->set);
    for (int i = 0; i < size; i++) {
        chd_matrix_put(&g->graph, g->set[i], step->vertex, true);
    }
    g->removed[step->vertex] = false;
    forget_prospects(g, step->vertex, step->vertex);
}

/* Moves `step` on to the next best vertex of the knot; false if there is none. A removal that needs
 * no chord is as good as any, so it is the only one tried. */
static bool choose_next(game *g, removal *step) {
    removal best = {.vertex = -1, .rank = INFINITY, .edges_before = g->edges.count};
    for (int i = 0; i < g->knot_size; i++) {
        int v = g->knot[i];
        if (g->removed[v] || count_chords(g, v)->must_wait) {
            continue;
        }
        if (g->prospects[v].chords == 0) {
            best.vertex = step->vertex < 0 && is_allowed(g, v) ? v : -1;
            break;
        }
        double rank = g->prospects[v].chords + g->bias[v];
        bool is_later =
            step->vertex < 0 || rank > step->rank || (rank == step->rank && v > step->vertex);
        if (is_later && rank < best.rank && is_allowed(g, v)) {
            best.vertex = v;
            best.rank = rank;
        }
    }
    g->spent += g->knot_size;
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
    g->spent = 0;
    g->path[0] = (removal){.vertex = -1};
    for (int depth = 0; depth < g->knot_size;) {
        if (!meet_dead_end(g, false) && choose_next(g, &g->path[depth])) {
            if (remove_vertex(g, g->path[depth].vertex)) {
                return CHD_ERROR_MEMORY;
            }
            g->path[++depth] = (removal){.vertex = -1};
        } else if (depth == 0 || g->spent > g->effort) {
            *verdict = depth == 0 ? CHD_IMPOSSIBLE : CHD_NONE_FOUND;
            break;
        } else {
            meet_dead_end(g, true);
            restore_vertex(g, &g->path[--depth]);
        }
    }
    return CHD_OK;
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
    qsort(g->knot, g->knot_size, sizeof *g->knot, chd_compare_vertices);
}

static chd_status play(game *g, chd_verdict *verdict) {
    int vertices = g->rules->vertices;
    chd_status status = CHD_OK;
    for (bool again = true; again;) {
        again = false;
        for (int v = 0; v < vertices && !status; v++) {
            if (!g->removed[v] && count_chords(g, v)->chords == 0 && !g->prospects[v].must_wait &&
                is_allowed(g, v)) {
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
        .prospects = calloc(room, sizeof *g.prospects),
        .set = calloc(room, sizeof *g.set),
        .knot = calloc(room, sizeof *g.knot),
        .path = calloc(room, sizeof *g.path),
        .dead_ends = malloc(sizeof *g.dead_ends << DEAD_END_BITS),
    };
    chd_verdict verdict = CHD_COMPLETED;
    chd_status status = CHD_ERROR_MEMORY;
    if (g.removed && g.prospects && g.set && g.knot && g.path && g.dead_ends &&
        !chd_edges_append(&g.edges, edges) && !chd_matrix_init(&g.graph, rules->vertices, edges)) {
        status = play(&g, &verdict);
    }
    chd_edges_sort(&g.edges);
    *completion = (chd_completion){verdict, g.edges, g.knot, g.knot_size};
    chd_matrix_clear(&g.graph);
    free(g.removed);
    free(g.prospects);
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
