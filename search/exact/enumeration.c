/* Graphs grow by one vertex at a time, with every set of earlier neighbours. The first vertices of
 * an allowed graph form an allowed graph themselves, so a branch ends at its first fault. */
#include "search/exact/enumeration.h"

#include <math.h>

#include "search/exact/subsets.h"

enum {
    MAX = CHD_ENUMERATION_MAX_VARIABLES
};

/* A graph is its adjacency matrix, with the neighbours of v in byte v. */
typedef struct enumeration {
    chd_subsets subsets;
    uint64_t complete[1 << MAX]; /* the graph that joins all pairs in a set */
    chd_graph_visitor *visit;
    void *user;
} enumeration;

static uint32_t neighbours(uint64_t graph, int v) {
    return (uint32_t)(graph >> 8 * v & 0xff);
}

/* Takes away vertices whose neighbours are complete: a perfect ordering, backwards. Returns −∞ if
 * the graph is not allowed. */
static double score_graph(const enumeration *e, uint64_t graph, int vertices) {
    const double *values = e->subsets.values;
    double score = 0;
    uint32_t left = (1U << vertices) - 1;
    for (uint32_t untried = left; untried;) {
        int v = 31 - __builtin_clz(untried);
        uint32_t parents = neighbours(graph, v) & left;
        untried ^= 1U << v;
        if (!(e->complete[parents] & ~graph) && chd_may_have_parents(&e->subsets, v, parents)) {
            if (values[parents | 1U << v] == -INFINITY) {
                return -INFINITY;
            }
            score += values[parents | 1U << v] - values[parents];
            left ^= 1U << v;
            untried |= parents;
        }
    }
    return left ? -INFINITY : score;
}

static chd_status report(const enumeration *e, uint64_t graph, double score) {
    chd_edge items[MAX * (MAX - 1) / 2];
    chd_edges edges = {.items = items};
    const uint64_t above_diagonal = 0x0080c0e0f0f8fcfeU;
    for (graph &= above_diagonal; graph; graph &= graph - 1) {
        int bit = __builtin_ctzll(graph);
        items[edges.count++] = (chd_edge){(uint16_t)(bit / 8), (uint16_t)(bit % 8)};
    }
    return e->visit(e->user, &edges, score);
}

static chd_status grow(const enumeration *e, uint64_t graph, int v) {
    const chd_subsets *subsets = &e->subsets;
    uint32_t earlier = (1U << v) - 1, required = subsets->required[v] & earlier;
    chd_status status = CHD_OK;
    for (uint32_t set = 0; set <= earlier && !status; set++) {
        if ((required & ~set) || (subsets->forbidden[v] & set)) {
            continue;
        }
        uint64_t grown = graph | (e->complete[set | 1U << v] ^ e->complete[set]);
        double score = score_graph(e, grown, v + 1);
        if (score > -INFINITY) {
            status = v + 1 < subsets->variables ? grow(e, grown, v + 1) : report(e, grown, score);
        }
    }
    return status;
}

chd_status chd_enumerate_graphs(const chd_problem *problem, chd_graph_visitor *visit, void *user) {
    if (chd_statistics_variables(chd_scorer_statistics(problem->scorer)) > MAX) {
        return CHD_ERROR_LIMIT;
    }
    enumeration e = {.visit = visit, .user = user};
    for (uint32_t set = 0; set < 1U << MAX; set++) {
        for (int v = 0; v < MAX; v++) {
            e.complete[set] |= set >> v & 1 ? (uint64_t)(set ^ 1U << v) << 8 * v : 0;
        }
    }
    chd_evaluator *evaluator = NULL;
    chd_status status = chd_subsets_init(&e.subsets, problem, 0);
    if (!status) {
        status = chd_evaluator_new(problem->scorer, MAX, &evaluator);
    }
    while (!status && !chd_subsets_are_filled(&e.subsets)) {
        chd_subsets_fill_next(&e.subsets, evaluator);
    }
    if (!status) {
        status = grow(&e, 0, 0);
    }
    chd_evaluator_free(evaluator);
    chd_subsets_clear(&e.subsets);
    return status;
}
