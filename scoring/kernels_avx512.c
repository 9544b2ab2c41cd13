/* The counting kernels for AVX-512, as in Ice Lake, Zen 4 and later processors. */
#include "scoring/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <string.h>

#define TARGET                                                                                     \
    __attribute__((target("avx512f,avx512bw,avx512ifma,avx512vbmi2,avx512vpopcntdq,popcnt")))

enum {
    BATCH_WORDS = 32,
    COPIES = 4,
    MAX_COPIED_CELLS = 1024 /* for which the copies of a table fit in the first-level cache */
};

static bool available(void) {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512ifma") &&
           __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq");
}

TARGET static bool intersect(const chd_bit_planes *rows, const uint64_t *mask,
                             const uint64_t *plane, uint64_t *both) {
    __m512i any = _mm512_setzero_si512();
    for (size_t word = 0, words = rows->words; word < words; word += CHD_BLOCK_WORDS) {
        __m512i members = _mm512_load_si512(mask + word) & _mm512_load_si512(plane + word);
        _mm512_store_si512(both + word, members);
        any |= members;
    }
    return _mm512_test_epi64_mask(any, any) != 0;
}

TARGET CHD_INLINE void fixed_tile(const chd_bit_planes *rows, const uint64_t *mask,
                                  const uint64_t *const *planes, int count, uint32_t *counts) {
    int subsets = 1 << count;
    __m512i sums[1 << CHD_TILE_PLANES];
    CHD_UNROLL
    for (int subset = 0; subset < subsets; subset++) {
        sums[subset] = _mm512_setzero_si512();
    }
    for (size_t word = 0; word < rows->words; word += CHD_BLOCK_WORDS) {
        __m512i weights = _mm512_load_si512(rows->weights + word);
        __m512i members[1 << CHD_TILE_PLANES];
        members[0] = _mm512_load_si512(mask + word);
        CHD_UNROLL
        for (int subset = 0; subset < subsets; subset++) {
            if (subset) {
                members[subset] = members[subset & (subset - 1)] &
                                  _mm512_load_si512(planes[__builtin_ctz(subset)] + word);
            }
            sums[subset] =
                _mm512_madd52lo_epu64(sums[subset], _mm512_popcnt_epi64(members[subset]), weights);
        }
    }
    uint32_t supports[1 << CHD_TILE_PLANES];
    CHD_UNROLL
    for (int subset = 0; subset < subsets; subset += 2) {
        uint64_t pair = (uint64_t)_mm512_reduce_add_epi64(sums[subset] |
                                                          _mm512_slli_epi64(sums[subset + 1], 32));
        supports[subset] = (uint32_t)pair;
        supports[subset + 1] = (uint32_t)(pair >> 32);
    }
    chd_invert_supports(supports, count, counts);
}

TARGET static void tile(const chd_bit_planes *rows, const uint64_t *mask,
                        const uint64_t *const *planes, int count, uint32_t *counts) {
    CHD_SPECIALISE_TILE(fixed_tile, rows, mask, planes, count, counts);
}

/* One byte for each row of a word, made of its bits in the planes from `first` up to `end`. */
TARGET CHD_INLINE __m512i key_bytes(const uint64_t *const *planes, int first, int end,
                                    size_t word) {
    __m512i bytes = _mm512_setzero_si512();
    CHD_UNROLL
    for (int bit = 0; bit < 8; bit++) {
        if (first + bit < end) {
            bytes = _mm512_mask_add_epi8(bytes, planes[first + bit][word], bytes,
                                         _mm512_set1_epi8((char)(1 << bit)));
        }
    }
    return bytes;
}

/* Compressing straight into memory is very slow on Zen 4, so a whole vector is stored. */
TARGET CHD_INLINE uint16_t *append_nonzero(uint16_t *end, __m512i keys) {
    __mmask32 nonzero = _mm512_test_epi16_mask(keys, keys);
    _mm512_storeu_si512(end, _mm512_maskz_compress_epi16(nonzero, keys));
    return end + __builtin_popcount(nonzero);
}

/* Successive rows go to different tables, so that an addition seldom waits for the last one to the
 * same cell. The keys must be followed by zeros. */
CHD_INLINE void add_rows(const uint16_t *keys, const uint16_t *end, uint32_t weight,
                         uint32_t *const *tables) {
    for (; keys < end; keys += 2 * COPIES) {
        CHD_UNROLL
        for (int i = 0; i < 2 * COPIES; i++) {
            tables[i % COPIES][keys[i]] += weight;
        }
    }
}

TARGET static void index_rows(const chd_bit_planes *rows, const uint64_t *const *planes, int count,
                              uint32_t *counts) {
    size_t cells = (size_t)1 << count;
    size_t copied = cells <= MAX_COPIED_CELLS && cells <= 8 * rows->words ? cells : 0;
    uint32_t copies[(COPIES - 1) * MAX_COPIED_CELLS];
    memset(copies, 0, (COPIES - 1) * copied * sizeof *copies);
    uint32_t *tables[COPIES];
    CHD_UNROLL
    for (size_t i = 0; i < COPIES; i++) {
        tables[i] = i && copied ? copies + (i - 1) * copied : counts;
    }
    for (size_t word = 0; word < rows->words && rows->weights[word];) {
        uint64_t weight = rows->weights[word];
        size_t stop = word + BATCH_WORDS < rows->words ? word + BATCH_WORDS : rows->words;
        uint16_t keys[64 * BATCH_WORDS + 2 * COPIES];
        uint16_t *end = keys;
        for (; word < stop && rows->weights[word] == weight; word++) {
            __m512i low = key_bytes(planes, 0, count, word);
            __m512i high = key_bytes(planes, 8, count, word);
            end = append_nonzero(end, _mm512_unpacklo_epi8(low, high));
            end = append_nonzero(end, _mm512_unpackhi_epi8(low, high));
        }
        memset(end, 0, 2 * COPIES * sizeof *keys);
        add_rows(keys, end, (uint32_t)weight, tables);
    }
    for (size_t cell = 0; cell < copied; cell += 16) {
        __m512i sums = _mm512_setzero_si512();
        CHD_UNROLL
        for (int i = 0; i < COPIES; i++) {
            sums = _mm512_add_epi32(sums, _mm512_loadu_si512(tables[i] + cell));
        }
        _mm512_storeu_si512(counts + cell, sums);
    }
    counts[0] = 0;
}

TARGET static size_t collect(uint32_t *counts, size_t cells, uint32_t *occupied) {
    size_t found = 0;
    for (size_t cell = 0; cell < cells; cell += 16) {
        __m512i group = _mm512_loadu_si512(counts + cell);
        __mmask16 nonzero = _mm512_test_epi32_mask(group, group);
        _mm512_storeu_si512(occupied + found, _mm512_maskz_compress_epi32(nonzero, group));
        _mm512_storeu_si512(counts + cell, _mm512_setzero_si512());
        found += (size_t)__builtin_popcount(nonzero);
    }
    return found;
}

const chd_kernels chd_avx512_kernels = {
    .name = "AVX-512",
    .available = available,
    .tile_time = 2,
    .index_time = 500,
    .intersect = intersect,
    .tile = tile,
    .index = index_rows,
    .collect = collect,
};

#endif
