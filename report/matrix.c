#include "report/matrix.h"

#include <stdlib.h>

#include "engine/context.h"
#include "engine/options.h"
#include "report/csv.h"

enum {
    WIDEST_WHOLE = 2000 /* variables, whose matrix fills 8 MB with zeros */
};

static double diagonal_at(const chd_sparse_matrix *matrix, int v) {
    return matrix->diagonal ? matrix->diagonal[v] : matrix->constant;
}

static int compare_entries(const void *first, const void *second) {
    const chd_matrix_entry *a = first, *b = second;
    return a->u != b->u ? a->u - b->u : a->v - b->v;
}

static double value_at(const chd_sparse_matrix *matrix, int row, int column) {
    if (row == column) {
        return diagonal_at(matrix, row);
    }
    chd_matrix_entry key = {.u = row < column ? row : column, .v = row < column ? column : row};
    const chd_matrix_entry *entry =
        bsearch(&key, matrix->entries, matrix->count, sizeof key, compare_entries);
    return entry ? entry->value : 0;
}

/* As R's write.csv lays it out: names along the top and down the side, and an empty corner. */
static void write_whole(const chd_sparse_matrix *matrix, FILE *stream) {
    const chd_data *data = matrix->data;
    chd_csv_text(stream, "");
    for (int column = 0; column < data->count; column++) {
        fputc(',', stream);
        chd_csv_text(stream, data->columns[column].name);
    }
    fputc('\n', stream);
    for (int row = 0; row < data->count && !ferror(stream); row++) {
        chd_csv_text(stream, data->columns[row].name);
        for (int column = 0; column < data->count; column++) {
            fputc(',', stream);
            chd_csv_number(stream, value_at(matrix, row, column));
        }
        fputc('\n', stream);
    }
}

static void write_entry(const chd_data *data, chd_matrix_entry entry, FILE *stream) {
    chd_csv_text(stream, data->columns[entry.u].name);
    fputc(',', stream);
    chd_csv_text(stream, data->columns[entry.v].name);
    fputc(',', stream);
    chd_csv_number(stream, entry.value);
    fputc('\n', stream);
}

/* The diagonal is listed even where it is zero, so that the file names every variable, in order. */
static void write_sparse(const chd_sparse_matrix *matrix, FILE *stream) {
    fputs("row,column,value\n", stream);
    const chd_matrix_entry *entry = matrix->entries;
    for (int u = 0; u < matrix->data->count; u++) {
        write_entry(matrix->data, (chd_matrix_entry){u, u, diagonal_at(matrix, u)}, stream);
        for (; entry < matrix->entries + matrix->count && entry->u == u; entry++) {
            write_entry(matrix->data, *entry, stream);
        }
    }
}

void chd_write_matrix(const chd_context *context, const chd_sparse_matrix *matrix, FILE *stream) {
    bool is_too_wide =
        chd_option_is(context, "sparse", "auto") && matrix->data->count > WIDEST_WHOLE;
    if (is_too_wide) {
        chd_note(&context->reporter,
                 "A matrix of over %d variables is written sparse, as row,column,value for its "
                 "upper triangle. For all of it, give --sparse off.",
                 WIDEST_WHOLE);
    }
    if (is_too_wide || chd_option_is(context, "sparse", "on")) {
        write_sparse(matrix, stream);
    } else {
        write_whole(matrix, stream);
    }
}
