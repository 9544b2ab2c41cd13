/* Message passing in one graph, for model/ alone.
 *
 * Each family with a missing value is a bucket, whose scope is its missing values. A bucket's
 * parents are complete, so their missing values all lie in the bucket of the latest of them: the
 * buckets form a junction tree. Collecting runs against the order, and so integrates continuous
 * variables out before the discrete ones they depend on. It leaves each missing value's
 * distribution given its parents and all the evidence, from which one pass along the order gives
 * the margins or a draw. */
#ifndef CHD_MODEL_MESSAGES_H
#define CHD_MODEL_MESSAGES_H

#include "model/family.h"
#include "model/inference.h"

/* For each cell of the discrete scope, a number and a vector over the continuous scope; and one
 * matrix for all cells, since the model is homogeneous. */
typedef struct chd_potential {
    double *scalars, *vectors, *matrix;
} chd_potential;

typedef struct chd_bucket {
    const chd_family *family;
    uint16_t
        *scope; /* discrete missing values, then continuous; the bucket's own variable is last */
    int discrete, continuous; /* how many of each */
    size_t cells;
    int receiver; /* the latest parent that is a missing value, or -1 */

    chd_potential
        canonical; /* g(q) + h(q)·z − zᵀKz/2; of a discrete missing value, at last, P(x | q) */
    double *message;       /* g, by cell of the parents */
    chd_potential moments; /* P(q), E[z | q], and the covariance over all cells */
} chd_bucket;

struct chd_inference {
    const chd_predictive *predictive;
    chd_limits *limits; /* or NULL */

    /* The row in hand, by variable. One that is missing has z = 0, and any code. */
    bool *is_missing;
    int *codes;
    double *z;
    int missing_cells;
    double jacobian; /* what standardising the observed values takes from the log density */
    double *terms;   /* by family: its log density, or NaN if it has a missing value */

    /* The graph in hand. */
    chd_bucket *buckets; /* by variable */
    bool *is_needed;     /* by variable: a missing value that is wanted, or has a needed or observed
                            child */
    uint16_t *active;    /* the variables whose buckets are in use, against the order */
    int active_count;
    uint16_t *scopes;
    double *numbers; /* grows; holds the buckets' potentials */
    size_t number_room;
    uint32_t *map; /* grows; see chd_bucket_overlap */
    size_t map_room;
    int *places; /* scratch, by variable */

    chd_posterior posterior;
    double *probabilities; /* what the posterior's point into */
    double *covariance;    /* grows; scratch */
    size_t covariance_room;
};

/* Makes `*numbers` hold at least `count`. What it held is lost. */
chd_status chd_make_room(chd_limits *limits, double **numbers, size_t *room, size_t count);

/* Gives the log density of the row in hand under one graph, less the Jacobian. With `wants_missing`
 * it also readies the missing values in `wanted` (NULL: all) for chd_distribute. */
chd_status chd_collect(chd_inference *inference, int graph, bool wants_missing, const bool *wanted,
                       double *log_density);

/* How a bucket's parents lie in its receiver. It holds until the next is made. */
typedef struct chd_bucket_overlap {
    const uint32_t *cells; /* for each of the receiver's, that of the parents */
    const uint16_t *scope; /* the continuous parents */
    const int *places;     /* by variable: among the receiver's continuous ones */
    size_t shared;         /* how many those parents are */
} chd_bucket_overlap;

chd_bucket_overlap chd_overlap_with_receiver(chd_inference *inference, const chd_bucket *bucket);

/* Of continuous parent i. */
static inline size_t chd_place_in_receiver(const chd_bucket_overlap *overlap, size_t i) {
    return (size_t)overlap->places[overlap->scope[i]];
}

/* Each follows a chd_collect that found the row possible. The first sets the moments of the needed
 * missing values' buckets. The second leaves a draw of every missing value in `codes` and `z`. */
chd_status chd_distribute(chd_inference *inference);
void chd_draw(chd_inference *inference, int graph, chd_random *random);

/* Sets the covariance of the needed continuous missing values, with `places` as their indices in it
 * and `size` as its side, or else makes `size` 0 if a discrete missing value bears on them. */
chd_status chd_covary(chd_inference *inference, size_t *size);

/* Counts the work of passing a message between a bucket and its receiver. */
static inline chd_status chd_count_bucket(const chd_inference *inference,
                                          const chd_bucket *bucket) {
    size_t k = (size_t)bucket->continuous;
    size_t cells = bucket->receiver < 0 ? 0 : inference->buckets[bucket->receiver].cells;
    return chd_count_work(inference->limits, (bucket->cells + cells + k) * (k + 1));
}

/* How many of a bucket's discrete and continuous variables are parents. */
static inline int chd_discrete_parents(const chd_inference *inference, const chd_bucket *bucket) {
    int v = bucket->family->variable;
    return bucket->discrete - (inference->is_missing[v] && inference->predictive->levels[v] > 0);
}

static inline int chd_continuous_parents(const chd_inference *inference, const chd_bucket *bucket) {
    int v = bucket->family->variable;
    return bucket->continuous - (inference->is_missing[v] && inference->predictive->levels[v] == 0);
}

#endif
