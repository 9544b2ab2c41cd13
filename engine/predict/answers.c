#include "engine/predict/answers.h"

#include <errno.h>

#include "base/printing.h"
#include "data/limits.h"
#include "engine/context.h"
#include "engine/options.h"
#include "report/render.h"

/* What a kept cell may take, with room to grow: a number, or a short string and its pointer. */
static const double number_bytes = 12, string_bytes = 44;

static const chd_model *model_of(const chd_answers *answers) {
    return answers->prediction->predictor->model;
}

static chd_estimate estimate_of(const chd_answers *answers, int v) {
    return chd_estimate_missing(answers->prediction->predictor, &answers->prediction->posterior, v);
}

/* The JSON has what the CSV calls `prediction` as `level` or `mean`. */
static void head_predictions(const chd_answers *answers, chd_member *table) {
    int target = answers->prediction->target;
    CHD_COLUMN(table, "row", .type = CHD_ARRAY_INTEGER, .not_in_json = true);
    CHD_COLUMN(table, "log_likelihood");
    if (target < 0) {
        return;
    }
    const chd_column *column = &model_of(answers)->columns[target];
    int count = chd_level_count(column);
    char **labels = chd_level_labels(column);
    const chd_names *levels =
        count ? chd_add_names(answers->report, CHD_ITEMS(labels, count)) : NULL;
    CHD_COLUMN(table, "variable", .names = chd_variables(answers->report), .not_in_csv = true);
    CHD_COLUMN(table, "prediction", .names = levels, .is_label = true, .not_in_json = true);
    CHD_COLUMN(table, levels ? "level" : "mean", .names = levels, .not_in_csv = true);
    CHD_COLUMN(table, levels ? "probability" : "sd", .not_in_csv = levels != NULL);
    for (int level = 0; level < count; level++) {
        chd_text name = {0};
        CHD_COLUMN(table, chd_text_add(&name, "p_%s", labels[level]), .not_in_json = true);
        if (chd_text_close(&name)) {
            chd_report_fail(answers->report);
        }
    }
}

static void put_prediction(const chd_answers *answers, chd_member *table) {
    const chd_prediction *prediction = answers->prediction;
    int target = prediction->target;
    chd_put(table, (double)answers->rows->row);
    chd_put(table, prediction->log_likelihood);
    if (target < 0) {
        return;
    }
    int levels = chd_level_count(&model_of(answers)->columns[target]);
    chd_estimate estimate = estimate_of(answers, target);
    chd_put(table, target);
    chd_put(table, levels ? estimate.level : estimate.mean);
    chd_put(table, levels ? estimate.level : estimate.mean);
    chd_put(table, levels ? estimate.probability : estimate.sd);
    for (int level = 0; level < levels; level++) {
        chd_put(table, estimate.level < 0
                           ? NAN
                           : chd_level_probability(prediction->predictor, &prediction->posterior,
                                                   target, level));
    }
}

/* The rows' own columns, and then the variables that they lack. */
static void head_filled(const chd_answers *answers, chd_member *table) {
    const chd_matched_rows *rows = answers->rows;
    const chd_model *model = model_of(answers);
    for (size_t field = 0; field < rows->width; field++) {
        if (chd_field_has_lost_labels(rows, field)) {
            continue;
        }
        CHD_COLUMN(table, rows->names[field], .is_label = true,
                   .type =
                       chd_field_holds_numbers(rows, field) ? CHD_ARRAY_NUMBER : CHD_ARRAY_STRING);
    }
    for (int v = 0; v < model->count - model->factor_count; v++) {
        if (rows->fields[v] < 0) {
            CHD_COLUMN(table, model->columns[v].name, .is_label = true,
                       .type =
                           model->columns[v].levels || chd_is_ordinal_in_words(&model->columns[v])
                               ? CHD_ARRAY_STRING
                               : CHD_ARRAY_NUMBER);
        }
    }
}

/* Puts text or a number, whichever the next column takes. */
static void put_cell(chd_member *table, const char *text, double number) {
    char digits[CHD_NUMBER_SIZE];
    if (table->columns[table->next].style.type == CHD_ARRAY_STRING) {
        chd_put_string(table, text               ? text
                              : isfinite(number) ? chd_exact_digits(number, digits)
                                                 : NULL);
    } else {
        chd_put(table, text ? chd_read_number(text, CHD_PLAIN_NOTATION) : number);
    }
}

static void put_estimate(const chd_answers *answers, chd_member *table, int v) {
    chd_estimate estimate = estimate_of(answers, v);
    chd_range range = model_of(answers)->ranges[v];
    bool is_bounded = range.min < range.max && !isnan(estimate.mean);
    put_cell(table,
             estimate.level < 0 ? NULL
                                : chd_level_labels(&model_of(answers)->columns[v])[estimate.level],
             is_bounded ? fmin(fmax(estimate.mean, range.min), range.max) : estimate.mean);
}

/* A cell that the user gave stays, even an unseen level. */
static void put_filled(const chd_answers *answers, chd_member *table) {
    const chd_matched_rows *rows = answers->rows;
    int count = model_of(answers)->count - model_of(answers)->factor_count;
    for (size_t field = 0; field < rows->width; field++) {
        if (chd_field_has_lost_labels(rows, field)) {
            continue;
        }
        chd_cell cell = chd_plain_cell(rows, field);
        int v = rows->columns[field];
        if (!cell.text && isnan(cell.number) && v >= 0 && v < count &&
            isnan(rows->settings.values[v])) {
            put_estimate(answers, table, v);
        } else {
            put_cell(table, cell.text, cell.number);
        }
    }
    for (int v = 0; v < count; v++) {
        if (rows->fields[v] < 0) {
            put_estimate(answers, table, v);
        }
    }
}

static void head_missing_values(const chd_answers *answers, chd_member *table) {
    CHD_COLUMN(table, "row", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "variable", .names = chd_variables(answers->report));
    CHD_COLUMN(table, "value", .type = CHD_ARRAY_STRING, .is_label = true, .not_in_json = true);
    CHD_COLUMN(table, "level", .type = CHD_ARRAY_STRING, .not_in_csv = true, .omits_missing = true);
    CHD_COLUMN(table, "probability", .omits_missing = true);
    CHD_COLUMN(table, "mean", .not_in_csv = true, .omits_missing = true);
    CHD_COLUMN(table, "sd", .omits_missing = true);
}

static void put_missing_values(const chd_answers *answers, chd_member *table) {
    const chd_model *model = model_of(answers);
    for (int v = 0; v < model->count - model->factor_count; v++) {
        if (isnan(answers->rows->settings.values[v])) {
            chd_estimate estimate = estimate_of(answers, v);
            chd_put(table, (double)answers->rows->row);
            chd_put(table, v);
            put_estimate(answers, table, v);
            chd_put_string(table, estimate.level < 0
                                      ? NULL
                                      : chd_level_labels(&model->columns[v])[estimate.level]);
            chd_put(table, estimate.probability);
            chd_put(table, estimate.mean);
            chd_put(table, estimate.sd);
        }
    }
}

/* Each name is also the option that holds the stream's path. */
static const struct {
    const char *name;
    void (*head)(const chd_answers *answers, chd_member *table);
    void (*put)(const chd_answers *answers, chd_member *table);
} kinds[] = {[CHD_PREDICTIONS] = {"predictions", head_predictions, put_prediction},
             [CHD_FILLED] = {"filled", head_filled, put_filled},
             [CHD_MISSING_VALUES] = {"gaps", head_missing_values, put_missing_values}};

/* A caller with a table in memory still has the column, but a file written without it might take
 * the place of the only copy. */
static chd_status check_filled_is_whole(const chd_answers *answers, chd_context *context) {
    const chd_matched_rows *rows = answers->rows;
    for (size_t field = 0; field < rows->width; field++) {
        if (chd_field_has_lost_labels(rows, field) && chd_option_text(context, "filled")) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                            "--filled cannot copy the column %s, as a table in memory or a "
                            "transposed file keeps only %d labels; leave the column out, or give "
                            "a file with a line for each row",
                            CHD_QUOTE(rows->names[field]), CHD_MAX_LEVELS);
        }
        if (chd_field_has_lost_labels(rows, field) && answers->keeps_rows) {
            chd_note(&context->reporter,
                     "The table of filled rows lacks the column %s, which has over %d labels. The "
                     "rows are in their own order.",
                     CHD_QUOTE(rows->names[field]), CHD_MAX_LEVELS);
        }
    }
    return CHD_OK;
}

chd_status chd_answers_open(chd_answers *answers, chd_context *context) {
    chd_status status = check_filled_is_whole(answers, context);
    for (int k = 0; !status && k < CHD_ANSWER_KINDS; k++) {
        chd_answer *answer = &answers->kinds[k];
        const char *path = chd_option_text(context, kinds[k].name);
        if (path || answers->keeps_rows) {
            answer->table = CHD_TABLE(answers->report, answers->keeps_rows ? kinds[k].name : NULL,
                                      .not_in_json = k == CHD_FILLED);
            kinds[k].head(answers, answer->table);
        }
        status = chd_report_status(answers->report);
        if (!status && path &&
            !(status = chd_destination_open(&context->reporter, path, &answer->destination))) {
            answer->is_open = true;
            answer->out = chd_destination_text(&answer->destination);
            chd_csv_header(&answer->out, answer->table);
        }
    }
    return status;
}

static double row_bytes(const chd_member *table) {
    double bytes = 0;
    for (size_t c = 0; c < table->column_count; c++) {
        bytes += table->columns[c].style.type == CHD_ARRAY_STRING ? string_bytes : number_bytes;
    }
    return bytes;
}

chd_status chd_answer_row(chd_answers *answers) {
    chd_prediction *prediction = answers->prediction;
    chd_status status = CHD_OK;
    bool is_imputed = false;
    for (int k = 0; !status && k < CHD_ANSWER_KINDS; k++) {
        chd_answer *answer = &answers->kinds[k];
        if (!answer->table || (answer->out.error && !answers->keeps_rows)) {
            continue;
        }
        if (k != CHD_PREDICTIONS && !is_imputed) {
            status = chd_impute_row(prediction);
            is_imputed = true;
        }
        if (!status && answers->keeps_rows) {
            int rows = k == CHD_MISSING_VALUES ? prediction->missing_values : 1;
            status =
                chd_count_bytes(&prediction->predictor->limits, rows * row_bytes(answer->table));
        }
        if (!status) {
            kinds[k].put(answers, answer->table);
            status = chd_report_status(answers->report);
        }
        if (!status && !answers->keeps_rows) {
            chd_csv_rows(&answer->out, answer->table);
            chd_drop_rows(answer->table);
        }
    }
    return status;
}

chd_status chd_answers_close(chd_answers *answers, chd_reporter *reporter, chd_status status) {
    chd_status outcome = status;
    char message[CHD_MESSAGE_SIZE] = "";
    for (int k = 0; k < CHD_ANSWER_KINDS; k++) {
        chd_answer *answer = &answers->kinds[k];
        if (!answer->is_open) {
            continue;
        }
        if (!status) {
            chd_csv_rows(&answer->out, answer->table);
        }
        bool lacks_memory = chd_text_close(&answer->out) == ENOMEM;
        chd_status closing = chd_destination_close(
            reporter, &answer->destination, !status && lacks_memory ? CHD_ERROR_MEMORY : status);
        if (closing && !status) {
            if (outcome == CHD_ERROR_IO) { /* the status has room for only one failure */
                chd_warn(reporter, "%s", message);
            }
            memcpy(message, reporter->message, sizeof message);
            outcome = closing;
        }
    }
    return outcome;
}
