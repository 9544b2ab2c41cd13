/* A streamed file against the same file with its rows kept. */
#include <stdio.h>
#include <sys/resource.h>

#include "base/random.h"
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/reading.h"

enum {
    ROWS = 700, /* the first 256 are the start */
    LATE = 600, /* on line 602 */
    CELL_SIZE = 40
};

/* Cell i of a column of the kind that a letter names. `a` and `b` are those of the kinds 'a' and
 * 'b', and `u` is uniform. */
static double number_of(char kind, int i, double a, double b, double u) {
    bool is_late = i == LATE;
    const double numbers[128] = {
        ['a'] = a,
        ['b'] = b,
        ['c'] = b + u,
        ['d'] = 20240101 + i % 28,                    /* dates */
        ['D'] = is_late ? 7 : 20240101 + i % 28,      /* until one is not */
        ['e'] = NAN,                                  /* empty */
        ['f'] = floor(5 * u),                         /* few whole values */
        ['F'] = is_late ? 0.5 : floor(5 * u),         /* until a fraction */
        ['M'] = floor((i < LATE ? 5 : 11) * u),       /* until there are more */
        ['g'] = u < 0.05 ? NAN : a + u,               /* missing throughout */
        ['G'] = is_late ? NAN : u,                    /* a late missing value */
        ['h'] = 1e9 + a + u,                          /* a huge mean */
        ['i'] = i + 1,                                /* row numbers */
        ['I'] = is_late ? i : i + 1,                  /* until one repeats */
        ['k'] = 0.5,                                  /* constant */
        ['K'] = is_late ? 0.75 : 0.5,                 /* until it varies */
        ['L'] = u < 0.1 ? NAN : 3,                    /* constant, with missing values */
        ['n'] = i * 37 % ROWS,                        /* a numbering in any order */
        ['N'] = is_late ? 370 : i * 37 % ROWS,        /* until one repeats */
        ['o'] = is_late ? 1e120 : u,                  /* over the limit */
        ['p'] = -2.5 * a,                             /* a copy */
        ['r'] = 40000 + floor(i / 3.0),               /* rising, like a spreadsheet's dates */
        ['R'] = is_late ? 1 : 40000 + floor(i / 3.0), /* until one falls */
        ['s'] = a + b,                                /* a sum */
        ['S'] = round(1000 * (a - b / 3)) / 1000,     /* a rounded combination */
        ['w'] = floor(3000 * u),                      /* whole numbers of a wide range */
        ['V'] = i < LATE ? NAN : u,                   /* a variable only after its missing values */
    };
    return numbers[(int)kind];
}

static void spell_cell(char kind, int i, double number, char cell[static CELL_SIZE]) {
    if (kind == 't' || kind == 'T') { /* identifiers, and labels that begin like them */
        snprintf(cell, CELL_SIZE, "id%d", kind == 't' ? i : i % 256);
    } else if (kind == 'y' || kind == 'Y') { /* one label, and two */
        snprintf(cell, CELL_SIZE, "%s", kind == 'Y' && i % 2 ? "no" : "yes");
    } else if (kind == 'x' || kind == 'X') { /* late text after numbers, and after missing values */
        snprintf(cell, CELL_SIZE, "%s",
                 i == LATE     ? "12 kg"
                 : kind == 'X' ? ""
                 : i % 2       ? "1.5"
                               : "2");
    } else {
        snprintf(cell, CELL_SIZE, isnan(number) ? "NA" : "%.15g", number);
    }
}

/* Each column is named for its kind, unless `header` names them. `ending` follows the rows. */
static const char *file_of(const char *kinds, const char *header, const char *ending) {
    chd_random random = chd_random_stream(5, 0);
    const char *path = scratch_path("long.csv");
    FILE *file = fopen(path, "w");
    require(file);
    for (const char *kind = kinds; !header && *kind; kind++) {
        fprintf(file, "%c%s", *kind, kind[1] ? "," : "");
    }
    fprintf(file, "%s\n", header ? header : "");
    for (int i = 0; i < ROWS; i++) {
        double a = round(1e4 * chd_random_unit(&random)) / 1e3;
        double b = a + round(1e4 * chd_random_unit(&random)) / 1e3;
        for (const char *kind = kinds; *kind; kind++) {
            char cell[CELL_SIZE];
            spell_cell(*kind, i, number_of(*kind, i, a, b, chd_random_unit(&random)), cell);
            fprintf(file, "%s%c", cell, kind[1] ? ',' : '\n');
        }
    }
    fputs(ending, file);
    require(fclose(file) == 0);
    return path;
}

static reading *streamed(const char *path, const char *options) {
    char all[128];
    snprintf(all, sizeof all, "streaming=on %s", options);
    return reading_of_file(path, all);
}

static long double mean_of(const chd_data *data, int v) {
    long double sum = 0;
    for (size_t i = 0; i < data->rows; i++) {
        sum += data->columns[v].values[i];
    }
    return sum / data->rows;
}

static double covariance_of(const chd_data *data, int u, int v) {
    long double sum = 0, mean_u = mean_of(data, u), mean_v = mean_of(data, v);
    for (size_t i = 0; i < data->rows; i++) {
        sum += (data->columns[u].values[i] - mean_u) * (data->columns[v].values[i] - mean_v);
    }
    return (double)(sum / (data->rows - 1));
}

static void assert_sums_of(const chd_data *summed, const chd_data *kept) {
    assert_int_equal(summed->layout, CHD_LAYOUT_STREAMED);
    assert_int_equal(kept->layout, CHD_LAYOUT_ROWS);
    assert_int_equal(summed->count, kept->count);
    assert_int_equal(summed->rows_dropped, kept->rows_dropped);
    assert_near(summed->n, kept->n, 0);
    /* Below the scores' own floor it is the rounding error of the BLAS, and has no effect. */
    assert_near(fmax(summed->rounding_proportion, 1e-10), fmax(kept->rounding_proportion, 1e-10),
                1e-12);
    for (int u = 0; u < kept->count; u++) {
        double mean = (double)mean_of(kept, u), variance = covariance_of(kept, u, u);
        assert_string_equal(summed->columns[u].name, kept->columns[u].name);
        assert_near(summed->columns[u].mean, mean, 1e-14 * (fabs(mean) + sqrt(variance)));
        for (int v = 0; v < kept->count; v++) {
            assert_near(summed->covariance[u * kept->count + v], covariance_of(kept, u, v),
                        1e-13 * sqrt(variance * covariance_of(kept, v, v)));
        }
    }
}

/* Returns what both said. */
static const char *assert_read_alike(const char *path, const char *options) {
    options = CHD_FORMAT("missing=drop %s", options);
    reading *result = reading_of_file(path, options), kept = *result;
    result->data = NULL;
    result = streamed(path, options);
    assert_string_equal(result->said, kept.said);
    if (kept.data) {
        assert_sums_of(result->data, kept.data);
    }
    chd_data_free(kept.data);
    return result->said;
}

static void every_kind_of_column_is_read_alike(void **state) {
    (void)state;
    for (const char *kind = "cdDefFMgGhiIkKLnNoprRsSwty"; *kind; kind++) {
        if (!strchr("DKNR", *kind)) { /* which the checks know by one late cell */
            assert_read_alike(file_of((char[]){'a', 'b', *kind, '\0'}, NULL, ""), "");
        }
        assert_read_alike(file_of((char[]){*kind, 'a', 'b', '\0'}, NULL, ""), "type=gaussian");
    }
    assert_contains(assert_read_alike(file_of("abKG", NULL, ""), ""), "'K': constant");
    assert_contains(assert_read_alike(file_of("tiabdefgGhkLnprSwy", NULL, ""), ""), "Dropped");
    assert_contains(assert_read_alike(file_of("abc", NULL, "1,2,-9.0\n"), "na=-9"), "Dropped 1 ");
    assert_read_alike(file_of("abgVxXYT", NULL, ""), "exclude=g,V,x,X,Y,T");
    assert_read_alike(file_of("abgYc", NULL, ""), "columns=a,c");
    assert_contains(assert_read_alike(file_of("iab", ",a,b", ""), ""), "row names");
    assert_read_alike("examples/marks.csv", "");
}

static void late_faults_give_the_same_error(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"abx", NULL, "", "line 602, column 'x': cannot read '12 kg'"},
        {"abo", NULL, "", "line 602, column 'o': 1e+120 is over the limit"},
        {"abc", NULL, "1,2\n", "line 702: '1,2' has 2 fields"},
        {"abc", NULL, "1,2,3,4\n", "line 702: '1,2,3,4' has 4 fields"},
        {"abc", NULL, "a,b,c\n1,2,3\n", "line 702 repeats the header"},
        {"abc", NULL, "1,\"2,3\n", "line 702, field 2: a quote is left open"},
        {"abc", NULL, "1,inf,3\n", "line 702, column 'b': cannot read 'inf'"},
        {"aeb", "a,,b", "1,2,3\n4,,5\n", "column 2 has values but no name"},
        {"tak", NULL, "Total,1,350\n", "line 702, column 't': the last row holds totals"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = file_of(cases[i][0], cases[i][1], cases[i][2]);
        assert_contains(assert_read_alike(path, ""), cases[i][3]);
    }
    assert_contains(assert_read_alike(file_of("iak", NULL, "Total,1,350\n"), "exclude=i"),
                    "totals");
    assert_contains(assert_read_alike(file_of("ab", NULL, ""), "exclude=z"), "'z'");
}

static void a_start_that_misleads_is_an_error_with_its_cure(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"abV", "line 603, column 'V': the column varies only after its first missing value"},
        {"abX", "line 602, column 'X': '12 kg' is the column's first value"},
        {"abT", "column 'T' proves to be discrete only after line 257"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = file_of(cases[i][0], NULL, "");
        const reading *result = streamed(path, "");
        assert_int_equal(result->status, CHD_ERROR_DATA);
        assert_contains(result->said, cases[i][1]);
        assert_contains(result->said, "--streaming off");
    }
}

static void what_needs_rows_says_so(void **state) {
    job *j = *state;
    const char *path = file_of("abcY", NULL, "");
    assert_contains(streamed(path, "")->said, "column 'Y' is discrete");
    assert_contains(streamed(path, "exclude=Y bins=3")->said, "--bins needs the rows");
    assert_contains(streamed(path, "missing=em")->said, "--missing em needs the rows");
    job_read(j, path, "streaming=on;exclude=Y");
    assert_refused(j, job_learn(j, "bootstrap=5"), CHD_ERROR_OPTION, "--streaming off");
    assert_refused(j, job_run(j, chd_cluster, ""), CHD_ERROR_OPTION, "--streaming off");
    assert_refused(j, job_run(j, chd_cross_validate, ""), CHD_ERROR_OPTION, "--streaming off");
}

/* The same text, but for the last digits of its numbers, and the ranges that only rows can give. */
static void assert_nearly_same(const char *actual, const char *expected) {
    while (*actual || *expected) {
        if (strncmp(expected, ", \"range\"", strlen(", \"range\"")) == 0) {
            expected += strcspn(expected, "]") + 1;
        }
        char *actual_end = NULL, *expected_end = NULL;
        double a = strtod(actual, &actual_end), b = strtod(expected, &expected_end);
        if (actual_end > actual && expected_end > expected && isfinite(b)) {
            assert_near(a, b, 1e-8 * (1 + fabs(b)));
            actual = actual_end;
            expected = expected_end;
        } else {
            require(*actual++ == *expected++);
        }
    }
}

static void jobs_give_the_same_outputs(void **state) {
    (void)state;
    static const char *const jobs[][3] = {
        {"learn", "--edges=-", "--score=bayes"},   {"learn", "--model=-", "--seed=1"},
        {"learn", "--model=-", "--covariates=g"},  {"learn", "--precision=-", "--seed=1"},
        {"learn", "--nodes=-", "--seed=1"},        {"score", "--edges=-", "--graph=[a b][b c]"},
        {"sample", "--edges=-", "--method=exact"}, {"regress", "--coefficients=-", "--response=c"}};
    const char *path = file_of("tabcgw", NULL, "");
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        command_run kept = run_chordata(jobs[i][0], path, jobs[i][1], jobs[i][2], "--missing=drop");
        command_run summed =
            run_chordata(jobs[i][0], path, jobs[i][1], jobs[i][2], "--streaming=on");
        assert_int_equal(kept.status + summed.status, 0);
        assert_nearly_same(summed.out, kept.out);
    }
}

/* The rows would take 100 MB. No earlier child of this program comes near the bound. */
static void a_long_pipe_is_streamed_unasked(void **state) {
    (void)state;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* a sanitizer's own memory would be measured */
#endif
    command_run run = run_program(
        "sh", "-c", "\"$0\" simulate --variables 50 --rows 250000 | \"$0\" learn - --steps 1000",
        chordata_path());
    assert_contains(run.out, "50 variables, 250,000 rows, streamed");
    struct rusage usage;
    require(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    assert_in_range(usage.ru_maxrss, 1, 80000);
}

static void a_command_that_needs_a_long_files_rows_keeps_them(void **state) {
    (void)state;
    const char *script = "\"$0\" simulate --variables 50 --rows 83000 | \"$0\" "
                         "cross-validate - --columns X1,X2 --folds 2 --scores bic";
    command_run run = run_program("sh", "-c", script, chordata_path());
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "n = 83,000");
}

static void a_file_that_misleads_is_read_again_and_a_pipe_refused(void **state) {
    (void)state;
    enum {
        SORTED_ROWS = 105000
    };
    const char *empty_columns = ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,";
    const char *path = scratch_path("sorted.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file, "x%sgroup\n", empty_columns);
    for (int i = 0; i < SORTED_ROWS; i++) {
        fprintf(file, "%d.5%s%s\n", i % 7, empty_columns,
                i < SORTED_ROWS - 1000 ? "control" : "treated");
    }
    require(fclose(file) == 0);
    const reading *result = reading_of_file(path, "");
    assert_contains(result->said, "Reading it again");
    assert_int_equal(result->data->rows, SORTED_ROWS);
    assert_int_equal(result->data->columns[1].levels, 2);
    command_run run = run_program("sh", "-c", "cat \"$1\" | \"$0\" learn -", chordata_path(), path);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "--streaming off");
}

static void a_late_missing_value_is_kept_from_a_file_and_stops_a_pipe(void **state) {
    (void)state;
    const char *path = scratch_path("late.csv");
    const char *script = "{ \"$0\" simulate --variables 50 --rows 83000; "
                         "echo \"$(seq -s , -f 0.%g 49),\"; } | tee \"$1\" | \"$0\" learn -";
    command_run run = run_program("sh", "-c", script, chordata_path(), path);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "line 83002 has the first missing value");
    const reading *result = reading_of_file(path, "");
    require(result->data);
    assert_int_equal(result->data->rows, 83001);
    assert_int_equal(result->data->missing_cells, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_column_is_read_alike),
        cmocka_unit_test(late_faults_give_the_same_error),
        cmocka_unit_test(a_start_that_misleads_is_an_error_with_its_cure),
        job_test(what_needs_rows_says_so),
        cmocka_unit_test(jobs_give_the_same_outputs),
        cmocka_unit_test(a_long_pipe_is_streamed_unasked),
        cmocka_unit_test(a_command_that_needs_a_long_files_rows_keeps_them),
        cmocka_unit_test(a_file_that_misleads_is_read_again_and_a_pipe_refused),
        cmocka_unit_test(a_late_missing_value_is_kept_from_a_file_and_stops_a_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
