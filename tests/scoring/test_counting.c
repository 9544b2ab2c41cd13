/* Every kernel that this processor can run, and every method of counting, against sorting. */
#include "scoring/discrete.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

enum {
    MAX_COUNTS = 1 << CHD_KEY_PLANES
};

static int ascending(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static size_t sort_nonzero(uint64_t *counts, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        counts[kept] = counts[i];
        kept += counts[i] != 0;
    }
    qsort(counts, kept, sizeof *counts, ascending);
    return kept;
}

/* Sorts the rows by cell, each with its weight in the low half of a number, and sums the runs. */
static size_t count_by_sorting(const synthetic *sample, const uint16_t *set, int size,
                               uint64_t *counts) {
    for (size_t row = 0; row < sample->rows; row++) {
        uint64_t cell = 0;
        for (int i = 0; i < size; i++) {
            cell = cell * sample->variables[set[i]].levels + sample->codes[set[i]][row];
        }
        counts[row] = cell << 32 | (sample->weights ? (uint64_t)sample->weights[row] : 1);
    }
    qsort(counts, sample->rows, sizeof *counts, ascending);
    size_t runs = 0;
    for (size_t row = 0; row < sample->rows;) {
        uint64_t sum = 0;
        for (uint64_t cell = counts[row] >> 32; row < sample->rows && counts[row] >> 32 == cell;) {
            sum += (uint32_t)counts[row++];
        }
        counts[runs++] = sum;
    }
    return sort_nonzero(counts, runs);
}

/* Returns the number of sets that the counter took. */
static int check_counter(synthetic *sample, chd_counter *counter) {
    static uint64_t expected[MAX_COUNTS], actual[MAX_COUNTS];
    int taken = 0;
    for (int trial = 0; trial < 24; trial++) {
        uint16_t set[12];
        int size = 1 + trial / 2;
        synthetic_draw_set(sample, size, set);
        size_t counted = chd_count_cells(counter, set, size);
        for (size_t i = 0; i < counted; i++) {
            actual[i] = counter->counts[i];
        }
        if (counted) {
            size_t occupied = count_by_sorting(sample, set, size, expected);
            assert_int_equal(sort_nonzero(actual, counted), occupied);
            assert_memory_equal(actual, expected, occupied * sizeof *actual);
            taken++;
        }
    }
    return taken;
}

static void check_kernels(size_t rows, const int *levels, int period, synthetic_weights weights) {
    synthetic *sample = synthetic_new(24, rows, levels, period, weights);
    synthetic_score_with(sample, default_settings("bic"));
    const chd_kernels *kernels;
    for (size_t i = 0; (kernels = chd_available_kernels(i)); i++) {
        const int index_times[] = {0, kernels->index_time, 10 * kernels->index_time};
        for (int j = 0; j < 3; j++) {
            chd_kernels biased = *kernels;
            biased.index_time = index_times[j];
            chd_counter counter = {0};
            require(chd_counter_init(&counter, sample->statistics, &biased) == CHD_OK);
            assert_in_range(check_counter(sample, &counter), 3, 24);
            chd_counter_release(&counter);
        }
    }
    synthetic_free(sample);
}

static void kernels_count_binary_tables(void **state) {
    (void)state;
    const size_t rows[] = {3, 64, 65, 512, 3000};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        check_kernels(rows[i], (int[]){2}, 1, NO_WEIGHTS);
    }
}

static void kernels_count_weighted_tables_of_many_levels(void **state) {
    (void)state;
    check_kernels(100, (int[]){2, 3, 1, 4, 2, 9}, 6, WHOLE_WEIGHTS);
    check_kernels(2500, (int[]){2, 3, 1, 4, 2, 9}, 6, WHOLE_WEIGHTS);
}

static void sums_of_weights_agree_with_sorting(void **state) {
    (void)state;
    static uint64_t expected[MAX_COUNTS], actual[MAX_COUNTS];
    synthetic *sample = synthetic_new(24, 1000, (int[]){2, 3, 1, 4, 2, 9}, 6, WHOLE_WEIGHTS);
    synthetic_score_with(sample, default_settings("bic"));
    chd_partition partition = {0};
    require(chd_partition_init(&partition, sample->statistics) == CHD_OK);
    for (int trial = 0; trial < 80; trial++) {
        uint16_t set[8];
        int size = 1 + trial % 8;
        synthetic_draw_set(sample, size, set);
        chd_partition_count(&partition, set, size);
        assert_int_equal(partition.occupied, count_by_sorting(sample, set, size, expected));
        for (size_t i = 0; i < partition.occupied; i++) {
            actual[i] = (uint64_t)partition.counts[i];
        }
        assert_int_equal(sort_nonzero(actual, partition.occupied), partition.occupied);
        assert_memory_equal(actual, expected, partition.occupied * sizeof *actual);
    }
    chd_partition_release(&partition);
    synthetic_free(sample);
}

static void the_last_kernels_are_portable(void **state) {
    (void)state;
    size_t last = 0;
    for (; chd_available_kernels(last + 1); last++) {
        print_message("%s kernels run here\n", chd_available_kernels(last)->name);
    }
    assert_string_equal(chd_available_kernels(last)->name, "portable");
}

/* The sets have so many different numbers of cells that the tabulated terms are dropped again and
 * again. The fresh evaluator partitions the rows where the other may use the kernels. */
static void neither_method_nor_history_changes_a_bit(void **state) {
    (void)state;
    const int levels[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 2, 3, 2};
    synthetic *sample = synthetic_new(14, 60, levels, 14, WHOLE_WEIGHTS);
    synthetic_score_with(sample, default_settings("bayes"));
    for (int trial = 0; trial < 1500; trial++) {
        uint16_t set[7];
        int size = 1 + trial % 7;
        synthetic_draw_set(sample, size, set);
        double score = chd_set_score(sample->evaluator, set, size);
        if (trial % 10 == 0) {
            double cells = 1;
            for (int i = 0; i < size; i++) {
                cells *= levels[set[i]];
            }
            chd_discrete fresh = {0};
            require(chd_discrete_init(&fresh, sample->scorer) == CHD_OK);
            chd_partition_by(&fresh.partition, set, size);
            assert_near(score,
                        chd_table_fit(&fresh, sample->scorer->formula, fresh.partition.counts,
                                      fresh.partition.occupied, cells),
                        0);
            chd_discrete_release(&fresh);
        }
    }
    synthetic_free(sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_count_binary_tables),
        cmocka_unit_test(kernels_count_weighted_tables_of_many_levels),
        cmocka_unit_test(sums_of_weights_agree_with_sorting),
        cmocka_unit_test(the_last_kernels_are_portable),
        cmocka_unit_test(neither_method_nor_history_changes_a_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
