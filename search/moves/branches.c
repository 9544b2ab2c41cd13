/* Moves that change one vertex of a branch's separator, for one that is close by. */
#include "search/moves/regraft.h"

/* Cuts a branch off from one vertex of its separator. */
bool chd_cut_branch(chd_chain *chain, chd_demand demand, chd_move *move) {
    int root = chd_any_end(chain);
    const chd_end *link = &chain->tree.ends[root];
    const chd_clique *clique = &chain->tree.cliques[link->clique];
    chd_change cut = {clique->members[chd_any_position(chain, clique, link->separator)], CHD_NONE,
                      false};
    return chd_regraft(chain, root, &cut, 1, demand, move);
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
    chd_change swap = {old, chd_any_outside(chain, host, kept | chd_clique_find(host, old)),
                       old_stays};
    return chd_regraft(chain, root, &swap, 1, demand, move);
}

/* Hands a branch from one vertex of its separator to a vertex adjacent to all the others. */
bool chd_hand_over_branch(chd_chain *chain, chd_demand demand, chd_move *move) {
    return bring_in_neighbour(chain, false, demand, move);
}

/* The same, but the branch keeps the first vertex too. */
bool chd_share_branch(chd_chain *chain, chd_demand demand, chd_move *move) {
    return bring_in_neighbour(chain, true, demand, move);
}
