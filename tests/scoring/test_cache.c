#include "scoring/cache.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

/* The rank of some keys over GF(2), by elimination. */
static int rank_of(chd_key *keys, int count) {
    int rank = 0;
    for (int i = 0; i < count; i++) {
        int word = 0;
        while (word < 3 && keys[i].words[word] == 0) {
            word++;
        }
        if (word == 3) {
            continue;
        }
        uint64_t pivot = keys[i].words[word] & -keys[i].words[word];
        for (int j = i + 1; j < count; j++) {
            keys[j] = keys[j].words[word] & pivot ? chd_key_toggle(keys[j], keys[i]) : keys[j];
        }
        rank++;
    }
    return rank;
}

/* Two sets of t variables share a key exactly when some 2t keys are dependent. Runs of consecutive
 * variables are the hard case, for they fill subspaces of the field. */
static void keys_of_any_two_keyed_sets_differ(void **state) {
    (void)state;
    chd_random random = chd_random_stream(1, 0);
    for (int variables = 255; variables <= UINT16_MAX; variables = 2 * variables + 1) {
        int count = 2 * chd_largest_keyed_set(variables);
        assert_in_range(count, 24, 48);
        for (int trial = 0; trial < 200; trial++) {
            chd_key keys[48];
            int stride = 1 + trial % 2 * chd_random_below(&random, variables / count);
            int first =
                trial == 0 ? 0 : chd_random_below(&random, variables - (count - 1) * stride);
            for (int i = 0; i < count; i++) {
                keys[i] = chd_variable_key(first + i * stride, variables);
            }
            assert_int_equal(rank_of(keys, count), count);
        }
    }
}

static void check_cache(size_t max_bytes, int min_hits) {
    small_problem *small = small_problem_new(10, 0, "bic", 1);
    chd_cache cache;
    require(chd_cache_init(&cache, small->scorer, 10, max_bytes) == CHD_OK);
    chd_random random = chd_random_stream(2, 0);
    int hits = 0;
    for (int trial = 0; trial < 20000; trial++) {
        uint16_t set[10];
        int size = small_members((unsigned)chd_random_below(&random, 1 << 10), set);
        chd_key key = {{0}};
        for (int i = 0; i < size; i++) {
            key = chd_key_toggle(key, chd_variable_key(set[i], 10));
        }
        const double *known = chd_cache_find(&cache, key, size);
        hits += known != NULL;
        assert_near(known ? *known : chd_cache_evaluate(&cache, key, set, size),
                    chd_set_score(small->evaluator, set, size), 0);
    }
    assert_true(hits >= min_hits);
    assert_true(sizeof(chd_cache_bucket) << cache.bits <= max_bytes);
    chd_cache_clear(&cache);
    small_problem_free(small);
}

static void hits_equal_misses_to_the_bit_within_any_bound(void **state) {
    (void)state;
    check_cache(128, 20); /* four entries, so nearly every store collides */
    check_cache(1 << 20, 18000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_of_any_two_keyed_sets_differ),
        cmocka_unit_test(hits_equal_misses_to_the_bit_within_any_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
