/* The library in a host program whose locale writes a decimal comma. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>

#include "data/data.h"
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* Machines need not have such a locale, so one is compiled. It has no other category, for which
 * localedef complains and still writes it. */
static void make_comma_locale(void) {
    const char *characters = scratch_file("characters", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n"
                                                        "<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    const char *source = scratch_file("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep "
                                                "\".\"\ngrouping 3\nEND LC_NUMERIC\n");
    run_program("localedef", "-c", "-f", characters, "-i", source, scratch_path("comma"));
    require(setenv("LOCPATH", scratch_path(""), 1) == 0);
}

/* Everything that is written or said of numbers that take each path of the reader. */
static char *transcript(job *j) {
    static const char *const outputs[] = {"json",      "summary", "edges",    "precision", "nodes",
                                          "positions", "dot",     "tree-dot", "graphml",   "plot"};
    const char *path =
        scratch_file("data.csv", "a,b,c,w\n1.5,2.25e-30,0.12345678901234567890123,1\n"
                                 "2.5,4.5e-30,7.25,2.5\n4.25,7e-30,1.5,1.25\n"
                                 "0.5,1e-30,3.75,1\n3.5,6.5e-30,-9.5,1\n");
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    require(stream);
    job_read(j, path, "weights=w;bins=2");
    fputs(j->data->columns[0].labels[0], stream);
    job_read(j, path, "weights=w");
    assert_int_equal(job_score(j, "graph=[a b][b c];cost=0.75;edge-prior=0.25"), CHD_OK);
    fputs(j->notes, stream);
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        char *output = NULL;
        assert_int_equal(chd_result_text(j->context, j->result, outputs[i], &output), CHD_OK);
        fputs(output, stream);
        free(output);
    }
    job_read(j, path, "counts=w;type=gaussian");
    assert_int_equal(job_learn(j, "require=[a b c]"), CHD_ERROR_GRAPH);
    fputs(chd_message(j->context), stream);
    require(fclose(stream) == 0);
    return text;
}

static void a_decimal_comma_changes_nothing(void **state) {
    char *plain = transcript(*state), half[8];
    make_comma_locale();
    require(setlocale(LC_NUMERIC, "comma"));
    char *local = transcript(*state);
    snprintf(half, sizeof half, "%.1f", 0.5);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(half, "0,5");
    assert_contains(plain, "6.75 observations");
    assert_string_equal(local, plain);
    free(plain);
    free(local);
}

/* Returns NULL unless every model that it makes is written as the first was. */
static void *remake_model(void *result) {
    chd_context *context = chd_context_new();
    char *first = NULL;
    bool is_alike = context && !chd_result_text(context, result, "model", &first);
    for (int round = 0; is_alike && round < 300; round++) {
        chd_model *model = NULL;
        char *json = NULL, *text = NULL;
        is_alike = !chd_model_new(context, result, &model) &&
                   !chd_result_text(context, result, "json", &json) &&
                   !chd_model_text(context, model, &text) && strcmp(text, first) == 0;
        free(json);
        free(text);
        chd_model_free(model);
    }
    free(first);
    chd_context_free(context);
    return is_alike ? result : NULL;
}

/* It follows the test that compiles the locale. */
static void threads_read_and_write_models_at_once(void **state) {
    job *j = *state;
    pthread_t thread;
    void *other = NULL;
    job_read(j, "examples/marks.csv", "");
    require(job_learn(j, "") == CHD_OK && setlocale(LC_NUMERIC, "comma"));
    require(pthread_create(&thread, NULL, remake_model, j->result) == 0);
    void *own = remake_model(j->result);
    pthread_join(thread, &other);
    setlocale(LC_NUMERIC, "C");
    assert_true(own && other);
}

int main(void) {
    const struct CMUnitTest tests[] = {job_test(a_decimal_comma_changes_nothing),
                                       job_test(threads_read_and_write_models_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
