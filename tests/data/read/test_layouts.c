/* Tables that are not one header above its rows. */
#include <stdio.h>

#include "base/text.h"
#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/options.h"
#include "tests/support/command.h"
#include "tests/support/reading.h"

#define HEADER "a,b,c\n"
#define ROWS "1.5,x,10\n-2,y z,7\n4.5,x,9\n0.5,y z,3\n"
#define LINES "a,1.5,-2,4.5,0.5\nb,x,y z,x,y z\nc,10,7,9,3\n"

static const char shown[] = "a: 1.5 -2 4.5 0.5 | b: <x> <y z> <x> <y z> | c: 10 7 9 3";

/* The file, its options, and part of what is said, which "" makes nothing at all. */
static const char *const same[][3] = {
    {HEADER "kg,,cm\n" ROWS, "", "Skipped line 2"},
    {HEADER "\"Your\nweight?\",Sex?,Height?\n{1},{2},{3}\n" ROWS, "", "--header-rows 2"},
    {HEADER "1,2,3\n" ROWS, "header-rows=2", ""},
    {"!title,\"open\n!who,me,you\n\n!begin\n" HEADER ROWS "!end\n", "", "lines 1 to 3"},
    {"# made by,me,today\n" HEADER ROWS, "", "starts on line 2"},
    {HEADER ROWS "\nSource: our own\n2024\n", "", "2 lines of text below"},
    {HEADER ROWS ",,\nSource: our own,,\n", "", "1 line of text below"},
    {"```csv\n" HEADER ROWS "```\n", "", "below the table"},
    {"9,9,9\n\"open\n" HEADER ROWS "9,9\n", "lines=3-7", ""},
    {"9,9,9\n" HEADER "9\n" ROWS "9,9\n9\n", "skip-lines=1,3,8-", ""},
    {HEADER "9,9,9\n" ROWS, "lines=1,3-", ""},
    {"1,2\n" LINES, "transpose=true skip-lines=1", ""},
};

/* The file, its options, and two parts of the error. */
static const char *const refused[][4] = {
    {HEADER ROWS "\nBy year\nd,e\n1,2\n", "", "two tables", "--lines 1-5"},
    {HEADER ROWS "\nd,e,f\n" ROWS, "", "two tables", "second with --lines 7-"},
    {HEADER ROWS ",,\nBy year,,\n" HEADER ROWS, "", "two tables", "--lines 1-5"},
    {HEADER ROWS "Second day\n" ROWS, "", "line 6", "--skip-lines 6"},
    {HEADER ROWS "7.5\n", "", "line 6", "has 1 field"},
    {HEADER "kg,,cm\n" ROWS, "header-rows=1", "line 2", "'kg'"},
    {HEADER "<0.1,w,<5\n" ROWS, "", "line 2", "'<0.1'"},
    {HEADER ROWS, "lines=5-2", "--lines", "'5-2'"},
    {HEADER ROWS, "skip-lines=0", "--skip-lines", "from 1"},
    {HEADER ROWS, "lines=9-", "is empty", "skipped"},
    {"50\na b\n1\n.5 1\n", "matrix=40", "line 1", "--matrix 50"},
    {"% by hand\n\n@RELATION r\n@attribute a real\n", "", "ARFF", "CSV"},
    {"[{\"a\": 1}]", "", "is JSON", "CSV"},
    {"<!DOCTYPE html>\n<html>", "", "web page", "CSV"},
    {"PK\3\4\24", "encoding=latin1", "xlsx", "save the sheet"},
    {"\xd0\xcf\x11\xe0", "", "(xls)", "save the sheet"},
    {"PAR1\x15\4", "", "Parquet", "CSV"},
};

static void layouts_give_the_plain_result(void **state) {
    (void)state;
    for (size_t i = 0; i < CHD_COUNT_OF(same); i++) {
        assert_reads_as(same[i][0], same[i][1], same[i][2], shown);
    }
    assert_non_null(reading_of_text("PAR1,RDX,%c\n" ROWS, "")->data);
}

static void faults_name_their_place_and_cure(void **state) {
    (void)state;
    for (size_t i = 0; i < CHD_COUNT_OF(refused); i++) {
        reading *result = reading_of_text(refused[i][0], refused[i][1]);
        assert_null(result->data);
        assert_contains(result->said, refused[i][2]);
        assert_contains(result->said, refused[i][3]);
    }
    assert_contains(reading_of_file(scratch_bytes("r", "X\n\0\0\0\3", 6), "")->said, "(rds)");
}

static void headings_are_found_above_words(void **state) {
    (void)state;
    static const char *const words[] = {"red", "green", "blue"};
    static const char *const seconds[] = {"Hat?,Coat?,Shoes?,Bag?\n", "pink,grey,red,teal\n"};
    for (size_t is_row = 0; is_row < 2; is_row++) {
        chd_text *text = CHD_FIXED_TEXT(4096);
        chd_text_add(text, "p,q,r,s\n%s", seconds[is_row]);
        for (int i = 0; i < 81; i++) {
            chd_text_add(text, "%s,%s,%s,%s\n", words[i % 3], words[i / 3 % 3], words[i / 9 % 3],
                         words[i / 27]);
        }
        reading *result = reading_of_text(text->bytes, "type=discrete");
        require(result->data);
        assert_int_equal(result->data->rows, 81 + is_row);
    }
}

static void comments_may_be_longer_than_the_sample(void **state) {
    (void)state;
    chd_text *text = CHD_FIXED_TEXT(8192);
    for (int i = 0; i < 300; i++) {
        chd_text_add(text, "## key;%d;value\n", i);
    }
    assert_string_equal(reading_shown(reading_of_text(chd_text_add(text, HEADER ROWS), "")), shown);
}

static void error_cells_are_missing(void **state) {
    (void)state;
    const char *text = HEADER "#NULL!,x,1\n" ROWS "2,#NAME?,1\n3,x,#DIV/0!\n#WERT!,x,2\n";
    assert_string_equal(reading_shown(reading_of_text(text, "missing=drop")), shown);
}

static void a_matrix_may_start_with_its_sample_size(void **state) {
    (void)state;
    static const char *const files[] = {"50\na b c\n4\n1 2\n.5 .25 3\n", "50\n4\n1 2\n.5 .25 3\n",
                                        "/covariance\n50\n4,1,.5\n1,2,.25\n.5,.25,3\n",
                                        "4\n1 2\n.5 .25 3\n"};
    for (size_t i = 0; i < CHD_COUNT_OF(files); i++) {
        const chd_data *data = reading_of_text(files[i], "matrix=50")->data;
        require(data && data->count == 3);
        assert_near(data->covariance[0], 4, 0);
        assert_near(data->covariance[5], 0.25, 0);
        assert_string_equal(data->columns[0].name, i == 0 ? "a" : "V1");
    }
}

static void annotations_are_dropped_before_transposing(void **state) {
    (void)state;
    const char *plain = "g: 1.5 2 7 3 4 | h: 4 0.5 6 9 1";
    const char *ends = "id,name,s,t,u,v,w,kin\ng,G,1.5,2,7,3,4,k\nh,H,4,0.5,6,9,1,k\n";
    assert_string_equal(reading_shown(reading_of_text(ends, "transpose=true")), plain);
    const char *inner = ",from,strand,s,t,u,v,w\ng,900,+,1.5,2,7,3,4\nh,50,-,4,0.5,6,9,1\n";
    assert_contains(reading_of_text(inner, "transpose=true")->said, "'strand' holds text");
    assert_string_equal(reading_shown(reading_of_text(inner, "transpose=true exclude=from,strand")),
                        plain);
    assert_string_equal(reading_shown(reading_of_text(inner, "transpose=true exclude=from,h,w")),
                        "g: 1.5 2 7 3");
    assert_contains(reading_of_text(ends, "transpose=true exclude=kith")->said, "no column 'kith'");
}

/* Uniform on (0, 1), by a linear congruence. */
static double next_noise(unsigned *state) {
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) / 16777216.0;
}

/* Named rows, each with a level from 0 to `row_spread`; likewise the columns. The noise of
 * the odd rows is `odd_noise` times that of the rest. */
static const char *levels_file(int rows, int columns, double row_spread, double column_spread,
                               double odd_noise) {
    const char *path = scratch_path("levels.tsv");
    FILE *file = fopen(path, "w");
    require(file);
    unsigned seed = 1;
    for (int i = -1; i < rows; i++) {
        double level = row_spread * next_noise(&seed);
        fprintf(file, "%d_at", i + 1);
        for (int j = 0; j < columns; j++) {
            double value = 5 + level + column_spread * j / columns +
                           (i % 2 ? odd_noise : 1) * (next_noise(&seed) - 0.5);
            i < 0 ? fprintf(file, "\ts%d", j) : fprintf(file, "\t%.4f", value);
        }
        fputc('\n', file);
    }
    require(fclose(file) == 0);
    return path;
}

static void variables_in_rows_are_stopped(void **state) {
    (void)state;
    const char *path = levels_file(50, 12, 6, 0.5, 1);
    reading *result = reading_of_file(path, "");
    assert_null(result->data);
    assert_contains(result->said, "--transpose");
    assert_contains(result->said, "--no-transpose");
    require((result = reading_of_file(path, "transpose=true"))->data);
    assert_int_equal(result->data->rows, 12);
    require((result = reading_of_file(path, "no-transpose=true"))->data);
    assert_int_equal(result->data->count, 12);
    assert_null(strstr(reading_of_file(levels_file(12, 300, 0.5, 6, 1), "")->said, "transpose"));
    assert_null(strstr(reading_of_file(levels_file(50, 40, 1, 0, 1), "")->said, "transpose"));
    assert_contains(reading_of_file(levels_file(50, 40, 2, 0, 3), "")->said, "--transpose");
    assert_null(strstr(reading_of_file(levels_file(50, 12, 6, 60, 1), "")->said, "transpose"));
}

static void files_beside_the_data_follow_its_encoding(void **state) {
    (void)state;
    reading *result = reading_of_text("\xe9,b,c\n" ROWS, "encoding=latin1");
    require(result->data);
    static const char *const names[] = {"\xe9", "é"};
    for (size_t i = 0; i < 2; i++) {
        chd_reporter *reporter = &result->context->reporter;
        chd_edges edges = {0};
        const char *path = scratch_file("edges", CHD_FORMAT("from,to\n%s,c\n", names[i]));
        require(!chd_set(result->context, "graph", path));
        assert_int_equal(chd_stated_edges(result->context, result->data, "graph", &edges), CHD_OK);
        assert_int_equal(edges.count, 1);
        chd_edges_clear(&edges);
        path = scratch_file("places", CHD_FORMAT("name,x,y\n%s,3,4\nc,1,2\n", names[i]));
        double positions[6];
        require(!chd_positions_read(reporter, result->data, (chd_stated){.path = path}, positions));
        assert_near(positions[1], 4, 0);
        chd_groups groups;
        path = scratch_file("groups", CHD_FORMAT("c,%s\nb,x\n", names[i]));
        require(!chd_groups_read(reporter, result->data, (chd_stated){.path = path}, &groups));
        assert_string_equal(groups.names[0], "é");
        chd_groups_clear(&groups);
    }
}

static void groups_and_positions_follow_their_header(void **state) {
    (void)state;
    reading *result = reading_of_text(HEADER ROWS, "");
    chd_reporter *reporter = &result->context->reporter;
    double positions[6];
    require(!chd_positions_read(reporter, result->data,
                                (chd_stated){.path = scratch_file("p", "y,x,v\n3,4,a\n1,2,c\n")},
                                positions));
    assert_near(positions[0], 4, 0);
    chd_groups groups;
    const char *path = scratch_file("g", "Group,Variable\nin\u00a0it,a\n#N/A,b\nin it,c\n");
    require(!chd_groups_read(reporter, result->data, (chd_stated){.path = path}, &groups));
    assert_memory_equal(groups.of_variable, ((int[]){0, -1, 0}), 3 * sizeof(int));
    chd_groups_clear(&groups);
}

static void predict_reads_the_same_layouts(void **state) {
    (void)state;
    const char *model = scratch_path("model.json"), *plain = scratch_file("plain", HEADER ROWS);
    require(run_chordata("score", plain, "--graph", "[a c]", "--model", model).status == 0);
#define PREDICT(...)                                                                               \
    run_chordata("predict", model, "--target", "a", "--predictions", "-", __VA_ARGS__).out
    const char *answers = PREDICT(plain);
    assert_contains(answers, "\n4,");
    const char *path = scratch_file("headings", HEADER "kg,,cm\n" ROWS "\nOur own data\n");
    assert_string_equal(PREDICT(path), answers);
    assert_string_equal(PREDICT(scratch_file("two", HEADER ROWS "\nd,e\n"), "--lines", "1-5"),
                        answers);
    path =
        scratch_file("turned", ",n,s,t,u,v\na,4,1.5,-2,4.5,0.5\nb,4,x,y z,x,y z\nc,4,10,7,9,3\n");
    assert_string_equal(PREDICT(path, "--transpose", "--exclude", "n"), answers);
    assert_contains(run_chordata("predict", model, plain, "--exclude", "c").err, "is in the model");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layouts_give_the_plain_result),
        cmocka_unit_test(faults_name_their_place_and_cure),
        cmocka_unit_test(headings_are_found_above_words),
        cmocka_unit_test(comments_may_be_longer_than_the_sample),
        cmocka_unit_test(error_cells_are_missing),
        cmocka_unit_test(a_matrix_may_start_with_its_sample_size),
        cmocka_unit_test(annotations_are_dropped_before_transposing),
        cmocka_unit_test(variables_in_rows_are_stopped),
        cmocka_unit_test(files_beside_the_data_follow_its_encoding),
        cmocka_unit_test(groups_and_positions_follow_their_header),
        cmocka_unit_test(predict_reads_the_same_layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
