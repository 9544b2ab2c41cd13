#include <math.h>
#include <stdlib.h>

#include "engine/write/about_data.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/node_table.h"
#include "engine/write/stability.h"
#include "report/brackets.h"
#include "report/json.h"

enum {
    MAX_TRACE_POINTS = 200
};

static json_t *names_of(const chd_data *data, const uint16_t *set, int size) {
    json_t *list = json_array();
    for (int i = 0; i < size; i++) {
        list = chd_json_append(list, json_string(data->columns[set[i]].name));
    }
    return list;
}

static json_t *score_members(const chd_fit *fit) {
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"score", fit->score},
        {"gain", fit->score - fit->empty_score},
        {"log_likelihood", fit->log_likelihood},
        {"parameters", fit->parameters},
        {"deviance", fit->deviance},
        {"deviance_df", isnan(fit->deviance) ? NAN : fit->deviance_df},
        {"deviance_p", fit->deviance_p},
    };
    json_t *members = json_pack("{ss}", "score_name", fit->score_traits->name);
    for (size_t i = 0; i < sizeof figures / sizeof figures[0]; i++) {
        if (json_object_set_new(members, figures[i].key, chd_json_number(figures[i].value)) != 0) {
            json_decref(members);
            return NULL;
        }
    }
    return members;
}

static json_t *edges_of(const chd_fit *fit) {
    json_t *list = json_array();
    for (size_t e = 0; e < fit->edge_count; e++) {
        const chd_fitted_edge *edge = &fit->edges[e];
        const char *measure = chd_fit_is_mixed(fit) ? chd_measure_name(edge) : NULL;
        /* Jansson drops an s* that it has no memory for. */
        json_t *item = json_pack(measure ? "{ss ss so so ss}" : "{ss ss so so ss*}", //
                                 "from", fit->data->columns[edge->u].name,           //
                                 "to", fit->data->columns[edge->v].name,             //
                                 "strength", chd_json_number(edge->strength),        //
                                 "support", chd_json_number(edge->support),          //
                                 "measure", measure);
        list = chd_json_append(
            list, fit->bootstrap ? chd_json_with_stability(fit, edge->u, edge->v, item) : item);
    }
    return list;
}

/* Takes over the text, which may be NULL. */
static json_t *string_of(char *text) {
    json_t *string = json_string(text);
    free(text);
    return string;
}

json_t *chd_model_members(const chd_data *data, const chd_decomposition *decomposition) {
    json_t *cliques = json_array(), *separators = json_array();
    for (int c = 0; c < decomposition->count; c++) {
        const chd_part *part = &decomposition->parts[c];
        cliques = chd_json_append(cliques, names_of(data, part->clique, part->clique_size));
        separators =
            chd_json_append(separators, names_of(data, part->separator, part->separator_size));
    }
    return json_pack("{so so so}", "model", string_of(chd_brackets(data, decomposition)), "cliques",
                     cliques, "separators", separators);
}

static json_t *graph_members(const chd_fit *fit) {
    json_t *members = chd_model_members(fit->data, &fit->decomposition);
    if (json_object_set_new(members, "edges", edges_of(fit)) != 0 ||
        json_object_set_new(members, "nodes", chd_nodes_json(fit->data, fit->nodes)) != 0) {
        json_decref(members);
        return NULL;
    }
    return members;
}

json_t *chd_graphs_json(const chd_data *data, const chd_scored_graph *graphs, const double *shares,
                        size_t count) {
    json_t *list = json_array();
    for (size_t g = 0; list && g < count; g++) {
        json_t *model = string_of(chd_brackets_of_edges(data, &graphs[g].edges));
        list =
            chd_json_append(list, json_pack("{so so so}", "score", chd_json_number(graphs[g].score),
                                            "share", chd_json_number(shares[g]), "model", model));
    }
    return list;
}

/* Evenly thinned, keeping the first point and the last. */
static json_t *trace_of(const chd_outcome *outcome) {
    size_t count = outcome->trace_count;
    size_t kept = count < MAX_TRACE_POINTS ? count : MAX_TRACE_POINTS;
    json_t *list = json_array();
    for (size_t i = 0; i < kept; i++) {
        const chd_trace_point *point = &outcome->trace[i ? i * (count - 1) / (kept - 1) : 0];
        list = chd_json_append(list, json_pack("{sf sI so}", "seconds", point->seconds, "steps",
                                               (json_int_t)point->steps, "score",
                                               chd_json_number(point->score)));
    }
    return list;
}

static json_t *search_members(const chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    return json_pack(
        "{ss ss sI sf sb si si so sb sb so so}",    //
        "strategy", outcome->strategy,              //
        "ending", chd_ending_name(outcome->ending), //
        "steps", (json_int_t)outcome->steps,        //
        "search_seconds", outcome->seconds,         //
        "proven", outcome->proven,                  //
        "chains", outcome->chains,                  //
        "chains_at_best", outcome->chains_at_best,  //
        "clique_limit",
        chd_json_number(fit->clique_limit ? (double)fit->clique_limit : NAN),                     //
        "clique_limit_binds", fit->limit_binds,                                                   //
        "shares_exact", !isnan(outcome->log_total),                                               //
        "graphs", chd_graphs_json(fit->data, outcome->graphs, fit->shares, outcome->graph_count), //
        "trace", trace_of(outcome));
}

static json_t *em_members(const chd_fit *fit) {
    return json_pack("{sI si sb}", "gaps", (json_int_t)fit->data->missing_cells, "em_rounds",
                     fit->imputation->rounds, "em_settled", fit->imputation->settled);
}

json_t *chd_fit_json(const chd_fit *fit) {
    json_t *json = chd_data_members(fit->data);
    if (json_object_update_new(json, score_members(fit)) != 0 ||
        json_object_update_new(json, graph_members(fit)) != 0 ||
        (fit->imputation && json_object_update_new(json, em_members(fit)) != 0) ||
        (fit->bootstrap && json_object_update_new(json, chd_bootstrap_members(fit)) != 0) ||
        json_object_update_new(json, fit->searched ? search_members(fit)
                                                   : json_pack("{sI}", "fill_edges",
                                                               (json_int_t)fit->fill_edges)) != 0) {
        json_decref(json);
        return NULL;
    }
    return json;
}
