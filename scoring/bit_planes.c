#include "scoring/bit_planes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/partition.h"
#include "scoring/sample.h"

enum {
    WEIGHT_DIGITS = 31,
    SMALL_COUNTS = 64,
    CLASSES =
        WEIGHT_DIGITS + SMALL_COUNTS, /* of weight: the powers of two, then the small counts */
    MIN_CLASS_ROWS = 64
};

static bool counts_are_whole(const chd_statistics *statistics, double parts) {
    for (size_t row = 0; statistics->weights && row < statistics->rows; row++) {
        if (parts * statistics->weights[row] != floor(parts * statistics->weights[row])) {
            return false;
        }
    }
    return statistics->n >= 1 && parts * statistics->n <= INT32_MAX;
}

uint64_t *chd_planes_alloc(const chd_bit_planes *planes, size_t count) {
    return aligned_alloc(CHD_BLOCK_WORDS * sizeof(uint64_t),
                         count * planes->words * sizeof(uint64_t));
}

static chd_status find_distinct_rows(const chd_statistics *statistics, chd_partition *distinct) {
    uint16_t *set = malloc((size_t)statistics->count * sizeof *set);
    chd_status status = set ? chd_partition_init(distinct, statistics) : CHD_ERROR_MEMORY;
    if (status == CHD_OK) {
        int size = 0;
        for (int v = 0; v < statistics->count; v++) {
            if (statistics->variables[v].levels) {
                set[size++] = (uint16_t)v;
            }
        }
        chd_partition_by(distinct, set, size);
    }
    free(set);
    return status;
}

/* Where the next place of each weight goes. */
typedef struct layout {
    size_t next[CLASSES];
    size_t rows[SMALL_COUNTS]; /* that have each small count */
} layout;

/* Takes one place's weight out of a count, and returns its class. */
static int take_place(const layout *places, uint32_t whole, uint32_t *count) {
    if (whole < SMALL_COUNTS && whole & (whole - 1) && places->rows[whole] >= MIN_CLASS_ROWS) {
        *count = 0;
        return WEIGHT_DIGITS + (int)whole;
    }
    int digit = __builtin_ctz(*count);
    *count &= *count - 1;
    return digit;
}

/* Fills a zeroed layout, and returns the number of words in a plane. */
static size_t lay_out(const chd_partition *distinct, layout *places) {
    for (size_t i = 0; i < distinct->occupied; i++) {
        places->rows[distinct->counts[i] < SMALL_COUNTS ? (size_t)distinct->counts[i] : 0]++;
    }
    size_t sizes[CLASSES] = {0}, words = 0;
    for (size_t i = 0; i < distinct->occupied; i++) {
        for (uint32_t whole = (uint32_t)distinct->counts[i], count = whole; count;) {
            sizes[take_place(places, whole, &count)]++;
        }
    }
    for (int kind = 0; kind < CLASSES; kind++) {
        places->next[kind] = 64 * words;
        words += (sizes[kind] + 63) / 64;
    }
    return (words + CHD_BLOCK_WORDS - 1) / CHD_BLOCK_WORDS * CHD_BLOCK_WORDS;
}

/* Sets the weights and the places in use, and sources[place] to the row that fills each. */
static void place_rows(chd_bit_planes *planes, const chd_partition *distinct, layout *places,
                       uint32_t *sources) {
    memset(planes->weights, 0, planes->words * sizeof *planes->weights);
    memset(planes->used, 0, planes->words * sizeof *planes->used);
    for (uint32_t row = 0, cell = 0; cell < distinct->occupied; row++) {
        if (distinct->cells[row] != cell) {
            continue;
        }
        for (uint32_t whole = (uint32_t)distinct->counts[cell++], count = whole; count;) {
            uint32_t before = count;
            size_t place = places->next[take_place(places, whole, &count)]++;
            sources[place] = row;
            planes->weights[place / 64] = before - count;
            planes->used[place / 64] |= UINT64_C(1) << place % 64;
        }
    }
}

/* By majority vote among a sample of the places. A level that holds under half of them may lose,
 * but the choice affects only the speed. */
static unsigned commonest_level(const uint16_t *codes, const uint32_t *sources, size_t places) {
    unsigned leader = 0;
    int lead = 0;
    for (size_t place = 0; place < places; place += places / 256) {
        leader = lead ? leader : codes[sources[place]];
        lead += codes[sources[place]] == leader ? 1 : -1;
    }
    return leader;
}

static void fill_variable(chd_bit_planes *planes, int variable, const uint16_t *codes,
                          const uint32_t *sources) {
    unsigned commonest = commonest_level(codes, sources, 64 * planes->words);
    size_t first = planes->first[variable];
    for (size_t digit = 0; first + digit < planes->first[variable + 1]; digit++) {
        uint64_t *plane = planes->planes + (first + digit) * planes->words;
        for (size_t word = 0; word < planes->words; word++) {
            uint64_t bits = 0;
#pragma GCC unroll 16
            for (int bit = 63; bit >= 0; bit--) {
                bits = 2 * bits + (codes[sources[64 * word + bit]] >> digit & 1);
            }
            plane[word] = (commonest >> digit & 1 ? ~bits : bits) & planes->used[word];
        }
    }
}

static chd_status fill(chd_bit_planes *planes, const chd_statistics *statistics,
                       const chd_partition *distinct) {
    layout places = {0};
    planes->words = lay_out(distinct, &places);
    planes->weights = chd_planes_alloc(planes, 2 + planes->first[statistics->count]);
    uint32_t *sources = calloc(64 * planes->words, sizeof *sources);
    if (!planes->weights || !sources) {
        free(sources);
        return CHD_ERROR_MEMORY;
    }
    planes->used = planes->weights + planes->words;
    planes->planes = planes->used + planes->words;
    place_rows(planes, distinct, &places, sources);
    for (int v = 0; v < statistics->count; v++) {
        if (statistics->variables[v].levels) {
            fill_variable(planes, v, statistics->variables[v].codes, sources);
        }
    }
    free(sources);
    return CHD_OK;
}

chd_status chd_bit_planes_init(chd_bit_planes *planes, const chd_statistics *statistics) {
    planes->parts = counts_are_whole(statistics, 1) ? 1 : CHD_COUNT_PARTS;
    if (!counts_are_whole(statistics, planes->parts)) {
        return CHD_OK;
    }
    planes->first = calloc((size_t)statistics->count + 1, sizeof *planes->first);
    if (!planes->first) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < statistics->count; v++) {
        size_t digits = 0;
        while (1 << digits < statistics->variables[v].levels) {
            digits++;
        }
        planes->first[v + 1] = planes->first[v] + digits;
    }
    chd_partition distinct = {0};
    chd_status status = find_distinct_rows(statistics, &distinct);
    if (status == CHD_OK) {
        for (size_t i = 0; i < distinct.occupied; i++) {
            distinct.counts[i] *= planes->parts;
        }
        status = fill(planes, statistics, &distinct);
    }
    chd_partition_release(&distinct);
    return status;
}

void chd_bit_planes_release(chd_bit_planes *planes) {
    free(planes->weights);
    free(planes->first);
}
