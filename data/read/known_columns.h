/* Columns whose names, levels and transforms are already fixed, as a model's are, and the reading
 * of new cells into them. */
#ifndef CHD_DATA_READ_KNOWN_COLUMNS_H
#define CHD_DATA_READ_KNOWN_COLUMNS_H

#include "data/data.h"
#include "data/read/spelling.h"

typedef struct chd_known_labels {
    chd_dictionary words;
    double *numbers; /* that each spells, or NaN */
    double missing;  /* the level that a missing value is, or NaN */
    bool are_words;  /* so that a number which is none of them is an unseen level */
} chd_known_labels;

/* The caller sets the first part, which is borrowed. */
typedef struct chd_known_columns {
    const chd_column *columns; /* variables, then covariates */
    int variables, count;
    int factors; /* the last of the variables, which are hidden and match no field */
    char *const *missing_codes;
    size_t missing_code_count;

    chd_dictionary names;
    chd_known_labels *labels;
    bool has_missing_labels; /* some label is also a code for a missing value */
} chd_known_columns;

/* The caller clears them, also on failure. */
chd_status chd_known_columns_index(chd_known_columns *known);
void chd_known_columns_clear(chd_known_columns *known);

/* Adds the codes for a missing value to the spelling, which is then ready for chd_take_cell. */
chd_status chd_adopt_missing_codes(chd_known_columns *known, chd_spelling *spelling);

/* Text, or else a number, which is NaN if it is missing. */
typedef struct chd_cell {
    const char *text;
    size_t length;
    double number;
} chd_cell;

typedef enum chd_reading {
    CHD_READ,
    CHD_UNSEEN_LEVEL, /* these leave the value missing */
    CHD_NOT_A_NUMBER
} chd_reading;

/* Gives a level's code, or the number after any transform, or NaN. */
chd_reading chd_take_cell(const chd_known_columns *known, const chd_spelling *spelling, int column,
                          const chd_cell *cell, double *value);

/* The number in a cell of the named column, or NaN; `is_missing` tells that from other text. */
double chd_cell_value(const chd_spelling *spelling, const char *name, chd_cell cell,
                      bool *is_missing);

#endif
