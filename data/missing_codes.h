/* The codes for missing values: the usual ones, and those that a user states for some columns or
 * for all. */
#ifndef CHD_DATA_MISSING_CODES_H
#define CHD_DATA_MISSING_CODES_H

#include "base/dictionary.h"
#include "base/reporter.h"

/* The texts that are missing values without being stated, such as NA and ?; NULL ends them. */
const char *const *chd_default_missing(void);

/* A spreadsheet's error in any language, such as #NULL!, #DIV/0!, #NAME? or #WERT!. */
bool chd_is_error_cell(const char *text);

/* Whether it is either of those. */
bool chd_is_default_missing(const char *text);

typedef struct chd_missing_code {
    char *text;
    double number;          /* so that -99 also matches -99.0; NaN for other text */
    chd_dictionary columns; /* their list as given, and then each; none if it is for all */
    size_t statement;       /* the index of the code that is the whole of its statement */
    bool was_matched;
} chd_missing_code;

/* All zeros is none. It owns all it points to. Looking a cell up marks the codes that match it, so
 * one thread does so at a time. */
typedef struct chd_missing_codes {
    chd_missing_code *items;
    size_t count;
} chd_missing_codes;

/* A statement is [COLUMN,...=]CODE,... and also a code itself, since a label such as "<=5" may hold
 * any character. A comma before a space, or the decimal comma of one number, separates no codes. */
chd_status chd_missing_codes_add(chd_missing_codes *codes, const char *statement, char decimal);
void chd_missing_codes_clear(chd_missing_codes *codes);

/* For a cell with this number, or if that is NaN this text. `column` may be NULL. */
bool chd_match_missing_code(const chd_missing_codes *codes, const char *column, const char *text,
                            double number);

/* The same, with the usual answer inline. */
static inline bool chd_is_missing_code(const chd_missing_codes *codes, const char *column,
                                       double number) {
    for (size_t i = 0; i < codes->count; i++) {
        if (number == codes->items[i].number) {
            return chd_match_missing_code(codes, column, NULL, number);
        }
    }
    return false;
}

/* Once every cell has been looked up: fails if a statement names a column that is not in `names`,
 * and warns of codes that matched nothing. */
chd_status chd_review_missing_codes(chd_reporter *reporter, const chd_missing_codes *codes,
                                    const char *source, const chd_dictionary *names);

#endif
