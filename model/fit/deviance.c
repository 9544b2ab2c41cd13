#include "model/fit/deviance.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

enum {
    /* Past this the saturated model is no serious alternative, and GSL's chi-square tail may fail,
     * and abort. */
    MAX_SATURATED_PARAMETERS = 10000
};

/* The chi-square law needs a table with more observations than cells. */
static double deviance_p(const chd_data *data, double deviance, double degrees_of_freedom) {
    double cells = 1;
    for (int v = 0; v < data->count; v++) {
        cells *= data->columns[v].levels ? data->columns[v].levels : 1;
    }
    if (degrees_of_freedom == 0 || cells > data->n) {
        return NAN;
    }
    /* The tail has underflowed long before this bound, which keeps GSL within its range. */
    return gsl_cdf_chisq_Q(fmin(deviance, 10 * MAX_SATURATED_PARAMETERS), degrees_of_freedom);
}

chd_status chd_compare_with_saturated(chd_setup *setup, double fit_log_likelihood,
                                      double fit_parameters, chd_deviance *test) {
    *test = (chd_deviance){NAN, NAN, NAN};
    int count = setup->data->count;
    if (count * (count + 1.0) / 2 > MAX_SATURATED_PARAMETERS) {
        return CHD_OK;
    }
    uint16_t *all = calloc(count, sizeof *all);
    chd_status status = all ? chd_setup_reserve(setup, count) : CHD_ERROR_MEMORY;
    for (int v = 0; v < count && !status; v++) {
        all[v] = (uint16_t)v;
    }
    double parameters = status ? INFINITY : chd_set_parameters(setup->evaluator, all, count);
    double log_likelihood = parameters <= MAX_SATURATED_PARAMETERS
                                ? chd_set_log_likelihood(setup->evaluator, all, count)
                                : -INFINITY;
    if (log_likelihood > -INFINITY) {
        test->value = fmax(0, 2 * (log_likelihood - fit_log_likelihood));
        test->df = parameters - fit_parameters;
        /* After r columns, the residual sums are distributed as those of n − r observations. */
        double shrinkage = 1 - setup->adjustment.rank / setup->data->n;
        test->p_value = deviance_p(setup->data, shrinkage * test->value, test->df);
    }
    free(all);
    return status;
}
