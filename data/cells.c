#include "data/cells.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "data/limits.h"

enum {
    FEW_NUMBERS = 32,
    LABEL_OVERHEAD = 96, /* bytes for its slots in the dictionary, its value and its allocation */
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

chd_status chd_cells_code_of(chd_cells *cells, const char *text, double number, uint16_t *code) {
    int index = chd_dictionary_index(&cells->labels, text), count = cells->labels.count;
    *code = (uint16_t)(index >= 0 ? index : count < CHD_MAX_LEVELS ? count : CHD_CODE_OVERFLOW);
    cells->has_overflowed |= *code == CHD_CODE_OVERFLOW;
    if (*code != count) {
        return CHD_OK;
    }
    double *values = chd_grow_by_one(cells->label_values, sizeof *values, (size_t)count);
    if (!values) {
        return CHD_ERROR_MEMORY;
    }
    cells->label_values = values;
    cells->label_values[count] = number;
    cells->number_labels += !isnan(number);
    cells->label_bytes += strlen(text) + LABEL_OVERHEAD;
    return chd_dictionary_add(&cells->labels, text);
}

static void drop_labels(chd_cells *cells) {
    chd_dictionary_clear(&cells->labels);
    free(cells->label_values);
    free(cells->codes);
    cells->label_values = NULL;
    cells->codes = NULL;
    cells->number_labels = 0;
    cells->label_bytes = 0;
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
            codes[i] = isnan(value) ? CHD_MISSING_CODE : CHD_CODE_OVERFLOW;
            continue;
        }
        if (recent_codes[k] == CHD_MISSING_CODE || recent[k] != value) {
            recent[k] = value;
            status = chd_cells_code_of(cells, chd_numeral_of(value).text, value, &recent_codes[k]);
        }
        codes[i] = recent_codes[k];
    }
    free(cells->values);
    cells->values = NULL;
    cells->codes = codes;
    return status;
}

chd_status chd_cells_add_code(chd_cells *cells, uint16_t code) {
    chd_status status = make_room(cells);
    if (!status) {
        cells->codes[cells->rows++] = code;
        cells->missing_cells += code == CHD_MISSING_CODE;
    }
    return status;
}

chd_status chd_cells_add_missing(chd_cells *cells) {
    return cells->values ? chd_cells_add_number(cells, NAN)
                         : chd_cells_add_code(cells, CHD_MISSING_CODE);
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

chd_status chd_cells_add_text(chd_cells *cells, const char *text, double number) {
    if (!isnan(number) && !cells->first_text &&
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
    return chd_cells_code_of(cells, text, number, &cells->codes[cells->rows++]);
}

void chd_cells_clear(chd_cells *cells) {
    drop_labels(cells);
    free(cells->values);
    free(cells->first_text);
    *cells = (chd_cells){0};
}
