/* Structural EM (Friedman 1997): the graph is chosen on data completed under the graph before. */
#ifndef CHD_ENGINE_LEARN_EM_H
#define CHD_ENGINE_LEARN_EM_H

#include "engine/learn/allowed.h"
#include "engine/learn/fit.h"
#include "engine/learn/plan.h"

/* chd_setup_init, but for data with gaps it makes an imputation, and poses the problem on that.
 * The caller frees the imputation after clearing the set-up, also on failure. */
chd_status chd_setup_with_missing(chd_context *context, const chd_data *data, chd_purpose purpose,
                                  chd_setup *setup, chd_imputation **imputation);

/* Alternates completing the data with short searches, from the first of `starts` or no edges. It
 * leaves the set-up on the last completion, and `starts` ready for a last search there. */
chd_status chd_run_em(chd_context *context, const chd_chosen_plan *chosen, chd_setup *setup,
                      chd_imputation *imputation, chd_completions *starts);

/* Completes the data under one graph, and renews the set-up. */
chd_status chd_complete_under(chd_context *context, const chd_edges *graph, chd_setup *setup,
                              chd_imputation *imputation);

/* Makes a fit to the completed data speak of the observed ones, and takes over the imputation. */
chd_status chd_adopt_imputation(chd_context *context, const chd_edges *graph, chd_fit *fit,
                                chd_imputation **imputation);

#endif
