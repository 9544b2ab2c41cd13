/* What each variable's regression on its neighbours says of a graph. It needs no joint fit, so it
 * serves any graph on discrete or mixed data. Edges are sorted, and arrays follow them. */
#ifndef CHD_MODEL_GENERAL_PSEUDO_LIKELIHOOD_H
#define CHD_MODEL_GENERAL_PSEUDO_LIKELIHOOD_H

#include "graph/adjacency.h"
#include "scoring/conditional/conditional.h"
#include "scoring/scorer.h"

#define CHD_PSEUDO_LIKELIHOOD "pseudo-likelihood"

/* The score of the empty graph, half the sum of the nodewise terms, and the graph prior. Such
 * scores compare with each other, and not with exact ones. */
chd_status chd_pseudo_likelihood_score(const chd_scorer *scorer, const chd_edges *edges,
                                       double *score);

/* +1 or −1 for an edge whose ends are each binary or continuous, as they rise together or not given
 * their neighbours; otherwise 0. A binary variable rises from its first level to its second. */
chd_status chd_edge_signs(const chd_statistics *statistics, const chd_edges *edges, int *signs);

/* The parts of those, for a caller that has the conditionals. */
chd_neighbourhood chd_neighbourhood_in(const chd_adjacency *graph, int variable);
double chd_empty_graph_score(const chd_scorer *scorer, chd_evaluator *evaluator);

/* For two variables that are each among the other's neighbours: their partial correlation if both
 * are continuous, and otherwise their conditional mutual information. */
double chd_nodewise_strength(chd_conditionals *conditionals, const chd_statistics *statistics,
                             chd_neighbourhood a, chd_neighbourhood b);
int chd_nodewise_sign(chd_conditionals *conditionals, chd_neighbourhood a, chd_neighbourhood b);

/* Of an edge's other end on u, and on v. */
typedef struct chd_edge_effects {
    chd_effect on_u, on_v;
} chd_edge_effects;

/* Those of every edge, which the caller frees, also on failure. See chd_conditional_effects. */
chd_status chd_graph_effects(chd_conditionals *conditionals, const chd_adjacency *graph,
                             chd_effect_kind wanted, chd_limits *limits, double done,
                             chd_edge_effects **effects);

/* The same strength and sign, from the effects. */
double chd_strength_of_effects(const chd_statistics *statistics, chd_edge pair,
                               chd_edge_effects effects);
int chd_sign_of_effects(chd_edge_effects effects);

#endif
