/* What a report says of graphs. It must have been given its data. */
#ifndef CHD_REPORT_DESCRIBE_GRAPH_H
#define CHD_REPORT_DESCRIBE_GRAPH_H

#include "model/fit/nodes.h"
#include "report/describe_data.h"

/* Adds a model in bracket form: its cliques, as in [a b c][c d]["e, f"]. A name with a space,
 * comma, bracket or quote in it goes in double quotes, and its own double quotes are doubled. */
const char *chd_add_brackets(chd_text *out, const chd_data *data, const chd_part *cliques,
                             int count);

/* Puts a graph in that form as the table's next cell: if it is not chordal, by enough of its
 * cliques to hold every edge. */
void chd_put_brackets(chd_member *table, const chd_data *data, const chd_edges *edges);

/* Adds "model", "cliques", "separators" and "clique_parents". */
void chd_describe_cliques(chd_report *report, const chd_data *data,
                          const chd_decomposition *decomposition);

/* Adds the table "nodes". */
chd_member *chd_describe_nodes(chd_report *report, const chd_data *data, const chd_node *nodes);

/* Graphs, best first. Everything is borrowed. */
typedef struct chd_ranked_graphs {
    const chd_data *data;
    const chd_scored_graph *graphs;
    const double *weights;
    size_t count;
    bool are_bounds;   /* the weights are only upper bounds */
    bool is_posterior; /* they are probabilities, and not relative utilities */
    bool is_surrogate; /* they rest on the pseudo-likelihood */
} chd_ranked_graphs;

/* The one adds the table "graphs", and the other shows its first rows in the summary. */
void chd_describe_top_graphs(chd_report *report, const chd_ranked_graphs *top);
void chd_show_top_graphs(chd_report *report, const chd_ranked_graphs *top);

#endif
