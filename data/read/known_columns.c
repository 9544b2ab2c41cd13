#include "data/read/known_columns.h"

#include <stdlib.h>

#include "data/limits.h"
#include "data/transform.h"

static chd_status index_labels(const chd_column *column, chd_known_labels *labels) {
    int count = chd_level_count(column);
    char **words = chd_level_labels(column);
    labels->missing = NAN;
    labels->are_words = column->levels > 0 || chd_is_ordinal_in_words(column);
    labels->numbers = calloc((size_t)count + 1, sizeof *labels->numbers);
    chd_status status = labels->numbers ? CHD_OK : CHD_ERROR_MEMORY;
    for (int level = 0; !status && level < count; level++) {
        labels->numbers[level] = chd_read_number(words[level], CHD_PLAIN_NOTATION);
        labels->missing = strcmp(words[level], CHD_MISSING_LABEL) == 0 ? level : labels->missing;
        status = chd_dictionary_add(&labels->words, words[level]);
    }
    return status;
}

chd_status chd_known_columns_index(chd_known_columns *known) {
    known->labels = calloc((size_t)known->count, sizeof *known->labels);
    chd_status status = known->labels ? CHD_OK : CHD_ERROR_MEMORY;
    for (int j = 0; !status && j < known->count; j++) {
        status = chd_dictionary_add(&known->names, known->columns[j].name);
        status = status ? status : index_labels(&known->columns[j], &known->labels[j]);
    }
    return status;
}

void chd_known_columns_clear(chd_known_columns *known) {
    for (int j = 0; known->labels && j < known->count; j++) {
        chd_dictionary_clear(&known->labels[j].words);
        free(known->labels[j].numbers);
    }
    chd_dictionary_clear(&known->names);
    free(known->labels);
    *known = (chd_known_columns){0};
}

chd_status chd_adopt_missing_codes(chd_known_columns *known, chd_spelling *spelling) {
    chd_status status = CHD_OK;
    for (size_t i = 0; !status && i < known->missing_code_count; i++) {
        status = chd_spelling_add_missing(spelling, known->missing_codes[i]);
    }
    for (int j = 0; j < known->count; j++) {
        for (int level = 0; level < chd_level_count(&known->columns[j]); level++) {
            known->has_missing_labels |= chd_is_missing_text(
                spelling, known->columns[j].name, chd_level_labels(&known->columns[j])[level]);
        }
    }
    return status;
}

double chd_cell_value(const chd_spelling *spelling, const char *name, chd_cell cell,
                      bool *is_missing) {
    double number = cell.text ? chd_read_number(cell.text, spelling->notation) : cell.number;
    *is_missing = isnan(number) ? !cell.text || chd_is_missing_text(spelling, name, cell.text)
                                : chd_is_missing_number(spelling, name, number);
    return *is_missing ? NAN : number;
}

chd_reading chd_take_cell(const chd_known_columns *known, const chd_spelling *spelling, int column,
                          const chd_cell *cell, double *value) {
    const chd_known_labels *labels = &known->labels[column];
    int level = cell->text ? chd_dictionary_find(&labels->words, cell->text, cell->length) : -1;
    bool is_missing = false;
    double number = level >= 0 && !known->has_missing_labels
                        ? NAN
                        : chd_cell_value(spelling, known->names.words[column], *cell, &is_missing);
    *value = is_missing ? labels->missing : level >= 0 ? (double)level : NAN;
    const chd_transform *transform = &known->columns[column].transform;
    bool is_binned = transform->values && !transform->scores;
    if (!is_missing && level < 0 && labels->are_words && !is_binned) { /* 1.0 is the level 1 */
        for (level = 0; level < labels->words.count && isnan(*value); level++) {
            *value = labels->numbers[level] == number ? (double)level : NAN;
        }
        if (isnan(*value)) {
            return CHD_UNSEEN_LEVEL;
        }
    }
    if (transform->thresholds && transform->scores && !isnan(*value)) {
        *value = transform->scores[(size_t)*value];
    }
    if (is_missing || level >= 0) {
        return CHD_READ;
    }
    if (!(fabs(number) <= CHD_LARGEST_VALUE)) {
        return CHD_NOT_A_NUMBER;
    }
    *value = transform->values ? chd_transformed(transform, number) : number;
    return CHD_READ;
}
