/* Data files as tables, and as data. The path "-" is standard input. */
#ifndef CHD_DATA_READ_FILES_H
#define CHD_DATA_READ_FILES_H

#include "data/table.h"

typedef struct chd_stream chd_stream;

chd_status chd_data_of_file(chd_reporter *reporter, const chd_data_settings *settings,
                            const char *path, chd_data **data);

/* Reads a whole file of rows. If `stream` is not NULL and the settings allow it, a long file's rows
 * may be summed into a new stream. The caller frees the table and the stream, also on failure. */
chd_status chd_table_read(chd_reporter *reporter, const chd_data_settings *settings,
                          const char *path, chd_table **table, chd_stream **stream);

/* Reads a full or triangular matrix as a square table, which the caller frees likewise. */
chd_status chd_table_read_matrix(chd_reporter *reporter, const chd_data_settings *settings,
                                 const char *path, chd_table **table);

#endif
