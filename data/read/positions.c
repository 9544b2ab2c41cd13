/* A file of the variables' positions in a picture. */
#include <math.h>

#include "base/number.h"
#include "data/read/naming.h"
#include "data/read/stated.h"
#include "data/read/titles.h"

static double coordinate(const chd_records *records, size_t field) {
    if (field >= records->count) {
        return NAN;
    }
    const char *text = chd_field_text(records, field);
    return chd_read_number(text, (chd_notation){strchr(text, ',') ? ',' : '.', 0});
}

static chd_status read_row(const chd_naming *naming, const chd_records *records, size_t column,
                           size_t width, double *positions) {
    double x = coordinate(records, column + 1), y = coordinate(records, column + 2);
    if (isnan(x) || isnan(y) || chd_records_reach(records) > width) {
        return CHD_FAIL(naming->reporter, CHD_ERROR_DATA,
                        "%s: %s is not a variable with its x and y; write a name and two numbers",
                        CHD_RECORD_PLACE(records), CHD_QUOTE_RECORD(records));
    }
    ptrdiff_t v = chd_dictionary_index(&naming->names, chd_field_text(records, column));
    if (v >= 0) {
        positions[2 * v] = x;
        positions[2 * v + 1] = y;
    }
    return CHD_OK;
}

static chd_status read_rows(const chd_naming *naming, chd_records *records, double *positions) {
    chd_table_start start;
    chd_status status = chd_find_table(records, &start);
    if (status || (status = chd_skip_titles(records, &start))) {
        return status;
    }
    size_t width = records->count + start.lacks_corner;
    size_t column = width > 3 && (start.lacks_corner || records->fields[0].length == 0);
    if (!isnan(coordinate(records, column + 1))) { /* there is no header */
        status = read_row(naming, records, column, width, positions);
    }
    while (!status && !(status = chd_records_next(records)) && records->count > 0) {
        status = read_row(naming, records, column, width, positions);
    }
    return status;
}

chd_status chd_positions_read(chd_reporter *reporter, const chd_data *data, const char *path,
                              double *positions) {
    for (int k = 0; k < 2 * data->count; k++) {
        positions[k] = NAN;
    }
    chd_records records;
    chd_naming naming = {0};
    chd_status status = chd_records_open_companion(&records, reporter, path, data->encoding);
    if (!status && !(status = chd_naming_init(&naming, reporter, data))) {
        status = read_rows(&naming, &records, positions);
    }
    chd_dictionary_clear(&naming.names);
    chd_records_close(&records);
    return status;
}
