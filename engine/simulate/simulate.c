/* The job chd_simulate: options become a recipe, the recipe a model, and the model a result. */
#include <math.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/options.h"
#include "engine/simulate/simulation.h"
#include "graph/decomposition.h"
#include "report/json.h"

/* Apart from each other, so that the number of rows does not change the model. */
enum {
    MODEL_STREAM,
    COLUMN_STREAM,
    ROW_STREAM
};

static const struct {
    const char *name;
    int min_vertices;
    const char *unused[3]; /* options that do not apply */
} shapes[] = {
    [CHD_SHAPE_CHORDAL] = {"chordal", 1, {NULL}},
    [CHD_SHAPE_CYCLE] = {"cycle", 4, {"levels", "clique-size", "degree"}},
    [CHD_SHAPE_GRID] = {"grid", 4, {"levels", "clique-size", "degree"}},
    [CHD_SHAPE_RANDOM] = {"random", 1, {"levels", "clique-size"}},
};

static chd_status check_shape(chd_context *context, const chd_recipe *recipe) {
    const char *name = shapes[recipe->shape].name;
    for (size_t i = 0; i < CHD_COUNT_OF(shapes->unused); i++) {
        const char *option = shapes[recipe->shape].unused[i];
        if (option && chd_option_given(context, option)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s does not apply to --shape %s; leave it out, or use --shape "
                            "chordal",
                            option, name);
        }
    }
    if (recipe->vertices < shapes[recipe->shape].min_vertices) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--shape %s needs --variables %d or more", name,
                        shapes[recipe->shape].min_vertices);
    }
    if (recipe->shape != CHD_SHAPE_CHORDAL && recipe->vertices > CHD_SIMULATE_MAX_DENSE) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                        "--shape %s takes at most %d variables; use --shape chordal for more", name,
                        CHD_SIMULATE_MAX_DENSE);
    }
    return CHD_OK;
}

static chd_status count_edges(chd_context *context, chd_recipe *recipe) {
    bool chordal = recipe->shape == CHD_SHAPE_CHORDAL;
    double p = recipe->vertices;
    double k = chordal ? recipe->clique_size : p;
    double room = k * (k - 1) / 2 + (p - k) * (k - 1);
    bool given = chd_option_given(context, "degree");
    double wanted = round(p * chd_option_number(context, given ? "degree" : "clique-size") / 2);
    if (given && wanted > room) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--degree %s asks for %.0f edges, but there is room for %.0f; lower it, or "
                        "raise %s",
                        chd_option_text(context, "degree"), wanted, room,
                        k < p ? "--clique-size" : "--variables");
    }
    recipe->edges = (size_t)fmin(wanted, room);
    return CHD_OK;
}

static chd_status read_recipe(chd_context *context, chd_recipe *recipe) {
    double vertices = chd_option_number(context, "variables");
    *recipe = (chd_recipe){
        .vertices = (int)vertices,
        .clique_size = (int)fmin(chd_option_number(context, "clique-size"), vertices),
        .effect = chd_option_number(context, "effect"),
    };
    if (chd_option_given(context, "levels")) {
        recipe->levels = (int)chd_option_number(context, "levels");
    }
    for (size_t shape = 0; shape < CHD_COUNT_OF(shapes); shape++) {
        if (chd_option_is(context, "shape", shapes[shape].name)) {
            recipe->shape = (chd_shape)shape;
        }
    }
    chd_status status = check_shape(context, recipe);
    return status ? status : count_edges(context, recipe);
}

/* Deals the vertices to columns at random, so that neither the order of the columns nor that of the
 * edges says how the graph was grown. */
static chd_status shuffle_columns(chd_simulation *simulation, chd_random random) {
    int vertices = simulation->truth.network.vertices;
    int *column_of = calloc(vertices, sizeof *column_of);
    simulation->vertex_at = malloc(vertices * sizeof *simulation->vertex_at);
    if (!column_of || !simulation->vertex_at) {
        free(column_of);
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < vertices; v++) {
        int other = chd_random_below(&random, v + 1);
        column_of[v] = column_of[other];
        column_of[other] = v;
    }
    for (int v = 0; v < vertices; v++) {
        simulation->vertex_at[column_of[v]] = v;
    }
    chd_edges grown = simulation->truth.edges;
    simulation->truth.edges = (chd_edges){0};
    chd_status status = CHD_OK;
    for (size_t e = 0; !status && e < grown.count; e++) {
        status = chd_edges_add(&simulation->truth.edges, column_of[grown.items[e].u],
                               column_of[grown.items[e].v]);
    }
    chd_edges_sort(&simulation->truth.edges);
    chd_edges_clear(&grown);
    free(column_of);
    return status;
}

/* A random graph may turn out to be chordal. */
static chd_status find_cliques(chd_simulation *simulation) {
    chd_decomposition decomposition;
    chd_status status =
        chd_decompose(simulation->truth.network.vertices, &simulation->truth.edges, &decomposition);
    if (status) {
        return status == CHD_ERROR_GRAPH ? CHD_OK : status;
    }
    simulation->chordal = true;
    for (int i = 0; i < decomposition.count; i++) {
        if (decomposition.parts[i].clique_size > simulation->largest_clique) {
            simulation->largest_clique = decomposition.parts[i].clique_size;
        }
    }
    chd_decomposition_clear(&decomposition);
    return CHD_OK;
}

static chd_status build(chd_context *context, const chd_recipe *recipe,
                        chd_simulation *simulation) {
    uint64_t seed = (uint64_t)chd_option_number(context, "seed");
    simulation->shape = shapes[recipe->shape].name;
    simulation->rows = (uint64_t)chd_option_number(context, "rows");
    simulation->row_stream = chd_random_stream(seed, ROW_STREAM);
    chd_random random = chd_random_stream(seed, MODEL_STREAM);
    chd_status status = recipe->shape == CHD_SHAPE_CHORDAL
                            ? chd_chordal_truth(recipe, &random, &simulation->truth)
                            : chd_precision_truth(recipe, &random, &simulation->truth);
    if (!status) {
        status = shuffle_columns(simulation, chd_random_stream(seed, COLUMN_STREAM));
    }
    if (!status && simulation->truth.effect < recipe->effect) {
        chd_note(&context->reporter,
                 "On this graph, edges as strong as --effect %s would leave the model singular or "
                 "nearly so. They were weakened to 0.%03ld.",
                 chd_option_text(context, "effect"), lround(1000 * simulation->truth.effect));
    }
    return status ? status : find_cliques(simulation);
}

static json_t *name_json(int column) {
    return json_sprintf(CHD_SIMULATED_NAME, column + 1);
}

static json_t *simulation_json(const chd_simulation *simulation) {
    const chd_truth *truth = &simulation->truth;
    const char *type = truth->network.levels ? "discrete" : "gaussian";
    json_t *variables = json_array();
    json_t *types = json_array();
    json_t *edges = json_array();
    for (int column = 0; column < truth->network.vertices; column++) {
        variables = chd_json_append(variables, name_json(column));
        types = chd_json_append(types, json_string(type));
    }
    for (size_t e = 0; e < truth->edges.count; e++) {
        chd_edge edge = truth->edges.items[e];
        edges = chd_json_append(
            edges, json_pack("{so so}", "from", name_json(edge.u), "to", name_json(edge.v)));
    }
    return json_pack("{sI ss sb sf so so so}", "n", (json_int_t)simulation->rows, "shape",
                     simulation->shape, "chordal", simulation->chordal, "effect", truth->effect,
                     "variables", variables, "types", types, "edges", edges);
}

static void free_simulation(void *body) {
    chd_simulation *simulation = body;
    if (simulation) {
        chd_network_clear(&simulation->truth.network);
        chd_edges_clear(&simulation->truth.edges);
        free(simulation->vertex_at);
        free(simulation);
    }
}

static const chd_output outputs[] = {
    {"summary", chd_write_simulated_summary},
    {"data", chd_write_simulated_rows},
    {"edges", chd_write_simulated_edges},
};

static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_simulation};

chd_status chd_simulate(chd_context *context, chd_result **result) {
    *result = NULL;
    chd_recipe recipe;
    chd_status status = read_recipe(context, &recipe);
    if (status) {
        return status;
    }
    chd_simulation *simulation = calloc(1, sizeof *simulation);
    status = simulation ? build(context, &recipe, simulation) : CHD_ERROR_MEMORY;
    if (status) {
        free_simulation(simulation);
    } else {
        status = chd_result_new(context, &kind, simulation, simulation_json(simulation), result);
    }
    return chd_finish(&context->reporter, status);
}
