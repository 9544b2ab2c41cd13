#include "data/read/matched_rows.h"

#include <stdlib.h>

#include "data/column_names.h"
#include "data/limits.h"
#include "data/read/files.h"
#include "data/read/patterns.h"

enum {
    MAX_NAMED = 10 /* unseen levels */
};

/* Columns that the model lacks are ignored anyway, and its own cannot be taken away. */
static chd_status check_exclusions(const chd_matched_rows *rows) {
    chd_status status = CHD_OK;
    for (chd_strings list = rows->settings.reading->exclude; list && *list && !status; list++) {
        char *copy = strdup(*list), *rest = copy;
        status = copy ? CHD_OK : CHD_ERROR_MEMORY;
        while (rest && !status) {
            const char *name = chd_next_name(&rest);
            if (chd_dictionary_index(&rows->settings.known->names, name) >= 0) {
                status = CHD_FAIL(rows->reporter, CHD_ERROR_OPTION,
                                  "--exclude names %s, which is in the model; to predict without "
                                  "it, take its column out of the rows",
                                  CHD_QUOTE(name));
            }
        }
        free(copy);
    }
    return status;
}

static chd_status open_source(chd_matched_rows *rows) {
    chd_match_settings *settings = &rows->settings;
    chd_status status = check_exclusions(rows);
    if (!status && !settings->table && settings->reading->format.is_transposed) {
        status = chd_table_read(rows->reporter, settings->reading, settings->path,
                                &rows->transposed, NULL);
        settings->table = rows->transposed;
    }
    if (status) {
        return status;
    }
    if (settings->table) {
        rows->name = settings->table->source;
        rows->names = settings->table->names.words;
        rows->width = (size_t)settings->table->count;
        return chd_spelling_init(&rows->file.spelling, settings->reading->na, NULL);
    }
    status = chd_rows_open(&rows->file, rows->reporter, settings->reading, settings->path);
    rows->name = rows->file.records.lines.name;
    rows->names = rows->file.names;
    rows->width = rows->file.width;
    return status;
}

/* The codes of training need match nothing in new rows, even if they are stated again. */
static bool has_new_codes(const chd_match_settings *settings) {
    bool is_known = true;
    for (chd_strings code = settings->reading->na; is_known && code && *code; code++) {
        is_known = false;
        for (size_t i = 0; i < settings->known->missing_code_count; i++) {
            is_known |= strcmp(*code, settings->known->missing_codes[i]) == 0;
        }
    }
    return !is_known;
}

bool chd_field_has_lost_labels(const chd_matched_rows *rows, size_t field) {
    return rows->settings.table && rows->settings.table->columns[field].has_overflowed;
}

static chd_status check_labels_kept(const chd_matched_rows *rows) {
    for (size_t field = 0; field < rows->width; field++) {
        if (chd_field_has_lost_labels(rows, field) &&
            (rows->columns[field] >= 0 || (int)field == rows->weight_field)) {
            return CHD_FAIL(rows->reporter, CHD_ERROR_LIMIT,
                            "%s, column %s has over %d different labels; check that it is the "
                            "column meant, and that any numbers are stored as numbers",
                            rows->name, CHD_QUOTE(rows->names[field]), CHD_MAX_LEVELS);
        }
    }
    return CHD_OK;
}

chd_status chd_matched_rows_open(chd_matched_rows *rows, chd_reporter *reporter,
                                 const chd_match_settings *settings) {
    size_t count = (size_t)settings->known->count;
    *rows = (chd_matched_rows){.reporter = reporter,
                               .settings = *settings,
                               .weight_field = -1,
                               .date_field = -1,
                               .weight = 1,
                               .fields = calloc(count, sizeof *rows->fields),
                               .sums = calloc(count + 1, sizeof *rows->sums)};
    chd_status status = rows->fields && rows->sums ? open_source(rows) : CHD_ERROR_MEMORY;
    if (status || !(rows->columns = calloc(rows->width + 1, sizeof *rows->columns))) {
        return status ? status : CHD_ERROR_MEMORY;
    }
    for (size_t j = 0; j <= count; j++) {
        rows->sums[j].last = NAN;
    }
    rows->stated_codes =
        !rows->transposed && has_new_codes(settings) ? rows->file.spelling.stated.count : 0;
    status = chd_adopt_missing_codes(settings->known, &rows->file.spelling);
    status = status ? status : chd_match_header(rows);
    return status ? status : check_labels_kept(rows);
}

void chd_matched_rows_close(chd_matched_rows *rows) {
    if (rows->file.records.lines.reporter) {
        chd_rows_close(&rows->file);
    } else {
        chd_spelling_clear(&rows->file.spelling);
    }
    chd_table_free(rows->transposed);
    free(rows->fields);
    free(rows->columns);
    free(rows->sums);
}

static chd_cell table_cell(const chd_matched_rows *rows, size_t field) {
    const chd_cells *cells = &rows->settings.table->columns[field];
    size_t row = rows->row - 1;
    double number = chd_cell_number(cells, row);
    /* A transposed file's labels are in its own notation. */
    if (cells->values || cells->codes[row] >= cells->labels.count ||
        (rows->transposed && !isnan(number))) {
        return (chd_cell){.number = number};
    }
    const char *label = cells->labels.words[cells->codes[row]];
    int j = rows->columns[field];
    bool is_level =
        j >= 0 && chd_dictionary_index(&rows->settings.known->labels[j].words, label) >= 0;
    return !is_level && chd_table_misses_label(rows->settings.table, cells, label)
               ? (chd_cell){.number = NAN}
               : (chd_cell){label, strlen(label), NAN};
}

static inline chd_cell cell_at(const chd_matched_rows *rows, size_t field) {
    const chd_records *records = &rows->file.records;
    return rows->settings.table
               ? table_cell(rows, field)
               : (chd_cell){chd_field_text(records, field), records->fields[field].length, NAN};
}

static double number_at(const chd_matched_rows *rows, size_t field, bool *is_missing) {
    return chd_cell_value(&rows->file.spelling, rows->names[field], cell_at(rows, field),
                          is_missing);
}

chd_cell chd_plain_cell(const chd_matched_rows *rows, size_t field) {
    chd_cell cell = cell_at(rows, field);
    int j = rows->columns[field];
    bool is_missing = false;
    if (cell.text && j >= 0 && rows->settings.known->columns[j].levels == 0 &&
        !isnan(rows->settings.values[j]) && rows->file.spelling.notation.decimal == '.' &&
        chd_is_decimal(cell.text)) {
        return cell; /* the usual case, which need not be read again */
    }
    double number = number_at(rows, field, &is_missing);
    return cell.text && !is_missing &&
                   (isnan(number) || number == chd_read_number(cell.text, CHD_PLAIN_NOTATION))
               ? cell
               : (chd_cell){.number = number};
}

bool chd_field_holds_numbers(const chd_matched_rows *rows, size_t field) {
    const chd_known_columns *known = rows->settings.known;
    int j = rows->columns[field];
    bool holds_numbers = rows->settings.table && rows->settings.table->columns[field].values;
    for (int level = 0; holds_numbers && j >= 0 && level < known->columns[j].levels; level++) {
        holds_numbers =
            level == known->labels[j].missing || !isnan(known->labels[j].numbers[level]);
    }
    return holds_numbers;
}

const char *chd_add_row_place(chd_text *text, const chd_matched_rows *rows) {
    chd_text_add(text, "%s, row %zu", rows->name, rows->row);
    return rows->settings.table ? text->bytes
                                : chd_text_add(text, " (line %zu)", rows->file.records.line);
}

static chd_status report_cell(chd_matched_rows *rows, size_t field, chd_reading reading) {
    if (reading == CHD_UNSEEN_LEVEL && ++rows->unseen > MAX_NAMED) {
        return CHD_OK;
    }
    chd_cell cell = cell_at(rows, field);
    const char *place = CHD_FORMAT(
        "%s, column %s: %s", chd_add_row_place(CHD_SHORT_TEXT, rows), CHD_QUOTE(rows->names[field]),
        CHD_QUOTE(cell.text ? cell.text : chd_numeral_of(cell.number).text));
    if (reading == CHD_UNSEEN_LEVEL) {
        chd_warn(rows->reporter, "%s is a level that training never saw, and %s.", place,
                 rows->columns[field] == rows->settings.target ? "counts as wrongly predicted"
                                                               : "is taken as missing");
        return CHD_OK;
    }
    return CHD_FAIL(
        rows->reporter, CHD_ERROR_DATA,
        "%s is not a number from %s; correct it, or if it stands for a missing value use --na",
        place, (int)field == rows->weight_field ? "0 to 1e15" : "-1e100 to 1e100");
}

static chd_status take_weight(chd_matched_rows *rows) {
    bool is_missing = false;
    double weight = number_at(rows, (size_t)rows->weight_field, &is_missing);
    rows->weight = is_missing ? 0 : weight;
    chd_add_cell(&rows->sums[rows->settings.known->count], weight);
    return rows->weight >= 0 && rows->weight <= CHD_LARGEST_SAMPLE
               ? CHD_OK
               : report_cell(rows, (size_t)rows->weight_field, CHD_NOT_A_NUMBER);
}

static chd_status take_field(chd_matched_rows *rows, int j, size_t field) {
    const chd_known_columns *known = rows->settings.known;
    const chd_column *column = &known->columns[j];
    double *value = &rows->settings.values[j];
    chd_cell cell = cell_at(rows, field);
    chd_reading reading = chd_take_cell(known, &rows->file.spelling, j, &cell, value);
    double number = column->transform.values ? number_at(rows, field, &(bool){false}) : *value;
    if (column->transform.values || column->levels == 0) {
        chd_add_cell(&rows->sums[j], number);
    }
    rows->missing_levels += *value == known->labels[j].missing;
    if (j == rows->settings.target) {
        rows->target_number = number;
        rows->has_unseen_target = reading == CHD_UNSEEN_LEVEL;
    } else {
        rows->read_predictors += !isnan(*value);
        rows->unseen_predictors += reading == CHD_UNSEEN_LEVEL;
    }
    return reading == CHD_READ ? CHD_OK : report_cell(rows, field, reading);
}

/* The usual cell, taken quickly: a number in a file, for a predictor that has no transform. */
static bool takes_plain_number(chd_matched_rows *rows, int j, size_t field) {
    const chd_column *column = &rows->settings.known->columns[j];
    const chd_spelling *spelling = &rows->file.spelling;
    if (rows->settings.table || column->levels || column->transform.values ||
        j == rows->settings.target) {
        return false;
    }
    double number = chd_read_number(chd_field_text(&rows->file.records, field), spelling->notation);
    if (!(fabs(number) <= CHD_LARGEST_VALUE) ||
        chd_is_missing_number(spelling, rows->names[field], number)) {
        return false;
    }
    chd_add_cell(&rows->sums[j], rows->settings.values[j] = number);
    rows->read_predictors++;
    return true;
}

/* A known level, such as "all", is no such label. */
static bool is_labelled_total(const chd_matched_rows *rows) {
    const char *label = cell_at(rows, 0).text;
    int j = rows->columns[0];
    return label && chd_is_label_of_totals(label) &&
           (j < 0 || chd_dictionary_index(&rows->settings.known->labels[j].words, label) < 0);
}

/* The rows of a series break, and are checked, as those that it was learned from. */
static void follow_series(chd_matched_rows *rows) {
    bool is_missing = false;
    for (size_t f = 0; rows->row == 1 && rows->date_field < 0 && f < rows->width; f++) {
        const char *text = cell_at(rows, f).text;
        if (rows->columns[f] < 0 && (chd_is_compact_date(number_at(rows, f, &is_missing)) ||
                                     (text && chd_looks_like_date(text)))) {
            rows->date_field = (int)f;
        }
    }
    rows->is_after_break = rows->file.is_after_break;
    if (rows->is_after_break) {
        chd_timeline_break(&rows->timeline);
    }
    if (rows->date_field >= 0) {
        size_t field = (size_t)rows->date_field;
        double number = number_at(rows, field, &is_missing);
        chd_timeline_add(&rows->timeline, is_missing ? NULL : cell_at(rows, field).text, number,
                         rows->row);
    }
}

static chd_status review_stated_codes(const chd_matched_rows *rows) {
    chd_missing_codes codes = {rows->file.spelling.stated.items, rows->stated_codes};
    chd_dictionary names = {0};
    chd_status status = CHD_OK;
    for (size_t field = 0; !status && codes.count > 0 && field < rows->width; field++) {
        if (chd_dictionary_index(&names, rows->names[field]) < 0) {
            status = chd_dictionary_add(&names, rows->names[field]);
        }
    }
    status = status ? status : chd_review_missing_codes(rows->reporter, &codes, rows->name, &names);
    chd_dictionary_clear(&names);
    return status;
}

static chd_status review_rows(const chd_matched_rows *rows) {
    if (rows->row > 1 && rows->unseen_predictors > 0 && rows->read_predictors == 0) {
        return CHD_FAIL(rows->reporter, CHD_ERROR_DATA,
                        "no row of %s has a level that the model knows, so all would get one "
                        "answer; spell the levels as in training, case and all",
                        rows->name);
    }
    if (rows->unseen > MAX_NAMED) {
        chd_warn(rows->reporter, "In all, %zu cells have a level that training never saw.",
                 rows->unseen);
    }
    if (rows->missing_levels > 0) {
        chd_note(rows->reporter,
                 "A missing value is the level " CHD_MISSING_LABEL
                 " where training made it one, so it is "
                 "scored as that level and not filled: %zu cell%s.",
                 rows->missing_levels, chd_plural(rows->missing_levels));
    }
    chd_text *fault = CHD_SHORT_TEXT;
    size_t row = chd_timeline_fault(&rows->timeline, fault);
    if (row) {
        chd_warn(rows->reporter, "%s, row %zu: %s", rows->name, row, fault->bytes);
    }
    chd_last_row last = {0};
    for (int j = 0; j <= rows->settings.known->count; j++) {
        if (rows->sums[j].numbers > 0) {
            chd_add_last_cell(&last, &rows->sums[j]);
        }
    }
    chd_status status = review_stated_codes(rows);
    return status ? status
                  : chd_check_last_row(rows->reporter, last,
                                       rows->is_labelled_total
                                           ? CHD_FORMAT("%s, row %zu", rows->name, rows->row)
                                           : NULL);
}

chd_status chd_matched_rows_next(chd_matched_rows *rows) {
    const chd_match_settings *settings = &rows->settings;
    chd_status status = settings->table ? CHD_OK : chd_rows_next(&rows->file);
    rows->has_ended =
        settings->table ? rows->row == settings->table->rows : rows->file.records.count == 0;
    if (status || rows->has_ended) {
        return status ? status : review_rows(rows);
    }
    rows->row++;
    if (settings->is_series) {
        follow_series(rows);
    }
    rows->is_labelled_total = is_labelled_total(rows);
    for (int j = 0; !status && j < settings->known->count; j++) {
        settings->values[j] = NAN;
        if (rows->fields[j] >= 0 && !takes_plain_number(rows, j, (size_t)rows->fields[j])) {
            status = take_field(rows, j, (size_t)rows->fields[j]);
        }
    }
    return status || rows->weight_field < 0 ? status : take_weight(rows);
}
