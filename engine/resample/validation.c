/* The job `cross-validate`: learn without each fold, and predict it. */
#include "engine/resample/validation.h"

#include <stdlib.h>
#include <string.h>

#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/learn/plan.h"
#include "engine/memory.h"
#include "search/learn/memory_estimate.h"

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
    return add_words(chd_find_option(option)->argument, "|", choices);
}

static chd_status check_score(chd_context *context, const chd_data *data,
                              const chd_score_traits *traits) {
    if (traits->is_posterior && chd_option_given(context, "factors") &&
        !chd_option_is(context, "factors", "0")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--scores: %s has no closed form with --factors; leave it out",
                        traits->name);
    }
    return chd_check_score_applies(context, data, traits);
}

/* Those named, which must all apply; or else every one that does. */
static chd_status choose_scores(chd_context *context, const chd_data *data, chd_choices *scores) {
    if (chd_option_given(context, "scores") && chd_option_given(context, "score")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "give --score or --scores, not both");
    }
    const char *option = chd_option_given(context, "score") ? "score" : "scores";
    const char *named = chd_option_text(context, option);
    chd_status status = named ? add_words(named, ", ", scores) : add_every_choice("score", scores);
    int kept = 0;
    for (int s = 0; s < scores->count && !status; s++) {
        const chd_score_traits *traits = chd_score_named(scores->words[s]);
        status = traits ? check_score(context, data, traits)
                        : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                                   "--scores: there is no score '%s'; choose among %s",
                                   scores->words[s], chd_find_option("score")->argument);
        scores->words[kept] = scores->words[s];
        kept += !status;
        status = named ? status : CHD_OK;
    }
    scores->count = kept;
    return status || kept
               ? status
               : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--scores names no score");
}

static chd_status choose_target(chd_context *context, const chd_data *data, int *target) {
    const char *name = chd_option_text(context, "target");
    if (name && (*target = chd_data_find(data, name)) < 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--target %s is not a variable of %s; give its exact name, and see that it "
                        "is not left out",
                        CHD_QUOTE(name), data->source);
    }
    return CHD_OK;
}

static chd_status check_applies(chd_context *context, const chd_data *data, int folds) {
    double observations = data->layout == CHD_LAYOUT_COUNTS ? data->n : (double)data->rows;
    if (data->layout == CHD_LAYOUT_MATRIX) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "cross-validate holds rows out, and a matrix has none; give the rows");
    }
    if (data->layout == CHD_LAYOUT_STREAMED) {
        return chd_refuse_streamed(&context->reporter, data, "cross-validate");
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
    return CHD_OK;
}

/* A fault in all the rows is then reported as that, and not as one of the first fold. */
static chd_status check_all_rows(chd_reporter *reporter, const chd_data *data,
                                 const chd_setup_settings *settings) {
    chd_setup setup;
    chd_status status = chd_setup_init(reporter, data, settings, &setup);
    chd_setup_clear(&setup);
    return status;
}

chd_status chd_cross_validate(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_reporter *reporter = &context->reporter;
    chd_validation all = {.data = data,
                          .target = -1,
                          .seed = (uint64_t)chd_option_number(context, "seed"),
                          .fold_count = (int)chd_option_number(context, "folds")};
    chd_learn_options options = {0};
    chd_status status = chd_admit_options(context, "cross-validate");
    status = status ? status : check_applies(context, data, all.fold_count);
    status = status ? status : choose_target(context, data, &all.target);
    status = status ? status : chd_read_learn_options(context, data, &options);
    /* Each score is compared as it would be stated, with its own prior. */
    options.settings.learns_edge_prior = false;
    options.settings.favours_chordal = false;
    status = status ? status : choose_scores(context, data, &all.scores);
    status = status ? status : add_every_choice("predictive", &all.predictives);
    if (!status) {
        status = chd_check_learning_fits(reporter, chd_option_memory(context), data,
                                         &options.settings, all.fold_count * all.scores.count, 1);
    }
    status = status ? status : check_all_rows(reporter, data, &options.settings.setup);
    status = status ? status : chd_run_folds(reporter, &options.settings, &all);
    status = status ? status : chd_validation_result(context, &all, result);
    chd_learn_options_clear(&options);
    free(all.scores.text);
    free(all.predictives.text);
    free(all.folds);
    return chd_finish(reporter, status);
}
