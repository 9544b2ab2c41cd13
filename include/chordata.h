/* chordata: learning undirected graphical models from data.
 *
 * A program makes a context, sets options on it by name, makes data from a file or from memory,
 * runs a job, and reads or writes the result. Every function that can fail returns a status and
 * leaves a message in the context; its out-parameter is then NULL.
 *
 * Whoever calls a _new, a _read or a job owns the handle and gives it to the matching _free, which
 * accepts NULL. Strings are UTF-8 and are copied on the way in. Strings handed out belong to the
 * handle they came from. A context serves one thread at a time; data and results never change, so
 * threads may share them.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef CHORDATA_H
#define CHORDATA_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHD_VERSION "2.0.0"
#define CHD_API __attribute__((visibility("default")))

typedef enum chd_status {
    CHD_OK = 0,
    CHD_ERROR_OPTION = 1,   /* an unknown option, a bad value, or one that does not apply */
    CHD_ERROR_DATA = 2,     /* a file or a table that cannot be used as it is */
    CHD_ERROR_GRAPH = 3,    /* stated edges that are not chordal, or contradict each other */
    CHD_ERROR_LIMIT = 4,    /* a problem past a documented limit */
    CHD_ERROR_IO = 5,       /* a file that cannot be read or written, or a program that failed */
    CHD_ERROR_MEMORY = 6,   /* an allocation failed */
    CHD_ERROR_CANCELLED = 7 /* the progress callback stopped a job before it had any result */
} chd_status;

/* The version of the library in use, which may be newer than CHD_VERSION. */
CHD_API const char *chd_version(void);

/* ---- Contexts: options, callbacks and the last error ---- */

typedef struct chd_context chd_context;

/* Returns NULL if memory runs out. */
CHD_API chd_context *chd_context_new(void);
CHD_API void chd_context_free(chd_context *context);

/* What the last failure was, where, and how to cure it. */
CHD_API const char *chd_message(const chd_context *context);

/* Sets an option by the name it has on the command line, less the dashes. A switch takes "true" or
 * "false". A repeatable option gains one more value. NULL restores the default. */
CHD_API chd_status chd_set(chd_context *context, const char *name, const char *value);

/* Adds one edge to an option that holds edges: "graph", "start", "require" or "forbid". */
CHD_API chd_status chd_add_edge(chd_context *context, const char *name, const char *from,
                                const char *to);

/* In place of a file: adds one variable's group to the option "groups" or its label to "labels",
 * or its place in a picture, in points, to "layout-from". */
CHD_API chd_status chd_add_entry(chd_context *context, const char *name, const char *variable,
                                 const char *text);
CHD_API chd_status chd_add_position(chd_context *context, const char *variable, double x, double y);

/* How messages write an option: --max-clique 3, which is the default, or max_clique=3. */
typedef enum chd_spelling_style {
    CHD_SPELLING_SHELL = 0,
    CHD_SPELLING_PYTHON = 1,
    CHD_SPELLING_R = 2
} chd_spelling_style;
CHD_API void chd_set_spelling(chd_context *context, chd_spelling_style style);

/* Receives each note and warning, such as a column left out, as one paragraph of text. */
typedef void chd_note_callback(void *user, bool is_warning, const char *text);
CHD_API void chd_on_note(chd_context *context, chd_note_callback *callback, void *user);

/* Called often during long work, on the thread that started it. `done` runs from 0 to 1 within a
 * stage. `done` and `best_score` are NaN where unknown. Returning false stops the work: a search
 * then succeeds with the best graph so far. */
typedef bool chd_progress_callback(void *user, const char *stage, double done, double best_score);
CHD_API void chd_on_progress(chd_context *context, chd_progress_callback *callback, void *user);

/* Spreads the chains and resamples of chd_learn and chd_sample over `ranks` processes, of which
 * this is number `rank`. All must run the same job on the same data with the same options; rank 0's
 * result is then the one that a single process would get. The callback does what MPI_Allgather
 * does: each process gives `size` bytes, and gets those of all, in order of rank. It runs on the
 * thread that started the job. Once the job has failed in one process, it should return false in
 * the others, which otherwise wait for ever. */
typedef bool chd_gather_callback(void *user, const void *own, size_t size, void *all);
CHD_API void chd_on_gather(chd_context *context, int rank, int ranks, chd_gather_callback *callback,
                           void *user);

/* ---- What there is to choose from ---- */

typedef enum chd_field {
    CHD_FIELD_NAME = 0,
    CHD_FIELD_HELP = 1,
    CHD_FIELD_GROUP = 2,    /* what it belongs to: an option's topic, a setting's strategy */
    CHD_FIELD_ARGUMENT = 3, /* such as "N" or "drop|level"; NULL for a switch */
    CHD_FIELD_DEFAULT = 4,  /* NULL where the default follows from the problem */
    CHD_FIELD_REPEATS = 5,  /* not NULL for an option that may be given several times */
    CHD_FIELD_KIND = 6, /* of an option: switch, whole, number, size, choice, text, list or edges */
    CHD_FIELD_EXAMPLE = 7, /* of a job: arguments for its command */
    CHD_FIELD_SHARED = 8   /* not NULL for a job that chd_on_gather spreads over processes */
} chd_field;

/* Each returns one field of entry `index`, or NULL past the last entry. Settings are what the
 * option "set" accepts as NAME=VALUE. */
CHD_API const char *chd_describe_option(size_t index, chd_field field);
CHD_API const char *chd_describe_strategy(size_t index, chd_field field);
CHD_API const char *chd_describe_setting(size_t index, chd_field field);

/* A job's KIND is what it runs on: "nothing", "data", "model" or "model and rows". Its GROUP is its
 * command; the first job of a command has that command's ARGUMENT and EXAMPLE. */
CHD_API const char *chd_describe_job(size_t index, chd_field field);

/* The options that a job takes, in its own words, and its outputs. An output's KIND is "text",
 * "table", "matrix", "picture" or "stream". A stream is written while the job runs, to the path in
 * the option of the same name. DEFAULT is not NULL for the output to show unasked. */
CHD_API const char *chd_describe_job_option(const char *job, size_t index, chd_field field);
CHD_API const char *chd_describe_job_output(const char *job, size_t index, chd_field field);

/* ---- Data ---- */

/* Columns from memory, as they are before any option has been applied to them. */
typedef struct chd_table chd_table;

CHD_API chd_status chd_table_new(chd_context *context, size_t rows, chd_table **table);
CHD_API void chd_table_free(chd_table *table);

/* Says that the table holds the whole of a file. Messages and results then call it by that name,
 * row numbers and dates are left out, and a column of two labels may be modelled as binary. A label
 * such as "?" is a missing value, as in a file; "NA" and a factor's levels stay, with a warning. */
CHD_API chd_status chd_table_set_source(chd_context *context, chd_table *table, const char *source);

/* Each copies one value per row. NaN and NULL are missing values. Numbers are continuous and labels
 * discrete, unless their values show them to be binary, ratings or codes (docs/methods/data.md). */
CHD_API chd_status chd_table_add_numbers(chd_context *context, chd_table *table, const char *name,
                                         const double *values);
CHD_API chd_status chd_table_add_labels(chd_context *context, chd_table *table, const char *name,
                                        const char *const *labels);

/* A discrete column whose levels keep this order. Each code is an index of `levels`, or negative
 * for a missing value. `is_ordered` says that the levels are a scale: the column is then
 * ordinal, or binary if it has two, as a logical one does. */
CHD_API chd_status chd_table_add_factor(chd_context *context, chd_table *table, const char *name,
                                        const int *codes, const char *const *levels,
                                        size_t level_count, bool is_ordered);

/* Variables ready to be modelled: chosen, typed and cleaned by the context's options. */
typedef struct chd_data chd_data;

/* The path "-" is standard input. */
CHD_API chd_status chd_data_read(chd_context *context, const char *path, chd_data **data);
CHD_API chd_status chd_data_new(chd_context *context, const chd_table *table, chd_data **data);
CHD_API void chd_data_free(chd_data *data);

/* From a covariance matrix with divisor n - 1, or a correlation matrix, of `variables` squared
 * entries. One triangle may be NaN. Without `names` they are V1, V2 and so on. */
CHD_API chd_status chd_data_from_covariance(chd_context *context, size_t variables,
                                            const char *const *names, const double *covariance,
                                            double n, chd_data **data);

CHD_API size_t chd_data_variables(const chd_data *data);
CHD_API const char *chd_data_name(const chd_data *data, size_t variable);

/* The rows as they are modelled, after any transform; a matrix and a streamed file have none. A
 * discrete value's number is its level's, from 0. What is missing, out of range, or the label of a
 * continuous value reads as NaN or NULL. A row's weight is its count or survey weight, or else 1.
 */
CHD_API size_t chd_data_rows(const chd_data *data);
CHD_API double chd_data_number(const chd_data *data, size_t row, size_t variable);
CHD_API const char *chd_data_label(const chd_data *data, size_t row, size_t variable);
CHD_API double chd_data_weight(const chd_data *data, size_t row);

/* ---- Jobs. The data must outlive the result. ---- */

typedef struct chd_result chd_result;

/* Searches for the best graph and fits it. */
CHD_API chd_status chd_learn(chd_context *context, const chd_data *data, chd_result **result);

/* Scores and fits the graph stated in the option "graph". */
CHD_API chd_status chd_score(chd_context *context, const chd_data *data, chd_result **result);

/* Learns without each fold of the rows in turn, and ranks the scores and predictives by how well
 * they predict it. */
CHD_API chd_status chd_cross_validate(chd_context *context, const chd_data *data,
                                      chd_result **result);

/* Learns a graph for each group of rows, and tests by permutation whether they differ. The option
 * "by" names the column of groups, and must be set before the data are made. */
CHD_API chd_status chd_compare(chd_context *context, const chd_data *data, chd_result **result);

/* Finds each edge's probability and the most probable graphs, exactly or by Markov chains. */
CHD_API chd_status chd_sample(chd_context *context, const chd_data *data, chd_result **result);

/* Chooses predictors for the columns in the option "response", and fits them. */
CHD_API chd_status chd_regress(chd_context *context, const chd_data *data, chd_result **result);

/* Draws a random model, and rows from it. */
CHD_API chd_status chd_simulate(chd_context *context, chd_result **result);

/* Divides the rows into Gaussian groups, and chooses how many. */
CHD_API chd_status chd_cluster(chd_context *context, const chd_data *data, chd_result **result);

/* The entropy criterion of the caller's own model, which has `parameters` free parameters and was
 * fitted to n observations. `draw_parameters` takes the next draw from the posterior, `draw_data`
 * draws one observation given it, and `log_density` is that observation's under that draw. They
 * keep what they draw in `user`, run on the calling thread, and return false on failure. */
typedef bool chd_draw_callback(void *user);
typedef double chd_log_density_callback(void *user);
CHD_API chd_status chd_monte_carlo(chd_context *context, chd_draw_callback *draw_parameters,
                                   chd_draw_callback *draw_data,
                                   chd_log_density_callback *log_density, void *user, double n,
                                   double parameters, chd_result **result);

/* ---- Models. They never change, so threads may share one. It must outlive its results. ---- */

typedef struct chd_model chd_model;

/* From a result of chd_learn, chd_score or chd_sample, or from a file of its output "model". */
CHD_API chd_status chd_model_new(chd_context *context, const chd_result *result, chd_model **model);
CHD_API chd_status chd_model_read(chd_context *context, const char *path, chd_model **model);
CHD_API void chd_model_free(chd_model *model);

/* To and from the text of a model file. The caller releases the text with free(). */
CHD_API chd_status chd_model_text(chd_context *context, const chd_model *model, char **text);
CHD_API chd_status chd_model_from_text(chd_context *context, const char *text, chd_model **model);

/* Each scores rows, and predicts their missing values and the option "target". A file is read in
 * constant memory, and the answers for its rows go to the files that the options "predictions",
 * "filled" and "gaps" name. The result for a table has them as tables of those names. */
CHD_API chd_status chd_predict(chd_context *context, const chd_model *model, const char *path,
                               chd_result **result);
CHD_API chd_status chd_predict_table(chd_context *context, const chd_model *model,
                                     const chd_table *table, chd_result **result);

/* The distribution of the variables in the option "query", at the values in "given". */
CHD_API chd_status chd_query(chd_context *context, const chd_model *model, chd_result **result);

/* Draws rows from the model. */
CHD_API chd_status chd_simulate_model(chd_context *context, const chd_model *model,
                                      chd_result **result);

/* ---- Any job, by its name in chd_describe_job ---- */

/* Set what the job runs on, and leave the rest NULL. Rows are a table or a path. */
typedef struct chd_inputs {
    const chd_data *data;
    const chd_model *model;
    const chd_table *table;
    const char *path;
} chd_inputs;

/* Fails if an option is set that the job does not take. `outputs` may be NULL, or lists all those
 * that will be asked for and ends in NULL: the job must have them, and an option that shapes an
 * output must have one to shape. */
CHD_API chd_status chd_check_job(chd_context *context, const char *job, const char *const *outputs);

/* Makes that check, with no outputs, and runs the job. If only a stream could not be written, it
 * fails with CHD_ERROR_IO and still gives the result, which the caller frees. */
CHD_API chd_status chd_run_job(chd_context *context, const char *job, const chd_inputs *inputs,
                               chd_result **result);

/* ---- Results ---- */

CHD_API void chd_result_free(chd_result *result);

/* A result reads as the JSON object that the command prints. These take one of its members, or a
 * member of item `index` of one of its lists (a NULL key takes the item itself). Truth reads as 1
 * or 0. What is absent reads as NaN, NULL or a length of 0. */
CHD_API double chd_result_number(const chd_result *result, const char *key);
CHD_API const char *chd_result_string(const chd_result *result, const char *key);
CHD_API size_t chd_result_length(const chd_result *result, const char *list);
CHD_API double chd_result_item_number(const chd_result *result, const char *list, size_t index,
                                      const char *key);
CHD_API const char *chd_result_item_string(const chd_result *result, const char *list, size_t index,
                                           const char *key);

/* A result is also an ordered set of named members, each made of typed arrays of equal length, its
 * columns. They hold what the JSON does, and the matrices, traces and notes besides. Members and
 * arrays belong to the result. These functions accept NULL, and give NULL or 0 for what is absent.
 */
typedef struct chd_member chd_member;
typedef struct chd_array chd_array;

typedef enum chd_member_kind {
    CHD_MEMBER_SCALAR = 0, /* one column of one row */
    CHD_MEMBER_LIST = 1,   /* one column */
    CHD_MEMBER_RECORD = 2, /* one row, or none if it is missing */
    CHD_MEMBER_TABLE = 3,
    CHD_MEMBER_MATRIX = 4 /* its entries, in the columns "row", "column" and "value" */
} chd_member_kind;

typedef enum chd_array_type {
    CHD_ARRAY_NUMBER = 0, /* these three are in chd_array_numbers, where NaN is missing */
    CHD_ARRAY_INTEGER = 1,
    CHD_ARRAY_TRUTH = 2,
    CHD_ARRAY_STRING = 3, /* in chd_array_strings, where NULL is missing */
    CHD_ARRAY_INDEX = 4   /* in chd_array_indices, from 0, into chd_array_labels; -1 is missing */
} chd_array_type;

CHD_API const chd_member *chd_result_member_at(const chd_result *result, size_t index);
CHD_API const chd_member *chd_result_member(const chd_result *result, const char *name);
CHD_API const char *chd_member_name(const chd_member *member);
CHD_API chd_member_kind chd_member_kind_of(const chd_member *member);
CHD_API size_t chd_member_rows(const chd_member *member);
CHD_API const chd_array *chd_member_column_at(const chd_member *member, size_t index);
CHD_API const chd_array *chd_member_column(const chd_member *member, const char *name);

/* A symmetric matrix lists only its diagonal, and the entries above it that need not be 0.
 * chd_member_fill writes all of any matrix into `values`, one row after another; the labels of its
 * columns "row" and "column" give its size. */
CHD_API bool chd_member_is_symmetric(const chd_member *matrix);
CHD_API void chd_member_fill(const chd_member *matrix, double *values);

CHD_API const char *chd_array_name(const chd_array *array);
CHD_API chd_array_type chd_array_type_of(const chd_array *array);
CHD_API size_t chd_array_length(const chd_array *array);
CHD_API const double *chd_array_numbers(const chd_array *array);
CHD_API const char *const *chd_array_strings(const chd_array *array);
CHD_API const int *chd_array_indices(const chd_array *array);
CHD_API const char *const *chd_array_labels(const chd_array *array, size_t *count);

/* NULL, unless each cell is a list, as a clique is: row r then has the values from starts[r] up to
 * starts[r + 1]. If the width is not 0, each list is a matrix with rows of that length. */
CHD_API const size_t *chd_array_starts(const chd_array *array);
CHD_API size_t chd_array_width(const chd_array *array);

/* A simulation keeps no rows, but draws them when they are written. This draws the same rows into a
 * new result, as its table "data". */
CHD_API chd_status chd_result_rows(chd_context *context, const chd_result *simulation,
                                   chd_result **rows);

/* An output is named as on the command line: "summary", "json", "edges", "dot", "plot" and so on.
 * chd_check_output finds out beforehand, without touching the file, whether it could be written;
 * `job` is named as its command, such as "learn".
 * chd_check_output_data finds out whether it, and the options that shape it, suit these data.
 * chd_result_write replaces the file atomically; the path "-" is standard output. */
CHD_API chd_status chd_check_output(chd_context *context, const char *job, const char *output,
                                    const char *path);
CHD_API chd_status chd_check_output_data(chd_context *context, const char *output,
                                         const chd_data *data);
CHD_API chd_status chd_result_write(chd_context *context, const chd_result *result,
                                    const char *output, const char *path);

/* An output as a string, which the caller releases with free(). */
CHD_API chd_status chd_result_text(chd_context *context, const chd_result *result,
                                   const char *output, char **text);

/* Writes such a string later, as chd_result_write would. Only its owner can read a private file. */
CHD_API chd_status chd_write_text(chd_context *context, const char *text, const char *path,
                                  bool is_private);

#ifdef __cplusplus
}
#endif

#endif
