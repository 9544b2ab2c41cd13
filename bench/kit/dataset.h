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

    /* From dataset_prepare: */
    const char *prepared; /* the rows in use, as they are modelled, in plain CSV */
    const char *held_out; /* the same for rows that no entrant sees, or NULL */
    double max_levels;
    bool has_missing;
} dataset;

/* Writes rows and true edges to scratch files. `recipe` holds options of chd_simulate. */
dataset dataset_simulated(const char *name, words recipe);

/* A copy of a comma-separated file with its columns in a random order, until the next call. */
dataset dataset_shuffled(const dataset *set, int seed);

/* Reads the data and the truth once, prints the library's notes, and quits on any fault. */
void dataset_inspect(dataset *set);

/* Why the inspected data cannot be prepared, or NULL. */
const char *dataset_without_rows(const dataset *set);

/* Writes the prepared rows of inspected data. If a proportion of them is held out, the data set
 * becomes the rest. */
void dataset_prepare(dataset *set, double held_out, int seed);

/* For a child: quits on failure. */
chd_data *dataset_read(const dataset *set, chd_context *context);

#endif
