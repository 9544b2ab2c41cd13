/* Each wrapper against the loops that it stands for, on shapes that are not square. */
#include <math.h>

#include "base/linalg/dense.h"
#include "base/random.h"
#include "tests/support/testing.h"

enum {
    SIZE = 5,
    LENGTH = 9
};

static double x[SIZE][LENGTH], gram[SIZE][SIZE];

static int draw(void **state) {
    (void)state;
    chd_random random = chd_random_stream(1, 0);
    for (int k = 0; k < LENGTH; k++) {
        for (int i = 0; i < SIZE; i++) {
            x[i][k] = chd_random_unit(&random) - 0.5;
        }
        for (int i = 0; i < SIZE * SIZE; i++) {
            gram[i / SIZE][i % SIZE] += x[i / SIZE][k] * x[i % SIZE][k];
        }
    }
    return chd_reserve_blas();
}

static void products_fill_the_stated_entries(void **state) {
    (void)state;
    double by_rows[SIZE][SIZE] = {0}, by_columns[SIZE][SIZE] = {0}, part[2][SIZE + 1];
    double transposed[LENGTH][SIZE];
    for (int i = 0; i < SIZE * LENGTH; i++) {
        transposed[i % LENGTH][i / LENGTH] = x[i / LENGTH][i % LENGTH];
    }
    chd_row_products(SIZE, 4, x[0], LENGTH, 0, by_rows[0]);
    chd_row_products(SIZE, LENGTH - 4, x[0] + 4, LENGTH, 1, by_rows[0]);
    chd_add_column_products(SIZE, LENGTH, transposed[0], by_columns[0]);
    chd_multiply_transposed(2, SIZE, LENGTH, x[3], x[0], part[0], SIZE + 1);
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++) {
            assert_near(by_rows[i][j], j <= i ? gram[i][j] : 0, 1e-14);
            assert_near(by_columns[i][j], j <= i ? gram[i][j] : 0, 1e-14);
            assert_near(chd_dot(LENGTH, x[i], x[j]), gram[i][j], 1e-14);
        }
        assert_near(part[1][i], gram[4][i], 1e-14);
    }
}

static void the_factor_solves_and_inverts(void **state) {
    (void)state;
    double factor[SIZE][SIZE], solved[SIZE][SIZE];
    for (int i = 0; i < SIZE * SIZE; i++) {
        factor[i / SIZE][i % SIZE] = i / SIZE <= i % SIZE ? gram[i / SIZE][i % SIZE] : NAN;
        solved[i / SIZE][i % SIZE] = i / SIZE == i % SIZE;
    }
    assert_int_equal(chd_cholesky(SIZE, factor[0]), 0);
    chd_cholesky_solve(SIZE, factor[0], SIZE, solved[0]);
    assert_true(chd_cholesky_invert(SIZE, factor[0]));
    for (int i = 0; i < SIZE; i++) {
        for (int j = i; j < SIZE; j++) {
            assert_near(chd_dot(SIZE, gram[i], solved[j]), i == j, 1e-10);
            assert_near(factor[i][j], solved[i][j], 1e-10);
        }
    }
    assert_int_equal(chd_cholesky(2, (double[]){1, 2, 2, 1}), 2);
}

/* The variables are a, b and 2a + b, for independent a and b of variance 1. */
static void pivoting_finds_a_relation(void **state) {
    (void)state;
    double matrix[] = {1, 0, 0, 0, 1, 0, 2, 1, 5}, work[6];
    int pivots[3];
    assert_int_equal(chd_pivoted_cholesky(3, matrix, 1e-9, pivots, work), 2);
    assert_memory_equal(pivots, ((int[]){3, 2, 1}), sizeof pivots);
    chd_back_substitute(2, matrix, 3, matrix + 6);
    assert_near(matrix[6], 0.5, 1e-14);
    assert_near(matrix[7], -0.5, 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_fill_the_stated_entries),
        cmocka_unit_test(the_factor_solves_and_inverts),
        cmocka_unit_test(pivoting_finds_a_relation),
    };
    return cmocka_run_group_tests(tests, draw, NULL);
}
