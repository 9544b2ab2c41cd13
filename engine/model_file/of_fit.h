/* The model of what `learn` or `score` found. */
#ifndef CHD_ENGINE_MODEL_FILE_OF_FIT_H
#define CHD_ENGINE_MODEL_FILE_OF_FIT_H

#include "engine/result.h"
#include "model/model.h"
#include "search/learn/fit.h"

/* Each writes a model file. The last two fit the model, with what the options add. */
void chd_render_model(chd_text *out, const chd_model *model);
chd_status chd_render_model_of(chd_context *context, chd_model_source source, chd_text *out);

/* It averages the bootstrap's graphs equally if there are any, or else those of --top by their
 * weights. */
chd_status chd_render_fit_model(chd_context *context, const chd_fit *fit, chd_text *out);

#endif
