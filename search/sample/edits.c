#include "search/sample/edits.h"

#include <math.h>

/* A set of vertices in no order, with room for a few more than a clique. */
typedef struct group {
    chd_key key;
    int size;
    uint16_t members[CHD_CLIQUE_CAPACITY + 4];
} group;

static inline void enlist(const chd_chain *chain, group *set, int v) {
    set->key = chd_chain_toggle(chain, set->key, v);
    set->members[set->size++] = (uint16_t)v;
}

/* The vertices in both rows; false if they are more than any clique holds. */
static inline bool gather(const chd_replica *replica, const uint64_t *row, const uint64_t *other,
                          group *set) {
    chd_key key = {{0}};
    int size = 0;
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        for (uint64_t word = row[w] & other[w]; word; word &= word - 1) {
            if (size == CHD_CLIQUE_CAPACITY) {
                return false;
            }
            int v = (int)(64 * w) + chd_mask_first(word);
            key = chd_chain_toggle(replica->chain, key, v);
            set->members[size++] = (uint16_t)v;
        }
    }
    set->key = key;
    set->size = size;
    return true;
}

/* f of the first `size` members, whose key is given. */
static inline double score_of(chd_chain *chain, const group *set, chd_key key, int size) {
    return chd_chain_lookup(chain, key, size, (chd_subset){NULL, 0, set->members, size});
}

/* f(set + u + v) − f(set + u) */
static inline double score_given(chd_chain *chain, group *set, int u, int v) {
    set->members[set->size] = (uint16_t)u;
    set->members[set->size + 1] = (uint16_t)v;
    chd_key key = chd_chain_toggle(chain, set->key, u);
    return score_of(chain, set, chd_chain_toggle(chain, key, v), set->size + 2) -
           score_of(chain, set, key, set->size + 1);
}

/* gain(u, v | set), less the prior. */
static inline double pair_gain(chd_chain *chain, group *set, int u, int v) {
    double given_u = score_given(chain, set, u, v);
    set->members[set->size] = (uint16_t)v;
    return given_u - score_of(chain, set, chd_chain_toggle(chain, set->key, v), set->size + 1) +
           score_of(chain, set, set->key, set->size);
}

static inline chd_edge pair_of(int u, int v) {
    return (chd_edge){(uint16_t)u, (uint16_t)v};
}

/* Counts, up to two, the pairs among the common neighbours of a and b that are not joined, and
 * leaves the first in `missing`. */
static inline int count_missing(const chd_replica *replica, int a, int b, chd_edge *missing) {
    const uint64_t *of_a = chd_replica_row(replica, a), *of_b = chd_replica_row(replica, b);
    int count = 0;
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        for (uint64_t word = of_a[w] & of_b[w]; word;) {
            int u = (int)(64 * w) + chd_mask_first(word);
            const uint64_t *of_u = chd_replica_row(replica, u);
            word &= word - 1;
            for (size_t x = w; x < replica->adjacent.row_words; x++) {
                uint64_t apart = (x == w ? word : of_a[x] & of_b[x]) & ~of_u[x];
                if (apart && (count++ || apart & (apart - 1))) {
                    return 2;
                }
                if (apart) {
                    *missing = pair_of(u, (int)(64 * x) + chd_mask_first(apart));
                }
            }
        }
    }
    return count;
}

static inline void toggle_bit(uint64_t *row, int v) {
    row[(unsigned)v / 64] ^= (uint64_t)1 << (v & 63);
}

/* Lists, breadth first, what can be reached from u through the vertices in the scratch row, and
 * takes it out of that row. Returns how many there are, or 0 if they are more than a branch. */
static inline int explore(chd_replica *replica, int u, int *reached) {
    uint64_t *unseen = replica->scratch;
    toggle_bit(unseen, u);
    int size = 0;
    reached[size++] = u;
    for (int head = 0; head < size; head++) {
        const uint64_t *row = chd_replica_row(replica, reached[head]);
        for (size_t w = 0; w < replica->adjacent.row_words; w++) {
            for (uint64_t word = row[w] & unseen[w]; word; word &= word - 1) {
                if (size == CHD_LARGEST_BRANCH) {
                    return 0;
                }
                reached[size++] = (int)(64 * w) + chd_mask_first(word);
            }
            unseen[w] &= ~row[w];
        }
    }
    return size;
}

/* Whether a path from u to v avoids their common neighbours, so that u–v cannot be added. A
 * shortest one keeps to vertices joined to all of those, which are few. False may also mean too
 * many. */
static bool is_bypassed(chd_replica *replica, int u, int v, const group *common) {
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        uint64_t word = ~(uint64_t)0;
        for (int i = 0; i < common->size; i++) {
            word &= chd_replica_row(replica, common->members[i])[w];
        }
        replica->scratch[w] = word;
    }
    int reached[CHD_LARGEST_BRANCH];
    explore(replica, u, reached);
    return !(replica->scratch[(unsigned)v / 64] >> (v & 63) & 1);
}

bool chd_edit_flip(chd_replica *replica, int u, int v, chd_edit *edit) {
    chd_chain *chain = replica->chain;
    bool is_edge = chd_replica_joins(replica, u, v);
    chd_edge missing;
    group common;
    if (u == v || (is_edge && count_missing(replica, u, v, &missing)) ||
        !gather(replica, chd_replica_row(replica, u), chd_replica_row(replica, v), &common) ||
        common.size + 2 > chain->space->largest_clique ||
        (!is_edge && common.size > 1 && is_bypassed(replica, u, v, &common))) {
        return false;
    }
    edit->legality = is_edge ? CHD_KEEPS_CHORDAL : CHD_IF_ADDABLE;
    edit->edge_change = is_edge ? -1 : 1;
    edit->gain = edit->edge_change * (pair_gain(chain, &common, u, v) + chain->space->edge_prior);
    edit->count = 1;
    edit->flips[0] = pair_of(u, v);
    return true;
}

/* With R the other common neighbours, the cliques R+a+b+u and R+a+b+v become R+u+v+a and R+u+v+b.
 */
bool chd_edit_turn(chd_replica *replica, int a, int b, chd_edit *edit) {
    chd_chain *chain = replica->chain;
    chd_edge missing = {0};
    group common, rest;
    if (count_missing(replica, a, b, &missing) != 1 ||
        !gather(replica, chd_replica_row(replica, a), chd_replica_row(replica, b), &common) ||
        common.size + 2 > CHD_CLIQUE_CAPACITY) {
        return false;
    }
    rest.key = (chd_key){{0}};
    rest.size = 0;
    for (int i = 0; i < common.size; i++) {
        if (common.members[i] != missing.u && common.members[i] != missing.v) {
            enlist(chain, &rest, common.members[i]);
        }
    }
    enlist(chain, &rest, a);
    double before = score_given(chain, &rest, b, missing.u);
    enlist(chain, &rest, b);
    enlist(chain, &rest, missing.v);
    before += score_of(chain, &rest, rest.key, rest.size);

    common.members[common.size] = (uint16_t)a;
    double after =
        score_of(chain, &common, chd_chain_toggle(chain, common.key, a), common.size + 1);
    common.members[common.size] = (uint16_t)b;
    after += score_of(chain, &common, chd_chain_toggle(chain, common.key, b), common.size + 1) -
             score_of(chain, &common, common.key, common.size);

    edit->legality = CHD_KEEPS_CHORDAL;
    edit->gain = after - before;
    edit->edge_change = 0;
    edit->count = 2;
    edit->flips[0] = missing;
    edit->flips[1] = pair_of(a, b);
    return true;
}

static int count_common(const chd_replica *replica, const uint64_t *row, const uint64_t *other) {
    int count = 0;
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        for (uint64_t word = row[w] & other[w]; word; word &= word - 1) {
            count++;
        }
    }
    return count;
}

/* Maximum cardinality search, onwards from the vertices `placed`, gives a perfect ordering. */
static void order_branch(const chd_replica *replica, const uint64_t *placed, int *branch,
                         int size) {
    int counts[CHD_LARGEST_BRANCH];
    for (int i = 0; i < size; i++) {
        counts[i] = count_common(replica, chd_replica_row(replica, branch[i]), placed);
    }
    for (int first = 0; first < size - 1; first++) {
        int best = first;
        for (int i = first + 1; i < size; i++) {
            best = counts[i] > counts[best] ? i : best;
        }
        int v = branch[best];
        branch[best] = branch[first];
        counts[best] = counts[first];
        branch[first] = v;
        for (int i = first + 1; i < size; i++) {
            counts[i] += chd_replica_joins(replica, v, branch[i]);
        }
    }
}

/* Along a perfect ordering each vertex of the branch has `giver` among its parents, and then
 * `taker` in its place. Nothing else in the score changes. */
bool chd_edit_hand_over(chd_replica *replica, int u, int giver, int taker, double patience,
                        chd_edit *edit) {
    if (u == taker || !chd_replica_joins(replica, u, giver) ||
        chd_replica_joins(replica, u, taker)) {
        return false;
    }
    const uint64_t *of_giver = chd_replica_row(replica, giver),
                   *of_taker = chd_replica_row(replica, taker);
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        replica->scratch[w] = of_giver[w] & ~of_taker[w];
    }
    int branch[CHD_LARGEST_BRANCH];
    int size = explore(replica, u, branch); /* it cannot reach the taker, only its neighbours can */
    uint64_t *placed = replica->scratch;
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        placed[w] = of_giver[w] & of_taker[w];
    }
    if (size > 1) {
        order_branch(replica, placed, branch, size);
    }
    edit->gain = 0;
    for (int i = 0; i < size; i++) {
        group parents;
        if (!gather(replica, chd_replica_row(replica, branch[i]), placed, &parents)) {
            return false;
        }
        edit->gain += score_given(replica->chain, &parents, taker, branch[i]) -
                      score_given(replica->chain, &parents, giver, branch[i]);
        if (!(fabs(edit->gain) < patience)) {
            return false;
        }
        toggle_bit(placed, branch[i]);
        edit->flips[size - 1 - i] = pair_of(giver, branch[i]);
        edit->flips[size + i] = pair_of(taker, branch[i]);
    }
    edit->edge_change = 0;
    edit->count = 2 * size;
    edit->legality = chd_replica_joins(replica, giver, taker) ? CHD_KEEPS_CHORDAL : CHD_IF_CUT_OFF;
    return size > 0;
}

/* A hand-over closes no chordless cycle if every path from the branch to the taker passes the giver
 * or one of their common neighbours. Any other path would cross the separator by which the junction
 * tree leaves the giver for the taker. */
static bool is_cut_off(chd_tree *tree, const chd_edit *edit) {
    chd_site site;
    if (chd_tree_locate(tree, edit->flips[0].u, edit->flips[edit->count - 1].u, &site)) {
        return true;
    }
    chd_mask branch = 0;
    for (int i = 0; i < edit->count / 2; i++) {
        branch |= chd_clique_find(&tree->cliques[site.near_u], edit->flips[i].v);
    }
    return !(branch & tree->ends[site.exit].separator);
}

bool chd_edit_is_allowed(chd_replica *replica, const chd_edit *edit) {
    chd_chain *chain = replica->chain;
    for (int i = 0; i < edit->count; i++) {
        if (!chd_space_is_free(chain->space, edit->flips[i].u, edit->flips[i].v)) {
            return false;
        }
    }
    chd_site site;
    return edit->legality == CHD_IF_ADDABLE
               ? chd_tree_locate(&chain->tree, edit->flips->u, edit->flips->v, &site)
               : edit->legality == CHD_KEEPS_CHORDAL || is_cut_off(&chain->tree, edit);
}
