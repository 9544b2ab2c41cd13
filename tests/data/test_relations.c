#include <stdio.h>

#include "base/random.h"
#include "tests/support/reading.h"

/* A term of the last column. */
typedef struct term {
    int column;
    double weight;
} term;

/* What is said of independent columns v0, v1, ... and a last that is the sum of `terms`, all
 * written to six decimals. */
static const char *said_of(int rows, int columns, const term *terms, int count) {
    chd_random random = chd_random_stream(7, (uint64_t)columns);
    const char *path = scratch_path("wide.csv");
    FILE *file = fopen(path, "w");
    require(file);
    for (int j = 0; j < columns; j++) {
        fprintf(file, "v%d,", j);
    }
    fputs("last\n", file);
    for (int i = 0; i < rows; i++) {
        double last = count ? 0 : chd_random_unit(&random);
        for (int j = 0; j < columns; j++) {
            double value = chd_random_unit(&random);
            fprintf(file, "%.6f,", value);
            for (int k = 0; k < count; k++) {
                last += terms[k].column == j ? terms[k].weight * value : 0;
            }
        }
        fprintf(file, "%.6f\n", last);
    }
    require(fclose(file) == 0);
    reading *result = reading_of_file(path, "");
    require(result->data && result->data->count == columns + (count == 0));
    return result->said;
}

static void relations_are_named_with_their_partners(void **state) {
    (void)state;
    assert_contains(said_of(50, 2, (term[]){{0, 1}, {1, 1}}, 2),
                    "'last', which is an exact sum or linear combination of 'v0' and 'v1'.");
    assert_contains(said_of(400, 300, (term[]){{3, 2}, {150, -0.1}, {299, 1}}, 3),
                    "of 'v3', 'v150' and 'v299'.");
    assert_contains(said_of(20, 3, (term[]){{1, -2.54}}, 1), "'last', which duplicates 'v1'");
    assert_contains(reading_of_text("a,b,c\nx,1,p\ny,1,q\nx,2,p\nz,2,r\ny,1,q\n", "")->said,
                    "'c' duplicates 'a'");
}

static void relations_are_found_among_more_columns_than_rows(void **state) {
    (void)state;
    assert_contains(said_of(50, 10000, (term[]){{17, 1}, {7000, 1}}, 2), "of 'v17' and 'v7000'.");
    assert_contains(said_of(10, 3000, (term[]){{17, 3}}, 1), "'last', which duplicates 'v17'");
    assert_contains(said_of(30, 200, (term[]){{195, 2}, {197, 1}, {199, 1}}, 3),
                    "of 'v195', 'v197' and 'v199'.");
}

static void independent_columns_raise_no_alarm(void **state) {
    (void)state;
    const int shapes[][2] = {{3, 500}, {5, 2000}, {10, 20}, {20, 19}, {50, 49}, {50, 10000}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        assert_string_equal(said_of(shapes[i][0], shapes[i][1], NULL, 0), "");
    }
}

static void many_relations_are_counted(void **state) {
    (void)state;
    const char *said = reading_of_text("a,b,c,d,e,f,g,h\n1,1,1,1,1,1,1,1\n2,2,2,2,2,2,2,2\n"
                                       "4,4,4,4,4,4,4,4\n7,7,7,7,7,7,7,7\n5,5,5,5,5,5,5,5\n",
                                       "")
                           ->said;
    assert_contains(said, "Found 2 more such columns");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relations_are_named_with_their_partners),
        cmocka_unit_test(relations_are_found_among_more_columns_than_rows),
        cmocka_unit_test(independent_columns_raise_no_alarm),
        cmocka_unit_test(many_relations_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
