#include <stdio.h>

#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/options.h"
#include "report/render.h"
#include "tests/support/reading.h"

static reading *four_variables(void) {
    return reading_of_text("a,b,c d,algebra,k\n1,2,3,5,0\n2,1,5,3,0\n4,4,4,1,0\n", "");
}

/* The edges of "graph" as "0-1 1-2 ", or the error. */
static const char *edges_shown(const reading *result) {
    static char text[256];
    chd_edges edges;
    if (chd_stated_edges(result->context, result->data, "graph", &edges) != CHD_OK) {
        return chd_message(result->context);
    }
    *text = '\0';
    for (size_t i = 0; i < edges.count; i++) {
        snprintf(text + strlen(text), 16, "%d-%d ", edges.items[i].u, edges.items[i].v);
    }
    chd_edges_clear(&edges);
    return text;
}

static const char *edges_of(const char *text) {
    reading *result = four_variables();
    const char *value = *text == '[' ? text : scratch_file("edges.csv", text);
    require(chd_set(result->context, "graph", value) == CHD_OK);
    return edges_shown(result);
}

static void every_form_gives_the_same_edges(void **state) {
    (void)state;
    const char *forms[] = {
        "[a b][b \"c d\"][algebra]",
        "[b,a],\n [ c d , b ] [c d][]",
        "from,to\nb,a\nb,c d\na,b\n",
        "\ufeffEdges\r\n\r\nFrom;To;strength\r\na;b;0,5\r\nc d;b;\r\n",
        "\"\",\"to\",\"from\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c d\"\n",
        "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c d\"\n",
    };
    for (size_t i = 0; i < CHD_COUNT_OF(forms); i++) {
        assert_string_equal(edges_of(forms[i]), "0-1 1-2 ");
    }
    assert_string_equal(edges_of("[a b algebra]"), "0-1 0-3 1-3 ");
    assert_string_equal(edges_of("from,to\n"), "");
    reading *result = four_variables();
    require(chd_add_edge(result->context, "graph", "c d", "a") == CHD_OK);
    assert_string_equal(edges_shown(result), "0-2 ");
}

static void faulty_edges_are_named(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"[a algerba]", "did you mean 'algebra'?"},
        {"[a k]", "left out (constant)"},
        {"[a b a]", "'a' to itself is a loop"},
        {"from,to\na,b\nb,b\n", "line 3: the edge"},
        {"[a b", "expected a name or ]"},
        {"[a \"b]", "closing quote"},
        {"a,b\nb,c d\n", "header from,to"},
        {"from,to\na,b\nb\n", "line 3: 'b' is not an edge"},
        {"from,to\na,b,algebra\n", "more fields"},
    };
    for (size_t i = 0; i < CHD_COUNT_OF(faults); i++) {
        assert_contains(edges_of(faults[i][0]), faults[i][1]);
    }
}

static void written_names_read_back(void **state) {
    const char *names[] = {"=1+1", "'=1", "'tis",  "-x", " a ",  "a\r\nb", "\t",   "NA",
                           "a;b",  "a|b", "\"q\"", "#",  "from", "to",     "é,\\N"};
    (void)state;
    chd_context *context = chd_context_new();
    chd_table *table = NULL;
    require(context && chd_table_new(context, 3, &table) == CHD_OK);
    const char *path = scratch_path("written.csv");
    FILE *file = fopen(path, "wb");
    require(file && fputs("from,to\n", file) >= 0);
    char expected[256] = "";
    for (size_t j = 0; j < CHD_COUNT_OF(names); j++) {
        require(chd_table_add_numbers(context, table, names[j], (double[]){1, 5, 2}) == CHD_OK);
        if (j > 0) {
            chd_text *line = CHD_SHORT_TEXT;
            chd_csv_add_string(line, names[j - 1]);
            chd_text_add_string(line, ",");
            chd_csv_add_string(line, names[j]);
            fprintf(file, "%s\n", line->bytes);
            snprintf(expected + strlen(expected), 16, "%d-%d ", (int)j - 1, (int)j);
        }
    }
    require(fclose(file) == 0);
    reading *result = reading_of_table(table, "");
    require(chd_set(result->context, "graph", path) == CHD_OK);
    assert_string_equal(edges_shown(result), expected);
    chd_table_free(table);
    chd_context_free(context);
}

static void groups_are_read_with_or_without_a_header(void **state) {
    (void)state;
    const char *files[] = {"name,group\na,one\nalgebra,two\nb,one\nk,three\nother,three\n",
                           "a;one\r\nalgebra;two\r\nb;one\r\nc d;\r\n",
                           ",name,group\n0,a,one\n1,algebra,two\n2,b,one\n"};
    chd_groups groups;
    for (size_t i = 0; i < CHD_COUNT_OF(files); i++) {
        reading *result = four_variables();
        require(chd_groups_read(&result->context->reporter, result->data,
                                (chd_stated){.path = scratch_file("g.csv", files[i])},
                                &groups) == CHD_OK);
        assert_memory_equal(groups.of_variable, ((int[]){0, 0, -1, 1}), 4 * sizeof(int));
        assert_int_equal(groups.count, 2);
        assert_string_equal(groups.names[1], "two");
        assert_contains(result->said, "no group for 'c d'");
        chd_groups_clear(&groups);
    }
    reading *result = four_variables();
    const char *path = scratch_file("g.csv", "name,group\na,one\nb,One\n");
    require(chd_groups_read(&result->context->reporter, result->data, (chd_stated){.path = path},
                            &groups) == CHD_OK);
    assert_contains(result->said, "'one' and 'One'");
    chd_groups_clear(&groups);
    path = scratch_file("g.csv", "name,group\na,one\na,two\n");
    assert_int_equal(chd_groups_read(&result->context->reporter, result->data,
                                     (chd_stated){.path = path}, &groups),
                     CHD_ERROR_DATA);
    assert_contains(chd_message(result->context), "line 3: 'a' is already in the group 'one'");
}

static void positions_are_matched_by_name(void **state) {
    (void)state;
    reading *result = four_variables();
    double at[8];
    const char *path = scratch_file("p.csv", "variable,x,y\nb,1.5,-2\nother,0,0\n");
    require(chd_positions_read(&result->context->reporter, result->data, (chd_stated){.path = path},
                               at) == CHD_OK);
    assert_true(isnan(at[0]) && at[2] == 1.5 && at[3] == -2 && isnan(at[7]));
    path = scratch_file("p.csv", "variable,x,y\nb,1.5,far\n");
    assert_int_equal(chd_positions_read(&result->context->reporter, result->data,
                                        (chd_stated){.path = path}, at),
                     CHD_ERROR_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_edges),
        cmocka_unit_test(faulty_edges_are_named),
        cmocka_unit_test(written_names_read_back),
        cmocka_unit_test(groups_are_read_with_or_without_a_header),
        cmocka_unit_test(positions_are_matched_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
