#include "scoring/rounded.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/formula.h"
#include "scoring/sample.h"

enum {
    MIN_ROWS = 500 /* fewer are added about as fast as they are counted */
};

/* Of the weights' squares. The error of a gain g is then within about √(2g) / 7. */
static const double max_squared_error = 0.02;

/* Each row's error is carried to the next, so that equal weights are not all rounded one way.
 * Returns whether the errors are small. */
static bool round_each(const chd_statistics *statistics, double *weights) {
    double carried = 0, errors = 0, squares = 0;
    for (size_t row = 0; row < statistics->rows; row++) {
        double weight = statistics->weights[row];
        double parts = weight > 0 ? fmax(round(CHD_COUNT_PARTS * (weight + carried)), 0) : 0;
        weights[row] = parts / CHD_COUNT_PARTS;
        carried += weight - weights[row];
        errors += (weight - weights[row]) * (weight - weights[row]);
        squares += weight * weight;
    }
    return errors <= max_squared_error * squares;
}

chd_status chd_round_weights(const chd_scorer *scorer, chd_rounded *rounded) {
    const chd_statistics *statistics = scorer->statistics;
    *rounded = (chd_rounded){0};
    if (statistics->kind != CHD_DISCRETE || !statistics->weights || statistics->planes.words ||
        statistics->rows < MIN_ROWS || CHD_COUNT_PARTS * statistics->n >= INT32_MAX) {
        return CHD_OK;
    }
    rounded->weights = malloc(statistics->rows * sizeof *rounded->weights);
    if (!rounded->weights) {
        return CHD_ERROR_MEMORY;
    }
    if (!round_each(statistics, rounded->weights)) {
        return CHD_OK;
    }
    chd_status status =
        chd_statistics_from_rows(statistics->variables, statistics->count, statistics->rows,
                                 rounded->weights, &rounded->statistics);
    rounded->scorer = status ? NULL : malloc(sizeof *scorer);
    if (!rounded->scorer) {
        return status ? status : CHD_ERROR_MEMORY;
    }
    *rounded->scorer = *scorer;
    rounded->scorer->statistics = rounded->statistics;
    return CHD_OK;
}

void chd_rounded_clear(chd_rounded *rounded) {
    free(rounded->scorer);
    chd_statistics_free(rounded->statistics);
    free(rounded->weights);
    *rounded = (chd_rounded){0};
}
