/* Columns as options name them. */
#ifndef CHD_DATA_COLUMN_NAMES_H
#define CHD_DATA_COLUMN_NAMES_H

#include "base/dictionary.h"
#include "data/settings.h"

/* An option, and the columns of `source` that it may name. It borrows everything. */
typedef struct chd_column_names {
    chd_reporter *reporter;
    const char *option, *source;
    const chd_dictionary *names;
} chd_column_names;

chd_status chd_find_column(chd_column_names among, const char *name, int *column);

/* Each sets marks[j] for the columns named. The first `length` bytes of `list`, like each of the
 * `lists`, are one whole name, or else names between commas. */
chd_status chd_mark_list(chd_column_names among, const char *list, size_t length, bool *marks);
chd_status chd_mark_lists(chd_column_names among, chd_strings lists, bool *marks);

/* Cuts the first name, less the spaces round it, from a list; `rest` is NULL after the last. */
char *chd_next_name(char **rest);

#endif
