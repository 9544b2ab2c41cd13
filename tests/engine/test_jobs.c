#include <stdio.h>

#include "base/shell_word.h"
#include "engine/context.h"
#include "engine/jobs.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static bool is_option_or_group(const char *word) {
    for (size_t i = 0; chd_describe_option(i, CHD_FIELD_NAME); i++) {
        if (chd_option_is_listed(word, i)) {
            return true;
        }
    }
    return false;
}

static void check_words(const char *list) {
    char word[64];
    for (int used = 0; list && sscanf(list, "%63s%n", word, &used) == 1; list += used) {
        if (!is_option_or_group(word + (word[0] == '!'))) {
            fail_msg("'%s' is no option", word);
        }
    }
}

static void the_table_names_only_what_exists(void **state) {
    (void)state;
    assert_null(chd_describe_option(CHD_MAX_OPTIONS, CHD_FIELD_NAME));
    const chd_job *row = NULL;
    for (size_t j = 0; (row = chd_job_at(j)); j++) {
        check_words(row->options);
        check_words(row->idle);
        check_words(row->carried);
        size_t outputs = 2; /* the last word, and "json" */
        for (const char *letter = row->outputs; *letter; letter++) {
            outputs += *letter == ' ';
        }
        assert_non_null(chd_describe_job_output(row->name, outputs - 1, CHD_FIELD_KIND));
    }
}

static bool takes(const char *name, const char *option) {
    const char *own = NULL;
    for (size_t i = 0;
         (own = chd_describe_job_option(name, i, CHD_FIELD_NAME)) && strcmp(own, option) != 0;) {
        i++;
    }
    return own != NULL;
}

static void a_job_refuses_exactly_what_it_does_not_describe(void **state) {
    job *j = *state;
    const char *name = NULL, *option = NULL;
    for (size_t n = 0; (name = chd_describe_job(n, CHD_FIELD_NAME)); n++) {
        assert_true(takes(name, "memory"));
        for (size_t i = 0; (option = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
            json_object_set_new(j->context->options, option, json_string("1"));
            assert_int_equal(chd_check_job(j->context, name, NULL),
                             takes(name, option) ? CHD_OK : CHD_ERROR_OPTION);
            require(chd_set(j->context, option, NULL) == CHD_OK);
        }
    }
}

static void a_job_runs_by_name_on_its_own_inputs_alone(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    require(job_learn(j, "") == CHD_OK);
    chd_result *result = NULL;
    chd_inputs inputs = {.data = j->data};
    require(chd_run_job(j->context, "learn", &inputs, &result) == CHD_OK);
    assert_string_equal(chd_result_string(result, "model"), job_model(j));
    chd_result_free(result);
    const char *others[] = {"predict", "query", "simulate", "monte-carlo", "lern", NULL};
    for (size_t i = 0; i < CHD_COUNT_OF(others); i++) {
        assert_int_equal(chd_run_job(j->context, others[i], &inputs, &result), CHD_ERROR_OPTION);
        assert_null(result);
    }
    assert_int_equal(chd_run_job(j->context, "learn", NULL, &result), CHD_ERROR_OPTION);
}

static void one_context_serves_several_jobs(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    require(!chd_set(j->context, "score", "bic") && !chd_set(j->context, "target", "algebra"));
    require(job_learn(j, "") == CHD_OK);
    assert_contains(j->notes, "--target has no effect on learn");
    chd_model *model = NULL;
    chd_result *answers = NULL;
    j->notes[0] = '\0';
    require(chd_model_new(j->context, j->result, &model) == CHD_OK);
    require(chd_predict(j->context, model, "examples/marks.csv", &answers) == CHD_OK);
    assert_null(strstr(j->notes, "no effect"));
    chd_result_free(answers);
    chd_model_free(model);
}

static void an_option_without_effect_gets_a_remark(void **state) {
    job *j = *state;
    job_read(j, "examples/house_votes84.csv", "missing=drop");
    require(job_score(j, "naive-bayes=Class;triangulate=true;seed=2;threads=2") == CHD_OK);
    assert_contains(j->notes, "--triangulate has no effect");
    assert_contains(j->notes, "--seed has no effect");
    assert_contains(j->notes, "--threads has no effect");
    require(job_learn(j, "strategy=greedy;seed=2") == CHD_OK);
    assert_contains(j->notes, "--seed has no effect");
}

#define assert_spelt(expected, ...)                                                                \
    assert_string_equal(CHD_SPELL(&j->context->reporter, __VA_ARGS__), expected)

static void options_are_named_in_the_callers_spelling(void **state) {
    job *j = *state;
    assert_spelt("give --max-clique 3", "give --max-clique %d", 3);
    chd_set_spelling(j->context, CHD_SPELLING_PYTHON);
    assert_spelt("give max_clique=3.", "give --max-clique %d.", 3);
    assert_spelt("max_clique= sets it", "--%s sets it", "max-clique");
    assert_spelt("score=\"bic\", or method=\"chain\"; no_header=True",
                 "--score %s, or --method chain; --no-header", "bic");
    assert_spelt("strategy=\"auto\" (counts=), heat_map", "--strategy auto (--counts), --heat-map");
    assert_spelt("'--seed 1' -- --top: seed=2", "%s -- %s: --seed 2", CHD_QUOTE("--seed 1"),
                 "--top");
    assert_spelt("see filled, or the result", "see --filled FILE, or --json");
    assert_spelt("na=\"-99\" or type='a b=gaussian'", "--na %s or --type %s", "-99",
                 CHD_SHELL_WORD("%s=gaussian", "a b"));
    assert_spelt("n=N, type={\"A\":\"ordinal\"}.", "--matrix N, --type A=ordinal.");
    chd_set_spelling(j->context, CHD_SPELLING_R);
    assert_spelt("n=N, type=c(\"A\"=\"ordinal\").", "--matrix N, --type A=ordinal.");
    assert_spelt("missing=\"em\".", "--missing~em.");
    assert_spelt("transpose=TRUE", "--transpose");
    job_read(j, "examples/marks.csv", "");
    assert_refused(j, job_score(j, "graph=[algebra analysis vectors];max-clique=2"),
                   CHD_ERROR_GRAPH, "but max_clique= is 2");
}

static void no_flag_reaches_python(void **state) {
    job *j = *state;
    chd_set_spelling(j->context, CHD_SPELLING_PYTHON);
    const char *files[] = {"a,b\n1,2\n3\n", "a,b\n1.5,2.5\n2.5,3.5\n3.1,inf\n", "a,b\n\xff,1\n"};
    for (size_t i = 0; i < CHD_COUNT_OF(files); i++) {
        chd_data *data = NULL;
        require(chd_data_read(j->context, scratch_file("bad.csv", files[i]), &data) != CHD_OK);
        assert_null(strstr(chd_message(j->context), "--"));
    }
    job_read(j, "examples/marks.csv", "");
    const char *options[] = {"memory=1M",
                             "set=heat=1",
                             "require=[algebra nothing]",
                             "score=qnml",
                             "strategy=exact;chains=2",
                             "graph=[algebra]",
                             "checkpoint-every=1",
                             "bootstrap=100000;memory=60M"};
    for (size_t i = 0; i < CHD_COUNT_OF(options); i++) {
        require(job_learn(j, options[i]) != CHD_OK);
        assert_contains(chd_message(j->context), "=");
        assert_null(strstr(chd_message(j->context), "--"));
    }
}

static void no_flag_reaches_a_summary_in_r(void **state) {
    job *j = *state;
    chd_set_spelling(j->context, CHD_SPELLING_R);
    job_read(j, "examples/house_votes84.csv", "missing=drop");
    require(!job_learn(j, "bootstrap=4;steps=2000"));
    char *text = NULL;
    require(!chd_result_text(j->context, j->result, "summary", &text));
    assert_contains(text, "missing=\"em\"");
    for (const char *dashes = text; (dashes = strstr(dashes, "--")); dashes += 2) {
        assert_int_equal(dashes[2], ' ');
    }
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_table_names_only_what_exists),
                                       job_test(a_job_refuses_exactly_what_it_does_not_describe),
                                       job_test(a_job_runs_by_name_on_its_own_inputs_alone),
                                       job_test(no_flag_reaches_a_summary_in_r),
                                       job_test(no_flag_reaches_python),
                                       job_test(one_context_serves_several_jobs),
                                       job_test(an_option_without_effect_gets_a_remark),
                                       job_test(options_are_named_in_the_callers_spelling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
