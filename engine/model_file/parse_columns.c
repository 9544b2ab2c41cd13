/* The part of a model file that describes columns: variables, covariates and their regression. */
#include <stdlib.h>

#include "base/dictionary.h"
#include "data/limits.h"
#include "engine/model_file/parse.h"

/* A copy of a string, which must be new to `seen` unless that is NULL. */
static char *parse_text(chd_parser *parser, const json_t *value, chd_dictionary *seen) {
    const char *text = json_string_value(value);
    if (!chd_expect(parser, text, "a name, level or code is not a string") || !text) {
        return NULL;
    }
    if (seen && chd_dictionary_index(seen, text) >= 0) {
        chd_expect(parser, false, chd_snippet_of("%s is repeated", chd_quote(text).text).text);
    } else if (seen) {
        parser->status = chd_dictionary_add(seen, text);
    }
    char *copy = chd_parser_room(parser, strlen(text), 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static double *parse_rising(chd_parser *parser, const json_t *list, const char *name,
                            size_t count) {
    double *numbers = chd_parser_room(parser, count, sizeof *numbers);
    chd_parse_numbers(parser, list, name, count, numbers);
    for (size_t i = 1; !parser->status && i < count; i++) {
        chd_expect(parser, numbers[i - 1] <= numbers[i], "a transform's numbers must rise");
    }
    return numbers;
}

static void parse_discrete(chd_parser *parser, const json_t *item, chd_column *column) {
    const json_t *levels = json_object_get(item, "levels"), *bins = json_object_get(item, "bins");
    size_t count = json_array_size(levels), edges = json_array_size(bins);
    chd_dictionary seen = {0};
    chd_expect(parser, count > 0 && count <= CHD_MAX_LEVELS + 1,
               "'levels' has too few or too many");
    column->labels = chd_parser_room(parser, count, sizeof *column->labels);
    for (size_t i = 0; !parser->status && i < count; i++) {
        column->labels[column->levels++] = parse_text(parser, json_array_get(levels, i), &seen);
    }
    chd_dictionary_clear(&seen);
    if (bins && chd_expect(parser, count == edges + 1 || count == edges + 2,
                           "'bins' do not match 'levels'")) {
        column->transform = (chd_transform){edges, parse_rising(parser, bins, "bins", edges), NULL};
    }
}

static void parse_continuous(chd_parser *parser, const json_t *item, int v) {
    chd_model *model = parser->model;
    const json_t *values = json_object_get(item, "values"), *mean = json_object_get(item, "mean");
    const json_t *scores = json_object_get(item, "normal_scores");
    size_t count = json_array_size(values);
    if ((values || scores) && chd_expect(parser, count > 0, "'values' is empty or absent")) {
        chd_transform *transform = &model->columns[v].transform;
        transform->count = count;
        transform->values = parse_rising(parser, values, "values", count);
        transform->scores = parse_rising(parser, scores, "normal_scores", count);
    }
    if (v < model->count) {
        model->lacks_means |= !mean;
        model->means[v] =
            mean ? chd_parse_number(parser, mean, "mean", -CHD_LARGEST_VALUE, CHD_LARGEST_VALUE)
                 : 0;
        model->squares[v] =
            chd_parse_number(parser, json_object_get(item, "squares"), "squares", 1e-250, 1e250);
    }
}

static void parse_list(chd_parser *parser, const char *key, int first, chd_dictionary *names) {
    const json_t *list = json_object_get(parser->root, key);
    parser->list = key;
    for (parser->item = 0; !parser->status && parser->item < json_array_size(list);
         parser->item++) {
        const json_t *item = json_array_get(list, parser->item);
        int v = first + (int)parser->item;
        parser->model->columns[v].name = parse_text(parser, json_object_get(item, "name"), names);
        if (json_object_get(item, "levels")) {
            parse_discrete(parser, item, &parser->model->columns[v]);
        } else {
            parse_continuous(parser, item, v);
        }
    }
    parser->list = NULL;
}

static void parse_regression(chd_parser *parser) {
    chd_model *model = parser->model;
    chd_adjustment *adjustment = &model->adjustment;
    const json_t *root = parser->root, *slopes = json_object_get(root, "slopes");
    const json_t *centres = json_object_get(root, "centres");
    chd_expect(parser, model->kind == CHD_GAUSSIAN, "only Gaussian variables can have slopes");
    model->lags = chd_parse_index(parser, json_object_get(root, "lags"), "lags", CHD_MAX_COLUMNS);
    size_t columns = (size_t)model->lags * model->count;
    for (int c = 0; c < model->covariate_count; c++) {
        int levels = model->columns[model->count + c].levels;
        columns += levels > 0 ? levels - 1 : 1;
    }
    chd_parse_length(parser, centres, "centres", columns);
    chd_parse_length(parser, slopes, "slopes", (size_t)model->count);
    for (int v = 0; v < model->count; v++) {
        chd_parse_length(parser, json_array_get(slopes, v), "slopes", columns);
    }
    if (parser->status) {
        return;
    }
    *adjustment = (chd_adjustment){.variables = model->count, .columns = (int)columns};
    adjustment->rank =
        chd_parse_index(parser, json_object_get(root, "rank"), "rank", (int)columns + 1);
    adjustment->centres = chd_parser_room(parser, columns, sizeof(double));
    adjustment->slopes = chd_parser_room(parser, columns * model->count, sizeof(double));
    chd_parse_numbers(parser, centres, "centres", columns, adjustment->centres);
    for (int v = 0; !parser->status && v < model->count; v++) {
        chd_parse_numbers(parser, json_array_get(slopes, v), "slopes", columns,
                          adjustment->slopes + v * columns);
    }
}

void chd_parse_columns(chd_parser *parser) {
    chd_model *model = parser->model;
    const json_t *root = parser->root, *codes = json_object_get(root, "na");
    size_t variables = json_array_size(json_object_get(root, "variables"));
    size_t covariates = json_array_size(json_object_get(root, "covariates"));
    if (chd_expect(parser, variables > 0 && variables + covariates <= CHD_MAX_COLUMNS,
                   "'variables' has too few or too many")) {
        parser->status = chd_model_reserve(model, variables, covariates);
    }
    chd_expect(parser, json_is_array(codes), "'na' needs a list");
    model->missing_codes =
        chd_parser_room(parser, json_array_size(codes), sizeof *model->missing_codes);
    for (size_t i = 0; !parser->status && i < json_array_size(codes); i++) {
        model->missing_codes[model->missing_code_count++] =
            parse_text(parser, json_array_get(codes, i), NULL);
    }
    chd_dictionary names = {0};
    parse_list(parser, "variables", 0, &names);
    parse_list(parser, "covariates", model->count, &names);
    chd_dictionary_clear(&names);
    chd_model_set_kind(model);
    if (!parser->status &&
        (covariates > 0 || json_object_get(root, "slopes") || json_object_get(root, "lags"))) {
        parse_regression(parser);
    }
    model->degrees_of_freedom = model->n - 1 - model->adjustment.rank;
    chd_expect(parser, model->degrees_of_freedom > 0, "'rank' leaves no degrees of freedom");
}
