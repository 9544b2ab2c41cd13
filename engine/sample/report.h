/* Everything that `sample` reports, and the writers of its outputs. */
#ifndef CHD_ENGINE_SAMPLE_REPORT_H
#define CHD_ENGINE_SAMPLE_REPORT_H

#include "engine/result.h"
#include "model/fit/nodes.h"
#include "search/learn/fit.h"
#include "search/sample/sample.h"

/* Owns everything it points to, but for `data`. */
typedef struct chd_sample_report {
    const chd_data *data;
    chd_distribution distribution;
    chd_fit *best;   /* of the first of the distribution's graphs */
    bool has_budget; /* the user gave one */

    chd_edges median; /* the pairs more probable than not, sorted */
    bool median_is_chordal;
    chd_node *nodes; /* in that graph, weighted by probability */
} chd_sample_report;

/* The body of each is a chd_sample_report. */
chd_writer chd_write_sample_summary;
chd_writer chd_write_sample_edges, chd_write_sample_nodes, chd_write_sample_adjacency;
chd_writer chd_write_sample_graphs, chd_write_sample_trace;
chd_writer chd_write_sample_dot, chd_write_sample_plot, chd_write_sample_positions;
chd_writer chd_write_heat_map, chd_write_trace_plot;

/* A new object; NULL if memory runs out. */
json_t *chd_sample_json(const chd_sample_report *report);

/* Fails if `sample` would enumerate these data, and so have no chain to trace. */
chd_status chd_check_traced(chd_context *context, const char *output, const chd_data *data);
chd_status chd_refuse_trace(chd_context *context);

/* The least number of edges whose cumulative probability reaches `share`. */
size_t chd_size_quantile(const chd_distribution *distribution, double share);
double chd_mean_size(const chd_distribution *distribution);

#endif
