/* Models, predictions and simulated rows in memory, as a package for another language meets them.
 */
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const char stored[] = "tests/engine/model_file/version1.json";

static const chd_array *column(const chd_result *result, const char *table, const char *name) {
    const chd_array *array = chd_member_column(chd_result_member(result, table), name);
    require(array);
    return array;
}

static const double *numbers(const chd_result *result, const char *table, const char *name) {
    const double *values = chd_array_numbers(column(result, table, name));
    require(values);
    return values;
}

static chd_model *weather_model(job *j) {
    chd_model *model = NULL;
    job_read(
        j,
        scratch_file(
            "weather.csv",
            "sky,wind,play\nsun,0,yes\nsun,0,yes\nsun,1,yes\nrain,1,no\nrain,1,no\nrain,0,yes\n"),
        "type=wind=discrete");
    require(job_score(j, "naive-bayes=play") == CHD_OK);
    require(chd_model_new(j->context, j->result, &model) == CHD_OK);
    return model;
}

static void test_factors_are_matched_by_their_labels(void **state) {
    job *j = *state;
    chd_model *model = weather_model(j);
    chd_table *table = NULL;
    chd_result *result = NULL;
    require(!chd_table_new(j->context, 3, &table) && !chd_set(j->context, "target", "play"));
    require(!chd_table_add_factor(j->context, table, "sky", (int[]){2, 0, -1},
                                  (const char *[]){"sun", "fog", "rain"}, 3, true));
    require(!chd_table_add_numbers(j->context, table, "wind", (double[]){NAN, 1, 0}));
    require(!chd_table_add_factor(j->context, table, "play", (int[]){1, 2, -1},
                                  (const char *[]){"yes", "no", "maybe"}, 3, false));
    require(chd_predict_table(j->context, model, table, &result) == CHD_OK);

    /* Naive Bayes, with a half added to each count. */
    const double no[] = {2.5 * 2.5 / 3, 2.5 * 0.5 / 3 * 2.5 / 3, 2.5 * 0.5 / 3};
    const double yes[] = {4.5 * 0.3, 4.5 * 0.7 * 0.3, 4.5 * 0.7};
    for (int row = 0; row < 3; row++) {
        assert_near(numbers(result, "predictions", "p_no")[row], no[row] / (no[row] + yes[row]),
                    1e-12);
        assert_near(numbers(result, "predictions", "p_yes")[row], yes[row] / (no[row] + yes[row]),
                    1e-12);
        assert_string_equal(chd_result_item_string(result, "predictions", row, "level"),
                            row ? "yes" : "no");
    }
    assert_near(chd_result_number(result, "accuracy"), 0.5, 0);
    assert_near(chd_result_number(result, "target_n"), 2, 0);
    assert_near(chd_result_number(result, "log_loss_n"), 1, 0);
    assert_near(chd_result_number(result, "log_loss"), log1p(yes[0] / no[0]), 1e-12);
    assert_near(numbers(result, "filled", "wind")[0], 1, 0);
    assert_string_equal(chd_array_strings(column(result, "filled", "sky"))[2], "sun");
    assert_int_equal(chd_result_length(result, "gaps"), 4);
    char *text = NULL;
    require(chd_result_text(j->context, result, "filled", &text) == CHD_OK);
    assert_string_equal(text, "sky,wind,play\nrain,1,no\nsun,1,maybe\nsun,0,yes\n");
    free(text);
    chd_result_free(result);
    chd_table_free(table);
    chd_model_free(model);
}

static void test_a_table_gets_the_answers_of_its_file(void **state) {
    static const char *const outputs[] = {"predictions", "filled", "gaps"};
    job *j = *state;
    chd_model *model = NULL;
    chd_table *table = NULL;
    chd_result *result = NULL, *streamed = NULL;
    require(!chd_model_read(j->context, stored, &model) && !chd_table_new(j->context, 3, &table));
    require(!chd_table_add_numbers(j->context, table, "rain", (double[]){7, NAN, 2.5}));
    require(!chd_table_add_numbers(j->context, table, "yield", (double[]){-99, 12, 9}));
    require(
        !chd_table_add_labels(j->context, table, "soil", (const char *[]){"clay", NULL, "peat"}));
    require(!chd_set(j->context, "target", "price"));
    require(chd_predict_table(j->context, model, table, &result) == CHD_OK);
    for (int i = 0; i < 3; i++) {
        require(!chd_set(j->context, outputs[i], scratch_path(outputs[i])));
    }
    const char *rows = scratch_file("rows.csv", "rain,yield,soil\n7,-99,clay\n,12,\n2.5,9,peat\n");
    require(chd_predict(j->context, model, rows, &streamed) == CHD_OK);
    for (int i = 0; i < 3; i++) {
        char *text = NULL;
        require(chd_result_text(j->context, result, outputs[i], &text) == CHD_OK);
        assert_string_equal(text, file_text(scratch_path(outputs[i])));
        free(text);
    }
    assert_int_equal(chd_array_type_of(column(result, "filled", "rain")), CHD_ARRAY_STRING);
    assert_near(numbers(result, "filled", "price")[1], numbers(result, "predictions", "mean")[1],
                0);
    chd_result_free(streamed);
    chd_result_free(result);
    chd_table_free(table);
    chd_model_free(model);
}

static void test_a_model_survives_as_a_string(void **state) {
    job *j = *state;
    chd_model *model = weather_model(j), *again = NULL;
    char *text = NULL, *file = NULL, *second = NULL;
    require(!chd_model_text(j->context, model, &text) &&
            !chd_result_text(j->context, j->result, "model", &file));
    require(!chd_model_from_text(j->context, text, &again) &&
            !chd_model_text(j->context, again, &second));
    assert_string_equal(text, file);
    assert_string_equal(second, file);
    chd_model_free(again);
    text[strlen(text) / 2] = '\0';
    assert_int_equal(chd_model_from_text(j->context, text, &again), CHD_ERROR_DATA);
    assert_contains(chd_message(j->context), "cut short");
    assert_int_equal(chd_model_from_text(j->context, "\"\xff\"", &again), CHD_ERROR_DATA);
    assert_null(again);
    free(text);
    free(file);
    free(second);
    chd_model_free(model);
}

/* Takes over the simulation. */
static void check_rows(chd_context *context, chd_result *simulation) {
    chd_result *rows = NULL;
    char *text = NULL;
    require(!chd_result_rows(context, simulation, &rows) &&
            !chd_result_text(context, simulation, "data", &text));
    const chd_member *table = chd_result_member(rows, "data");
    assert_int_equal(chd_member_rows(table), 20);
    char *rest = strchr(text, '\n') + 1;
    for (size_t row = 0; row < 20; row++) {
        const chd_array *array = NULL;
        for (size_t c = 0; (array = chd_member_column_at(table, c)); c++) {
            const char *cell = strsep(&rest, ",\n");
            if (chd_array_type_of(array) == CHD_ARRAY_INDEX) {
                assert_string_equal(
                    cell, chd_array_labels(array, &(size_t){0})[chd_array_indices(array)[row]]);
            } else {
                assert_near(strtod(cell, NULL), chd_array_numbers(array)[row], 0);
            }
        }
    }
    assert_string_equal(rest, "");
    free(text);
    chd_result_free(rows);
    chd_result_free(simulation);
}

static void test_simulated_tables_are_the_rows_written(void **state) {
    chd_context *context = ((job *)*state)->context;
    chd_model *model = NULL;
    chd_result *result = NULL, *rows = NULL;
    require(!chd_set(context, "rows", "20") && !chd_model_read(context, stored, &model));
    require(chd_simulate_model(context, model, &result) == CHD_OK);
    check_rows(context, result);
    require(chd_simulate(context, &result) == CHD_OK);
    check_rows(context, result);
    require(!chd_set(context, "levels", "3") && chd_simulate(context, &result) == CHD_OK);
    check_rows(context, result);
    require(!chd_set(context, "rows", "1000000") && !chd_set(context, "memory", "50M"));
    require(chd_simulate(context, &result) == CHD_OK);
    assert_int_equal(chd_result_rows(context, result, &rows), CHD_ERROR_LIMIT);
    chd_result_free(result);
    chd_model_free(model);
}

/* One clique of 22 binary variables, of which a row that has only the last needs 2^22 cells. */
static chd_model *wide_model(chd_context *context) {
    char text[4096],
        *end = text + sprintf(text, "{\"format\":\"chordata-model\",\"version\":1,\"n\":2,\"na\":[]"
                                    ",\"products\":[],\"variables\":[");
    char order[128] = "0", cells[256] = "[0,1]";
    for (int v = 0; v < 22; v++) {
        end += sprintf(end, "%s{\"name\":\"v%d\",\"levels\":[\"a\",\"b\"]}", v ? "," : "", v);
        if (v > 0) {
            sprintf(order + strlen(order), ",%d", v);
            sprintf(cells + strlen(cells), ",[0,1]");
        }
    }
    sprintf(end,
            "],\"cliques\":[{\"variables\":[%s],\"cells\":[%s],\"counts\":[1,1]}],\"graphs\":[{"
            "\"weight\":1,\"cliques\":[0],\"order\":[%s]}]}",
            order, cells, order);
    chd_model *model = NULL;
    require(chd_model_from_text(context, text, &model) == CHD_OK);
    return model;
}

/* Counts the calls in the stage that `user` names first, and stops at the third. */
typedef struct stop {
    const char *stage;
    int calls;
} stop;

static bool stop_at_third_call(void *user, const char *stage, double done, double best_score) {
    (void)done, (void)best_score;
    stop *at = user;
    return strcmp(stage, at->stage) != 0 || ++at->calls < 3;
}

static void test_one_large_row_keeps_to_the_limits(void **state) {
    chd_context *context = ((job *)*state)->context;
    chd_model *model = wide_model(context);
    chd_result *result = NULL;
    const char *rows = scratch_file("one.csv", "v21\na\n"),
               *kept = scratch_file("kept.csv", "precious");
    require(!chd_set(context, "memory", "20M") && !chd_set(context, "predictions", kept));
    assert_int_equal(chd_predict(context, model, rows, &result), CHD_ERROR_LIMIT);
    assert_contains(chd_message(context), "--memory is 20 MB");
    stop at = {"predicting", 0};
    chd_on_progress(context, stop_at_third_call, &at);
    require(!chd_set(context, "memory", NULL));
    assert_int_equal(chd_predict(context, model, rows, &result), CHD_ERROR_CANCELLED);
    assert_contains(chd_message(context), "row 1 ");
    assert_int_equal(at.calls, 3);
    assert_null(result);
    assert_string_equal(file_text(kept), "precious");
    chd_model_free(model);
}

static void test_a_dense_model_keeps_to_the_limits(void **state) {
    chd_context *context = ((job *)*state)->context;
    chd_result *result = NULL;
    require(!chd_set(context, "shape", "cycle") && !chd_set(context, "variables", "2000"));
    require(!chd_set(context, "memory", "20M"));
    assert_int_equal(chd_simulate(context, &result), CHD_ERROR_LIMIT);
    stop at = {"drawing the model", 0};
    chd_on_progress(context, stop_at_third_call, &at);
    require(!chd_set(context, "memory", NULL));
    assert_int_equal(chd_simulate(context, &result), CHD_ERROR_CANCELLED);
    assert_null(result);
}

static void test_labels_that_were_not_kept_are_never_made_up(void **state) {
    enum {
        ROWS = 70000
    };
    job *j = *state;
    chd_model *model = weather_model(j);
    static char words[ROWS][16];
    static const char *labels[ROWS];
    static double wind[ROWS];
    for (int i = 0; i < ROWS; i++) {
        snprintf(words[i], sizeof *words, "r%d", i);
        labels[i] = words[i];
    }
    for (int is_variable = 0; is_variable < 2; is_variable++) {
        chd_table *table = NULL;
        chd_result *result = NULL;
        require(!chd_table_new(j->context, ROWS, &table));
        require(!chd_table_add_labels(j->context, table, is_variable ? "sky" : "id", labels));
        require(!chd_table_add_numbers(j->context, table, "wind", wind));
        assert_int_equal(chd_predict_table(j->context, model, table, &result),
                         is_variable ? CHD_ERROR_LIMIT : CHD_OK);
        if (result) {
            assert_null(chd_member_column(chd_result_member(result, "filled"), "id"));
            assert_near(numbers(result, "filled", "wind")[ROWS - 1], 0, 0);
        }
        chd_result_free(result);
        chd_table_free(table);
    }
    chd_model_free(model);
}

static bool stop_predicting(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)done, (void)best_score;
    return strcmp(stage, "predicting") != 0;
}

/* Too few rows for any report of progress, as when a signal also ends the pipe that brings them. */
static void test_a_stop_at_the_last_row_replaces_no_file(void **state) {
    job *j = *state;
    chd_model *model = weather_model(j);
    chd_result *result = NULL;
    const char *filled = scratch_file("filled.csv", "old");
    require(!chd_set(j->context, "filled", filled));
    chd_on_progress(j->context, stop_predicting, NULL);
    assert_int_equal(
        chd_predict(j->context, model, scratch_file("new.csv", "sky,wind\nsun,1\n"), &result),
        CHD_ERROR_CANCELLED);
    assert_string_equal(file_text(filled), "old");
    chd_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(test_factors_are_matched_by_their_labels),
        job_test(test_a_table_gets_the_answers_of_its_file),
        job_test(test_labels_that_were_not_kept_are_never_made_up),
        job_test(test_a_stop_at_the_last_row_replaces_no_file),
        job_test(test_a_model_survives_as_a_string),
        job_test(test_simulated_tables_are_the_rows_written),
        job_test(test_one_large_row_keeps_to_the_limits),
        job_test(test_a_dense_model_keeps_to_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
