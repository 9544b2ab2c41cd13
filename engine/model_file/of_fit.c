#include "engine/model_file/of_fit.h"

#include <stdlib.h>

#include "engine/context.h"
#include "engine/options.h"

chd_status chd_model_of(chd_context *context, chd_model_source source, chd_model **model) {
    source.class_name = chd_option_text(context, "naive-bayes");
    chd_status status = chd_model_fit(&context->reporter, &source, model);
    const char *code = NULL;
    for (size_t i = 0; !status && (code = chd_option_item(context, "na", i)); i++) {
        status = chd_model_add_missing_code(*model, code);
    }
    return status;
}

/* Takes over the model, which is not written after a failure. */
static chd_status render_and_free(chd_status status, chd_model *model, chd_text *out) {
    if (!status) {
        chd_render_model(out, model);
    }
    chd_model_free(model);
    return status;
}

chd_status chd_render_model_of(chd_context *context, chd_model_source source, chd_text *out) {
    chd_model *model = NULL;
    chd_status status = chd_model_of(context, source, &model);
    return render_and_free(status, model, out);
}

chd_status chd_render_fit_model(chd_context *context, const chd_fit *fit, chd_text *out) {
    chd_model *model = NULL;
    chd_status status = chd_model_of_fit(context, fit, &model);
    return render_and_free(status, model, out);
}

chd_status chd_write_model_of(chd_context *context, const chd_model_source *source, FILE *stream) {
    chd_text out = {.stream = stream};
    chd_status status = chd_render_model_of(context, *source, &out);
    return chd_text_close(&out) && !ferror(stream) ? CHD_ERROR_MEMORY : status;
}

chd_status chd_model_of_fit(chd_context *context, const chd_fit *fit, chd_model **model) {
    const chd_bootstrap *bootstrap = fit->bootstrap;
    size_t count = bootstrap       ? (size_t)bootstrap->count
                   : fit->searched ? fit->outcome.graph_count
                                   : 1;
    chd_weighted_graph *graphs = calloc(count, sizeof *graphs);
    chd_edges stated = {0};
    chd_status status = graphs ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t i = 0; !status && !fit->searched && i < fit->edge_count; i++) {
        status = chd_edges_add(&stated, fit->edges[i].u, fit->edges[i].v);
    }
    for (size_t g = 0; !status && g < count; g++) {
        graphs[g] = (chd_weighted_graph){bootstrap ? &bootstrap->graphs[g] : &stated, 1};
        if (!bootstrap && fit->searched && count > 1) {
            graphs[g].weight = fit->shares[g];
        }
        if (!bootstrap && fit->searched) {
            graphs[g].edges = &fit->outcome.graphs[g].edges;
        }
    }
    chd_model_source source = {.data = fit->data, .graphs = graphs, .graph_count = count};
    if (fit->imputation) {
        source.data = &fit->imputation->completed;
        source.means = fit->imputation->means;
    }
    *model = NULL;
    status = status ? status : chd_model_of(context, source, model);
    chd_edges_clear(&stated);
    free(graphs);
    return status;
}

chd_status chd_write_fit_model(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)path;
    chd_text out = {.stream = stream};
    chd_status status = chd_render_fit_model(context, body, &out);
    return chd_text_close(&out) && !ferror(stream) ? CHD_ERROR_MEMORY : status;
}
