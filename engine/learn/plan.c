#include "engine/learn/plan.h"

#include <stdlib.h>
#include <string.h>

#include "engine/learn/phrase.h"
#include "engine/options.h"

const char *chd_describe_strategy(size_t index, chd_field field) {
    const chd_strategy_traits *strategy = chd_strategy_at(index);
    if (!strategy) {
        return NULL;
    }
    const char *fields[] = {strategy->name, strategy->help};
    return (size_t)field < CHD_COUNT_OF(fields) ? fields[field] : NULL;
}

const char *chd_describe_setting(size_t index, chd_field field) {
    const chd_strategy_traits *strategy = NULL;
    for (size_t s = 0; (strategy = chd_strategy_at(s)); s++) {
        if (index < strategy->setting_count) {
            const chd_setting *setting = &strategy->settings[index];
            const char *fields[] = {setting->name, setting->help, strategy->name, "X",
                                    setting->fallback};
            return (size_t)field < CHD_COUNT_OF(fields) ? fields[field] : NULL;
        }
        index -= strategy->setting_count;
    }
    return NULL;
}

static chd_status find_strategy(chd_context *context, const chd_strategy_traits **strategy) {
    const char *name = chd_option_text(context, "strategy");
    chd_phrase names = {0};
    for (size_t i = 0; (*strategy = chd_strategy_at(i)); i++) {
        if (strcmp((*strategy)->name, name) == 0) {
            return CHD_OK;
        }
        chd_phrase_add(&names, "|", "%s", (*strategy)->name);
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--strategy takes one of %s, not '%s'",
                    names.text, name);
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
    chd_phrase own = {0}, others = {0};
    for (size_t i = 0; i < strategy->setting_count; i++) {
        chd_phrase_add(&own, ", ", "%s", strategy->settings[i].name);
    }
    const chd_strategy_traits *other = NULL;
    for (size_t i = 0; (other = chd_strategy_at(i)); i++) {
        if (setting_named(other, text, length)) {
            chd_phrase_add(&others, " or ", "--strategy %s", other->name);
        }
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                    "--set %s: the strategy %s has no setting '%.*s' (it has %s)%s%s", text,
                    strategy->name, (int)length, text, own.length ? own.text : "none",
                    others.length ? "; give " : "", others.text);
}

static chd_status read_setting(chd_context *context, const char *text, chd_chosen_plan *chosen) {
    size_t length = strcspn(text, "=");
    if (text[length] != '=') {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--set takes NAME=VALUE, not '%s'",
                        text);
    }
    const chd_setting *setting = setting_named(chosen->strategy, text, length);
    if (!setting) {
        return refuse_setting(context, chosen->strategy, text, length);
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
    while (place < chosen->plan.setting_count && chosen->settings[place].name != setting->name) {
        place++;
    }
    chosen->settings[place] = (chd_setting_value){setting->name, value};
    chosen->plan.setting_count += place == chosen->plan.setting_count;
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

chd_status chd_choose_plan(chd_context *context, chd_chosen_plan *chosen) {
    *chosen = (chd_chosen_plan){0};
    chd_status status = find_strategy(context, &chosen->strategy);
    status = status ? status : check_options_apply(context, chosen->strategy);
    if (status) {
        return status;
    }
    chosen->settings = calloc(chosen->strategy->setting_count + 1, sizeof *chosen->settings);
    if (!chosen->settings) {
        return CHD_ERROR_MEMORY;
    }
    chosen->plan = (chd_plan){
        .strategy = chosen->strategy->name,
        .settings = chosen->settings,
        .keep_start = chd_option_given(context, "start"),
        .seed = (uint64_t)chd_option_number(context, "seed"),
        .chains = (int)chd_option_or(context, "chains", 0),
        .threads = chd_option_threads(context),
        .steps = (uint64_t)chd_option_or(context, "steps", 0),
        .seconds = chd_option_or(context, "seconds", 0),
        .top = (int)chd_option_number(context, "top"),
        .progress = context->reporter.on_progress,
        .user = context->reporter.progress_user,
    };
    const char *text = NULL;
    for (size_t i = 0; !status && (text = chd_option_item(context, "set", i)); i++) {
        status = read_setting(context, text, chosen);
    }
    return status;
}

void chd_chosen_plan_clear(chd_chosen_plan *chosen) {
    free(chosen->settings);
    *chosen = (chd_chosen_plan){0};
}

/* Enough to leave greedy search far behind. */
uint64_t chd_short_steps(int variables) {
    const uint64_t per_variable = 3000, min = 100000;
    return per_variable * variables > min ? per_variable * variables : min;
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
