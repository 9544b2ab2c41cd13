/* A model in bracket form: its cliques, as in [a b c][c d]["e, f"]. */
#ifndef CHD_REPORT_BRACKETS_H
#define CHD_REPORT_BRACKETS_H

#include <stdio.h>

#include "data/data.h"
#include "graph/decomposition.h"

/* A name with a space, comma, bracket or quote in it goes in double quotes, and its own double
 * quotes are doubled. */
void chd_bracket_name(FILE *stream, const char *name);

/* A new string; NULL if memory runs out. */
char *chd_brackets(const chd_data *data, const chd_decomposition *decomposition);

/* The same for a chordal graph. */
char *chd_brackets_of_edges(const chd_data *data, const chd_edges *edges);

#endif
