/* The model of what `learn` or `score` found. */
#ifndef CHD_ENGINE_MODEL_FILE_OF_FIT_H
#define CHD_ENGINE_MODEL_FILE_OF_FIT_H

#include "engine/learn/fit.h"
#include "engine/result.h"
#include "model/model.h"

/* It averages the bootstrap's graphs equally if there are any, or else those of --top by their
 * shares. */
chd_status chd_model_of_fit(chd_context *context, const chd_fit *fit, chd_model **model);

/* The output "model" of a chd_fit. */
chd_writer chd_write_fit_model;

#endif
