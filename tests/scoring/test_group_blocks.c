/* Groups made and forecast by BLAS, against the same point by point. */
#include <stdlib.h>

#include "scoring/groups/blocks.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    K = 37,
    ROWS = 400
};

static void draw_cloud(chd_cloud *cloud) {
    static double values[K][ROWS], counts[ROWS];
    chd_variable variables[K];
    chd_random random = chd_random_stream(1, 1);
    for (int j = 0; j < K; j++) {
        for (int row = 0; row < ROWS; row++) {
            values[j][row] = round(4 * random_normal(&random)) + (j ? values[0][row] : 0);
            counts[row] = 1 + row % 3;
        }
        variables[j] = (chd_variable){.values = values[j]};
    }
    require(!chd_cloud_init(NULL, variables, K, ROWS, counts, NULL, cloud));
}

static void blocks_equal_points(void **state) {
    (void)state;
    chd_cloud cloud;
    chd_group_scorer scorer;
    draw_cloud(&cloud);
    require(!chd_group_scorer_init(&cloud, NAN, &scorer));
    chd_group *plain = calloc(1, chd_group_bytes(K)), *blocked = calloc(1, chd_group_bytes(K));
    double *work = calloc(chd_group_work_size(K), sizeof *work), forecasts[ROWS];
    require(plain && blocked && work);
    int labels[ROWS];
    for (int i = 0; i < cloud.count; i++) {
        labels[i] = i % 5 < 2 ? 1 : i % 5 - 2;
        if (labels[i] == 1) {
            chd_group_add(&cloud, plain, i, 1);
        }
    }
    chd_group_refresh(&scorer, plain, NULL);
    chd_group_add_all(&cloud, blocked, labels, 1, work);
    chd_group_refresh(&scorer, blocked, work);
    assert_int_equal(blocked->members, plain->members);
    assert_near(blocked->fit, plain->fit, 1e-7);
    chd_group_forecast_all(&cloud, blocked, labels, 1, 1, work, forecasts);
    for (int i = 0; i < cloud.count; i++) {
        if (labels[i] >= 1) {
            assert_near(forecasts[i], chd_group_forecast(&cloud, plain, i, labels[i] == 1 ? -1 : 1),
                        1e-7);
        }
    }
    free(plain);
    free(blocked);
    free(work);
    chd_group_scorer_clear(&scorer);
    chd_cloud_clear(&cloud);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_equal_points)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
