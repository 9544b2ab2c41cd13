/* Runs of a sampler, and how far two of them differ. */
#ifndef CHD_BENCH_SAMPLING_RUNS_H
#define CHD_BENCH_SAMPLING_RUNS_H

#include "bench/kit/dataset.h"
#include "bench/kit/process.h"

typedef struct sampler_run {
    const char *failure; /* or NULL */
    double seconds, steps, megabytes;
    size_t pairs;
    double *probabilities; /* of u < v at v(v − 1)/2 + u */
} sampler_run;

/* chd_sample in a child, with the data set's options and then these. */
sampler_run run_sampler(const dataset *set, words options);

/* BDgraph's birth–death sampler for about that long. The data set has been prepared. */
sampler_run run_bdgraph(const dataset *set, int seed, double seconds, int threads);

double largest_difference(const sampler_run *a, const sampler_run *b);
double correlation(const sampler_run *a, const sampler_run *b);

/* How many independent draws would make two runs differ as these do, over all pairs:
 * 2 Σ p(1 − p) / Σ (a − b)², with p the mean of the two. It asks nothing of the sampler. */
double effective_draws(const sampler_run *a, const sampler_run *b);

#endif
