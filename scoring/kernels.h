/* The inner loops of counting, once for each instruction set. All give the same counts.
 *
 * Masks and planes have the length and alignment of those in `rows`. Plane j gives bit j of a
 * cell's number. */
#ifndef CHD_SCORING_KERNELS_H
#define CHD_SCORING_KERNELS_H

#include "scoring/bit_planes.h"

enum {
    CHD_TILE_PLANES = 4, /* the sums for 2⁴ cells fit in registers */
    CHD_KEY_PLANES = 16  /* a cell's number fits in 16 bits */
};

typedef struct chd_kernels {
    const char *name;
    bool (*available)(void);

    /* Rough times, in any one unit, for `tile` to count one cell in 64 rows, and for `index` to
     * take 64 rows. */
    int tile_time, index_time;

    /* both = mask & plane. Returns whether it has any row. */
    bool (*intersect)(const chd_bit_planes *rows, const uint64_t *mask, const uint64_t *plane,
                      uint64_t *both);

    /* Sets the 2^count counts of the rows in `mask`, by popcount. 1 ≤ count ≤ CHD_TILE_PLANES. */
    void (*tile)(const chd_bit_planes *rows, const uint64_t *mask, const uint64_t *const *planes,
                 int count, uint32_t *counts);

    /* Adds each row's weight to its cell in a table of zeros, but leaves cell 0 as it is.
     * CHD_TILE_PLANES ≤ count ≤ CHD_KEY_PLANES. */
    void (*index)(const chd_bit_planes *rows, const uint64_t *const *planes, int count,
                  uint32_t *counts);

    /* Moves the counts that are not 0 to `occupied`, leaving zeros, and returns how many there
     * were. `cells` is a multiple of 16, and up to 16 further numbers in `occupied` are spoiled. */
    size_t (*collect)(uint32_t *counts, size_t cells, uint32_t *occupied);
} chd_kernels;

/* Those that this processor can run, fastest first; NULL past the last, which is portable. */
const chd_kernels *chd_available_kernels(size_t index);

#ifdef __x86_64__
extern const chd_kernels chd_avx512_kernels;
extern const chd_kernels chd_avx2_kernels;
#endif

/* ---- Parts that the kernels share, compiled anew for each instruction set ---- */

#define CHD_INLINE static inline __attribute__((always_inline))

/* Unrolls a short loop whole. Clang would take a number as the exact factor, and not as a limit. */
#ifdef __clang__
#define CHD_UNROLL _Pragma("unroll")
#else
#define CHD_UNROLL _Pragma("GCC unroll 16")
#endif

/* Calls a tile with its number of planes as a constant, so that it unrolls into registers. */
#define CHD_SPECIALISE_TILE(tile, rows, mask, planes, count, counts)                               \
    ((count) == 4   ? tile(rows, mask, planes, 4, counts)                                          \
     : (count) == 3 ? tile(rows, mask, planes, 3, counts)                                          \
     : (count) == 2 ? tile(rows, mask, planes, 2, counts)                                          \
                    : tile(rows, mask, planes, 1, counts))

/* A tile finds supports: for each subset of the planes, the rows that have all its bits. That
 * takes one AND each. Möbius inversion turns them into the rows with those bits and no other. */
CHD_INLINE void chd_invert_supports(uint32_t *supports, int count, uint32_t *counts) {
    int cells = 1 << count;
    CHD_UNROLL
    for (int plane = 0; plane < count; plane++) {
        CHD_UNROLL
        for (int cell = 0; cell < cells; cell++) {
            supports[cell] -= cell >> plane & 1 ? 0 : supports[cell | 1 << plane];
        }
    }
    CHD_UNROLL
    for (int cell = 0; cell < cells; cell++) {
        counts[cell] = supports[cell];
    }
}

CHD_INLINE bool chd_plain_intersect(const chd_bit_planes *rows, const uint64_t *restrict mask,
                                    const uint64_t *restrict plane, uint64_t *restrict both) {
    uint64_t any = 0;
    size_t words = rows->words / CHD_BLOCK_WORDS * CHD_BLOCK_WORDS; /* lets it be vectorised */
    for (size_t word = 0; word < words; word++) {
        both[word] = mask[word] & plane[word];
        any |= both[word];
    }
    return any != 0;
}

CHD_INLINE void chd_plain_index(const chd_bit_planes *rows, const uint64_t *const *planes,
                                int count, uint32_t *counts) {
    static const uint16_t bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (size_t word = 0; word < rows->words; word++) {
        uint16_t keys[64] = {0};
        uint64_t any = 0;
        for (int plane = count - 1; plane >= 0; plane--) {
            uint64_t members = planes[plane][word];
            any |= members;
            CHD_UNROLL
            for (int first = 0; first < 64; first += 16) {
                uint16_t quarter = (uint16_t)(members >> first);
                for (int i = 0; i < 16; i++) {
                    keys[first + i] =
                        (uint16_t)(2 * keys[first + i] + ((quarter & bits[i]) == bits[i]));
                }
            }
        }
        for (uint32_t weight = (uint32_t)rows->weights[word]; any; any &= any - 1) {
            counts[keys[__builtin_ctzll(any)]] += weight;
        }
    }
}

CHD_INLINE size_t chd_plain_collect(uint32_t *counts, size_t cells, uint32_t *occupied) {
    size_t found = 0;
    for (uint32_t *group = counts; group < counts + cells; group += 16) {
        uint32_t any = 0;
        for (int i = 0; i < 16; i++) {
            any |= group[i];
        }
        for (int i = 0; any && i < 16; i++) {
            occupied[found] = group[i];
            found += group[i] != 0;
            group[i] = 0;
        }
    }
    return found;
}

#endif
