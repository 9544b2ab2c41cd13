/* The pictures of a fit. */
#include <stdlib.h>

#include "engine/context.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/stability.h"
#include "model/fit/strength.h"
#include "report/picture/graphviz.h"
#include "report/picture/picture.h"
#include "report/picture/scene.h"
#include "report/picture/tree.h"

/* Blue and orange-red stay distinct under the common kinds of colour blindness. */
static const chd_edge_scale correlation = {"partial correlation", "#1f5fa8", "#d6451b", fabs};
static const chd_edge_scale information = {"conditional mutual information (nats)", "#303840", NULL,
                                           chd_correlation_worth};

static chd_picture picture_of_strengths(const chd_fit *fit, chd_drawn_edge *edges) {
    for (size_t e = 0; e < fit->edge_count; e++) {
        const chd_fitted_edge *edge = &fit->edges[e];
        edges[e] = (chd_drawn_edge){edge->u, edge->v, edge->strength,
                                    edge->is_correlation ? &correlation : &information,
                                    .dashed = edge->support < 0};
    }
    return (chd_picture){fit->data, edges, fit->edge_count,
                         "negative support: may only keep the graph chordal", fit->nodes};
}

static chd_status write_as_picture(chd_context *context, const chd_fit *fit, chd_writer *write,
                                   FILE *stream) {
    size_t room = fit->edge_count + (fit->bootstrap ? fit->bootstrap->chosen.count : 0);
    chd_drawn_edge *edges = calloc(room + 1, sizeof *edges);
    if (!edges) {
        return CHD_ERROR_MEMORY;
    }
    chd_picture picture =
        fit->bootstrap ? chd_picture_of_stability(fit, edges) : picture_of_strengths(fit, edges);
    chd_status status = write(context, &picture, NULL, stream);
    free(edges);
    return status;
}

chd_status chd_write_dot(chd_context *context, const void *body, const char *path, FILE *stream) {
    (void)path;
    return write_as_picture(context, body, chd_write_picture_dot, stream);
}

chd_status chd_write_positions(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)path;
    return write_as_picture(context, body, chd_write_picture_positions, stream);
}

chd_status chd_write_plot(chd_context *context, const void *body, const char *path, FILE *stream) {
    return chd_graphviz_draw(context, chd_write_dot, body, path, stream);
}

chd_status chd_write_tree_dot(chd_context *context, const void *body, const char *path,
                              FILE *stream) {
    (void)context, (void)path;
    const chd_fit *fit = body;
    return chd_tree_dot(fit->data, &fit->decomposition, stream);
}

chd_status chd_check_tree_drawable(chd_context *context, const char *output, const chd_data *data) {
    if (data->count > CHD_MAX_NODES) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                        "--%s draws at most %d variables, and %s has %d; use --tree-dot, or --plot "
                        "with --community",
                        output, CHD_MAX_NODES, data->source, data->count);
    }
    return CHD_OK;
}

chd_status chd_write_tree_plot(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    const chd_fit *fit = body;
    chd_status status = chd_check_tree_drawable(context, "tree-plot", fit->data);
    return status ? status : chd_graphviz_draw(context, chd_write_tree_dot, body, path, stream);
}
