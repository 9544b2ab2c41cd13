/* Pairs grouped by the probability that they were given, and how many of them were edges. */
#ifndef CHD_BENCH_SAMPLING_BINS_H
#define CHD_BENCH_SAMPLING_BINS_H

#include "bench/studies/outputs.h"

enum {
    BINS = 10
};

/* Pairs of one data set are not independent, so errors come from each data set's total. */
typedef struct bin {
    double pairs, probability, present;
    double residual; /* the present data set's present less probability */
    double squares;  /* of the earlier ones' */
} bin;

void count_pair(bin *bins, double probability, bool is_edge);
void end_data_set(bin *bins);

/* Prints their table, and writes the files that were asked for. */
void report_bins(const bin *bins, study_outputs outputs);

#endif
