/* The options of the score and the constraints, as settings. */
#ifndef CHD_ENGINE_LEARN_SETUP_H
#define CHD_ENGINE_LEARN_SETUP_H

#include "engine/data/regression.h"
#include "engine/options.h"
#include "model/fit/setup.h"

/* For a search among graphs, or else for a stated one. The caller clears `settings`, also on
 * failure; they borrow from the context. */
chd_status chd_read_setup_settings(chd_context *context, const chd_data *data, bool is_for_search,
                                   chd_setup_settings *settings);
void chd_setup_settings_clear(chd_setup_settings *settings);

/* Fails unless a score suits the data, and takes the options given for it. */
chd_status chd_check_score_applies(chd_context *context, const chd_data *data,
                                   const chd_score_traits *score);

/* For a job that needs complete rows: if values are missing, fills `complete` as chd_complete_rows
 * does, and points `data` at it. It refuses a stated --missing em. */
chd_status chd_take_complete_rows(chd_context *context, const char *job, const chd_data **data,
                                  chd_data *complete);

#endif
