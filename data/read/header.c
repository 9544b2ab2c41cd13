/* A data file down to its first row. */
#include <math.h>
#include <stdlib.h>

#include "data/limits.h"
#include "data/read/rows.h"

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
                        "columns; correct the header, or use --no-header or --separator",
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
                        "%s: %zu columns are over the limit of %d; if the variables are in rows, "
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

static chd_status skip_headings(chd_rows *rows, int stated) {
    chd_records *records = &rows->records;
    size_t count = stated ? (size_t)stated - 1 : rows->profile.headings;
    chd_status status = CHD_OK;
    for (size_t i = 0; i < count && !status && records->count > 0;) {
        status = chd_records_next(records);
        bool is_row = stated || records->count >= rows->start.width;
        i += is_row;
        if (!status && !stated) {
            chd_note(records->lines.reporter,
                     "Skipped line %zu, %s, as more of the header, since no cell is like those "
                     "below it. If it is a row, use --header-rows %zu.",
                     records->line, CHD_QUOTE_RECORD(records), i + !is_row);
        }
    }
    return status;
}

/* What can be seen only before the first record is read. */
static chd_status look_over(chd_rows *rows, const chd_data_settings *settings) {
    chd_records *records = &rows->records;
    chd_status status = chd_spelling_init(&rows->spelling, settings->na, records);
    if (status || (status = chd_find_table(records, &rows->start))) {
        return status;
    }
    if (!settings->format.is_transposed) {
        return chd_profile_table(records, &rows->spelling, &rows->start, &rows->profile);
    }
    return settings->format.has_no_header
               ? CHD_OK
               : chd_find_annotations(records, &rows->spelling, &rows->start, settings->exclude,
                                      &rows->annotations);
}

chd_status chd_rows_open(chd_rows *rows, chd_reporter *reporter, const chd_data_settings *settings,
                         const char *path) {
    *rows = (chd_rows){.spacing = SIZE_MAX};
    chd_records *records = &rows->records;
    chd_status status = chd_records_open(records, reporter, path, &settings->format);
    if (status || (status = look_over(rows, settings)) ||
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
    if (is_transposed || (status = take_names(rows, has_names)) || !has_names) {
        return status;
    }
    return skip_headings(rows, settings->format.header_rows);
}
