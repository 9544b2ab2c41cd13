/* The discrete variables as bitsets over the distinct rows.
 *
 * A variable's level is written in binary, with 0 for its commonest level, and each binary digit
 * is one plane: a bitset with a bit for each row. A set's cells are then the patterns of bits in
 * its planes.
 *
 * Equal rows are merged, and the 64 rows of a word share a weight. A row that occurs m times has
 * one place if many others do too, and otherwise a place for each binary digit of m. Unused places
 * are 0 in every plane. */
#ifndef CHD_SCORING_BIT_PLANES_H
#define CHD_SCORING_BIT_PLANES_H

#include "scoring/statistics.h"

enum {
    CHD_BLOCK_WORDS = 8 /* planes are aligned to, and a multiple of, this many words */
};

typedef struct chd_bit_planes {
    size_t words;      /* in each plane; 0 if there are no planes */
    double parts;      /* of an observation that weights and counts are in: 1 or CHD_COUNT_PARTS */
    uint64_t *weights; /* of each word; the planes follow it in one allocation */
    uint64_t *used;    /* a plane with a bit for each place in use */
    uint64_t *planes;
    size_t *first; /* variable v has the planes from first[v] up to first[v + 1] */
} chd_bit_planes;

/* Fills a zeroed struct, which is to be released even on failure. It makes no planes unless the
 * weights are whole numbers of parts whose sum fits in 31 bits. */
chd_status chd_bit_planes_init(chd_bit_planes *planes, const chd_statistics *statistics);
void chd_bit_planes_release(chd_bit_planes *planes);

/* Room for `count` planes, not cleared, for free(). NULL if memory runs out. */
uint64_t *chd_planes_alloc(const chd_bit_planes *planes, size_t count);

#endif
