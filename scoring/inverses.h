/* One thread's memory of the inverses of large Gaussian cliques. With P the inverse of a clique's
 * matrix M, r the correlations of another variable with the clique, and w = P r,
 *
 *     adding that variable    multiplies |M| by s = M_vv − rᵀw, and adds w wᵀ / s to P
 *     leaving out a set L     multiplies |M| by |P_LL|
 *
 * So a set near a clique costs O(k²) and not O(k³). An inverse is always made afresh from its
 * members, so no result depends on what is remembered. */
#ifndef CHD_SCORING_INVERSES_H
#define CHD_SCORING_INVERSES_H

#include "scoring/correlations.h"
#include "scoring/scorer.h"

enum {
    CHD_LARGEST_INVERSE = 64
};

typedef struct chd_inverse chd_inverse;

/* Owns its arrays. */
typedef struct chd_inverses {
    const chd_inverse **slots;
    double *arena;
    size_t slot_count, room, used;
    size_t variables;
    size_t limit; /* the part of the arena in use, kept small for the processor's cache */
    void (*multiply)(const double *matrix, size_t stride, int size, const double *x, double *out);
    void (*add_outer)(double *matrix, size_t stride, int size, const double *x, double scale);

    const chd_inverse *solved_with; /* the latest w, which a move often needs twice */
    int solved_for;
    double row[CHD_LARGEST_INVERSE], solution[CHD_LARGEST_INVERSE], residual, trace;
} chd_inverses;

/* Fills a zeroed struct, which is to be released even on failure. It takes at most about `bytes`.
 */
chd_status chd_inverses_init(chd_inverses *store, int variables, int largest_set, size_t bytes);
void chd_inverses_release(chd_inverses *store);

/* log|R + ridge · I| and Σ log spread of the nearby set. Returns false unless the least eigenvalue
 * of R is sure to exceed `min_eigenvalue`. A store serves one ridge. */
bool chd_update_determinant(chd_inverses *store, chd_correlations *correlations,
                            const chd_nearby_set *set, double ridge, double min_eigenvalue,
                            double *log_determinant, double *log_spreads);

#endif
