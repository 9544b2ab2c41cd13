/* Data whose true graphs need not be chordal, drawn by R so that they owe nothing to the library.
 */
#ifndef CHD_BENCH_TARGETS_TRUTHS_H
#define CHD_BENCH_TARGETS_TRUTHS_H

#include "bench/kit/dataset.h"

/* `truth` is one of these:
 *   random, cluster, scale-free, lattice   Gaussian, by BDgraph's bdgraph.sim
 *   ising-random, ising-lattice            binary, by Gibbs sampling
 *   noise                                  independent Gaussians
 *   the path of a file                     Gaussian, with the partial correlations that it holds
 * Quits if R fails. */
dataset dataset_from_truth(const char *truth, double variables, double rows, int seed);

#endif
