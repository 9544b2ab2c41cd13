/* The job of chd_monte_carlo: the entropy criterion of a model that the caller simulates. */
#include <math.h>

#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/learn/setup.h"
#include "engine/result.h"
#include "scoring/monte_carlo.h"

static const chd_option options[] = {
    {"parameter-draws", CHD_OPTION_WHOLE, "M", "2000", "draws from the posterior",
     CHD_MONTE_CARLO_BATCHES, 1e12},
    {"data-draws", CHD_OPTION_WHOLE, "M", "200", "observations drawn for each of those", 2, 1e12},
};

const chd_option_group chd_monte_carlo_options = {"monte-carlo", options, CHD_COUNT_OF(options)};

static chd_status check_request(chd_context *context, const chd_monte_carlo_settings *run,
                                double parameters) {
    double n = run->n;
    if (!run->draw_parameters || !run->draw_data || !run->log_density) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "the criterion needs all three callbacks");
    }
    if (!(n >= 3 && n < INFINITY && parameters >= 0 && parameters < INFINITY)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "the criterion needs a sample size of 3 or more and a count of parameters "
                        "that is not negative, and was given %g and %g",
                        n, parameters);
    }
    return chd_admit_options(context, "monte-carlo");
}

chd_status chd_monte_carlo(chd_context *context, chd_draw_callback *draw_parameters,
                           chd_draw_callback *draw_data, chd_log_density_callback *log_density,
                           void *user, double n, double parameters, chd_result **result) {
    *result = NULL;
    chd_monte_carlo_settings settings = {draw_parameters,
                                         draw_data,
                                         log_density,
                                         user,
                                         n,
                                         (uint64_t)chd_option_number(context, "parameter-draws"),
                                         (uint64_t)chd_option_number(context, "data-draws")};
    chd_simulated_fit found;
    double cost = NAN;
    chd_status status = check_request(context, &settings, parameters);
    status = status ? status : chd_read_cost(context, n, &cost);
    status = status ? status : chd_simulate_fit(&context->reporter, &settings, &found);
    if (status) {
        return status;
    }
    chd_report *report = chd_begin_report(context);
    chd_add_number(report, "n", n);
    chd_add_number(report, "parameters", parameters);
    chd_add_number(report, "score", found.fit - parameters * (isnan(cost) ? log(log(n)) : cost));
    chd_add_number(report, "fit", found.fit);
    chd_add_number(report, "standard_error", found.standard_error);
    chd_add_number(report, "standard_error_from_data", found.data_error);
    return chd_make_result(context, report, NULL, NULL, result);
}
