#include "report/describe_graph.h"
#include "report/render.h"
#include "tests/support/testing.h"

static void csv_cells_are_never_formulas(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"plain é", "plain é"}, {"=1+1", "'=1+1"},  {"-x", "'-x"},       {"'@a", "''@a"},
        {"'tis", "'tis"},       {"a,b", "\"a,b\""}, {"\tx", "\"'\tx\""}, {"5\" d", "\"5\"\" d\""},
        {" a", "\" a\""},       {"", "\"\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        chd_text *out = CHD_SHORT_TEXT;
        chd_csv_add_string(out, cases[i][0]);
        assert_string_equal(out->bytes, cases[i][1]);
    }
}

static void bracket_names_are_quoted_where_they_must_be(void **state) {
    (void)state;
    chd_column columns[] = {
        {.name = (char[]){"x.1"}}, {.name = (char[]){"a b"}}, {.name = (char[]){"5\""}}};
    chd_part clique = {.clique = (uint16_t[]){0, 1, 2}, .clique_size = 3};
    assert_string_equal(
        chd_add_brackets(CHD_SHORT_TEXT, &(chd_data){.columns = columns}, &clique, 1),
        "[x.1 \"a b\" \"5\"\"\"]");
}

static void figures_have_their_thousands_marked(void **state) {
    (void)state;
    assert_string_equal(CHD_FIGURE(999, 0), "999");
    assert_string_equal(CHD_FIGURE(999.96, 1), "1,000.0");
    assert_string_equal(CHD_FIGURE(-123456.789, 2), "-123,456.79");
    assert_string_equal(CHD_FIGURE(1e300, 2), "1e+300");
}

static void a_report_without_remarks_has_every_format(void **state) {
    (void)state;
    chd_report *report = chd_report_new();
    chd_add_truth(report, "done", true);
    chd_member *table = CHD_TABLE(report, "fit_rows");
    CHD_COLUMN(table, "name", .type = CHD_ARRAY_STRING);
    CHD_COLUMN(table, "x");
    chd_put_string(table, "a\n");
    chd_put(table, NAN);
    require(!chd_report_status(report));
    chd_text *json = CHD_SHORT_TEXT, *csv = CHD_SHORT_TEXT, *summary = CHD_SHORT_TEXT;
    chd_render_json(json, report);
    chd_render_csv(csv, chd_find_output(report, "fit-rows"));
    chd_render_summary(summary, report);
    assert_contains(json->bytes, "{\"name\": \"a\\n\", \"x\": null}");
    assert_string_equal(csv->bytes, "name,x\n\"a\n\",NA\n");
    assert_contains(summary->bytes, "done      yes\n");
    assert_contains(summary->bytes, "a<U+000A>");
    chd_report_free(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_cells_are_never_formulas),
        cmocka_unit_test(bracket_names_are_quoted_where_they_must_be),
        cmocka_unit_test(figures_have_their_thousands_marked),
        cmocka_unit_test(a_report_without_remarks_has_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
