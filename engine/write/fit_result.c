#include "engine/write/fit_result.h"

#include <string.h>

#include "engine/context.h"
#include "engine/model_file/of_fit.h"
#include "engine/options.h"
#include "engine/sample/report.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/stability.h"
#include "report/picture/picture.h"

static const chd_output outputs[] = {
    {"summary", chd_write_summary},
    {"edges", chd_write_edges},
    {"nodes", chd_write_nodes},
    {"stability", chd_write_stability},
    {"model", chd_write_fit_model},
    {"dot", chd_write_dot},
    {"plot", chd_write_plot},
    {"positions", chd_write_positions},
    {"tree-dot", chd_write_tree_dot},
    {"tree-plot", chd_write_tree_plot},
    {"graphml", chd_write_graphml},
    {"trace", chd_write_trace},
    {"adjacency", chd_write_adjacency},
    {"precision", chd_write_precision},
    {"partial-correlations", chd_write_partial_correlations},
};

static void free_fit(void *body) {
    chd_fit_free(body);
}

chd_status chd_fit_result(chd_context *context, chd_fit *fit, chd_result **result) {
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_fit};
    return chd_result_new(context, &kind, fit, chd_fit_json(fit), result);
}

static chd_status check_picture(chd_context *context, const char *output, const chd_data *data) {
    (void)output;
    return chd_picture_check(context, data);
}

chd_status chd_check_output_data(chd_context *context, const char *output, const chd_data *data) {
    static const struct {
        const char *output;
        chd_status (*check)(chd_context *context, const char *output, const chd_data *data);
    } checks[] = {
        {"precision", chd_check_gaussian},
        {"partial-correlations", chd_check_gaussian},
        {"stability", chd_check_resampled},
        {"trace-plot", chd_check_traced},
        {"tree-plot", chd_check_tree_drawable},
        {"dot", check_picture},
        {"plot", check_picture},
        {"positions", check_picture},
        {"graphml", check_picture},
    };
    for (size_t i = 0; i < CHD_COUNT_OF(checks); i++) {
        if (strcmp(checks[i].output, output) == 0) {
            return chd_finish(&context->reporter, checks[i].check(context, output, data));
        }
    }
    return CHD_OK;
}
