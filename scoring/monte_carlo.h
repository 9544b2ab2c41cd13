/* The entropy criterion of any model, by simulation: equation 15 of Corander and Marttinen (2006).
 *
 *     fit = (n / (m m*)) Σ_{i ≤ m} Σ_{l ≤ m*} log p(y_il | θ_i)
 *
 * with θ_i drawn from the posterior, and y_il from p(· | θ_i). */
#ifndef CHD_SCORING_MONTE_CARLO_H
#define CHD_SCORING_MONTE_CARLO_H

#include <stdint.h>

#include "base/reporter.h"

/* The error comes from the means of consecutive batches of draws, so it also holds for a Markov
 * chain that forgets its past well within a batch. */
enum {
    CHD_MONTE_CARLO_BATCHES = 50
};

/* The callbacks are those of chd_monte_carlo. There is a parameter draw for each batch at least. */
typedef struct chd_monte_carlo_settings {
    chd_draw_callback *draw_parameters, *draw_data;
    chd_log_density_callback *log_density;
    void *user;
    double n;
    uint64_t parameter_draws, data_draws; /* m and m* */
} chd_monte_carlo_settings;

typedef struct chd_simulated_fit {
    double fit, standard_error;
    double data_error; /* the standard error that m* alone would leave */
} chd_simulated_fit;

chd_status chd_simulate_fit(chd_reporter *reporter, const chd_monte_carlo_settings *settings,
                            chd_simulated_fit *fit);

#endif
