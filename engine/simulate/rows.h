/* The rows of a simulation. A result keeps none: they are drawn again, from the same random stream,
 * whenever they are wanted. */
#ifndef CHD_ENGINE_SIMULATE_ROWS_H
#define CHD_ENGINE_SIMULATE_ROWS_H

#include "engine/result.h"
#include "model/predictor.h"
#include "model/simulate/simulation.h"

/* The body of a result. Owns all but the model. */
typedef struct chd_drawing {
    uint64_t rows;
    chd_random stream;
    const chd_model *model; /* a saved one, with its predictive; or NULL */
    chd_predictive *predictive;
    chd_simulation simulation; /* otherwise */
} chd_drawing;

extern const chd_extras chd_drawing_extras;

/* Of a random model's column, counted from 0. */
#define CHD_SIMULATED_NAME(column) chd_text_add(CHD_FIXED_TEXT(16), "X%d", (column) + 1)

#endif
