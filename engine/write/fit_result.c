#include "engine/write/fit_result.h"

#include <string.h>

#include "engine/options.h"
#include "engine/write/fit_outputs.h"

static const chd_output outputs[] = {
    {"summary", chd_write_summary},     {"edges", chd_write_edges},
    {"trace", chd_write_trace},         {"adjacency", chd_write_adjacency},
    {"precision", chd_write_precision}, {"partial-correlations", chd_write_partial_correlations},
};

static void free_fit(void *body) {
    chd_fit_free(body);
}

chd_status chd_fit_result(chd_context *context, chd_fit *fit, chd_result **result) {
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_fit};
    return chd_result_new(context, &kind, fit, chd_fit_json(fit), result);
}

chd_status chd_check_output_data(chd_context *context, const char *output, const chd_data *data) {
    bool is_matrix = !strcmp(output, "precision") || !strcmp(output, "partial-correlations");
    return is_matrix ? chd_check_gaussian(context, output, data) : CHD_OK;
}
