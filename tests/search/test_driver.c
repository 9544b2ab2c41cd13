/* The driver, with a method that knows no graph: each chain sums its random numbers. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "search/driver.h"
#include "tests/support/testing.h"

enum {
    CHAINS = 3,
    STEPS = 30000
};

typedef struct summing {
    chd_driver driver;
    chd_random randoms[CHAINS];
    uint64_t sums[CHAINS];
    int rounds, last_round;
} summing;

static void advance(void *state, int chain, chd_turn *turn) {
    summing *run = state;
    for (; chd_turn_continues(turn); turn->used++) {
        run->sums[chain] += chd_random_bits(&run->randoms[chain]);
    }
}

static chd_status exchange(void *state) {
    summing *run = state;
    run->driver.finished = ++run->rounds == run->last_round;
    return CHD_OK;
}

static void archive_chain(void *state, int chain, chd_archive *archive) {
    summing *run = state;
    CHD_ARCHIVE(archive, run->randoms[chain]);
    CHD_ARCHIVE(archive, run->sums[chain]);
}

static void archive_budget(void *state, chd_archive *archive) {
    CHD_ARCHIVE(archive, ((summing *)state)->driver.budget);
}

static chd_status describe(void *state, chd_snapshot *snapshot) {
    (void)state, (void)snapshot;
    return CHD_OK;
}

static chd_status run_sums(summing *run, chd_run_settings settings) {
    static const chd_method method = {advance,       exchange,       NULL,
                                      archive_chain, archive_budget, describe};
    settings.chains = CHAINS;
    settings.steps = STEPS;
    for (int c = 0; c < CHAINS; c++) {
        run->randoms[c] = chd_random_stream(1, c);
    }
    require(!chd_driver_init(&run->driver, &method, run, &settings));
    chd_status status = chd_driver_run(&run->driver);
    chd_driver_clear(&run->driver);
    return status;
}

static void every_step_is_taken_once_on_any_threads(void **state) {
    (void)state;
    summing one = {0}, many = {0};
    require(!run_sums(&one, (chd_run_settings){.threads = 1}));
    require(!run_sums(&many, (chd_run_settings){.threads = 4}));
    assert_int_equal(one.driver.budget.used, STEPS);
    assert_int_equal(one.driver.ending, CHD_ENDED_STEPS);
    assert_memory_equal(one.sums, many.sums, sizeof one.sums);
}

static bool refuse(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void the_method_or_the_caller_may_end_it(void **state) {
    (void)state;
    summing finished = {.last_round = 2}, cancelled = {0};
    require(!run_sums(&finished, (chd_run_settings){0}));
    assert_int_equal(finished.driver.ending, CHD_ENDED_FINISHED);
    assert_int_equal(finished.rounds, 2);
    require(!run_sums(&cancelled, (chd_run_settings){.progress = refuse}));
    assert_int_equal(cancelled.driver.ending, CHD_ENDED_CANCELLED);
    assert_int_equal(cancelled.rounds, 0);
}

static void keep(void *user, const chd_snapshot *snapshot) {
    chd_snapshot *kept = user;
    *kept = *snapshot;
    require(kept->inner = malloc(snapshot->inner_size));
    memcpy(kept->inner, snapshot->inner, snapshot->inner_size);
}

static void a_resumed_run_ends_as_an_unbroken_one(void **state) {
    (void)state;
    summing whole = {0}, first = {.last_round = 3}, rest = {0}, damaged = {0};
    chd_snapshot kept = {0};
    require(!run_sums(&whole, (chd_run_settings){0}));
    require(!run_sums(&first, (chd_run_settings){.hooks = {.save = keep, .user = &kept}}));
    assert_in_range(kept.steps, 1, STEPS - 1);
    require(!run_sums(&rest, (chd_run_settings){.hooks.resumed = &kept}));
    assert_int_equal(first.rounds + rest.rounds, whole.rounds);
    assert_memory_equal(rest.sums, whole.sums, sizeof whole.sums);
    kept.inner_size--;
    assert_int_equal(run_sums(&damaged, (chd_run_settings){.hooks.resumed = &kept}),
                     CHD_ERROR_DATA);
    free(kept.inner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_is_taken_once_on_any_threads),
        cmocka_unit_test(the_method_or_the_caller_may_end_it),
        cmocka_unit_test(a_resumed_run_ends_as_an_unbroken_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
