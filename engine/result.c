#include "engine/result.h"

#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "data/data.h"
#include "engine/context.h"
#include "engine/options.h"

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
    if (report) {
        report->spell = context->reporter.spell;
    }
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

static void put_notes(chd_member *table, const chd_text *log) {
    for (size_t at = 0; at < log->length && !log->error; at += strlen(log->bytes + at) + 1) {
        chd_put(table, log->bytes[at] == CHD_WARNING_MARK);
        chd_put_string(table, log->bytes + at + 1);
    }
    if (log->error && table) {
        chd_report_fail(table->report);
    }
}

static void add_notes(chd_report *report, const chd_context *context) {
    chd_member *table = CHD_TABLE(report, "notes", .not_in_json = true);
    CHD_COLUMN(table, "is_warning", .type = CHD_ARRAY_TRUTH);
    CHD_COLUMN(table, "text", .type = CHD_ARRAY_STRING);
    if (report && report->data) {
        put_notes(table, &report->data->notes);
    }
    put_notes(table, &context->notes);
}

static void free_parts(chd_result *result) {
    chd_report_free(result->report);
    if (result->extras->free_body) {
        result->extras->free_body(result->body);
    }
}

chd_status chd_make_result(chd_context *context, chd_report *report, const chd_extras *extras,
                           void *body, chd_result **result) {
    static const chd_extras none = {0};
    chd_result made = {
        .report = report, .extras = extras ? extras : &none, .body = body, .job = context->job};
    add_notes(report, context);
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
    if (!simulation->extras->draw_rows) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "only a simulation has rows to draw");
    }
    chd_text_close(&context->notes);
    chd_report *report = chd_report_new();
    chd_status status = simulation->extras->draw_rows(context, simulation->body, report);
    if (status) {
        chd_report_free(report);
        return chd_finish(&context->reporter, status);
    }
    return chd_make_result(context, report, NULL, NULL, rows);
}

void chd_result_free(chd_result *result) {
    if (result) {
        free_parts(result);
        free(result);
    }
}
