/* The set function: a discrete fit, plus a continuous fit, less the cost of the parameters. */
#include "scoring/evaluator.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/sample.h"

/* Past this many cells, λ and the number of parameters would leave the range of a double. */
static const double max_cells = 1e200;

/* A set, divided by type. */
typedef struct parts {
    const uint16_t *numbers, *labels;
    int k, label_count;
    double cells;
} parts;

chd_status chd_evaluator_new(const chd_scorer *scorer, int largest_set, chd_evaluator **evaluator) {
    *evaluator = NULL;
    chd_evaluator *made = calloc(1, sizeof *made);
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    made->scorer = scorer;
    made->statistics = scorer->statistics;
    size_t room = (size_t)largest_set + 2;
    made->numbers = malloc(room * sizeof *made->numbers);
    made->labels = malloc(room * sizeof *made->labels);
    made->joined = malloc(room * sizeof *made->joined);
    made->singles = malloc(((size_t)made->statistics->count + 1) * sizeof *made->singles);
    made->with_hub = malloc(((size_t)made->statistics->count + 1) * sizeof *made->with_hub);
    made->hub = -1;
    chd_status status =
        made->with_hub && made->singles && made->numbers && made->labels && made->joined
            ? CHD_OK
            : CHD_ERROR_MEMORY;
    if (status == CHD_OK && made->statistics->kind != CHD_DISCRETE) {
        status = chd_continuous_init(&made->continuous, scorer, largest_set);
    }
    if (status == CHD_OK && made->statistics->kind != CHD_GAUSSIAN) {
        status = chd_discrete_init(&made->discrete, scorer);
    }
    if (status == CHD_OK && made->statistics->kind == CHD_MIXED) {
        status = chd_mean_store_init(&made->means, &made->discrete.partition, largest_set);
    }
    if (status != CHD_OK) {
        chd_evaluator_free(made);
        return status;
    }
    made->singles[0] = NAN;
    *evaluator = made;
    return CHD_OK;
}

void chd_evaluator_free(chd_evaluator *evaluator) {
    if (evaluator) {
        chd_continuous_release(&evaluator->continuous);
        chd_discrete_release(&evaluator->discrete);
        chd_mean_store_release(&evaluator->means);
        free(evaluator->singles);
        free(evaluator->with_hub);
        free(evaluator->numbers);
        free(evaluator->labels);
        free(evaluator->joined);
        free(evaluator);
    }
}

static inline parts divide(const chd_evaluator *evaluator, const uint16_t *set, int size) {
    if (evaluator->statistics->kind == CHD_GAUSSIAN) {
        return (parts){.numbers = set, .k = size, .cells = 1};
    }
    parts divided = {evaluator->numbers, evaluator->labels, .cells = 1};
    for (int i = 0; i < size; i++) {
        int levels = evaluator->statistics->variables[set[i]].levels;
        if (levels) {
            evaluator->labels[divided.label_count++] = set[i];
            divided.cells *= levels;
        } else {
            evaluator->numbers[divided.k++] = set[i];
        }
    }
    return divided;
}

/* K − 1 probabilities, k means for each cell past the first, and k(k + 1)/2 covariances. */
static double parameters(const parts *set) {
    return (set->k + 1) * (set->cells - 1 + set->k / 2.0);
}

/* No cells, unless the set has variables of both types. */
static inline chd_cell_means cell_means(chd_evaluator *evaluator, const parts *set) {
    if (!set->k || !set->label_count) {
        return (chd_cell_means){.k = set->k};
    }
    return chd_means_within(&evaluator->means, set->numbers, set->k, set->labels, set->label_count);
}

/* Continuous variables share the sample with their means: one for each occupied cell, or one for
 * each degree of freedom that a regression has taken. */
static inline bool within_limits(const chd_evaluator *evaluator, const parts *set,
                                 size_t occupied) {
    double n = evaluator->statistics->n;
    if (set->k == 0) {
        return !evaluator->scorer->formula->limits_cells || set->cells <= n;
    }
    double means =
        set->label_count ? (double)occupied : n - evaluator->statistics->degrees_of_freedom;
    double taken = set->k + (means > 1 ? means : 1);
    return taken <= 3 || taken <= n / 2;
}

static inline double fit(chd_evaluator *evaluator, const chd_formula *formula, const parts *set,
                         bool limited) {
    if (set->cells > max_cells) {
        return -INFINITY;
    }
    chd_cell_means cells = cell_means(evaluator, set);
    if (limited && !within_limits(evaluator, set, cells.occupied)) {
        return -INFINITY;
    }
    if (!set->label_count) {
        return set->k ? chd_gaussian_fit(&evaluator->continuous, formula, set->numbers, set->k) : 0;
    }
    if (!set->k) {
        return chd_discrete_fit(&evaluator->discrete, formula, set->labels, set->label_count,
                                set->cells);
    }
    double lambda = chd_prior_count(evaluator->scorer, set->cells);
    return chd_table_fit(&evaluator->discrete, formula, cells.counts, cells.occupied, set->cells) +
           chd_conditional_fit(&evaluator->continuous, formula, set->numbers, &cells, lambda);
}

double chd_set_score(chd_evaluator *evaluator, const uint16_t *set, int size) {
    const chd_scorer *scorer = evaluator->scorer;
    parts divided = divide(evaluator, set, size);
    double value = fit(evaluator, scorer->formula, &divided, scorer->limit_sets) -
                   scorer->cost * parameters(&divided);
    return isfinite(value) ? value : -INFINITY;
}

bool chd_scorer_updates(const chd_scorer *scorer) {
    return scorer->statistics->kind == CHD_GAUSSIAN && scorer->phi == 0;
}

chd_status chd_evaluator_keep_inverses(chd_evaluator *evaluator, int largest_set, size_t bytes) {
    return chd_inverses_init(&evaluator->continuous.inverses, evaluator->statistics->count,
                             largest_set, bytes);
}

double chd_nearby_score(chd_evaluator *evaluator, const chd_nearby_set *set, int size) {
    const parts counted = {.k = size, .cells = 1};
    if (evaluator->scorer->limit_sets && !within_limits(evaluator, &counted, 0)) {
        return NAN;
    }
    return chd_nearby_fit(&evaluator->continuous, set, size) -
           evaluator->scorer->cost * parameters(&counted);
}

bool chd_set_within_limits(chd_evaluator *evaluator, const uint16_t *set, int size) {
    parts divided = divide(evaluator, set, size);
    return within_limits(evaluator, &divided, cell_means(evaluator, &divided).occupied);
}

double chd_set_log_likelihood(chd_evaluator *evaluator, const uint16_t *set, int size) {
    parts divided = divide(evaluator, set, size);
    return fit(evaluator, &chd_likelihood_formula, &divided, false);
}

double chd_set_parameters(const chd_evaluator *evaluator, const uint16_t *set, int size) {
    parts divided = divide(evaluator, set, size);
    return parameters(&divided);
}

int chd_set_within_cells(chd_evaluator *evaluator, const uint16_t *set, int size, double *matrix) {
    parts divided = divide(evaluator, set, size);
    chd_cell_means cells = cell_means(evaluator, &divided);
    chd_within_cells(&evaluator->continuous, divided.numbers, &cells, matrix);
    return divided.k;
}
