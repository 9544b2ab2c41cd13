/* A file that holds a symmetric matrix: in full or as either triangle, with names above it, beside
 * it, both or neither. Empty fields do not count, so a triangle may be aligned in any way. */
#include <stdlib.h>

#include "base/array.h"
#include "base/characters.h"
#include "data/data.h"
#include "data/limits.h"
#include "data/read/files.h"
#include "data/read/spelling.h"
#include "data/read/titles.h"

typedef struct matrix_row {
    chd_cells values;
    char *label; /* or NULL */
    size_t line;
} matrix_row;

typedef struct matrix_file {
    chd_reporter *reporter;
    chd_memory_budget memory;
    double bytes; /* of the rows, and of the table that they become */
    chd_records records;
    chd_spelling spelling;
    chd_dictionary header;
    double n; /* that the file states, or 0 */
    size_t n_line, header_line;
    bool has_corner, has_labels; /* the corner is an empty field above the labels */
    matrix_row *rows;
    size_t size;
} matrix_file;

static bool is_entry(const matrix_file *file, const char *text) {
    return chd_could_be_number(text) || chd_is_missing_text(&file->spelling, NULL, text);
}

/* Names may be numbers only as pandas writes them: an empty corner, and then whole numbers rising.
 */
static bool is_first_row(const matrix_file *file) {
    const chd_records *records = &file->records;
    size_t numbers = 0, words = 0;
    double previous = records->fields[0].length == 0 ? -1 : NAN;
    for (size_t i = 0; i < records->count; i++) {
        if (i > 0 && records->fields[i].length > 0) {
            double value = chd_read_number(chd_field_text(records, i), CHD_PLAIN_NOTATION);
            previous = value > previous && value == floor(value) ? value : NAN;
        }
        numbers += chd_could_be_number(chd_field_text(records, i));
        words += i > 0 && !is_entry(file, chd_field_text(records, i));
    }
    return numbers > words && isnan(previous) && strncmp(chd_field_text(records, 0), "# ", 2) != 0;
}

static chd_status take_header(matrix_file *file) {
    const chd_records *records = &file->records;
    chd_status status = CHD_OK;
    file->header_line = records->line;
    file->has_corner = records->fields[0].length == 0;
    for (size_t i = 0; i < records->count && !status; i++) {
        const char *name = chd_field_text(records, i);
        if (chd_dictionary_index(&file->header, name) >= 0) {
            return CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                            "%s: the name %s comes twice; rename one", CHD_RECORD_PLACE(records),
                            CHD_QUOTE(name));
        }
        status = *name ? chd_dictionary_add(&file->header, name) : CHD_OK;
    }
    return status;
}

/* Counts the records above the first row, and says if the last of them can be a header. A lone
 * whole number is the sample size, unless two numbers follow it as in a triangle. */
static chd_status find_first_row(matrix_file *file, size_t *above, bool *has_header,
                                 bool *is_found) {
    chd_records *records = &file->records;
    chd_status status = CHD_OK;
    double lone = NAN;
    size_t line = 0;
    while (chd_records_sample(records, &status)) {
        size_t reach = chd_records_reach(records);
        if (!isnan(lone) && !(reach == 2 && is_first_row(file))) {
            file->n = lone;
            file->n_line = line;
            *is_found = *has_header = false;
            ++*above;
        }
        lone = NAN;
        if (!*is_found) {
            *is_found = is_first_row(file);
            *has_header = *has_header || !*is_found;
            *above += !*is_found;
            double number = chd_read_number(chd_field_text(records, 0), file->spelling.notation);
            bool may_be_n = file->n == 0 && reach == 1 && number >= CHD_MIN_SAMPLE;
            lone = *is_found && may_be_n && number == floor(number) ? number : NAN;
            line = records->line;
        }
    }
    return status;
}

/* Leaves the first row in hand. The record above it is the header, and any above that titles. */
static chd_status read_top(matrix_file *file, double n) {
    chd_records *records = &file->records;
    size_t above = 0;
    bool has_header = false, is_found = false;
    chd_status status = find_first_row(file, &above, &has_header, &is_found);
    if (!status && is_found && file->n != 0 && file->n != n) {
        return CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                        "%s, line %zu gives the sample size as %.0f, not %.0f; use --matrix %.0f, "
                        "or if that number is something else --skip-lines %zu",
                        records->lines.name, file->n_line, file->n, n, file->n, file->n_line);
    }
    has_header = has_header && !records->lines.format.has_no_header;
    chd_text *title = CHD_SHORT_TEXT;
    while (!status && !(status = chd_records_next(records)) && records->count > 0) {
        if (records->number == 1) {
            chd_records_quote(title, records);
        }
        if (is_found && records->number == above + !has_header) {
            chd_note_titles(records, title->bytes);
            status = has_header ? take_header(file) : CHD_OK;
        }
        if (is_found && records->number > above) {
            file->has_labels = file->has_corner || !is_entry(file, chd_field_text(records, 0));
            return status;
        }
    }
    return status ? status
                  : CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                             "%s does not start with a matrix of numbers, as --matrix says",
                             records->lines.name);
}

static chd_status read_row(matrix_file *file, matrix_row *row) {
    const chd_records *records = &file->records;
    row->line = records->line;
    if (file->has_labels && !(row->label = strdup(chd_field_text(records, 0)))) {
        return CHD_ERROR_MEMORY;
    }
    const matrix_row *first = file->rows;
    if (row->label && !file->has_corner && chd_could_be_number(row->label)) {
        return CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                        "%s, line %zu starts with %s, which is not a number, but line %zu with a "
                        "number; correct it, or start every row with its name",
                        records->lines.name, first->line, CHD_QUOTE(first->label), row->line);
    }
    chd_status status = CHD_OK;
    for (size_t i = file->has_labels; i < records->count && !status; i++) {
        const char *text = chd_field_text(records, i);
        double value = chd_read_number(text, file->spelling.notation);
        if (isnan(value) && !chd_is_missing_text(&file->spelling, NULL, text)) {
            return CHD_FAIL(
                file->reporter, CHD_ERROR_DATA, "%s, field %zu: cannot read %s as a number; %s",
                CHD_RECORD_PLACE(records), i + 1, CHD_QUOTE(text),
                chd_could_be_number(text)
                    ? CHD_SPELL(file->reporter, "say which mark is decimal with --decimal")
                    : "a matrix holds plain numbers, without stars or notes");
        }
        value = chd_is_missing_number(&file->spelling, NULL, value) ? NAN : value;
        status = *text ? chd_cells_add_number(&row->values, value) : CHD_OK;
    }
    return status;
}

static chd_status read_rows(matrix_file *file) {
    chd_status status = CHD_OK;
    while (!status && file->records.count > 0) {
        size_t size = file->size;
        if (size == CHD_MAX_COLUMNS) {
            return CHD_FAIL(file->reporter, CHD_ERROR_LIMIT,
                            "%s has more rows than the limit of %d for --matrix",
                            file->records.lines.name, CHD_MAX_COLUMNS);
        }
        matrix_row *rows = chd_grow_by_one(file->rows, sizeof *rows, size);
        if (!rows) {
            return CHD_ERROR_MEMORY;
        }
        file->rows = rows;
        file->rows[file->size++] = (matrix_row){0};
        status = read_row(file, &file->rows[size]);
        file->bytes +=
            chd_cells_bytes(&file->rows[size].values) + sizeof(double) * (2.0 * (double)size + 1);
        status = status ? status
                        : chd_require_table_memory(file->reporter, file->memory,
                                                   file->records.lines.name, file->bytes);
        status = status ? status : chd_records_next(&file->records);
    }
    return status;
}

/* R turns "skull length" into "skull.length" above a column, but not beside a row. */
static bool is_same_name(const char *label, const char *name) {
    for (name += *name == 'X' && *label != 'X'; *label && *name; label++, name++) {
        if (chd_lower(*label) != chd_lower(*name) && *name != '.') {
            return false;
        }
    }
    return *label == *name;
}

static chd_status find_name(const matrix_file *file, size_t j, chd_text *numbered,
                            const char **name) {
    const char *label = file->rows[j].label, *source = file->records.lines.name;
    size_t count = (size_t)file->header.count;

    if (count == 0) {
        *name = label && *label ? label : chd_text_add(numbered, "V%zu", j + 1);
        return CHD_OK;
    }
    size_t corner = label && !file->has_corner && count == file->size + 1;
    if (count != file->size + corner) {
        return CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                        "%s, line %zu has %zu names, but %zu rows follow; --matrix needs a row for "
                        "each name, with the diagonal, or --no-header if these are not names",
                        source, file->header_line, count, file->size);
    }
    *name = file->header.words[j + corner];
    if (label && *label && !chd_could_be_number(label) && !is_same_name(label, *name)) {
        return CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                        "%s, line %zu: the row is named %s but its column %s; give rows and "
                        "columns the same names in the same order",
                        source, file->rows[j].line, CHD_QUOTE(label), CHD_QUOTE(*name));
    }
    return CHD_OK;
}

/* Row i has the entries from column `first` up to, but not including, `end`. */
static void find_extent(const matrix_file *file, size_t i, size_t *first, size_t *end) {
    size_t size = file->size;
    bool is_lower = file->rows[0].values.rows == 1;
    bool is_upper = !is_lower && size > 1 && file->rows[size - 1].values.rows == 1;
    *first = is_upper ? i : 0;
    *end = is_lower ? i + 1 : size;
}

static chd_status check_shape(const matrix_file *file) {
    for (size_t i = 0, first = 0, end = 0; i < file->size; i++) {
        find_extent(file, i, &first, &end);
        size_t count = file->rows[i].values.rows;
        if (count != end - first) {
            return CHD_FAIL(file->reporter, CHD_ERROR_DATA,
                            "%s, line %zu has %zu number%s where a matrix of %zu rows has %zu; "
                            "--matrix takes a square, or a triangle with its diagonal",
                            file->records.lines.name, file->rows[i].line, count, chd_plural(count),
                            file->size, end - first);
        }
    }
    return CHD_OK;
}

static chd_status fill_table(const matrix_file *file, chd_table *table) {
    chd_status status = CHD_OK;
    for (size_t j = 0; j < file->size && !status; j++) {

        chd_cells column = {0};
        chd_text *numbered = CHD_FIXED_TEXT(32);
        const char *name = NULL;
        status = find_name(file, j, numbered, &name);
        status = status ? status : chd_table_record_line(table, j, file->rows[j].line);
        status = status ? status : chd_poll_preparation(file->reporter, j, 8 * file->size);
        for (size_t i = 0, first = 0, end = 0; i < file->size && !status; i++) {
            find_extent(file, i, &first, &end);
            status = chd_cells_add_number(
                &column, j >= first && j < end ? file->rows[i].values.values[j - first] : NAN);
        }
        status = status ? status : chd_table_add(file->reporter, table, name, &column);
        chd_cells_clear(&column);
    }
    return status;
}

chd_status chd_table_read_matrix(chd_reporter *reporter, const chd_data_settings *settings,
                                 const char *path, chd_table **table) {
    matrix_file file = {.reporter = reporter, .memory = settings->memory};
    *table = NULL;
    chd_status status = chd_records_open(&file.records, reporter, path, &settings->format);
    if (!status && !(status = chd_spelling_init(&file.spelling, settings->na, &file.records)) &&
        !(status = read_top(&file, settings->matrix_n)) && !(status = read_rows(&file)) &&
        !(status = check_shape(&file))) {
        *table = chd_table_named(file.records.lines.name, file.size);
        status = *table ? fill_table(&file, *table) : CHD_ERROR_MEMORY;
        status = status ? status
                        : chd_review_missing_codes(reporter, &file.spelling.stated,
                                                   (*table)->source, &(*table)->names);
    }
    for (size_t i = 0; i < file.size; i++) {
        chd_cells_clear(&file.rows[i].values);
        free(file.rows[i].label);
    }
    free(file.rows);
    chd_dictionary_clear(&file.header);
    chd_spelling_clear(&file.spelling);
    chd_records_close(&file.records);
    return status;
}
