#include "data/read/rows.h"

#include <math.h>
#include <stdlib.h>

#include "data/read/patterns.h"
#include "data/table.h"

static chd_status fail_for_width(const chd_rows *rows) {
    const chd_records *records = &rows->records;
    bool is_short = records->count < rows->width;
    size_t count = is_short ? records->count : chd_records_reach(records);
    const char *cure = CHD_SPELL(
        records->lines.reporter,
        !is_short ? "a field that holds the separator goes in double quotes"
        : chd_could_be_number(chd_field_text(records, count - 1))
            ? "write NA for a missing value, or use --matrix N for a triangular "
              "matrix of N observations"
            : "write NA for a missing value, or if the line is not a row name it in --skip-lines");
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

/* Words alone, as in a title, a source or a footnote. A row that was cut short has no space. */
static bool is_remark(const chd_rows *rows) {
    const chd_records *records = &rows->records;
    const char *first = chd_field_text(records, 0);
    if (strcmp(first, "```") == 0) { /* the end of a block of Markdown */
        return true;
    }
    if (records->separator != ' ') {
        return rows->width > 1 && chd_records_reach(records) == 1 && strchr(first, ' ') &&
               !chd_looks_like_date(first);
    }
    return records->count != rows->width && records->count > 1 && rows->is_after_break &&
           !chd_could_be_number(first) && !chd_could_be_number(chd_field_text(records, 1));
}

static bool has_only_words(const chd_records *records) {
    size_t i = 0;
    while (i < records->count && !chd_could_be_number(chd_field_text(records, i))) {
        i++;
    }
    return i == records->count && chd_records_reach(records) > 1;
}

static bool fits(const chd_rows *rows) {
    return rows->records.count >= rows->width && chd_records_reach(&rows->records) <= rows->width;
}

static bool starts_table(const chd_rows *rows) {
    const chd_records *records = &rows->records;
    return fits(rows)
               ? repeats_header(rows) || chd_is_heading(records, &rows->spelling, &rows->profile)
               : has_only_words(records);
}

static chd_status fail_for_second_table(const chd_rows *rows, size_t last) {
    const chd_records *records = &rows->records;
    return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                    "%s holds two tables: a second starts on line %zu, %s. Take the first with "
                    "--lines %zu-%zu, or the second with --lines %zu-",
                    records->lines.name, records->line, CHD_QUOTE_RECORD(records), rows->first_line,
                    last, records->line);
}

/* For a record that is no row, after a row that ended on line `last`. Remarks may end the file. */
static chd_status read_below_table(chd_rows *rows, size_t last) {
    chd_records *records = &rows->records;
    chd_reporter *reporter = records->lines.reporter;
    chd_text *first = CHD_SHORT_TEXT;
    chd_text_add(first, "line %zu, %s", records->line, CHD_QUOTE_RECORD(records));
    size_t line = records->line, remarks = 0;
    chd_status status = CHD_OK;
    for (; !status && records->count > 0 &&
           (is_remark(rows) || (remarks > 0 && chd_records_reach(records) == 1));
         remarks++) {
        status = chd_records_next(records);
    }
    if (status || records->count == 0) {
        chd_note(reporter, "Skipped %zu line%s of text below the table, from %s.", remarks,
                 chd_plural(remarks), first->bytes);
        return status;
    }
    if ((remarks > 0 || rows->is_after_break) && starts_table(rows)) {
        return fail_for_second_table(rows, last);
    }
    return remarks == 0
               ? fail_for_width(rows)
               : CHD_FAIL(reporter, CHD_ERROR_DATA,
                          "%s, %s, is not a row of %zu fields, but more follows it; leave it out "
                          "with --skip-lines %zu, or take the rows above it with --lines %zu-%zu",
                          records->lines.name, first->bytes, rows->width, line, rows->first_line,
                          last);
}

/* For a record of the table's width. */
static chd_status check_row(chd_rows *rows) {
    const chd_records *records = &rows->records;
    if (repeats_header(rows)) {
        return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                        "%s repeats the header; leave it out with --skip-lines %zu, or if line %zu "
                        "is a row of data use --no-header",
                        CHD_RECORD_PLACE(records), records->line, rows->first_line);
    }
    if (!rows->has_warned_of_comment && strncmp(chd_field_text(records, 0), "# ", 2) == 0) {
        rows->has_warned_of_comment = true;
        chd_warn(records->lines.reporter,
                 "Read line %zu, %s, as a row, since it has the width of one. If it is a comment, "
                 "name it and any others like it in --skip-lines.",
                 records->line, CHD_QUOTE_RECORD(records));
    }
    return CHD_OK;
}

/* The row before, or the header, ended on line `last`. Since then `comments` lines have been
 * passed over that were not empty. */
static void count_empty_rows(chd_rows *rows, size_t last, size_t comments) {
    size_t between = rows->records.line - last - 1;
    rows->spacing = between < rows->spacing ? between : rows->spacing;
    if (between - rows->spacing > comments) {
        rows->first_empty_line = rows->empty_rows ? rows->first_empty_line : last + 1;
        rows->empty_rows += between - rows->spacing - comments;
    }
}

static void note_skipped_lines(const chd_rows *rows) {
    const chd_reporter *reporter = rows->records.lines.reporter;
    if (rows->comments > 0) {
        chd_note(reporter, "Skipped %zu comment line%s among the rows.", rows->comments,
                 chd_plural(rows->comments));
    }
    if (rows->empty_rows > 0 && rows->names) {
        chd_note(reporter,
                 "Skipped %zu empty row%s, from line %zu. The outputs give an empty row no number "
                 "and no line; to keep its place, write NA in it.",
                 rows->empty_rows, chd_plural(rows->empty_rows), rows->first_empty_line);
    }
}

/* A row may have just its first cell, so one of the table's width must be set off to be more. */
static bool is_row(const chd_rows *rows) {
    return fits(rows) && !(rows->is_after_break && (is_remark(rows) || starts_table(rows)));
}

chd_status chd_rows_next(chd_rows *rows) {
    chd_records *records = &rows->records;
    size_t last = records->lines.number, passed = rows->comments + records->lines_skipped;
    for (;; rows->comments++) {
        chd_status status = rows->is_pending ? CHD_OK : chd_records_next(records);
        rows->is_pending = false;
        if (status) {
            return status;
        }
        if (records->count == 0) {
            break;
        }
        rows->is_after_break = records->line > last && records->line - last - 1 > rows->spacing;
        if (is_row(rows)) {
            if (records->line > last) {
                count_empty_rows(rows, last, rows->comments + records->lines_skipped - passed);
            }
            return check_row(rows);
        }
        if (!chd_starts_as_comment(chd_field_text(records, 0)) ||
            (fits(rows) && !is_remark(rows))) {
            if ((status = read_below_table(rows, last))) {
                return status;
            }
            break;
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
    chd_annotations_clear(&rows->annotations);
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
