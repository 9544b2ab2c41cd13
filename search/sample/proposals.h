/* Metropolis–Hastings on graphs: the kinds of proposal, each reversible by itself, and the test. */
#ifndef CHD_SEARCH_SAMPLE_PROPOSALS_H
#define CHD_SEARCH_SAMPLE_PROPOSALS_H

#include "search/sample/edits.h"

enum {
    CHD_PROPOSAL_KINDS = 7,
    CHD_PROPOSAL_CYCLE = 32
};

/* The distribution proportional to exp(coldness · score − price · edges). The target is {1, 0}. */
typedef struct chd_level {
    double coldness, price;
} chd_level;

typedef struct chd_proposal {
    chd_level level; /* set by the caller */
    double hastings; /* the chance of the draws that would undo it, over that of its own */
    chd_edit edit;
} chd_proposal;

/* Returns false if its draws name no edit, which counts as a rejection. */
typedef bool chd_proposer(chd_replica *replica, chd_proposal *proposal);

typedef struct chd_proposal_kind {
    const char *name;
    chd_proposer *propose;
    int frequency;     /* of each cycle */
    bool is_symmetric; /* its Hastings ratio is always 1 */
} chd_proposal_kind;

extern const chd_proposal_kind chd_proposal_kinds[CHD_PROPOSAL_KINDS];

/* Accepts and makes the edit, or does not, and says which. */
bool chd_decide(chd_replica *replica, const chd_proposal *proposal);

/* Makes that many proposals of all kinds, and returns how many were accepted. */
uint64_t chd_metropolis(chd_replica *replica, chd_level level, uint64_t steps);

#endif
