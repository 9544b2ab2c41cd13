/* Subsets of a clique, one bit for each member. */
#ifndef CHD_GRAPH_MASK_H
#define CHD_GRAPH_MASK_H

#include <stdint.h>

typedef uint64_t chd_mask;

/* Runs its body with `bit` as each position of the mask in turn, from the lowest. */
#define CHD_EACH_BIT(bit, mask)                                                                    \
    for (chd_mask bit##_left = (mask), (bit) = 0;                                                  \
         bit##_left && ((bit) = (chd_mask)chd_mask_first(bit##_left), 1);                          \
         bit##_left &= bit##_left - 1)

static inline chd_mask chd_mask_bit(int position) {
    return (chd_mask)1 << position;
}

/* All of a clique of 1 … 64 members. */
static inline chd_mask chd_mask_full(int size) {
    return ~(chd_mask)0 >> (64 - size);
}

static inline int chd_mask_size(chd_mask mask) {
    return __builtin_popcountll(mask);
}

/* The lowest position of a mask that is not empty. */
static inline int chd_mask_first(chd_mask mask) {
    return __builtin_ctzll(mask);
}

/* The same subset, of a clique that has lost the member at `position`. */
static inline chd_mask chd_mask_without(chd_mask mask, int position) {
    chd_mask below = chd_mask_bit(position) - 1;
    return (mask & below) | (mask >> 1 & ~below);
}

/* Carries a subset over a link: the members of `mask` that lie in the separator, which is `from`
 * on this side and `to` on the other. */
static inline chd_mask chd_mask_carry(chd_mask mask, chd_mask from, chd_mask to) {
    chd_mask carried = 0;
    for (; from; from &= from - 1, to &= to - 1) {
        carried |= mask & from & -from ? to & -to : 0;
    }
    return carried;
}

#endif
