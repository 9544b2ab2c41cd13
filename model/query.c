#include "model/query.h"

#include <stdlib.h>

chd_status chd_conditional_init(chd_conditional *conditional, chd_predictor *predictor,
                                const bool *is_asked) {
    const chd_model *model = predictor->model;
    *conditional = (chd_conditional){.predictor = predictor,
                                     .is_asked = is_asked,
                                     .cells = 1,
                                     .discrete = calloc((size_t)model->count, sizeof(int)),
                                     .continuous = calloc((size_t)model->count, sizeof(int))};
    if (!conditional->discrete || !conditional->continuous) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < model->count; v++) {
        if (is_asked[v] && model->columns[v].levels > 0) {
            conditional->discrete[conditional->discrete_count++] = v;
            conditional->cells *= model->columns[v].levels;
        } else if (is_asked[v]) {
            conditional->continuous[conditional->continuous_count++] = v;
        }
    }
    size_t entries = conditional->continuous_count * conditional->continuous_count;
    /* An entry, and the caller's list of pairs with room to grow. */
    chd_status status = chd_count_bytes(&predictor->limits, 3 * sizeof(double) * (double)entries);
    if (status || !(conditional->covariance = calloc(entries + 1, sizeof(double)))) {
        return status ? status : CHD_ERROR_MEMORY;
    }
    status = chd_infer_covariance(predictor->inference, predictor->row, is_asked,
                                  &conditional->posterior, conditional->covariance);
    conditional->log_likelihood = conditional->posterior.log_likelihood;
    return status;
}

void chd_conditional_clear(chd_conditional *conditional) {
    free(conditional->discrete);
    free(conditional->continuous);
    free(conditional->covariance);
    *conditional = (chd_conditional){0};
}

double chd_conditional_correlation(const chd_conditional *conditional, size_t i, size_t j) {
    const double *covariance = conditional->covariance;
    size_t m = conditional->continuous_count;
    return covariance[i * m + j] / sqrt(covariance[i * m + i]) / sqrt(covariance[j * m + j]);
}

/* P(cell | given) = P(cell, given) / P(given), so the variables need not share a clique. */
chd_status chd_condition_on_cell(chd_conditional *conditional, int cell, double *probability) {
    chd_predictor *predictor = conditional->predictor;
    for (size_t i = conditional->discrete_count; i-- > 0;) {
        int v = conditional->discrete[i], levels = predictor->model->columns[v].levels;
        predictor->row[v] = cell % levels;
        cell /= levels;
    }
    chd_status status = chd_infer_missing(predictor->inference, predictor->row,
                                          conditional->is_asked, &conditional->posterior);
    *probability = exp(conditional->posterior.log_likelihood - conditional->log_likelihood);
    return status;
}
