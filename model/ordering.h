/* From a graph to a DAG with the same distributions. */
#ifndef CHD_MODEL_ORDERING_H
#define CHD_MODEL_ORDERING_H

#include "model/model.h"

/* Writes a perfect ordering in which no discrete variable has a continuous parent. It begins with
 * `first` (or -1) if that allows, and takes hubs early. CHD_ERROR_GRAPH if there is none. */
chd_status chd_order_variables(const chd_model *model, const chd_edges *edges, int first,
                               uint16_t *order);

/* Makes a graph's positions and homes from its cliques and its order. CHD_ERROR_GRAPH if the order
 * repeats a variable, leaves one in no clique or is not as above; `culprit` is then that one. */
chd_status chd_direct_graph(const chd_model *model, chd_model_graph *graph, int *culprit);

/* Makes a general graph's cover, order and positions from its edges. */
chd_status chd_direct_general_graph(const chd_model *model, chd_model_graph *graph);
int chd_count_cover_parents(const chd_model *model, const chd_model_graph *graph, int v);

/* Writes the parents of v and returns how many there are. The discrete ones come first; those of a
 * general graph go against the order. */
int chd_list_parents(const chd_model *model, const chd_model_graph *graph, int v,
                     uint16_t *parents);

/* The one that comes last in the order; -1 if there are none. */
int chd_latest_of(const chd_model_graph *graph, const uint16_t *variables, int count);

/* A set as a word of a dictionary, in `word`, which has room for 3 · size + 1 bytes. */
const char *chd_set_word(const uint16_t *set, int size, char *word);

#endif
