/* Options are rows of tables, one table per topic, which give the help, the default and the range.
 * chd_set checks a value against its row, so whoever reads an option finds it valid. */
#ifndef CHD_ENGINE_OPTIONS_H
#define CHD_ENGINE_OPTIONS_H

#include <jansson.h>

#include "chordata.h"
#include "data/read/stated.h"

typedef enum chd_option_kind {
    CHD_OPTION_SWITCH,
    CHD_OPTION_WHOLE,  /* a whole number from `min` to `max` */
    CHD_OPTION_NUMBER, /* a number from `min` to `max` */
    CHD_OPTION_SIZE,   /* bytes, from `min` to `max`; see chd_parse_size */
    CHD_OPTION_CHOICE, /* one of the words of `argument`, which are separated by | */
    CHD_OPTION_TEXT,
    CHD_OPTION_REPEATED, /* text that may be given several times */
    CHD_OPTION_EDGES     /* a path or bracket form, or pairs from chd_add_edge */
} chd_option_kind;

typedef struct chd_option {
    const char *name;
    chd_option_kind kind;
    const char *argument;
    const char *fallback; /* the default, or NULL */
    const char *help;
    double min, max;
} chd_option;

typedef struct chd_option_group {
    const char *name;
    const chd_option *options;
    size_t count;
} chd_option_group;

enum {
    CHD_MAX_OPTIONS = 256,
    CHD_DEFAULT_TOP = 10 /* the default of "top" for sample and regress, in place of the table's */
};

#define CHD_COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* For the functions that describe: an entry of an array that is indexed by chd_field. */
#define CHD_FIELD_OF(fields, field)                                                                \
    ((size_t)(field) < CHD_COUNT_OF(fields) ? (fields)[field] : NULL)

extern const chd_option_group chd_run_options, chd_file_options, chd_column_options,
    chd_adjust_options, chd_regress_options, chd_score_options, chd_constraint_options,
    chd_factor_options, chd_search_options, chd_bootstrap_options, chd_validation_options,
    chd_sample_options, chd_stated_graph_options, chd_cluster_options, chd_monte_carlo_options,
    chd_picture_options, chd_simulate_options, chd_predictive_options, chd_predict_options,
    chd_stream_options, chd_checkpoint_options, chd_memory_options, chd_matrix_options,
    chd_compare_options;

/* NULL if there is none. */
const chd_option *chd_find_option(const char *name);

/* Whether the word is in a list, which may be NULL, of words with spaces or bars between. */
bool chd_is_listed(const char *list, const char *word);

/* Whether option number `index` is in a list of options and groups. "*" is all of them, "!name"
 * leaves one out, and "--name" is an option that has the name of its group. */
bool chd_option_is_listed(const char *list, size_t index);

/* Reading an option that no table has is a fault in the caller. */

/* Whether the user set it; for a switch, whether it is on. */
bool chd_option_given(const chd_context *context, const char *name);

/* The value, or else the default, or else NULL or NaN. The context owns the text. */
const char *chd_option_text(const chd_context *context, const char *name);
double chd_option_number(const chd_context *context, const char *name);
bool chd_option_is(const chd_context *context, const char *name, const char *word);

/* The value that the user set, or else the caller's own default. */
double chd_option_or(const chd_context *context, const char *name, double fallback);

/* Value `index` of a repeated option; NULL past the last. */
const char *chd_option_item(const chd_context *context, const char *name, size_t index);

/* Pair `index` from chd_add_edge; false past the last. */
bool chd_option_edge(const chd_context *context, const char *name, size_t index, const char **from,
                     const char **to);

/* The path of a file about the variables, or the rows from chd_add_entry or chd_add_position. */
chd_stated chd_option_stated(const chd_context *context, const char *name);

/* The option "threads", or else the number of cores that this process may use. */
int chd_option_threads(const chd_context *context);

/* A new object of the options that the user set, less those of a checkpoint; NULL if memory runs
 * out. */
json_t *chd_options_json(const chd_context *context);

/* Reads the whole of `text` as a finite number with a decimal point, in any locale. */
bool chd_parse_option_number(const char *text, double *number);

/* Whether "decomposable" is given, or anything that has a meaning only for such graphs. */
bool chd_is_decomposable_only(const chd_context *context);

#endif
