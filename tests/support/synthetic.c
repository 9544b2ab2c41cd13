#include "tests/support/synthetic.h"

#include "tests/support/testing.h"

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory);
    return memory;
}

static double draw_weight(chd_random *random, synthetic_weights weights) {
    int kind = chd_random_below(random, 20);
    if (kind == 0) {
        return 0;
    }
    if (weights == FRACTIONAL_WEIGHTS) {
        return 3 * chd_random_unit(random);
    }
    return 1 + chd_random_below(random, kind == 1 ? 20000 : 3);
}

static void draw_row(synthetic *sample, size_t row) {
    double shared = chd_random_unit(&sample->random);
    for (int v = 0; v < sample->count; v++) {
        double x = (shared + chd_random_unit(&sample->random)) / 2;
        if (sample->values[v]) {
            sample->values[v][row] = (v + 1) * x - v;
        } else {
            int levels = sample->variables[v].levels;
            sample->codes[v][row] = (uint16_t)(((int)(x * x * levels) + v) % levels);
        }
    }
}

synthetic *synthetic_new(int count, size_t rows, const int *levels, int period,
                         synthetic_weights weights) {
    synthetic *sample = zeros(1, sizeof *sample);
    *sample = (synthetic){count, rows, .random = chd_random_stream(rows, (uint64_t)count)};
    for (int v = 0; v < count; v++) {
        if (levels[v % period]) {
            sample->codes[v] = zeros(rows, sizeof(uint16_t));
        } else {
            sample->values[v] = zeros(rows, sizeof(double));
        }
        sample->variables[v] =
            (chd_variable){sample->values[v], sample->codes[v], levels[v % period]};
    }
    sample->weights = weights == NO_WEIGHTS ? NULL : zeros(rows, sizeof(double));
    for (size_t row = 0; row < rows; row++) {
        draw_row(sample, row);
        if (sample->weights) {
            sample->weights[row] = draw_weight(&sample->random, weights);
        }
    }
    return sample;
}

static void release_scorer(synthetic *sample) {
    chd_evaluator_free(sample->evaluator);
    chd_scorer_free(sample->scorer);
    chd_statistics_free(sample->statistics);
}

void synthetic_free(synthetic *sample) {
    release_scorer(sample);
    for (int v = 0; v < sample->count; v++) {
        free(sample->values[v]);
        free(sample->codes[v]);
    }
    free(sample->weights);
    free(sample);
}

chd_score_settings default_settings(const char *name) {
    return (chd_score_settings){.name = name, .cost = NAN, .ess = NAN, .edge_probability = NAN};
}

void synthetic_score_with(synthetic *sample, chd_score_settings settings) {
    release_scorer(sample);
    sample->settings = settings;
    require(chd_statistics_from_rows(sample->variables, sample->count, sample->rows,
                                     sample->weights, &sample->statistics) == CHD_OK);
    require(chd_scorer_new(sample->statistics, &settings, &sample->scorer) == CHD_OK);
    require(chd_evaluator_new(sample->scorer, sample->count, &sample->evaluator) == CHD_OK);
}

void synthetic_draw_set(synthetic *sample, int size, uint16_t *set) {
    for (int v = 0, found = 0; found < size; v++) {
        if (chd_random_below(&sample->random, sample->count - v) < size - found) {
            set[found++] = (uint16_t)v;
        }
    }
}
