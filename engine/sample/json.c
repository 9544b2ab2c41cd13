/* The JSON of `sample`. */
#include <math.h>
#include <stdlib.h>

#include "engine/sample/report.h"
#include "engine/write/about_data.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/node_table.h"
#include "report/brackets.h"
#include "report/json.h"

size_t chd_size_quantile(const chd_distribution *distribution, double share) {
    size_t size = 0;
    for (double sum = distribution->sizes[0]; sum < share && size + 1 < distribution->size_count;) {
        sum += distribution->sizes[++size];
    }
    return size;
}

double chd_mean_size(const chd_distribution *distribution) {
    double mean = 0;
    for (size_t size = 0; size < distribution->size_count; size++) {
        mean += (double)size * distribution->sizes[size];
    }
    return mean;
}

static json_t *pair_of(const chd_data *data, chd_edge pair) {
    return json_pack("{ss ss}", "from", data->columns[pair.u].name, "to",
                     data->columns[pair.v].name);
}

static json_t *edges_of(const chd_sample_report *report) {
    json_t *list = json_array();
    for (size_t i = 0; i < report->distribution.pair_count; i++) {
        const chd_pair_estimate *estimate = &report->distribution.pairs[i];
        list =
            chd_json_append(list, json_pack("{ss ss so so}",                                      //
                                            "from", report->data->columns[estimate->pair.u].name, //
                                            "to", report->data->columns[estimate->pair.v].name,   //
                                            "probability", chd_json_number(estimate->probability),
                                            "standard_error", chd_json_number(estimate->error)));
    }
    return list;
}

static json_t *median_of(const chd_sample_report *report) {
    json_t *list = json_array();
    for (size_t i = 0; i < report->median.count; i++) {
        list = chd_json_append(list, pair_of(report->data, report->median.items[i]));
    }
    return list;
}

static json_t *sizes_of(const chd_distribution *distribution) {
    json_t *list = json_array();
    for (size_t size = 0; size < distribution->size_count; size++) {
        if (distribution->sizes[size] > 0) {
            list =
                chd_json_append(list, json_pack("{sI so}", "edges", (json_int_t)size, "probability",
                                                chd_json_number(distribution->sizes[size])));
        }
    }
    return list;
}

static json_t *chain_members(const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    const chd_diagnosis *diagnosis = &found->diagnosis;
    json_t *disputed =
        diagnosis->disagreement > 0 ? pair_of(report->data, diagnosis->disputed) : json_null();
    return json_pack(
        "{sb so so so so so so ss si sI sI sI so si so sI}",        //
        "converged", diagnosis->agree,                              //
        "disagreement", chd_json_number(diagnosis->disagreement),   //
        "disputed", disputed,                                       //
        "largest_error", chd_json_number(diagnosis->largest_error), //
        "r_hat", chd_json_number(diagnosis->r_hat),                 //
        "score_ess", chd_json_number(diagnosis->score_ess),         //
        "least_edge_ess", chd_json_number(diagnosis->min_edge_ess), //
        "ending", chd_ending_name(found->ending),                   //
        "chains", found->chains,                                    //
        "steps", (json_int_t)found->steps,                          //
        "burn_in", (json_int_t)found->burn_in,                      //
        "draws", (json_int_t)found->graphs_seen,                    //
        "acceptance",
        chd_json_number((double)found->accepted / (double)(found->steps - found->burn_in)),
        "levels", found->levels,                    //
        "hottest", chd_json_number(found->hottest), //
        "round_trips", (json_int_t)found->round_trips);
}

static json_t *distribution_members(const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    return json_pack(
        "{so so sb so so sb so so}",                         //
        "edges", edges_of(report),                           //
        "median_edges", median_of(report),                   //
        "median_is_chordal", report->median_is_chordal,      //
        "mean_edges", chd_json_number(chd_mean_size(found)), //
        "edge_counts", sizes_of(found),                      //
        "shares_are_bounds", found->shares_are_bounds,       //
        "graphs", chd_graphs_json(report->data, found->graphs, found->shares, found->graph_count),
        "nodes", chd_nodes_json(report->data, report->nodes));
}

json_t *chd_sample_json(const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    const chd_fit *best = report->best;
    json_t *parts[] = {
        json_pack("{ss ss sf}", "score_name", best->score_traits->name, "method",
                  found->is_exact ? "exact" : "chain", "search_seconds", found->seconds),
        found->is_exact ? json_pack("{sb sI}", "converged", true, "allowed_graphs",
                                    (json_int_t)found->graphs_seen)
                        : chain_members(report),
        json_pack("{so sb}", "score", chd_json_number(best->score), "clique_limit_binds",
                  best->limit_binds),
        chd_model_members(report->data, &best->decomposition),
        distribution_members(report),
    };
    json_t *json = chd_data_members(report->data);
    bool failed = false;
    for (size_t i = 0; i < CHD_COUNT_OF(parts); i++) {
        failed |= json_object_update_new(json, parts[i]) != 0;
    }
    if (failed) {
        json_decref(json);
    }
    return failed ? NULL : json;
}
