#include "engine/learn/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/context.h"
#include "engine/learn/factors.h"
#include "engine/options.h"

const char *chd_describe_strategy(size_t index, chd_field field) {
    const chd_strategy_traits *strategy = chd_strategy_at(index);
    if (!strategy) {
        return NULL;
    }
    const char *fields[] = {strategy->name, strategy->help};
    return CHD_FIELD_OF(fields, field);
}

const char *chd_describe_setting(size_t index, chd_field field) {
    const chd_strategy_traits *strategy = NULL;
    for (size_t s = 0; (strategy = chd_strategy_at(s)); s++) {
        if (index < strategy->setting_count) {
            const chd_setting *setting = &strategy->settings[index];
            const char *fields[] = {setting->name, setting->help, strategy->name, "X",
                                    setting->fallback};
            return CHD_FIELD_OF(fields, field);
        }
        index -= strategy->setting_count;
    }
    return NULL;
}

static chd_status find_strategy(chd_context *context, const chd_strategy_traits **strategy) {
    const char *name = chd_option_text(context, "strategy");
    chd_text *names = CHD_SHORT_TEXT;
    for (size_t i = 0; (*strategy = chd_strategy_at(i)); i++) {
        if (strcmp((*strategy)->name, name) == 0) {
            return CHD_OK;
        }
        chd_text_add(names, "%s%s", i ? "|" : "", (*strategy)->name);
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--strategy takes one of %s, not '%s'",
                    names->bytes, name);
}

static const chd_setting *setting_named(const chd_strategy_traits *strategy, const char *name,
                                        size_t length) {
    for (size_t i = 0; i < strategy->setting_count; i++) {
        const chd_setting *setting = &strategy->settings[i];
        if (strlen(setting->name) == length && strncmp(setting->name, name, length) == 0) {
            return setting;
        }
    }
    return NULL;
}

static chd_status refuse_setting(chd_context *context, const chd_strategy_traits *strategy,
                                 const char *text, size_t length) {
    chd_text *own = CHD_SHORT_TEXT, *others = CHD_SHORT_TEXT;
    for (size_t i = 0; i < strategy->setting_count; i++) {
        chd_text_add(own, "%s%s", i ? ", " : "", strategy->settings[i].name);
    }
    const chd_strategy_traits *other = NULL;
    for (size_t i = 0; (other = chd_strategy_at(i)); i++) {
        if (setting_named(other, text, length)) {
            chd_spell(others, &context->reporter, "%s--strategy %s",
                      others->length ? " or " : "; give ", other->name);
        }
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                    "--set %s: the strategy %s has no setting '%.*s' (it has %s)%s", text,
                    strategy->name, (int)length, text, own->length ? own->bytes : "none",
                    others->bytes);
}

static chd_status read_setting(chd_context *context, const char *text, chd_learn_options *options) {
    const chd_strategy_traits *strategy = options->settings.strategy;
    chd_plan *plan = &options->settings.plan;
    size_t length = strcspn(text, "=");
    if (text[length] != '=') {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--set takes NAME=VALUE, not '%s'",
                        text);
    }
    const chd_setting *setting = setting_named(strategy, text, length);
    if (!setting) {
        return refuse_setting(context, strategy, text, length);
    }
    double value = 0;
    if (!chd_parse_option_number(text + length + 1, &value) || value < setting->min ||
        value > setting->max || (setting->is_whole && value != floor(value))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--set %s takes a %snumber from %g to %g, not '%s'", setting->name,
                        setting->is_whole ? "whole " : "", setting->min, setting->max,
                        text + length + 1);
    }
    /* As with any option, the last value stands. */
    size_t place = 0;
    while (place < plan->setting_count && options->values[place].name != setting->name) {
        place++;
    }
    options->values[place] = (chd_setting_value){setting->name, value};
    plan->setting_count += place == plan->setting_count;
    return CHD_OK;
}

static chd_status check_options_apply(chd_context *context, const chd_strategy_traits *strategy) {
    bool is_exhaustive = strategy->max_variables > 0;
    const struct {
        const char *name;
        bool is_refused;
        const char *reason;
    } options[] = {
        {"chains", !strategy->is_random, "makes no random choices"},
        {"top", !strategy->is_random && !is_exhaustive && chd_option_number(context, "top") > 1,
         "follows one path to one graph"},
        {"start", is_exhaustive, "finds the same graph from any start"},
    };
    for (size_t i = 0; i < CHD_COUNT_OF(options); i++) {
        if (options[i].is_refused && chd_option_given(context, options[i].name)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s does not apply to --strategy %s, which %s; leave it out, or use "
                            "--strategy auto",
                            options[i].name, strategy->name, options[i].reason);
        }
    }
    return CHD_OK;
}

static chd_status check_data_suit(chd_context *context, const chd_data *data) {
    if (!chd_option_given(context, "bootstrap")) {
        return chd_option_given(context, "subsamples")
                   ? CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                              "--subsamples needs --bootstrap B")
                   : CHD_OK;
    }
    return data->layout == CHD_LAYOUT_MATRIX
               ? CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                          "--bootstrap resamples rows, and a matrix has none; give the rows, or "
                          "use sample to find each edge's probability")
               : chd_refuse_streamed(&context->reporter, data,
                                     CHD_SPELL(&context->reporter, "--bootstrap"));
}

chd_status chd_read_learn_options(chd_context *context, const chd_data *data,
                                  chd_learn_options *options) {
    *options = (chd_learn_options){0};
    chd_learn_settings *settings = &options->settings;
    chd_status status = find_strategy(context, &settings->strategy);
    status = status ? status : check_options_apply(context, settings->strategy);
    status = status ? status : check_data_suit(context, data);
    status = status ? status : chd_read_factors(context, data, &settings->factors);
    if (status) {
        return status;
    }
    options->values = calloc(settings->strategy->setting_count + 1, sizeof *options->values);
    if (!options->values) {
        return CHD_ERROR_MEMORY;
    }
    settings->resamples = (int)chd_option_or(context, "bootstrap", 0);
    settings->is_decomposable_only = chd_is_decomposable_only(context);
    settings->learns_edge_prior =
        !chd_option_given(context, "score") && !chd_option_given(context, "edge-prior");
    settings->favours_chordal = !chd_option_given(context, "score");
    settings->plan = (chd_plan){
        .strategy = settings->strategy->name,
        .settings = options->values,
        .keep_start = chd_option_given(context, "start"),
        .chains = (int)chd_option_or(context, "chains", 0),
        .threads = chd_option_threads(context),
        .steps = (uint64_t)chd_option_or(context, "steps", 0),
        .seconds = chd_option_or(context, "seconds", 0),
        .top = (int)chd_option_number(context, "top"),
    };
    const char *text = NULL;
    for (size_t i = 0; !status && (text = chd_option_item(context, "set", i)); i++) {
        status = read_setting(context, text, options);
    }
    return status ? status : chd_read_setup_settings(context, data, true, &settings->setup);
}

void chd_learn_options_clear(chd_learn_options *options) {
    chd_setup_settings_clear(&options->settings.setup);
    free(options->values);
    *options = (chd_learn_options){0};
}

chd_run_settings chd_read_run_settings(const chd_context *context) {
    return (chd_run_settings){.seed = (uint64_t)chd_option_number(context, "seed"),
                              .chains = (int)chd_option_or(context, "chains", 0),
                              .threads = chd_option_threads(context),
                              .steps = (uint64_t)chd_option_or(context, "steps", 0),
                              .seconds = chd_option_or(context, "seconds", 0),
                              .progress = context->reporter.on_progress,
                              .user = context->reporter.progress_user};
}
