/* A trial is one experiment, repeated over seeds, and the figures that it must reach. */
#ifndef CHD_BENCH_TARGETS_TRIAL_H
#define CHD_BENCH_TARGETS_TRIAL_H

#include "bench/kit/run.h"

/* What a trial can be held to. */
typedef enum quantity {
    NO_QUANTITY,
    SCORE,
    GAIN,
    SEARCH_SECONDS,
    WALL_SECONDS,
    PEAK_MEGABYTES,
    F1,
    F1_LOST,
    SPEED_UP,
    SCORE_ERROR,
    MEGABYTES_PER_SECOND,
    TIME_RATIO,
    EDGE_DIFFERENCE,
    MILLION_STEPS_PER_SECOND,
    MEMORY_RATIO,
    SCORING_SECONDS,
    MEMORY_GROWTH,
    MEMORY_BY_ROWS,
    TIME_BY_COLUMNS,
    MEMORY_BY_COLUMNS,
    EDGES,
    F1_LEAD,
    BRIEF_F1_LEAD,
    PEER_F1,
    PEER_SECONDS,
    MIN_PRECISION,
    AVERAGE_PRECISION,
    FALSE_ABOVE_99,
    EDGE_CORRELATION,
    SLOWDOWN,
    QUANTITY_COUNT
} quantity;

typedef struct goal {
    quantity what; /* which also says whether more or less is better */
    double bound;  /* NaN for a figure that is only shown */
} goal;

typedef struct trial trial;

/* One repetition of a trial. */
typedef struct attempt {
    const trial *of;
    const char *folder;
    words options; /* the trial's, then the user's, then the seed */
    int seed;
    bool shuffle;

    /* What it found: */
    double values[QUANTITY_COUNT]; /* NaN where not measured */
    run search;                    /* if it was a single search */
    const char *failure;           /* or NULL */
} attempt;

typedef void experiment(attempt *one);

struct trial {
    const char *name;
    experiment *measure;
    const char *data;    /* a file in the folder, less ".csv"; or else NAME=VALUE words */
    const char *options; /* NAME=VALUE, separated by spaces */
    goal goals[5];
};

experiment measure_search, measure_missing, measure_mostly_missing, measure_command,
    measure_threads, measure_exactness, measure_cluster, measure_regress, measure_reading,
    measure_predicting, measure_agreement, measure_sampling, measure_scale, measure_shape,
    measure_weights, measure_ranking, measure_proof, measure_general, measure_ratings,
    measure_resampling;

/* NULL past the last trial. */
const trial *trial_at(size_t index);

bool is_held_to(const trial *which, quantity what);

/* The files that a trial of measure_general reads. */
words general_files(const trial *which, const char *folder);

/* The file that a trial reads, or NULL if it simulates its data. */
const char *trial_file(const trial *which, const char *folder);

#endif
