#include "data/cells.h"

#include <stdlib.h>

#include "data/limits.h"

enum {
    FEW_NUMBERS = 32,
    FIRST_CAPACITY = 24
};

static chd_status make_room(chd_cells *cells) {
    if (cells->rows < cells->capacity) {
        return CHD_OK;
    }
    size_t capacity = cells->capacity + cells->capacity / 2 + FIRST_CAPACITY;
    void *grown = cells->values ? realloc(cells->values, capacity * sizeof *cells->values)
                                : realloc(cells->codes, capacity * sizeof *cells->codes);
    if (!grown) {
        return CHD_ERROR_MEMORY;
    }
    if (cells->values) {
        cells->values = grown;
    } else {
        cells->codes = grown;
    }
    cells->capacity = capacity;
    return CHD_OK;
}

static chd_status find_or_add_label(chd_cells *cells, const char *text, double number,
                                    uint16_t *code) {
    int index = chd_dictionary_index(&cells->labels, text), count = cells->labels.count;
    *code = (uint16_t)(index >= 0 ? index : count < CHD_MAX_LEVELS ? count : CHD_CODE_OVERFLOW);
    cells->has_overflowed |= *code == CHD_CODE_OVERFLOW;
    if (*code != count) {
        return CHD_OK;
    }
    if ((count & (count - 1)) == 0) { /* full at each power of two */
        double *values = realloc(cells->label_values, (2 * (size_t)count + 1) * sizeof *values);
        if (!values) {
            return CHD_ERROR_MEMORY;
        }
        cells->label_values = values;
    }
    cells->label_values[count] = number;
    cells->number_labels += !isnan(number);
    return chd_dictionary_add(&cells->labels, text);
}

static void drop_labels(chd_cells *cells) {
    chd_dictionary_clear(&cells->labels);
    free(cells->label_values);
    free(cells->codes);
    cells->label_values = NULL;
    cells->codes = NULL;
    cells->number_labels = 0;
}

chd_status chd_cells_to_numbers(chd_cells *cells) {
    if (cells->values) {
        return CHD_OK;
    }
    double *values = malloc((cells->rows + FIRST_CAPACITY) * sizeof *values);
    if (!values) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < cells->rows; i++) {
        values[i] = chd_cell_number(cells, i);
    }
    drop_labels(cells);
    cells->values = values;
    cells->capacity = cells->rows + FIRST_CAPACITY;
    return CHD_OK;
}

chd_status chd_cells_to_labels(chd_cells *cells) {
    if (!cells->values) {
        return CHD_OK;
    }
    uint16_t *codes = malloc(cells->capacity * sizeof *codes);
    chd_status status = codes ? CHD_OK : CHD_ERROR_MEMORY;
    /* Spelling a number out is slow, so recent values are remembered by a hash of their bits. */
    double recent[256] = {0};
    uint16_t recent_codes[256];
    memset(recent_codes, 0xff, sizeof recent_codes);
    for (size_t i = 0; i < cells->rows && !status; i++) {
        double value = cells->values[i];
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        size_t k = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U >> 56;
        if (isnan(value) || cells->has_overflowed) {
            codes[i] = isnan(value) ? CHD_CODE_MISSING : CHD_CODE_OVERFLOW;
            continue;
        }
        if (recent_codes[k] == CHD_CODE_MISSING || recent[k] != value) {
            recent[k] = value;
            status = find_or_add_label(cells, chd_numeral_of(value).text, value, &recent_codes[k]);
        }
        codes[i] = recent_codes[k];
    }
    free(cells->values);
    cells->values = NULL;
    cells->codes = codes;
    return status;
}

chd_status chd_cells_add_missing(chd_cells *cells) {
    chd_status status = make_room(cells);
    if (status) {
        return status;
    }
    if (cells->values) {
        cells->values[cells->rows++] = NAN;
    } else {
        cells->codes[cells->rows++] = CHD_CODE_MISSING;
    }
    cells->missing_cells++;
    return CHD_OK;
}

chd_status chd_cells_add_number(chd_cells *cells, double number) {
    chd_status status = chd_cells_to_numbers(cells);
    if (status || (status = make_room(cells))) {
        return status;
    }
    cells->values[cells->rows++] = number;
    cells->missing_cells += isnan(number) != 0;
    return CHD_OK;
}

chd_status chd_cells_add_text(chd_cells *cells, const chd_spelling *spelling, const char *text) {
    double number = NAN;
    if (chd_read_cell(spelling, text, &number) && isnan(number)) {
        return chd_cells_add_missing(cells);
    }
    if (!isnan(number) && !cells->first_text && !cells->is_declared_labels &&
        (cells->values || number != floor(number) || cells->labels.count >= FEW_NUMBERS)) {
        return chd_cells_add_number(cells, number);
    }
    if (isnan(number) && !cells->first_text) {
        cells->first_text_row = cells->rows;
        if (!(cells->first_text = strdup(text))) {
            return CHD_ERROR_MEMORY;
        }
    }
    chd_status status = chd_cells_to_labels(cells);
    if (status || (status = make_room(cells))) {
        return status;
    }
    return find_or_add_label(cells, text, number, &cells->codes[cells->rows++]);
}

void chd_cells_clear(chd_cells *cells) {
    drop_labels(cells);
    free(cells->values);
    free(cells->first_text);
    *cells = (chd_cells){0};
}
