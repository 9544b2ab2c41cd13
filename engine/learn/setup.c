#include "engine/learn/setup.h"

#include <math.h>
#include <stdlib.h>

#include "data/complete_rows.h"
#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/memory.h"
#include "search/learn/memory_estimate.h"

chd_status chd_check_score_applies(chd_context *context, const chd_data *data,
                                   const chd_score_traits *score) {
    int continuous = -1, discrete = -1;
    for (int v = data->count - 1; v >= 0; v--) {
        *(data->columns[v].levels ? &discrete : &continuous) = v;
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

chd_status chd_take_complete_rows(chd_context *context, const char *job, const chd_data **data,
                                  chd_data *complete) {
    const chd_data *all = *data;
    if (!all->missing_cells) {
        return CHD_OK;
    }
    if (chd_option_given(context, "missing")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--missing em does not apply to %s, and %s has missing values; leave it "
                        "out to drop their rows",
                        job, all->source);
    }
    *data = complete;
    return chd_complete_rows(&context->reporter, all, complete);
}

static chd_status read_edges(chd_context *context, const chd_data *data, bool is_for_search,
                             chd_setup_settings *settings) {
    chd_status status = chd_stated_edges(context, data, "require", &settings->required);
    status = status ? status : chd_stated_edges(context, data, "forbid", &settings->forbidden);
    if (!status && is_for_search) {
        status = chd_stated_edges(context, data, "start", &settings->start);
    }
    for (size_t i = 0; i < settings->required.count && !status; i++) {
        chd_edge edge = settings->required.items[i];
        if (chd_edges_find(&settings->forbidden, edge.u, edge.v) >= 0) {
            status = CHD_FAIL(&context->reporter, CHD_ERROR_GRAPH,
                              "the edge %s -- %s is both required and forbidden; take it out of "
                              "--require or --forbid",
                              data->columns[edge.u].name, data->columns[edge.v].name);
        }
    }
    return status;
}

static chd_status read_variable_groups(chd_context *context, const chd_data *data,
                                       chd_setup_settings *settings) {
    chd_stated stated = chd_option_stated(context, "groups");
    chd_groups groups = {0};
    chd_status status =
        chd_is_stated(stated) ? chd_groups_read(&context->reporter, data, stated, &groups) : CHD_OK;
    settings->variable_groups = groups.of_variable;
    groups.of_variable = NULL;
    chd_groups_clear(&groups);
    return status;
}

chd_status chd_read_setup_settings(chd_context *context, const chd_data *data, bool is_for_search,
                                   chd_setup_settings *settings) {
    const chd_score_traits *score = chd_score_named(chd_option_text(context, "score"));
    *settings = (chd_setup_settings){
        .score = {.name = score->name,
                  .ess = chd_option_or(context, "ess", NAN),
                  .jeffreys = chd_option_given(context, "jeffreys"),
                  .phi = chd_option_number(context, "phi"),
                  .edge_probability = chd_option_number(context, "edge-prior")},
        .cost = chd_option_text(context, "cost"),
        .max_clique = (int)chd_option_or(context, "max-clique", 0),
        .search_max_clique = is_for_search ? CHD_SEARCH_MAX_CLIQUE : 0,
        .class_name = chd_option_text(context, "naive-bayes"),
        .seed = (uint64_t)chd_option_number(context, "seed"),
        .cache_bytes = chd_cache_allowance(chd_option_memory(context)),
    };
    chd_status status = chd_check_data_options(context, data);
    if (!status && data->regressor_count) {
        status = chd_check_adjustable(&context->reporter, data, "covariates");
    }
    status = status ? status : chd_check_score_applies(context, data, score);
    status = status ? status : chd_read_cost(context, data->n, &settings->score.cost);
    status = status ? status : read_variable_groups(context, data, settings);
    return status ? status : read_edges(context, data, is_for_search, settings);
}

void chd_setup_settings_clear(chd_setup_settings *settings) {
    chd_edges_clear(&settings->required);
    chd_edges_clear(&settings->forbidden);
    chd_edges_clear(&settings->start);
    free(settings->variable_groups);
    settings->variable_groups = NULL;
}
