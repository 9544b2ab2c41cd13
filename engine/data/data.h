/* From the options to the settings of data/. */
#ifndef CHD_ENGINE_DATA_DATA_H
#define CHD_ENGINE_DATA_DATA_H

#include "data/column_names.h"
#include "data/data.h"
#include "graph/edges.h"

typedef enum chd_data_source {
    CHD_SOURCE_FILE,
    CHD_SOURCE_TABLE,
    CHD_SOURCE_COVARIANCE
} chd_data_source;

/* Settings, with the array that their lists are in. The context owns the strings. */
typedef struct chd_data_options {
    chd_data_settings settings;
    const char **lists;
} chd_data_options;

/* Fails for options that clash, or that do not apply to the source. Whatever the
 * outcome, the caller frees `lists`. */
chd_status chd_read_data_options(chd_context *context, chd_data_source source,
                                 chd_data_options *options);

/* Fails if the context has an option for making data that these data were not made with. */
chd_status chd_check_data_options(chd_context *context, const chd_data *data);

/* chd_mark_lists for the values of the option that `among` names. */
chd_status chd_mark_option(const chd_context *context, chd_column_names among, bool *marks);

/* The edges of an option of kind CHD_OPTION_EDGES, sorted; none if it is not set. An unknown name
 * or a loop is an error. The caller clears `edges`. */
chd_status chd_stated_edges(chd_context *context, const chd_data *data, const char *option,
                            chd_edges *edges);

#endif
