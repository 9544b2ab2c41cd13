/* The occupied cells of some discrete variables, with their counts and the means of some continuous
 * variables in each. Memory follows the rows, however many cells the whole table has. */
#ifndef CHD_MODEL_MARGIN_H
#define CHD_MODEL_MARGIN_H

#include "data/data.h"
#include "scoring/statistics.h"

/* Owns its arrays. Cells are in lexical order of their codes; without a discrete variable there
 * are none. */
typedef struct chd_margin {
    uint16_t *variables; /* the discrete ones, and then the continuous */
    int size, discrete;
    size_t cells;
    double *counts;  /* all positive */
    uint16_t *codes; /* a column of `cells` for each discrete variable */
    double *effects; /* and for each continuous one: the cell's mean less the variable's */
} chd_margin;

/* Each fills a margin, which is to be cleared even on failure. The first takes the variables of
 * `set`, moving the discrete ones to the front, and leaves it without cells. */
chd_status chd_margin_init(chd_margin *margin, const chd_column *columns, const uint16_t *set,
                           int size);
chd_status chd_margin_reserve(chd_margin *margin, size_t cells);
chd_status chd_margin_count_rows(chd_margin *margin, const chd_data *data, const double *means);

/* Sums `whole` over the variables that are not in `set`. */
chd_status chd_margin_of(const chd_margin *whole, const chd_column *columns, const uint16_t *set,
                         int size, chd_margin *margin);
void chd_margin_clear(chd_margin *margin);

/* Where a variable is among the margin's, or -1. */
int chd_margin_place(const chd_margin *margin, int variable);

/* The number of cells in the whole table, empty ones included. */
double chd_margin_span(const chd_margin *margin, const chd_column *columns);

/* The place of an occupied cell in the whole table, where the last variable changes fastest. The
 * span must fit the result. */
size_t chd_margin_index(const chd_margin *margin, const chd_column *columns, size_t cell);

/* The cell in which each variable v has the level levels[v], or -1 if it is empty. O(log cells). */
ptrdiff_t chd_margin_find(const chd_margin *margin, const int *levels);

static inline double chd_margin_bytes(const chd_margin *margin) {
    return sizeof *margin + (double)margin->cells * (8 + 8 * margin->size - 6 * margin->discrete);
}

static inline uint16_t *chd_margin_codes(const chd_margin *margin, int place) {
    return margin->codes + (size_t)place * margin->cells;
}

static inline double *chd_margin_effects(const chd_margin *margin, int place) {
    return margin->effects + (size_t)(place - margin->discrete) * margin->cells;
}

#endif
