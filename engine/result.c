#include "engine/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "base/destination.h"
#include "base/printing.h"
#include "engine/context.h"
#include "engine/options.h"
#include "report/json.h"
#include "report/picture/gnuplot.h"
#include "report/picture/graphviz.h"

/* A path need not be UTF-8, and JSON must be: in such a value each byte past ASCII becomes '?'. */
static bool make_printable(json_t *value) {
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(value); i++) {
        done = make_printable(json_array_get(value, i));
    }
    if (!json_is_string(value) ||
        chd_is_utf8(json_string_value(value), json_string_length(value))) {
        return done;
    }
    char *text = strdup(json_string_value(value));
    for (char *byte = text; byte && *byte; byte++) {
        *byte = (unsigned char)*byte < 0x80 ? *byte : '?';
    }
    done = json_string_set(value, text) == 0;
    free(text);
    return done;
}

static json_t *provenance(const chd_context *context) {
    json_t *options = chd_options_json(context), *value = NULL;
    const char *name = NULL;
    json_object_foreach (options, name, value) {
        if (!make_printable(value)) {
            json_decref(options);
            return NULL;
        }
    }
    return json_pack("{ss so so}", "version", chd_version(), "seed",
                     chd_json_number(chd_option_number(context, "seed")), "options", options);
}

chd_status chd_result_new(chd_context *context, const chd_result_kind *kind, void *body,
                          json_t *json, chd_result **result) {
    json_t *whole = provenance(context);
    *result = json_object_update(whole, json) == 0 ? malloc(sizeof **result) : NULL;
    json_decref(json);
    if (!*result) {
        json_decref(whole);
        kind->free_body(body);
        return chd_finish(&context->reporter, CHD_ERROR_MEMORY);
    }
    **result = (chd_result){kind, body, whole};
    return CHD_OK;
}

void chd_result_free(chd_result *result) {
    if (result) {
        result->kind->free_body(result->body);
        json_decref(result->json);
        free(result);
    }
}

static double as_number(const json_t *value) {
    if (json_is_boolean(value)) {
        return json_is_true(value);
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* With no key it is the item itself, as in a list of names. */
static const json_t *item_member(const chd_result *result, const char *list, size_t index,
                                 const char *key) {
    const json_t *item = json_array_get(json_object_get(result->json, list), index);
    return key ? json_object_get(item, key) : item;
}

double chd_result_number(const chd_result *result, const char *key) {
    return as_number(json_object_get(result->json, key));
}

const char *chd_result_string(const chd_result *result, const char *key) {
    return json_string_value(json_object_get(result->json, key));
}

size_t chd_result_length(const chd_result *result, const char *list) {
    return json_array_size(json_object_get(result->json, list));
}

double chd_result_item_number(const chd_result *result, const char *list, size_t index,
                              const char *key) {
    return as_number(item_member(result, list, index, key));
}

const char *chd_result_item_string(const chd_result *result, const char *list, size_t index,
                                   const char *key) {
    return json_string_value(item_member(result, list, index, key));
}

chd_status chd_check_output(chd_context *context, const char *job, const char *output,
                            const char *path) {
    bool is_plot = strcmp(output, "plot") == 0;
    chd_status status = CHD_OK;
    if ((is_plot && strcmp(job, "cluster") == 0) || strcmp(output, "heat-map") == 0 ||
        strcmp(output, "trace-plot") == 0) {
        status = chd_gnuplot_check(context, path);
    } else if (is_plot || strcmp(output, "tree-plot") == 0) {
        status = chd_graphviz_check(context, path);
    }
    return status ? status : chd_destination_check(&context->reporter, path);
}

static chd_status find_writer(chd_context *context, const chd_result *result, const char *output,
                              chd_writer **write, const void **body) {
    *write = strcmp(output, "json") == 0 ? chd_write_json : NULL;
    *body = *write ? result->json : result->body;
    for (size_t i = 0; !*write && i < result->kind->output_count; i++) {
        if (strcmp(result->kind->outputs[i].name, output) == 0) {
            *write = result->kind->outputs[i].write;
        }
    }
    return *write ? CHD_OK
                  : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "this result has no output '%s'",
                             output);
}

static chd_status run_writer(chd_context *context, chd_writer *write, const void *body,
                             const char *path, FILE *stream) {
    locale_t previous = chd_locale_plain();
    chd_status status = previous ? write(context, body, path, stream) : CHD_ERROR_MEMORY;
    chd_locale_restore(previous);
    return status;
}

chd_status chd_write_to_memory(chd_context *context, chd_writer *write, const void *body,
                               char **text) {
    chd_string string;
    *text = NULL;
    if (!chd_string_open(&string)) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = run_writer(context, write, body, NULL, string.stream);
    char *written = chd_string_close(&string);
    if (status) {
        free(written);
        return status;
    }
    *text = written;
    return written ? CHD_OK : CHD_ERROR_MEMORY;
}

chd_status chd_result_write(chd_context *context, const chd_result *result, const char *output,
                            const char *path) {
    chd_writer *write = NULL;
    const void *body = NULL;
    chd_destination destination;
    chd_status status = find_writer(context, result, output, &write, &body);
    if (!status) {
        status = chd_destination_open(&context->reporter, path, &destination);
    }
    if (!status) {
        status = run_writer(context, write, body, path, destination.stream);
        status = chd_destination_close(&context->reporter, &destination, status);
    }
    return chd_finish(&context->reporter, status);
}

chd_status chd_result_text(chd_context *context, const chd_result *result, const char *output,
                           char **text) {
    chd_writer *write = NULL;
    const void *body = NULL;
    *text = NULL;
    chd_status status = find_writer(context, result, output, &write, &body);
    return chd_finish(&context->reporter,
                      status ? status : chd_write_to_memory(context, write, body, text));
}
