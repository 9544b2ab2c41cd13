#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/printing.h"
#include "report/render.h"

static bool needs_apostrophe(const char *string) {
    string += strspn(string, "'");
    return *string && strchr("=+-@\t\r", *string);
}

/* Other separators than ours are quoted too, so that no reader takes them for the file's own. */
static bool needs_quotes(const char *string) {
    size_t length = strlen(string);
    return length == 0 || strpbrk(string, ",;\t\"\r\n") || string[0] == ' ' ||
           string[length - 1] == ' ';
}

void chd_csv_add_string(chd_text *out, const char *string) {
    const char *quote = needs_quotes(string) ? "\"" : "";
    chd_text_add_string(out, quote);
    chd_text_add_string(out, needs_apostrophe(string) ? "'" : "");
    for (const char *next = NULL; (next = strchr(string, '"')); string = next + 1) {
        chd_text_add_bytes(out, string, next - string);
        chd_text_add_string(out, "\"\"");
    }
    chd_text_add_string(out, string);
    chd_text_add_string(out, quote);
}

void chd_csv_add_label(chd_text *out, const char *label) {
    if (isnan(chd_read_number(label, CHD_PLAIN_NOTATION))) {
        chd_csv_add_string(out, label);
    } else {
        chd_text_add_string(out, label);
    }
}

void chd_csv_add_number(chd_text *out, double number) {
    char digits[CHD_NUMBER_SIZE];
    if (number == 0 && !signbit(number)) { /* most of a matrix */
        chd_text_add_string(out, "0");
    } else if (isfinite(number)) {
        chd_text_add_string(out, chd_exact_digits(number, digits));
    } else {
        chd_text_add_string(out, isnan(number) ? "NA" : number > 0 ? "Inf" : "-Inf");
    }
}

/* Several times as fast as printf, which matters for simulated rows. */
static void add_rounded(chd_text *out, double number, int decimals) {
    double scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    if (fabs(number) * scale >= 0x1p53) {
        chd_text_add(out, "%.*f", decimals, number);
        return;
    }
    long long scaled = llrint(number * scale), rest = scaled < 0 ? -scaled : scaled;
    char digits[CHD_NUMBER_SIZE], *end = digits + sizeof digits, *first = end;
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals) {
            *--first = '.';
        }
        *--first = (char)('0' + rest % 10);
    }
    if (scaled < 0) {
        *--first = '-';
    }
    chd_text_add_bytes(out, first, end - first);
}

/* A missing string leaves the cell empty, as NA could be a name; a missing label is NA. */
static void add_value(chd_text *out, const chd_array *array, size_t i) {
    const chd_column_style *style = &array->style;
    const char *string = chd_string_at(array, i);
    double number = chd_number_at(array, i);
    if (string) {
        (style->is_label ? chd_csv_add_label : chd_csv_add_string)(out, string);
    } else if (style->csv_decimals && isfinite(number)) {
        add_rounded(out, number, style->csv_decimals);
    } else if (array->numbers || style->is_label) {
        chd_csv_add_number(out, number);
    }
}

/* A list is one cell, which holds a line of CSV. */
static void add_list(chd_text *out, const chd_array *array, size_t row) {
    chd_text line = {0};
    for (size_t i = array->starts[row]; i < array->starts[row + 1]; i++) {
        chd_text_add_string(&line, i > array->starts[row] ? "," : "");
        add_value(&line, array, i);
    }
    chd_csv_add_string(out, chd_text_add_string(&line, ""));
    int error = chd_text_close(&line);
    out->error = out->error ? out->error : error;
}

/* Row SIZE_MAX is the header. */
static void add_row(chd_text *out, const chd_member *member, size_t row) {
    const char *separator = "";
    for (size_t c = 0; c < member->column_count; c++) {
        const chd_array *array = &member->columns[c];
        if (!array->style.name || array->style.not_in_csv) {
            continue;
        }
        chd_text_add_string(out, separator);
        separator = ",";
        if (row == SIZE_MAX) {
            chd_csv_add_string(out, array->style.name);
        } else {
            (array->starts ? add_list : add_value)(out, array, row);
        }
    }
    chd_text_add_string(out, "\n");
}

void chd_csv_header(chd_text *out, const chd_member *member) {
    add_row(out, member, SIZE_MAX);
}

void chd_csv_rows(chd_text *out, const chd_member *member) {
    for (size_t row = 0; row < chd_row_count(member) && !out->error; row++) {
        add_row(out, member, row);
    }
}

void chd_render_csv(chd_text *out, const chd_member *member) {
    chd_csv_header(out, member);
    chd_csv_rows(out, member);
}

double chd_matrix_at(const chd_member *matrix, int row, int column) {
    if (matrix->is_symmetric && row > column) {
        return chd_matrix_at(matrix, column, row);
    }
    const int *rows = matrix->columns[0].indices, *columns = matrix->columns[1].indices;
    for (size_t low = 0, high = chd_row_count(matrix); low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = rows[middle] != row ? rows[middle] - row : columns[middle] - column;
        if (order == 0) {
            return matrix->columns[2].numbers[middle];
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return 0;
}

void chd_render_matrix_csv(chd_text *out, const chd_member *matrix) {
    const chd_names *rows = matrix->columns[0].style.names;
    const chd_names *columns = matrix->columns[1].style.names;
    chd_csv_add_string(out, "");
    for (size_t c = 0; c < columns->count; c++) {
        chd_text_add_string(out, ",");
        chd_csv_add_string(out, columns->words[c]);
    }
    chd_text_add_string(out, "\n");
    for (size_t r = 0; r < rows->count && !out->error; r++) {
        chd_csv_add_string(out, rows->words[r]);
        for (size_t c = 0; c < columns->count; c++) {
            chd_text_add_string(out, ",");
            chd_csv_add_number(out, chd_matrix_at(matrix, (int)r, (int)c));
        }
        chd_text_add_string(out, "\n");
    }
}
