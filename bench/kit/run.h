/* One search on one data set, in a child process, and what was measured. */
#ifndef CHD_BENCH_KIT_RUN_H
#define CHD_BENCH_KIT_RUN_H

#include "bench/kit/dataset.h"
#include "bench/kit/process.h"
#include "bench/kit/recovery.h"

typedef enum measure {
    MEASURE_SCORE,
    MEASURE_GAIN,
    MEASURE_EDGES,
    MEASURE_SEARCH_SECONDS,
    MEASURE_WALL_SECONDS,
    MEASURE_STEPS,
    MEASURE_STEPS_PER_SECOND,
    MEASURE_MEGABYTES,
    MEASURE_PRECISION,
    MEASURE_RECALL,
    MEASURE_F1,
    MEASURE_AVERAGE_PRECISION,
    MEASURE_FALSE_ABOVE_99,
    MEASURE_HELD_OUT,
    MEASURE_COUNT
} measure;

/* As keys of a child's answer, and as headings in CSV. */
extern const char *const measure_names[MEASURE_COUNT];

typedef enum outcome {
    OUTCOME_NOT_RUN,
    OUTCOME_DONE,
    OUTCOME_REFUSED, /* not for data of this size or kind */
    OUTCOME_TIMED_OUT,
    OUTCOME_FAILED
} outcome;

typedef struct trace_point {
    double seconds, score;
} trace_point;

/* Of the pairs whose probabilities fall in one tenth of the range. */
typedef struct calibration_bin {
    double pairs, probability, true_edges; /* each is a sum */
} calibration_bin;

typedef struct run {
    outcome outcome;
    const char *remark;             /* why there is no graph or no score; else NULL */
    double measures[MEASURE_COUNT]; /* NaN where unknown */
    bool proven;
    trace_point *trace; /* the best score so far; with a score, it ends at the final one */
    size_t trace_count;
    calibration_bin calibration[CALIBRATION_BINS];
} run;

/* chd_learn with the data set's options and then these. */
run run_search(const dataset *set, words options);

typedef chd_status graph_job(chd_context *, const chd_data *, chd_result **);

/* The same for chd_learn or chd_sample, but the graph is then assessed as an outside command's is:
 * under the data set's own score, and on any rows held out. */
run run_assessed(graph_job *find, const dataset *set, words options);

/* Quits if the library takes the options for bad usage, which it finds by a very short search. */
void check_search(graph_job *find, const dataset *set, words options, const char *subject);

/* Assesses the edge file of an outside command that searched for `seconds` and ended so. A graph
 * that breaks the constraints among `options` has no score. */
run run_from_edges(const dataset *set, words options, const char *path, ending end, double seconds);

run run_without_graph(outcome why, const char *remark);

/* When the score first reached `score`; infinite if it never did. */
double run_seconds_to(const run *done, double score);

/* The best score by that time; −∞ if there was none yet. */
double run_score_at(const run *done, double seconds);

#endif
