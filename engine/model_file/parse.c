/* Reading a model file: its text, its version, and the values that its parts are made of. */
#include "engine/model_file/parse.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/limits.h"
#include "data/read/lines.h"
#include "engine/model_file/format.h"
#include "report/json.h"

bool chd_expect(chd_parser *parser, bool condition, const char *fault) {
    if (!parser->status && !condition) {
        parser->status = CHD_FAIL(
            &parser->context->reporter, CHD_ERROR_DATA,
            "%s is not a consistent model: %s%s; write it again with --model",
            parser->model->source,
            parser->list ? chd_snippet_of("in %s[%zu], ", parser->list, parser->item).text : "",
            fault);
    }
    return !parser->status;
}

void *chd_parser_room(chd_parser *parser, size_t count, size_t size) {
    void *room = parser->status ? NULL : calloc(count + 1, size);
    parser->status = parser->status || room ? parser->status : CHD_ERROR_MEMORY;
    return room;
}

double chd_parse_number(chd_parser *parser, const json_t *value, const char *name, double min,
                        double max) {
    double number = json_number_value(value);
    if (json_is_number(value) && number >= min && number <= max) {
        return number;
    }
    chd_expect(parser, false,
               chd_snippet_of("'%s' needs a number from %g to %g", name, min, max).text);
    return min;
}

int chd_parse_index(chd_parser *parser, const json_t *value, const char *name, int bound) {
    double number = chd_parse_number(parser, value, name, 0, bound - 1);
    if (number != floor(number)) {
        chd_expect(parser, false, chd_snippet_of("'%s' needs a whole number", name).text);
    }
    return (int)number;
}

bool chd_parse_length(chd_parser *parser, const json_t *list, const char *name, size_t length) {
    if (!json_is_array(list) || json_array_size(list) != length) {
        chd_expect(parser, false, chd_snippet_of("'%s' needs a list of %zu", name, length).text);
    }
    return !parser->status;
}

void chd_parse_numbers(chd_parser *parser, const json_t *list, const char *name, size_t length,
                       double *numbers) {
    for (size_t i = 0; chd_parse_length(parser, list, name, length) && i < length; i++) {
        numbers[i] = chd_parse_number(parser, json_array_get(list, i), name, -1e250, 1e250);
    }
}

static chd_status check_format(chd_context *context, const char *source, const json_t *root) {
    const char *format = json_string_value(json_object_get(root, "format"));
    double version = json_number_value(json_object_get(root, "version"));
    if (!format || strcmp(format, CHD_MODEL_FORMAT) != 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s is JSON but not a model; write one with --model FILE, not with --json",
                        source);
    }
    if (version > CHD_MODEL_VERSION) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s is a model of version %g, and chordata %s reads up to version %d; use "
                        "a newer chordata",
                        source, version, chd_version(), CHD_MODEL_VERSION);
    }
    return CHD_OK;
}

static chd_status parse_model(chd_context *context, const char *source, const json_t *root,
                              chd_model **model) {
    chd_parser parser = {
        .context = context, .root = root, .status = check_format(context, source, root)};
    chd_model *made = parser.model = chd_parser_room(&parser, 0, sizeof *made);
    if (!made || !(made->source = strdup(source))) {
        free(made);
        return parser.status ? parser.status : CHD_ERROR_MEMORY;
    }
    chd_parse_number(&parser, json_object_get(root, "version"), "version", 1, CHD_MODEL_VERSION);
    made->n = chd_parse_number(&parser, json_object_get(root, "n"), "n", 2, 2 * CHD_LARGEST_SAMPLE);
    chd_parse_columns(&parser);
    chd_parse_statistics(&parser);
    chd_parse_graphs(&parser);
    if (parser.status) {
        chd_model_free(made);
    }
    *model = parser.status ? NULL : made;
    return parser.status;
}

/* Takes over `root`, which is NULL if the text was no JSON. */
static chd_status take_json(chd_context *context, const char *source, json_t *root,
                            const json_error_t *error, chd_model **model) {
    if (root) {
        chd_status status = parse_model(context, source, root, model);
        json_decref(root);
        return status;
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                    "%s, line %d: not the JSON of a model, %s; the model comes before the data, "
                    "and is written by --model FILE",
                    source, error->line, chd_quote(error->text).text);
}

typedef struct feeder {
    chd_lines lines;
    const char *rest; /* of the line in hand */
    size_t left;
    bool has_ended;
    chd_status status;
} feeder;

static size_t feed(void *buffer, size_t room, void *user) {
    feeder *from = user;
    if (from->left == 0) {
        chd_line line = {0};
        from->status = from->status ? from->status : chd_lines_next(&from->lines, &line);
        from->has_ended = from->status || !line.text;
        if (from->has_ended) {
            return 0;
        }
        from->rest = line.text;
        from->left = line.length + line.ending;
    }
    size_t size = from->left < room ? from->left : room;
    memcpy(buffer, from->rest, size);
    from->rest += size;
    from->left -= size;
    return size;
}

static const size_t json_flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL;

chd_status chd_model_read(chd_context *context, const char *path, chd_model **model) {
    feeder from = {0};
    json_error_t error;
    *model = NULL;
    chd_status status = chd_lines_open(&from.lines, context, path, false);
    if (!status) {
        from.lines.keeps_start = false;
        errno = 0;
        json_t *root = json_load_callback(feed, &from, json_flags, &error);
        if (from.status) {
            json_decref(root);
        } else if (chd_json_lacked_memory(root)) {
            from.status = CHD_ERROR_MEMORY;
        } else if (!root && from.has_ended) {
            from.status = CHD_FAIL(
                &context->reporter, CHD_ERROR_DATA,
                "%s is cut short at line %d; copy it again, or write it again with --model",
                from.lines.name, error.line);
        }
        status =
            from.status ? from.status : take_json(context, from.lines.name, root, &error, model);
    }
    chd_lines_close(&from.lines);
    return chd_finish(&context->reporter, status);
}

/* By way of the file's text, so that a model predicts alike whether or not it was saved. */
chd_status chd_model_new(chd_context *context, const chd_result *result, chd_model **model) {
    char *text = NULL;
    json_error_t error;
    *model = NULL;
    chd_status status = chd_result_text(context, result, "model", &text);
    if (!status) {
        errno = 0;
        json_t *root = json_loads(text, json_flags, &error);
        status = chd_json_lacked_memory(root)
                     ? CHD_ERROR_MEMORY
                     : take_json(context, "the model", root, &error, model);
    }
    free(text);
    return chd_finish(&context->reporter, status);
}
