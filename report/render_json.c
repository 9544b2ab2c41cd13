#include <math.h>
#include <string.h>

#include "report/render.h"

void chd_json_add_string(chd_text *out, const char *string) {
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    chd_text_add_string(out, "\"");
    for (; *string; string++) {
        const char *found = strchr(special, *string);
        if (found) {
            chd_text_add(out, "\\%c", letters[found - special]);
        } else if ((unsigned char)*string < 0x20) {
            chd_text_add(out, "\\u%04X", (unsigned)*string);
        } else {
            chd_text_add_bytes(out, string, 1);
        }
    }
    chd_text_add_string(out, "\"");
}

static void add_value(chd_text *out, const chd_array *array, size_t i) {
    const char *string = chd_string_at(array, i);
    double number = chd_number_at(array, i);
    if (string) {
        chd_json_add_string(out, string);
    } else if (!isfinite(number)) {
        chd_text_add_string(out, "null");
    } else if (array->style.type == CHD_ARRAY_TRUTH) {
        chd_text_add_string(out, number != 0 ? "true" : "false");
    } else {
        chd_text_add(out, "%.17g", number == 0 ? 0 : number);
    }
}

/* A list of `count` values, or of rows of `width` of them. */
static void add_values(chd_text *out, const chd_array *array, size_t first, size_t count,
                       size_t width) {
    chd_text_add_string(out, "[");
    for (size_t i = 0; i < count; i += width ? width : 1) {
        chd_text_add_string(out, i ? ", " : "");
        if (width) {
            add_values(out, array, first + i, width, 0);
        } else {
            add_value(out, array, first + i);
        }
    }
    chd_text_add_string(out, "]");
}

static void add_cell(chd_text *out, const chd_array *array, size_t row) {
    if (array->starts) {
        add_values(out, array, array->starts[row], array->starts[row + 1] - array->starts[row],
                   array->style.width);
    } else {
        add_value(out, array, row);
    }
}

static void add_object(chd_text *out, const chd_member *table, size_t row) {
    const char *separator = "";
    chd_text_add_string(out, "{");
    for (size_t c = 0; c < table->column_count; c++) {
        const chd_array *array = &table->columns[c];
        if (array->style.name && !array->style.not_in_json &&
            !(array->style.omits_missing && chd_is_missing_at(array, row))) {
            chd_text_add_string(out, separator);
            chd_json_add_string(out, array->style.name);
            chd_text_add_string(out, ": ");
            add_cell(out, array, row);
            separator = ", ";
        }
    }
    chd_text_add_string(out, "}");
}

static void add_lines(chd_text *out, const chd_member *member) {
    size_t rows = chd_row_count(member);
    for (size_t row = 0; row < rows && !out->error; row++) {
        chd_text_add_string(out, row ? ",\n    " : "[\n    ");
        if (member->style.kind == CHD_MEMBER_LIST) {
            add_cell(out, member->columns, row);
        } else {
            add_object(out, member, row);
        }
    }
    chd_text_add_string(out, rows ? "\n  ]" : "[]");
}

static void add_member(chd_text *out, const chd_member *member) {
    chd_member_kind kind = member->style.kind;
    if (kind == CHD_MEMBER_SCALAR) {
        add_value(out, member->columns, 0);
    } else if (kind == CHD_MEMBER_RECORD && member->column_count && !chd_row_count(member)) {
        chd_text_add_string(out, "null");
    } else if (kind == CHD_MEMBER_RECORD) {
        add_object(out, member, 0);
    } else if (kind == CHD_MEMBER_LIST && !member->columns->starts) {
        add_values(out, member->columns, 0, member->columns->count, 0);
    } else {
        add_lines(out, member);
    }
}

void chd_render_json(chd_text *out, const chd_report *report) {
    const char *separator = "\n  ";
    chd_text_add_string(out, "{");
    for (size_t m = 0; m < report->count; m++) {
        const chd_member *member = report->members[m];
        if (!member->style.not_in_json) {
            chd_text_add_string(out, separator);
            chd_json_add_string(out, member->style.name);
            chd_text_add_string(out, ": ");
            add_member(out, member);
            separator = ",\n  ";
        }
    }
    chd_text_add_string(out, "\n}\n");
}
