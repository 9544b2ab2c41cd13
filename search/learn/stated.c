/* A graph that the user states: checked, given chords if asked, and fitted. */
#include "model/fit/any_graph.h"
#include "search/learn/learn.h"
#include "search/learn/warnings.h"

static const char subject[] = "the stated graph";

/* Offers the completion with the fewest edges and, among those, the best score. */
static chd_status triangulate(chd_reporter *reporter, chd_setup *setup, bool is_wanted,
                              chd_edges *edges) {
    chd_completions completions;
    chd_status status = chd_find_completions(reporter, setup, edges, &completions);
    if (!status) {
        chd_edges *smallest = completions.graphs;
        for (size_t i = 1; i < completions.count; i++) {
            smallest =
                completions.graphs[i].count < smallest->count ? &completions.graphs[i] : smallest;
        }
        size_t added = smallest->count - edges->count;
        const char *chords = chd_text_add_chords(CHD_FIXED_TEXT(320), setup->data, edges, smallest);
        if (is_wanted) {
            chd_note(reporter, "%s gains %zu edge%s to make it decomposable: %s", subject, added,
                     chd_plural(added), chords);
            chd_edges_clear(edges);
            *edges = *smallest;
            *smallest = (chd_edges){0};
        } else {
            status = CHD_FAIL(reporter, CHD_ERROR_GRAPH,
                              "%s. Give --triangulate to score it with %zu more edge%s: %s",
                              reporter->message, added, chd_plural(added), chords);
        }
    }
    chd_completions_clear(&completions);
    return status;
}

static chd_status impute_under(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges) {
    chd_status status = chd_complete_under(reporter, edges, setup);
    return status == CHD_ERROR_CANCELLED
               ? CHD_FAIL(reporter, status, "stopped while the missing values were being imputed")
               : status;
}

/* Discrete values are imputed under the best completion. */
static chd_status fit_as_stated(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                                chd_fit **fit) {
    chd_completions completions = {0};
    chd_status status = CHD_OK;
    if (setup->imputation && !setup->imputation->means) {
        chd_record_failure(
            reporter, "discrete values are imputed under a decomposable graph, and %s is not one",
            subject);
        status = chd_find_completions(reporter, setup, edges, &completions);
    }
    if (!status && setup->imputation) {
        status = impute_under(reporter, setup, completions.count ? completions.graphs : edges);
    }
    chd_completions_clear(&completions);
    return status ? status
                  : chd_fit_any_graph(reporter, setup, edges,
                                      (chd_fit_request){.wants_supports = true}, fit);
}

static chd_status fit_decomposable(chd_reporter *reporter, chd_setup *setup, bool triangulates,
                                   chd_edges *edges, chd_fit **fit) {
    chd_status status = chd_check_decomposable(reporter, setup, edges, subject);
    if (status == CHD_ERROR_GRAPH) {
        status = triangulate(reporter, setup, triangulates, edges);
    } else if (!status && triangulates) {
        chd_note(reporter, "--triangulate has no effect: the graph is decomposable as it is.");
    }
    status = status ? status : chd_check_cliques(reporter, setup, edges, subject);
    if (!status && setup->imputation) {
        status = impute_under(reporter, setup, edges);
        status = status ? status : chd_check_cliques(reporter, setup, edges, subject);
    }
    return status ? status : chd_fit_graph(setup, edges, fit);
}

chd_status chd_fit_stated(chd_reporter *reporter, chd_setup *setup, chd_cycle_policy policy,
                          chd_edges *edges, chd_fit **fit) {
    *fit = NULL;
    size_t stated = edges->count;
    bool is_decomposable = true;
    chd_status status = chd_check_not_forbidden(reporter, setup, edges, subject);
    status = status ? status : chd_check_required(reporter, setup, edges, subject);
    if (!status && policy == CHD_FIT_AS_STATED) {
        status = chd_is_decomposable(setup, edges, &is_decomposable);
    }
    if (!status) {
        chd_warn_score(reporter, setup);
        status = is_decomposable
                     ? fit_decomposable(reporter, setup, policy == CHD_ADD_CHORDS, edges, fit)
                     : fit_as_stated(reporter, setup, edges, fit);
    }
    if (!status) {
        (*fit)->fill_edges = edges->count - stated;
        status = policy == CHD_FIT_AS_STATED ? chd_fit_signs(*fit) : CHD_OK;
    }
    return status ? status : chd_fit_observed(reporter, setup, *fit);
}
