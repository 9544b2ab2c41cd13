#include "engine/options.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "base/printing.h"
#include "base/processors.h"
#include "engine/context.h"
#include "engine/memory.h"
#include "scoring/scorer.h"

static const chd_option run_options[] = {
    {"seed", CHD_OPTION_WHOLE, "N", "1", "the seed of all random choices", 0, 0x1p53 - 1},
    {"threads", CHD_OPTION_WHOLE, "N", NULL, "how many threads to use (default: all cores)", 1,
     1024},
};

const chd_option_group chd_run_options = {"run", run_options, CHD_COUNT_OF(run_options)};

static const chd_option_group *const groups[] = {
    &chd_file_options,        &chd_column_options,     &chd_regress_options,
    &chd_compare_options,     &chd_adjust_options,     &chd_stated_graph_options,
    &chd_validation_options,  &chd_score_options,      &chd_constraint_options,
    &chd_factor_options,      &chd_search_options,     &chd_bootstrap_options,
    &chd_sample_options,      &chd_simulate_options,   &chd_predict_options,
    &chd_predictive_options,  &chd_stream_options,     &chd_cluster_options,
    &chd_monte_carlo_options, &chd_checkpoint_options, &chd_memory_options,
    &chd_run_options,         &chd_picture_options,    &chd_matrix_options,
};

const chd_option *chd_find_option(const char *name) {
    for (size_t g = 0; g < CHD_COUNT_OF(groups); g++) {
        for (size_t i = 0; i < groups[g]->count; i++) {
            if (strcmp(groups[g]->options[i].name, name) == 0) {
                return &groups[g]->options[i];
            }
        }
    }
    return NULL;
}

const char *chd_describe_option(size_t index, chd_field field) {
    static const char *const kind_names[] = {"switch", "whole", "number", "size",
                                             "choice", "text",  "list",   "edges"};
    for (size_t g = 0; g < CHD_COUNT_OF(groups); index -= groups[g++]->count) {
        if (index < groups[g]->count) {
            const chd_option *option = &groups[g]->options[index];
            const char *fields[] = {option->name,
                                    option->help,
                                    groups[g]->name,
                                    option->argument,
                                    option->fallback,
                                    option->kind == CHD_OPTION_REPEATED ? "true" : NULL,
                                    kind_names[option->kind]};
            return CHD_FIELD_OF(fields, field);
        }
    }
    return NULL;
}

bool chd_parse_option_number(const char *text, double *number) {
    locale_t previous = chd_locale_plain();
    if (!previous) {
        return false;
    }
    char *end = NULL;
    *number = strtod(text, &end);
    chd_locale_restore(previous);
    return end != text && *end == '\0' && isfinite(*number);
}

static bool has_word(const char *list, const char *prefix, const char *word) {
    size_t skip = strlen(prefix), length = strlen(word);
    for (const char *at = list; at && length && (at = strstr(at, word)); at++) {
        if ((size_t)(at - list) >= skip && strncmp(at - skip, prefix, skip) == 0 &&
            (at - skip == list || strchr("| ", *(at - skip - 1))) && strcspn(at, "| ") == length) {
            return true;
        }
    }
    return false;
}

bool chd_is_listed(const char *list, const char *word) {
    return has_word(list, "", word);
}

bool chd_option_is_listed(const char *list, size_t index) {
    const char *name = chd_describe_option(index, CHD_FIELD_NAME);
    const char *group = chd_describe_option(index, CHD_FIELD_GROUP);
    return !has_word(list, "!", name) && !has_word(list, "!", group) &&
           (has_word(list, "", name) || has_word(list, "--", name) || has_word(list, "", group) ||
            has_word(list, "", "*"));
}

static chd_status check_value(chd_context *context, const chd_option *option, const char *value) {
    if (option->kind == CHD_OPTION_SWITCH || option->kind == CHD_OPTION_CHOICE) {
        const char *choices = option->kind == CHD_OPTION_SWITCH ? "true|false" : option->argument;
        if (!chd_is_listed(choices, value)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--%s takes one of %s, not %s",
                            option->name, choices, CHD_QUOTE(value));
        }
    } else if (option->kind == CHD_OPTION_SIZE) {
        if (!(chd_parse_size(value) >= option->min && chd_parse_size(value) <= option->max)) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s takes a size of at least 1M, such as 750M or 2G, not %s",
                            option->name, CHD_QUOTE(value));
        }
    } else if (option->kind == CHD_OPTION_WHOLE || option->kind == CHD_OPTION_NUMBER) {
        bool whole = option->kind == CHD_OPTION_WHOLE;
        double number = 0;
        if (!chd_parse_option_number(value, &number) || number < option->min ||
            number > option->max || (whole && number != floor(number))) {
            int digits = whole ? 16 : 12;
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s takes a %snumber from %.*g to %.*g, not %s", option->name,
                            whole ? "whole " : "", digits, option->min, digits, option->max,
                            CHD_QUOTE(value));
        }
    }
    return CHD_OK;
}

/* Takes over `item`. */
static chd_status append_item(chd_context *context, const char *name, json_t *item) {
    json_t *items = json_object_get(context->options, name);
    /* An empty list would count as an option that was given. */
    int error = json_is_array(items)
                    ? json_array_append_new(items, item)
                    : json_object_set_new(context->options, name, json_pack("[o]", item));
    return error ? CHD_ERROR_MEMORY : CHD_OK;
}

chd_status chd_set(chd_context *context, const char *name, const char *value) {
    const chd_option *option = chd_find_option(name);
    if (!option) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "there is no option --%s", name);
    }
    chd_status status = value ? check_value(context, option, value) : CHD_OK;
    if (status) {
        return status;
    }
    if (!value || (option->kind == CHD_OPTION_SWITCH && strcmp(value, "false") == 0)) {
        json_object_del(context->options, name);
        return CHD_OK;
    }
    json_t *text = json_string_nocheck(value); /* a path need not be UTF-8 */
    if (option->kind == CHD_OPTION_REPEATED) {
        status = append_item(context, name, text);
    } else if (json_object_set_new(context->options, name, text) != 0) {
        status = CHD_ERROR_MEMORY;
    }
    return chd_finish(&context->reporter, status);
}

/* Takes over `row`. */
static chd_status append_row(chd_context *context, const char *name, const char *noun,
                             json_t *row) {
    if (json_is_string(json_object_get(context->options, name))) {
        json_decref(row);
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s is already set to '%s'; set it to NULL before adding %s", name,
                        chd_option_text(context, name), noun);
    }
    return chd_finish(&context->reporter, append_item(context, name, row));
}

chd_status chd_add_edge(chd_context *context, const char *name, const char *from, const char *to) {
    const chd_option *option = chd_find_option(name);
    if (!option || option->kind != CHD_OPTION_EDGES) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s is not an option that holds edges", name);
    }
    if (!from || !to) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "an edge of --%s needs two names",
                        name);
    }
    return append_row(context, name, "edges",
                      json_pack("[oo]", json_string_nocheck(from), json_string_nocheck(to)));
}

static bool is_text(const char *text) {
    return text && chd_is_utf8(text, strlen(text));
}

chd_status chd_add_entry(chd_context *context, const char *name, const char *variable,
                         const char *text) {
    if (!chd_is_listed("groups labels", name)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s is not an option that holds a text for each variable", name);
    }
    if (!is_text(variable) || !is_text(text)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "an entry of --%s needs a variable and a text, in UTF-8", name);
    }
    return append_row(context, name, "entries", json_pack("[ss]", variable, text));
}

chd_status chd_add_position(chd_context *context, const char *variable, double x, double y) {
    if (!is_text(variable) || !isfinite(x) || !isfinite(y)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "a position of --layout-from needs a variable and two finite numbers");
    }
    return append_row(context, "layout-from", "positions",
                      json_pack("[sss]", variable, CHD_FORMAT("%.12g", x), CHD_FORMAT("%.12g", y)));
}

static const json_t *stored(const chd_context *context, const char *name) {
    assert(chd_find_option(name));
    return json_object_get(context->options, name);
}

bool chd_option_given(const chd_context *context, const char *name) {
    return stored(context, name) != NULL;
}

const char *chd_option_text(const chd_context *context, const char *name) {
    const json_t *value = stored(context, name);
    const chd_option *option = chd_find_option(name);
    return value || !option ? json_string_value(value) : option->fallback;
}

double chd_option_number(const chd_context *context, const char *name) {
    const char *text = chd_option_text(context, name);
    double number = 0;
    return text && chd_parse_option_number(text, &number) ? number : NAN;
}

double chd_option_or(const chd_context *context, const char *name, double fallback) {
    return chd_option_given(context, name) ? chd_option_number(context, name) : fallback;
}

bool chd_option_is(const chd_context *context, const char *name, const char *word) {
    const char *text = chd_option_text(context, name);
    return text && strcmp(text, word) == 0;
}

const char *chd_option_item(const chd_context *context, const char *name, size_t index) {
    return json_string_value(json_array_get(stored(context, name), index));
}

bool chd_option_edge(const chd_context *context, const char *name, size_t index, const char **from,
                     const char **to) {
    const json_t *pair = json_array_get(stored(context, name), index);
    *from = json_string_value(json_array_get(pair, 0));
    *to = json_string_value(json_array_get(pair, 1));
    return pair != NULL;
}

chd_stated chd_option_stated(const chd_context *context, const char *name) {
    const json_t *value = stored(context, name);
    return (chd_stated){json_string_value(value), json_is_array(value) ? value : NULL};
}

int chd_option_threads(const chd_context *context) {
    if (chd_option_given(context, "threads")) {
        return (int)chd_option_number(context, "threads");
    }
    return chd_processor_count();
}

json_t *chd_options_json(const chd_context *context) {
    json_t *options = json_deep_copy(context->options);
    for (size_t i = 0; i < chd_checkpoint_options.count; i++) {
        json_object_del(options, chd_checkpoint_options.options[i].name);
    }
    return options;
}

bool chd_is_decomposable_only(const chd_context *context) {
    static const char *const options[] = {"decomposable", "strategy", "max-clique", "top",
                                          "naive-bayes"};
    bool is_implied = chd_score_named(chd_option_text(context, "score"))->decomposable_only;
    for (size_t i = 0; i < CHD_COUNT_OF(options); i++) {
        is_implied |= chd_option_given(context, options[i]);
    }
    return is_implied;
}
