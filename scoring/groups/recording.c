#include "scoring/groups/recording.h"

#include <math.h>
#include <stdlib.h>

/* How many times a heap outweighs its two neighbours together. The mode of a rounded normal does so
 * only once the step is nearly three standard deviations. */
static const double heap_ratio = 5;

/* Also orders a chd_recorded_value, by its first member. */
static int by_value(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void merge_ties(chd_recording *recording, int count) {
    chd_recorded_value *values = recording->values;
    qsort(values, count, sizeof *values, by_value);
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
    double *gaps = calloc(count + 1, sizeof *gaps);
    if (!gaps) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        gaps[i] = recording->values[i + 1].value - recording->values[i].value;
    }
    qsort(gaps, count, sizeof *gaps, by_value);
    recording->step = gaps[count ? (count - 1) / 2 : 0];
    free(gaps);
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

static void find_blurs(chd_recording *recording) {
    chd_recorded_value *values = recording->values;
    for (size_t i = 0, last = recording->count - 1; i <= last; i++) {
        /* At either end the one neighbour stands for both. */
        double neighbours = values[i ? i - 1 : 1].weight + values[i < last ? i + 1 : i - 1].weight;
        values[i].blur = recording->step * recording->step / 12;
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
        bsearch(&value, recording->values, recording->count, sizeof *found, by_value);
    return (size_t)(found - recording->values);
}
