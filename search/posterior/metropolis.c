/* Each kind of proposal keeps the target by itself, so they simply take turns. */
#include "search/posterior/metropolis.h"

#include <math.h>

/* A variable loses the neighbour `out` and gains `in`. */
typedef struct change {
    int variable, out, in;
} change;

static int degree(const chd_general_chain *chain, int v) {
    return chain->graph.neighbours[v].count;
}

static int draw_variable(chd_general_chain *chain) {
    return chd_random_below(&chain->random, chain->graph.vertices);
}

/* CHD_NO_NEIGHBOUR if it has none. */
static int draw_neighbour(chd_general_chain *chain, int v) {
    const chd_neighbours *list = &chain->graph.neighbours[v];
    return list->count ? list->items[chd_random_below(&chain->random, list->count)]
                       : CHD_NO_NEIGHBOUR;
}

static double degree_prior_change(const chd_general_chain *chain, int v, int by) {
    const double *by_degree = chain->target->by_degree + degree(chain, v);
    return by_degree[by] - by_degree[0];
}

static double sum_gains(chd_nodewise *nodewise, const change *changes, int count,
                        double (*gain)(chd_nodewise *, int, int, int)) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += gain(nodewise, changes[i].variable, changes[i].out, changes[i].in);
    }
    return sum;
}

/* Accepts with probability exp(coldness · gain + prior) · odds, where `odds` are those of proposing
 * the way back, and then changes the regressions and the score but not the graph. */
static bool accept(chd_general_chain *chain, double coldness, const change *changes, int count,
                   double prior, double odds) {
    chd_nodewise *nodewise = chain->nodewise;
    const chd_nodewise_methods *methods = nodewise->methods;
    double weight = chain->target->weight;
    double needed = (log(chd_random_unit(&chain->random) / odds) - prior) / (coldness * weight);
    if (methods->bound && sum_gains(nodewise, changes, count, methods->bound) <= needed) {
        return false;
    }
    double gain = sum_gains(nodewise, changes, count, methods->gain);
    if (!(gain > needed)) {
        return false;
    }
    for (int i = 0; i < count && !chain->status; i++) {
        chain->status =
            methods->change(nodewise, changes[i].variable, changes[i].out, changes[i].in);
    }
    chain->score += weight * gain + prior;
    chain->accepted++;
    return true;
}

static void flip_edge(chd_general_chain *chain, int u, int v) {
    chain->status = chain->status ? chain->status : chd_plain_flip(&chain->graph, u, v);
}

static void try_flip(chd_general_chain *chain, double coldness, int u, int v, bool is_joined,
                     double odds) {
    if (!chd_target_is_free(chain->target, u, v)) {
        return;
    }
    int by = is_joined ? -1 : 1, none = CHD_NO_NEIGHBOUR;
    double prior = by * chd_size_prior_step(chain->target, chain->graph.edge_count - is_joined) +
                   degree_prior_change(chain, u, by) + degree_prior_change(chain, v, by);
    change changes[] = {{u, is_joined ? v : none, is_joined ? none : v},
                        {v, is_joined ? u : none, is_joined ? none : u}};
    if (accept(chain, coldness, changes, 2, prior, odds)) {
        flip_edge(chain, u, v);
    }
}

static void flip_from_urn(chd_general_chain *chain, double coldness) {
    if (chain->urn->size) {
        chd_edge pair = chd_urn_draw(chain->urn, &chain->random);
        try_flip(chain, coldness, pair.u, pair.v, chd_plain_has(&chain->graph, pair.u, pair.v), 1);
    }
}

/* The flip leaves the neighbours of the middle variable as they are, so it is symmetric. */
static void flip_between_neighbours(chd_general_chain *chain, double coldness) {
    int middle = draw_variable(chain);
    int u = draw_neighbour(chain, middle), v = draw_neighbour(chain, middle);
    if (u != v) {
        try_flip(chain, coldness, u, v, chd_plain_has(&chain->graph, u, v), 1);
    }
}

/* Adds any pair, with probability 2/p², or deletes an edge, with probability (1/d_u + 1/d_v)/p.
 * This is what reaches every graph. */
static void add_or_delete(chd_general_chain *chain, double coldness) {
    bool deletes = chd_random_bits(&chain->random) >> 63;
    int u = draw_variable(chain), v = deletes ? draw_neighbour(chain, u) : draw_variable(chain);
    if (v != CHD_NO_NEIGHBOUR && v != u && chd_plain_has(&chain->graph, u, v) == deletes) {
        double odds = (1.0 / (degree(chain, u) + !deletes) + 1.0 / (degree(chain, v) + !deletes)) *
                      chain->graph.vertices / 2;
        try_flip(chain, coldness, u, v, deletes, deletes ? 1 / odds : odds);
    }
}

/* Moves an edge's end to one of that end's neighbours, which can often stand in for it. With many
 * rows the graphs with both edges or neither are too poor to pass through. */
static void swap_neighbour(chd_general_chain *chain, double coldness) {
    int v = draw_variable(chain), out = draw_neighbour(chain, v), none = CHD_NO_NEIGHBOUR;
    int in = out == none ? v : draw_neighbour(chain, out);
    if (in == v || chd_plain_has(&chain->graph, v, in) ||
        !chd_target_is_free(chain->target, v, out) || !chd_target_is_free(chain->target, v, in)) {
        return;
    }
    double prior = degree_prior_change(chain, out, -1) + degree_prior_change(chain, in, 1);
    change changes[] = {{v, out, in}, {out, v, none}, {in, none, v}};
    if (accept(chain, coldness, changes, 3, prior,
               degree(chain, out) / (degree(chain, in) + 1.0))) {
        flip_edge(chain, v, out);
        flip_edge(chain, v, in);
    }
}

void chd_general_chain_run(chd_general_chain *chain, double coldness, uint64_t steps) {
    static void (*const proposals[])(chd_general_chain *, double) = {
        flip_from_urn, swap_neighbour, flip_from_urn, add_or_delete,
        flip_from_urn, swap_neighbour, flip_from_urn, flip_between_neighbours};
    for (uint64_t end = chain->steps + steps; chain->steps < end && !chain->status;
         chain->steps++) {
        proposals[chain->steps % (sizeof proposals / sizeof *proposals)](chain, coldness);
    }
}

static double assign(chd_general_chain *chain, int v) {
    const chd_neighbours *list = &chain->graph.neighbours[v];
    const chd_nodewise_methods *methods = chain->nodewise->methods;
    chain->status = chain->status ? chain->status
                                  : methods->assign(chain->nodewise, v, list->items, list->count);
    return chain->status ? 0 : methods->score(chain->nodewise, v);
}

/* Returns whether there was an edge to delete. */
static bool delete_last_free_edge(chd_general_chain *chain, int v) {
    for (int i = degree(chain, v) - 1; i >= 0; i--) {
        int u = chain->graph.neighbours[v].items[i];
        if (chd_target_is_free(chain->target, u, v)) {
            flip_edge(chain, u, v);
            return true;
        }
    }
    return false;
}

/* A nearly singular regression that was reached by updates may be refused when it is fitted afresh.
 * It then loses neighbours until it is not. */
void chd_general_chain_enter(chd_general_chain *chain, chd_nodewise *nodewise) {
    const chd_target *target = chain->target;
    chain->nodewise = nodewise;
    for (bool has_changed = true; has_changed && !chain->status;) {
        has_changed = false;
        chain->score = chd_size_prior(target, chain->graph.edge_count);
        for (int v = 0; v < chain->graph.vertices; v++) {
            double term = assign(chain, v);
            chain->score += target->weight * term + target->by_degree[degree(chain, v)];
            has_changed |= isinf(term) && delete_last_free_edge(chain, v);
        }
    }
}
