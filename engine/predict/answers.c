#include "engine/predict/answers.h"

#include <stdlib.h>

#include "engine/options.h"
#include "report/csv.h"
#include "report/json.h"

static chd_status head_predictions(const chd_answers *answers, FILE *stream) {
    const chd_column *column =
        answers->target < 0 ? NULL : &answers->source->predictor->model->columns[answers->target];
    fputs("row,log_likelihood", stream);
    fputs(!column ? "" : column->levels ? ",prediction" : ",prediction,sd", stream);
    for (int level = 0; column && level < column->levels; level++) {
        char *heading = NULL;
        if (asprintf(&heading, "p_%s", column->labels[level]) < 0) {
            return CHD_ERROR_MEMORY;
        }
        fputc(',', stream);
        chd_csv_text(stream, heading);
        free(heading);
    }
    fputc('\n', stream);
    return CHD_OK;
}

/* The source's own columns, and then the variables that it lacks. */
static void head_filled(const chd_source *source, FILE *stream) {
    for (size_t field = 0; field < source->width; field++) {
        fputs(field ? "," : "", stream);
        chd_csv_text(stream, source->names[field]);
    }
    for (int v = 0; v < source->predictor->model->count; v++) {
        if (source->fields[v] < 0) {
            fputc(',', stream);
            chd_csv_text(stream, source->predictor->names.words[v]);
        }
    }
    fputc('\n', stream);
}

chd_status chd_answers_open(chd_answers *answers, const chd_source *source, int target,
                            bool keeps_lists) {
    chd_context *context = source->predictor->context;
    *answers = (chd_answers){.source = source, .target = target};
    if (keeps_lists &&
        (!(answers->predictions = json_array()) || !(answers->missing_cells = json_array()))) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < CHD_STREAMS; i++) {
        const char *path = chd_option_text(context, chd_stream_options.options[i].name);
        chd_status status =
            path ? chd_destination_open(&context->reporter, path, &answers->streams[i]) : CHD_OK;
        if (status) {
            answers->streams[i].stream = NULL;
            return status;
        }
    }
    if (answers->streams[CHD_FILLED].stream) {
        head_filled(source, answers->streams[CHD_FILLED].stream);
    }
    if (answers->streams[CHD_MISSING_VALUES].stream) {
        fputs("row,variable,value,probability,sd\n", answers->streams[CHD_MISSING_VALUES].stream);
    }
    FILE *stream = answers->streams[CHD_PREDICTIONS].stream;
    return stream ? head_predictions(answers, stream) : CHD_OK;
}

chd_status chd_answers_close(chd_answers *answers, chd_status status) {
    for (int i = 0; i < CHD_STREAMS; i++) {
        FILE *stream = answers->streams[i].stream;
        if (stream && (fflush(stream) != 0 || ferror(stream))) { /* the others are incomplete */
            status = chd_destination_close(&answers->source->predictor->context->reporter,
                                           &answers->streams[i], status);
            answers->streams[i].stream = NULL;
        }
    }
    for (int i = 0; i < CHD_STREAMS; i++) {
        if (answers->streams[i].stream) {
            status = chd_destination_close(&answers->source->predictor->context->reporter,
                                           &answers->streams[i], status);
        }
    }
    return status;
}

bool chd_answers_want_missing(const chd_answers *answers) {
    return answers->missing_cells || answers->streams[CHD_FILLED].stream ||
           answers->streams[CHD_MISSING_VALUES].stream;
}

bool chd_answers_are_stuck(const chd_answers *answers) {
    for (int i = 0; i < CHD_STREAMS; i++) {
        if (answers->streams[i].stream && ferror(answers->streams[i].stream)) {
            return true;
        }
    }
    return false;
}

static void put_number(FILE *stream, double number) {
    fputc(',', stream);
    chd_csv_number(stream, number);
}

static void put_value(FILE *stream, const chd_column *column, chd_estimate estimate) {
    if (estimate.level >= 0) {
        chd_csv_label(stream, column->labels[estimate.level]);
    } else {
        chd_csv_number(stream, estimate.mean);
    }
}

json_t *chd_estimate_json(const chd_column *column, chd_estimate estimate) {
    if (column->levels == 0) {
        return json_pack("{ss so so}", "variable", column->name, "mean",
                         chd_json_number(estimate.mean), "sd", chd_json_number(estimate.sd));
    }
    return json_pack("{ss ss? so}", "variable", column->name, "level",
                     estimate.level < 0 ? NULL : column->labels[estimate.level], "probability",
                     chd_json_number(estimate.probability));
}

/* Takes over `item`. */
static chd_status keep(json_t *list, json_t *item, const char *key, double number) {
    bool has_failed = json_object_set_new(item, key, chd_json_number(number)) != 0;
    return json_array_append_new(list, item) != 0 || has_failed ? CHD_ERROR_MEMORY : CHD_OK;
}

chd_status chd_answer_row(chd_answers *answers, double log_likelihood,
                          const chd_posterior *of_target) {
    const chd_predictor *predictor = answers->source->predictor;
    int v = answers->target;
    const chd_column *column = v < 0 ? NULL : &predictor->model->columns[v];
    chd_estimate estimate =
        column ? chd_estimate_missing(predictor, of_target, v) : (chd_estimate){0};
    FILE *stream = answers->streams[CHD_PREDICTIONS].stream;
    if (stream) {
        fprintf(stream, "%zu", answers->source->row);
        put_number(stream, log_likelihood);
        if (column) {
            fputc(',', stream);
            put_value(stream, column, estimate);
        }
        for (int level = 0; column && level < column->levels; level++) {
            put_number(stream, estimate.level < 0 ? NAN : of_target->probabilities[v][level]);
        }
        if (column && column->levels == 0) {
            put_number(stream, estimate.sd);
        }
        fputc('\n', stream);
    }
    return !answers->predictions
               ? CHD_OK
               : keep(answers->predictions,
                      column ? chd_estimate_json(column, estimate) : json_object(),
                      "log_likelihood", log_likelihood);
}

/* A cell that the user gave stays, even an unseen level; numbers lose any decimal comma. */
static void put_cell(const chd_source *source, const chd_posterior *posterior, size_t field,
                     FILE *stream) {
    const chd_predictor *predictor = source->predictor;
    chd_cell cell = chd_source_cell(source, field);
    bool is_missing = false;
    double number = chd_cell_value(&source->rows.spelling, cell, &is_missing);
    int v = is_missing ? chd_dictionary_index(&predictor->names, source->names[field]) : -1;
    if (v >= 0 && v < predictor->model->count && isnan(predictor->row[v])) {
        put_value(stream, &predictor->model->columns[v],
                  chd_estimate_missing(predictor, posterior, v));
    } else if (cell.text && !is_missing &&
               (isnan(number) || number == chd_read_number(cell.text, CHD_PLAIN_NOTATION))) {
        chd_csv_label(stream, cell.text);
    } else {
        chd_csv_number(stream, number);
    }
}

static void put_filled(const chd_source *source, const chd_posterior *posterior, FILE *stream) {
    const chd_model *model = source->predictor->model;
    for (size_t field = 0; field < source->width; field++) {
        fputs(field ? "," : "", stream);
        put_cell(source, posterior, field, stream);
    }
    for (int v = 0; v < model->count; v++) {
        if (source->fields[v] < 0) {
            fputc(',', stream);
            put_value(stream, &model->columns[v],
                      chd_estimate_missing(source->predictor, posterior, v));
        }
    }
    fputc('\n', stream);
}

chd_status chd_answer_missing(chd_answers *answers, const chd_posterior *posterior) {
    const chd_source *source = answers->source;
    const chd_predictor *predictor = source->predictor;
    FILE *stream = answers->streams[CHD_MISSING_VALUES].stream;
    chd_status status = CHD_OK;
    if (answers->streams[CHD_FILLED].stream) {
        put_filled(source, posterior, answers->streams[CHD_FILLED].stream);
    }
    for (int v = 0; !status && v < predictor->model->count; v++) {
        if (!isnan(predictor->row[v])) {
            continue;
        }
        const chd_column *column = &predictor->model->columns[v];
        chd_estimate estimate = chd_estimate_missing(predictor, posterior, v);
        if (stream) {
            fprintf(stream, "%zu,", source->row);
            chd_csv_text(stream, column->name);
            fputc(',', stream);
            put_value(stream, column, estimate);
            put_number(stream, estimate.probability);
            put_number(stream, estimate.sd);
            fputc('\n', stream);
        }
        if (answers->missing_cells) {
            status = keep(answers->missing_cells, chd_estimate_json(column, estimate), "row",
                          (double)source->row);
        }
    }
    return status;
}
