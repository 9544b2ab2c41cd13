/* The set function: a discrete fit, plus a continuous fit, less the cost of the parameters. */
#include <math.h>
#include <stdlib.h>

#include "scoring/continuous.h"
#include "scoring/sample.h"

/* Past this many cells, λ and the number of parameters would leave the range of a double. */
static const double most_cells = 1e200;

struct chd_evaluator {
    const chd_scorer *scorer;
    const chd_statistics *statistics;
    chd_continuous continuous;
    chd_partition partition;
    uint16_t *numbers, *labels; /* a mixed set's continuous and discrete variables */
    uint16_t *joined;           /* the sets of a gain */
};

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
    chd_status status = made->numbers && made->labels && made->joined ? CHD_OK : CHD_ERROR_MEMORY;
    if (status == CHD_OK && made->statistics->kind != CHD_DISCRETE) {
        status = chd_continuous_init(&made->continuous, scorer, largest_set);
    }
    if (status == CHD_OK && made->statistics->kind != CHD_GAUSSIAN) {
        status = chd_partition_init(&made->partition, made->statistics);
    }
    if (status != CHD_OK) {
        chd_evaluator_free(made);
        return status;
    }
    *evaluator = made;
    return CHD_OK;
}

void chd_evaluator_free(chd_evaluator *evaluator) {
    if (evaluator) {
        chd_continuous_release(&evaluator->continuous);
        chd_partition_release(&evaluator->partition);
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

/* A mixed set must have been partitioned. */
static inline bool within_limits(const chd_evaluator *evaluator, const parts *set) {
    double n = evaluator->statistics->n;
    if (set->k == 0) {
        return !evaluator->scorer->formula->limits_cells || set->cells <= n;
    }
    double means =
        set->label_count ? evaluator->partition.occupied : n - evaluator->statistics->freedom;
    double taken = set->k + (means > 1 ? means : 1);
    return taken <= 3 || taken <= n / 2;
}

static double partition_fit(const chd_evaluator *evaluator, const chd_formula *formula,
                            double cells) {
    double lambda = chd_prior_count(evaluator->scorer, cells);
    chd_discrete_terms terms = formula->discrete(evaluator->statistics->n, cells, lambda);
    double sum = 0;
    for (size_t i = 0; i < evaluator->partition.occupied; i++) {
        sum += formula->cell(evaluator->partition.counts[i], lambda);
    }
    return terms.constant + terms.per_cell_sum * sum;
}

static inline double fit(chd_evaluator *evaluator, const chd_formula *formula, const parts *set,
                         bool limited) {
    if (set->cells > most_cells) {
        return -INFINITY;
    }
    if (set->label_count) {
        chd_partition_by(&evaluator->partition, set->labels, set->label_count);
    }
    if (limited && !within_limits(evaluator, set)) {
        return -INFINITY;
    }
    if (!set->label_count) {
        return set->k ? chd_gaussian_fit(&evaluator->continuous, formula, set->numbers, set->k) : 0;
    }
    double value = partition_fit(evaluator, formula, set->cells);
    if (set->k) {
        value += chd_conditional_fit(&evaluator->continuous, formula, set->numbers, set->k,
                                     &evaluator->partition,
                                     chd_prior_count(evaluator->scorer, set->cells));
    }
    return value;
}

double chd_set_score(chd_evaluator *evaluator, const uint16_t *set, int size) {
    const chd_scorer *scorer = evaluator->scorer;
    parts divided = divide(evaluator, set, size);
    double value = fit(evaluator, scorer->formula, &divided, scorer->limit_sets) -
                   scorer->cost * parameters(&divided);
    return isfinite(value) ? value : -INFINITY;
}

bool chd_set_within_limits(chd_evaluator *evaluator, const uint16_t *set, int size) {
    parts divided = divide(evaluator, set, size);
    if (divided.k && divided.label_count) {
        chd_partition_by(&evaluator->partition, divided.labels, divided.label_count);
    }
    return within_limits(evaluator, &divided);
}

double chd_set_log_likelihood(chd_evaluator *evaluator, const uint16_t *set, int size) {
    parts divided = divide(evaluator, set, size);
    return fit(evaluator, &chd_likelihood_formula, &divided, false);
}

double chd_set_parameters(const chd_evaluator *evaluator, const uint16_t *set, int size) {
    parts divided = divide(evaluator, set, size);
    return parameters(&divided);
}

static int insert(uint16_t *set, int size, int variable) {
    int place = size;
    for (; place > 0 && set[place - 1] > variable; place--) {
        set[place] = set[place - 1];
    }
    set[place] = (uint16_t)variable;
    return size + 1;
}

/* f of `given` with u and v, either of which may be −1 for none. */
static double score_with(chd_evaluator *evaluator, const uint16_t *given, int size, int u, int v) {
    for (int i = 0; i < size; i++) {
        evaluator->joined[i] = given[i];
    }
    size = u < 0 ? size : insert(evaluator->joined, size, u);
    size = v < 0 ? size : insert(evaluator->joined, size, v);
    return chd_set_score(evaluator, evaluator->joined, size);
}

double chd_gain(chd_evaluator *evaluator, int u, int v, const uint16_t *given, int size) {
    double whole = score_with(evaluator, given, size, u, v);
    if (isinf(whole)) {
        return -INFINITY;
    }
    double gain =
        (whole + chd_set_score(evaluator, given, size)) -
        (score_with(evaluator, given, size, u, -1) + score_with(evaluator, given, size, -1, v));
    return isfinite(gain) ? gain + evaluator->scorer->edge_prior : -INFINITY;
}

void chd_marginal_gains(chd_evaluator *evaluator, int u, double *gains) {
    const chd_scorer *scorer = evaluator->scorer;
    int count = evaluator->statistics->count;
    if (evaluator->statistics->kind == CHD_GAUSSIAN) {
        bool refused = scorer->limit_sets && !within_limits(evaluator, &(parts){.k = 2});
        chd_gaussian_pair_fits(&evaluator->continuous, u, gains);
        for (int v = u + 1; v < count; v++) {
            gains[v] = refused ? -INFINITY : gains[v] - scorer->cost + scorer->edge_prior;
        }
        return;
    }
    for (int v = u + 1; v < count; v++) {
        gains[v] = chd_gain(evaluator, u, v, NULL, 0);
    }
}
