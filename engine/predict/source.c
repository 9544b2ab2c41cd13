#include "engine/predict/source.h"

#include <stdlib.h>

#include "data/limits.h"
#include "data/read/files.h"
#include "data/read/patterns.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/options.h"

enum {
    MAX_NAMED = 10 /* unseen levels */
};

static chd_status open_rows_with(chd_source *source, const chd_data_settings *settings,
                                 const char *path) {
    chd_context *context = source->predictor->context;
    chd_status status = CHD_OK;
    if (!source->table && chd_option_given(context, "transpose")) {
        status = chd_table_read(&context->reporter, settings, path, &source->transposed, NULL);
        source->table = source->transposed;
    }
    if (status) {
        return status;
    }
    if (source->table) {
        source->name = source->table->source;
        source->names = source->table->names.words;
        source->width = (size_t)source->table->count;
        return chd_spelling_init(&source->rows.spelling, settings->na, NULL);
    }
    status = chd_rows_open(&source->rows, &context->reporter, settings, path);
    source->name = source->rows.records.lines.name;
    source->names = source->rows.names;
    source->width = source->rows.width;
    return status;
}

static chd_status open_rows(chd_source *source, const char *path) {
    chd_data_options options;
    chd_status status = chd_read_data_options(
        source->predictor->context, source->table ? CHD_SOURCE_TABLE : CHD_SOURCE_FILE, &options);
    status = status ? status : open_rows_with(source, &options.settings, path);
    free(options.lists);
    return status;
}

static chd_status match_names(chd_source *source) {
    const chd_predictor *predictor = source->predictor;
    chd_context *context = predictor->context;
    const char *option = chd_option_given(context, "counts") ? "counts" : "weights";
    const char *weights = chd_option_text(context, option);
    if (chd_option_given(context, "counts") && chd_option_given(context, "weights")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "give --counts or --weights, not both");
    }
    for (int j = 0; j < predictor->width; j++) {
        source->fields[j] = -1;
    }
    for (size_t field = 0; field < source->width; field++) {
        const char *name = source->names[field];
        int j = chd_dictionary_index(&predictor->names, name);
        int *found = weights && strcmp(name, weights) == 0 ? &source->weight_field
                     : j >= 0                              ? &source->fields[j]
                                                           : &(int){-1};
        if (*found >= 0) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                            "%s has two columns named %s; rename one", source->name,
                            chd_quote(name).text);
        }
        *found = (int)field;
    }
    if (weights && source->weight_field < 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s names %s, which is no column of %s%s", option,
                        chd_quote(weights).text, source->name,
                        chd_suggest(weights, source->names, source->width).text);
    }
    return CHD_OK;
}

static chd_status report_unmatched(const chd_source *source, int target) {
    const chd_predictor *predictor = source->predictor;
    chd_listing absent = {0}, unused = {0};
    const char *counts = NULL;
    int matched = 0;
    for (int j = 0; j < predictor->width; j++) {
        const char *name = predictor->names.words[j];
        matched += source->fields[j] >= 0;
        if (source->fields[j] < 0 && j >= predictor->model->count) {
            return CHD_FAIL(&predictor->context->reporter, CHD_ERROR_DATA,
                            "%s lacks the model's covariate %s%s", source->name,
                            chd_quote(name).text,
                            chd_suggest(name, source->names, source->width).text);
        }
        if (source->fields[j] < 0 && j != target) {
            chd_list_name(&absent, name);
        }
    }
    for (size_t field = 0; field < source->width; field++) {
        const char *name = source->names[field];
        if (*name && (int)field != source->weight_field &&
            chd_dictionary_index(&predictor->names, name) < 0) {
            chd_list_name(&unused, name);
            counts = chd_is_name_of_counts(name) ? name : counts;
        }
    }
    if (matched == 0) {
        const char *first = predictor->names.words[0];
        chd_snippet guess = chd_suggest(first, source->names, source->width);
        return CHD_FAIL(&predictor->context->reporter, CHD_ERROR_DATA,
                        "%s has none of the model's variables, such as %s; %s", source->name,
                        chd_quote(first).text,
                        *guess.text ? "names must be spelt as in the model, case and all"
                                    : "check its header, --separator, --no-header and --transpose");
    }
    if (unused.count > 0) {
        chd_note(&predictor->context->reporter, "The model has no use for %s.",
                 chd_listed(&unused).text);
    }
    if (counts && source->weight_field < 0) {
        chd_warn(&predictor->context->reporter,
                 "Each row counts once. If %s is a contingency table, give --counts %s.",
                 source->name, counts);
    }
    if (absent.count > 0) {
        chd_warn(&predictor->context->reporter,
                 "%s lacks the model's %s, taken as unknown in every row. Columns are matched by "
                 "their exact names.",
                 source->name, chd_listed(&absent).text);
    }
    return CHD_OK;
}

chd_status chd_adopt_missing_codes(chd_predictor *predictor, chd_spelling *spelling) {
    const chd_model *model = predictor->model;
    chd_status status = CHD_OK;
    for (size_t i = 0; !status && i < model->missing_code_count; i++) {
        status = chd_spelling_add_missing(spelling, model->missing_codes[i]);
    }
    for (int j = 0; j < predictor->width; j++) {
        for (int level = 0; level < model->columns[j].levels; level++) {
            predictor->has_missing_labels |= chd_is_missing_text(spelling, model->columns[j].name,
                                                                 model->columns[j].labels[level]);
        }
    }
    return status;
}

chd_status chd_source_open(chd_source *source, chd_predictor *predictor, const char *path,
                           const chd_table *table, int target) {
    *source = (chd_source){.predictor = predictor,
                           .table = table,
                           .weight_field = -1,
                           .date_field = -1,
                           .weight = 1,
                           .fields = calloc((size_t)predictor->width, sizeof *source->fields),
                           .sums = calloc((size_t)predictor->width + 1, sizeof *source->sums)};
    chd_status status = source->fields && source->sums ? open_rows(source, path) : CHD_ERROR_MEMORY;
    for (int j = 0; !status && j <= predictor->width; j++) {
        source->sums[j].last = NAN;
    }
    status = status ? status : chd_adopt_missing_codes(predictor, &source->rows.spelling);
    status = status ? status : match_names(source);
    return status ? status : report_unmatched(source, target);
}

void chd_source_close(chd_source *source) {
    if (source->rows.records.lines.reporter) {
        chd_rows_close(&source->rows);
    } else {
        chd_spelling_clear(&source->rows.spelling);
    }
    chd_table_free(source->transposed);
    free(source->fields);
    free(source->sums);
}

static inline chd_cell file_cell(const chd_source *source, size_t field) {
    const chd_records *records = &source->rows.records;
    return (chd_cell){chd_field_text(records, field), records->fields[field].length, NAN,
                      source->names[field]};
}

chd_cell chd_source_cell(const chd_source *source, size_t field) {
    if (!source->table) {
        return file_cell(source, field);
    }
    const chd_cells *cells = &source->table->columns[field];
    size_t row = source->row - 1;
    if (cells->values || cells->codes[row] == CHD_CODE_MISSING) {
        return (chd_cell){.number = chd_cell_number(cells, row), .column = source->names[field]};
    }
    const char *label = cells->codes[row] < cells->labels.count
                            ? cells->labels.words[cells->codes[row]]
                            : "(too many labels)";
    if (source->transposed && !isnan(chd_cell_number(cells, row))) { /* in the file's notation */
        return (chd_cell){.number = chd_cell_number(cells, row), .column = source->names[field]};
    }
    return (chd_cell){label, strlen(label), NAN, source->names[field]};
}

chd_snippet chd_source_place(const chd_source *source) {
    return source->table ? chd_snippet_of("%s, row %zu", source->name, source->row)
                         : chd_snippet_of("%s, row %zu (line %zu)", source->name, source->row,
                                          source->rows.records.line);
}

static chd_status object(chd_source *source, size_t field, chd_reading reading) {
    chd_context *context = source->predictor->context;
    if (reading == CHD_UNSEEN_LEVEL && ++source->unseen > MAX_NAMED) {
        return CHD_OK;
    }
    chd_snippet cell = chd_snippet_of("%s, column %s: %s", chd_source_place(source).text,
                                      chd_quote(source->names[field]).text,
                                      chd_quote_cell(chd_source_cell(source, field)).text);
    if (reading == CHD_UNSEEN_LEVEL) {
        chd_warn(&context->reporter,
                 "%s is a level that training never saw, and is taken as a gap.", cell.text);
        return CHD_OK;
    }
    return CHD_FAIL(
        &context->reporter, CHD_ERROR_DATA,
        "%s is not a number from %s; mend it, or if it stands for a missing value use --na",
        cell.text, (int)field == source->weight_field ? "0 to 1e15" : "-1e100 to 1e100");
}

static chd_status take_weight(chd_source *source) {
    bool is_missing = false;
    size_t field = (size_t)source->weight_field;
    double weight =
        chd_cell_value(&source->rows.spelling, chd_source_cell(source, field), &is_missing);
    source->weight = is_missing ? 0 : weight;
    chd_add_cell(&source->sums[source->predictor->width], weight);
    return source->weight >= 0 && source->weight <= CHD_LARGEST_SAMPLE
               ? CHD_OK
               : object(source, field, CHD_NOT_A_NUMBER);
}

static void add_to_sum(chd_source *source, int j, chd_cell cell) {
    const chd_column *column = &source->predictor->model->columns[j];
    bool is_missing = false;
    if (column->transform.values) {
        chd_add_cell(&source->sums[j], chd_cell_value(&source->rows.spelling, cell, &is_missing));
    } else if (column->levels == 0) {
        chd_add_cell(&source->sums[j], source->predictor->row[j]);
    }
}

/* A level of the model, such as "all", is no such label. */
static bool is_labelled_total(const chd_source *source) {
    const char *label = chd_source_cell(source, 0).text;
    if (!label || !chd_is_label_of_totals(label)) {
        return false;
    }
    int j = chd_dictionary_index(&source->predictor->names, source->names[0]);
    return j < 0 || chd_dictionary_index(&source->predictor->labels[j].words, label) < 0;
}

/* The rows of a model with lags break, and are checked, as those that it learned from. */
static void follow_series(chd_source *source) {
    const chd_spelling *spelling = &source->rows.spelling;
    bool is_missing = false;
    for (size_t f = 0; source->row == 1 && source->date_field < 0 && f < source->width; f++) {
        chd_cell cell = chd_source_cell(source, f);
        if (chd_dictionary_index(&source->predictor->names, source->names[f]) < 0 &&
            (chd_is_compact_date(chd_cell_value(spelling, cell, &is_missing)) ||
             (cell.text && chd_looks_like_date(cell.text)))) {
            source->date_field = (int)f;
        }
    }
    if (source->rows.is_after_break) {
        chd_forget_earlier_rows(source->predictor);
        chd_timeline_break(&source->timeline);
    }
    if (source->date_field >= 0) {
        chd_cell cell = chd_source_cell(source, (size_t)source->date_field);
        double number = chd_cell_value(spelling, cell, &is_missing);
        chd_timeline_add(&source->timeline, is_missing ? NULL : cell.text, number, source->row);
    }
}

static chd_status review_rows(const chd_source *source) {
    chd_context *context = source->predictor->context;
    if (source->unseen > MAX_NAMED) {
        chd_warn(&context->reporter, "In all, %zu cells have a level that training never saw.",
                 source->unseen);
    }
    if (source->missing_levels > 0) {
        chd_note(&context->reporter,
                 "A gap is the level " CHD_MISSING_LABEL " where training made it one, so it is "
                 "scored as that level and not filled: %zu cell%s.",
                 source->missing_levels, chd_plural(source->missing_levels));
    }
    chd_text *fault = CHD_SHORT_TEXT;
    size_t row = chd_timeline_fault(&source->timeline, fault);
    if (row) {
        chd_warn(&context->reporter, "%s, row %zu: %s", source->name, row, fault->bytes);
    }
    chd_last_row last = {0};
    for (int j = 0; j <= source->predictor->width; j++) {
        if (source->sums[j].numbers > 0) {
            chd_add_last_cell(&last, &source->sums[j]);
        }
    }
    chd_snippet place = chd_snippet_of("%s, row %zu", source->name, source->row);
    return chd_check_last_row(&context->reporter, last,
                              source->is_labelled_total ? place.text : NULL);
}

chd_status chd_source_next(chd_source *source) {
    chd_predictor *predictor = source->predictor;
    chd_status status = source->table ? CHD_OK : chd_rows_next(&source->rows);
    source->has_ended =
        source->table ? source->row == source->table->rows : source->rows.records.count == 0;
    if (status || source->has_ended) {
        return status ? status : review_rows(source);
    }
    source->row++;
    if (predictor->model->lags) {
        follow_series(source);
    }
    source->is_labelled_total = is_labelled_total(source);
    for (int j = 0; !status && j < predictor->width; j++) {
        if (source->fields[j] < 0) {
            predictor->row[j] = NAN;
            continue;
        }
        size_t field = (size_t)source->fields[j];
        chd_cell cell = source->table ? chd_source_cell(source, field) : file_cell(source, field);
        chd_reading reading = chd_take_cell(predictor, &source->rows.spelling, j, &cell);
        status = reading == CHD_READ ? CHD_OK : object(source, field, reading);
        source->missing_levels += predictor->row[j] == predictor->labels[j].missing;
        add_to_sum(source, j, cell);
    }
    return status || source->weight_field < 0 ? status : take_weight(source);
}
