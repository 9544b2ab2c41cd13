/* Moves of a whole branch: a component of the graph less a separator S.
 *
 * The branch touches the rest only through S. So any vertex of S can be replaced, throughout the
 * branch, by any vertex outside it, as long as the new separator is complete. That changes many
 * edges at once, and steps over the deep valleys that lie between by single flips. */
#include "search/moves/kinds.h"

enum {
    MAX_CLIQUES = 256,
    MAX_CHANGES = 8
};

/* A branch is given up once its gain so far falls this many nats short of what is wanted. Most
 * proposals are hopeless from their first clique, and a hub's branch can be most of the graph. From
 * experiment: less makes a step quicker, and misses more of the large moves that would have paid.
 */
static const double patience = 10;

/* Wherever the branch has the vertex `old`, it gains `fresh` unless that is CHD_NONE, and loses
 * `old` unless it stays. */
typedef struct change {
    int old, fresh;
    bool stays;
} change;

/* A clique of the branch, the end by which it is entered, and its members that lie in S. */
typedef struct visit {
    int entry;
    chd_mask base;
} visit;

/* The changes that bear on one clique. They are the same for the separator above it, which holds
 * all of the clique that lies in S. */
typedef struct effect {
    chd_mask touched, lost;
    uint16_t gained[MAX_CHANGES];
    int gained_count, growth;
    chd_key key;
} effect;

static inline effect effect_on(const chd_chain *chain, const chd_clique *clique,
                               const change *changes, int count) {
    effect result = {0};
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

static inline double term_change(chd_chain *chain, const chd_term *term, const effect *applied,
                                 const chd_clique *clique, chd_mask mask, int size) {
    chd_subset changed = {clique, mask & ~applied->lost, applied->gained, applied->gained_count};
    return chd_chain_lookup(chain, chd_key_toggle(term->key, applied->key), size + applied->growth,
                            changed) -
           term->score;
}

/* Few moves are wanted, so their flips are listed only afterwards. */
static void list_flips(const chd_chain *chain, const visit *visits, int visit_count,
                       const change *changes, int count, chd_move *move) {
    move->edge_change = 0;
    for (const visit *here = visits; here < visits + visit_count; here++) {
        const chd_end *entry = &chain->tree.ends[here->entry];
        const chd_clique *clique = &chain->tree.cliques[entry->clique];
        effect applied = effect_on(chain, clique, changes, count);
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
static inline __attribute__((always_inline)) bool regraft(chd_chain *chain, int root,
                                                          const change *changes, int count,
                                                          chd_demand demand, chd_move *move) {
    const chd_tree *tree = &chain->tree;
    visit queue[MAX_CLIQUES + 1];
    queue[0] = (visit){root, tree->ends[root].separator};
    double fit = 0;
    int tail = 1, additions = 0, deletions = 0;
    for (int head = 0; head < tail; head++) {
        visit here = queue[head];
        const chd_end *entry = &tree->ends[here.entry];
        const chd_clique *clique = &tree->cliques[entry->clique];
        effect applied = effect_on(chain, clique, changes, count);
        int own = clique->size - entry->size, room = CHD_MOVE_CAPACITY - own * MAX_CHANGES;
        if (clique->size + applied.growth > chain->space->largest_clique || additions > room ||
            deletions > room) {
            return false;
        }
        additions += own * applied.gained_count;
        deletions += own * (applied.gained_count - applied.growth);
        move->edge_change = additions - deletions;
        fit += term_change(chain, chd_clique_term(chain, entry->clique), &applied, clique,
                           chd_mask_full(clique->size), clique->size) -
               term_change(chain, chd_separator_term(chain, here.entry), &applied, clique,
                           entry->separator, entry->size);
        move->gain = fit + chain->space->edge_prior * move->edge_change;
        if (!(move->gain - demand.edge_cost * move->edge_change > demand.min - patience)) {
            return false;
        }
        /* What hangs by a part of S alone is another branch, and stays as it is. */
        CHD_EACH_LINK (end, tree, entry->clique) {
            chd_mask separator = tree->ends[end].separator;
            if (separator & applied.touched && separator & ~here.base && end != here.entry) {
                queue[tail++] = (visit){
                    end ^ 1, chd_mask_carry(here.base, separator, tree->ends[end ^ 1].separator)};
                if (tail > MAX_CLIQUES) {
                    return false;
                }
            }
        }
    }
    bool is_wanted = move->gain - demand.edge_cost * move->edge_change > demand.min;
    if (is_wanted) {
        list_flips(chain, queue, tail, changes, count, move);
    }
    return is_wanted;
}

/* Cuts a branch off from one vertex of its separator. */
bool chd_cut_branch(chd_chain *chain, chd_demand demand, chd_move *move) {
    int root = chd_any_end(chain);
    const chd_end *link = &chain->tree.ends[root];
    const chd_clique *clique = &chain->tree.cliques[link->clique];
    change cut = {clique->members[chd_any_position(chain, clique, link->separator)], CHD_NONE,
                  false};
    return regraft(chain, root, &cut, 1, demand, move);
}

static bool bring_in_neighbour(chd_chain *chain, bool old_stays, chd_demand demand,
                               chd_move *move) {
    const chd_tree *tree = &chain->tree;
    int root = chd_any_end(chain);
    const chd_end *back = &tree->ends[root ^ 1];
    const chd_clique *host = &tree->cliques[back->clique];
    int position = chd_any_position(chain, host, back->separator), old = host->members[position];

    chd_mask kept = old_stays ? back->separator : back->separator ^ chd_mask_bit(position);
    host = &tree->cliques[chd_wander(chain, root ^ 1, &kept)];
    change swap = {old, chd_any_outside(chain, host, kept | chd_clique_find(host, old)), old_stays};
    return regraft(chain, root, &swap, 1, demand, move);
}

/* Hands a branch from one vertex of its separator to a vertex adjacent to all the others. */
bool chd_hand_over_branch(chd_chain *chain, chd_demand demand, chd_move *move) {
    return bring_in_neighbour(chain, false, demand, move);
}

/* The same, but the branch keeps the first vertex too. */
bool chd_share_branch(chd_chain *chain, chd_demand demand, chd_move *move) {
    return bring_in_neighbour(chain, true, demand, move);
}

/* Hangs the branch of u from the nearest clique of v. One of the vertices that it must leave behind
 * is replaced by v, and most of the others by other members of that clique. */
static bool transplant(chd_chain *chain, const chd_site *site, chd_demand demand, chd_move *move) {
    const chd_clique *near = &chain->tree.cliques[site->near_u],
                     *far = &chain->tree.cliques[site->near_v];
    chd_mask separator = chain->tree.ends[site->exit].separator, lost = separator & ~site->common;
    int replaced = chd_any_position(chain, near, lost ? lost : separator), count = 1;
    change changes[MAX_CHANGES] = {{near->members[replaced], site->v, false}};

    lost &= ~chd_mask_bit(replaced);
    chd_mask spare = lost ? chd_mask_full(far->size) & ~chd_clique_find(far, site->v) : 0;
    CHD_EACH_BIT (shared, lost ? site->common : 0) {
        spare &= ~chd_clique_find(far, near->members[shared]);
    }
    CHD_EACH_BIT (position, lost) {
        if (count == MAX_CHANGES) {
            return false;
        }
        change *next = &changes[count++];
        *next = (change){near->members[position], CHD_NONE, false};
        if (spare && chd_chance(chain, 0.8)) {
            int chosen = chd_any_position(chain, far, spare);
            spare ^= chd_mask_bit(chosen);
            next->fresh = far->members[chosen];
        }
    }
    return regraft(chain, site->exit, changes, count, demand, move);
}

/* Makes u and v adjacent, however far apart they are. */
static bool approach(chd_chain *chain, int u, int v, chd_demand demand, chd_move *move) {
    chd_site site;
    bool legal = chd_tree_locate(&chain->tree, u, v, &site);
    if (site.is_edge) {
        return false;
    }
    if (legal && (site.exit == CHD_NONE || chd_chance(chain, 0.5))) {
        move->gain = chd_chain_gain(chain, &site);
        chd_list_addition(move, u, v);
        return true;
    }
    return transplant(chain, &site, demand, move);
}

/* The better a partner, the more often it is drawn. */
bool chd_approach_partner(chd_chain *chain, chd_demand demand, chd_move *move) {
    const chd_space *space = chain->space;
    int u = chd_any_place(chain, &chain->focus.variable, space->variables);
    int among = 1 + chd_random_below(&chain->random, space->partner_count);
    int v = space->partners[u * space->partner_count + chd_random_below(&chain->random, among)];
    return approach(chain, u, v, demand, move);
}

/* Any pair at all, so that screening makes no graph unreachable. */
bool chd_approach_stranger(chd_chain *chain, chd_demand demand, chd_move *move) {
    int u = chd_any_place(chain, &chain->focus.variable, chain->space->variables);
    int v = chd_random_below(&chain->random, chain->space->variables - 1);
    return approach(chain, u, v + (v >= u), demand, move);
}
