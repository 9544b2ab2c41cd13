#include "data/read/rows.h"

#include <math.h>
#include <stdlib.h>

#include "data/limits.h"
#include "data/table.h"

/* Years, wavelengths and gene numbers are names too, so a header of numbers is refused only where
 * more speaks against it. */
static chd_status check_header_is_no_row(const chd_rows *rows) {
    const chd_records *records = &rows->records;
    size_t numbers = 0, reach = chd_records_reach(records);
    bool has_fraction = false, rises = true;
    double previous = -INFINITY;
    for (size_t i = 0; i < reach; i++) {
        double number = chd_read_number(chd_field_text(records, i), rows->spelling.notation);
        if (!isnan(number)) {
            numbers++;
            has_fraction = has_fraction || number != floor(number);
            rises = rises && number > previous;
            previous = number;
        }
    }
    chd_reporter *reporter = records->lines.reporter;
    if (2 * numbers < reach) {
        return CHD_OK;
    }
    if (!rises && *rows->start.last_title) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: found numbers where the names should be, and %s, does not name %zu "
                        "columns; mend the header, or use --no-header or --separator",
                        CHD_RECORD_PLACE(records), rows->start.last_title, reach);
    }
    if (!rises && has_fraction) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: found numbers where the names should be, %s; if the file has no "
                        "header use --no-header, and if its variables are in rows --transpose",
                        CHD_RECORD_PLACE(records), CHD_QUOTE_RECORD(records));
    }
    chd_warn(reporter,
             "Took the numbers on line %zu, %s, for the columns' names. If the file has no header, "
             "use --no-header.",
             records->line, CHD_QUOTE_RECORD(records));
    return CHD_OK;
}

static chd_status take_names(chd_rows *rows, bool has_header) {
    const chd_records *records = &rows->records;
    if (rows->width > CHD_MAX_COLUMNS) {
        return CHD_FAIL(records->lines.reporter, CHD_ERROR_LIMIT,
                        "%s: %zu columns are past the limit of %d; if the variables are in rows, "
                        "use --transpose",
                        CHD_RECORD_PLACE(records), rows->width, CHD_MAX_COLUMNS);
    }
    if (!(rows->names = calloc(rows->width, sizeof *rows->names))) {
        return CHD_ERROR_MEMORY;
    }
    size_t corner = rows->start.lacks_corner;
    for (size_t j = 0; j < rows->width; j++) {
        const char *name = j < corner ? "" : chd_field_text(records, j - corner);
        if (j == 0 && strncmp(name, "# ", 2) == 0) { /* as NumPy writes a header */
            name += 2;
        }
        if (!(rows->names[j] = strdup(has_header ? name : CHD_FORMAT("V%zu", j + 1)))) {
            return CHD_ERROR_MEMORY;
        }
    }
    return has_header ? check_header_is_no_row(rows) : CHD_OK;
}

chd_status chd_rows_open(chd_rows *rows, chd_reporter *reporter, const chd_data_settings *settings,
                         const char *path) {
    *rows = (chd_rows){.spacing = SIZE_MAX};
    chd_records *records = &rows->records;
    chd_status status = chd_records_open(records, reporter, path, &settings->format);
    if (status || (status = chd_spelling_init(&rows->spelling, settings->na, records)) ||
        (status = chd_skip_titles(records, &rows->start))) {
        return status;
    }
    bool has_names = !settings->format.has_no_header;
    bool is_transposed = settings->format.is_transposed;
    bool lacks_corner = rows->start.lacks_corner = rows->start.lacks_corner && has_names;
    rows->first_line = records->line;
    rows->is_pending = is_transposed ? !lacks_corner : !has_names;
    rows->width = (rows->is_pending ? records->count : chd_records_reach(records)) + lacks_corner;
    if (is_transposed && lacks_corner) {
        chd_note(reporter, "Took line %zu for the names of the observations.", records->line);
    }
    return is_transposed ? CHD_OK : take_names(rows, has_names);
}

static chd_status fail_for_width(const chd_rows *rows) {
    const chd_records *records = &rows->records;
    bool is_short = records->count < rows->width;
    size_t count = is_short ? records->count : chd_records_reach(records);
    const char *cure =
        CHD_SPELL(records->lines.reporter,
                  !is_short ? "a field that holds the separator goes in double quotes"
                  : chd_could_be_number(chd_field_text(records, count - 1))
                      ? "write NA for a missing value, or use --matrix N for a triangular "
                        "matrix of N observations"
                      : "write NA for a missing value, or delete the line if it is no row");
    return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                    "%s: %s has %zu field%s, but the table that starts on line %zu has %zu; %s",
                    CHD_RECORD_PLACE(records), CHD_QUOTE_RECORD(records), count, chd_plural(count),
                    rows->first_line, rows->width, cure);
}

static bool repeats_header(const chd_rows *rows) {
    size_t same = 0;
    while (rows->names && same < rows->width &&
           strcmp(rows->names[same], chd_field_text(&rows->records, same)) == 0) {
        same++;
    }
    return same > 1 && same == rows->width;
}

/* For a record of the table's width. */
static chd_status check_row(chd_rows *rows) {
    const chd_records *records = &rows->records;
    if (repeats_header(rows)) {
        return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                        "%s repeats the header; delete it, or if line %zu is a row of data use "
                        "--no-header",
                        CHD_RECORD_PLACE(records), rows->first_line);
    }
    if (!rows->has_warned_of_comment && strncmp(chd_field_text(records, 0), "# ", 2) == 0) {
        rows->has_warned_of_comment = true;
        chd_warn(records->lines.reporter,
                 "Read line %zu, %s, as a row, since it has the width of one. If it is a comment, "
                 "delete it and any others like it.",
                 records->line, CHD_QUOTE_RECORD(records));
    }
    return CHD_OK;
}

/* The row before, or the header, ended on line `last`, and `comments` have come since. */
static void look_for_break(chd_rows *rows, size_t last, size_t comments) {
    size_t between = rows->records.line - last - 1;
    rows->is_after_break = between > rows->spacing;
    rows->spacing = between < rows->spacing ? between : rows->spacing;
    if (between - rows->spacing > comments) {
        rows->first_empty_line = rows->empty_rows ? rows->first_empty_line : last + 1;
        rows->empty_rows += between - rows->spacing - comments;
    }
}

static void note_skipped_lines(const chd_rows *rows) {
    const chd_reporter *reporter = rows->records.lines.reporter;
    if (rows->comments > 0) {
        chd_note(reporter, "Skipped %zu comment line%s, starting with #, among the rows.",
                 rows->comments, chd_plural(rows->comments));
    }
    if (rows->empty_rows > 0 && rows->names) {
        chd_note(reporter,
                 "Skipped %zu empty row%s, from line %zu. The outputs give an empty row no number "
                 "and no line; to keep its place, write NA in it.",
                 rows->empty_rows, chd_plural(rows->empty_rows), rows->first_empty_line);
    }
}

chd_status chd_rows_next(chd_rows *rows) {
    chd_records *records = &rows->records;
    size_t last = records->lines.number, comments = rows->comments;
    for (;; rows->comments++) {
        chd_status status = rows->is_pending ? CHD_OK : chd_records_next(records);
        rows->is_pending = false;
        if (status) {
            return status;
        }
        if (records->count == 0) {
            break;
        }
        if (records->count >= rows->width && chd_records_reach(records) <= rows->width) {
            if (records->line > last) {
                look_for_break(rows, last, rows->comments - comments);
            }
            return check_row(rows);
        }
        if (*chd_field_text(records, 0) != '#') {
            return fail_for_width(rows);
        }
    }
    note_skipped_lines(rows);
    return CHD_OK;
}

void chd_rows_close(chd_rows *rows) {
    for (size_t j = 0; rows->names && j < rows->width; j++) {
        free(rows->names[j]);
    }
    free(rows->names);
    chd_spelling_clear(&rows->spelling);
    chd_records_close(&rows->records);
}

chd_status chd_check_room(chd_rows *rows, chd_memory_budget memory, double bytes, size_t held) {
    if (chd_table_fits(memory, bytes)) {
        return CHD_OK;
    }
    const chd_lines *lines = &rows->records.lines;
    chd_status status = CHD_OK;
    double all = (double)held;
    /* A pipe may never end. */
    while (!isnan(lines->input.size) && !(status = chd_rows_next(rows)) &&
           rows->records.count > 0) {
        all++;
    }
    return status ? status
                  : chd_require_table_memory(lines->reporter, memory, lines->name,
                                             bytes * (all / (double)held));
}
