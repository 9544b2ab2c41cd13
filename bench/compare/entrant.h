/* What is compared: one of the library's strategies with its settings, or an outside command. */
#ifndef CHD_BENCH_COMPARE_ENTRANT_H
#define CHD_BENCH_COMPARE_ENTRANT_H

#include "bench/kit/run.h"

typedef struct entrant {
    const char *name;
    words options;     /* a strategy's */
    words command;     /* an argument vector with placeholders; empty for a strategy */
    const char *types; /* for a peer, the types of data that it takes; else NULL */
} entrant;

/* The same for every entrant. */
typedef struct rules {
    words options;     /* for the search, with its budget */
    double time_limit; /* for outside commands */
} rules;

/* Each quits on bad usage. `text` is NAME or NAME:SETTING=VALUE:…, and may name a peer. */
entrant entrant_named(const char *text);

/* `text` is NAME=PROGRAM ARGUMENT…, in which quotes group words. */
entrant entrant_of_command(const char *text);

/* Every strategy, and the peers that are installed. */
words default_entrants(void);

run entrant_run(const entrant *who, const dataset *set, const rules *terms, const char *seed);

#endif
