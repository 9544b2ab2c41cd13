/* The entropy criterion of any model, by simulation: equation 15 of Corander and Marttinen (2006).
 *
 *     fit = (n / (m m*)) Σ_{i ≤ m} Σ_{l ≤ m*} log p(y_il | θ_i)
 *
 * with θ_i drawn from the posterior, and y_il from p(· | θ_i). */
#include <math.h>
#include <stdlib.h>

#include "base/timer.h"
#include "engine/context.h"
#include "engine/learn/setup.h"
#include "engine/result.h"
#include "report/json.h"

/* The error comes from the means of consecutive batches of draws, so it also holds for a Markov
 * chain that forgets its past well within a batch. */
enum {
    BATCHES = 50
};

static const chd_option options[] = {
    {"parameter-draws", CHD_OPTION_WHOLE, "M", "2000", "draws from the posterior", BATCHES, 1e12},
    {"data-draws", CHD_OPTION_WHOLE, "M", "200", "observations drawn for each of those", 2, 1e12},
};

const chd_option_group chd_monte_carlo_options = {"monte-carlo", options, CHD_COUNT_OF(options)};

/* Welford's running mean and sum of squared deviations. */
typedef struct moments {
    double count, mean, squares;
} moments;

static void observe(moments *seen, double value) {
    double deviation = value - seen->mean;
    seen->mean += deviation / ++seen->count;
    seen->squares += deviation * (value - seen->mean);
}

static double variance_of_mean(const moments *seen) {
    return seen->squares / (seen->count - 1) / seen->count;
}

typedef struct simulation {
    chd_context *context;
    chd_draw_callback *draw_parameters, *draw_data;
    chd_log_density_callback *log_density;
    void *user;
    uint64_t parameter_draws, data_draws;
    chd_timer timer;

    moments draws, batches;
    moments data_noise; /* the variance that each draw's mean owes to its finite data */
} simulation;

static chd_status fail_at_draw(const simulation *run, const char *what) {
    return CHD_FAIL(&run->context->reporter, CHD_ERROR_DATA, "at parameter draw %.0f, %s",
                    run->draws.count + 1, what);
}

static chd_status draw_once(simulation *run, moments *batch) {
    if (!run->draw_parameters(run->user)) {
        return fail_at_draw(run, "the callback that draws parameters failed");
    }
    moments densities = {0};
    for (uint64_t l = 0; l < run->data_draws; l++) {
        if (l % 256 == 0 && !chd_timer_allows(&run->timer, 0)) {
            return CHD_FAIL(&run->context->reporter, CHD_ERROR_CANCELLED,
                            "stopped before the last draw");
        }
        if (!run->draw_data(run->user)) {
            return fail_at_draw(run, "the callback that draws data failed");
        }
        double value = run->log_density(run->user);
        if (!isfinite(value)) {
            return fail_at_draw(run, "the log density of a drawn observation is not finite; check "
                                     "that the density is that of the model that draws the data");
        }
        observe(&densities, value);
    }
    observe(batch, densities.mean);
    observe(&run->draws, densities.mean);
    observe(&run->data_noise, variance_of_mean(&densities));
    run->timer.done = run->draws.count / (double)run->parameter_draws;
    return CHD_OK;
}

static chd_status simulate(simulation *run) {
    chd_timer_start(&run->timer, 0, run->context->reporter.on_progress,
                    run->context->reporter.progress_user);
    run->timer.stage = "simulating";
    chd_status status = CHD_OK;
    for (uint64_t b = 1, drawn = 0; b <= BATCHES && !status; b++) {
        moments batch = {0};
        for (; drawn < b * run->parameter_draws / BATCHES && !status; drawn++) {
            status = draw_once(run, &batch);
        }
        observe(&run->batches, batch.mean);
    }
    return status;
}

static chd_status check_request(const simulation *run, double n, double parameters) {
    if (!run->draw_parameters || !run->draw_data || !run->log_density) {
        return CHD_FAIL(&run->context->reporter, CHD_ERROR_OPTION,
                        "the criterion needs all three callbacks");
    }
    if (!(n >= 3 && n < INFINITY && parameters >= 0 && parameters < INFINITY)) {
        return CHD_FAIL(&run->context->reporter, CHD_ERROR_OPTION,
                        "the criterion needs a sample size of 3 or more and a count of parameters "
                        "that is not negative, and was given %g and %g",
                        n, parameters);
    }
    return chd_refuse_all_but(run->context, "monte-carlo cost", "chd_monte_carlo");
}

chd_status chd_monte_carlo(chd_context *context, chd_draw_callback *draw_parameters,
                           chd_draw_callback *draw_data, chd_log_density_callback *log_density,
                           void *user, double n, double parameters, chd_result **result) {
    static const chd_result_kind kind = {.free_body = free};
    *result = NULL;
    simulation run = {context,
                      draw_parameters,
                      draw_data,
                      log_density,
                      user,
                      .parameter_draws = (uint64_t)chd_option_number(context, "parameter-draws"),
                      .data_draws = (uint64_t)chd_option_number(context, "data-draws")};
    double cost = NAN;
    chd_status status = check_request(&run, n, parameters);
    status = status ? status : chd_read_cost(context, n, &cost);
    status = status ? status : simulate(&run);
    if (status) {
        return status;
    }
    double fit = n * run.draws.mean, price = parameters * (isnan(cost) ? log(log(n)) : cost);
    json_t *json = json_pack(
        "{so so so so so so}", "n", chd_json_number(n), "parameters", chd_json_number(parameters),
        "score", chd_json_number(fit - price), "fit", chd_json_number(fit), //
        "standard_error", chd_json_number(n * sqrt(variance_of_mean(&run.batches))),
        "standard_error_from_data",
        chd_json_number(n * sqrt(run.data_noise.mean / run.draws.count)));
    return chd_result_new(context, &kind, NULL, json, result);
}
