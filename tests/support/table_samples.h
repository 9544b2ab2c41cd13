/* Discrete and mixed samples whose graphs are known. */
#ifndef CHD_TESTS_SUPPORT_TABLE_SAMPLES_H
#define CHD_TESTS_SUPPORT_TABLE_SAMPLES_H

#include "graph/edges.h"
#include "tests/support/synthetic.h"

/* The weighted cells of a, b, c, d and e, with 3, 4, 3, 2 and 4 levels, and a continuous copy of e
 * if `count` is 6. In R their counts are (1 + a*b + 2*c*d + (a+1)*e + 3*b*c*e + d*e) %% 7. */
synthetic *formula_table(int count, const char *score);

/* Draws the rows afresh from a pairwise Markov network, by Gibbs sampling. The discrete variables
 * are binary, and count as ±1; a continuous one has variance 1 given the rest. */
void draw_network(synthetic *sample, const chd_edges *edges, double coupling);

/* Both are sorted, and the caller clears them. The text is as in "01 12 23". */
chd_edges edges_from_text(const char *pairs);
chd_edges grid_edges(int rows, int columns);

#endif
