/* The adjacency matrix of any graph, chordal or not, at one bit per pair. */
#ifndef CHD_GRAPH_BIT_MATRIX_H
#define CHD_GRAPH_BIT_MATRIX_H

#include <stdlib.h>

#include "graph/edges.h"

/* Owns `bits`. */
typedef struct chd_bit_matrix {
    uint64_t *bits;
    size_t row_words;
} chd_bit_matrix;

static inline bool chd_matrix_has(const chd_bit_matrix *matrix, int row, int column) {
    return matrix->bits[row * matrix->row_words + column / 64] >> column % 64 & 1;
}

static inline void chd_matrix_put(chd_bit_matrix *matrix, int row, int column, bool value) {
    uint64_t *word = &matrix->bits[row * matrix->row_words + column / 64];
    *word = (*word & ~((uint64_t)1 << column % 64)) | (uint64_t)value << column % 64;
}

static inline void chd_matrix_join(chd_bit_matrix *matrix, int u, int v, bool joined) {
    chd_matrix_put(matrix, u, v, joined);
    chd_matrix_put(matrix, v, u, joined);
}

/* Lists the columns set in both rows, ascending, and returns how many there are. */
static inline int chd_matrix_list_common(const chd_bit_matrix *matrix, int u, int v,
                                         uint16_t *columns) {
    int size = 0;
    for (size_t w = 0; w < matrix->row_words; w++) {
        uint64_t word =
            matrix->bits[u * matrix->row_words + w] & matrix->bits[v * matrix->row_words + w];
        for (; word; word &= word - 1) {
            columns[size++] = (uint16_t)(64 * w + __builtin_ctzll(word));
        }
    }
    return size;
}

static inline int chd_matrix_count_common(const chd_bit_matrix *matrix, int u, int v) {
    int count = 0;
    for (size_t w = 0; w < matrix->row_words; w++) {
        uint64_t word =
            matrix->bits[u * matrix->row_words + w] & matrix->bits[v * matrix->row_words + w];
        count += word ? __builtin_popcountll(word) : 0;
    }
    return count;
}

static inline int chd_matrix_list(const chd_bit_matrix *matrix, int row, uint16_t *columns) {
    return chd_matrix_list_common(matrix, row, row, columns);
}

static inline chd_status chd_matrix_init(chd_bit_matrix *matrix, int vertices,
                                         const chd_edges *edges) {
    matrix->row_words = (size_t)vertices / 64 + 1;
    matrix->bits = calloc(matrix->row_words * vertices + 1, sizeof *matrix->bits);
    for (size_t i = 0; matrix->bits && i < edges->count; i++) {
        chd_matrix_join(matrix, edges->items[i].u, edges->items[i].v, true);
    }
    return matrix->bits ? CHD_OK : CHD_ERROR_MEMORY;
}

static inline void chd_matrix_clear(chd_bit_matrix *matrix) {
    free(matrix->bits);
    *matrix = (chd_bit_matrix){0};
}

#endif
