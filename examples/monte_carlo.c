/* The entropy criterion where it has no closed form: which predictors belong in a logistic
 * regression? The data are simulated, and only the first predictor has an effect. The posterior
 * comes from a Metropolis chain. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <chordata.h>

enum {
    ROWS = 200,
    MAX_TERMS = 3,
    BURN_IN = 100,
    STEPS_PER_DRAW = 5
};

typedef struct logistic {
    double x[ROWS][MAX_TERMS]; /* the first column is the intercept's */
    bool y[ROWS];
    int terms;
    unsigned short random[3];

    double coefficients[MAX_TERMS], log_posterior; /* the chain's state */
    int row;                                       /* the observation drawn */
    bool outcome;
} logistic;

static double uniform(logistic *model, double least, double most) {
    return least + (most - least) * erand48(model->random);
}

static double log_probability(const logistic *model, const double *coefficients, int row, bool y) {
    double log_odds = 0;
    for (int j = 0; j < MAX_TERMS; j++) { /* those past `terms` are 0 */
        log_odds += coefficients[j] * model->x[row][j];
    }
    return -log1p(exp(y ? -log_odds : log_odds));
}

/* The prior on the coefficients is flat. */
static bool draw_parameters(void *user) {
    logistic *model = user;
    for (int step = 0; step < STEPS_PER_DRAW; step++) {
        double proposal[MAX_TERMS] = {0}, log_posterior = 0;
        for (int j = 0; j < model->terms; j++) {
            proposal[j] = model->coefficients[j] + uniform(model, -0.4, 0.4);
        }
        for (int row = 0; row < ROWS; row++) {
            log_posterior += log_probability(model, proposal, row, model->y[row]);
        }
        if (log(uniform(model, 0, 1)) < log_posterior - model->log_posterior) {
            model->log_posterior = log_posterior;
            for (int j = 0; j < model->terms; j++) {
                model->coefficients[j] = proposal[j];
            }
        }
    }
    return true;
}

/* A future observation has the predictors of one of the present rows. */
static bool draw_data(void *user) {
    logistic *model = user;
    model->row = (model->row + 1) % ROWS;
    model->outcome =
        log(uniform(model, 0, 1)) < log_probability(model, model->coefficients, model->row, true);
    return true;
}

static double log_density(void *user) {
    const logistic *model = user;
    return log_probability(model, model->coefficients, model->row, model->outcome);
}

static void simulate(logistic *model) {
    *model = (logistic){.random = {1, 2, 3}};
    for (int row = 0; row < ROWS; row++) {
        for (int j = 0; j < MAX_TERMS; j++) {
            model->x[row][j] = j == 0 ? 1 : uniform(model, -2, 2);
        }
        double chance = exp(log_probability(model, (const double[]){-0.5, 1, 0}, row, true));
        model->y[row] = uniform(model, 0, 1) < chance;
    }
}

int main(void) {
    static const char *const names[] = {"1", "1 + x1", "1 + x1 + x2"};
    logistic model;
    simulate(&model);
    chd_context *context = chd_context_new();
    if (!context) {
        return 1;
    }
    bool failed = chd_set(context, "parameter-draws", "5000");
    for (model.terms = 1; model.terms <= MAX_TERMS && !failed; model.terms++) {
        model.log_posterior = -INFINITY;
        for (int i = 0; i < BURN_IN; i++) {
            draw_parameters(&model);
        }
        chd_result *result = NULL;
        failed = chd_monte_carlo(context, draw_parameters, draw_data, log_density, &model, ROWS,
                                 model.terms, &result);
        if (!failed) {
            printf("y ~ %-12s %8.2f +/- %.2f\n", names[model.terms - 1],
                   chd_result_number(result, "score"), chd_result_number(result, "standard_error"));
        }
        chd_result_free(result);
    }
    if (failed) {
        fprintf(stderr, "error: %s\n", chd_message(context));
    }
    chd_context_free(context);
    return failed;
}
