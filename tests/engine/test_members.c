/* A result as typed arrays. */
#include <math.h>

#include "tests/support/chain_data.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const chd_array *column_of(const chd_result *result, const char *member, const char *name) {
    const chd_array *array = chd_member_column(chd_result_member(result, member), name);
    require(array);
    return array;
}

static void a_path_has_its_edges_and_cliques_as_indices(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 4, 0);
    const chd_array *to = column_of(chain.result, "edges", "to");
    const chd_array *cliques = column_of(chain.result, "cliques", "cliques");
    size_t count = 0;
    assert_string_equal(chd_array_labels(to, &count)[3], "v3");
    assert_int_equal(count, 4);
    assert_memory_equal(chd_array_indices(to), ((int[]){1, 2, 3}), sizeof(int[3]));
    assert_memory_equal(chd_array_indices(cliques), ((int[]){0, 1, 1, 2, 2, 3}), sizeof(int[6]));
    assert_memory_equal(chd_array_starts(cliques), ((size_t[]){0, 2, 4, 6}), sizeof(size_t[4]));
    assert_null(chd_member_column(chd_result_member(chain.result, "absent"), "to"));
    free_chain(&chain);
}

/* ρ = −k_uv / √(k_uu k_vv) */
static void the_precision_matrix_gives_the_strengths(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 3, 0);
    double k[9];
    chd_member_fill(chd_result_member(chain.result, "precision"), k);
    const double *strengths = chd_array_numbers(column_of(chain.result, "edges", "strength"));
    assert_true(fabs(strengths[0] + k[3] / sqrt(k[0] * k[4])) < 1e-12);
    assert_true(k[1] == k[3] && k[2] == 0 && k[6] == 0);
    free_chain(&chain);
}

static void every_column_has_a_cell_for_each_row(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 5, 2);
    const chd_member *member = NULL;
    size_t m = 0;
    for (; (member = chd_result_member_at(chain.result, m)); m++) {
        const chd_array *array = NULL;
        for (size_t c = 0; (array = chd_member_column_at(member, c)); c++) {
            const size_t *starts = chd_array_starts(array);
            size_t rows = chd_member_rows(member);
            assert_int_equal(chd_array_length(array), starts ? starts[rows] : rows);
        }
    }
    assert_true(m > 20);
    free_chain(&chain);
}

static void each_result_keeps_the_notes_on_its_data(void **state) {
    job *j = *state;
    job_read(j, scratch_file("d.csv", "a,b,flat\n1.5,2.1,7\n2.5,0.3,7\n3.1,4.4,7\n0.2,1.9,7\n"),
             "");
    size_t counts[2];
    for (int run = 0; run < 2; run++) {
        require(!job_learn(j, ""));
        const chd_array *notes = column_of(j->result, "notes", "text");
        require((counts[run] = chd_array_length(notes)) > 0);
        assert_contains(chd_array_strings(notes)[0], "flat");
    }
    assert_int_equal(counts[0], counts[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_has_its_edges_and_cliques_as_indices),
        cmocka_unit_test(the_precision_matrix_gives_the_strengths),
        cmocka_unit_test(every_column_has_a_cell_for_each_row),
        job_test(each_result_keeps_the_notes_on_its_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
