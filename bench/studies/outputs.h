/* What the studies share: each prints a table, and can write it as CSV and draw it. */
#ifndef CHD_BENCH_STUDIES_OUTPUTS_H
#define CHD_BENCH_STUDIES_OUTPUTS_H

#include <gsl/gsl_rng.h>
#include <stdio.h>

#include "bench/kit/study.h"

// clang-format off
#define STUDY_OUTPUT_FLAGS                                                                         \
    {"csv", "FILE", "write every figure as CSV; - is standard output"},                            \
    {"plot", "FILE", "draw the result: .svg, .png or .pdf"}
// clang-format on

typedef struct study_outputs {
    const char *csv, *plot; /* NULL if not asked for */
    FILE *report;           /* for people */
} study_outputs;

/* Quits unless the outputs could be written and there are no operands. */
study_outputs check_study_outputs(const arguments *given);

/* Part of a study is no result. */
void quit_if_interrupted(void);

/* The option --seed, of which the studies' generators take 32 bits. */
unsigned long study_seed(const arguments *given);

/* The caller frees it. */
gsl_rng *study_generator(const arguments *given);

#endif
