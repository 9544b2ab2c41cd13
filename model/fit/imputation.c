#include "model/fit/imputation.h"

#include <stdlib.h>

enum {
    MAX_DRAW_STEPS = 200
};

/* The least rise in log-likelihood that is worth another step. Draws have noise of their own. */
static const double exact_tolerance = 1e-4, drawn_tolerance = 0.1;

bool chd_imputes_moments(const chd_data *observed) {
    return chd_first_discrete(observed) < 0 &&
           (observed->regressor_count || !chd_would_be_wide(observed->count, observed->rows));
}

chd_status chd_imputation_new(chd_reporter *reporter, const chd_data *observed,
                              chd_draw_settings settings, chd_imputation **imputation) {
    chd_imputation *made = *imputation = calloc(1, sizeof *made);
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    made->observed = observed;
    chd_status status = CHD_OK;
    if (chd_imputes_moments(observed)) {
        status = chd_normal_em_init(reporter, observed, &made->normal);
        status = status ? status : chd_expected_data(&made->normal, &made->completed);
        made->means = made->completed.joint_means;
    } else {
        status = chd_drawn_rows_init(observed, settings, &made->draws, &made->completed);
    }
    if (status) {
        chd_imputation_free(made);
        *imputation = NULL;
    }
    return status;
}

void chd_imputation_free(chd_imputation *imputation) {
    if (imputation) {
        chd_expected_data_clear(&imputation->completed);
        chd_normal_em_clear(&imputation->normal);
        chd_drawn_rows_clear(&imputation->draws);
        free(imputation);
    }
}

static chd_status explain_no_fit(chd_reporter *reporter, const chd_imputation *imputation,
                                 chd_status status) {
    if (status != CHD_ERROR_DATA) {
        return status;
    }
    return CHD_FAIL(reporter, status,
                    "the missing values of %s cannot be imputed: on this graph, one variable is an "
                    "exact function of others, or there are too few rows; leave out such a column "
                    "with --exclude, or some edges",
                    imputation->observed->source);
}

static chd_status impute_moments(chd_reporter *reporter, chd_imputation *imputation,
                                 const chd_edges *graph) {
    chd_status status = chd_run_normal_em(reporter, &imputation->normal, graph, exact_tolerance);
    imputation->has_converged = !status && imputation->normal.has_converged;
    chd_status update = chd_expected_data(&imputation->normal, &imputation->completed);
    return update ? update : explain_no_fit(reporter, imputation, status);
}

chd_status chd_impute(chd_reporter *reporter, chd_imputation *imputation, const chd_edges *graph) {
    if (imputation->means) {
        return impute_moments(reporter, imputation, graph);
    }
    double log_likelihood = -INFINITY;
    chd_status status = CHD_OK;
    imputation->has_converged = false;
    for (int i = 0; i < MAX_DRAW_STEPS && !imputation->has_converged && !status; i++) {
        double before = log_likelihood;
        status = chd_progress(reporter, "imputing", NAN, NAN)
                     ? chd_draw_again(reporter, &imputation->draws, graph, &log_likelihood)
                     : CHD_ERROR_CANCELLED;
        imputation->has_converged = !status && log_likelihood < before + drawn_tolerance;
    }
    return status;
}

void chd_discount_completed(chd_imputation *imputation, double proportion) {
    chd_data *completed = &imputation->completed;
    completed->n *= proportion;
    imputation->draws.named.n *= proportion;
    for (size_t row = 0; row < completed->rows; row++) {
        completed->weights[row] *= proportion;
    }
}

chd_status chd_observed_log_likelihood(chd_reporter *reporter, chd_imputation *imputation,
                                       const chd_edges *graph, double *log_likelihood) {
    if (!imputation->means) {
        return chd_drawn_log_likelihood(reporter, &imputation->draws, graph, log_likelihood);
    }
    return explain_no_fit(reporter, imputation,
                          chd_normal_log_likelihood(&imputation->normal, graph, log_likelihood));
}
