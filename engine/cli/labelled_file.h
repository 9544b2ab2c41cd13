/* SPSS, Stata and SAS files, read through ReadStat as they are: variables, values and labels. */
#ifndef CHD_ENGINE_CLI_LABELLED_FILE_H
#define CHD_ENGINE_CLI_LABELLED_FILE_H

#include <readstat.h>
#include <stdbool.h>

/* A number, or else a string. NaN and NULL are missing, also where the file declares a code so. */
typedef union cli_value {
    double number;
    char *string;
} cli_value;

typedef struct cli_variable {
    char *name, *label_set; /* the second may be NULL */
    readstat_measure_t measure;
    bool is_string, is_date;
    cli_value *values;
    size_t count, capacity;
} cli_variable;

typedef struct cli_label {
    char *set, *text;
    char *string; /* that it labels, or NULL for the number */
    double number;
} cli_label;

/* Owns all it points to. */
typedef struct cli_labelled_file {
    cli_variable *variables;
    cli_label *labels; /* sorted, once the file is read */
    size_t variable_count, variable_capacity, label_count, label_capacity;
    int weight; /* the variable that the file weighs its rows by, or -1 */
} cli_labelled_file;

/* "SPSS", "Stata" or "SAS" by the ending of the path, or NULL. */
const char *cli_labelled_format(const char *path);

/* For such a path. `encoding` overrides the file's own, and may be NULL. Clear the file even if
 * this fails. */
readstat_error_t cli_labelled_file_read(cli_labelled_file *file, const char *path,
                                        const char *encoding);
void cli_labelled_file_clear(cli_labelled_file *file);

/* The label of a value that is not missing, or NULL. */
const char *cli_label_of(const cli_labelled_file *file, const cli_variable *variable,
                         cli_value value);

#endif
