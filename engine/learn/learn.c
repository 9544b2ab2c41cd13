/* The job `learn`: search for the best graph, and fit it. */
#include "search/learn/learn.h"

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/ranks.h"
#include "engine/jobs.h"
#include "engine/learn/describe.h"
#include "engine/learn/plan.h"
#include "engine/memory.h"
#include "engine/outputs.h"
#include "search/learn/accuracy.h"
#include "search/learn/memory_estimate.h"

static chd_status learn(chd_context *context, const chd_data *data, chd_learn_settings *settings,
                        chd_fit **fit) {
    chd_reporter *reporter = &context->reporter;
    chd_setup setup = {0};
    chd_checkpoint checkpoint = {0};
    chd_status status = chd_setup_init(reporter, data, &settings->setup, &setup);
    status = status ? status : chd_checkpoint_open(context, "learn", data, &setup, &checkpoint);
    if (!status) {
        settings->is_decomposable_only |= checkpoint.is_decomposable_only;
        status = chd_learn_fit(reporter, settings, &checkpoint.persistence, &setup, fit);
        status = chd_explain_ranks(context, status);
    }
    chd_checkpoint_clear(&checkpoint);
    if (!status) {
        chd_note_idle_ranks(context, (*fit)->outcome.chains);
        status = chd_fit_nodes(reporter, &setup, *fit);
    }
    chd_setup_clear(&setup);
    if (!status) {
        settings->factors =
            (*fit)->factors.count; /* subsamples refit them, but keep their number */
    }
    return status || !(*fit)->bootstrap
               ? status
               : chd_assess_accuracy(reporter, settings, chd_option_subsamples(context), *fit);
}

chd_status chd_learn(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_learn_options options = {0};
    chd_fit *fit = NULL;
    chd_status status = chd_admit_options(context, "learn");
    status = status ? status : chd_read_learn_options(context, data, &options);
    if (!status) {
        status = chd_check_learning_fits(&context->reporter, chd_option_memory(context), data,
                                         &options.settings, 0, chd_state_copies(context));
    }
    if (!status && chd_option_given(context, "seed") && !options.settings.strategy->is_random &&
        !options.settings.resamples && !data->missing_cells &&
        !options.settings.setup.required.count && !options.settings.setup.start.count) {
        chd_note(&context->reporter, "--seed has no effect: --strategy %s makes no random choices.",
                 options.settings.strategy->name);
    }
    status = status ? status : learn(context, data, &options.settings, &fit);
    chd_learn_options_clear(&options);
    if (status) {
        chd_fit_free(fit);
    }
    return chd_finish(&context->reporter, status ? status : chd_fit_result(context, fit, result));
}
