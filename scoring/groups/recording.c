#include "scoring/groups/recording.h"

#include <math.h>
#include <stdlib.h>

#include "base/order.h"

/* How many times a heap outweighs its two neighbours together. The mode of a rounded normal does so
 * only once the step is nearly three standard deviations. From experiment: lower values here and
 * below blur more ties, which prevents false groups and hides narrow true ones. */
static const double heap_ratio = 5;

/* With fewer observations at its ends, a wide spacing may be an accident of a cloud's thin tail. */
static const double min_beside_step = 6;

static const double min_repetition = 1.25; /* observations to a value */
static const double steps_between_clouds = 15;

enum {
    MIN_TO_SHOW_GRID = 8 /* distinct values */
};

static void merge_ties(chd_recording *recording, int count) {
    chd_recorded_value *values = recording->values;
    qsort(values, count, sizeof *values, chd_compare_numbers);
    size_t last = 0;
    for (int i = 1; i < count; i++) {
        if (values[i].value == values[last].value) {
            values[last].weight += values[i].weight;
        } else {
            values[++last] = values[i];
        }
    }
    recording->count = last + 1;
}

static chd_status find_step(chd_recording *recording) {
    size_t count = recording->count - 1;
    double *spacings = calloc(count + 1, sizeof *spacings);
    if (!spacings) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        spacings[i] = recording->values[i + 1].value - recording->values[i].value;
    }
    qsort(spacings, count, sizeof *spacings, chd_compare_numbers);
    recording->step = spacings[count ? (count - 1) / 2 : 0];
    free(spacings);
    return CHD_OK;
}

/* The variance of the observations nearest to a heap, twice as many as it holds itself. */
static double variance_around(const chd_recording *recording, size_t heap) {
    const chd_recorded_value *values = recording->values;
    double centre = values[heap].value, weight = 0, sum = 0, squares = 0;
    size_t below = heap, above = heap + 1;
    while (weight < 2 * values[heap].weight && (below > 0 || above < recording->count)) {
        double down = below > 0 ? centre - values[below - 1].value : INFINITY;
        double up = above < recording->count ? values[above].value - centre : INFINITY;
        const chd_recorded_value *next = &values[down < up ? --below : above++];
        double offset = next->value - centre;
        weight += next->weight;
        sum += next->weight * offset;
        squares += next->weight * offset * offset;
    }
    return squares / weight - (sum / weight) * (sum / weight);
}

/* Between value i and the next; 0 beyond either end. */
static double spacing_after(const chd_recording *recording, ptrdiff_t i) {
    return i >= 0 && (size_t)i + 1 < recording->count
               ? recording->values[i + 1].value - recording->values[i].value
               : 0;
}

/* A spacing wider than both of its neighbours parts two clouds, and is no step of the recording. */
static double step_after(const chd_recording *recording, ptrdiff_t i) {
    double spacing = spacing_after(recording, i);
    if (spacing == 0) {
        return 0;
    }
    double below = recording->values[i].weight, above = recording->values[i + 1].weight;
    bool joins_ties = below >= 2 && above >= 2 && below + above >= min_beside_step;
    return joins_ties ? fmin(spacing,
                             fmax(spacing_after(recording, i - 1), spacing_after(recording, i + 1)))
                      : 0;
}

static double width_of(const chd_recording *recording, ptrdiff_t i) {
    return fmax(recording->step, fmax(step_after(recording, i - 1), step_after(recording, i)));
}

static bool are_alike(double a, double b, double ratio) {
    return fmax(a, b) < ratio * fmin(a, b);
}

/* On a grid most spacings are the step, or if it widens much like the next. Of random spacings a
 * sixth are.
 */
static bool is_off_grid(const chd_recording *recording) {
    size_t regular = 0;
    for (ptrdiff_t i = 0; (size_t)i + 1 < recording->count; i++) {
        double spacing = spacing_after(recording, i);
        regular += are_alike(spacing, recording->step, 1.01) ||
                   are_alike(spacing, spacing_after(recording, i + 1), 1.25);
    }
    return recording->count >= MIN_TO_SHOW_GRID && 2 * regular < recording->count - 1;
}

/* Values that repeat off any grid, such as a subject's age at each visit, are few draws that pass
 * for many, and their chance clumps for groups. Each is spread over enough steps to smooth those.
 */
static double width_of_repeats(const chd_recording *recording) {
    double repeats = 0, run = 0, longest = 0; /* of values that no wide spacing parts */
    for (ptrdiff_t i = 0; (size_t)i < recording->count; i++) {
        repeats += recording->values[i].weight / (double)recording->count;
        run =
            spacing_after(recording, i - 1) > steps_between_clouds * recording->step ? 1 : run + 1;
        longest = fmax(longest, run);
    }
    return repeats >= min_repetition && is_off_grid(recording)
               ? recording->step * fmin(longest, 2 * sqrt(longest * (repeats - 1)))
               : 0;
}

static void find_blurs(chd_recording *recording) {
    chd_recorded_value *values = recording->values;
    double min_width = width_of_repeats(recording);
    for (size_t i = 0, last = recording->count - 1; i <= last; i++) {
        /* At either end the one neighbour stands for both. */
        double neighbours = values[i ? i - 1 : 1].weight + values[i < last ? i + 1 : i - 1].weight;
        double width = fmax(min_width, width_of(recording, (ptrdiff_t)i));
        values[i].blur = width * width / 12;
        if (values[i].weight > heap_ratio * neighbours) {
            double variance = variance_around(recording, i);
            recording->has_heap |= variance > values[i].blur;
            values[i].blur = fmax(values[i].blur, variance);
        }
    }
}

chd_status chd_recording_of(const double *column, size_t stride, const double *weights, int count,
                            chd_recording *recording) {
    *recording = (chd_recording){.values = calloc(count, sizeof *recording->values)};
    if (!recording->values) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < count; i++) {
        recording->values[i] = (chd_recorded_value){column[i * stride], .weight = weights[i]};
    }
    merge_ties(recording, count);
    chd_status status = find_step(recording);
    if (!status) {
        find_blurs(recording);
    }
    return status;
}

size_t chd_recording_find(const chd_recording *recording, double value) {
    const chd_recorded_value *found =
        bsearch(&value, recording->values, recording->count, sizeof *found, chd_compare_numbers);
    return (size_t)(found - recording->values);
}
