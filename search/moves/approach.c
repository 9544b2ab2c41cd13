/* Moves that join two variables, however far apart they are in the tree. */
#include <math.h>

#include "search/moves/regraft.h"

enum {
    MAX_PATH = 64,

    /* From experiment: a branch that hangs by more vertices loses too much when it is cut off. */
    MAX_EXCHANGED_SEPARATOR = 3
};

/* Hangs the branch of u from the nearest clique of v. One of the vertices that it must leave behind
 * is replaced by v, and most of the others by other members of that clique. */
static bool transplant(chd_chain *chain, const chd_site *site, chd_demand demand, chd_move *move) {
    const chd_clique *near = &chain->tree.cliques[site->near_u],
                     *far = &chain->tree.cliques[site->near_v];
    chd_mask separator = chain->tree.ends[site->exit].separator, lost = separator & ~site->common;
    int replaced = chd_any_position(chain, near, lost ? lost : separator), count = 1;
    chd_change changes[CHD_MAX_CHANGES] = {{near->members[replaced], site->v, false}};

    lost &= ~chd_mask_bit(replaced);
    chd_mask spare = lost ? chd_mask_full(far->size) & ~chd_clique_find(far, site->v) : 0;
    CHD_EACH_BIT (shared, lost ? site->common : 0) {
        spare &= ~chd_clique_find(far, near->members[shared]);
    }
    CHD_EACH_BIT (position, lost) {
        if (count == CHD_MAX_CHANGES) {
            return false;
        }
        chd_change *next = &changes[count++];
        *next = (chd_change){near->members[position], CHD_NONE, false};
        if (spare && chd_chance(chain, 0.8)) {
            int chosen = chd_any_position(chain, far, spare);
            spare ^= chd_mask_bit(chosen);
            next->fresh = far->members[chosen];
        }
    }
    return chd_regraft(chain, site->exit, changes, count, demand, move);
}

/* The changes that cut a link on the path of a site down to the common neighbours of u and v. */
static int list_cuts(const chd_tree *tree, const chd_site *site, int end, chd_change *cuts) {
    const chd_clique *clique = &tree->cliques[tree->ends[end].clique];
    int count = 0;
    CHD_EACH_BIT (i, tree->ends[end].separator) {
        if (!(chd_clique_find(&tree->cliques[site->near_u], clique->members[i]) & site->common)) {
            cuts[count++] = (chd_change){clique->members[i], CHD_NONE, false};
        }
    }
    return count;
}

/* Of the narrowest links on the path from u to v, the one whose first clique loses least by the
 * cut; or CHD_NONE. Among links with one separator, u lies in the branch of the first alone. */
static int weakest_link(chd_chain *chain, const chd_site *site) {
    chd_tree *tree = &chain->tree;
    int path[MAX_PATH], length = chd_tree_path(tree, site, path, MAX_PATH), weakest = CHD_NONE;
    double best_gain = -INFINITY;
    chd_key previous = {{0}};
    for (int i = 0; i < length; i++) {
        const chd_end *link = &tree->ends[path[i]];
        if (link->size != tree->ends[site->cut].size ||
            chd_key_equal(chd_separator_term(chain, path[i])->key, previous)) {
            continue;
        }
        previous = chd_separator_term(chain, path[i])->key;
        chd_change cuts[MAX_EXCHANGED_SEPARATOR];
        int count = list_cuts(tree, site, path[i], cuts);
        chd_effect applied = chd_effect_on(chain, &tree->cliques[link->clique], cuts, count);
        double gain = chd_clique_change(chain, path[i], &applied);
        if (gain > best_gain) {
            best_gain = gain;
            weakest = path[i];
        }
    }
    return weakest;
}

/* Adds u–v, and breaks the cycle that this closes at its weakest link, as one exchanges an edge of
 * a spanning tree. The branch keeps its inner edges, and hangs from u where it hung from its root.
 */
static bool exchange(chd_chain *chain, const chd_site *site, chd_demand demand, chd_move *move) {
    double joining = chd_chain_gain(chain, site);
    demand.min -= joining - demand.edge_cost;
    int root = demand.min < 0 ? weakest_link(chain, site) : CHD_NONE;
    if (root == CHD_NONE) {
        return false;
    }
    chd_change cuts[MAX_EXCHANGED_SEPARATOR];
    int count = list_cuts(&chain->tree, site, root, cuts);
    if (!chd_regraft(chain, root, cuts, count, demand, move)) {
        return false;
    }
    move->gain += joining;
    chd_list_addition(move, site->u, site->v);
    return true;
}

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
    if (!legal && chain->tree.ends[site.cut].size <= MAX_EXCHANGED_SEPARATOR &&
        chd_chance(chain, 0.5)) {
        return exchange(chain, &site, demand, move);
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
