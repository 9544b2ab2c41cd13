/* `cluster` through the public API, against its formula and against brute force. */
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_psi.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    MAX_ROWS = 400,
    MAX_VARIABLES = 10
};

typedef struct sample {
    int rows, k;
    double values[MAX_ROWS * MAX_VARIABLES]; /* column after column */
} sample;

/* Row i is in cloud i mod `clouds`, and the clouds stand `apart` along the diagonal. */
static sample clouds_of(int rows, int k, int clouds, double apart, int seed) {
    sample drawn = {.rows = rows, .k = k};
    gsl_rng *generator = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(generator, seed);
    for (int i = 0; i < rows * k; i++) {
        drawn.values[i] = gsl_ran_ugaussian(generator) + i % rows % clouds * apart / sqrt(k);
    }
    gsl_rng_free(generator);
    return drawn;
}

static void round_to(sample *drawn, double step) {
    for (int i = 0; i < drawn->rows * drawn->k; i++) {
        drawn->values[i] = step * round(drawn->values[i] / step);
    }
}

static void load(job *j, const sample *drawn) {
    require(chd_set(j->context, "type", "gaussian") == CHD_OK);
    job_load(j, drawn->values, drawn->rows, drawn->k, NULL);
    require(chd_set(j->context, "type", NULL) == CHD_OK);
}

static int groups_in(job *j, const sample *drawn, const char *options) {
    load(j, drawn);
    assert_int_equal(job_run(j, chd_cluster, options), CHD_OK);
    return (int)job_number(j, "groups");
}

static int group_of(const job *j, int row) {
    return (int)chd_result_item_number(j->result, "assignments", row, NULL);
}

/* Of the rows with this label, or of all if it is 0. Sets `size` to their number. */
static double centred_sum(const sample *drawn, const int *labels, int label, int u, int v,
                          double *size) {
    double x = 0, y = 0, products = 0;
    *size = 0;
    for (int i = 0; i < drawn->rows; i++) {
        if (label == 0 || labels[i] == label) {
            double a = drawn->values[u * drawn->rows + i], b = drawn->values[v * drawn->rows + i];
            *size += 1, x += a, y += b, products += a * b;
        }
    }
    return products - x * y / *size;
}

/* From docs/methods/models.md, with the recording steps and the cost that the result states. */
static double formula(const job *j, const sample *drawn, const int *labels, int groups) {
    int k = drawn->k;
    double n = drawn->rows, size = 0, matrix[MAX_VARIABLES * MAX_VARIABLES];
    double score = -job_number(j, "cost") * (groups * (k + k * (k + 1) / 2.0) + groups - 1);
    for (int g = 1; g <= groups; g++) {
        for (int u = 0; u < k; u++) {
            double ridge = centred_sum(drawn, labels, 0, u, u, &size) / (n - 1) / 10;
            double step = chd_result_item_number(j->result, "recording_steps", u, NULL);
            for (int v = 0; v < k; v++) {
                matrix[u * k + v] = centred_sum(drawn, labels, g, u, v, &size);
            }
            matrix[u * k + u] += ridge + size * step * step / 12;
        }
        gsl_matrix_view view = gsl_matrix_view_array(matrix, k, k);
        gsl_linalg_cholesky_decomp1(&view.matrix);
        for (int i = 0; i < k; i++) {
            score -=
                size / 2 *
                (1 + log(M_PI) + 2 * log(matrix[i * k + i]) - gsl_sf_psi((size + k + 1 - i) / 2));
        }
        double alpha = size + 1.0 / groups;
        score += n * alpha / (n + 1) * (gsl_sf_psi(alpha + 1) - gsl_sf_psi(n + 2));
    }
    return score;
}

static void the_score_is_the_formula_and_no_move_raises_it(void **state) {
    job *j = *state;
    sample drawn = clouds_of(120, 3, 3, 4.5, 1);
    for (int rounded = 0; rounded < 2; rounded++) {
        int groups = groups_in(j, &drawn, "min-groups=3"), labels[MAX_ROWS] = {0};
        for (int i = 0; i < drawn.rows; i++) {
            labels[i] = group_of(j, i);
        }
        double score = job_number(j, "score");
        assert_near(score, formula(j, &drawn, labels, groups), 1e-8);
        assert_near(job_number(j, "cost"), log(log(120)), 1e-15);
        for (int i = 0; i < drawn.rows * groups && !rounded; i++) {
            int row = i / groups, own = labels[row];
            labels[row] = 1 + i % groups;
            assert_true(formula(j, &drawn, labels, groups) < score + 1e-8);
            labels[row] = own;
        }
        round_to(&drawn, 0.5);
    }
    assert_near(chd_result_item_number(j->result, "recording_steps", 2, NULL), 0.5, 0);
}

/* The best over all labellings of the rows from `row` on, in which each new label is the next. */
static double best_of_all(const job *j, const sample *drawn, int *labels, int row, int groups) {
    if (row == drawn->rows) {
        return formula(j, drawn, labels, groups);
    }
    double best = -INFINITY;
    for (labels[row] = 1; labels[row] <= groups + 1; labels[row]++) {
        best = fmax(best, best_of_all(j, drawn, labels, row + 1, groups + (labels[row] > groups)));
    }
    return best;
}

static void it_finds_the_best_of_all_partitions(void **state) {
    job *j = *state;
    int labels[MAX_ROWS], divided = 0;
    for (int seed = 1; seed <= 6; seed++) {
        sample drawn = clouds_of(8, 2, 2, seed, seed);
        divided += groups_in(j, &drawn, "cost=0.7") > 1;
        assert_near(job_number(j, "score"), best_of_all(j, &drawn, labels, 0, 0), 1e-9);
    }
    assert_true(divided >= 3);
}

static void one_cloud_is_one_group_and_three_are_three(void **state) {
    job *j = *state;
    for (int seed = 1; seed <= 20; seed++) {
        sample one = clouds_of(150, 1 + seed % 4, 1, 0, seed);
        assert_int_equal(groups_in(j, &one, "chains=1"), 1);
        assert_near(job_number(j, "gain"), 0, 0);
        sample three = clouds_of(150, 1 + seed % 4, 3, 10, seed);
        assert_int_equal(groups_in(j, &three, "chains=1"), 3);
        for (int i = 0; i < three.rows; i++) {
            assert_int_equal(group_of(j, i), 1 + i % 3);
        }
    }
}

static void few_rows_of_many_variables_are_not_divided(void **state) {
    job *j = *state;
    for (int seed = 1; seed <= 3; seed++) {
        sample wide = clouds_of(50, 10, 1, 0, seed);
        assert_int_equal(groups_in(j, &wide, "chains=1"), 1);
        assert_true(groups_in(j, &wide, "chains=1;cost=hq") > 1);
    }
}

static void ties_make_no_groups_and_hide_none(void **state) {
    job *j = *state;
    for (int trial = 0; trial < 8; trial++) {
        int clouds = trial % 2 ? 3 : 1;
        sample drawn = clouds_of(300, 2, clouds, 12, trial), rounded = drawn, copied = drawn;
        round_to(&rounded, trial < 4 ? 1 : 2);
        assert_int_equal(groups_in(j, &rounded, "chains=1"), clouds);
        assert_string_equal(j->notes, "");

        for (int i = 0; i < 600; i++) { /* thirty copies of one row, or all rows twice */
            int row = i % 300, source = trial < 4 ? (row < 30 ? 0 : row) : row % 150;
            copied.values[i] = drawn.values[i - row + source];
        }
        assert_int_equal(groups_in(j, &copied, "chains=1"), clouds);
        assert_near(job_number(j, "copies"), trial < 4 ? 29 : 150, 0);
        assert_contains(j->notes, "copies of others");

        for (int row = 0; row < 90; row += clouds) { /* one cloud's mean, imputed */
            drawn.values[row] = 0;
        }
        assert_int_equal(groups_in(j, &drawn, "chains=1"), clouds);
        assert_contains(j->notes, "'x0' is far more frequent");
    }
}

/* Two significant figures of 100 + 10x: the step is 1 below 100, and 10 above. */
static void keep_two_figures(sample *drawn) {
    for (double *x = drawn->values; x < drawn->values + drawn->rows * drawn->k; x++) {
        *x = *x < 0 ? round(10 * *x) : 10 * round(*x);
    }
}

/* The first variable is that of a subject, who has eight rows within one cloud. */
static void repeat_within_subjects(sample *drawn) {
    for (int row = 0; row < drawn->rows; row++) {
        drawn->values[row] = drawn->values[row / 24 * 24 + row % 3];
    }
}

static void round_and_copy_a_row(sample *drawn) {
    round_to(drawn, 1);
    for (int i = 0; i < drawn->rows * drawn->k; i++) {
        drawn->values[i] = drawn->values[i % drawn->rows < 90 ? i - i % drawn->rows : i];
    }
}

static void uneven_ties_make_no_groups_and_hide_none(void **state) {
    job *j = *state;
    static void (*const spoil[])(sample *) = {keep_two_figures, repeat_within_subjects,
                                              round_and_copy_a_row};
    for (size_t kind = 0; kind < sizeof spoil / sizeof *spoil; kind++) {
        int wrong = 0;
        for (int seed = 1; seed <= 20; seed++) {
            int clouds = seed % 4 ? 1 : 3;
            sample drawn = clouds_of(360, 2, clouds, 12, seed);
            spoil[kind](&drawn);
            wrong += groups_in(j, &drawn, "chains=1") != clouds;
        }
        assert_in_range(wrong, 0, 1);
    }
}

/* Row i of `rows` is row sources[i] of the original. */
static sample rows_from(const sample *original, const int *sources, int rows) {
    sample made = {.rows = rows, .k = original->k};
    for (int i = 0; i < rows * made.k; i++) {
        made.values[i] = original->values[i / rows * original->rows + sources[i % rows]];
    }
    return made;
}

static void a_tripled_file_gets_the_result_of_the_original(void **state) {
    job *j = *state;
    int sources[300];
    for (int i = 0; i < 300; i++) {
        sources[i] = i % 100;
    }
    for (int seed = 1; seed <= 8; seed++) {
        sample once = clouds_of(100, 2, 1, 0, seed), thrice = rows_from(&once, sources, 300);
        int groups = groups_in(j, &once, "chains=1");
        double score = job_number(j, "score");
        assert_int_equal(groups_in(j, &thrice, "chains=1"), groups);
        assert_near(job_number(j, "score"), score, 0);
    }
}

/* Of the first 150 rows, row i comes 1 + i mod 4 times. */
static sample unevenly_copied(const sample *original) {
    int sources[MAX_ROWS], rows = 0;
    for (int i = 0; i < 150 * 4; i++) {
        sources[rows] = i / 4;
        rows += i % 4 <= i / 4 % 4;
    }
    return rows_from(original, sources, rows);
}

static void copies_are_seen_among_rounded_rows(void **state) {
    job *j = *state;
    for (int seed = 1; seed <= 6; seed++) {
        sample drawn = clouds_of(150, 2, 1, 0, seed);
        round_to(&drawn, 0.125);
        assert_int_equal(groups_in(j, &drawn, "chains=1"), 1);
        assert_near(job_number(j, "copies"), 0, 0);
        sample copied = unevenly_copied(&drawn);
        assert_int_equal(groups_in(j, &copied, "chains=1"), 1);
        assert_true(job_number(j, "copies") >= copied.rows - 150);
    }
}

static void copies_add_no_survey_weight(void **state) {
    job *j = *state;
    sample drawn = clouds_of(150, 3, 1, 0, 1);
    double sum = 0, squares = 0;
    for (double *weight = drawn.values + 300; weight < drawn.values + 450; weight++) {
        *weight = exp(*weight);
        sum += *weight, squares += *weight * *weight;
    }
    sample both[] = {drawn, unevenly_copied(&drawn)};
    double scores[2];
    for (int i = 0; i < 2; i++) {
        require(chd_set(j->context, "weights", "x2") == CHD_OK);
        job_load(j, both[i].values, both[i].rows, 3, NULL);
        assert_int_equal(job_run(j, chd_cluster, "chains=1"), CHD_OK);
        assert_near(job_number(j, "groups"), 1, 0);
        assert_near(job_number(j, "n"), sum * sum / squares, 1e-9);
        assert_null(strstr(j->notes, "far more frequent"));
        scores[i] = job_number(j, "score");
    }
    assert_near(scores[1], scores[0], 1e-9);
}

static void groups_that_an_outlier_hides_get_a_note(void **state) {
    job *j = *state;
    sample drawn = clouds_of(200, 1, 2, 10, 1);
    assert_int_equal(groups_in(j, &drawn, "chains=1"), 2);
    assert_string_equal(j->notes, "");
    drawn.values[0] = 1e5;
    assert_int_equal(groups_in(j, &drawn, "chains=1"), 2);
    assert_contains(j->notes, "In 'x0', group 1 is so narrow");
}

static void threads_units_and_row_order_change_nothing(void **state) {
    job *j = *state;
    sample drawn = clouds_of(200, 2, 4, 3, 5), changed = drawn;
    groups_in(j, &drawn, "threads=1;min-groups=5;steps=200000");
    double score = job_number(j, "score"), steps = job_number(j, "steps");
    for (int row = 0; row < 200; row++) {
        changed.values[199 - row] = drawn.values[row] * 0x1p-200;
        changed.values[399 - row] = drawn.values[200 + row] * 0x1p200;
    }
    groups_in(j, &changed, "threads=3;min-groups=5;steps=200000");
    assert_near(job_number(j, "score"), score, 1e-9);
    assert_near(job_number(j, "steps"), steps, 0);
    assert_string_equal(chd_result_string(j->result, "ending"), "steps");
}

static bool stop_at_once(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void the_range_of_groups_holds_under_any_budget(void **state) {
    job *j = *state;
    sample drawn = clouds_of(90, 2, 3, 10, 1);
    assert_int_equal(groups_in(j, &drawn, "max-groups=1"), 1);
    assert_int_equal(groups_in(j, &drawn, "max-groups=2"), 2);
    assert_int_equal(groups_in(j, &drawn, "min-groups=90;chains=1;steps=1000"), 90);
    assert_int_equal(groups_in(j, &drawn, "min-groups=7;max-groups=7;steps=1"), 7);
    assert_int_equal(groups_in(j, &drawn, "min-groups=7;max-groups=7;seconds=0.01"), 7);
    chd_on_progress(j->context, stop_at_once, NULL);
    assert_true(groups_in(j, &drawn, "min-groups=4;threads=1") >= 4);
    assert_string_equal(chd_result_string(j->result, "ending"), "interrupted");
}

static const char gapped[] = "x,kind,count\n0.1,a,20\nNA,a,20\n9.3,b,30\n0.4,a,20\n5,a,0\n"
                             "9.1,b,30\n0.25,a,20\n9.6,a,30\n";

static void rows_keep_their_place_when_others_are_dropped(void **state) {
    job *j = *state;
    job_read(j, scratch_file("gapped.csv", gapped), "counts=count;type=x=gaussian");
    assert_int_equal(job_run(j, chd_cluster, "max-groups=2"), CHD_OK);
    char *text = NULL;
    require(chd_result_text(j->context, j->result, "assignments", &text) == CHD_OK);
    assert_string_equal(text, "row,group,certainty\n1,2,1.000\n2,NA,NA\n3,1,1.000\n4,2,1.000\n"
                              "5,NA,NA\n6,1,1.000\n7,2,1.000\n8,1,1.000\n");
    free(text);
    assert_true(isnan(chd_result_item_number(j->result, "assignments", 4, NULL)));
    assert_int_equal(group_of(j, 6), 2);
    assert_near(chd_result_item_number(j->result, "components", 0, "size"), 90, 0);

    /* The table of groups against kinds is (30, 60; 60, 0). */
    double expected = (4005.0 + 1770) * (4005 + 1770) / 11175;
    assert_near(chd_result_item_number(j->result, "agreement", 0, "adjusted_rand"),
                (435 + 2 * 1770 - expected) / (4005 + 1770 - expected), 1e-12);
}

static void what_cannot_be_grouped_is_refused(void **state) {
    job *j = *state;
    sample drawn = clouds_of(21, 10, 1, 0, 1);
    load(j, &drawn);
    assert_refused(j, job_run(j, chd_cluster, ""), CHD_ERROR_LIMIT, "at least 22 different rows");
    job_read(j, "examples/frets.csv", "");
    assert_refused(j, job_run(j, chd_cluster, "score=bic"), CHD_ERROR_OPTION, "--score does not");
    assert_refused(j, job_run(j, chd_cluster, "min-groups=26"), CHD_ERROR_OPTION, "25 different");
    assert_refused(j, job_run(j, chd_cluster, "min-groups=3;max-groups=2"), CHD_ERROR_OPTION,
                   "above --max-groups");
    job_read(j, "examples/frets.csv", "covariates=l1");
    assert_refused(j, job_run(j, chd_cluster, ""), CHD_ERROR_OPTION, "--covariates does not");
    job_read(j, scratch_file("gap.csv", "x,y\n1.5,2.1\n2.5,NA\n3.1,0.2\n4.7,1.9\n"), "missing=em");
    assert_refused(j, job_run(j, chd_cluster, "missing=em"), CHD_ERROR_OPTION, "--missing em");
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    assert_refused(j, job_run(j, chd_cluster, ""), CHD_ERROR_DATA, "--type gaussian");
    job_read(j, scratch_file("matrix.csv", "a,b\n1,0.5\n0.5,1\n"), "matrix=50");
    assert_refused(j, job_run(j, chd_cluster, ""), CHD_ERROR_OPTION, "give the rows");
}

static void the_picture_shows_names_as_they_were_typed(void **state) {
    (void)state;
    const char *path =
        scratch_file("names.csv", "'a_1 `b` @c,it's $y^2\n1.5,2.5\n2.5,1.5\n3.5,4.5\n"
                                  "4.5,2.1\n5.5,9.5\n6.5,1.1\n");
    command_run run = run_chordata("cluster", path, "--max-groups", "1", "--plot", "-");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "'a_1 `b` @c<");
    assert_contains(run.out, ">it's $y^2<");
    assert_contains(run.out, "group 1 (6)");
    path = scratch_file("script.csv", "\u65e5\n1.5\n2.5\n4.1\n");
    run = run_chordata("cluster", path, "--plot", scratch_path("script.png"));
    assert_contains(run.err, "no installed font");
    run = run_chordata("cluster", "examples/marks.csv", "--columns", "algebra", "--plot", "-");
    assert_contains(run.out, ">rows<");
    run = run_chordata("cluster", "examples/marks.csv", "--min-groups", "14", "--max-groups", "14",
                       "--steps", "1000", "--plot", scratch_path("marks.svg"));
    assert_contains(run.out, "(the 12 largest");
    assert_contains(file_text(scratch_path("marks.svg")), "and 7 more");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(the_score_is_the_formula_and_no_move_raises_it),
        job_test(it_finds_the_best_of_all_partitions),
        job_test(one_cloud_is_one_group_and_three_are_three),
        job_test(few_rows_of_many_variables_are_not_divided),
        job_test(ties_make_no_groups_and_hide_none),
        job_test(uneven_ties_make_no_groups_and_hide_none),
        job_test(a_tripled_file_gets_the_result_of_the_original),
        job_test(copies_are_seen_among_rounded_rows),
        job_test(copies_add_no_survey_weight),
        job_test(groups_that_an_outlier_hides_get_a_note),
        job_test(threads_units_and_row_order_change_nothing),
        job_test(the_range_of_groups_holds_under_any_budget),
        job_test(rows_keep_their_place_when_others_are_dropped),
        job_test(what_cannot_be_grouped_is_refused),
        cmocka_unit_test(the_picture_shows_names_as_they_were_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
