/* Variables as users name them in edges and groups. */
#ifndef CHD_DATA_READ_NAMING_H
#define CHD_DATA_READ_NAMING_H

#include "base/dictionary.h"
#include "data/data.h"
#include "graph/edges.h"

/* Owns `names`, which has the variables' names in their order. */
typedef struct chd_naming {
    chd_reporter *reporter;
    const chd_data *data;
    chd_dictionary names;
} chd_naming;

/* Clear `names` even if this fails. */
chd_status chd_naming_init(chd_naming *naming, chd_reporter *reporter, const chd_data *data);

/* Why the data have no variable of this name though their source has such a column, or NULL. */
const char *chd_why_left_out(const chd_data *data, const char *name);

/* Each fails with a message that starts with `place`. */
chd_status chd_name_variable(const chd_naming *naming, const char *place, const char *name,
                             int *variable);
chd_status chd_name_edge(const chd_naming *naming, const char *place, const char *from,
                         const char *to, chd_edges *edges);

/* Each adds to `edges`, in any order and perhaps repeatedly. */
chd_status chd_edges_of_brackets(const chd_naming *naming, const char *place, const char *text,
                                 chd_edges *edges);
chd_status chd_edges_of_file(const chd_naming *naming, const char *path, chd_edges *edges);

#endif
