/* Completions: chordal graphs that hold some given edges, and obey some rules. */
#ifndef CHD_GRAPH_COMPLETION_H
#define CHD_GRAPH_COMPLETION_H

#include "graph/edges.h"

/* Everything is borrowed. */
typedef struct chd_completion_rules {
    int vertices;
    const chd_edges *forbidden; /* sorted */
    const bool *is_discrete;    /* no chordless path may join two of these through the others */
    /* Whether an ascending set may be complete. It must admit every part of a set that it admits.
     */
    bool (*admits)(void *user, const uint16_t *set, int size);
    void *user;
} chd_completion_rules;

typedef enum chd_verdict {
    CHD_COMPLETED,
    CHD_IMPOSSIBLE, /* every way was tried */
    CHD_NONE_FOUND  /* the effort ran out first */
} chd_verdict;

/* Owns its arrays. */
typedef struct chd_completion {
    chd_verdict verdict;
    chd_edges edges; /* if completed: the given edges and their chords, sorted */
    uint16_t *knot;  /* otherwise: the vertices, ascending, among which it failed */
    int knot_size;
} chd_completion;

/* Looks for a completion with few chords. Whether there is any is NP-complete, so it gives up at a
 * dead end once a knot has taken more than `effort` looks at a vertex. A vertex counts as needing
 * bias[v] more chords than it does, so different biases give different completions. */
chd_status chd_complete(const chd_completion_rules *rules, const chd_edges *edges,
                        const double *bias, long effort, chd_completion *completion);
void chd_completion_clear(chd_completion *completion);

/* Takes chords out of a sorted completion of the sorted `edges` until each one left is needed. */
chd_status chd_drop_spare_chords(const chd_completion_rules *rules, const chd_edges *edges,
                                 chd_edges *completed);

#endif
