/* Screening, against every pair's gain, and with no time to do it in. */
#include <math.h>

#include "search/partners.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    VARIABLES = 12
};

/* The watch starts with `spent` seconds of its `limit` gone. The caller clears the space. */
static chd_space screened(const small_problem *small, double spent, double limit) {
    chd_space space;
    chd_cache cache;
    chd_crew *crew = NULL;
    chd_watch watch;
    require(!chd_space_init(&space, &small->problem));
    require(!chd_space_cache(&space, 1, &cache));
    require(!chd_crew_new(1, &crew));
    chd_watch_start(&watch, limit, NULL, NULL);
    watch.started -= spent;
    require(!chd_find_partners(&space, crew, &cache, 1, &watch));
    chd_crew_free(crew);
    chd_cache_clear(&cache);
    return space;
}

static void partners_come_in_the_order_of_their_gains(void **state) {
    (void)state;
    small_problem *small = small_problem_new(VARIABLES, 0, "bic", 1);
    chd_space space = screened(small, 0, 0);
    assert_int_equal(space.partner_count, VARIABLES - 1);
    for (int u = 0; u < VARIABLES; u++) {
        double previous = INFINITY;
        for (int i = 0; i < space.partner_count; i++) {
            int v = space.partners[u * space.partner_count + i];
            double gain = chd_gain(small->evaluator, u, v, NULL, 0);
            assert_true(gain <= previous + 1e-4);
            previous = gain;
        }
    }
    chd_space_clear(&space);
    small_problem_free(small);
}

static void screening_leaves_half_the_time_and_usable_partners(void **state) {
    (void)state;
    small_problem *small = small_problem_new(VARIABLES, 0, "bic", 1);
    chd_space space = screened(small, 600, 1000);
    assert_int_equal(space.partner_count, VARIABLES - 1);
    for (int u = 0; u < VARIABLES; u++) {
        for (int i = 0; i < space.partner_count; i++) {
            assert_int_equal(space.partners[u * space.partner_count + i], (u + 1 + i) % VARIABLES);
        }
    }
    chd_space_clear(&space);
    small_problem_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partners_come_in_the_order_of_their_gains),
        cmocka_unit_test(screening_leaves_half_the_time_and_usable_partners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
