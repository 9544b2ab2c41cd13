/* Binary and ordinal columns through the command, with no options unless a test is of one. */
#include <jansson.h>
#include <stdio.h>

#include "base/random.h"
#include "base/text.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    LENGTH = 6 /* of a chain */
};

typedef void row_writer(FILE *file, chd_random *random, const void *recipe);

static double draw_normal(chd_random *random) {
    return sqrt(-2 * log(chd_random_unit(random))) * cos(2 * M_PI * chd_random_unit(random));
}

/* The columns are x0, x1 and so on. A writer ends each cell with a comma. */
static const char *file_of(const char *name, int columns, int rows, row_writer *write,
                           const void *recipe) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    require(file);
    for (int v = 0; v < columns; v++) {
        fprintf(file, "x%d%c", v, v + 1 < columns ? ',' : '\n');
    }
    chd_random random = chd_random_stream(1, 0);
    for (int i = 0; i < rows; i++) {
        write(file, &random, recipe);
        fseek(file, -1, SEEK_CUR);
        fputc('\n', file);
    }
    require(fclose(file) == 0);
    return path;
}

/* A normal chain with correlations of 0.7. Each letter of `kinds` says how a variable is seen:
 * 'o' as four skewed levels, 'b' as two, or 'g' as it is. */
typedef struct chain {
    const char *kinds;
    const char *const *words; /* for the four levels, or NULL */
    double missing;
    bool has_group; /* a last column of three labels, which shifts every variable */
} chain;

static void write_chain(FILE *file, chd_random *random, const void *recipe) {
    const chain *how = recipe;
    int group = how->has_group ? chd_random_below(random, 3) : 0;
    double z = draw_normal(random);
    for (const char *kind = how->kinds; *kind; kind++) {
        z = 0.7 * z + sqrt(0.51) * draw_normal(random);
        double x = z + (group == 1) - (group == 2);
        int level = *kind == 'b' ? x > 0.3 : (x > 0.1) + (x > 0.8) + (x > 1.4);
        if (chd_random_unit(random) < how->missing) {
            fputs("NA,", file);
        } else if (*kind == 'o' && how->words) {
            fprintf(file, "%s,", how->words[level]);
        } else {
            fprintf(file, "%.6g,", *kind == 'g' ? 50 + 10 * x : level + (*kind == 'o'));
        }
    }
    if (how->has_group) {
        fprintf(file, "%c,", 'p' + group);
    }
}

static const char *chain_file(const char *name, int rows, chain how) {
    return file_of(name, (int)strlen(how.kinds) + how.has_group, rows, write_chain, &how);
}

/* It lasts until the next. */
static const json_t *parsed(command_run run) {
    static json_t *last;
    if (run.status) {
        fail_msg("%s", run.err);
    }
    json_decref(last);
    require(last = json_loads(run.out, 0, NULL));
    return last;
}

#define RESULT(...) parsed(run_chordata(__VA_ARGS__, "--json"))

static double number(const json_t *object, const char *key) {
    require(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const char *type_of(const json_t *result, size_t v) {
    return json_string_value(json_array_get(json_object_get(result, "types"), v));
}

/* The edges whose `measure` passes `min`, as "01 12 ". */
static const char *edges_over(const json_t *result, const char *measure, double min) {
    static char list[512];
    bool is_joined[10][10] = {0};
    const json_t *edges = json_object_get(result, "edges");
    for (size_t e = 0; e < json_array_size(edges); e++) {
        const json_t *edge = json_array_get(edges, e);
        is_joined[json_string_value(json_object_get(edge, "from"))[1] - '0']
                 [json_string_value(json_object_get(edge, "to"))[1] - '0'] =
                     number(edge, measure) > min;
    }
    size_t length = 0;
    list[0] = 0;
    for (int i = 0; i < 100; i++) {
        length += is_joined[i / 10][i % 10] ? (size_t)snprintf(list + length, 4, "%02d ", i) : 0;
    }
    return list;
}

/* Chance gives an edge a support of 5 about once in 5,000 pairs. */
static const char *clear_edges(const json_t *result) {
    return edges_over(result, "support", 5);
}

static const char the_chain[] = "01 12 23 34 45 ";
static const char *const frequencies[] = {"Never", "Sometimes", "Often", "Always"};

static void cut_variables_keep_their_graph_where_numbers_gain_edges(void **state) {
    (void)state;
    static const char *const kinds[] = {"oooooo", "bbbbbb", "gbogbo", "gbgbgb"};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const char *path = chain_file("chain.csv", 8000, (chain){.kinds = kinds[k]});
        const json_t *result = RESULT("learn", path);
        assert_string_equal(edges_over(result, "support", 10), the_chain);
        assert_string_equal(type_of(result, 1), k ? "binary" : "ordinal");
        assert_true(number(result, "n") == 8000 && number(result, "effective_n") < 6000);
        assert_contains(edges_over(RESULT("learn", path, "--type", "gaussian"), "support", 10),
                        "02");
    }
}

static void words_give_the_result_of_numbers(void **state) {
    (void)state;
    double score =
        number(RESULT("learn", chain_file("a.csv", 300, (chain){.kinds = "oooooo"})), "score");
    const char *path = chain_file("a.csv", 300, (chain){.kinds = "oooooo", .words = frequencies});
    assert_true(number(RESULT("learn", path), "score") == score);
    path = chain_file(
        "a.csv", 300,
        (chain){.kinds = "oooooo", .words = (const char *[]){"nie", "mal", "oft", "immer"}});
    assert_contains(run_chordata("learn", path).err, "--levels");
    assert_true(number(RESULT("learn", path, "--levels", "nie,mal,oft,immer"), "score") == score);
}

static void every_job_takes_ratings_with_missing_values(void **state) {
    (void)state;
    const char *path = chain_file("a.csv", 1000, (chain){.kinds = "ogoobo", .missing = 0.3});
    const json_t *result = RESULT("learn", path, "--bootstrap=8");
    assert_true(number(result, "n") > 990);
    assert_string_equal(edges_over(result, "frequency", 0.95), the_chain);
    result = RESULT("score", path, "--graph=[x0 x1]");
    assert_near(number(json_array_get(json_object_get(result, "edges"), 0), "strength"), 0.7, 0.1);
    result = RESULT("sample", path, "--steps=20000");
    assert_string_equal(edges_over(result, "probability", 0.99), the_chain);
    assert_true(number(RESULT("cross-validate", path, "--folds=3", "--scores=bic"), "n") > 990);
}

static void write_series(FILE *file, chd_random *random, const void *recipe) {
    double *z = *(double *const *)recipe, shared = draw_normal(random);
    for (int v = 0; v < 3; v++) {
        z[v] = 0.7 * z[v] +
               (v == 2 ? 0.7 * draw_normal(random) : 0.5 * (shared + draw_normal(random)));
        fprintf(file, "%d,", (z[v] > -0.5) + (z[v] > 0.5));
    }
}

static void covariates_and_lags_act_on_the_latent_scale(void **state) {
    (void)state;
    const char *path = chain_file("a.csv", 3000, (chain){.kinds = "oobooo", .has_group = true});
    assert_string_equal(edges_over(RESULT("learn", path, "--covariates=x6"), "support", 20),
                        the_chain);
    double *z = (double[3]){0};
    const json_t *result = RESULT("learn", file_of("a.csv", 3, 3000, write_series, &z), "--lags=1");
    assert_string_equal(clear_edges(result), "01 ");
    assert_near(number(json_array_get(json_object_get(result, "edges"), 0), "strength"), 0.5, 0.08);
}

static void ratings_beside_categories_are_numbers(void **state) {
    (void)state;
    const json_t *result =
        RESULT("learn", chain_file("a.csv", 400, (chain){"oooooo", frequencies, 0, true}));
    assert_string_equal(type_of(result, 0), "ordinal");
    assert_string_equal(type_of(result, 6), "discrete");
    assert_null(json_object_get(result, "effective_n"));
}

static void write_codes(FILE *file, chd_random *random, const void *recipe) {
    int code = chd_random_below(random, 4);
    double effect = ((const double *)recipe)[code];
    fprintf(file, "%d,%.4f,%.4f,", code + 1, effect + draw_normal(random),
            effect + draw_normal(random));
}

static void codes_are_categories_if_dependence_is_not_monotone(void **state) {
    (void)state;
    const json_t *result =
        RESULT("learn", file_of("a.csv", 3, 500, write_codes, (double[]){2, 0, 3, 1}));
    assert_string_equal(type_of(result, 0), "discrete");
    assert_string_equal(clear_edges(result), "01 02 ");
    result = RESULT("learn", file_of("a.csv", 3, 500, write_codes, (double[]){0, 1, 1, 3}));
    assert_string_equal(type_of(result, 0), "ordinal");
}

static void write_rare(FILE *file, chd_random *random, const void *recipe) {
    for (int v = 0; v < 30; v++) {
        fprintf(file, "%d,",
                v < *(const int *)recipe ? chd_random_unit(random) < 0.012
                                         : chd_random_below(random, 5));
    }
}

static void rare_symptoms_gain_next_to_no_edges(void **state) {
    (void)state;
    for (int rare = 15; rare <= 30; rare += 15) {
        const char *path = file_of("a.csv", 30, 300, write_rare, &rare);
        assert_true(
            json_array_size(json_object_get(RESULT("learn", path, "--steps=20000"), "edges")) <= 3);
    }
}

/* The chain, a question that few were asked, and a rating that is tied to it. If the recipe is
 * true, those who answered no skip the rating. */
static void write_follow_up(FILE *file, chd_random *random, const void *recipe) {
    write_chain(file, random, &(chain){.kinds = "gggggg"});
    double z = draw_normal(random), x = z + 0.3 * draw_normal(random);
    bool is_asked = chd_random_unit(random) < 0.2;
    fputs(!is_asked ? "NA," : z > 0 ? "1," : "0,", file);
    if (*(const bool *)recipe && is_asked && z <= 0) {
        fputs("NA,", file);
    } else {
        fprintf(file, "%d,", 1 + (x > -0.5) + (x > 0.3) + (x > 1));
    }
}

static void a_question_that_few_were_asked_spares_the_other_edges(void **state) {
    (void)state;
    const json_t *result =
        RESULT("learn", file_of("a.csv", 8, 400, write_follow_up, &(bool){true}));
    assert_string_equal(clear_edges(result), the_chain);
    result = RESULT("learn", file_of("a.csv", 8, 400, write_follow_up, &(bool){false}));
    assert_contains(clear_edges(result), the_chain);
    assert_true(number(result, "effective_n") > 100);
}

static void write_markov_chain(FILE *file, chd_random *random, const void *recipe) {
    (void)recipe;
    for (int v = 0, bit = chd_random_below(random, 2); v < LENGTH; v++) {
        fprintf(file, "%d,", bit ^= chd_random_unit(random) < 0.2);
    }
}

static void write_chain_and_parity(FILE *file, chd_random *random, const void *recipe) {
    write_chain(file, random, recipe);
    int a = chd_random_below(random, 2), b = chd_random_below(random, 2);
    fprintf(file, "%d,%d,%d,", a, b, a ^ b ^ (chd_random_unit(random) < 0.1));
}

static void binary_data_stay_tables_unless_they_look_cut(void **state) {
    (void)state;
    const json_t *result =
        RESULT("learn", file_of("a.csv", LENGTH, 4000, write_markov_chain, NULL));
    assert_null(json_object_get(result, "effective_n"));
    assert_string_equal(clear_edges(result), the_chain);
    chain cut = {.kinds = "bbbbbb"};
    result = RESULT("learn", file_of("a.csv", 9, 2000, write_chain_and_parity, &cut));
    assert_contains(clear_edges(result), "67 68 78 ");
    result = RESULT("learn", chain_file("a.csv", 2000, cut), "--score=qnml");
    assert_null(json_object_get(result, "effective_n"));
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void a_saved_model_answers_in_the_original_levels(void **state) {
    (void)state;
    const char *path = chain_file("a.csv", 3000, (chain){.kinds = "oog", .words = frequencies});
    const char *model = scratch_path("model.json");
    assert_int_equal(run_chordata("learn", path, "--model", model).status, 0);
    const char *drawn = run_chordata("simulate", model, "--rows=3000").out, *rows = file_text(path);
    for (size_t k = 0; k < sizeof frequencies / sizeof *frequencies; k++) {
        const char *first = CHD_FORMAT("\n%s,", frequencies[k]);
        assert_near((double)occurrences(drawn, first), (double)occurrences(rows, first), 110);
    }
    const char *new_rows = scratch_file("new.csv", "x0,x1,x2\nAlways,,75\nNever,,35\n");
    assert_string_equal(run_chordata("predict", model, new_rows, "--filled=-").out,
                        "x0,x1,x2\nAlways,Always,75\nNever,Never,35\n");
    /* P(z₀ ≤ 0.1 | z₁ ≤ 0.1) at a correlation of 0.7. */
    const json_t *result = RESULT("predict", model, "--query=x0", "--given=x1=Never");
    assert_near(number(json_array_get(json_object_get(result, "margins"), 0), "probability"), 0.767,
                0.04);
    /* Always to answer "Never" is right for 0.54 of the rows. */
    assert_true(number(RESULT("predict", model, path, "--target=x1"), "accuracy") > 0.6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cut_variables_keep_their_graph_where_numbers_gain_edges),
        cmocka_unit_test(words_give_the_result_of_numbers),
        cmocka_unit_test(every_job_takes_ratings_with_missing_values),
        cmocka_unit_test(covariates_and_lags_act_on_the_latent_scale),
        cmocka_unit_test(ratings_beside_categories_are_numbers),
        cmocka_unit_test(codes_are_categories_if_dependence_is_not_monotone),
        cmocka_unit_test(rare_symptoms_gain_next_to_no_edges),
        cmocka_unit_test(a_question_that_few_were_asked_spares_the_other_edges),
        cmocka_unit_test(binary_data_stay_tables_unless_they_look_cut),
        cmocka_unit_test(a_saved_model_answers_in_the_original_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
