/* One thread's memory of set scores, within a fixed bound on its size.
 *
 * A set's key is the XOR of its variables' keys, so a search updates it in constant time, as with
 * Zobrist hashing. But the keys are not random. Variable v has the odd powers x, x³, … x^(2t−1) of
 * x = v + 1 in a field of 2^m elements: a column of the check matrix of a BCH code. No 2t columns
 * sum to zero, so no two sets of up to t variables share a key. Larger sets are not cached, and
 * the whole key is compared, so a collision can never give a wrong score. */
#ifndef CHD_SCORING_CACHE_H
#define CHD_SCORING_CACHE_H

#include "scoring/scorer.h"

typedef struct chd_key {
    uint64_t words[3];
} chd_key;

static inline chd_key chd_key_toggle(chd_key a, chd_key b) {
    return (chd_key){{a.words[0] ^ b.words[0], a.words[1] ^ b.words[1], a.words[2] ^ b.words[2]}};
}

static inline bool chd_key_equal(chd_key a, chd_key b) {
    chd_key difference = chd_key_toggle(a, b);
    return (difference.words[0] | difference.words[1] | difference.words[2]) == 0;
}

/* The key of one of `variables` variables. */
chd_key chd_variable_key(int variable, int variables);

/* The t above: 24 for up to 255 variables, and never below 12. */
int chd_largest_keyed_set(int variables);

/* An unused entry is all zeros, which rightly says that the empty set scores 0. */
typedef struct chd_cache_entry {
    chd_key key;
    double score;
} chd_cache_entry;

/* One line of the processor's cache, with the newer entry first. */
typedef struct chd_cache_bucket {
    chd_cache_entry entries[2];
} chd_cache_bucket;

typedef struct chd_cache {
    chd_evaluator *evaluator; /* owned */
    chd_cache_bucket *buckets;
    int bits, max_bits; /* there are 2^bits buckets */
    int largest_keyed_set;
    size_t stored;
    char apart[64]; /* in an array, keeps each thread's cache off the next one's line of memory */
} chd_cache;

/* It starts small, and grows with use up to `max_bytes`. chd_cache_clear is safe after a failure,
 * and on all zeros. */
chd_status chd_cache_init(chd_cache *cache, const chd_scorer *scorer, int largest_set,
                          size_t max_bytes);
void chd_cache_clear(chd_cache *cache);

static inline chd_cache_bucket *chd_cache_bucket_of(const chd_cache *cache, chd_key key) {
    uint64_t hash = (key.words[0] ^ key.words[1] ^ key.words[2]) * 0x9e3779b97f4a7c15U;
    return &cache->buckets[hash >> (64 - cache->bits)];
}

/* The remembered score of the set with this key and size, or NULL. */
static inline const double *chd_cache_find(const chd_cache *cache, chd_key key, int size) {
    const chd_cache_entry *entries = chd_cache_bucket_of(cache, key)->entries;
    const chd_cache_entry *entry = &entries[!chd_key_equal(entries[0].key, key)];
    return chd_key_equal(entry->key, key) && size <= cache->largest_keyed_set ? &entry->score
                                                                              : NULL;
}

/* Evaluates a set that was not found, and remembers it. */
double chd_cache_evaluate(chd_cache *cache, chd_key key, const uint16_t *set, int size);

#endif
