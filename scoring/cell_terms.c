#include "scoring/cell_terms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/sample.h"

enum {
    SLOT_BITS = 10,
    SLOTS = 1 << SLOT_BITS,
    ARENA_TERMS = 1 << 20, /* 8 MB */

    /* A table with many cells has few large counts, and is slow to count anyway. */
    FEW_CELLS = 64,
    LONG_TABLE = 1 << 15,
    SHORT_TABLE = 1 << 12
};

chd_status chd_term_store_init(chd_term_store *store, const chd_scorer *scorer) {
    store->scorer = scorer;
    store->slots = calloc(SLOTS, sizeof *store->slots);
    store->arena = malloc(ARENA_TERMS * sizeof *store->arena);
    return store->slots && store->arena ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_term_store_release(chd_term_store *store) {
    free(store->slots);
    free(store->arena);
}

static chd_cell_terms *slot_for(const chd_term_store *store, double cells) {
    uint64_t bits;
    memcpy(&bits, &cells, sizeof bits);
    size_t slot = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    while (store->slots[slot].cells != cells && store->slots[slot].cells != 0) {
        slot = (slot + 1) % SLOTS;
    }
    return &store->slots[slot];
}

/* Counts here are in the parts of an observation that the bit planes use. */
static double term(const chd_scorer *scorer, const chd_cell_terms *terms, double count) {
    return scorer->formula->cell(count / scorer->statistics->planes.parts, terms->lambda) -
           terms->coefficients.empty_cell;
}

/* A term is convex and 0 at 0, so term(count) / count lies between its values at 1 and at n. That
 * bounds every sum, and the unit is the power of two that puts the bound near 2⁶¹. */
static double choose_unit(const chd_scorer *scorer, const chd_cell_terms *terms) {
    double n = scorer->statistics->planes.parts * scorer->statistics->n;
    double bound = n + n * fabs(term(scorer, terms, 1)) + fabs(term(scorer, terms, n));
    return isfinite(bound) ? ldexp(1, ilogb(bound) - 60) : 0;
}

/* A full store forgets everything and starts again. */
static chd_cell_terms *add_terms(chd_term_store *store, double cells) {
    const chd_scorer *scorer = store->scorer;
    double n = scorer->statistics->n;
    uint32_t length = (uint32_t)fmin(scorer->statistics->planes.parts * n + 1,
                                     cells <= FEW_CELLS ? LONG_TABLE : SHORT_TABLE);
    if (store->slots_used == SLOTS / 2 || store->arena_used + length > ARENA_TERMS) {
        memset(store->slots, 0, SLOTS * sizeof *store->slots);
        store->slots_used = store->arena_used = 0;
    }
    chd_cell_terms *terms = slot_for(store, cells);
    terms->cells = cells;
    terms->lambda = chd_prior_count(scorer, cells);
    terms->coefficients = scorer->formula->discrete(n, cells, terms->lambda);
    terms->unit = choose_unit(scorer, terms);
    terms->length = length;
    terms->by_count = memset(store->arena + store->arena_used, 0, length * sizeof *store->arena);
    terms->by_count[0] = 1;
    store->slots_used++;
    store->arena_used += length;
    return terms;
}

chd_cell_terms *chd_terms_for(chd_term_store *store, double cells) {
    chd_cell_terms *terms = slot_for(store, cells);
    return terms->cells != 0 ? terms : add_terms(store, cells);
}

static __attribute__((noinline)) int64_t tabulate(const chd_scorer *scorer, chd_cell_terms *terms,
                                                  uint32_t count) {
    int64_t entry = 2 * llrint(term(scorer, terms, count) / terms->unit) + 1;
    if (count < terms->length) {
        terms->by_count[count] = entry;
    }
    return entry;
}

double chd_fit_of_counts(chd_term_store *store, double cells, const uint32_t *counts, size_t size) {
    chd_cell_terms *terms = chd_terms_for(store, cells);
    if (terms->unit == 0) {
        return -INFINITY;
    }
    const int64_t *by_count = terms->by_count;
    uint32_t length = terms->length;
    int64_t entries = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i++) {
        int64_t entry = counts[i] < length ? by_count[counts[i]] : 0;
        entries +=
            __builtin_expect(entry != 0, 1) ? entry : tabulate(store->scorer, terms, counts[i]);
    }
    double sum = (double)(entries - (int64_t)size) / 2 * terms->unit;
    return terms->coefficients.constant + terms->coefficients.per_cell_sum * sum;
}
