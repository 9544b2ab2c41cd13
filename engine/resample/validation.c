/* The job `cross-validate`: learn without each fold, and predict it. */
#include "engine/resample/validation.h"

#include <stdlib.h>
#include <string.h>

#include "data/transform.h"
#include "engine/context.h"
#include "engine/learn/em.h"
#include "engine/learn/learn.h"
#include "engine/learn/log_likelihood.h"
#include "engine/learn/memory_estimate.h"
#include "engine/model_file/of_fit.h"
#include "engine/resample/draws.h"
#include "engine/resample/replicates.h"

/* A predictive that does not suit the model leaves NaN. */
static chd_status judge_fold(chd_context *context, const chd_validation *all, const chd_fit *fit,
                             const chd_data *held_out, chd_fold *fold) {
    chd_model *model = NULL;
    chd_status status = chd_model_of_fit(context, fit, &model);
    for (int p = 0; p < all->predictives.count && !status; p++) {
        chd_row_judge judge;
        status = chd_row_judge_init(context, model, all->predictives.words[p], &judge);
        if (!status) {
            status = chd_judge_rows(context, &judge, held_out, &fold->log_likelihoods[p]);
        }
        if (status == CHD_ERROR_OPTION) {
            fold->log_likelihoods[p] = NAN;
            status = CHD_OK;
        }
        chd_row_judge_clear(&judge);
    }
    chd_model_free(model);
    return status;
}

static chd_status learn_and_judge(chd_context *context, const chd_validation *all, int number,
                                  double *weights, chd_fold *fold) {
    const chd_data *data = all->data;
    double *rest = weights + data->rows;
    chd_draw_fold(data, all->seed, number, all->fold_count, weights);
    for (size_t row = 0; row < data->rows; row++) {
        rest[row] = chd_weight_of(data, row) - weights[row];
    }
    chd_data held_out = chd_reweighted(data, weights), training = chd_reweighted(data, rest);
    chd_setup setup = {0};
    chd_fit *fit = NULL;
    chd_column *columns = NULL;
    chd_status status = chd_refit_transforms(&training, &columns);
    training.columns = held_out.columns = columns;
    status = status ? status : chd_check_columns_vary(context, &training);
    status = status ? status : chd_learn_fit(context, &training, &setup, &fit);
    if (!status) {
        *fold = (chd_fold){.n = held_out.n, .edges = (double)fit->edge_count};
        status = judge_fold(context, all, fit, &held_out, fold);
    }
    chd_setup_clear(&setup);
    chd_fit_free(fit);
    chd_refitted_columns_free(columns, data->count);
    return status;
}

static chd_status run_fold(chd_context *context, void *job, int index) {
    const chd_validation *all = job;
    int number = index / all->scores.count;
    double *weights = calloc(2 * all->data->rows, sizeof *weights);
    chd_status status = CHD_ERROR_MEMORY;
    if (weights && !chd_set(context, "score", all->scores.words[index % all->scores.count])) {
        status = learn_and_judge(context, all, number, weights, &all->folds[index]);
    }
    free(weights);
    return status == CHD_ERROR_DATA || status == CHD_ERROR_GRAPH
               ? CHD_FAIL(&context->reporter, status, "without fold %d, %s", number + 1,
                          chd_message(context))
               : status;
}

static chd_status add_words(const char *list, const char *separators, chd_choices *choices) {
    choices->text = strdup(list);
    if (!choices->text) {
        return CHD_ERROR_MEMORY;
    }
    char *rest = choices->text;
    for (char *word; (word = strtok_r(rest, separators, &rest));) {
        int place = 0;
        while (place < choices->count && strcmp(choices->words[place], word) != 0) {
            place++;
        }
        if (place == choices->count && place < CHD_MAX_CHOICES) {
            choices->words[choices->count++] = word;
        }
    }
    return CHD_OK;
}

static chd_status add_every_choice(const char *option, chd_choices *choices) {
    size_t i = 0;
    while (strcmp(chd_describe_option(i, CHD_FIELD_NAME), option) != 0) {
        i++;
    }
    return add_words(chd_describe_option(i, CHD_FIELD_ARGUMENT), "|", choices);
}

/* Those named, which must all apply; or else every one that does. */
static chd_status choose_scores(chd_context *context, const chd_setup *setup, chd_choices *scores) {
    if (chd_option_given(context, "scores") && chd_option_given(context, "score")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "give --score or --scores, not both");
    }
    const char *option = chd_option_given(context, "score") ? "score" : "scores";
    const char *named = chd_option_text(context, option);
    chd_status status = named ? add_words(named, ", ", scores) : add_every_choice("score", scores);
    int kept = 0;
    for (int s = 0; s < scores->count && !status; s++) {
        const chd_score_traits *traits = chd_score_named(scores->words[s]);
        status = traits ? chd_check_score_applies(context, setup, traits)
                        : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                                   "--scores: there is no score '%s'; --help lists them",
                                   scores->words[s]);
        scores->words[kept] = scores->words[s];
        kept += !status;
        status = named ? status : CHD_OK;
    }
    scores->count = kept;
    return status || kept
               ? status
               : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--scores names no score");
}

static chd_status check_applies(chd_context *context, const chd_data *data, int folds) {
    double observations = data->layout == CHD_LAYOUT_COUNTS ? data->n : (double)data->rows;
    if (data->layout == CHD_LAYOUT_MATRIX) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "cross-validate holds rows out, and a matrix has none; give the rows");
    }
    if (data->layout == CHD_LAYOUT_STREAMED) {
        return chd_refuse_streamed(context, data, "cross-validate");
    }
    if (data->regressor_count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--covariates and --lags do not apply to cross-validate; leave them out");
    }
    if (folds > observations) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "%s has only %.0f observations for %d folds; give fewer with --folds",
                        data->source, floor(observations), folds);
    }
    return chd_refuse_all_but(context,
                              "file columns validation score constraints strategy set top chains "
                              "steps seconds bootstrap memory run",
                              "cross-validate");
}

/* Posing the problem on all the rows first finds any fault in the options, once. */
static chd_status prepare(chd_context *context, chd_validation *all, chd_context **inner) {
    chd_setup setup = {0};
    chd_imputation *imputation = NULL;
    chd_status status =
        chd_setup_with_missing(context, all->data, CHD_FOR_SEARCH, &setup, &imputation);
    status = status ? status : choose_scores(context, &setup, &all->scores);
    status = status ? status : add_every_choice("predictive", &all->predictives);
    if (!status) {
        *inner = chd_inner_context(context, &setup);
        all->folds = calloc((size_t)all->fold_count * all->scores.count, sizeof *all->folds);
        status =
            *inner && all->folds ? chd_shorten_search(*inner, all->data->count) : CHD_ERROR_MEMORY;
    }
    if (status == CHD_ERROR_OPTION && *inner) {
        status = CHD_FAIL(&context->reporter, status, "%s", chd_message(*inner));
    }
    chd_setup_clear(&setup);
    chd_imputation_free(imputation);
    return status;
}

static chd_status run_folds(chd_context *context, const chd_context *inner, chd_validation *all) {
    chd_replication work = {.stage = "cross-validating",
                            .run = run_fold,
                            .job = all,
                            .count = all->fold_count * all->scores.count};
    int finished = 0;
    chd_status status = chd_run_replicates(context, inner, &work, &finished);
    all->finished = finished / all->scores.count;
    if (!status && all->finished < 2) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_CANCELLED,
                        "stopped before two folds were done");
    }
    if (!status && all->finished < all->fold_count) {
        chd_warn(&context->reporter, "Cross-validation was interrupted after %d of its %d folds.",
                 all->finished, all->fold_count);
    }
    return status;
}

chd_status chd_cross_validate(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_validation all = {.data = data,
                          .seed = (uint64_t)chd_option_number(context, "seed"),
                          .fold_count = (int)chd_option_number(context, "folds")};
    chd_context *inner = NULL;
    chd_status status = check_applies(context, data, all.fold_count);
    status = status ? status : chd_check_learning_fits(context, data, all.fold_count);
    status = status ? status : prepare(context, &all, &inner);
    status = status ? status : run_folds(context, inner, &all);
    status = status ? status : chd_validation_result(context, &all, result);
    chd_context_free(inner);
    free(all.scores.text);
    free(all.predictives.text);
    free(all.folds);
    return chd_finish(&context->reporter, status);
}
