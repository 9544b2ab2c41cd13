/* What the page holds before its script runs. browser/ tests the rest. */
#include <jansson.h>

#include "tests/support/chain_data.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static json_t *data_in(const char *page) {
    static const char opening[] = "id=\"data\">";
    const char *start = strstr(page, opening);
    require(start);
    start += strlen(opening);
    json_t *data = json_loadb(start, strcspn(start, "<"), 0, NULL);
    require(data);
    return data;
}

static void the_page_holds_the_picture_and_the_json_as_their_files_do(void **state) {
    (void)state;
    fitted_chain chain = fit_chain((const char *[]){"</script>", "<!--", "<img src=x>"}, 3, 0);
    const char *page = file_text(chain_output(&chain, "report", "page.html"));
    assert_non_null(strstr(page, file_text(chain_output(&chain, "plot", "graph.svg"))));
    assert_null(strstr(page, "<!--"));
    assert_null(strstr(page, "<img"));
    json_t *data = data_in(page);
    json_t *result = json_loads(file_text(chain_output(&chain, "json", "result.json")), 0, NULL);
    assert_true(json_equal(json_object_get(data, "result"), result));
    json_decref(result);
    json_decref(data);
    free_chain(&chain);
}

static void the_command_has_the_edges_added_and_no_option_of_another_job(void **state) {
    (void)state;
    fitted_chain chain = fit_chain((const char *[]){"it's", "5\" disc", "c"}, 3, 0);
    chd_result_free(chain.result);
    require(!chd_set(chain.context, "graph", NULL) && !chd_set(chain.context, "folds", "4"));
    require(!chd_add_edge(chain.context, "graph", "it's", "5\" disc"));
    require(!chd_score(chain.context, chain.data, &chain.result));
    json_t *data = data_in(file_text(chain_output(&chain, "report", "page.html")));
    const char *command = json_string_value(json_object_get(data, "command"));
    assert_contains(command, "chordata score ");
    assert_contains(command, " --graph '[\"it'\\''s\" \"5\"\" disc\"]'");
    assert_null(strstr(command, "--folds"));
    json_decref(data);
    free_chain(&chain);
}

static void a_page_made_in_r_has_keywords_and_no_shell_command(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 3, 0);
    chd_result_free(chain.result);
    chd_set_spelling(chain.context, CHD_SPELLING_R);
    require(!chd_set(chain.context, "graph", "[v0 v1]") &&
            !chd_set(chain.context, "max-clique", "2"));
    require(!chd_score(chain.context, chain.data, &chain.result));
    json_t *data = data_in(file_text(chain_output(&chain, "report", "page.html")));
    const char *command = json_string_value(json_object_get(data, "command"));
    assert_contains(command, "\n  max_clique=2");
    assert_contains(command, "\n  graph=\"[v0 v1]\"");
    assert_null(strstr(command, "--"));
    json_decref(data);
    free_chain(&chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_holds_the_picture_and_the_json_as_their_files_do),
        cmocka_unit_test(the_command_has_the_edges_added_and_no_option_of_another_job),
        cmocka_unit_test(a_page_made_in_r_has_keywords_and_no_shell_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
