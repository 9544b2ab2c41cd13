/* The pairs that chains propose most often. They are learnt during burn-in and then fixed, so the
 * proposal of a flip is symmetric. */
#ifndef CHD_SEARCH_POSTERIOR_URN_H
#define CHD_SEARCH_POSTERIOR_URN_H

#include "base/random.h"
#include "search/sample/sample.h"
#include "search/space.h"

typedef struct chd_weighted_pair {
    chd_edge pair;
    float weight;
} chd_weighted_pair;

/* Owns its arrays. All zeros is an empty list. */
typedef struct chd_urn {
    chd_weighted_pair *items; /* sorted by pair */
    size_t count;
    chd_edge *places; /* each pair, about as often as its weight says */
    size_t size;
} chd_urn;

/* Halves the old weights, and adds the space's partners and the pairs that were lately seen. Those
 * that were in some draws but not in all weigh the most. */
chd_status chd_urn_revise(chd_urn *urn, const chd_space *space, const chd_pair_estimate *seen,
                          size_t count);
void chd_urn_archive(chd_urn *urn, chd_archive *archive);
void chd_urn_clear(chd_urn *urn);

/* The urn must not be empty. */
static inline chd_edge chd_urn_draw(const chd_urn *urn, chd_random *random) {
    return urn->places[chd_random_below(random, (int)urn->size)];
}

#endif
