/* The queue of flips, against sorting. */
#include <stdlib.h>

#include "base/random.h"
#include "search/queue.h"
#include "tests/support/testing.h"

enum {
    MAX_COUNT = 200
};

static int descending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* There are few gains and few pairs, so that both ties and duplicates are common. */
static void halving_keeps_the_better_half_in_order(void **state) {
    (void)state;
    for (size_t count = 1; count <= MAX_COUNT; count++) {
        chd_queue queue = {0};
        double gains[MAX_COUNT];
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = chd_scramble(count * MAX_COUNT + i);
            gains[i] = (double)(bits % 41);
            require(!chd_queue_push(&queue, 0, 1 + (int)(bits >> 63), gains[i]));
        }
        qsort(gains, count, sizeof *gains, descending);
        size_t kept = (count + 1) / 2;
        assert_near(chd_queue_halve(&queue), gains[kept - 1], 0);
        assert_int_equal(queue.count, kept);
        for (size_t i = 0; i < kept; i++) {
            assert_near(chd_queue_pop(&queue).gain, gains[i], 0);
        }
        chd_queue_clear(&queue);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halving_keeps_the_better_half_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
