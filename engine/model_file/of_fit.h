/* The model of what `learn` or `score` found. */
#ifndef CHD_ENGINE_MODEL_FILE_OF_FIT_H
#define CHD_ENGINE_MODEL_FILE_OF_FIT_H

#include "engine/result.h"
#include "model/model.h"
#include "search/learn/fit.h"

/* chd_model_fit, with what the options add. The caller frees each model, also on failure. */
chd_status chd_model_of(chd_context *context, chd_model_source source, chd_model **model);

/* Each writes a model file; the last two are all that a result's output "model" has to call. */
void chd_render_model(chd_text *out, const chd_model *model);
chd_status chd_render_model_of(chd_context *context, chd_model_source source, chd_text *out);
chd_status chd_render_fit_model(chd_context *context, const chd_fit *fit, chd_text *out);

/* It averages the bootstrap's graphs equally if there are any, or else those of --top by their
 * weights. */
chd_status chd_model_of_fit(chd_context *context, const chd_fit *fit, chd_model **model);

#endif
