#include "scoring/cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MIN_FIELD_BITS = 8,
    FIRST_CACHE_BITS = 8,
    HUGE_PAGE = 2 << 20
};

static int field_bits(int variables) {
    int bits = MIN_FIELD_BITS;
    while (variables >> bits) {
        bits++;
    }
    return bits;
}

static uint32_t field_product(uint32_t a, uint32_t b, int bits) {
    /* A primitive polynomial over GF(2) of each degree from 8 to 16. */
    static const uint32_t moduli[] = {0x11d,  0x211,  0x409,  0x805,  0x1053,
                                      0x201b, 0x4443, 0x8003, 0x1100b};
    uint32_t product = 0;
    for (; b; b >>= 1) {
        product ^= b & 1 ? a : 0;
        a <<= 1;
        a ^= a >> bits ? moduli[bits - MIN_FIELD_BITS] : 0;
    }
    return product;
}

int chd_largest_keyed_set(int variables) {
    return 3 * (64 / field_bits(variables));
}

chd_key chd_variable_key(int variable, int variables) {
    int bits = field_bits(variables);
    uint32_t power = (uint32_t)variable + 1, square = field_product(power, power, bits);
    chd_key key = {{0}};
    for (int i = 0; i < chd_largest_keyed_set(variables); i++) {
        key.words[i % 3] |= (uint64_t)power << (i / 3 * bits);
        power = field_product(power, square, bits);
    }
    return key;
}

/* Lookups land all over the table, so with small pages most of them would miss the TLB. */
static chd_cache_bucket *new_buckets(int bits) {
    size_t bytes = sizeof(chd_cache_bucket) << bits;
    chd_cache_bucket *buckets =
        aligned_alloc(bytes < HUGE_PAGE ? sizeof *buckets : HUGE_PAGE, bytes);
    if (!buckets) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE) {
        madvise(buckets, bytes, MADV_HUGEPAGE);
    }
#endif
    return memset(buckets, 0, bytes);
}

chd_status chd_cache_init(chd_cache *cache, const chd_scorer *scorer, int largest_set,
                          size_t max_bytes) {
    int variables = chd_statistics_variables(chd_scorer_statistics(scorer));
    *cache = (chd_cache){.max_bits = 1, .largest_keyed_set = chd_largest_keyed_set(variables)};
    while (sizeof(chd_cache_bucket) << (cache->max_bits + 1) <= max_bytes) {
        cache->max_bits++;
    }
    cache->bits = cache->max_bits < FIRST_CACHE_BITS ? cache->max_bits : FIRST_CACHE_BITS;
    cache->buckets = new_buckets(cache->bits);
    return cache->buckets ? chd_evaluator_new(scorer, largest_set, &cache->evaluator)
                          : CHD_ERROR_MEMORY;
}

void chd_cache_clear(chd_cache *cache) {
    chd_evaluator_free(cache->evaluator);
    free(cache->buckets);
    *cache = (chd_cache){0};
}

static void store(chd_cache *cache, chd_cache_entry entry) {
    chd_cache_entry *entries = chd_cache_bucket_of(cache, entry.key)->entries;
    entries[1] = entries[0];
    entries[0] = entry;
}

/* If memory is short the cache stays as it is, which costs only time. */
static void grow(chd_cache *cache) {
    chd_cache_bucket *old = cache->buckets, *larger = new_buckets(cache->bits + 1);
    if (!larger) {
        cache->max_bits = cache->bits;
        return;
    }
    size_t old_count = (size_t)1 << cache->bits++;
    cache->buckets = larger;
    for (size_t i = 0; i < old_count; i++) {
        for (int way = 1; way >= 0; way--) {
            if (!chd_key_equal(old[i].entries[way].key, (chd_key){{0}})) {
                store(cache, old[i].entries[way]);
            }
        }
    }
    free(old);
}

double chd_cache_evaluate(chd_cache *cache, chd_key key, const uint16_t *set, int size) {
    double score = chd_set_score(cache->evaluator, set, size);
    if (size <= cache->largest_keyed_set) {
        if (++cache->stored >> cache->bits && cache->bits < cache->max_bits) {
            grow(cache);
        }
        store(cache, (chd_cache_entry){key, score});
    }
    return score;
}
