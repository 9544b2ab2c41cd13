/* Groups, labels and positions from memory draw what their files do. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/chain_data.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const char *const names[] = {"a", "b, c", "d"};

static char *picture_of(const fitted_chain *chain) {
    char *text = NULL;
    require(chd_result_text(chain->context, chain->result, "plot", &text) == CHD_OK);
    return text;
}

static void entries_stand_for_files(void **state) {
    (void)state;
    fitted_chain files = fit_chain(names, 3, 0), memory = fit_chain(names, 3, 0);
    require(!chd_set(files.context, "groups",
                     scratch_file("g.csv", "variable,group\na,one\n\"b, c\",two\nd,one\n")));
    require(
        !chd_set(files.context, "labels", scratch_file("l.csv", "variable,label\nd,the last\n")));
    require(!chd_set(files.context, "layout-from",
                     scratch_file("p.csv", "variable,x,y\na,0,0.5\n\"b, c\",90,-40\nd,180,0\n")));
    for (int v = 0; v < 3; v++) {
        require(!chd_add_entry(memory.context, "groups", names[v], v == 1 ? "two" : "one"));
        require(!chd_add_position(memory.context, names[v], 90 * v, (double[]){0.5, -40, 0}[v]));
    }
    require(!chd_add_entry(memory.context, "labels", "d", "the last"));
    char *expected = picture_of(&files), *found = picture_of(&memory);
    assert_string_equal(found, expected);
    assert_contains(found, "d: the last");
    assert_int_equal(chd_add_entry(files.context, "groups", "a", "one"), CHD_ERROR_OPTION);
    free(expected);
    free(found);
    free_chain(&files);
    free_chain(&memory);
}

static void bad_entries_name_the_option(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(names, 3, 0);
    chd_context *context = chain.context;
    char *text = NULL;
    assert_int_equal(chd_add_entry(context, "seed", "a", "1"), CHD_ERROR_OPTION);
    assert_int_equal(chd_add_entry(context, "groups", "a", NULL), CHD_ERROR_OPTION);
    assert_int_equal(chd_add_position(context, "a", NAN, 0), CHD_ERROR_OPTION);
    require(!chd_add_position(context, "a", 0, 0));
    assert_int_equal(chd_result_text(context, chain.result, "dot", &text), CHD_ERROR_DATA);
    assert_contains(chd_message(context), "--layout-from has no position for 'b, c'");
    require(!chd_add_entry(context, "groups", "other", "one"));
    assert_int_equal(chd_result_text(context, chain.result, "dot", &text), CHD_ERROR_DATA);
    assert_contains(chd_message(context), "--groups names no variable");
    require(!chd_add_entry(context, "groups", "a", "NA")); /* only a file's NA is missing */
    require(!chd_add_entry(context, "groups", "a", "two"));
    assert_int_equal(chd_result_text(context, chain.result, "dot", &text), CHD_ERROR_DATA);
    assert_contains(chd_message(context), "--groups: 'a' is already in the group 'NA'");
    free_chain(&chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_stand_for_files),
        cmocka_unit_test(bad_entries_name_the_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
