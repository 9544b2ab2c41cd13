/* A result as typed arrays. */
#include <jansson.h>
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

/* ---- Every job's arrays against its JSON, as Jansson reads it ---- */

static void check_value(const chd_array *array, size_t i, const json_t *value) {
    size_t count = 0;
    const char *const *labels = chd_array_labels(array, &count);
    chd_array_type type = chd_array_type_of(array);
    require(i < chd_array_length(array));
    if (type == CHD_ARRAY_STRING || type == CHD_ARRAY_INDEX) {
        int index = type == CHD_ARRAY_INDEX ? chd_array_indices(array)[i] : -1;
        require(index < 0 || (size_t)index < count);
        const char *text = type == CHD_ARRAY_STRING ? chd_array_strings(array)[i]
                           : index < 0              ? NULL
                                                    : labels[index];
        assert_string_equal(text ? text : "(none)",
                            json_is_string(value) ? json_string_value(value) : "(none)");
    } else if (!value || json_is_null(value)) {
        assert_false(isfinite(chd_array_numbers(array)[i]));
    } else {
        assert_near(chd_array_numbers(array)[i],
                    json_is_boolean(value) ? json_is_true(value) : json_number_value(value), 0);
    }
}

static void check_cell(const chd_array *array, size_t row, const json_t *cell) {
    const size_t *starts = chd_array_starts(array);
    if (!starts) {
        check_value(array, row, cell);
        return;
    }
    size_t width = chd_array_width(array), length = starts[row + 1] - starts[row];
    assert_int_equal(length, json_array_size(cell) * (width ? width : 1));
    for (size_t i = 0; i < length; i++) {
        check_value(array, starts[row] + i,
                    width ? json_array_get(json_array_get(cell, i / width), i % width)
                          : json_array_get(cell, i));
    }
}

static void check_row(const chd_member *member, size_t row, json_t *item) {
    const char *key = NULL;
    json_t *cell = NULL;
    json_object_foreach (item, key, cell) {
        require(chd_member_column(member, key));
        check_cell(chd_member_column(member, key), row, cell);
    }
}

static void check_against_json(chd_context *context, const chd_result *result) {
    char *text = NULL;
    require(!chd_result_text(context, result, "json", &text));
    json_t *root = json_loads(text, 0, NULL), *value = NULL;
    require(json_object_size(root) > 3);
    const char *name = NULL;
    json_object_foreach (root, name, value) {
        const chd_member *member = chd_result_member(result, name);
        require(member);
        chd_member_kind kind = chd_member_kind_of(member);
        bool is_list = kind == CHD_MEMBER_LIST || kind == CHD_MEMBER_TABLE;
        assert_true(!is_list || chd_member_rows(member) == json_array_size(value));
        for (size_t row = 0; row < chd_member_rows(member); row++) {
            json_t *item = is_list ? json_array_get(value, row) : value;
            if (kind == CHD_MEMBER_SCALAR || kind == CHD_MEMBER_LIST) {
                check_cell(chd_member_column_at(member, 0), row, item);
            } else {
                check_row(member, row, item);
            }
        }
    }
    json_decref(root);
    free(text);
}

static void the_arrays_of_each_job_on_data_hold_its_json(void **state) {
    job *j = *state;
    const struct {
        chd_status (*run)(chd_context *, const chd_data *, chd_result **);
        const char *options;
    } jobs[] = {{chd_learn, "top=3"},
                {chd_score, "graph=[algebra vectors][algebra analysis]"},
                {chd_sample, ""},
                {chd_regress, "response=algebra"},
                {chd_cluster, "steps=2000"},
                {chd_cross_validate, "folds=2"}};
    job_read(j, "examples/marks.csv", "");
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        require(!job_run(j, jobs[i].run, jobs[i].options));
        check_against_json(j->context, j->result);
    }
}

static void a_sample_fills_a_matrix_of_probabilities(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    require(!job_run(j, chd_sample, ""));
    double matrix[5][5], sum = 0;
    chd_member_fill(chd_result_member(j->result, "adjacency"), &matrix[0][0]);
    for (int i = 0; i < 25; i++) {
        assert_near(matrix[i / 5][i % 5], matrix[i % 5][i / 5], 0);
        sum += matrix[i / 5][i % 5];
    }
    assert_near(matrix[0][1], job_edge(j, "mechanics", "vectors", "probability"), 0);
    assert_near(sum / 2, job_number(j, "mean_edges"), 1e-9);
}

static void simulated_rows_are_predicted_as_arrays(void **state) {
    job *j = *state;
    chd_context *context = j->context;
    chd_result *simulation = NULL, *rows = NULL, *answers = NULL;
    require(!chd_set(context, "variables", "3") && !chd_set(context, "rows", "60"));
    require(!chd_simulate(context, &simulation) && !chd_result_rows(context, simulation, &rows));
    check_against_json(context, simulation);
    require(!chd_set(context, "variables", NULL) && !chd_set(context, "rows", NULL));

    chd_table *table = NULL;
    require(!chd_table_new(context, 60, &table));
    const chd_array *column = NULL;
    for (size_t c = 0; (column = chd_member_column_at(chd_result_member(rows, "data"), c)); c++) {
        require(chd_array_length(column) == 60);
        require(!chd_table_add_numbers(context, table, chd_array_name(column),
                                       chd_array_numbers(column)));
    }
    chd_model *model = NULL;
    require(!chd_data_new(context, table, &j->data) && !job_learn(j, ""));
    require(!chd_model_new(context, j->result, &model) && !chd_set(context, "target", "X2"));
    require(!chd_predict_table(context, model, table, &answers));
    check_against_json(context, answers);

    const double *truth = chd_array_numbers(column_of(rows, "data", "X2"));
    const double *means = chd_array_numbers(column_of(answers, "predictions", "mean"));
    double squares = 0;
    for (int i = 0; i < 60; i++) {
        squares += pow(means[i] - truth[i], 2);
    }
    assert_near(sqrt(squares / 60), chd_result_number(answers, "rmse"), 1e-12);
    assert_memory_equal(chd_array_numbers(column_of(answers, "filled", "X2")), truth,
                        sizeof(double[60]));
    chd_result_free(answers);
    chd_model_free(model);
    chd_table_free(table);
    chd_result_free(rows);
    chd_result_free(simulation);
}

static void a_summary_names_an_output_in_the_callers_spelling(void **state) {
    job *j = *state;
    chd_set_spelling(j->context, CHD_SPELLING_PYTHON);
    job_read(j, "examples/marks.csv", "");
    require(!job_run(j, chd_regress, "response=algebra;top=16"));
    char *text = NULL;
    require(!chd_result_text(j->context, j->result, "summary", &text));
    assert_contains(text, "; the result has all 16");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_has_its_edges_and_cliques_as_indices),
        cmocka_unit_test(the_precision_matrix_gives_the_strengths),
        cmocka_unit_test(every_column_has_a_cell_for_each_row),
        job_test(each_result_keeps_the_notes_on_its_data),
        job_test(the_arrays_of_each_job_on_data_hold_its_json),
        job_test(a_sample_fills_a_matrix_of_probabilities),
        job_test(simulated_rows_are_predicted_as_arrays),
        job_test(a_summary_names_an_output_in_the_callers_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
