/* A random stream cheap enough for the hot loop: xoshiro256++ (Blackman and Vigna 2021). */
#ifndef CHD_BASE_RANDOM_H
#define CHD_BASE_RANDOM_H

#include <stdint.h>

typedef struct chd_random {
    uint64_t state[4];
} chd_random;

/* The SplitMix64 scrambler: a bijection in which every input bit reaches every output bit. */
static inline uint64_t chd_scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* Each (seed, stream) pair gives a stream of its own. */
static inline chd_random chd_random_stream(uint64_t seed, uint64_t stream) {
    chd_random random;
    uint64_t x = chd_scramble(chd_scramble(seed) ^ stream);
    for (int i = 0; i < 4; i++) {
        random.state[i] = x = chd_scramble(x);
    }
    return random;
}

static inline uint64_t chd_random_bits(chd_random *random) {
    uint64_t *s = random->state;
    uint64_t sum = s[0] + s[3];
    uint64_t result = (sum << 23 | sum >> 41) + s[0];
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return result;
}

/* One of 0 … bound − 1, uniform to within bound / 2^32. */
static inline int chd_random_below(chd_random *random, int bound) {
    return (int)((chd_random_bits(random) >> 32) * (uint64_t)bound >> 32);
}

/* Uniform on the open interval (0, 1). */
static inline double chd_random_unit(chd_random *random) {
    return ((double)(int64_t)(chd_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

#endif
