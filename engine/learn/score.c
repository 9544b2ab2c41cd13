/* The job `score`: fit a graph that the user states. */
#include "data/read/naming.h"
#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/jobs.h"
#include "engine/learn/describe.h"
#include "engine/learn/setup.h"
#include "engine/memory.h"
#include "search/learn/learn.h"
#include "search/learn/memory_estimate.h"

static chd_status make_star(chd_context *context, const chd_data *data, chd_edges *edges) {
    if (chd_option_given(context, "graph")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "give --graph or --naive-bayes, not both");
    }
    chd_naming naming;
    int centre = 0;
    chd_status status = chd_naming_init(&naming, &context->reporter, data);
    status = status ? status
                    : chd_name_variable(&naming, CHD_SPELL(&context->reporter, "--naive-bayes"),
                                        chd_option_text(context, "naive-bayes"), &centre);
    chd_dictionary_clear(&naming.names);
    if (!status && data->columns[centre].levels == 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--naive-bayes needs a discrete class, and %s is continuous; use --type "
                        "COLUMN=discrete",
                        CHD_QUOTE(data->columns[centre].name));
    }
    for (int v = 0; !status && v < data->count; v++) {
        status = v == centre ? CHD_OK : chd_edges_add(edges, centre, v);
    }
    return status;
}

static chd_status read_graph(chd_context *context, const chd_data *data, chd_edges *edges) {
    if (chd_option_given(context, "naive-bayes")) {
        return make_star(context, data, edges);
    }
    return chd_option_given(context, "graph")
               ? chd_stated_edges(context, data, "graph", edges)
               : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                          "score needs a graph: give its edges to --graph, or its cliques as in "
                          "'[a b][b c]'");
}

chd_status chd_score(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_reporter *reporter = &context->reporter;
    chd_edges edges = {0};
    chd_setup_settings settings = {0};
    chd_setup setup = {0};
    chd_fit *fit = NULL;
    chd_cycle_policy policy = chd_option_given(context, "triangulate") ? CHD_ADD_CHORDS
                              : chd_is_decomposable_only(context)      ? CHD_REFUSE_CYCLES
                                                                       : CHD_FIT_AS_STATED;
    chd_status status = chd_admit_options(context, "score");
    status = status ? status : read_graph(context, data, &edges);
    status = status ? status : chd_read_setup_settings(context, data, false, &settings);
    status = status ? status
                    : chd_check_sampling_fits(reporter, chd_option_memory(context), data, NULL, 1);
    status = status ? status : chd_setup_init(reporter, data, &settings, &setup);
    status = status ? status : chd_fit_stated(reporter, &setup, policy, &edges, &fit);
    status = status ? status : chd_fit_nodes(reporter, &setup, fit);
    if (!status && chd_option_given(context, "seed") && !fit->fill_edges && !fit->imputation) {
        chd_note(reporter, "--seed has no effect: fitting this graph takes no random choices.");
    }
    chd_setup_clear(&setup);
    chd_setup_settings_clear(&settings);
    chd_edges_clear(&edges);
    if (status) {
        chd_fit_free(fit);
    }
    return chd_finish(reporter, status ? status : chd_fit_result(context, fit, result));
}
