/* Fails each allocation of a call in turn. The call must say "out of memory", give no handle and
 * leave nothing behind, or else do without and give what it would have given. */
#ifndef CHD_TESTS_SUPPORT_SWEEP_H
#define CHD_TESTS_SUPPORT_SWEEP_H

#include <jansson.h>

#include "chordata.h"

typedef chd_status data_job(chd_context *, const chd_data *, chd_result **);

/* What the calls so far have made, and the arguments of the next. Owns its handles and `text`. */
typedef struct holdings {
    chd_context *context;
    chd_table *table;
    chd_data *data;
    chd_model *model;
    chd_result *result;
    char *text;
    const char *name, *value;
    data_job *job;
    int faults;
} holdings;

extern holdings held;

/* Frees what a call made, and describes it; NULL if it made nothing. The file is `held.value`. */
typedef json_t *taker(void);
taker take_text, take_file, take_table, take_data, take_model, take_result;

/* Ends with the call made, unhindered. */
void sweep(chd_status call(void), taker *take);

/* A teardown for cmocka, which fails if any sweep found a fault. */
int end_sweeps(void **state);

#endif
