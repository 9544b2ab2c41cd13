#include "model/general/table_likelihood.h"

#include <math.h>
#include <stdlib.h>

#include "model/general/entropy_charge.h"
#include "model/general/loglinear.h"
#include "scoring/formula.h"

static const chd_table_score out_of_reach = {NAN, NAN, NAN};

static void accumulate(chd_table_score *sum, chd_table_score term, double sign) {
    sum->score += sign * term.score;
    sum->log_likelihood += sign * term.log_likelihood;
    sum->parameters += sign * term.parameters;
}

static chd_status make_room(chd_table_fitter *fitter, int size) {
    if (size <= fitter->largest_set) {
        return CHD_OK;
    }
    chd_evaluator_free(fitter->evaluator);
    chd_status status = chd_evaluator_new(fitter->request->scorer, size, &fitter->evaluator);
    fitter->largest_set = status ? 0 : size;
    return status;
}

chd_status chd_table_fitter_init(chd_table_fitter *fitter, const chd_fit_request *request) {
    const chd_statistics *statistics = chd_scorer_statistics(request->scorer);
    int count = chd_statistics_variables(statistics);
    *fitter = (chd_table_fitter){request, statistics, .margins = {.statistics = statistics},
                                 .singles = calloc((size_t)count, sizeof(double))};
    chd_status status =
        fitter->singles ? make_room(fitter, CHD_MAX_LOGLINEAR_CLIQUE) : CHD_ERROR_MEMORY;
    for (int v = 0; v < count && !status; v++) {
        fitter->singles[v] = chd_set_log_likelihood(fitter->evaluator, &(uint16_t){(uint16_t)v}, 1);
    }
    return status;
}

void chd_table_fitter_clear(chd_table_fitter *fitter) {
    chd_evaluator_free(fitter->evaluator);
    chd_margins_clear(&fitter->margins);
    free(fitter->singles);
}

static chd_status score_complete(chd_table_fitter *fitter, const uint16_t *set, int size,
                                 chd_table_score *score) {
    chd_status status = make_room(fitter, size);
    if (!status) {
        fitter->work += 2000 + fmin(chd_statistics_n(fitter->statistics), 1e5) * size / 4;
        *score = (chd_table_score){chd_set_score(fitter->evaluator, set, size),
                                   chd_set_log_likelihood(fitter->evaluator, set, size),
                                   chd_set_parameters(fitter->evaluator, set, size)};
    }
    return status;
}

typedef struct keyed {
    float key; /* rounded, so that the order of a sum cannot decide */
    int place;
} keyed;

static int compare_keyed(const void *left, const void *right) {
    const keyed *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->place - b->place;
}

/* The cover, and so what is within reach, follows the order of the vertices. They are put in the
 * order of their entropies, which the order of the columns does not change. */
static chd_status scale_in_order(chd_table_fitter *fitter, const uint16_t *variables, int size,
                                 const chd_edges *edges, chd_loglinear_fit *fit) {
    keyed *order = calloc((size_t)size + 1, sizeof *order);
    uint16_t *sorted = calloc(2 * (size_t)size + 1, sizeof *sorted);
    chd_edges renamed = {0};
    chd_status status = order && sorted ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        uint16_t *places = sorted + size;
        for (int i = 0; i < size; i++) {
            order[i] = (keyed){(float)fitter->singles[variables[i]], i};
        }
        qsort(order, (size_t)size, sizeof *order, compare_keyed);
        for (int i = 0; i < size; i++) {
            sorted[i] = variables[order[i].place];
            places[order[i].place] = (uint16_t)i;
        }
        for (size_t i = 0; i < edges->count && !status; i++) {
            status = chd_edges_add(&renamed, places[edges->items[i].u], places[edges->items[i].v]);
        }
        chd_edges_sort(&renamed);
    }
    status = status ? status
                    : chd_fit_loglinear(&fitter->margins, sorted, size, &renamed,
                                        fitter->request->timer, fitter->request->worker, fit);
    chd_edges_clear(&renamed);
    free(order);
    free(sorted);
    return status;
}

static chd_status score_incomplete(chd_table_fitter *fitter, const chd_adjacency *graph,
                                   const uint16_t *places, const uint16_t *variables, int size,
                                   chd_table_score *score) {
    *score = out_of_reach;
    for (int i = 0; i < size; i++) {
        if (!chd_statistics_levels(fitter->statistics, variables[i])) {
            return CHD_OK;
        }
    }
    const chd_scorer *scorer = fitter->request->scorer;
    chd_edges within = {0};
    chd_loglinear_fit fit = {NAN, NAN, 0};
    chd_status status = chd_induced_edges(graph, places, size, &within);
    status = status ? status : scale_in_order(fitter, variables, size, &within, &fit);
    double charge = scorer->cost * fit.parameters;
    if (!status && !isnan(charge) && scorer->formula == &chd_entropy_formula) {
        status = chd_entropy_charge(fitter->evaluator, variables, size, &within, &charge);
        fitter->work +=
            (double)within.count * (2000 + fmin(chd_statistics_n(fitter->statistics), 1e5));
    }
    chd_edges_clear(&within);
    fitter->work += fit.work;
    *score = (chd_table_score){fit.log_likelihood - charge, fit.log_likelihood, fit.parameters};
    return status;
}

/* Of a set of the graph's vertices. `names` gives the variable of each, or is NULL if that is the
 * vertex itself. */
static chd_status score_set(chd_table_fitter *fitter, const chd_adjacency *graph,
                            const uint16_t *names, const uint16_t *set, int size,
                            chd_table_score *score) {
    uint16_t *variables = calloc((size_t)size + 1, sizeof *variables);
    if (!variables) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < size; i++) {
        variables[i] = names ? names[set[i]] : set[i];
    }
    size -= size && variables[size - 1] == chd_statistics_variables(fitter->statistics);
    chd_status status = chd_is_complete(graph, set, size)
                            ? score_complete(fitter, variables, size, score)
                            : score_incomplete(fitter, graph, set, variables, size, score);
    free(variables);
    return status;
}

static chd_status split_and_score(chd_table_fitter *fitter, const uint16_t *names, int vertices,
                                  const chd_edges *edges, chd_split_graph *split) {
    chd_status status = chd_adjacency_init(&split->graph, vertices, edges);
    status = status ? status : chd_prime_components(&split->graph, &split->primes);
    split->scores = calloc((size_t)split->primes.count + 1, sizeof *split->scores);
    split->works = calloc((size_t)split->primes.count + 1, sizeof *split->works);
    status = status || (split->scores && split->works) ? status : CHD_ERROR_MEMORY;
    for (int i = 0; !status && i < split->primes.count && isfinite(split->total.score); i++) {
        const chd_part *part = &split->primes.parts[i];
        chd_table_score *score = &split->scores[i], shared = {0};
        double before = fitter->work;
        status = score_set(fitter, &split->graph, names, part->clique, part->clique_size, score);
        if (!status && isfinite(score->score)) {
            status = score_set(fitter, &split->graph, names, part->separator, part->separator_size,
                               &shared);
        }
        accumulate(score, shared, isfinite(shared.score) ? -1 : 1);
        accumulate(&split->total, *score, 1);
        split->works[i] = fitter->work - before;
    }
    return status;
}

chd_status chd_score_table_graph(chd_table_fitter *fitter, const chd_edges *edges,
                                 chd_split_graph *split) {
    *split = (chd_split_graph){0};
    int count = chd_statistics_variables(fitter->statistics);
    bool is_mixed = chd_statistics_kind(fitter->statistics) == CHD_MIXED;
    chd_edges anchored = {0};
    chd_status status = chd_edges_append(&anchored, edges);
    for (int v = 0; is_mixed && v < count && !status; v++) {
        status = chd_statistics_levels(fitter->statistics, v) ? chd_edges_add(&anchored, v, count)
                                                              : CHD_OK;
    }
    status = status ? status : split_and_score(fitter, NULL, count + is_mixed, &anchored, split);
    chd_edges_clear(&anchored);
    return status;
}

void chd_split_graph_clear(chd_split_graph *split) {
    chd_adjacency_clear(&split->graph);
    chd_decomposition_clear(&split->primes);
    free(split->scores);
    free(split->works);
}

/* Lists the union of the components that hold an edge, which are a subtree, and sums their scores
 * and work. Returns the first of them. */
static const chd_part *gather_holders(const chd_split_graph *split, chd_edge edge, uint16_t *set,
                                      int *size, chd_table_score *sum, double *work) {
    const chd_part *first = NULL;
    for (int i = 0; i < split->primes.count; i++) {
        const chd_part *part = &split->primes.parts[i];
        if (chd_set_holds(part->clique, part->clique_size, edge.u) &&
            chd_set_holds(part->clique, part->clique_size, edge.v)) {
            for (int j = 0; j < part->clique_size; j++) {
                if (!first ||
                    !chd_set_holds(part->separator, part->separator_size, part->clique[j])) {
                    *size = chd_insert_vertex(set, *size, part->clique[j]);
                }
            }
            first = first ? first : part;
            accumulate(sum, split->scores[i], 1);
            *work += split->works[i];
        }
    }
    return first;
}

static chd_status score_without(chd_table_fitter *fitter, const chd_adjacency *graph,
                                const uint16_t *set, int size, chd_edge edge,
                                chd_table_score *score) {
    chd_edge local = {0};
    for (int i = 0; i < size; i++) {
        local.u = set[i] == edge.u ? (uint16_t)i : local.u;
        local.v = set[i] == edge.v ? (uint16_t)i : local.v;
    }
    chd_edges within = {0};
    chd_split_graph rest = {0};
    chd_status status = chd_induced_edges(graph, set, size, &within);
    status = status ? status : chd_edges_toggle(&within, &local, 1);
    status = status ? status : split_and_score(fitter, set, size, &within, &rest);
    *score = isfinite(rest.total.score) ? rest.total : out_of_reach;
    chd_split_graph_clear(&rest);
    chd_edges_clear(&within);
    return status;
}

chd_status chd_table_edge_loss(chd_table_fitter *fitter, const chd_split_graph *split,
                               chd_edge edge, double max_work, chd_table_score *loss) {
    uint16_t *set = calloc((size_t)split->graph.vertices, sizeof *set);
    if (!set) {
        return CHD_ERROR_MEMORY;
    }
    int size = 0;
    double work = 0;
    chd_table_score shared = {0}, rest = out_of_reach;
    *loss = (chd_table_score){0};
    const chd_part *first = gather_holders(split, edge, set, &size, loss, &work);
    chd_status status = CHD_OK;
    if (first && work <= max_work) {
        status = score_set(fitter, &split->graph, NULL, first->separator, first->separator_size,
                           &shared);
        status = status ? status : score_without(fitter, &split->graph, set, size, edge, &rest);
    }
    accumulate(loss, shared, 1);
    accumulate(loss, rest, -1);
    free(set);
    return status;
}
