#include "scoring/monte_carlo.h"

#include <math.h>

#include "base/timer.h"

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
    chd_reporter *reporter;
    const chd_monte_carlo_settings *settings;
    chd_timer timer;

    moments draws, batches;
    moments data_noise; /* the variance that each draw's mean owes to its finite data */
} simulation;

static chd_status fail_at_draw(const simulation *run, const char *what) {
    return CHD_FAIL(run->reporter, CHD_ERROR_DATA, "at parameter draw %.0f, %s",
                    run->draws.count + 1, what);
}

static chd_status draw_once(simulation *run, moments *batch) {
    if (!run->settings->draw_parameters(run->settings->user)) {
        return fail_at_draw(run, "the callback that draws parameters failed");
    }
    moments densities = {0};
    for (uint64_t l = 0; l < run->settings->data_draws; l++) {
        if (l % 256 == 0 && !chd_timer_allows(&run->timer, 0)) {
            return CHD_FAIL(run->reporter, CHD_ERROR_CANCELLED, "stopped before the last draw");
        }
        if (!run->settings->draw_data(run->settings->user)) {
            return fail_at_draw(run, "the callback that draws data failed");
        }
        double value = run->settings->log_density(run->settings->user);
        if (!isfinite(value)) {
            return fail_at_draw(run, "the log density of a drawn observation is not finite; check "
                                     "that the density is that of the model that draws the data");
        }
        observe(&densities, value);
    }
    observe(batch, densities.mean);
    observe(&run->draws, densities.mean);
    observe(&run->data_noise, variance_of_mean(&densities));
    run->timer.done = run->draws.count / (double)run->settings->parameter_draws;
    return CHD_OK;
}

chd_status chd_simulate_fit(chd_reporter *reporter, const chd_monte_carlo_settings *settings,
                            chd_simulated_fit *fit) {
    simulation run = {.reporter = reporter, .settings = settings};
    chd_timer_start(&run.timer, 0, reporter->on_progress, reporter->progress_user);
    run.timer.stage = "simulating";
    chd_status status = CHD_OK;
    for (uint64_t b = 1, drawn = 0; b <= CHD_MONTE_CARLO_BATCHES && !status; b++) {
        moments batch = {0};
        for (; drawn < b * settings->parameter_draws / CHD_MONTE_CARLO_BATCHES && !status;
             drawn++) {
            status = draw_once(&run, &batch);
        }
        observe(&run.batches, batch.mean);
    }
    double n = settings->n;
    *fit = (chd_simulated_fit){n * run.draws.mean, n * sqrt(variance_of_mean(&run.batches)),
                               n * sqrt(run.data_noise.mean / run.draws.count)};
    return status;
}
