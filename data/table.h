/* Named columns with their missing values, from a file or from memory, before any is chosen. */
#ifndef CHD_DATA_TABLE_H
#define CHD_DATA_TABLE_H

#include "data/cells.h"
#include "data/missing_codes.h"
#include "data/settings.h"

/* A table is let through up to this size whatever the budget, so that the job can refuse it with
 * all that it needs. The program itself takes as much. */
#define CHD_SMALL_TABLE_BYTES 16e6

/* Owns all it points to. */
struct chd_table {
    char *source; /* what to call it in messages */
    size_t rows;
    int count;
    chd_dictionary names; /* names.words[j] is the name of columns[j] */
    chd_cells *columns;
    size_t *line_runs; /* pairs of an index and its line, from which both count up; or NULL */
    size_t *breaks;    /* rising: the rows that follow an empty row or a comment */
    size_t line_run_count, break_count;
    bool is_transposed;
    bool is_declared; /* the caller chose each column, so no numbers are taken for row numbers */
    chd_dictionary annotations; /* the file's columns that were left out before transposing */
};

/* NULL if memory runs out. */
chd_table *chd_table_named(const char *source, size_t rows);

/* Adds a column, and takes over `cells` also on failure. A repeated name is an error. */
chd_status chd_table_add(chd_reporter *reporter, chd_table *table, const char *name,
                         chd_cells *cells);

/* The line in the file of each row, or if transposed of each column. They are recorded in order. */
chd_status chd_table_record_line(chd_table *table, size_t index, size_t line);
size_t chd_table_line(const chd_table *table, size_t index);

/* Notes a break before the row. Rows come in order here too. */
chd_status chd_table_record_break(chd_table *table, size_t row);
bool chd_table_breaks_at(const chd_table *table, size_t row);

/* The memory of the table, with `columns` as its own and a flag for each row. */
double chd_table_bytes(const chd_table *table, const chd_cells *columns, size_t count);

static inline bool chd_table_fits(chd_memory_budget budget, double bytes) {
    return bytes <= CHD_SMALL_TABLE_BYTES || chd_fits_memory(budget, bytes);
}

/* Fails unless a table of this size fits. */
chd_status chd_require_table_memory(chd_reporter *reporter, chd_memory_budget budget,
                                    const char *source, double bytes);

/* "FILE, line N, column 'x'". */
const char *chd_table_place(chd_text *text, const chd_table *table, int column, size_t row);
#define CHD_CELL_PLACE(table, column, row) chd_table_place(CHD_SHORT_TEXT, table, column, row)
#define CHD_FILE_PLACE(file, line, column)                                                         \
    CHD_FORMAT("%s, line %zu, column %s", file, line, CHD_QUOTE(column))

/* Whether a label of this column is a missing value, as it would be in a text file. The levels of a
 * factor were chosen, as was everything in a declared table. So was the string "NA", which R and
 * pandas make missing when they read a file. */
static inline bool chd_table_misses_label(const chd_table *table, const chd_cells *cells,
                                          const char *label) {
    return !table->is_declared && !cells->is_factor && strcmp(label, "NA") != 0 &&
           chd_is_default_missing(label);
}

static inline const char *chd_table_name(const chd_table *table, int column) {
    return table->names.words[column];
}

#endif
