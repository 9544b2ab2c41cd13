/* Every allowed graph of a tiny problem, with its score. */
#ifndef CHD_SEARCH_EXACT_ENUMERATION_H
#define CHD_SEARCH_EXACT_ENUMERATION_H

#include "search/search.h"

enum {
    CHD_ENUMERATION_MAX_VARIABLES = 7 /* 617,675 graphs */
};

/* The edges are sorted, and borrowed for the call. Any status but CHD_OK ends the enumeration. */
typedef chd_status chd_graph_visitor(void *user, const chd_edges *edges, double score);

/* Visits each graph once, in a fixed order, and returns the visitor's last status. With too many
 * variables it returns CHD_ERROR_LIMIT. */
chd_status chd_enumerate_graphs(const chd_problem *problem, chd_graph_visitor *visit, void *user);

#endif
