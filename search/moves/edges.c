/* Moves of one or two edges, drawn so that they are always legal. */
#include "search/moves/kinds.h"

/* The members that share a separator with `member`, on any link but `except`. An edge to one of
 * them lies in a second clique. */
static chd_mask bound_to(const chd_tree *tree, int id, chd_mask member, int except) {
    chd_mask bound = member;
    CHD_EACH_LINK (end, tree, id) {
        chd_mask separator = tree->ends[end].separator;
        bound |= separator & member && end != except ? separator : 0;
    }
    return bound;
}

/* f(K − a) + f(K − b) − f(K − a − b): what stands in place of the clique K once a–b is gone. */
static inline double split_score(chd_chain *chain, chd_key key, int size, chd_subset whole, int a,
                                 int b) {
    chd_subset no_a = whole, no_b = whole, neither = whole;
    no_a.mask ^= chd_mask_bit(a);
    no_b.mask ^= chd_mask_bit(b);
    neither.mask = no_a.mask & no_b.mask;
    const uint16_t *members = whole.clique->members;
    chd_key key_no_a = chd_chain_toggle(chain, key, members[a]);
    return chd_chain_lookup(chain, key_no_a, size - 1, no_a) +
           chd_chain_lookup(chain, chd_chain_toggle(chain, key, members[b]), size - 1, no_b) -
           chd_chain_lookup(chain, chd_chain_toggle(chain, key_no_a, members[b]), size - 2,
                            neither);
}

bool chd_delete_edge(chd_chain *chain, chd_demand demand, chd_move *move) {
    (void)demand;
    const chd_tree *tree = &chain->tree;
    int id = tree->live_cliques
                 .ids[chd_any_place(chain, &chain->focus.clique, tree->live_cliques.count)];
    const chd_clique *clique = &tree->cliques[id];
    chd_mask all = chd_mask_full(clique->size);
    chd_mask inherited = clique->up == CHD_NONE ? 0 : tree->ends[clique->up].separator;
    int a = chd_any_position(chain, clique, all & ~inherited);
    chd_mask loose = all & ~bound_to(tree, id, chd_mask_bit(a), CHD_NONE);
    if (!loose) {
        return false;
    }
    int b = chd_any_position(chain, clique, loose);
    const chd_term *term = chd_clique_term(chain, id);
    move->gain =
        split_score(chain, term->key, clique->size, (chd_subset){clique, all, NULL, 0}, a, b) -
        term->score - chain->space->edge_prior;
    chd_list_deletion(move, clique->members[a], clique->members[b]);
    return true;
}

/* f(S + v) for the separator S of a link, and a vertex of the clique `id`, which holds S. */
static inline double side_score(chd_chain *chain, int end, int id, const uint16_t *v) {
    const chd_end *link = &chain->tree.ends[end];
    if (chain->tree.cliques[id].size == link->size + 1) {
        return chd_clique_term(chain, id)->score;
    }
    chd_key key = chd_chain_toggle(chain, chd_separator_term(chain, end)->key, *v);
    return chd_chain_lookup(
        chain, key, link->size + 1,
        (chd_subset){&chain->tree.cliques[link->clique], link->separator, v, 1});
}

/* Joins two vertices on either side of a separator. */
bool chd_add_nearby_edge(chd_chain *chain, chd_demand demand, chd_move *move) {
    (void)demand;
    const chd_tree *tree = &chain->tree;
    int end = chd_any_end(chain);
    const chd_end *link = &tree->ends[end];
    if (link->size + 2 > chain->space->largest_clique) {
        return false;
    }
    chd_mask in_far = tree->ends[end ^ 1].separator;
    int far = chd_wander(chain, end ^ 1, &in_far);
    const chd_clique *near = &tree->cliques[link->clique];
    const uint16_t pair[] = {chd_any_outside(chain, near, link->separator),
                             chd_any_outside(chain, &tree->cliques[far], in_far)};

    const chd_term *separator = chd_separator_term(chain, end);
    chd_key key =
        chd_chain_toggle(chain, chd_chain_toggle(chain, separator->key, pair[0]), pair[1]);
    move->gain =
        chd_chain_lookup(chain, key, link->size + 2, (chd_subset){near, link->separator, pair, 2}) +
        separator->score - side_score(chain, end, link->clique, &pair[0]) -
        side_score(chain, end, far, &pair[1]) + chain->space->edge_prior;
    chd_list_addition(move, pair[0], pair[1]);
    return true;
}

/* Between the cliques S+u and S+v, adds u–v and deletes an edge a–b of S, as one swaps the diagonal
 * of a quadrilateral. The clique S+u+v in between need not be allowed. */
bool chd_turn_diagonal(chd_chain *chain, chd_demand demand, chd_move *move) {
    (void)demand;
    const chd_tree *tree = &chain->tree;
    int end = chd_any_end(chain);
    const chd_end *link = &tree->ends[end], *back = &tree->ends[end ^ 1];
    const chd_clique *near = &tree->cliques[link->clique], *far = &tree->cliques[back->clique];
    if (link->size < 2 || near->size != link->size + 1 || far->size != link->size + 1 ||
        near->size == CHD_CLIQUE_CAPACITY) {
        return false;
    }
    int a = chd_any_position(chain, near, link->separator);
    chd_mask bound_far =
        bound_to(tree, back->clique, chd_clique_find(far, near->members[a]), end ^ 1);
    chd_mask loose = link->separator & ~bound_to(tree, link->clique, chd_mask_bit(a), end) &
                     ~chd_mask_carry(bound_far, back->separator, link->separator);
    if (!loose) {
        return false;
    }
    int b = chd_any_position(chain, near, loose);
    const uint16_t v = far->members[chd_mask_first(~back->separator)];

    const chd_term *term = chd_clique_term(chain, link->clique);
    chd_subset joined = {near, chd_mask_full(near->size), &v, 1};
    move->gain =
        split_score(chain, chd_chain_toggle(chain, term->key, v), near->size + 1, joined, a, b) -
        term->score - chd_clique_term(chain, back->clique)->score +
        chd_separator_term(chain, end)->score;
    chd_list_flip(move, near->members[chd_mask_first(~link->separator)], v);
    chd_list_flip(move, near->members[a], near->members[b]);
    return true;
}
