/* How every job on a model begins. */
#ifndef CHD_ENGINE_PREDICT_PREDICTOR_H
#define CHD_ENGINE_PREDICT_PREDICTOR_H

#include "engine/result.h"
#include "model/predictor.h"

/* Sets the predictor up as the options say. The caller clears it, also on failure. */
chd_status chd_open_predictor(chd_context *context, const chd_model *model, const char *stage,
                              chd_predictor *predictor);

/* A new report that describes the model, and has its variables as chd_variables. */
chd_report *chd_begin_model_report(const chd_context *context, const chd_model *model);

#endif
