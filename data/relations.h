/* The search for variables that others determine exactly. */
#ifndef CHD_DATA_RELATIONS_H
#define CHD_DATA_RELATIONS_H

#include "base/random.h"
#include "data/prepare.h"

/* A relation is exact if it leaves no more of a variable's variance than rounding would. That
 * proportion is taken to be within these bounds; the upper keeps ratings, which are all rounding,
 * out.
 */
#define CHD_EXACT_PROPORTION 1e-8
#define CHD_ROUNDED_PROPORTION 1e-4

/* What stands in for the rows of a streamed variable. */
typedef struct chd_row_summary {
    double scale;      /* see chd_refine_scale */
    double key, check; /* its centred products with the two vectors of chd_noise */
} chd_row_summary;

/* The least power of ten from `scale` on that makes the value whole. */
static inline double chd_refine_scale(double scale, double value) {
    while (fabs(value * scale - rint(value * scale)) > 1e-14 * fabs(value * scale) &&
           scale < 1e200) {
        scale *= 10;
    }
    return scale;
}

/* The entries for this row of two fixed vectors, uniform on [−1, 1). */
static inline void chd_noise(size_t row, double entries[static 2]) {
    uint64_t word = chd_scramble(row);
    entries[0] = (int32_t)(uint32_t)word * 0x1p-31;
    entries[1] = (int32_t)(uint32_t)(word >> 32) * 0x1p-31;
}

/* Owns its arrays, which have one item per variable. */
typedef struct chd_relations {
    chd_preparation *work;
    chd_reporter *reporter;
    const chd_data *data;             /* the work's, or a view of its complete rows */
    bool is_repeated;                 /* after ranking, and so only for copies */
    const chd_row_summary *summaries; /* borrowed; NULL unless the data were streamed */
    double *means, *norms; /* of continuous variables; a norm is that of the centred column */
    double *tolerances;    /* the proportion of each one's variance that rounding may leave */
    bool *is_explained;    /* by a relation already found, so it takes part in no more */
    size_t max_observed;   /* unless 0, a column with more values than this is not derived */
    const struct chd_column_profile *mean; /* unless NULL, the only column that may be derived */
    size_t found, untold_left_out;
    chd_status status;          /* a failure if a relation calls for a stop */
    double last_rounding;       /* what the last relation asks of the next field, if it stays */
    double rounding_proportion; /* as in chd_data */
} chd_relations;

/* Clear the relations even if this fails. */
chd_status chd_relations_init(chd_relations *relations, int count);
void chd_relations_clear(chd_relations *relations);

/* Calls chd_add_relation for each. */
chd_status chd_find_relations(chd_relations *relations);

/* For data without rows: an entry of a matrix as it was given, or else a centred sum of products.
 */
static inline double chd_held_product(const chd_data *data, int u, int v) {
    double covariance = data->covariance[(size_t)u * data->count + v];
    return data->layout == CHD_LAYOUT_STREAMED ? covariance * (data->n - 1) : covariance;
}

/* Acts on a relation among `count` variables, which it sorts. `derived` is the one that most
 * likely came from the others. It marks one of them as explained. */
void chd_add_relation(chd_relations *relations, int *variables, size_t count, int derived);

/* Records that the relation about to be added leaves this proportion of the variable's variance. */
void chd_record_residual(chd_relations *relations, int variable, double proportion);

/* Copies anywhere among the variables, and if `with_sums` also sums of two. O(rows × variables),
 * beside a bounded search for sums. */
chd_status chd_find_copies(chd_relations *relations, bool with_sums);

#endif
