/* The writers behind the outputs of `learn` and `score`. The body of each is a chd_fit. */
#ifndef CHD_ENGINE_WRITE_FIT_OUTPUTS_H
#define CHD_ENGINE_WRITE_FIT_OUTPUTS_H

#include "engine/result.h"
#include "report/page.h"
#include "search/learn/fit.h"

chd_writer chd_write_summary;
chd_writer chd_write_edges, chd_write_nodes, chd_write_trace, chd_write_graphml;
chd_writer chd_write_dot, chd_write_plot, chd_write_positions;
chd_writer chd_write_tree_dot, chd_write_tree_plot;
chd_writer chd_write_adjacency, chd_write_precision, chd_write_partial_correlations;

/* A new object; NULL if memory runs out. */
json_t *chd_fit_json(const chd_fit *fit);

/* Parts of those outputs that `sample` shares. Each json_t is new, or NULL if memory runs out. */
json_t *chd_model_members(const chd_data *data, const chd_decomposition *decomposition);
json_t *chd_graphs_json(const chd_data *data, const chd_scored_graph *graphs, const double *shares,
                        size_t count);

/* The matrices of a Gaussian model exist for no other data. */
chd_status chd_check_gaussian(chd_context *context, const char *output, const chd_data *data);

/* Graphviz takes minutes over the junction tree of many thousand variables. */
chd_status chd_check_tree_drawable(chd_context *context, const char *output, const chd_data *data);

/* What an edge's strength measures, as the files name it. */
static inline const char *chd_measure_name(const chd_fitted_edge *edge) {
    return edge->is_correlation ? "partial_correlation" : "mutual_information";
}

static inline bool chd_fit_is_mixed(const chd_fit *fit) {
    return chd_statistics_kind(fit->statistics) == CHD_MIXED;
}

#endif
