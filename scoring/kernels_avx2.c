/* The counting kernels for AVX2. */
#include "scoring/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define TARGET __attribute__((target("avx2,bmi")))

static bool available(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}

TARGET CHD_INLINE __m256i load(const uint64_t *words) {
    return _mm256_load_si256((const __m256i *)words);
}

/* AVX2 has no popcount, so each half byte looks up its own. The caller splits the planes into
 * halves once, since an AND of halves is the half of the AND. */
TARGET CHD_INLINE __m256i popcount(__m256i low, __m256i high) {
    __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i bytes =
        _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high));
    return _mm256_sad_epu8(bytes, _mm256_setzero_si256());
}

TARGET CHD_INLINE void fixed_tile(const chd_bit_planes *rows, const uint64_t *mask,
                                  const uint64_t *const *planes, int count, uint32_t *counts) {
    int subsets = 1 << count;
    __m256i sums[1 << CHD_TILE_PLANES];
    CHD_UNROLL
    for (int subset = 0; subset < subsets; subset++) {
        sums[subset] = _mm256_setzero_si256();
    }
    for (size_t word = 0; word < rows->words; word += 4) {
        __m256i weights = load(rows->weights + word);
        __m256i low[1 << CHD_TILE_PLANES];
        __m256i high[1 << CHD_TILE_PLANES];
        low[0] = load(mask + word) & _mm256_set1_epi8(15);
        high[0] = _mm256_srli_epi64(load(mask + word), 4) & _mm256_set1_epi8(15);
        CHD_UNROLL
        for (int subset = 0; subset < subsets; subset++) {
            if (subset) {
                __m256i plane = load(planes[__builtin_ctz(subset)] + word);
                low[subset] = low[subset & (subset - 1)] & plane;
                high[subset] = high[subset & (subset - 1)] & _mm256_srli_epi64(plane, 4);
            }
            sums[subset] += _mm256_mul_epu32(popcount(low[subset], high[subset]), weights);
        }
    }
    uint32_t supports[1 << CHD_TILE_PLANES];
    CHD_UNROLL
    for (int subset = 0; subset < subsets; subset += 2) {
        __m256i pairs = sums[subset] | _mm256_slli_epi64(sums[subset + 1], 32);
        __m128i halves = _mm256_castsi256_si128(pairs) + _mm256_extracti128_si256(pairs, 1);
        uint64_t pair = (uint64_t)halves[0] + (uint64_t)halves[1];
        supports[subset] = (uint32_t)pair;
        supports[subset + 1] = (uint32_t)(pair >> 32);
    }
    chd_invert_supports(supports, count, counts);
}

TARGET static void tile(const chd_bit_planes *rows, const uint64_t *mask,
                        const uint64_t *const *planes, int count, uint32_t *counts) {
    CHD_SPECIALISE_TILE(fixed_tile, rows, mask, planes, count, counts);
}

TARGET static bool intersect(const chd_bit_planes *rows, const uint64_t *restrict mask,
                             const uint64_t *restrict plane, uint64_t *restrict both) {
    return chd_plain_intersect(rows, mask, plane, both);
}

TARGET static void index_rows(const chd_bit_planes *rows, const uint64_t *const *planes, int count,
                              uint32_t *counts) {
    chd_plain_index(rows, planes, count, counts);
}

TARGET static size_t collect(uint32_t *counts, size_t cells, uint32_t *occupied) {
    return chd_plain_collect(counts, cells, occupied);
}

const chd_kernels chd_avx2_kernels = {
    .name = "AVX2",
    .available = available,
    .tile_time = 6,
    .index_time = 1800,
    .intersect = intersect,
    .tile = tile,
    .index = index_rows,
    .collect = collect,
};

#endif
