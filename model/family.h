/* The inside of a predictive, for model/ alone: each variable's distribution given its
 * parents. Continuous variables are standardised, to z = (x − mean) / scale. */
#ifndef CHD_MODEL_FAMILY_H
#define CHD_MODEL_FAMILY_H

#include "model/predictive.h"

/* A number for each cell of some discrete variables. */
typedef struct chd_lookup {
    chd_margin cells; /* a dense lookup keeps only the variables */
    bool is_dense;
    double *values;  /* of every cell if it is dense, and otherwise of the occupied ones */
    double fallback; /* for the rest */
} chd_lookup;

typedef struct chd_family {
    int variable;
    uint16_t *members; /* the discrete parents, the continuous parents, and the variable */
    int parents, discrete_parents;

    /* Discrete: log P(x | q), by cell of the family; where that is NaN, by cell of the parents.
     * Continuous: `table` has the intercept for each cell of the discrete parents. */
    chd_lookup table, unseen;

    double *slopes;   /* on the continuous parents, and then −1 for the variable */
    double precision; /* of the residual */
    double constant;  /* of the log density */
    double *inverse;  /* under `evidence`: of the family's covariance, in its upper triangle */
} chd_family;

typedef enum chd_rule {
    CHD_HALF,
    CHD_MAP,
    CHD_EVU,
    CHD_EVJ,
    CHD_BDEU,
    CHD_EVIDENCE
} chd_rule;

/* Owns everything it points to, but for the model. */
struct chd_predictive {
    const chd_model *model;
    chd_rule rule;
    double ess;
    int *levels;                 /* of each variable */
    double *scales, *log_scales; /* 1 and 0 for a discrete variable */
    chd_family *families;        /* of all the graphs, each once */
    int family_count;
    int *family_of; /* [graph · variables + variable] */
};

/* Each fits a family whose members are set, from a clique that holds them. `prior` is the count
 * added to each cell. CHD_ERROR_DATA is for a singular covariance. */
chd_status chd_fit_table(const chd_predictive *predictive, const chd_margin *clique, double prior,
                         chd_family *family);
chd_status chd_fit_regression(const chd_predictive *predictive, const chd_margin *clique,
                              chd_family *family);

/* Fits a general graph's family of each variable; they start as all zeros. It fails as limits.h
 * says, or with CHD_ERROR_DATA if the likelihood has no maximum. */
chd_status chd_fit_general_families(const chd_predictive *predictive, const chd_model_graph *graph,
                                    chd_limits *limits, chd_family *families);

void chd_family_clear(chd_family *family);
double chd_family_bytes(const chd_predictive *predictive, const chd_family *family);

/* The log density of a continuous family under `evidence`. */
double chd_family_evidence(const chd_predictive *predictive, const chd_family *family,
                           const double *z);

/* The standardised covariance is that of the sample, with this added to its diagonal: Φ/n. */
static inline double chd_ridge(const chd_predictive *predictive) {
    return predictive->rule == CHD_MAP ? 0 : 1 / predictive->model->degrees_of_freedom;
}

static inline double chd_standard_product(const chd_predictive *predictive, int u, int v) {
    return chd_model_product(predictive->model, u, v) / predictive->scales[u] /
           predictive->scales[v] / predictive->model->n;
}

static inline double chd_look_up(const chd_lookup *lookup, const int *levels, const int *codes) {
    if (!lookup->is_dense) {
        ptrdiff_t cell = chd_margin_find(&lookup->cells, codes);
        return cell < 0 ? lookup->fallback : lookup->values[cell];
    }
    int index = 0;
    for (int j = 0; j < lookup->cells.discrete; j++) {
        int v = lookup->cells.variables[j];
        index = index * levels[v] + codes[v];
    }
    return lookup->values[index];
}

/* log P(x | q) of a discrete family, at the levels in `codes`. */
static inline double chd_family_log_probability(const chd_family *family, const int *levels,
                                                const int *codes) {
    double value = chd_look_up(&family->table, levels, codes);
    return value <= 0 ? value : chd_look_up(&family->unseen, levels, codes);
}

/* The sum of the slopes times the continuous parents. */
static inline double chd_family_trend(const chd_family *family, const double *z) {
    const uint16_t *parents = family->members + family->discrete_parents;
    double sum = 0;
    for (int j = 0; j < family->parents - family->discrete_parents; j++) {
        sum += family->slopes[j] * z[parents[j]];
    }
    return sum;
}

#endif
