#include "engine/write/stability.h"

#include <math.h>

#include "report/csv.h"
#include "report/json.h"

static const double max = 0.5, nearly_all = 0.9; /* of the resamples */

static bool is_in_best(const chd_fit *fit, chd_edge pair) {
    return chd_edges_find(&fit->outcome.graphs[0].edges, pair.u, pair.v) >= 0;
}

/* Whether chosen pair `e` is one that most resamples have but the best graph lacks. */
static bool is_passed_over(const chd_fit *fit, size_t e) {
    return fit->bootstrap->stability[e].frequency > max &&
           !is_in_best(fit, fit->bootstrap->chosen.items[e]);
}

void chd_write_stability_cells(const chd_fit *fit, int u, int v, FILE *stream) {
    chd_stability found = chd_stability_of(fit->bootstrap, u, v);
    const double cells[] = {found.frequency, found.low, found.high};
    for (size_t i = 0; i < CHD_COUNT_OF(cells); i++) {
        fputc(',', stream);
        chd_csv_number(stream, cells[i]);
    }
}

json_t *chd_json_with_stability(const chd_fit *fit, int u, int v, json_t *edge) {
    chd_stability found = chd_stability_of(fit->bootstrap, u, v);
    json_t *members = json_pack("{so so so}", "frequency", chd_json_number(found.frequency), //
                                "strength_low", chd_json_number(found.low),                  //
                                "strength_high", chd_json_number(found.high));
    if (json_object_update_new(edge, members) != 0) {
        json_decref(edge);
        return NULL;
    }
    return edge;
}

json_t *chd_bootstrap_members(const chd_fit *fit) {
    const chd_column *columns = fit->data->columns;
    json_t *list = json_array();
    for (size_t e = 0; e < fit->bootstrap->chosen.count; e++) {
        chd_edge pair = fit->bootstrap->chosen.items[e];
        json_t *ends = json_pack("{ss ss sb}", "from", columns[pair.u].name, "to",
                                 columns[pair.v].name, "in_graph", is_in_best(fit, pair));
        list = chd_json_append(list, chd_json_with_stability(fit, pair.u, pair.v, ends));
    }
    return json_pack("{si so}", "resamples", fit->bootstrap->count, "stability", list);
}

static chd_status refuse_stability(chd_context *context) {
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                    "--stability needs resamples, and there are none; give --bootstrap B to learn");
}

chd_status chd_check_resampled(chd_context *context, const char *output, const chd_data *data) {
    (void)output, (void)data;
    return chd_option_given(context, "bootstrap") ? CHD_OK : refuse_stability(context);
}

chd_status chd_write_stability(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    if (!fit->bootstrap) {
        return refuse_stability(context);
    }
    fputs("from,to,in_graph" CHD_STABILITY_COLUMNS "\n", stream);
    for (size_t e = 0; e < fit->bootstrap->chosen.count; e++) {
        chd_edge pair = fit->bootstrap->chosen.items[e];
        chd_csv_text(stream, fit->data->columns[pair.u].name);
        fputc(',', stream);
        chd_csv_text(stream, fit->data->columns[pair.v].name);
        fprintf(stream, ",%d", is_in_best(fit, pair));
        chd_write_stability_cells(fit, pair.u, pair.v, stream);
        fputc('\n', stream);
    }
    return CHD_OK;
}

void chd_summarise_bootstrap(chd_page *page, const chd_fit *fit) {
    const chd_bootstrap *bootstrap = fit->bootstrap;
    double steady = 0, shaky = 0, passed_over = 0;
    for (const chd_fitted_edge *edge = fit->edges; edge < fit->edges + fit->edge_count; edge++) {
        double frequency = chd_stability_of(bootstrap, edge->u, edge->v).frequency;
        steady += frequency >= nearly_all;
        shaky += frequency <= max;
    }
    for (size_t e = 0; e < bootstrap->chosen.count; e++) {
        passed_over += is_passed_over(fit, e);
    }
    chd_page_heading(page, "Bootstrap");
    chd_page_words(page, "%s resample%s%s.", CHD_FIGURE(bootstrap->count, 0),
                   chd_plural(bootstrap->count),
                   bootstrap->count < bootstrap->asked ? ", before it was interrupted" : "");
    if (fit->edge_count) {
        chd_page_words(page, "Edges chosen in at least 90%% of them: %s; in half or fewer: %s.",
                       CHD_FIGURE(steady, 0), CHD_FIGURE(shaky, 0));
    }
    chd_page_words(page, "Pairs not in the graph but chosen in most: %s%s.",
                   CHD_FIGURE(passed_over, 0), passed_over > 0 ? " (see --stability)" : "");
}

chd_picture chd_picture_of_stability(const chd_fit *fit, chd_drawn_edge *edges) {
    static const chd_edge_scale scale = {"share of the resamples that chose the edge", "#1b6b54",
                                         NULL, fabs};
    const chd_bootstrap *bootstrap = fit->bootstrap;
    size_t count = 0;
    for (const chd_fitted_edge *edge = fit->edges; edge < fit->edges + fit->edge_count; edge++) {
        double frequency = chd_stability_of(bootstrap, edge->u, edge->v).frequency;
        edges[count++] = (chd_drawn_edge){edge->u, edge->v, frequency, &scale, .dashed = false};
    }
    for (size_t e = 0; e < bootstrap->chosen.count; e++) {
        if (is_passed_over(fit, e)) {
            chd_edge pair = bootstrap->chosen.items[e];
            edges[count++] = (chd_drawn_edge){pair.u, pair.v, bootstrap->stability[e].frequency,
                                              &scale, .dashed = true};
        }
    }
    return (chd_picture){.data = fit->data,
                         .edges = edges,
                         .edge_count = count,
                         .nodes = fit->nodes,
                         .dashed_title = "not in the best graph, but chosen in most resamples"};
}
