/* The job `score`: check a stated graph, make it decomposable if asked, and fit it. */
#include "data/read/naming.h"
#include "data/read/stated.h"
#include "engine/learn/allowed.h"
#include "engine/learn/em.h"
#include "engine/learn/memory_estimate.h"
#include "engine/learn/phrase.h"
#include "engine/learn/warnings.h"
#include "engine/write/fit_result.h"

static const char subject[] = "the stated graph";

static chd_status check_required(chd_context *context, const chd_setup *setup,
                                 const chd_edges *edges) {
    for (size_t i = 0; i < setup->required.count; i++) {
        chd_edge edge = setup->required.items[i];
        if (chd_edges_find(edges, edge.u, edge.v) < 0) {
            return CHD_FAIL(
                &context->reporter, CHD_ERROR_GRAPH,
                "%s lacks the required edge %s -- %s; add it, or take it out of --require", subject,
                setup->data->columns[edge.u].name, setup->data->columns[edge.v].name);
        }
    }
    return CHD_OK;
}

static chd_phrase list_chords(const chd_data *data, const chd_edges *edges,
                              const chd_edges *completed) {
    chd_phrase chords = {0};
    for (size_t i = 0; i < completed->count; i++) {
        chd_edge edge = completed->items[i];
        if (chd_edges_find(edges, edge.u, edge.v) < 0) {
            chd_phrase_add(&chords, ", ", "%s -- %s", data->columns[edge.u].name,
                           data->columns[edge.v].name);
        }
    }
    return chords;
}

/* Offers the completion with the fewest edges and, among those, the best score. */
static chd_status triangulate(chd_context *context, chd_setup *setup, chd_edges *edges) {
    chd_completions completions;
    chd_status status = chd_find_completions(context, setup, edges, &completions);
    if (!status) {
        chd_edges *min = completions.graphs;
        for (size_t i = 1; i < completions.count; i++) {
            min = completions.graphs[i].count < min->count ? &completions.graphs[i] : min;
        }
        size_t added = min->count - edges->count;
        chd_phrase chords = list_chords(setup->data, edges, min);
        if (chd_option_given(context, "triangulate")) {
            chd_note(&context->reporter, "%s gains %zu edge%s to make it decomposable: %s", subject,
                     added, added == 1 ? "" : "s", chords.text);
            chd_edges_clear(edges);
            *edges = *min;
            *min = (chd_edges){0};
        } else {
            status = CHD_FAIL(&context->reporter, CHD_ERROR_GRAPH,
                              "%s. Give --triangulate to score it with %zu more edge%s: %s",
                              chd_message(context), added, added == 1 ? "" : "s", chords.text);
        }
    }
    chd_completions_clear(&completions);
    return status;
}

static chd_status fit_stated(chd_context *context, chd_setup *setup, chd_edges *edges,
                             chd_imputation *imputation, chd_fit **fit) {
    size_t stated = edges->count;
    chd_status status = chd_check_not_forbidden(context, setup, edges, subject);
    status = status ? status : check_required(context, setup, edges);
    if (status) {
        return status;
    }
    status = chd_check_decomposable(context, setup, edges, subject);
    status = status == CHD_ERROR_GRAPH ? triangulate(context, setup, edges) : status;
    status = status ? status : chd_check_cliques(context, setup, edges, subject);
    if (!status && imputation) {
        status = chd_complete_under(context, edges, setup, imputation);
        if (status == CHD_ERROR_CANCELLED) {
            return CHD_FAIL(&context->reporter, status, "stopped while the gaps were being filled");
        }
        status = status ? status : chd_check_cliques(context, setup, edges, subject);
    }
    if (!status) {
        chd_warn_score(context, setup);
        status = chd_fit_graph(setup, edges, fit);
    }
    if (!status) {
        (*fit)->fill_edges = edges->count - stated;
        status = chd_fit_nodes(context, setup, *fit);
    }
    return status;
}

static chd_status make_star(chd_context *context, const chd_data *data, chd_edges *edges) {
    if (chd_option_given(context, "graph")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "give --graph or --naive-bayes, not both");
    }
    chd_naming naming;
    int centre = 0;
    chd_status status = chd_naming_init(&naming, context, data);
    status = status ? status
                    : chd_name_variable(&naming, "--naive-bayes",
                                        chd_option_text(context, "naive-bayes"), &centre);
    chd_dictionary_clear(&naming.names);
    if (!status && data->columns[centre].levels == 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--naive-bayes needs a discrete class, and %s is continuous; use --type "
                        "COLUMN=discrete",
                        chd_quote(data->columns[centre].name).text);
    }
    for (int v = 0; !status && v < data->count; v++) {
        status = v == centre ? CHD_OK : chd_edges_add(edges, centre, v);
    }
    return status;
}

chd_status chd_score(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    bool is_star = chd_option_given(context, "naive-bayes");
    if (!is_star && !chd_option_given(context, "graph")) {
        return CHD_FAIL(
            &context->reporter, CHD_ERROR_OPTION,
            "score needs a graph: give --graph with an edge file, or in bracket form as "
            "in '[a b][b c]'");
    }
    chd_edges edges = {0};
    chd_setup setup = {0};
    chd_fit *fit = NULL;
    chd_imputation *imputation = NULL;
    chd_status status = chd_refuse_options(context, &chd_search_options, "score");
    status = status ? status : chd_refuse_options(context, &chd_bootstrap_options, "score");
    status = status ? status : chd_refuse_options(context, &chd_checkpoint_options, "score");
    status = status ? status : chd_check_sampling_fits(context, data, NULL);
    status = status    ? status
             : is_star ? make_star(context, data, &edges)
                       : chd_stated_edges(context, data, "graph", &edges);
    status = status
                 ? status
                 : chd_setup_with_missing(context, data, CHD_FOR_STATED_GRAPH, &setup, &imputation);
    status = status ? status : fit_stated(context, &setup, &edges, imputation, &fit);
    if (!status && imputation) {
        status = chd_adopt_imputation(context, &edges, fit, &imputation);
    }
    chd_setup_clear(&setup);
    chd_imputation_free(imputation);
    chd_edges_clear(&edges);
    if (status) {
        chd_fit_free(fit);
    }
    return chd_finish(&context->reporter, status ? status : chd_fit_result(context, fit, result));
}
