/* Tables of invented numbers, changed cell by cell and then learned from as files. */
#ifndef CHD_TESTS_SUPPORT_INVENTED_H
#define CHD_TESTS_SUPPORT_INVENTED_H

#include "base/random.h"
#include "tests/support/job.h"
#include "tests/support/reading.h"
#include "tests/support/small_problem.h"

enum {
    INVENTED_ROWS = 6000,
    INVENTED_COLUMNS = 40
};

/* Its columns are named x0, x1 and so on. */
typedef struct invented {
    int rows, count;
    chd_random random;
    bool is_words[INVENTED_COLUMNS]; /* such a column's 3 is written as the label g3 */
    double x[INVENTED_COLUMNS][INVENTED_ROWS];
} invented;

/* Standard normal columns, each with that correlation to the one before. It lasts until the next
 * call. */
invented *invent_chain(int rows, int count, double correlation, uint64_t seed);

/* Row i is on line i + 2, and NaN is missing. */
const char *invented_file(const invented *table);

/* Reading it must stop. Returns what was said. */
const char *stop_for(const invented *table, const char *options);

/* Learns the file's graph, and returns how many edges it has. `options` are those of a job. */
int learn_invented(job *j, const invented *table, const char *options);

/* How many of the last graph's edges join neighbours among the first `count` columns. */
int chain_edges(const job *j, int count);

#endif
