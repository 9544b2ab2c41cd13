#include "model/fit/completions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "data/name_list.h"
#include "graph/completion.h"
#include "graph/obstruction.h"

enum {
    ATTEMPTS = 2 * CHD_MAX_COMPLETIONS,
    EFFORT = 300000,
    LAST_EFFORT = 30000000 /* about a second */
};

typedef struct completer {
    chd_reporter *reporter;
    chd_setup *setup;
    const chd_edges *edges;
    chd_completion_rules rules;
    chd_completions *found;
    double *bias;
    unsigned tests;
    chd_status error; /* once set, every set is refused and no verdict counts */
} completer;

static bool admits(void *user, const uint16_t *set, int size) {
    completer *c = user;
    if (!c->error && ++c->tests % 1024 == 0 && !chd_progress(c->reporter, "completing", NAN, NAN)) {
        c->error = CHD_FAIL(c->reporter, CHD_ERROR_CANCELLED,
                            "stopped while looking for a decomposable graph with the stated edges");
    }
    if (c->error || size > c->setup->max_clique) {
        return false;
    }
    c->error = chd_setup_reserve(c->setup, size);
    return !c->error && chd_set_score(c->setup->evaluator, set, size) > -INFINITY;
}

/* The score of a chordal graph; −∞ if it has a forbidden edge, or a clique that is refused. */
static chd_status score_if_allowed(completer *c, const chd_edges *graph, double *score) {
    *score = -INFINITY;
    for (size_t i = 0; i < graph->count; i++) {
        if (chd_edges_find(&c->setup->given->forbidden, graph->items[i].u, graph->items[i].v) >=
            0) {
            return CHD_OK;
        }
    }
    chd_decomposition decomposition;
    chd_status status = chd_decompose(c->rules.vertices, graph, &decomposition);
    int largest = chd_largest_clique(&decomposition);
    if (!status && largest <= c->setup->max_clique) {
        status = chd_setup_reserve(c->setup, largest);
        *score = status ? -INFINITY : chd_graph_score(c->setup, &decomposition, graph->count);
    }
    chd_decomposition_clear(&decomposition);
    return status;
}

static bool is_known(const chd_completions *found, const chd_edges *graph) {
    for (size_t i = 0; i < found->count; i++) {
        if (found->graphs[i].count == graph->count &&
            memcmp(found->graphs[i].items, graph->items, graph->count * sizeof(chd_edge)) == 0) {
            return true;
        }
    }
    return false;
}

/* Takes the edges out of `graph` if they are worth keeping. There must be room for one more. */
static chd_status keep(completer *c, chd_edges *graph) {
    chd_completions *found = c->found;
    double score = -INFINITY;
    chd_status status = chd_drop_spare_chords(&c->rules, c->edges, graph);
    if (!status && !is_known(found, graph)) {
        status = score_if_allowed(c, graph, &score);
    }
    if (score > -INFINITY) {
        size_t place = found->count++;
        for (; place > 0 && found->scores[place - 1] < score; place--) {
            found->graphs[place] = found->graphs[place - 1];
            found->scores[place] = found->scores[place - 1];
        }
        found->graphs[place] = *graph;
        found->scores[place] = score;
        *graph = (chd_edges){0};
    }
    return status;
}

/* igraph's triangulation knows nothing of the rules, but often obeys them. On a large tangle it has
 * many times the chords it needs, and is not worth thinning. */
static chd_status try_igraph(completer *c) {
    if (chd_statistics_kind(c->setup->statistics) == CHD_MIXED) {
        return CHD_OK;
    }
    chd_edges graph;
    chd_status status = chd_triangulate(c->rules.vertices, c->edges, &graph);
    if (!status && graph.count <= 2 * c->edges->count) {
        status = keep(c, &graph);
    }
    chd_edges_clear(&graph);
    return status;
}

static chd_status explain_failure(const completer *c, const chd_completion *failure) {
    const chd_setup *setup = c->setup;
    const char *knot = CHD_NAMES(setup->data, failure->knot, failure->knot_size, ", ");
    chd_text *obstacles = CHD_SHORT_TEXT;
    if (setup->given->forbidden.count > 0) {
        chd_text_add(obstacles, "a forbidden edge");
    }
    if (setup->max_clique < failure->knot_size) {
        chd_text_add(obstacles, "%sa clique of more than %d variables",
                     obstacles->length ? " or " : "", setup->max_clique);
    }
    if (setup->settings.limit_sets || chd_statistics_kind(setup->statistics) != CHD_DISCRETE ||
        obstacles->length == 0) {
        chd_text_add(obstacles, "%sa clique that the data cannot support",
                     obstacles->length ? " or " : "");
    }
    if (failure->verdict == CHD_IMPOSSIBLE) {
        return CHD_FAIL(c->reporter, CHD_ERROR_GRAPH,
                        "%s. This is a contradiction: every way to add chords among %s needs %s; "
                        "leave out one of their edges, or relax the constraints",
                        c->reporter->message, knot, obstacles->bytes);
    }
    return CHD_FAIL(c->reporter, CHD_ERROR_LIMIT,
                    "%s. No way was found to add chords among %s without %s, though there may be "
                    "one; state the chords yourself, try another --seed, or relax the constraints",
                    c->reporter->message, knot, obstacles->bytes);
}

/* Each attempt strays further from the order of fewest chords. */
static chd_status try_elimination(completer *c, int attempt) {
    chd_random random = chd_random_stream(c->setup->given->seed, attempt);
    for (int v = 0; v < c->rules.vertices; v++) {
        c->bias[v] = (1 + attempt / 4.0) * chd_random_unit(&random);
    }
    bool is_last_try = attempt == ATTEMPTS - 1 && c->found->count == 0;
    chd_completion completion;
    chd_status status =
        chd_complete(&c->rules, c->edges, c->bias, is_last_try ? LAST_EFFORT : EFFORT, &completion);
    status = status ? status : c->error;
    if (!status && completion.verdict == CHD_COMPLETED) {
        status = keep(c, &completion.edges);
    }
    if (!status && c->found->count == 0 && (completion.verdict == CHD_IMPOSSIBLE || is_last_try)) {
        status = explain_failure(c, &completion);
    }
    chd_completion_clear(&completion);
    return status;
}

chd_status chd_find_completions(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                                chd_completions *completions) {
    *completions = (chd_completions){0};
    completer c = {.reporter = reporter, .setup = setup, .edges = edges, .found = completions};
    c.rules = (chd_completion_rules){setup->data->count, &setup->given->forbidden,
                                     setup->is_discrete, admits, &c};
    c.bias = calloc(setup->data->count, sizeof *c.bias);
    chd_status status = c.bias ? try_igraph(&c) : CHD_ERROR_MEMORY;
    for (int i = 0; i < ATTEMPTS && completions->count < CHD_MAX_COMPLETIONS && !status; i++) {
        status = try_elimination(&c, i);
    }
    free(c.bias);
    return status;
}

void chd_completions_clear(chd_completions *completions) {
    for (size_t i = 0; i < completions->count; i++) {
        chd_edges_clear(&completions->graphs[i]);
    }
    *completions = (chd_completions){0};
}

static chd_status gather_first_edges(chd_reporter *reporter, const chd_setup *setup,
                                     chd_edges *edges) {
    chd_status status = chd_edges_append(edges, &setup->given->start);
    size_t stated = edges->count;
    if (!status) {
        status = chd_check_not_forbidden(reporter, setup, edges, "the starting graph");
    }
    if (!status) {
        status = chd_edges_append(edges, &setup->given->required);
        chd_edges_sort(edges);
    }
    if (!status && stated > 0 && edges->count > stated) {
        chd_note(reporter, "the starting graph lacks %zu of the required edges, and gains them",
                 edges->count - stated);
    }
    return status;
}

chd_status chd_find_starts(chd_reporter *reporter, chd_setup *setup, chd_completions *starts) {
    *starts = (chd_completions){0};
    chd_edges edges = {0};
    chd_status status = gather_first_edges(reporter, setup, &edges);
    const char *subject = edges.count > setup->given->required.count ? "the starting graph"
                          : edges.count > 0 ? "the graph of the required edges"
                                            : "every graph";
    if (!status) {
        status = chd_check_decomposable(reporter, setup, &edges, subject);
        if (status == CHD_ERROR_GRAPH) {
            status = chd_find_completions(reporter, setup, &edges, starts);
            if (!status) {
                chd_note(reporter, "%s. The search starts from %zu way%s to add chords",
                         reporter->message, starts->count, chd_plural(starts->count));
            }
        } else if (!status) {
            status = chd_check_cliques(reporter, setup, &edges, subject);
        }
    }
    if (!status && starts->count == 0 && edges.count > 0) {
        starts->graphs[starts->count++] = edges;
    } else {
        chd_edges_clear(&edges);
    }
    return status;
}

const char *chd_text_add_chords(chd_text *text, const chd_data *data, const chd_edges *edges,
                                const chd_edges *completed) {
    const char *joint = "";
    for (size_t i = 0; i < completed->count; i++) {
        chd_edge edge = completed->items[i];
        if (chd_edges_find(edges, edge.u, edge.v) < 0) {
            chd_text_add(text, "%s%s -- %s", joint, data->columns[edge.u].name,
                         data->columns[edge.v].name);
            joint = ", ";
        }
    }
    return chd_text_add_string(text, "");
}
