/* The options of a search, as settings. */
#ifndef CHD_ENGINE_LEARN_PLAN_H
#define CHD_ENGINE_LEARN_PLAN_H

#include "engine/learn/setup.h"
#include "search/learn/settings.h"

/* Owns the settings' edges, and `values`, which their plan borrows. */
typedef struct chd_learn_options {
    chd_learn_settings settings;
    chd_setting_value *values;
} chd_learn_options;

/* The caller clears `options`, also on failure. */
chd_status chd_read_learn_options(chd_context *context, const chd_data *data,
                                  chd_learn_options *options);
void chd_learn_options_clear(chd_learn_options *options);

/* The seed, the budget, the threads and the callback. */
chd_run_settings chd_read_run_settings(const chd_context *context);

#endif
