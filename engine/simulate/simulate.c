/* The job chd_simulate: options become a recipe, the recipe a model, and the model a result. */
#include <math.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/memory.h"
#include "engine/simulate/rows.h"

static const struct {
    const char *name;
    int min_vertices;
    const char *unused[2]; /* options that do not apply */
} shapes[] = {
    [CHD_SHAPE_CHORDAL] = {"chordal", 1, {"wishart"}},
    [CHD_SHAPE_CYCLE] = {"cycle", 4, {"clique-size", "degree"}},
    [CHD_SHAPE_GRID] = {"grid", 4, {"clique-size", "degree"}},
    [CHD_SHAPE_RANDOM] = {"random", 1, {"clique-size"}},
    [CHD_SHAPE_CLUSTER] = {"cluster", 4, {"clique-size"}},
    [CHD_SHAPE_SCALE_FREE] = {"scale-free", 2, {"clique-size", "degree"}},
    [CHD_SHAPE_LATTICE] = {"lattice", 4, {"clique-size", "degree"}},
};

static chd_status check_strengths(chd_context *context, const chd_recipe *recipe) {
    if (recipe->is_wishart && (recipe->levels || chd_option_given(context, "effect"))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--wishart draws the strengths of a Gaussian model, so --%s does not "
                        "apply; leave one out",
                        recipe->levels ? "levels" : "effect");
    }
    if (recipe->is_wishart && recipe->vertices > CHD_SIMULATE_MAX_WISHART) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                        "--wishart takes at most %d variables; leave it out for more",
                        CHD_SIMULATE_MAX_WISHART);
    }
    if (recipe->levels && recipe->shape != CHD_SHAPE_CHORDAL &&
        chd_option_given(context, "degree") &&
        chd_option_number(context, "degree") > CHD_SIMULATE_MAX_DEGREE) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                        "with --levels this shape takes a --degree of at most %d; lower it",
                        CHD_SIMULATE_MAX_DEGREE);
    }
    return CHD_OK;
}

static chd_status check_shape(chd_context *context, const chd_recipe *recipe) {
    const char *name = shapes[recipe->shape].name;
    for (size_t i = 0; i < CHD_COUNT_OF(shapes->unused); i++) {
        const char *option = shapes[recipe->shape].unused[i];
        if (option && chd_option_given(context, option)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s does not apply to --shape %s; leave it out, or use --shape "
                            "%s",
                            option, name,
                            recipe->shape == CHD_SHAPE_CHORDAL ? "random" : "chordal");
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
    double p = recipe->vertices, room = chd_room_for_edges(recipe);
    bool is_held = recipe->shape == CHD_SHAPE_CHORDAL && recipe->clique_size < p;
    bool given = chd_option_given(context, "degree");
    double wanted = round(p * chd_option_number(context, given ? "degree" : "clique-size") / 2);
    if (given && wanted > room) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--degree %s asks for %.0f edges, but there is room for %.0f; lower it%s",
                        chd_option_text(context, "degree"), wanted, room,
                        recipe->shape == CHD_SHAPE_CLUSTER
                            ? ""
                            : CHD_SPELL(&context->reporter, ", or raise --%s",
                                        is_held ? "clique-size" : "variables"));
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
        .is_wishart = chd_option_given(context, "wishart"),
    };
    const char *text = NULL;
    for (size_t i = 0; (text = chd_option_item(context, "levels", i)); i++) {
        double levels = 0;
        if (!chd_parse_option_number(text, &levels) || levels < 2 ||
            levels > CHD_SIMULATE_MAX_LEVELS || levels != floor(levels)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--levels takes a whole number from 2 to %d, not %s",
                            CHD_SIMULATE_MAX_LEVELS, CHD_QUOTE(text));
        }
        recipe->levels = (int)levels;
    }
    for (size_t shape = 0; shape < CHD_COUNT_OF(shapes); shape++) {
        if (chd_option_is(context, "shape", shapes[shape].name)) {
            recipe->shape = (chd_graph_shape)shape;
        }
    }
    chd_status status = check_shape(context, recipe);
    status = status ? status : check_strengths(context, recipe);
    return status ? status : count_edges(context, recipe);
}

static chd_report *report_of(const chd_context *context, const chd_drawing *drawing) {
    const chd_truth *truth = &drawing->simulation.truth;
    const char *shape = chd_option_text(context, "shape");
    int count = truth->network.vertices, levels = truth->network.levels,
        clique = drawing->simulation.largest_clique;
    chd_report *report = chd_begin_report(context);
    chd_add_integer(report, "n", (double)drawing->rows);
    chd_add_string(report, "shape", shape);
    chd_add_truth(report, "chordal", clique > 0);
    chd_add_number(report, "effect", truth->effect);
    chd_member *variables = CHD_LIST(report, "variables", .type = CHD_ARRAY_STRING);
    chd_member *types = CHD_LIST(report, "types", .type = CHD_ARRAY_STRING);
    for (int column = 0; column < count; column++) {
        chd_put_string(variables, CHD_SIMULATED_NAME(column));
        chd_put_string(types, levels ? "discrete" : "gaussian");
    }
    const chd_names *names =
        chd_report_status(report)
            ? NULL
            : chd_add_names(report, CHD_ITEMS(variables->columns->strings, count));
    chd_member *edges = CHD_TABLE(report, "edges");
    CHD_COLUMN(edges, "from", CHD_EACH(truth->edges.items, truth->edges.count, .u), .names = names);
    CHD_COLUMN(edges, "to", CHD_EACH(truth->edges.items, truth->edges.count, .v), .names = names);
    chd_remark_on(
        report, "Data", "%s rows of %s %s", CHD_FIGURE(drawing->rows, 0), CHD_FIGURE(count, 0),
        levels ? CHD_FORMAT("discrete variables with %d levels", levels) : "Gaussian variables");
    chd_remark_on(
        report, "Graph", "%s, %s edges; %s", shape, CHD_FIGURE(truth->edges.count, 0),
        clique ? CHD_FORMAT("the largest clique has %d variable%s", clique, chd_plural(clique))
               : "not chordal");
    chd_remark_on(report, "Effect", "%.3f, the strength of a typical edge as a correlation",
                  truth->effect);
    return report;
}

chd_status chd_simulate(chd_context *context, chd_result **result) {
    chd_limits limits =
        chd_limits_of(&context->reporter, "drawing the model", chd_option_memory(context));
    chd_recipe recipe;
    *result = NULL;
    chd_status status = chd_admit_options(context, "simulate");
    status = status ? status : read_recipe(context, &recipe);
    chd_drawing *drawing = status ? NULL : calloc(1, sizeof *drawing);
    if (!drawing) {
        return chd_finish(&context->reporter, status ? status : CHD_ERROR_MEMORY);
    }
    const chd_simulation *simulation = &drawing->simulation;
    status = chd_simulation_init(&drawing->simulation, &recipe,
                                 (uint64_t)chd_option_number(context, "seed"), &limits);
    if (status == CHD_ERROR_GRAPH) {
        status = CHD_FAIL(&context->reporter, status,
                          "--wishart drew a matrix that is singular to rounding; lower --degree, "
                          "or give another --seed");
    }
    if (status) {
        chd_drawing_extras.free_body(drawing);
        return chd_finish(&context->reporter, chd_explain_limits(&limits, status, "the simulation",
                                                                 "draw fewer variables or edges"));
    }
    if (!recipe.is_wishart && simulation->truth.effect < recipe.effect) {
        chd_note(&context->reporter,
                 "On this graph, edges as strong as --effect %s would leave the model singular or "
                 "nearly so. They were weakened to %.3f.",
                 chd_option_text(context, "effect"), simulation->truth.effect);
    }
    drawing->rows = (uint64_t)chd_option_number(context, "rows");
    drawing->stream = simulation->row_stream;
    return chd_make_result(context, report_of(context, drawing), &chd_drawing_extras, drawing,
                           result);
}
