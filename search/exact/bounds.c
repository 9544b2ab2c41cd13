#include "search/exact/bounds.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = CHD_SUBSETS_MAX_VARIABLES
};

chd_status chd_bounds_init(chd_bounds *bounds, const chd_subsets *subsets) {
    size_t sets = (size_t)1 << subsets->variables;
    *bounds = (chd_bounds){subsets, malloc(sets * WIDTH * sizeof(float)),
                           malloc(sets * sizeof(double)), malloc(sets * sizeof(double))};
    return bounds->families && bounds->completions && bounds->within ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_bounds_clear(chd_bounds *bounds) {
    free(bounds->families);
    free(bounds->completions);
    free(bounds->within);
    *bounds = (chd_bounds){0};
}

static float *families_of(const chd_bounds *bounds, uint32_t set) {
    return bounds->families + (size_t)set * WIDTH;
}

static uint32_t outside(const chd_bounds *bounds, uint32_t set) {
    return ((1U << bounds->subsets->variables) - 1) ^ set;
}

static void raise_to(float *restrict row, const float *restrict other) {
    for (int v = 0; v < WIDTH; v++) {
        row[v] = row[v] > other[v] ? row[v] : other[v];
    }
}

void chd_bound_families(chd_bounds *bounds, uint32_t set) {
    const double *values = bounds->subsets->values;
    float *row = families_of(bounds, set);
    for (int v = 0; v < WIDTH; v++) {
        bool joins = outside(bounds, set) >> v & 1 && values[set | 1U << v] > -INFINITY;
        row[v] =
            joins ? nextafterf((float)(values[set | 1U << v] - values[set]), INFINITY) : -INFINITY;
    }
    for (uint32_t left = set; left; left &= left - 1) {
        raise_to(row, families_of(bounds, set ^ (left & -left)));
    }
}

void chd_bound_completion(chd_bounds *bounds, uint32_t set) {
    double best = outside(bounds, set) ? -INFINITY : 0;
    for (uint32_t left = outside(bounds, set); left; left &= left - 1) {
        double value = families_of(bounds, set)[__builtin_ctz(left)] +
                       bounds->completions[set | (left & -left)];
        best = value > best ? value : best;
    }
    bounds->completions[set] = best;
}

uint32_t chd_bound_sides(chd_bounds *bounds, uint32_t given, double min) {
    min -= bounds->subsets->values[given];
    if (!(bounds->completions[given] >= min)) {
        return 0;
    }
    uint32_t others = outside(bounds, given), count = 1U << __builtin_popcount(others);
    double *within = bounds->within;
    for (uint32_t rank = 0; rank < count; rank++) {
        within[rank] = rank ? -INFINITY : 0;
    }
    for (uint32_t rank = 0, rest = 0; rank < count; rank++, rest = (rest - others) & others) {
        double here = within[rank];
        if (here == -INFINITY || here + bounds->completions[given | rest] < min) {
            within[rank] = -INFINITY;
            continue;
        }
        const float *row = families_of(bounds, given | rest);
        uint32_t places = (count - 1) ^ rank;
        for (uint32_t left = others ^ rest; left; left &= left - 1, places &= places - 1) {
            double *next = &within[rank | (places & -places)];
            double value = here + row[__builtin_ctz(left)];
            *next = value > *next ? value : *next;
        }
    }
    return count;
}
