#include "engine/checkpoint/identity.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/printing.h"
#include "data/limits.h"

/* Sums differ by less than this between processors, and between ways of reading the same rows. */
static const double rounding = 1e-11;

static uLong add_bytes(uLong sum, const void *bytes, size_t size) {
    return bytes ? crc32_z(sum, bytes, size) : sum;
}

static uLong checksum_of_column(const chd_data *data, const chd_column *column) {
    uLong sum = 0;
    for (int level = 0; level < column->levels; level++) {
        sum = add_bytes(sum, column->labels[level], strlen(column->labels[level]) + 1);
    }
    sum = add_bytes(sum, column->codes, data->rows * sizeof *column->codes);
    if (column->originals && column->values) { /* normal scores depend on the maths library */
        return add_bytes(1, column->originals, data->rows * sizeof *column->originals);
    }
    return add_bytes(sum, column->values, data->rows * sizeof *column->values);
}

/* One entry of a stated matrix can change alone, so all count, those of covariates too. */
static uLong checksum_of_matrix_row(const chd_data *data, int v) {
    size_t size = (size_t)data->count + (size_t)data->regressor_count;
    const double *matrix = data->regressor_count ? data->joint_covariance : data->covariance;
    return add_bytes(0, matrix + (size_t)v * size, size * sizeof *matrix);
}

/* Gaussian rows may not have been kept, so those data are known by their sums. */
static json_t *variable_json(const chd_data *data, const chd_statistics *statistics, int v) {
    const chd_column *column = &data->columns[v];
    if (data->layout == CHD_LAYOUT_MATRIX) {
        return json_pack("[sf]", column->name, (double)checksum_of_matrix_row(data, v));
    }
    if (chd_statistics_kind(statistics) != CHD_GAUSSIAN || data->missing_cells) {
        return json_pack("[sf]", column->name, (double)checksum_of_column(data, column));
    }
    return json_pack("[sff]", column->name, log(chd_statistics_spread(statistics, v)),
                     chd_statistics_correlation(statistics, v, (v + 1) % data->count));
}

static json_t *edges_json(const chd_edges *edges) {
    return json_sprintf("(%zu edge%s, checksum %08lx)", edges->count, chd_plural(edges->count),
                        add_bytes(0, edges->items, edges->count * sizeof *edges->items));
}

static json_t *items_json(const chd_context *context, const char *name) {
    chd_text *all = CHD_SHORT_TEXT;
    const char *item = NULL;
    for (size_t i = 0; (item = chd_option_item(context, name, i)); i++) {
        chd_text_add(all, "%s%s", i ? " " : "", item);
    }
    return json_string(all->bytes);
}

/* Edges count by what they are, not by the file that held them; numbers, not by their spelling. */
static json_t *option_json(const chd_context *context, const char *job, const chd_setup *setup,
                           const chd_option *option) {
    const char *name = option->name;
    char digits[CHD_NUMBER_SIZE];
    if (strcmp(name, "top") == 0 && strcmp(job, "sample") == 0) {
        return json_sprintf("%.0f", chd_option_or(context, name, CHD_DEFAULT_TOP));
    }
    switch (option->kind) {
    case CHD_OPTION_EDGES:
        return edges_json(strcmp(name, "require") == 0  ? &setup->given->required
                          : strcmp(name, "forbid") == 0 ? &setup->given->forbidden
                                                        : &setup->given->start);
    case CHD_OPTION_WHOLE:
        return json_sprintf("%.0f", chd_option_number(context, name));
    case CHD_OPTION_NUMBER:
        return json_string(chd_exact_digits(chd_option_number(context, name), digits));
    case CHD_OPTION_REPEATED:
        return items_json(context, name);
    default:
        return json_string(chd_option_text(context, name));
    }
}

static json_t *options_json(const chd_context *context, const char *job, const chd_setup *setup) {
    static const chd_option_group *const groups[] = {&chd_score_options,  &chd_constraint_options,
                                                     &chd_search_options, &chd_bootstrap_options,
                                                     &chd_sample_options, &chd_factor_options};
    json_t *options =
        json_pack("{so}", "seed", json_sprintf("%.0f", chd_option_number(context, "seed")));
    for (size_t g = 0; g < CHD_COUNT_OF(groups); g++) {
        for (size_t i = 0; options && i < groups[g]->count; i++) {
            const chd_option *option = &groups[g]->options[i];
            if ((option->fallback || chd_option_given(context, option->name)) &&
                strcmp(option->name, "decomposable") != 0 &&
                json_object_set_new(options, option->name,
                                    option_json(context, job, setup, option))) {
                json_decref(options);
                options = NULL;
            }
        }
    }
    return options;
}

json_t *chd_identity_new(const chd_context *context, const char *job, const chd_data *data,
                         const chd_setup *setup) {
    json_t *variables = json_array();
    for (int v = 0; variables && v < data->count; v++) {
        if (json_array_append_new(variables, variable_json(data, setup->statistics, v))) {
            json_decref(variables);
            variables = NULL;
        }
    }
    uLong weights = add_bytes(0, data->weights, data->rows * sizeof *data->weights);
    json_t *identity =
        json_pack("{ss so sf sf so}", "job", job, "options", options_json(context, job, setup), "n",
                  data->n, "weights", (double)weights, "variables", variables);
    /* Over all graphs, stating even the default score changes the priors. */
    const char *score = chd_option_given(context, "score") ? "stated" : "default";
    if (!chd_is_decomposable_only(context) &&
        (json_object_set_new(identity, "graphs", json_string("all")) ||
         json_object_set_new(identity, "score", json_string(score)))) {
        json_decref(identity);
        return NULL;
    }
    return identity;
}

bool chd_identity_follow_graphs(json_t *own, const json_t *other) {
    return !json_object_get(other, "graphs") && json_object_del(own, "graphs") == 0;
}

/* json_dumps can pass over a failed allocation, and return text with a key cut short. */
char *chd_identity_text(const json_t *identity) {
    locale_t previous = chd_locale_plain();
    size_t size = previous ? json_dumpb(identity, NULL, 0, JSON_COMPACT) : 0;
    char *text = size ? calloc(size + 1, 1) : NULL;
    if (text && json_dumpb(identity, text, size, JSON_COMPACT) != size) {
        free(text);
        text = NULL;
    }
    chd_locale_restore(previous);
    return text;
}

/* NULL if memory runs out. `room` counts down the values that may still be made. */
static json_t *tree_of(chd_json value, int *room) {
    chd_json key = chd_json_first_key(value), next = key ? key : chd_json_first(value);
    char *text = NULL;
    double number = chd_json_read_number(value);
    json_t *tree = chd_json_read_string(value, &text) ? NULL
                   : text                             ? json_string_nocheck(text)
                   : next                             ? (key ? json_object() : json_array())
                   : isnan(number)                    ? json_null()
                                                      : json_real(number);
    free(text);
    while (tree && next && --*room > 0) {
        bool has_failed = chd_json_read_string(key ? chd_json_step(&next) : NULL, &text);
        json_t *item = tree_of(chd_json_step(&next), room);
        has_failed |=
            key ? json_object_set_new_nocheck(tree, text, item) : json_array_append_new(tree, item);
        free(text);
        if (has_failed) {
            json_decref(tree);
            tree = NULL;
        }
    }
    return tree;
}

chd_status chd_identity_parse(chd_json text, json_t **identity) {
    int room = 5 * CHD_MAX_COLUMNS; /* four values for each variable, and the options */
    return (*identity = tree_of(text, &room)) ? CHD_OK : CHD_ERROR_MEMORY;
}

static bool is_close(const json_t *own, const json_t *other) {
    return json_is_number(other) &&
           fabs(json_number_value(own) - json_number_value(other)) <= rounding;
}

#define SHOWN(value) (json_is_string(value) ? CHD_QUOTE(json_string_value(value)) : "none")

/* An option that the other run lacks, and this one has only by default, is newer than that run. */
static const char *compare_options(chd_text *out, const chd_context *context, json_t *own,
                                   json_t *other) {
    const chd_reporter *reporter = &context->reporter;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (own, name, value) {
        json_t *theirs = json_object_get(other, name);
        if (theirs && !json_equal(value, theirs)) {
            return chd_spell(out, reporter, "with --%s %s, not %s", name, SHOWN(theirs),
                             SHOWN(value));
        }
        if (!theirs && chd_option_given(context, name)) {
            return chd_spell(out, reporter, "without --%s", name);
        }
    }
    json_object_foreach (other, name, value) {
        if (!json_object_get(own, name)) {
            return chd_spell(out, reporter, "with --%s %s", name, SHOWN(value));
        }
    }
    return "";
}

static const char *compare_data(chd_text *out, const json_t *own, const json_t *other) {
    const json_t *ours = json_object_get(own, "variables"),
                 *theirs = json_object_get(other, "variables");
    const json_t *n = json_object_get(own, "n"), *their_n = json_object_get(other, "n");
    size_t count = json_array_size(ours);
    if (json_array_size(theirs) != count || !is_close(n, their_n)) {
        return chd_text_add(
            out, "on other data, of %zu variables and %.10g observations, not %zu and %.10g",
            json_array_size(theirs), json_number_value(their_n), count, json_number_value(n));
    }
    bool rows_match = is_close(json_object_get(own, "weights"), json_object_get(other, "weights"));
    for (size_t v = 0; v < count; v++) {
        const json_t *a = json_array_get(ours, v), *b = json_array_get(theirs, v);
        const json_t *name = json_array_get(a, 0), *their_name = json_array_get(b, 0);
        if (!json_equal(name, their_name)) {
            return chd_text_add(out, "on other data, with the variable %s in place of %s",
                                SHOWN(their_name), SHOWN(name));
        }
        if (!is_close(json_array_get(a, 1), json_array_get(b, 1))) {
            return chd_text_add(out, "on other data, in which %s differs", SHOWN(name));
        }
        rows_match &= !json_array_get(a, 2) || is_close(json_array_get(a, 2), json_array_get(b, 2));
    }
    return rows_match ? "" : "on other data, whose rows differ";
}

const char *chd_identity_difference(chd_text *out, const chd_context *context, json_t *own,
                                    json_t *other) {
    const json_t *job = json_object_get(other, "job");
    if (!json_equal(json_object_get(own, "job"), job)) {
        return chd_text_add(out, "of the command %s", SHOWN(job));
    }
    if (json_object_get(other, "graphs") && !json_object_get(own, "graphs")) {
        return chd_text_add(out, "over all graphs, and not decomposable ones alone");
    }
    const char *found = compare_data(out, own, other);
    found = *found ? found
                   : compare_options(out, context, json_object_get(own, "options"),
                                     json_object_get(other, "options"));
    const json_t *score = json_object_get(other, "score");
    if (!*found && score && !json_equal(json_object_get(own, "score"), score)) {
        return chd_spell(out, &context->reporter,
                         chd_option_given(context, "score") ? "without --score"
                                                            : "with --score ebec");
    }
    return found;
}
