/* Data to run on: a file, and perhaps its true edges. */
#ifndef CHD_BENCH_KIT_DATASET_H
#define CHD_BENCH_KIT_DATASET_H

#include "bench/kit/library.h"

typedef struct dataset {
    const char *name, *path;
    const char *truth; /* an edge file, or NULL */
    words options;     /* how to read and score it */

    /* From dataset_inspect: */
    const char *type;  /* gaussian, discrete or mixed */
    const char *names; /* a file with one variable's name on each line */
    double rows, variables;
} dataset;

/* Writes rows and true edges to scratch files. `recipe` holds options of chd_simulate. */
dataset dataset_simulated(const char *name, words recipe);

/* A copy of a comma-separated file with its columns in a random order, until the next call. */
dataset dataset_shuffled(const dataset *set, int seed);

/* Reads the data and the truth once, prints the library's notes, and quits on any fault. */
void dataset_inspect(dataset *set);

/* For a child: quits on failure. */
chd_data *dataset_read(const dataset *set, chd_context *context);

#endif
