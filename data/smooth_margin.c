/* The margin that a saved model holds. Normal scores list every training value, and the extreme
 * ones identify people. So runs of neighbouring values are pooled, and each run becomes one point.
 */
#include <stdlib.h>

#include "data/transform.h"

enum {
    MIN_RUN_ROWS = 5,
    MAX_HALVINGS = 4,
    MAX_RUNS = 64 /* of equal width in the scores, which is far finer than their sampling error */
};

/* The mean of a run, less a row at each end of it, so that one wild value has little pull.
 * `weight` is that of the whole run. */
static void add_point(const chd_transform *exact, size_t first, size_t end, double weight,
                      chd_transform *smooth) {
    double value = 0, score = 0, total = 0;
    for (size_t k = first; k < end; k++) {
        bool is_outer = end - first > 2 && weight >= MIN_RUN_ROWS && (k == first || k + 1 == end);
        double kept = is_outer ? fmax(exact->weights[k] - 1, 0) : exact->weights[k];
        value += kept * (exact->values[k] - exact->values[first]);
        score += kept * (exact->scores[k] - exact->scores[first]);
        total += kept;
    }
    smooth->values[smooth->count] = exact->values[first] + value / total;
    smooth->scores[smooth->count++] = exact->scores[first] + score / total;
}

/* With too few rows for two runs, the margin is the straight line through the means. */
static void draw_line(const chd_transform *exact, double total, chd_transform *smooth) {
    const double *from[] = {exact->values, exact->scores};
    double *to[] = {smooth->values, smooth->scores};
    for (int side = 0; side < 2; side++) {
        double mean = 0, deviation = 0;
        for (size_t k = 0; k < exact->count; k++) {
            mean += exact->weights[k] * from[side][k] / total;
        }
        for (size_t k = 0; k < exact->count; k++) {
            deviation += exact->weights[k] * fabs(from[side][k] - mean) / total;
        }
        to[side][0] = mean - deviation;
        to[side][1] = mean + deviation;
    }
    smooth->count = 2;
}

/* Carries the outermost segment on towards the extreme score, so that the tails keep their spread.
 * It stays within the range of the values, and halving hides where that ends. */
static void extend(chd_transform *smooth, size_t end, size_t inner, double value, double score) {
    double slope = (smooth->values[end] - smooth->values[inner]) /
                   (smooth->scores[end] - smooth->scores[inner]);
    double reach = slope * (score - smooth->scores[end]), room = fabs(value - smooth->values[end]);
    for (int halvings = 0; fabs(reach) >= room && reach != 0; halvings++) {
        reach = halvings < MAX_HALVINGS ? reach / 2 : 0;
    }
    if (reach != 0 && isfinite(reach)) {
        size_t moved = end == 0 ? smooth->count : 0, at = end == 0 ? 0 : smooth->count;
        value = smooth->values[end] + reach;
        memmove(smooth->values + 1, smooth->values, moved * sizeof *smooth->values);
        memmove(smooth->scores + 1, smooth->scores, moved * sizeof *smooth->scores);
        smooth->values[at] = value;
        smooth->scores[at] = score;
        smooth->count++;
    }
}

chd_status chd_smooth_scores(const chd_transform *exact, chd_transform *smooth) {
    size_t count = exact->count, room = count + 4;
    *smooth = (chd_transform){.values = calloc(room, sizeof(double)),
                              .scores = calloc(room, sizeof(double))};
    if (!smooth->values || !smooth->scores) {
        return CHD_ERROR_MEMORY;
    }
    double total = 0, width = (exact->scores[count - 1] - exact->scores[0]) / MAX_RUNS;
    for (size_t k = 0; k < count; k++) {
        total += exact->weights[k];
    }
    double rest = total, weight = 0;
    for (size_t k = 0, first = 0; k < count; k++) {
        weight += exact->weights[k];
        rest -= exact->weights[k];
        bool is_full = k + 1 < count && weight >= MIN_RUN_ROWS && rest >= MIN_RUN_ROWS &&
                       exact->scores[k + 1] - exact->scores[first] >= width;
        if (is_full || k + 1 == count) {
            add_point(exact, first, k + 1, weight, smooth);
            first = k + 1;
            weight = 0;
        }
    }
    if (smooth->count < 2) {
        draw_line(exact, total, smooth);
    }
    extend(smooth, 0, 1, exact->values[0], exact->scores[0]);
    extend(smooth, smooth->count - 1, smooth->count - 2, exact->values[count - 1],
           exact->scores[count - 1]);
    return CHD_OK;
}
