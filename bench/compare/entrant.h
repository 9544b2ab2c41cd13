/* What is compared: one of the library's strategies with its settings, or an outside command. */
#ifndef CHD_BENCH_COMPARE_ENTRANT_H
#define CHD_BENCH_COMPARE_ENTRANT_H

#include "bench/kit/run.h"

typedef struct entrant {
    const char *name;
    graph_job *find;   /* NULL for an outside command */
    words options;     /* a strategy's */
    words command;     /* an argument vector with placeholders; empty for a strategy */
    const char *types; /* for a peer, the types of data that it takes; else NULL */
} entrant;

/* The same for every entrant. */
typedef struct rules {
    words options;     /* for the search, with its budget */
    double time_limit; /* for outside commands */
} rules;

/* Each quits on bad usage. `text` is NAME or NAME:SETTING=VALUE:…, where NAME is a strategy,
 * "default" for a search that states none, "sample" or a peer. */
entrant entrant_named(const char *text);

/* `text` is NAME=PROGRAM ARGUMENT…, in which quotes group words. */
entrant entrant_of_command(const char *text);

/* The default search, every strategy, and the peers that are installed. */
words default_entrants(void);

/* Gives outside commands as many threads as the strategies. NULL leaves them all. */
void give_threads(const char *threads);

/* The data set has been prepared, if it can be. */
run entrant_run(const entrant *who, const dataset *set, const rules *terms, const char *seed);

#endif
