/* Reading a model file: its text, its version, and the values that its parts are made of. */
#include "engine/model_file/parse.h"

#include <limits.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/characters.h"
#include "data/limits.h"
#include "data/read/input.h"
#include "engine/context.h"
#include "engine/memory.h"
#include "engine/model_file/format.h"

bool chd_expect(chd_parser *parser, bool condition, const char *format, ...) {
    if (!parser->status && !condition) {
        va_list arguments;
        va_start(arguments, format);
        parser->status =
            CHD_FAIL(parser->reporter, CHD_ERROR_DATA,
                     "%s is not a consistent model: %s%s; save it again", parser->model->source,
                     parser->list ? CHD_FORMAT("in %s[%zu], ", parser->list, parser->item) : "",
                     chd_text_add_list(CHD_SHORT_TEXT, format, arguments));
        va_end(arguments);
    }
    return !parser->status;
}

void *chd_parser_room(chd_parser *parser, size_t count, size_t size) {
    void *room = parser->status ? NULL : calloc(count + 1, size);
    parser->status = parser->status || room ? parser->status : CHD_ERROR_MEMORY;
    return room;
}

void *chd_parser_grow(chd_parser *parser, void *items, size_t count, size_t size) {
    char *grown = chd_grow_by_one(items, size, count);
    if (!grown) {
        parser->status = CHD_ERROR_MEMORY;
        return items;
    }
    memset(grown + count * size, 0, size);
    return grown;
}

double chd_parse_number(chd_parser *parser, chd_json value, const char *name, double min,
                        double max) {
    double number = chd_json_read_number(value);
    return chd_expect(parser, number >= min && number <= max, "'%s' needs a number from %g to %g",
                      name, min, max)
               ? number
               : min;
}

int chd_parse_index(chd_parser *parser, chd_json value, const char *name, int bound) {
    double number = chd_parse_number(parser, value, name, 0, bound - 1);
    chd_expect(parser, number == floor(number), "'%s' needs a whole number", name);
    return (int)number;
}

chd_json chd_parse_list(chd_parser *parser, chd_json list, const char *name, size_t length) {
    bool is_valid = !parser->status && chd_json_is_list(list) && chd_json_length(list) == length;
    return chd_expect(parser, is_valid, "'%s' needs a list of %zu", name, length)
               ? chd_json_first(list)
               : NULL;
}

void chd_parse_numbers(chd_parser *parser, chd_json list, const char *name, size_t length,
                       double *numbers) {
    for (chd_json item = chd_parse_list(parser, list, name, length); item && !parser->status;) {
        *numbers++ = chd_parse_number(parser, chd_json_step(&item), name, -1e250, 1e250);
    }
}

void chd_parse_each(chd_parser *parser, const char *key,
                    void parse(chd_parser *parser, chd_json item)) {
    chd_json list = parser->status ? NULL : chd_json_member(parser->root, key);
    chd_expect(parser, chd_json_is_list(list), "'%s' needs a list", key);
    parser->list = key;
    parser->item = 0;
    for (chd_json item = chd_json_first(list);
         item && chd_expect(parser, parser->item < INT_MAX, "it is too long"); parser->item++) {
        parse(parser, chd_json_step(&item));
        parser->status = parser->status ? parser->status : chd_count_work(&parser->limits, 100);
    }
    parser->list = NULL;
}

static chd_status check_format(chd_reporter *reporter, const char *source, const char *text,
                               chd_json *root) {
    const char *end = NULL;
    *root = chd_json_parse(text, &end);
    end += *root ? strspn(end, " \t\r\n") : 0;
    if (!*root || *end) {
        size_t line = 1;
        for (const char *at = text; at < end; at++) {
            line += *at == '\n';
        }
        return end[strspn(end, "\r\n")]
                   ? CHD_FAIL(reporter, CHD_ERROR_DATA,
                              "%s, line %zu: not the JSON of a model, at %s; the model comes "
                              "before the data, "
                              "and is written by --model FILE",
                              source, line,
                              CHD_QUOTE(CHD_FORMAT(
                                  "%.*s", (int)fmin(20, (double)strcspn(end, "\r\n")), end)))
                   : CHD_FAIL(reporter, CHD_ERROR_DATA,
                              "%s is cut short at line %zu; copy it again, or save it again",
                              source, line);
    }
    if (!chd_json_is_word(chd_json_member(*root, "format"), CHD_MODEL_FORMAT)) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s is JSON but not a model; write one with --model FILE, not with --json",
                        source);
    }
    double version = chd_json_read_number(chd_json_member(*root, "version"));
    return version > CHD_MODEL_VERSION
               ? CHD_FAIL(
                     reporter, CHD_ERROR_DATA,
                     "%s is a model of version %g, and chordata %s reads up to version %d; use "
                     "a newer chordata",
                     source, version, chd_version(), CHD_MODEL_VERSION)
               : CHD_OK;
}

static chd_status parse_model(chd_reporter *reporter, const char *source, const char *text,
                              size_t length, chd_model **model) {
    chd_parser parser = {.reporter = reporter,
                         .limits =
                             chd_limits_of(reporter, "reading the model", (chd_memory_budget){0})};
    if (length != strlen(text) || !chd_is_utf8(text, length)) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s is not UTF-8 text, as a model is; the model comes before the data, and "
                        "is written by --model FILE",
                        source);
    }
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; /* as an editor may add */
    parser.status = check_format(reporter, source, text + mark, &parser.root);
    chd_model *made = parser.model = chd_parser_room(&parser, 0, sizeof *made);
    if (!made || !(made->source = strdup(source))) {
        free(made);
        return parser.status ? parser.status : CHD_ERROR_MEMORY;
    }
    chd_parse_number(&parser, chd_json_member(parser.root, "version"), "version", 1,
                     CHD_MODEL_VERSION);
    made->n = chd_parse_number(&parser, chd_json_member(parser.root, "n"), "n", 2,
                               2 * CHD_LARGEST_SAMPLE);
    chd_parse_columns(&parser);
    chd_parse_statistics(&parser);
    chd_parse_graphs(&parser);
    chd_dictionary_clear(&parser.names);
    if (parser.status) {
        chd_model_free(made);
    }
    *model = parser.status ? NULL : made;
    return chd_explain_limits(&parser.limits, parser.status, source, "");
}

chd_status chd_model_read(chd_context *context, const char *path, chd_model **model) {
    enum {
        BYTES_PER_CHARACTER = 6
    }; /* the text, and at most a double for each "0," */
    chd_input input;
    chd_text text = {0};
    char block[1 << 14];
    size_t count = sizeof block;
    chd_memory_budget memory = chd_option_memory(context);
    *model = NULL;
    chd_status status = chd_input_open(&input, &context->reporter, path);
    while (!status && count == sizeof block &&
           !(status = chd_input_read(&input, block, sizeof block, &count))) {
        chd_text_add_bytes(&text, block, count);
        status = text.error ? CHD_ERROR_MEMORY : chd_input_report(&input);
        status = status ? status
                        : chd_require_memory(&context->reporter, memory,
                                             BYTES_PER_CHARACTER * (double)text.length,
                                             "reading the model needs over", "fit a smaller model");
    }
    status = status ? status
                    : parse_model(&context->reporter, input.name, text.length ? text.bytes : "",
                                  text.length, model);
    chd_text_close(&text);
    chd_input_close(&input);
    return chd_finish(&context->reporter, status);
}

chd_status chd_model_from_text(chd_context *context, const char *text, chd_model **model) {
    *model = NULL;
    return chd_finish(&context->reporter,
                      parse_model(&context->reporter, "the model", text, strlen(text), model));
}

/* By way of the file's text, so that a model predicts alike whether or not it was saved. */
chd_status chd_model_new(chd_context *context, const chd_result *result, chd_model **model) {
    char *text = NULL;
    *model = NULL;
    chd_status status = chd_result_text(context, result, "model", &text);
    status = status ? status : chd_model_from_text(context, text, model);
    free(text);
    return status;
}
