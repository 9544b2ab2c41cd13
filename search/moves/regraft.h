/* Scoring a move of a whole branch: a component of the graph less a separator S.
 *
 * The branch touches the rest only through S. So any vertex of S can be replaced, throughout the
 * branch, by any vertex outside it, as long as the new separator is complete. That changes many
 * edges at once, and steps over the deep valleys that lie between by single flips. */
#ifndef CHD_SEARCH_MOVES_REGRAFT_H
#define CHD_SEARCH_MOVES_REGRAFT_H

#include "search/moves/kinds.h"

enum {
    CHD_MAX_BRANCH_CLIQUES = 256,
    CHD_MAX_CHANGES = 8
};

/* A branch is given up once its gain so far falls this many nats short of what is wanted. Most
 * proposals are hopeless from their first clique, and a hub's branch can be most of the graph. From
 * experiment: less makes a step quicker, and misses more of the large moves that would have paid.
 */
static const double chd_patience = 10;

/* Wherever the branch has the vertex `old`, it gains `fresh` unless that is CHD_NONE, and loses
 * `old` unless it stays. */
typedef struct chd_change {
    int old, fresh;
    bool stays;
} chd_change;

/* A clique of the branch, the end by which it is entered, and its members that lie in S. */
typedef struct chd_visit {
    int entry;
    chd_mask base;
} chd_visit;

/* The changes that bear on one clique. They are the same for the separator above it, which holds
 * all of the clique that lies in S. */
typedef struct chd_effect {
    chd_mask touched, lost;
    uint16_t gained[CHD_MAX_CHANGES];
    int gained_count, growth;
    chd_key key;
} chd_effect;

static inline chd_effect chd_effect_on(const chd_chain *chain, const chd_clique *clique,
                                       const chd_change *changes, int count) {
    chd_effect result = {0};
    for (int i = 0; i < count; i++) {
        chd_mask old = chd_clique_find(clique, changes[i].old);
        result.touched |= old;
        if (old && !changes[i].stays) {
            result.lost |= old;
            result.growth--;
            result.key = chd_chain_toggle(chain, result.key, changes[i].old);
        }
        if (old && changes[i].fresh != CHD_NONE) {
            result.gained[result.gained_count++] = (uint16_t)changes[i].fresh;
            result.growth++;
            result.key = chd_chain_toggle(chain, result.key, changes[i].fresh);
        }
    }
    return result;
}

static inline double chd_term_change(chd_chain *chain, const chd_term *term,
                                     const chd_effect *applied, const chd_clique *clique,
                                     chd_mask mask, int size) {
    chd_subset changed = {clique, mask & ~applied->lost, applied->gained, applied->gained_count};
    return chd_chain_lookup(chain, chd_key_toggle(term->key, applied->key), size + applied->growth,
                            changed) -
           term->score;
}

/* The change in the score of the clique entered by `entry`, given its separator. */
static inline __attribute__((always_inline)) double chd_clique_change(chd_chain *chain, int entry,
                                                                      const chd_effect *applied) {
    const chd_end *end = &chain->tree.ends[entry];
    const chd_clique *clique = &chain->tree.cliques[end->clique];
    return chd_term_change(chain, chd_clique_term(chain, end->clique), applied, clique,
                           chd_mask_full(clique->size), clique->size) -
           chd_term_change(chain, chd_separator_term(chain, entry), applied, clique, end->separator,
                           end->size);
}

/* Few moves are wanted, so their flips are listed only afterwards. */
static inline void chd_list_flips(const chd_chain *chain, const chd_visit *visits, int visit_count,
                                  const chd_change *changes, int count, chd_move *move) {
    move->edge_change = 0;
    for (const chd_visit *here = visits; here < visits + visit_count; here++) {
        const chd_end *entry = &chain->tree.ends[here->entry];
        const chd_clique *clique = &chain->tree.cliques[entry->clique];
        chd_effect applied = chd_effect_on(chain, clique, changes, count);
        CHD_EACH_BIT (own, chd_mask_full(clique->size) & ~entry->separator) {
            CHD_EACH_BIT (lost, applied.lost) {
                chd_list_deletion(move, clique->members[lost], clique->members[own]);
            }
            for (int i = 0; i < applied.gained_count; i++) {
                chd_list_addition(move, applied.gained[i], clique->members[own]);
            }
        }
    }
}

/* Scores the changes on the branch entered by `root`, breadth first. Inlined, it loses its loops
 * over the changes wherever there is only one. */
static inline __attribute__((always_inline)) bool chd_regraft(chd_chain *chain, int root,
                                                              const chd_change *changes, int count,
                                                              chd_demand demand, chd_move *move) {
    const chd_tree *tree = &chain->tree;
    chd_visit queue[CHD_MAX_BRANCH_CLIQUES + 1];
    queue[0] = (chd_visit){root, tree->ends[root].separator};
    double fit = 0;
    int tail = 1, additions = 0, deletions = 0;
    for (int head = 0; head < tail; head++) {
        chd_visit here = queue[head];
        const chd_end *entry = &tree->ends[here.entry];
        const chd_clique *clique = &tree->cliques[entry->clique];
        chd_effect applied = chd_effect_on(chain, clique, changes, count);
        int own = clique->size - entry->size, room = CHD_MOVE_CAPACITY - own * CHD_MAX_CHANGES;
        if (clique->size + applied.growth > chain->space->largest_clique || additions > room ||
            deletions > room) {
            return false;
        }
        additions += own * applied.gained_count;
        deletions += own * (applied.gained_count - applied.growth);
        move->edge_change = additions - deletions;
        fit += chd_clique_change(chain, here.entry, &applied);
        move->gain = fit + chain->space->edge_prior * move->edge_change;
        if (!(move->gain - demand.edge_cost * move->edge_change > demand.min - chd_patience)) {
            return false;
        }
        /* What hangs by a part of S alone is another branch, and stays as it is. */
        CHD_EACH_LINK (end, tree, entry->clique) {
            chd_mask separator = tree->ends[end].separator;
            if (separator & applied.touched && separator & ~here.base && end != here.entry) {
                queue[tail++] = (chd_visit){
                    end ^ 1, chd_mask_carry(here.base, separator, tree->ends[end ^ 1].separator)};
                if (tail > CHD_MAX_BRANCH_CLIQUES) {
                    return false;
                }
            }
        }
    }
    bool is_wanted = move->gain - demand.edge_cost * move->edge_change > demand.min;
    if (is_wanted) {
        chd_list_flips(chain, queue, tail, changes, count, move);
    }
    return is_wanted;
}

#endif
