/* A file of the variables' positions in a picture. */
#include <math.h>

#include "base/number.h"
#include "data/read/naming.h"
#include "data/read/stated.h"
#include "data/read/titles.h"

typedef struct layout {
    size_t name, x, y, width;
} layout;

static double coordinate(const chd_records *records, size_t field) {
    if (field >= records->count) {
        return NAN;
    }
    const char *text = chd_field_text(records, field);
    return chd_read_number(text, (chd_notation){strchr(text, ',') ? ',' : '.', 0});
}

static chd_status read_row(const chd_naming *naming, const chd_records *records, layout columns,
                           double *positions) {
    double x = coordinate(records, columns.x), y = coordinate(records, columns.y);
    if (isnan(x) || isnan(y) || chd_records_reach(records) > columns.width ||
        columns.name >= records->count) {
        return CHD_FAIL(naming->reporter, CHD_ERROR_DATA,
                        "%s: %s is not a variable with its x and y; write a name and two numbers",
                        CHD_RECORD_PLACE(records), CHD_QUOTE_RECORD(records));
    }
    ptrdiff_t v = chd_dictionary_index(&naming->names, chd_field_text(records, columns.name));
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
    layout columns = {column, column + 1, column + 2, width};
    size_t x = chd_find_field(records, "x"), y = chd_find_field(records, "y");
    if (x < records->count && y < records->count) {
        columns.x = x + start.lacks_corner;
        columns.y = y + start.lacks_corner;
        while (columns.name == columns.x || columns.name == columns.y) {
            columns.name++;
        }
    } else if (!isnan(coordinate(records, columns.x))) { /* there is no header */
        status = read_row(naming, records, columns, positions);
    }
    while (!status && !(status = chd_records_next(records)) && records->count > 0) {
        status = read_row(naming, records, columns, positions);
    }
    return status;
}

static chd_status read_file(const chd_naming *naming, const char *path, double *positions) {
    chd_records records;
    chd_status status =
        chd_records_open_companion(&records, naming->reporter, path, naming->data->encoding);
    status = status ? status : read_rows(naming, &records, positions);
    chd_records_close(&records);
    return status;
}

chd_status chd_positions_read(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                              double *positions) {
    for (int k = 0; k < 2 * data->count; k++) {
        positions[k] = NAN;
    }
    chd_naming naming = {0};
    chd_status status = chd_naming_init(&naming, reporter, data);
    if (!status && stated.path) {
        status = read_file(&naming, stated.path, positions);
    }
    for (size_t i = 0; i < json_array_size(stated.rows) && !status; i++) {
        ptrdiff_t v = chd_dictionary_index(&naming.names, chd_stated_field(stated, i, 0));
        for (int k = 0; v >= 0 && k < 2; k++) {
            positions[2 * v + k] =
                chd_read_number(chd_stated_field(stated, i, 1 + k), CHD_PLAIN_NOTATION);
        }
    }
    chd_dictionary_clear(&naming.names);
    return status;
}
