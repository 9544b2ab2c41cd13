#include "model/fit/setup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/regression.h"

enum {
    FIRST_EVALUATOR_SIZE = 64 /* more than any search needs */
};

static chd_status statistics_of_matrix(const chd_data *data, chd_statistics **statistics) {
    size_t entries = (size_t)data->count * data->count;
    double *sums = calloc(entries, sizeof *sums);
    if (!sums) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < entries; i++) {
        sums[i] = data->covariance[i] * (data->n - 1);
    }
    chd_status status =
        chd_statistics_from_sums(sums, data->count, data->n, data->n - 1, statistics);
    free(sums);
    return status;
}

static chd_status statistics_of_rows(chd_reporter *reporter, const chd_data *data,
                                     chd_statistics **statistics) {
    chd_variable *variables = calloc(data->count, sizeof *variables);
    if (!variables) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < data->count; v++) {
        const chd_column *column = &data->columns[v];
        variables[v] = (chd_variable){column->values, column->codes, column->levels};
    }
    chd_status status = chd_statistics_with_progress(reporter, variables, data->count, data->rows,
                                                     data->weights, statistics);
    free(variables);
    return status;
}

static chd_status statistics_of_data(chd_reporter *reporter, chd_setup *setup) {
    const chd_data *data = setup->data;
    chd_status status = data->covariance ? statistics_of_matrix(data, &setup->statistics)
                                         : statistics_of_rows(reporter, data, &setup->statistics);
    if (status == CHD_ERROR_LIMIT) {
        return CHD_FAIL(
            reporter, status,
            "%s has more than %zu rows; merge equal rows and give --counts, or take a sample",
            data->source, CHD_MAX_ROWS);
    }
    if (status == CHD_ERROR_DATA) {
        return CHD_FAIL(reporter, status,
                        "%s has a column whose sum of squares overflows; put it in larger units",
                        data->source);
    }
    if (!status) {
        chd_statistics_allow_for_rounding(setup->statistics, data->rounding_proportion);
    }
    return status;
}

static chd_status statistics_of_residuals(chd_reporter *reporter, chd_setup *setup) {
    const chd_data *data = setup->data;
    chd_adjustment_clear(&setup->adjustment);
    chd_status status = chd_adjust(reporter, data, &setup->adjustment, &setup->statistics);
    int columns = 1 + setup->adjustment.rank;
    if (!status && setup->settings.limit_sets && columns > chd_max_regression_columns(data->n, 2)) {
        return CHD_FAIL(
            reporter, CHD_ERROR_LIMIT,
            "%s: the regression takes %d of %.10g observations, and a graph needs over half to be "
            "left; give fewer covariates or lags, or set your own limit with --max-clique",
            data->source, columns, data->n);
    }
    return status;
}

static chd_status make_scorer(chd_reporter *reporter, chd_setup *setup) {
    const chd_data *data = setup->data;
    chd_status status = data->regressor_count ? statistics_of_residuals(reporter, setup)
                                              : statistics_of_data(reporter, setup);
    if (status) {
        return status;
    }
    status = chd_scorer_new(setup->statistics, &setup->settings, &setup->scorer);
    if (status == CHD_ERROR_DATA) {
        return CHD_FAIL(reporter, status, "%s has fewer than 3 observations, too few to score",
                        data->source);
    }
    return status;
}

static void drop_scorer(chd_setup *setup) {
    chd_evaluator_free(setup->evaluator);
    chd_scorer_free(setup->scorer);
    setup->evaluator = NULL;
    setup->scorer = NULL;
    setup->evaluator_size = 0;
}

static chd_status renew(chd_reporter *reporter, chd_setup *setup) {
    drop_scorer(setup);
    chd_statistics_free(setup->statistics);
    setup->statistics = NULL;
    chd_status status = make_scorer(reporter, setup);
    return status ? status : chd_setup_reserve(setup, FIRST_EVALUATOR_SIZE);
}

chd_status chd_setup_edge_prior(chd_setup *setup, double probability) {
    drop_scorer(setup);
    setup->settings.edge_probability = probability;
    chd_status status = chd_scorer_new(setup->statistics, &setup->settings, &setup->scorer);
    return status ? status : chd_setup_reserve(setup, FIRST_EVALUATOR_SIZE);
}

/* A run that is stopped still needs a scorer for its graph, so this cannot be. */
chd_status chd_setup_renew(chd_reporter *reporter, chd_setup *setup) {
    chd_reporter unstoppable = {.spell = reporter->spell};
    chd_status status = renew(&unstoppable, setup);
    return status ? CHD_FAIL(reporter, status, "%s", unstoppable.message) : CHD_OK;
}

chd_status chd_complete_under(chd_reporter *reporter, const chd_edges *graph, chd_setup *setup) {
    chd_status status = chd_impute(reporter, setup->imputation, graph);
    if (status && status != CHD_ERROR_CANCELLED) {
        return status;
    }
    chd_status renewal = chd_setup_renew(reporter, setup);
    return renewal ? renewal : status;
}

chd_status chd_setup_replace_statistics(chd_setup *setup, chd_statistics *statistics) {
    chd_statistics *old = setup->statistics;
    setup->statistics = statistics;
    chd_status status = chd_setup_edge_prior(setup, setup->given->score.edge_probability);
    chd_statistics_free(old);
    return status;
}

double chd_cost_for(const char *name, double n, double number) {
    return !name                      ? number
           : strcmp(name, "hq") == 0  ? log(log(n))
           : strcmp(name, "aic") == 0 ? 0.5 /* the entropy fit has paid the other half already */
           : strcmp(name, "bic") == 0 ? log(n) / 2
                                      : number;
}

chd_status chd_setup_init(chd_reporter *reporter, const chd_data *data,
                          const chd_setup_settings *settings, chd_setup *setup) {
    int stated = settings->max_clique && settings->max_clique < data->count ? settings->max_clique
                                                                            : data->count;
    int held = settings->search_max_clique;
    *setup = (chd_setup){.given = settings,
                         .data = data,
                         .is_discrete = calloc(data->count, sizeof(bool)),
                         .traits = chd_score_named(settings->score.name),
                         .settings = settings->score,
                         .stated_max_clique = stated,
                         .max_clique = held && held < stated ? held : stated};
    setup->settings.limit_sets = held && !settings->max_clique;
    if (!setup->is_discrete) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < data->count; v++) {
        setup->is_discrete[v] = data->columns[v].levels > 0;
    }
    if (chd_is_latent(data)) {
        chd_status status = chd_latent_new(reporter, data, &setup->latent);
        if (status) {
            return status;
        }
        setup->data = data = &setup->latent->view;
    }
    setup->settings.cost = chd_cost_for(settings->cost, data->n, settings->score.cost);
    if (data->missing_cells) {
        chd_draw_settings imputing = {settings->seed, settings->score.ess, settings->class_name};
        chd_status status = chd_imputation_new(reporter, data, imputing, &setup->imputation);
        if (status) {
            return status;
        }
        setup->data = &setup->imputation->completed;
    }
    return renew(reporter, setup);
}

void chd_setup_clear(chd_setup *setup) {
    drop_scorer(setup);
    chd_statistics_free(setup->statistics);
    chd_adjustment_clear(&setup->adjustment);
    chd_imputation_free(setup->imputation);
    chd_latent_free(setup->latent);
    free(setup->is_discrete);
    *setup = (chd_setup){0};
}

chd_status chd_setup_reserve(chd_setup *setup, int size) {
    size = size < setup->data->count ? size : setup->data->count;
    if (size <= setup->evaluator_size) {
        return CHD_OK;
    }
    chd_evaluator *larger = NULL;
    chd_status status = chd_evaluator_new(setup->scorer, size, &larger);
    if (!status) {
        chd_evaluator_free(setup->evaluator);
        setup->evaluator = larger;
        setup->evaluator_size = size;
    }
    return status;
}

double chd_sum_over_parts(const chd_setup *setup, const chd_decomposition *decomposition,
                          chd_set_function *f) {
    double sum = 0;
    for (int i = 0; i < decomposition->count; i++) {
        const chd_part *part = &decomposition->parts[i];
        double clique = f(setup->evaluator, part->clique, part->clique_size);
        double separator = f(setup->evaluator, part->separator, part->separator_size);
        if (clique == -INFINITY || separator == -INFINITY) {
            return -INFINITY;
        }
        sum += clique - separator;
    }
    return sum;
}

double chd_graph_score(const chd_setup *setup, const chd_decomposition *decomposition,
                       size_t edge_count) {
    return chd_sum_over_parts(setup, decomposition, chd_set_score) +
           (double)edge_count * chd_scorer_edge_prior(setup->scorer);
}
