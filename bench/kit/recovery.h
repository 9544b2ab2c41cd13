/* How well a graph, and a ranking of pairs, recover the true edges. For use in children. */
#ifndef CHD_BENCH_KIT_RECOVERY_H
#define CHD_BENCH_KIT_RECOVERY_H

#include "bench/kit/edges.h"

enum {
    CALIBRATION_BINS = 10
};

/* Sets the members precision, recall and f1 of `answer`. */
void add_recovery(json_t *answer, edge_set *found, const edge_set *truth);

/* Sets average_precision, over all pairs of that many variables. If the weights are probabilities
 * it also sets false_above_99, and calibration: for each bin [pairs, Σ probability, true edges]. */
void add_ranking(json_t *answer, const edge_file *found, const edge_set *truth, size_t variables);

#endif
