#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/printing.h"
#include "report/render.h"

enum {
    ROUNDED_SIZE = 20 /* a sign, the 16 digits of 2^53, a point, and a separator */
};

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

/* The same, but that a number such as -1 is written as it is. */
static void add_label(chd_text *out, const char *label) {
    if (!chd_is_decimal(label) && isnan(chd_read_number(label, CHD_PLAIN_NOTATION))) {
        chd_csv_add_string(out, label);
    } else {
        chd_text_add_string(out, label);
    }
}

/* Digits that read back as the same number; NaN is NA. */
static void add_plain_number(chd_text *out, double number) {
    char digits[CHD_NUMBER_SIZE];
    if (number == 0 && !signbit(number)) { /* most of a matrix */
        chd_text_add_string(out, "0");
    } else if (isfinite(number)) {
        chd_text_add_string(out, chd_exact_digits(number, digits));
    } else {
        chd_text_add_string(out, isnan(number) ? "NA" : number > 0 ? "Inf" : "-Inf");
    }
}

/* Writes at most ROUNDED_SIZE bytes, and returns their end; or NULL if the number is too large.
 * Several times as fast as printf, which matters for simulated rows. */
static inline char *print_rounded(char *at, double number, int decimals) {
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    if (decimals >= (int)(sizeof scales / sizeof *scales) ||
        !(fabs(number) * scales[decimals] < 0x1p53)) {
        return NULL;
    }
    long long scaled = llrint(number * scales[decimals]);
    uint64_t rest = (uint64_t)llabs(scaled);
    *at = '-';
    at += scaled < 0;
    char *end = at + 2 + decimals, *digit = end;
    for (uint64_t bound = 10 * (uint64_t)scales[decimals]; rest >= bound; bound *= 10) {
        digit = ++end;
    }
    for (int place = 0; place < decimals; place++, rest /= 10) {
        *--digit = (char)('0' + rest % 10);
    }
    for (*--digit = '.'; digit > at; rest /= 10) {
        *--digit = (char)('0' + rest % 10);
    }
    return end;
}

static void add_number(chd_text *out, const chd_column_style *style, double number) {
    char digits[ROUNDED_SIZE];
    const char *end = NULL;
    if (!style->csv_decimals || !isfinite(number)) {
        add_plain_number(out, number);
    } else if ((end = print_rounded(digits, number, style->csv_decimals))) {
        chd_text_add_bytes(out, digits, end - digits);
    } else {
        chd_text_add(out, "%.*f", style->csv_decimals, number);
    }
}

/* A missing string leaves the cell empty, as NA could be a name; a missing label is NA. */
static void add_value(chd_text *out, const chd_array *array, size_t i) {
    const chd_column_style *style = &array->style;
    const char *string = chd_string_at(array, i);
    double number = chd_number_at(array, i);
    if (string) {
        (style->is_label ? add_label : chd_csv_add_string)(out, string);
    } else if (array->numbers || style->is_label) {
        add_number(out, style, number);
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

/* As print_rounded, for a short word of small letters, which needs no quoting. */
static char *print_word(char *at, const char *word) {
    int length = 0;
    for (; word[length] >= 'a' && word[length] <= 'z' && length < ROUNDED_SIZE - 1; length++) {
        at[length] = word[length];
    }
    return length > 0 && !word[length] ? at + length : NULL;
}

/* The cells that are quick to print are gathered, and passed on many at a time. */
void chd_csv_add_row(chd_text *out, const chd_member *table, const double *cells) {
    char held[64 * ROUNDED_SIZE], *at = held;
    for (size_t c = 0; c < table->column_count; c++) {
        const chd_column_style *style = &table->columns[c].style;
        const char *word = style->names ? style->names->words[(int)cells[c]] : NULL;
        char *end = word                  ? print_word(at, word)
                    : style->csv_decimals ? print_rounded(at, cells[c], style->csv_decimals)
                                          : NULL;
        at = end ? end : at;
        if (!end || at > held + sizeof held - ROUNDED_SIZE - 1) {
            chd_text_add_bytes(out, held, at - held);
            at = held;
        }
        if (!end && word) {
            (style->is_label ? add_label : chd_csv_add_string)(out, word);
        } else if (!end) {
            add_number(out, style, cells[c]);
        }
        *at++ = c + 1 < table->column_count ? ',' : '\n';
    }
    chd_text_add_bytes(out, held, at - held);
}

void chd_render_csv(chd_text *out, const chd_member *member) {
    chd_csv_header(out, member);
    chd_csv_rows(out, member);
}

/* The entry of a matrix, in logarithmic time. */
static double matrix_at(const chd_member *matrix, int row, int column) {
    if (row > column) {
        return matrix_at(matrix, column, row);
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
            add_plain_number(out, matrix_at(matrix, (int)r, (int)c));
        }
        chd_text_add_string(out, "\n");
    }
}
