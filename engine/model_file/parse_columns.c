/* The part of a model file that describes columns: variables, covariates and their regression. */
#include <stdlib.h>

#include "data/limits.h"
#include "engine/model_file/parse.h"

/* A copy of a string, which must be new to `seen` unless that is NULL. */
static char *parse_text(chd_parser *parser, chd_json value, chd_dictionary *seen) {
    char *text = NULL;
    parser->status = parser->status ? parser->status : chd_json_read_string(value, &text);
    if (chd_expect(parser, text, "a name, level or code is not a string") && text && seen &&
        chd_expect(parser, chd_dictionary_index(seen, text) < 0, "%s is repeated",
                   CHD_QUOTE(text))) {
        parser->status = chd_dictionary_add(seen, text);
    }
    return text;
}

static double *parse_rising(chd_parser *parser, chd_json list, const char *name, size_t count) {
    double *numbers = chd_parser_room(parser, count, sizeof *numbers);
    chd_parse_numbers(parser, list, name, count, numbers);
    for (size_t i = 1; !parser->status && i < count; i++) {
        chd_expect(parser, numbers[i - 1] <= numbers[i], "a transform's numbers must rise");
    }
    return numbers;
}

static void parse_discrete(chd_parser *parser, chd_json item, chd_column *column) {
    chd_json levels = chd_json_member(item, "levels"), bins = chd_json_member(item, "bins");
    size_t count = chd_json_length(levels), edges = chd_json_length(bins);
    chd_dictionary seen = {0};
    chd_expect(parser, count > 0 && count <= CHD_MAX_LEVELS + 1,
               "'levels' has too few or too many");
    column->labels = chd_parser_room(parser, count, sizeof *column->labels);
    for (chd_json level = chd_json_first(levels); level && !parser->status;) {
        column->labels[column->levels++] = parse_text(parser, chd_json_step(&level), &seen);
    }
    chd_dictionary_clear(&seen);
    if (bins && chd_expect(parser, count == edges + 1 || count == edges + 2,
                           "'bins' do not match 'levels'")) {
        column->transform =
            (chd_transform){.count = edges, .values = parse_rising(parser, bins, "bins", edges)};
    }
}

static void parse_ordinal(chd_parser *parser, chd_json item, chd_transform *transform) {
    chd_json thresholds = chd_json_member(item, "thresholds");
    chd_json labels = chd_json_member(item, "labels");
    size_t count = transform->count, k = 0;
    if (!thresholds ||
        !chd_expect(parser,
                    count >= 2 && count <= CHD_MAX_LEVELS && chd_json_length(labels) == count,
                    "'labels' do not match 'values'")) {
        return;
    }
    transform->thresholds = parse_rising(parser, thresholds, "thresholds", count - 1);
    transform->labels = chd_parser_room(parser, count, sizeof *transform->labels);
    chd_dictionary seen = {0};
    for (chd_json label = chd_json_first(labels); label && !parser->status;) {
        transform->labels[k++] = parse_text(parser, chd_json_step(&label), &seen);
    }
    chd_dictionary_clear(&seen);
}

static void parse_continuous(chd_parser *parser, chd_json item, int v) {
    chd_model *model = parser->model;
    chd_json values = chd_json_member(item, "values"), mean = chd_json_member(item, "mean");
    chd_json scores = chd_json_member(item, "normal_scores");
    size_t count = chd_json_length(values);
    if ((values || scores) && chd_expect(parser, count > 0, "'values' is empty or absent")) {
        chd_transform *transform = &model->columns[v].transform;
        transform->count = count;
        transform->values = parse_rising(parser, values, "values", count);
        transform->scores = parse_rising(parser, scores, "normal_scores", count);
        parse_ordinal(parser, item, transform);
    }
    if (v < model->count) {
        model->lacks_means |= !mean;
        model->means[v] =
            mean ? chd_parse_number(parser, mean, "mean", -CHD_LARGEST_VALUE, CHD_LARGEST_VALUE)
                 : 0;
        model->squares[v] =
            chd_parse_number(parser, chd_json_member(item, "squares"), "squares", 1e-250, 1e250);
        chd_json range = chd_json_member(item, "range");
        if (range) {
            double ends[2] = {0};
            chd_parse_numbers(parser, range, "range", 2, ends);
            chd_expect(parser, ends[0] < ends[1], "a 'range' must rise");
            model->ranges[v] = (chd_range){ends[0], ends[1]};
        }
    }
}

static void parse_column(chd_parser *parser, chd_json item) {
    int v = parser->names.count;
    parser->model->columns[v].name =
        parse_text(parser, chd_json_member(item, "name"), &parser->names);
    if (chd_json_member(item, "levels")) {
        parse_discrete(parser, item, &parser->model->columns[v]);
    } else {
        parse_continuous(parser, item, v);
    }
}

static void parse_missing_code(chd_parser *parser, chd_json item) {
    char *code = parse_text(parser, item, NULL);
    if (chd_expect(parser, parser->item < CHD_MAX_COLUMNS, "there are too many codes")) {
        parser->status = chd_model_add_missing_code(parser->model, code);
    }
    free(code);
}

static void parse_regression(chd_parser *parser) {
    chd_model *model = parser->model;
    chd_adjustment *adjustment = &model->adjustment;
    chd_json root = parser->root, slopes = chd_json_member(root, "slopes");
    chd_json centres = chd_json_member(root, "centres");
    chd_expect(parser, model->kind == CHD_GAUSSIAN, "only Gaussian variables can have slopes");
    model->lags = chd_parse_index(parser, chd_json_member(root, "lags"), "lags", CHD_MAX_COLUMNS);
    size_t columns = (size_t)model->lags * model->count;
    for (int c = 0; c < model->covariate_count; c++) {
        int levels = model->columns[model->count + c].levels;
        columns += levels > 0 ? levels - 1 : 1;
    }
    chd_parse_list(parser, centres, "centres", columns);
    chd_json first = chd_parse_list(parser, slopes, "slopes", (size_t)model->count);
    for (chd_json row = first; row;) {
        chd_parse_list(parser, chd_json_step(&row), "slopes", columns);
    }
    if (parser->status) {
        return;
    }
    *adjustment = (chd_adjustment){.variables = model->count, .columns = (int)columns};
    adjustment->rank =
        chd_parse_index(parser, chd_json_member(root, "rank"), "rank", (int)columns + 1);
    adjustment->centres = chd_parser_room(parser, columns, sizeof(double));
    adjustment->slopes = chd_parser_room(parser, columns * model->count, sizeof(double));
    chd_parse_numbers(parser, centres, "centres", columns, adjustment->centres);
    for (int v = 0; !parser->status && v < model->count; v++) {
        chd_parse_numbers(parser, chd_json_step(&first), "slopes", columns,
                          adjustment->slopes + v * columns);
    }
}

void chd_parse_columns(chd_parser *parser) {
    chd_model *model = parser->model;
    chd_json root = parser->root;
    size_t variables = chd_json_length(chd_json_member(root, "variables"));
    size_t covariates = chd_json_length(chd_json_member(root, "covariates"));
    if (chd_expect(parser, variables > 0 && variables + covariates <= CHD_MAX_COLUMNS,
                   "'variables' has too few or too many")) {
        parser->status = chd_model_reserve(model, variables, covariates);
    }
    chd_parse_each(parser, "na", parse_missing_code);
    chd_parse_each(parser, "variables", parse_column);
    if (covariates > 0) {
        chd_parse_each(parser, "covariates", parse_column);
    }
    chd_model_set_kind(model);
    if (!parser->status &&
        (covariates > 0 || chd_json_member(root, "slopes") || chd_json_member(root, "lags"))) {
        parse_regression(parser);
    }
    if (chd_json_member(root, "factors")) {
        model->factor_count =
            chd_parse_index(parser, chd_json_member(root, "factors"), "factors", model->count);
        chd_expect(parser, model->kind == CHD_GAUSSIAN && model->lags == 0,
                   "only a Gaussian model without lags can have 'factors'");
    }
    model->degrees_of_freedom = model->n - 1 - model->adjustment.rank;
    chd_expect(parser, model->degrees_of_freedom > 0, "'rank' leaves no degrees of freedom");
}
