/* The reader of JSON, against Jansson. */
#include <jansson.h>

#include "base/random.h"
#include "data/read/json.h"
#include "tests/support/testing.h"

static void check_same(chd_json value, const json_t *tree) {
    char *string = NULL;
    require(chd_json_read_string(value, &string) == CHD_OK);
    assert_true(json_is_string(tree) ? string && strcmp(string, json_string_value(tree)) == 0
                                     : !string);
    free(string);
    double number = chd_json_read_number(value);
    assert_true(json_is_number(tree) ? number == json_number_value(tree) : isnan(number));
    assert_int_equal(chd_json_length(value), json_array_size(tree));
    chd_json item = chd_json_first(value);
    for (size_t i = 0; item; i++) {
        check_same(chd_json_step(&item), json_array_get(tree, i));
    }
    for (const char *const *key = (const char *[]){"a", "key", NULL}; *key; key++) {
        const json_t *member = json_object_get(tree, *key);
        assert_true(!member == !chd_json_member(value, *key));
        if (member) {
            check_same(chd_json_member(value, *key), member);
        }
    }
}

static void test_changed_texts_read_as_in_jansson(void **state) {
    (void)state;
    static const char whole[] =
        " {\"a\": [0, -1.5e-3, 2E+1, [], {}, [true,null]], \"b\":false,\n\"key\" : {\"a\":"
        "\"]\\\"}\\\\\\n\\u00e9\\u20AC\\ud83d\\ude00\\/\"}} ";
    static const char marks[] = "\"\\[]{},: 01.-u\t";
    chd_random random = chd_random_stream(1, 0);
    int accepted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof text);
        for (int change = 0; change < trial % 3; change++) {
            text[chd_random_below(&random, sizeof text - 1)] =
                marks[chd_random_below(&random, sizeof marks)];
        }
        json_error_t error;
        json_t *tree = json_loads(
            text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
        const char *end = NULL;
        chd_json value = chd_json_parse(text, &end);
        if (tree || (json_error_code(&error) != json_error_duplicate_key &&
                     json_error_code(&error) != json_error_numeric_overflow)) {
            assert_int_equal(value && !end[strspn(end, " \t\n")], tree != NULL);
        }
        if (tree) {
            check_same(value, tree);
            accepted++;
        }
        json_decref(tree);
    }
    assert_in_range(accepted, 7000, 15000);
}

static void test_depth_and_repeats_are_not_trusted(void **state) {
    (void)state;
    static char deep[100001];
    const char *end = NULL;
    assert_null(chd_json_parse(memset(deep, '[', sizeof deep - 1), &end));
    assert_true(isnan(
        chd_json_read_number(chd_json_member(chd_json_parse("{\"n\":1,\"n\":2}", &end), "n"))));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_changed_texts_read_as_in_jansson),
                                       cmocka_unit_test(test_depth_and_repeats_are_not_trusted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
