/* Named columns with their gaps, from a file or from memory, before any is chosen or typed. */
#ifndef CHD_DATA_TABLE_H
#define CHD_DATA_TABLE_H

#include "data/cells.h"

typedef struct chd_stream chd_stream;

/* Owns all it points to. */
struct chd_table {
    char *source; /* what to call it in messages */
    size_t rows;
    int count, capacity;
    chd_dictionary names; /* names.words[j] is the name of columns[j] */
    chd_cells *columns;
    size_t *lines;  /* in the file, of each row or if transposed of each column; or NULL */
    size_t *breaks; /* rising: the rows that follow an empty row or a comment */
    size_t break_count;
    bool is_transposed;
    chd_stream *stream; /* the sums of a streamed file, whose columns are abridged; or NULL */
};

/* NULL if memory runs out. */
chd_table *chd_table_named(const char *source, size_t rows);

/* Adds a column, and takes over `cells` also on failure. A repeated name is an error. */
chd_status chd_table_add(chd_context *context, chd_table *table, const char *name,
                         chd_cells *cells);

/* Sets table->lines[index], where the indices come in order. */
chd_status chd_table_record_line(chd_table *table, size_t index, size_t line);

/* Notes a break before the row. Rows come in order here too. */
chd_status chd_table_record_break(chd_table *table, size_t row);
bool chd_table_breaks_at(const chd_table *table, size_t row);

/* For cells with the table's rows, what chd_timeline_fault gives. */
size_t chd_fault_in_dates(const chd_table *table, const chd_cells *cells, chd_snippet *fault);

/* A copy of a table from memory in which the codes of --na are gaps. The caller frees what this
 * and the next two make, also on failure. */
chd_status chd_table_copy(chd_context *context, const chd_table *table, chd_table **copy);

/* Each reads a whole file: rows of data, or a full or triangular matrix as a square table. */
chd_status chd_table_read(chd_context *context, const char *path, bool may_stream,
                          chd_table **table);
chd_status chd_table_read_matrix(chd_context *context, const char *path, chd_table **table);

/* "FILE, line N, column 'x'". */
chd_snippet chd_table_place(const chd_table *table, int column, size_t row);
chd_snippet chd_place_in_file(const char *file, size_t line, const char *column);

static inline const char *chd_table_name(const chd_table *table, int column) {
    return table->names.words[column];
}

#endif
