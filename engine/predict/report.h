/* The results of `predict` and of a query are their JSON, and their summaries are read off it. */
#ifndef CHD_ENGINE_PREDICT_REPORT_H
#define CHD_ENGINE_PREDICT_REPORT_H

#include "engine/result.h"
#include "model/model.h"

/* Adds what describes the model to `json`, which it takes over; NULL means that memory ran out. */
chd_status chd_prediction_result(chd_context *context, const chd_model *model, json_t *json,
                                 chd_result **result);

#endif
