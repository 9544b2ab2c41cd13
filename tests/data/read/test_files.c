#include <stdio.h>
#include <zlib.h>

#include "engine/options.h"
#include "tests/support/reading.h"

#define ROWS "1.5,x,10\n-2,y z,7\n1234.5,x,9\n"

static const char clean[] = "a,b,c\n" ROWS;
static const char shown[] = "a: 1.5 -2 1234.5 | b: <x> <y z> <x> | c: 10 7 9";

/* The file, its options, and part of what is said, which "" makes nothing at all. */
static const char *const same[][3] = {
    {clean, "", ""},
    {"\ufeffa,b,c\r\n1.5,x,10\r-2,y z,7\n1234.5,x,9", "", ""},
    {"\ufeff\"a\",\"b\",\"c\"\r\n\"1.5\",\"x\",\" 10\"\r\n-2,\"y z\",7\r\n1234.5,x,\"9\"", "", ""},
    {"a ,b, c,\n\n 15e-1, x ,10.0,\n  \n\u22122, y z, +7,\n1234.5, x, 9,\n,,,\n\n", "", ""},
    {"a,b,c\n1.5,x,10,\n-2,y z,7,\n1234.5,x,9,\n", "", ""},
    {"a\tb\tc\n1.5\tx\t10\n-2\ty z\t7\n1234.5\tx\t9\n", "", ""},
    {"a;b;c\n1,5;x;10\n-2;y z;7\n1234,5;x;9\n", "", "decimal commas"},
    {"sep=;\na;b;c\n1,5;x;10\n-2;y z;7\n1.234,5;x;9\n", "", "decimal commas"},
    {"a,b,c\n1.5,x,10\n-2,y z,7\n\"1,234.5\",x,9\n", "", ""},
    {"a:b:c\n1.5:x:10\n-2:y z:7\n1234.5:x:9\n", "separator=:", ""},
    {"\"a\" \"b\" \"c\"\n\"1\" 1.5 \"x\" 10\n\"2\" -2 \"y z\" 7\n\"3\" 1234.5 \"x\" 9\n", "",
     "row names"},
    {"     a  b  c\n   1,5  x 10 \n    -2 \"y z\"   7\n1234,5  x  9\n", "", "decimal commas"},
    {",a,b,c\n0,1.5,x,10\n1,-2,y z,7\n2,1234.5,x,9\n", "", "row names"},
    {"A title here\n\na,b,c\n" ROWS, "", "Skipped 1 line"},
    {"Title,,\nExported,today,\n,,\na,b,c\n" ROWS, "", "Skipped 2 lines"},
    {"First,,Second\na,b,c\n" ROWS, "", "starts on line 2"},
    {"# made by hand\n# a,b,c\n" ROWS "# the end\n", "", "1 comment line"},
    {"# a b c\n1.5 x 10\n-2 \"y z\" 7\n1234.5 x 9\n", "", ""},
    {"a,1.5,-2,1234.5\nb,x,y z,x\nc,10,7,9\n", "transpose=true", ""},
    {",s,t,u\na,1.5,-2,1234.5\nb,x,y z,x\nc,10,7,9\n", "transpose=true", "observations"},
    {"s,t,u\na,1.5,-2,1234.5\nb,x,y z,x\nc,10,7,9\n", "transpose=true", "observations"},
};

/* The file, its options, and two parts of the error. */
static const char *const refused[][4] = {
    {"", "", "data.csv", "is empty"},
    {"a,b,c\n", "", "data.csv", "no rows"},
    {ROWS, "", "line 1", "--no-header"},
    {"y,n,y\nn,n,y\ny,y,n\nn,y,y\n", "", "repeats the name 'y'", "--no-header"},
    {"a,b,c\n" ROWS "1,x\n", "", "line 5", "has 2 fields"},
    {"a,b,c\n" ROWS "1,5,x,3\n", "", "line 5", "has 4 fields"},
    {"a,b,c\n" ROWS "a,b,c\n" ROWS, "", "line 5", "repeats the header"},
    {"a,b,c\n" ROWS "1,\"x,3\n" ROWS, "", "line 5, field 2", "quote"},
    {"a\tb\n1\t\"5\\\" disk\"\n2\tx\n", "", "line 2, field 2", "qmethod"},
    {"a,b,c\n1,\"x\ny\",2\n" ROWS "oops,x,1\n", "", "line 7, column 'a'", "'oops'"},
    {"a,b,c\n" ROWS "1,caf\xe9,3\n", "", "line 5", "--encoding"},
    {"a,b,c\n" ROWS "1,caf\xe9,3\n", "encoding=ascii", "line 5", "not ascii text"},
    {clean, "encoding=klingon", "--encoding", "klingon"},
    {clean, "separator=ab", "--separator", "'ab'"},
    {"a,b\n" ROWS, "", "header has 2 names", "add the missing name"},
    {"a,,c\nx,y,z\nz,y,x\nx,x,x\n", "", "column 2", "no name"},
    {"a,b\n1,5,2,5\n3,5,1,5\n2,5,7,5\n", "", "line 1, 'a,b'", "does not name 4"},
    {"a;b\n1,234;1\n2,500;3\n7;2\n", "", "'1,234'", "--decimal"},
    {"a,b\n$1,1\n$2,3\n$7,2\n$9,2\n$4,1\n", "", "'$1'", "plain number"},
    {"a,b,c\n" ROWS "1234,Total,26\n", "", "line 5", "totals"},
    {"a,b,c\n" ROWS "1e200,x,2\n", "", "line 5, column 'a'", "limit"},
};

static void variants_give_the_clean_result(void **state) {
    (void)state;
    for (size_t i = 0; i < CHD_COUNT_OF(same); i++) {
        assert_reads_as(same[i][0], same[i][1], same[i][2], shown);
    }
    assert_contains(reading_shown(reading_of_text(ROWS, "no-header=true")), "V3: 10 7 9");
}

static void faults_name_their_place_and_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < CHD_COUNT_OF(refused); i++) {
        reading *result = reading_of_text(refused[i][0], refused[i][1]);
        assert_contains(reading_shown(result), refused[i][2]);
        assert_contains(reading_shown(result), refused[i][3]);
    }
    assert_int_equal(reading_of_file(scratch_path("absent"), "")->status, CHD_ERROR_IO);
    assert_contains(reading_of_file("", "")->said, "name is empty");
}

static void ambiguous_marks_follow_the_option(void **state) {
    (void)state;
    const char *text = "a;b\n1.234;1\n2.500;3\n7;2\n";
    assert_contains(reading_of_text(text, "")->said, "--decimal comma");
    assert_contains(reading_shown(reading_of_text(text, "decimal=comma")), "a: 1234 2500 7");
}

static void a_backslash_escapes_a_quote_only_in_tables_of_spaces(void **state) {
    (void)state;
    const char *text = "\"a\" \"b\"\n\"5\\\" disk\" 1\n\"\\\"x\\\"\" 2.5\n\"y\" 7\n";
    assert_string_equal(reading_shown(reading_of_text(text, "")),
                        "a: <5\" disk> <\"x\"> <y> | b: 1 2.5 7");
    assert_string_equal(reading_shown(reading_of_text("a,b\n\"C:\\\",1\nx,2.5\nx,7\n", "")),
                        "a: <C:\\> <x> <x> | b: 1 2.5 7");
}

static void encodings_are_converted(void **state) {
    (void)state;
    char wide[2 * sizeof clean] = "\xff\xfe";
    for (size_t i = 0; clean[i]; i++) {
        wide[2 + 2 * i] = clean[i];
    }
    const char *path = scratch_bytes("wide.csv", wide, sizeof wide);
    assert_contains(reading_of_file(path, "")->said, "--encoding");
    assert_string_equal(reading_shown(reading_of_file(path, "encoding=utf-16")), shown);
    assert_contains(reading_shown(reading_of_text("\xe9,b,c\n" ROWS, "encoding=latin1")), "é: 1.5");
}

static void compressed_files_and_standard_input_are_read(void **state) {
    (void)state;
    const char *path = scratch_path("data.gz");
    gzFile file = gzopen(path, "wb");
    require(file && gzputs(file, clean) > 0 && gzclose(file) == Z_OK);
    require(freopen(path, "rb", stdin));
    assert_string_equal(reading_shown(reading_of_file("-", "")), shown);
    assert_contains(reading_of_file(scratch_bytes("cut.gz", file_text(path), 30), "")->said,
                    "cut short");
}

/* A head, and then `count` pieces that are numbered from 0 between `before` and `after`. */
static const char *long_file(const char *head, const char *before, const char *after, int count,
                             const char *tail) {
    const char *path = scratch_path("long.csv");
    FILE *file = fopen(path, "wb");
    require(file);
    fputs(head, file);
    for (int i = 0; i < count; i++) {
        fprintf(file, "%s%d%s", before, i, after);
    }
    require(fputs(tail, file) >= 0 && fclose(file) == 0);
    return path;
}

static bool refuse(void *user, const char *stage, double done, double score) {
    (void)user, (void)stage, (void)score;
    return !(done > 0.5);
}

static void long_files_keep_their_values_and_lines(void **state) {
    (void)state;
    const char *path = long_file("a,b\r\n", "", ".5,\"é\r\n\"\r\n", 70000, "");
    reading *result = reading_of_file(path, "encoding=utf-8");
    require(result->data && result->data->rows == 70000);
    for (size_t i = 0; i < 70000; i++) {
        assert_near(result->data->columns[0].values[i], (double)i + 0.5, 0);
    }
    chd_data *data = NULL;
    chd_on_progress(result->context, refuse, NULL);
    assert_int_equal(chd_data_read(result->context, path, &data), CHD_ERROR_CANCELLED);
    assert_contains(reading_of_file(path, "type=discrete")->said, "limit of 65000 levels");
    path = long_file("a,b\r\n", "", ".5,x\r\n", 70000, "late,y\r\n");
    assert_contains(reading_of_file(path, "")->said, "line 70002, column 'a': cannot read 'late'");
}

static void limits_are_refused(void **state) {
    (void)state;
    assert_contains(reading_of_file(long_file("", "v", ",", 65536, "\n"), "")->said,
                    "65536 columns are over the limit");
    reading *result = reading_of_file(long_file("a,b\n1,\"", "", ",1\n", 200000, ""), "");
    assert_int_equal(result->status, CHD_ERROR_LIMIT);
    assert_contains(result->said, "line 2: a field is over the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_give_the_clean_result),
        cmocka_unit_test(faults_name_their_place_and_cause),
        cmocka_unit_test(ambiguous_marks_follow_the_option),
        cmocka_unit_test(a_backslash_escapes_a_quote_only_in_tables_of_spaces),
        cmocka_unit_test(encodings_are_converted),
        cmocka_unit_test(compressed_files_and_standard_input_are_read),
        cmocka_unit_test(long_files_keep_their_values_and_lines),
        cmocka_unit_test(limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
