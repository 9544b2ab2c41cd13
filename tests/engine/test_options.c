#include "engine/options.h"
#include "tests/support/testing.h"

static void values_are_checked_against_their_rows(void **state) {
    chd_context *context = *state;
    const char *refused[] = {"", "two", "2.5", "0", "1025", "2x", "nan"};
    for (size_t i = 0; i < CHD_COUNT_OF(refused); i++) {
        assert_int_equal(chd_set(context, "threads", refused[i]), CHD_ERROR_OPTION);
        assert_contains(chd_message(context), "--threads takes a whole number from 1 to 1024");
    }
    assert_int_equal(chd_set(context, "score", "bi"), CHD_ERROR_OPTION);
    assert_contains(chd_message(context), "bic|");
    assert_int_equal(chd_set(context, "scorer", "bic"), CHD_ERROR_OPTION);
    assert_contains(chd_message(context), "no option --scorer");
}

static void null_restores_the_default(void **state) {
    chd_context *context = *state;
    assert_int_equal(chd_set(context, "seed", "1e3"), CHD_OK);
    assert_near(chd_option_number(context, "seed"), 1000, 0);
    assert_int_equal(chd_set(context, "seed", NULL), CHD_OK);
    assert_near(chd_option_number(context, "seed"), 1, 0);
    assert_false(chd_option_given(context, "seed"));
}

static void edges_come_back_in_order(void **state) {
    chd_context *context = *state;
    const char *from = NULL, *to = NULL;
    assert_int_equal(chd_add_edge(context, "graph", "a", "b"), CHD_OK);
    assert_int_equal(chd_add_edge(context, "graph", "c", "d"), CHD_OK);
    assert_true(chd_option_edge(context, "graph", 1, &from, &to));
    assert_string_equal(from, "c");
    assert_string_equal(to, "d");
    assert_false(chd_option_edge(context, "graph", 2, &from, &to));
    assert_int_equal(chd_add_edge(context, "seed", "a", "b"), CHD_ERROR_OPTION);
}

static void names_are_unique_and_defaults_are_valid(void **state) {
    const char *name = NULL;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        assert_int_equal(chd_set(*state, name, chd_describe_option(i, CHD_FIELD_DEFAULT)), CHD_OK);
        for (size_t j = 0; j < i; j++) {
            assert_string_not_equal(name, chd_describe_option(j, CHD_FIELD_NAME));
        }
    }
}

static int make_context(void **state) {
    return (*state = chd_context_new()) == NULL;
}

static int free_context(void **state) {
    chd_context_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_checked_against_their_rows),
        cmocka_unit_test(null_restores_the_default),
        cmocka_unit_test(edges_come_back_in_order),
        cmocka_unit_test(names_are_unique_and_defaults_are_valid),
    };
    return cmocka_run_group_tests(tests, make_context, free_context);
}
