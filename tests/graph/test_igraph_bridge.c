/* A host program may use igraph too, with handlers of its own. */
#include "graph/igraph_bridge.h"
#include "tests/support/testing.h"

#if IGRAPH_VERSION_MAJOR >= 1
static igraph_bool_t interrupt(void) {
    return true;
}
#define BETWEENNESS(graph, values)                                                                 \
    igraph_betweenness(graph, NULL, values, igraph_vss_all(), false, false)
#else
static igraph_error_t interrupt(void *data) {
    (void)data;
    return IGRAPH_INTERRUPTED;
}
#define BETWEENNESS(graph, values) igraph_betweenness(graph, values, igraph_vss_all(), false, NULL)
#endif

static igraph_error_t refuse_progress(const char *message, igraph_real_t percent, void *data) {
    (void)message, (void)percent, (void)data;
    return IGRAPH_INTERRUPTED;
}

static igraph_error_t betweenness_of_middle(igraph_t *graph, void *user) {
    igraph_vector_t values;
    IGRAPH_CHECK(igraph_vector_init(&values, 0));
    igraph_error_t error = BETWEENNESS(graph, &values);
    *(double *)user = error ? -1 : VECTOR(values)[1];
    igraph_vector_destroy(&values);
    return error;
}

static void the_hosts_handlers_are_set_aside_and_restored(void **state) {
    (void)state;
    igraph_set_interruption_handler(interrupt);
    igraph_set_progress_handler(refuse_progress);
    chd_edges path = {.items = (chd_edge[]){{0, 1}, {1, 2}}, .count = 2};
    double value = 0;
    assert_int_equal(chd_with_igraph(3, &path, betweenness_of_middle, &value), CHD_OK);
    assert_near(value, 1, 0);
    assert_true(igraph_set_interruption_handler(NULL) == interrupt);
    assert_true(igraph_set_progress_handler(NULL) == refuse_progress);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_handlers_are_set_aside_and_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
