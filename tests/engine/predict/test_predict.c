/* `predict`, queries and `simulate`, as their users meet them. */
#include <stdio.h>

#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const char marks[] = "examples/marks.csv",
                  stored[] = "tests/engine/model_file/version1.json";
static const char weather[] = "sky,wind,play\nsun,low,yes\nsun,low,yes\nsun,high,yes\nrain,high,"
                              "no\nrain,high,no\nrain,low,yes\n";

static double number_in(command_run run, const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    assert_int_equal(run.status, 0);
    const char *place = strstr(run.out, quoted);
    require(place);
    return strtod(place + strlen(quoted), NULL);
}

static const char *weather_model(void) {
    const char *model = scratch_path("weather.json");
    assert_int_equal(run_chordata("score", scratch_file("weather.csv", weather), "--naive-bayes",
                                  "play", "--model", model)
                         .status,
                     0);
    return model;
}

static void test_map_gives_the_fitted_log_likelihood(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {marks, "--score=bic", "--seed=1"},
        {marks, "--covariates=algebra", "--seed=1"},
        {marks, "--lags=2", "--seed=1"},
        {marks, "--bins=3", "--seed=1", "--decomposable"},
        {"examples/house_votes84.csv", "--missing=level", "--seed=1", "--decomposable"},
        {"examples/reinis_counts.csv", "--counts=Freq", "--counts=Freq", "--decomposable"},
        {"examples/rochdale_counts.csv", "--counts=Freq", "--counts=Freq", "--decomposable"},
    };
    const char *model = scratch_path("m.json");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run fit = run_chordata("learn", cases[i][0], cases[i][1], "--steps=3000", "--model",
                                       model, "--json", cases[i][3]);
        command_run run =
            run_chordata("predict", model, cases[i][0], cases[i][2], "--predictive=map", "--json");
        assert_near(number_in(run, "mean_log_likelihood") * number_in(run, "n"),
                    number_in(fit, "log_likelihood"), 1e-8);
    }
}

static void test_rows_are_classified_and_filled(void **state) {
    (void)state;
    const char *rows =
        scratch_file("new.csv", "id,wind,sky,play\n-1,high,sun,no\n=2,,rain,no\n3,gale,sun,yes\n");
    const char *filled = scratch_path("filled.csv"), *missing_cells = scratch_path("gaps.csv");
    command_run run = run_chordata("predict", weather_model(), rows, "--target=play", "--filled",
                                   filled, "--gaps", missing_cells, "--json");
    double first = 2.5 * 0.5 / 3 * 2.5 / 3, second = 2.5 * 2.5 / 3, third = 4.5 * 0.7;
    double loss =
        log1p(4.5 * 0.7 * 0.3 / first) + log1p(4.5 * 0.3 / second) + log1p(2.5 * 0.5 / 3 / third);
    assert_near(number_in(run, "log_loss"), loss / 3, 1e-12);
    assert_near(number_in(run, "accuracy"), 2.0 / 3, 1e-12);
    assert_contains(run.err, "row 3 (line 4), column 'wind': 'gale'");
    assert_string_equal(file_text(filled),
                        "id,wind,sky,play\n-1,high,sun,no\n'=2,high,rain,no\n3,gale,sun,yes\n");
    assert_contains(file_text(missing_cells),
                    "row,variable,value,probability,sd\n2,wind,high,0.83333");
    assert_contains(file_text(missing_cells), "\n3,wind,low,0.");
    run = run_chordata("predict", weather_model(), rows, "--na=high", "--json");
    assert_near(number_in(run, "rows_with_gaps"), 3, 0);
}

static void test_the_impossible_is_reported(void **state) {
    (void)state;
    const char *model = weather_model();
    const char *rows = scratch_file("new.csv", "sky,wind,play\nsun,low,yes\nsun,,no\n");
    command_run run = run_chordata("predict", model, rows, "--predictive=map", "--predictions=-");
    assert_contains(run.out, "\n2,-Inf\n");
    assert_contains(run.err, "row 2 impossible");
    run = run_chordata("predict", model, rows, "--predictive=map", "--json");
    assert_contains(run.out, "\"mean_log_likelihood\": null");
    assert_near(number_in(run, "mean_log_likelihood_of_possible"), log(4.0 / 6 * 0.75 * 0.75),
                1e-12);
    run = run_chordata("predict", model, "--query=wind", "--given=sky=sun,play=no",
                       "--predictive=map");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "impossible");
}

static void test_a_query_spans_cliques(void **state) {
    (void)state;
    const char *model = weather_model();
    assert_contains(run_chordata("predict", model, "--query=sky,wind", "--predictive=map").out,
                    "rain, high: 0.375\n");
    assert_contains(
        run_chordata("predict", model, "--query=play", "--given=sky=rain", "--predictive=map").out,
        "play = no: 0.6667\n");
    assert_contains(
        run_chordata("predict", stored, "--query=yield", "--given=rain=7", "--predictive=map").out,
        "yield: mean 11, sd 2\n");
    assert_contains(run_chordata("predict", stored, "--query=price,rain,yield,soil").out,
                    "Joint     of soil, rain\n          with the mean of yield, price\n"
                    "          clay, <=5: ");
}

static void test_a_query_reads_values_as_rows_do(void **state) {
    (void)state;
    command_run run = run_chordata("predict", stored, "--query=price", "--given=yield=-99.0");
    assert_string_equal(run.out, run_chordata("predict", stored, "--query=price").out);
    assert_contains(run.err, "'yield' is taken as unknown");
    const char *model = scratch_path("signs.json");
    run_chordata("score", scratch_file("signs.csv", "a,a=b,c\nx,p,y\nx,q,n\nz,p,y\nz,p,n\n"),
                 "--graph=[a=b c]", "--model", model);
    run = run_chordata("predict", model, "--query=c", "--given=a=b=q,a=x", "--predictive=map");
    assert_contains(run.out, "c = n: 1\n");
}

static void test_only_missing_values_are_listed(void **state) {
    (void)state;
    const char *rows = scratch_file("new.csv", "age,site,y\n20,a,7\n,b,9\n20,,8\n20,a,\n");
    command_run run = run_chordata("predict", "tests/engine/model_file/version1_regression.json",
                                   rows, "--gaps=-");
    assert_contains(run.out, "row,variable,value,probability,sd\n4,y,3,NA,");
    run =
        run_chordata("predict", stored, scratch_file("new.csv", "soil,yield\n,1\nNA,2\nclay,4\n"));
    assert_contains(run.err, "not filled: 2 cells");
}

static void test_rows_that_are_no_observations_are_noticed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Total,30,12,9", "row 4: the last row holds totals"},
        {"Mean,10,4,3", "row 4: the last row holds totals or means"},
        {",30,12,9", "The last row is the sum"},
        {"all,50,1,1", NULL},
        {"d,10,4,3", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[128];
        snprintf(text, sizeof text, "id,yield,rain,price\na,9,2,1\nb,8,3,2\nc,13,7,6\n%s\n",
                 cases[i][0]);
        command_run run = run_chordata("predict", stored, scratch_file("new.csv", text));
        assert_int_equal(run.status, i < 2);
        assert_true(cases[i][1] ? strstr(run.err, cases[i][1]) != NULL : !strstr(run.err, "last"));
    }
    const char *table = scratch_file("table.csv", "sky,wind,play,Freq\nsun,low,yes,40\n");
    assert_contains(run_chordata("predict", weather_model(), table).err, "give --counts Freq");
    assert_string_equal(run_chordata("predict", weather_model(), table, "--counts=Freq").err, "");
}

static void test_a_failure_leaves_the_outputs_alone(void **state) {
    (void)state;
    const char *kept = scratch_file("kept.csv", "precious");
    const char *rows = scratch_file("new.csv", "yield,rain\n1,2\n3,4\n12 kg,5\n");
    command_run run = run_chordata("predict", stored, rows, "--predictions", kept);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "row 3 (line 4), column 'yield': '12 kg' is not a number");
    assert_string_equal(file_text(kept), "precious");
}

static void test_a_failed_output_spares_the_others(void **state) {
    (void)state;
    const char *rows = scratch_file("new.csv", "sky,wind,play\nrain,,no\n"),
               *filled = scratch_path("spared.csv");
    command_run run = run_chordata("predict", weather_model(), rows, "--predictions=/dev/full",
                                   "--filled", filled, "--json");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "/dev/full");
    assert_string_equal(file_text(filled), "sky,wind,play\nrain,high,no\n");
    assert_contains(run.out, "\"rows\": 1");
}

static void test_an_unseen_class_is_a_miss(void **state) {
    (void)state;
    const char *rows =
        scratch_file("new.csv", "sky,wind,play,n\nsun,low,yes,3\nsun,low,maybe,1\nsun,low,,9\n");
    command_run run =
        run_chordata("predict", weather_model(), rows, "--target=play", "--counts=n", "--json");
    assert_near(number_in(run, "accuracy"), 0.75, 0);
    assert_near(number_in(run, "target_n"), 4, 0);
    assert_near(number_in(run, "log_loss_n"), 3, 0);
    assert_contains(run_chordata("predict", weather_model(), rows, "--target=play").out,
                    "accuracy 0.5000, n = 2, with 1 of classes");
}

static void test_rows_that_the_model_cannot_read_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"SKY,WIND,play\nsun,low,yes\n", "'SKY', where the model has 'sky'"},
        {"sky,wind.,play\nsun,low,yes\n", "'wind.', where the model has 'wind'"},
        {"ciel,vent,play\nsun,low,yes\n", "none of the model's variables but the target"},
        {"ciel,vent\nsun,low\n", "none of the model's variables"},
        {"sky,wind,play\nSun,Low,yes\nRain,,no\n", "all would get one answer"},
    };
    const char *model = weather_model();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run run =
            run_chordata("predict", model, scratch_file("new.csv", cases[i][0]), "--target=play");
        assert_int_equal(run.status, 1);
        assert_contains(run.err, cases[i][1]);
    }
    assert_contains(
        run_chordata("predict", stored, scratch_file("new.csv", "sol,pluie,yield\nclay,1,9\n")).err,
        "error: ");
    command_run run = run_chordata("predict", stored, scratch_file("new.csv", "id,yield\nx,9\n"),
                                   "--seed=2", "--na=77", "--json");
    assert_near(number_in(run, "absent_variables"), 3, 0);
    assert_contains(run.err, "--seed has no effect");
    assert_contains(run.err, "77");
}

static void test_what_does_not_apply_is_refused(void **state) {
    (void)state;
    const char *model = weather_model(), *rows = scratch_path("weather.csv"),
               *path = scratch_path("path.json");
    run_chordata("score", marks, "--bins=2",
                 "--graph=[mechanics vectors][vectors algebra][algebra analysis]", "--model", path);
    const char *const cases[][5] = {
        {"predict", path, marks, "--predictive=evj", "no closed form"},
        {"predict", model, rows, "--predictive=evidence", "does not apply to a discrete model"},
        {"predict", model, rows, "--ess=2", "--ess does not apply"},
        {"predict", model, rows, "--given=sky=sun", "does not apply to predict with rows"},
        {"predict", model, "--query=sky", "--given=sky=sun", "twice"},
        {"predict", model, "--query=sky", "--given=wnid=low", "did you mean 'wind'"},
        {"predict", model, "--query=sky", "--filled=-", "does not apply to predict without"},
        {"predict", model, "--query=sky", "--no-header", "without rows of data"},
        {"simulate", model, "--rows=2", "--variables=3", "--variables does not apply to simulate"},
        {"simulate", "--rows=2", "--seed=1", "--predictive=map", "without a model"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run run = run_chordata(cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        assert_contains(run.err, cases[i][4]);
        assert_int_equal(run.status, 2);
    }
    assert_contains(run_chordata("predict", model, rows, "--gaps", model).err, "would overwrite");
    assert_contains(run_chordata("predict", model, rows, "--target=plya").err,
                    "did you mean 'play'");
}

static void test_simulated_rows_refit_the_model(void **state) {
    (void)state;
    const char *rows = scratch_path("drawn.csv"), *model = scratch_path("again.json");
    run_chordata("simulate", weather_model(), "--rows=20000", "--predictive=map", "--data", rows);
    run_chordata("score", rows, "--naive-bayes=play", "--model", model);
    command_run run = run_chordata("predict", model, "--query=play", "--given=sky=rain", "--json");
    assert_near(number_in(run, "probability"), 2.0 / 3, 0.02);
    run_chordata("simulate", stored, "--data", rows);
    assert_near(number_in(run_chordata("predict", stored, rows, "--json"), "rows_with_gaps"), 0, 0);
}

static void test_rows_from_memory_get_least_squares(void **state) {
    job *j = *state;
    chd_model *model = NULL;
    chd_table *table = NULL;
    chd_result *result = NULL;
    job_load(j, (double[]){0, 1, 2, 3, 1, 1, 3, 3}, 4, 2, NULL);
    require(job_score(j, "graph=[x0 x1]") == CHD_OK);
    require(!chd_model_new(j->context, j->result, &model) && !chd_table_new(j->context, 2, &table));
    require(!chd_table_add_numbers(j->context, table, "x1", (double[]){5, NAN}));
    require(!chd_table_add_numbers(j->context, table, "x0", (double[]){4, 0}));
    require(!chd_set(j->context, "predictive", "map") && !chd_set(j->context, "target", "x1"));
    require(chd_predict_table(j->context, model, table, &result) == CHD_OK);
    assert_near(chd_result_item_number(result, "predictions", 0, "mean"), 4, 1e-12);
    assert_near(chd_result_item_number(result, "predictions", 0, "sd"), sqrt(0.2), 1e-12);
    assert_near(chd_result_number(result, "rmse"), 1, 1e-12);
    assert_near(chd_result_item_number(result, "gaps", 0, "row"), 2, 0);
    assert_near(chd_result_item_number(result, "gaps", 0, "mean"), 0.8, 1e-12);
    chd_result_free(result);
    chd_table_free(table);
    chd_model_free(model);
}

/* The marks in algebra run from 15 to 80. */
static void test_filled_values_stay_within_the_range(void **state) {
    (void)state;
    const char *model = scratch_path("range.json");
    assert_int_equal(run_chordata("learn", marks, "--model", model).status, 0);
    const char *rows = scratch_file("extreme.csv", "mechanics,vectors,algebra,analysis,statistics\n"
                                                   "99,99,,99,99\n0,-20,,0,0\n");
    const char *filled = run_chordata("predict", model, rows, "--filled", "-").out;
    assert_contains(filled, "99,99,80,99,99\n0,-20,15,0,0\n");
}

static void test_a_model_of_a_matrix_refuses_rows_that_are_not_centred(void **state) {
    (void)state;
    const char *model = scratch_path("matrix.json");
    const char *matrix = scratch_file("matrix.csv", "algebra,analysis\n113,112\n112,220\n");
    assert_int_equal(run_chordata("learn", matrix, "--matrix=88", "--model", model).status, 0);
    command_run run = run_chordata("predict", model, marks, "--target=analysis");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "column 'algebra' has a mean of 50.6");
    const char *centred = scratch_file("centred.csv", "algebra,analysis\n12,20\n-9,-4\n3,-8\n");
    assert_int_equal(run_chordata("predict", model, centred, "--target=analysis").status, 0);
}

static void test_nor_does_it_fill_such_rows_in_memory(void **state) {
    (void)state;
    const char *path = scratch_path("of_matrix.json");
    const char *matrix = scratch_file("matrix.csv", "algebra,analysis\n113,112\n112,220\n");
    assert_int_equal(run_chordata("learn", matrix, "--matrix=88", "--model", path).status, 0);
    chd_context *context = chd_context_new();
    chd_model *model = NULL;
    chd_table *table = NULL;
    chd_result *result = NULL;
    require(context && !chd_model_read(context, path, &model) &&
            !chd_table_new(context, 3, &table));
    require(!chd_table_add_numbers(context, table, "algebra", (double[]){67, 80, 71}));
    require(!chd_table_add_numbers(context, table, "analysis", (double[]){67, NAN, 66}));
    assert_int_equal(chd_predict_table(context, model, table, &result), CHD_ERROR_DATA);
    assert_contains(chd_message(context), "column 'algebra' has a mean of 72.67");
    chd_table_free(table);
    chd_model_free(model);
    chd_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_map_gives_the_fitted_log_likelihood),
        cmocka_unit_test(test_rows_are_classified_and_filled),
        cmocka_unit_test(test_filled_values_stay_within_the_range),
        cmocka_unit_test(test_a_model_of_a_matrix_refuses_rows_that_are_not_centred),
        cmocka_unit_test(test_nor_does_it_fill_such_rows_in_memory),
        cmocka_unit_test(test_the_impossible_is_reported),
        cmocka_unit_test(test_a_query_spans_cliques),
        cmocka_unit_test(test_a_query_reads_values_as_rows_do),
        cmocka_unit_test(test_only_missing_values_are_listed),
        cmocka_unit_test(test_rows_that_are_no_observations_are_noticed),
        cmocka_unit_test(test_a_failure_leaves_the_outputs_alone),
        cmocka_unit_test(test_a_failed_output_spares_the_others),
        cmocka_unit_test(test_an_unseen_class_is_a_miss),
        cmocka_unit_test(test_rows_that_the_model_cannot_read_are_refused),
        cmocka_unit_test(test_what_does_not_apply_is_refused),
        cmocka_unit_test(test_simulated_rows_refit_the_model),
        job_test(test_rows_from_memory_get_least_squares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
