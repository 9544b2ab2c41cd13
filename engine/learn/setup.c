#include "engine/learn/setup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/learn/memory_estimate.h"
#include "scoring/regression.h"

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

chd_status chd_check_score_applies(chd_context *context, const chd_setup *setup,
                                   const chd_score_traits *score) {
    const chd_data *data = setup->data;
    int continuous = -1, discrete = -1;
    for (int v = data->count - 1; v >= 0; v--) {
        *(setup->is_discrete[v] ? &discrete : &continuous) = v;
    }
    if (score->discrete_only && continuous >= 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--score %s is for discrete data, but '%s' is continuous; choose another "
                        "score, or give --type discrete if the numbers are codes",
                        score->name, data->columns[continuous].name);
    }
    const struct {
        const char *name;
        bool is_taken, is_for_tables;
    } options[] = {{"cost", score->takes_cost, false},
                   {"ess", score->takes_ess, true},
                   {"jeffreys", score->takes_jeffreys, true}};
    if (chd_option_given(context, "phi") && (!score->is_posterior || discrete >= 0)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--phi applies only to --score bayes on Gaussian data; leave it out");
    }
    for (size_t i = 0; i < CHD_COUNT_OF(options); i++) {
        if (!chd_option_given(context, options[i].name)) {
            continue;
        }
        if (!options[i].is_taken) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s does not apply to --score %s; leave it out, or choose a score "
                            "that has it, such as ebec",
                            options[i].name, score->name);
        }
        if (options[i].is_for_tables && discrete < 0) {
            return CHD_FAIL(
                &context->reporter, CHD_ERROR_OPTION,
                "--%s does not apply here: it sets the prior on discrete variables, and "
                "%s has none; leave it out",
                options[i].name, data->source);
        }
    }
    if (chd_option_given(context, "ess") && chd_option_given(context, "jeffreys")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--ess and --jeffreys both set the prior on a table; give one of them");
    }
    return CHD_OK;
}

chd_status chd_read_cost(chd_context *context, double n, double *cost) {
    const char *text = chd_option_text(context, "cost");
    if (!text) {
        *cost = NAN;
    } else if (strcmp(text, "hq") == 0) {
        *cost = log(log(n));
    } else if (strcmp(text, "aic") == 0) {
        *cost = 0.5; /* the entropy fit has paid the other half already */
    } else if (strcmp(text, "bic") == 0) {
        *cost = log(n) / 2;
    } else if (!chd_parse_option_number(text, cost) || *cost < 0 || *cost > 1e9) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--cost takes hq, aic, bic or a number from 0 to 1e9, not '%s'", text);
    }
    return CHD_OK;
}

static chd_status read_score(chd_context *context, chd_purpose purpose, chd_setup *setup) {
    const char *name = chd_option_text(context, "score");
    setup->traits = chd_score_named(name);
    if (!setup->traits) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "there is no score '%s'", name);
    }
    setup->settings = (chd_score_settings){
        .name = setup->traits->name,
        .ess = chd_option_or(context, "ess", NAN),
        .jeffreys = chd_option_given(context, "jeffreys"),
        .phi = chd_option_number(context, "phi"),
        .edge_probability = chd_option_number(context, "edge-prior"),
        .limit_sets = purpose == CHD_FOR_SEARCH && !chd_option_given(context, "max-clique"),
    };
    chd_status status = chd_check_score_applies(context, setup, setup->traits);
    return status ? status : chd_read_cost(context, setup->data->n, &setup->settings.cost);
}

static chd_status read_constraints(chd_context *context, chd_purpose purpose, chd_setup *setup) {
    const chd_data *data = setup->data;
    /* fmin passes over the NaN of an option that is not given. */
    setup->max_clique = (int)fmin(chd_option_number(context, "max-clique"), data->count);
    setup->most_clique = purpose == CHD_FOR_SEARCH && setup->max_clique > CHD_SEARCH_MAX_CLIQUE
                             ? CHD_SEARCH_MAX_CLIQUE
                             : setup->max_clique;
    chd_status status = chd_stated_edges(context, data, "require", &setup->required);
    if (!status) {
        status = chd_stated_edges(context, data, "forbid", &setup->forbidden);
    }
    status = status ? status : chd_stated_edges(context, data, "start", &setup->start);
    for (size_t i = 0; i < setup->required.count && !status; i++) {
        chd_edge edge = setup->required.items[i];
        if (chd_edges_find(&setup->forbidden, edge.u, edge.v) >= 0) {
            status = CHD_FAIL(&context->reporter, CHD_ERROR_GRAPH,
                              "the edge %s -- %s is both required and forbidden; take it out of "
                              "--require or --forbid",
                              data->columns[edge.u].name, data->columns[edge.v].name);
        }
    }
    return status;
}

static chd_status statistics_of_data(chd_context *context, chd_setup *setup) {
    const chd_data *data = setup->data;
    chd_status status = data->covariance
                            ? statistics_of_matrix(data, &setup->statistics)
                            : statistics_of_rows(&context->reporter, data, &setup->statistics);
    if (status == CHD_ERROR_LIMIT) {
        return CHD_FAIL(
            &context->reporter, status,
            "%s has more than %zu rows; merge equal rows and give --counts, or take a sample",
            data->source, CHD_MAX_ROWS);
    }
    if (status == CHD_ERROR_DATA) {
        return CHD_FAIL(&context->reporter, status,
                        "%s has a column whose sum of squares overflows; put it in larger units",
                        data->source);
    }
    if (!status) {
        chd_statistics_allow_for_rounding(setup->statistics, data->rounding_share);
    }
    return status;
}

static chd_status statistics_of_residuals(chd_context *context, chd_setup *setup) {
    const chd_data *data = setup->data;
    chd_adjustment_clear(&setup->adjustment);
    chd_status status = chd_check_adjustable(context, data, "covariates");
    status = status ? status
                    : chd_adjust(&context->reporter, data, &setup->adjustment, &setup->statistics);
    int columns = 1 + setup->adjustment.rank;
    if (!status && setup->settings.limit_sets && columns > chd_max_regression_columns(data->n, 2)) {
        return CHD_FAIL(
            &context->reporter, CHD_ERROR_LIMIT,
            "%s: the regression takes %d of %.10g observations, and a graph needs over half to be "
            "left; give fewer covariates or lags, or set your own limit with --max-clique",
            data->source, columns, data->n);
    }
    return status;
}

static chd_status make_scorer(chd_context *context, chd_setup *setup) {
    const chd_data *data = setup->data;
    chd_status status = data->regressor_count ? statistics_of_residuals(context, setup)
                                              : statistics_of_data(context, setup);
    if (status) {
        return status;
    }
    status = chd_scorer_new(setup->statistics, &setup->settings, &setup->scorer);
    if (status == CHD_ERROR_DATA) {
        return CHD_FAIL(&context->reporter, status,
                        "%s has fewer than 3 observations, too few to score", data->source);
    }
    return status;
}

chd_status chd_refuse_missing(chd_context *context, const chd_data *data) {
    return !data->missing_cells
               ? CHD_OK
               : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                          "--missing em is for learn, score and cross-validate, and %s has "
                          "gaps; leave it out to drop their rows",
                          data->source);
}

chd_status chd_setup_renew(chd_context *context, chd_setup *setup) {
    chd_evaluator_free(setup->evaluator);
    chd_scorer_free(setup->scorer);
    chd_statistics_free(setup->statistics);
    setup->evaluator = NULL;
    setup->scorer = NULL;
    setup->statistics = NULL;
    setup->evaluator_room = 0;
    chd_status status = make_scorer(context, setup);
    return status ? status : chd_setup_reserve(setup, CHD_SEARCH_MAX_CLIQUE + 1);
}

chd_status chd_setup_init(chd_context *context, const chd_data *data, chd_purpose purpose,
                          chd_setup *setup) {
    *setup = (chd_setup){.data = data,
                         .cache_bytes = chd_cache_allowance(context),
                         .is_discrete = calloc(data->count, sizeof(bool))};
    if (!setup->is_discrete) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < data->count; v++) {
        setup->is_discrete[v] = data->columns[v].levels > 0;
    }
    chd_status status = chd_refuse_missing(context, data);
    status = status ? status : chd_check_regressors_read(context, data);
    status = status ? status : read_score(context, purpose, setup);
    if (!status) {
        status = read_constraints(context, purpose, setup);
    }
    return status ? status : chd_setup_renew(context, setup);
}

void chd_setup_clear(chd_setup *setup) {
    chd_evaluator_free(setup->evaluator);
    chd_scorer_free(setup->scorer);
    chd_statistics_free(setup->statistics);
    chd_adjustment_clear(&setup->adjustment);
    chd_edges_clear(&setup->required);
    chd_edges_clear(&setup->forbidden);
    chd_edges_clear(&setup->start);
    free(setup->is_discrete);
    *setup = (chd_setup){0};
}

chd_status chd_setup_reserve(chd_setup *setup, int size) {
    size = size < setup->data->count ? size : setup->data->count;
    if (size <= setup->evaluator_room) {
        return CHD_OK;
    }
    chd_evaluator *larger = NULL;
    chd_status status = chd_evaluator_new(setup->scorer, size, &larger);
    if (!status) {
        chd_evaluator_free(setup->evaluator);
        setup->evaluator = larger;
        setup->evaluator_room = size;
    }
    return status;
}

chd_problem chd_setup_problem(const chd_setup *setup) {
    return (chd_problem){.scorer = setup->scorer,
                         .max_clique = setup->most_clique,
                         .required = setup->required,
                         .forbidden = setup->forbidden,
                         .cache_bytes = setup->cache_bytes};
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
