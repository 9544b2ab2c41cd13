#include "tests/support/results.h"

#include <jansson.h>

#include "tests/support/testing.h"

static char *without_times(const char *text) {
    json_t *result = json_loads(text, 0, NULL), *trace = json_object_get(result, "trace");
    require(json_array_size(json_object_get(result, "edges")) > 0);
    json_object_del(result, "search_seconds");
    for (size_t i = 0; i < json_array_size(trace); i++) {
        json_object_del(json_array_get(trace, i), "seconds");
    }
    char *rest = json_dumps(result, 0);
    json_decref(result);
    require(rest);
    return rest;
}

void assert_same_result(const char *actual, const char *expected) {
    char *first = without_times(actual), *second = without_times(expected);
    assert_string_equal(first, second);
    free(first);
    free(second);
}
