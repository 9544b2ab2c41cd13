#include "data/draws.h"
#include "data/within_groups.h"
#include "tests/support/testing.h"

/* Subject 0 has the 6 orders of three groups, and subject 1 the 2 of two. */
static void permutations_are_uniform_within_subjects(void **state) {
    (void)state;
    const int draws = 12000, subjects[] = {0, 1, 0, -1, 1, 0};
    double times[3][3][2] = {0};
    chd_random random = chd_random_stream(1, 0);
    for (int i = 0; i < draws; i++) {
        int groups[] = {0, 0, 1, -1, 1, 2};
        require(!chd_permute_groups(6, subjects, 2, &random, groups));
        require(groups[3] == -1 && groups[1] + groups[4] == 1);
        require(groups[0] + groups[2] + groups[5] == 3);
        times[groups[0]][groups[2]][groups[1]]++;
    }
    for (int i = 0; i < 18; i++) {
        int first = i / 6, second = i / 2 % 3;
        assert_near(times[first][second][i % 2], first == second ? 0 : draws / 12.0, 150);
    }
}

static void subsamples_have_their_size_and_favour_no_row(void **state) {
    (void)state;
    chd_data data = {.rows = 10, .n = 10};
    chd_random random = chd_random_stream(1, 0);
    double weights[10], times[10] = {0};
    for (int i = 0; i < 5000; i++) {
        chd_draw_subsample(&data, 0.3, &random, weights);
        assert_near(chd_reweighted(&data, weights).n, 3, 0);
        for (int row = 0; row < 10; row++) {
            times[row] += weights[row];
        }
    }
    for (int row = 0; row < 10; row++) {
        assert_near(times[row], 1500, 160);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(permutations_are_uniform_within_subjects),
        cmocka_unit_test(subsamples_have_their_size_and_favour_no_row)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
