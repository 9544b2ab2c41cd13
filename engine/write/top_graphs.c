#include "engine/write/top_graphs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/printing.h"
#include "report/brackets.h"

enum {
    MODEL_COLUMNS = 58,
    MAX_GRAPHS = 5
};

/* Lists, each with the sign, the edges of `these` that `those` lack. */
static bool list_changes(chd_page *page, const chd_data *data, const chd_edges *these,
                         const chd_edges *those, const char *sign, size_t *remaining) {
    for (size_t e = 0; e < these->count; e++) {
        chd_edge edge = these->items[e];
        if (chd_edges_find(those, edge.u, edge.v) < 0) {
            char item[CHD_ITEM_SIZE];
            snprintf(item, sizeof item, "%s %s -- %s%s", sign, data->columns[edge.u].name,
                     data->columns[edge.v].name, *remaining > 1 ? "," : "");
            if (!chd_page_item(page, " ", item, (*remaining)--)) {
                return false;
            }
        }
    }
    return true;
}

/* A short model is shown whole, and a long one by how it differs from the best. */
static chd_status describe_rival(chd_page *page, const chd_fit *fit, const chd_edges *edges) {
    char *model = chd_brackets_of_edges(fit->data, edges);
    if (!model) {
        return CHD_ERROR_MEMORY;
    }
    const chd_edges *best = &fit->outcome.graphs[0].edges;
    if (edges == best || chd_text_width(model, strlen(model)) <= MODEL_COLUMNS) {
        chd_page_text(page, " ", 1);
        chd_page_text(page, model, CHD_PAGE_WIDTH - page->column);
    } else {
        size_t changes = best->count + edges->count;
        for (size_t e = 0; e < edges->count; e++) {
            changes -= chd_edges_find(best, edges->items[e].u, edges->items[e].v) < 0 ? 0 : 2;
        }
        chd_page_list(page, 1);
        if (list_changes(page, fit->data, edges, best, "with", &changes)) {
            list_changes(page, fit->data, best, edges, "without", &changes);
        }
    }
    free(model);
    return CHD_OK;
}

chd_status chd_summarise_rivals(chd_page *page, const chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    size_t shown = outcome->graph_count < MAX_GRAPHS ? outcome->graph_count : MAX_GRAPHS;
    chd_page_break(page);
    chd_page_break(page);
    chd_page_text(page, "    share     score  ", CHD_PAGE_WIDTH);
    page->column += fprintf(page->stream, "the best %zu graphs", shown);
    if (shown < outcome->graph_count) {
        chd_page_words(page, "of %zu; --json has them all", outcome->graph_count);
    }
    chd_status status = CHD_OK;
    for (size_t g = 0; !status && g < shown; g++) {
        chd_page_break(page);
        page->column = fprintf(page->stream, "%9.4f %9.2f ", fit->shares[g],
                               outcome->graphs[g].score - outcome->graphs[0].score);
        status = describe_rival(page, fit, &outcome->graphs[g].edges);
    }
    chd_page_heading(page, "Share");
    chd_page_words(page, "%s%s; scores are less the best",
                   isnan(outcome->log_total) ? "upper bound on the " : "",
                   fit->score_traits->is_posterior ? "posterior probability" : "relative utility");
    return status;
}
