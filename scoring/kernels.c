/* The portable kernels, and the choice among all of them. */
#include "scoring/kernels.h"

static bool always(void) {
    return true;
}

CHD_INLINE void fixed_tile(const chd_bit_planes *rows, const uint64_t *mask,
                           const uint64_t *const *planes, int count, uint32_t *counts) {
    int subsets = 1 << count;
    uint32_t supports[1 << CHD_TILE_PLANES] = {0};
    for (size_t word = 0; word < rows->words; word++) {
        if (!mask[word]) {
            continue;
        }
        uint32_t weight = (uint32_t)rows->weights[word];
        uint64_t members[1 << CHD_TILE_PLANES];
        CHD_UNROLL
        for (int subset = 0; subset < subsets; subset++) {
            members[subset] =
                subset ? members[subset & (subset - 1)] & planes[__builtin_ctz(subset)][word]
                       : mask[word];
            supports[subset] += weight * (uint32_t)__builtin_popcountll(members[subset]);
        }
    }
    chd_invert_supports(supports, count, counts);
}

static void tile(const chd_bit_planes *rows, const uint64_t *mask, const uint64_t *const *planes,
                 int count, uint32_t *counts) {
    CHD_SPECIALISE_TILE(fixed_tile, rows, mask, planes, count, counts);
}

static const chd_kernels portable_kernels = {
    .name = "portable",
    .available = always,
    .tile_time = 32,
    .index_time = 1200,
    .intersect = chd_plain_intersect,
    .tile = tile,
    .index = chd_plain_index,
    .collect = chd_plain_collect,
};

const chd_kernels *chd_available_kernels(size_t index) {
    static const chd_kernels *const all[] = {
#ifdef __x86_64__
        &chd_avx512_kernels,
        &chd_avx2_kernels,
#endif
        &portable_kernels,
        NULL,
    };
    for (const chd_kernels *const *kernels = all; *kernels; kernels++) {
        if ((*kernels)->available() && index-- == 0) {
            return *kernels;
        }
    }
    return NULL;
}
