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
#include "report/render.h"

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
    **result = (chd_result){.kind = kind, .body = body, .json = whole};
    return CHD_OK;
}

enum {
    WIDEST_WHOLE_MATRIX = 2000 /* variables, whose matrix fills 8 MB with zeros */
};

/* A path need not be UTF-8, and JSON must be: in such a value each byte past ASCII becomes '?'. */
static void put_option_values(chd_member *options, const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        put_option_values(options, json_array_get(value, i));
    }
    if (!options || !json_is_string(value)) {
        return;
    }
    char *text = strdup(json_string_value(value));
    if (!text) {
        chd_report_fail(options->report);
    } else if (!chd_is_utf8(text, strlen(text))) {
        for (char *byte = text; *byte; byte++) {
            *byte = (unsigned char)*byte < 0x80 ? *byte : '?';
        }
    }
    chd_put_string(options, text);
    free(text);
}

chd_report *chd_begin_report(const chd_context *context) {
    chd_report *report = chd_report_new();
    chd_add_string(report, "version", chd_version());
    chd_add_integer(report, "seed", chd_option_number(context, "seed"));
    chd_member *record = CHD_RECORD(report, "options");
    json_t *options = chd_options_json(context), *value = NULL;
    const char *name = NULL;
    json_object_foreach (options, name, value) {
        CHD_COLUMN(record, name, .type = CHD_ARRAY_STRING, .has_lists = json_is_array(value),
                   .width = json_array_size(json_array_get(value, 0)));
        put_option_values(record, value);
        if (json_is_array(value)) {
            chd_end_list(record);
        }
    }
    if (!options) {
        chd_report_fail(report);
    }
    json_decref(options);
    chd_end_preamble(report);
    return report;
}

static void free_parts(chd_result *result) {
    chd_report_free(result->report);
    if (result->extras && result->extras->free_body) {
        result->extras->free_body(result->body);
    }
}

chd_status chd_make_result(chd_context *context, chd_report *report, const chd_extras *extras,
                           void *body, chd_result **result) {
    static const chd_extras none = {0};
    chd_result made = {.report = report, .extras = extras ? extras : &none, .body = body};
    *result = chd_report_status(report) ? NULL : malloc(sizeof made);
    if (!*result) {
        free_parts(&made);
        return chd_finish(&context->reporter, CHD_ERROR_MEMORY);
    }
    **result = made;
    return CHD_OK;
}

chd_status chd_result_rows(chd_context *context, const chd_result *simulation, chd_result **rows) {
    *rows = NULL;
    if (!simulation->extras || !simulation->extras->draw_rows) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "only a simulation has rows to draw");
    }
    chd_report *report = chd_report_new();
    chd_status status = simulation->extras->draw_rows(context, simulation->body, report);
    if (status) {
        chd_report_free(report);
        return chd_finish(&context->reporter, status);
    }
    return chd_make_result(context, report, NULL, NULL, rows);
}

static void render_matrix(const chd_context *context, const chd_member *matrix, chd_text *out) {
    bool is_too_wide = matrix->is_symmetric && chd_option_is(context, "sparse", "auto") &&
                       matrix->columns->style.names->count > WIDEST_WHOLE_MATRIX;
    if (is_too_wide) {
        chd_note(&context->reporter,
                 "A matrix of over %d variables is written sparse, as row,column,value for its "
                 "upper triangle. For all of it, give --sparse off.",
                 WIDEST_WHOLE_MATRIX);
    }
    if (is_too_wide || chd_option_is(context, "sparse", "on")) {
        chd_render_csv(out, matrix);
    } else {
        chd_render_matrix_csv(out, matrix);
    }
}

static chd_status render(chd_context *context, const chd_result *result, const char *output,
                         const char *path, chd_text *out) {
    for (const chd_special_output *special = result->extras->outputs; special && special->name;
         special++) {
        if (strcmp(special->name, output) == 0) {
            return special->render(context, result, path, out);
        }
    }
    const chd_member *member = chd_find_output(result->report, output);
    if (strcmp(output, "json") == 0) {
        chd_render_json(out, result->report);
    } else if (strcmp(output, "summary") == 0) {
        chd_render_summary(out, result->report);
    } else if (!member) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "this result has no output '%s'",
                        output);
    } else if (member->style.kind == CHD_MEMBER_MATRIX) {
        render_matrix(context, member, out);
    } else {
        chd_render_csv(out, member);
    }
    return CHD_OK;
}

/* The destination reports the errors of its own text. */
static chd_status render_to(chd_context *context, const chd_result *result, const char *output,
                            chd_destination *destination) {
    chd_text out = chd_destination_text(destination);
    chd_status status = render(context, result, output, destination->path, &out);
    out.length = status ? 0 : out.length;
    bool lacked_memory = chd_text_close(&out) && !destination->error;
    return !status && lacked_memory ? CHD_ERROR_MEMORY : status;
}

void chd_result_free(chd_result *result) {
    if (result) {
        free_parts(result);
        if (result->kind) {
            result->kind->free_body(result->body);
        }
        json_decref(result->json);
        free(result);
    }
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
    chd_status status =
        result->report ? CHD_OK : find_writer(context, result, output, &write, &body);
    if (!status) {
        status = chd_destination_open(&context->reporter, path, &destination);
    }
    if (!status) {
        status = write ? run_writer(context, write, body, path, destination.stream)
                       : render_to(context, result, output, &destination);
        status = chd_destination_close(&context->reporter, &destination, status);
    }
    return chd_finish(&context->reporter, status);
}

chd_status chd_result_text(chd_context *context, const chd_result *result, const char *output,
                           char **text) {
    chd_writer *write = NULL;
    const void *body = NULL;
    *text = NULL;
    if (result->report) {
        chd_text out = {0};
        chd_status status = render(context, result, output, NULL, &out);
        *text = status ? NULL : chd_text_take(&out);
        chd_text_close(&out);
        return chd_finish(&context->reporter, status || *text ? status : CHD_ERROR_MEMORY);
    }
    chd_status status = find_writer(context, result, output, &write, &body);
    return chd_finish(&context->reporter,
                      status ? status : chd_write_to_memory(context, write, body, text));
}
