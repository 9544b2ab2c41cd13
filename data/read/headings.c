/* A heading is a row of which no cell is like those below it. */
#include "data/read/headings.h"

#include <stdlib.h>

#include "data/read/patterns.h"

enum {
    MAX_HEADINGS = 5,
    MIN_ROWS_OF_WORDS = 10
};

/* A row of words alone is a heading if a row of data would be so new less often than this. */
static const double chance_limit = 1e-5;

/* A cell is one of these, or else the key of its word, which is larger. */
enum {
    BLANK,
    NUMBER
};

typedef struct sample {
    uint64_t (*cells)[CHD_COLUMNS_PROFILED];
    size_t rows, width;
    size_t body; /* the first row that is taken to be data */
} sample;

/* An amount such as "$12" or a bound such as "<0.1" is a fault in a row, and no sign of a heading.
 */
static uint64_t kind_of(const chd_records *records, const chd_spelling *spelling, size_t field) {
    const char *text = field < records->count ? chd_field_text(records, field) : "";
    if (chd_could_be_number(text + (*text == '<' || *text == '>'))) {
        return NUMBER;
    }
    return chd_is_missing_text(spelling, NULL, text) || chd_unit_of_amount(text)
               ? BLANK
               : chd_dictionary_key(text, records->fields[field].length);
}

static size_t count_in_body(const sample *seen, size_t column, uint64_t kind) {
    size_t count = 0;
    for (size_t i = seen->body; i < seen->rows; i++) {
        count += seen->cells[i][column] == kind;
    }
    return count;
}

/* Good and Turing's chance that a cell is new is the proportion of cells that are alone. */
static double chance_of_new(const sample *seen, size_t column) {
    double alone = 1, filled = 1;
    for (size_t i = seen->body; i < seen->rows; i++) {
        uint64_t kind = seen->cells[i][column];
        filled += kind != BLANK;
        alone += kind > NUMBER && count_in_body(seen, column, kind) == 1;
    }
    return alone / filled;
}

static bool has_words_for_numbers(const uint64_t *row, const chd_profile *profile) {
    size_t columns = 0, words = 0;
    for (size_t j = 0; j < CHD_COLUMNS_PROFILED; j++) {
        if (profile->holds_numbers[j] && row[j] == NUMBER) {
            return false;
        }
        columns += profile->holds_numbers[j];
        words += profile->holds_numbers[j] && row[j] != BLANK;
    }
    return words >= 2 && 2 * words >= columns;
}

static bool is_heading(const sample *seen, const uint64_t *row, const chd_profile *profile) {
    for (size_t j = 0; j < seen->width; j++) {
        if (row[j] != BLANK && count_in_body(seen, j, row[j]) > 0) {
            return false;
        }
    }
    double chance = 1;
    for (size_t j = 0; j < seen->width && chance >= chance_limit; j++) {
        chance *= row[j] == BLANK ? 1 : chance_of_new(seen, j);
    }
    return has_words_for_numbers(row, profile) ||
           (chance < chance_limit && seen->rows - seen->body >= MIN_ROWS_OF_WORDS);
}

chd_status chd_profile_table(chd_records *records, const chd_spelling *spelling,
                             const chd_table_start *start, chd_profile *profile) {
    sample seen = {.cells = calloc(CHD_SAMPLE_RECORDS, sizeof *seen.cells),
                   .width =
                       start->width < CHD_COLUMNS_PROFILED ? start->width : CHD_COLUMNS_PROFILED};
    chd_status status = seen.cells ? CHD_OK : CHD_ERROR_MEMORY;
    while (!status && chd_records_sample(records, &status)) {
        bool is_row = records->number > start->titles + 1 && records->count >= start->width;
        for (size_t j = 0; is_row && j < seen.width; j++) {
            seen.cells[seen.rows][j] = kind_of(records, spelling, j);
        }
        seen.rows += is_row;
    }
    seen.body = seen.rows / 2 < MAX_HEADINGS ? seen.rows / 2 : MAX_HEADINGS;
    *profile = (chd_profile){0};
    for (size_t j = 0; j < seen.width; j++) {
        size_t filled = seen.rows - seen.body - count_in_body(&seen, j, BLANK);
        profile->holds_numbers[j] = 4 * count_in_body(&seen, j, NUMBER) > 3 * filled;
    }
    while (profile->headings < seen.body &&
           is_heading(&seen, seen.cells[profile->headings], profile)) {
        profile->headings++;
    }
    free(seen.cells);
    return status;
}

bool chd_is_heading(const chd_records *records, const chd_spelling *spelling,
                    const chd_profile *profile) {
    uint64_t row[CHD_COLUMNS_PROFILED];
    for (size_t j = 0; j < CHD_COLUMNS_PROFILED; j++) {
        row[j] = profile->holds_numbers[j] ? kind_of(records, spelling, j) : BLANK;
    }
    return has_words_for_numbers(row, profile);
}
