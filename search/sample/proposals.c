/* A proposal draws a few vertices, and they name an edit. Several draws may name one edit, but each
 * is paired with one draw that undoes it, so the Hastings ratio is that of the two draws alone. */
#include "search/sample/proposals.h"

#include <math.h>

enum {
    STRANGER_ODDS = 8 /* one partner in so many is any variable at all */
};

static inline int below(chd_walker *walker, int bound) {
    return chd_random_below(&walker->chain->random, bound);
}

/* Uniform over the edges, and over their two directions. There must be one. */
static inline chd_edge any_edge(chd_walker *walker) {
    int choice = below(walker, 2 * (int)walker->edges.count);
    chd_edge edge = walker->edges.items[choice >> 1];
    int turned = -(choice & 1) & (edge.u ^ edge.v);
    return (chd_edge){(uint16_t)(edge.u ^ turned), (uint16_t)(edge.v ^ turned)};
}

static inline int degree(const chd_walker *walker, int v) {
    return walker->neighbours[v].count;
}

static inline int any_neighbour(chd_walker *walker, int v) {
    return walker->neighbours[v].items[below(walker, degree(walker, v))].vertex;
}

/* One of the variables most dependent on u, or now and then any, so that every graph is in reach.
 */
static inline int any_partner(chd_walker *walker, int u) {
    const chd_space *space = walker->chain->space;
    if (space->partner_count == 0 || below(walker, STRANGER_ODDS) == 0) {
        return below(walker, space->variables);
    }
    int rank = below(walker, space->partner_count), other = below(walker, space->partner_count);
    return space->partners[u * space->partner_count + (rank < other ? rank : other)];
}

/* Proportional to the chance that any_partner gives v. The lesser of two uniform ranks below k is r
 * with chance (2(k − r) − 1)/k². */
static double partner_weight(const chd_space *space, int u, int v) {
    int count = space->partner_count, rank = 0;
    while (rank < count && space->partners[u * count + rank] != v) {
        rank++;
    }
    double listed = rank < count ? (2.0 * (count - rank) - 1) / (count * count) : 0;
    return (STRANGER_ODDS - 1) * listed + 1.0 / space->variables;
}

/* A large branch is costly to score and seldom accepted, so it is tried less often: one of k
 * vertices with chance 2/k. Its size is the same on the way back. */
static inline int any_branch_limit(chd_walker *walker) {
    return 2 * CHD_LARGEST_BRANCH / (2 + below(walker, CHD_LARGEST_BRANCH - 1));
}

static bool flip_partners(chd_walker *walker, chd_proposal *proposal) {
    int u = below(walker, walker->chain->space->variables);
    proposal->hastings = 1;
    return chd_edit_flip(walker, u, any_partner(walker, u), &proposal->edit);
}

/* The ends of a path of two edges. The path stays, but is then one draw among more or fewer. */
static bool flip_nearby(chd_walker *walker, chd_proposal *proposal) {
    if (walker->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(walker);
    if (!chd_edit_flip(walker, edge.u, any_neighbour(walker, edge.v), &proposal->edit)) {
        return false;
    }
    double edges = (double)walker->edges.count;
    proposal->hastings = edges / (edges + proposal->edit.edge_change);
    return true;
}

static bool turn_diagonal(chd_walker *walker, chd_proposal *proposal) {
    if (walker->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(walker);
    proposal->hastings = 1;
    return chd_edit_turn(walker, edge.u, edge.v, &proposal->edit);
}

/* To a neighbour of the giver. On the way back the giver is drawn from the taker's neighbours,
 * which then include the branch. */
static bool hand_to_neighbour(chd_walker *walker, chd_proposal *proposal) {
    if (walker->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(walker);
    int taker = any_neighbour(walker, edge.v);
    if (!chd_edit_hand_over(walker, edge.u, edge.v, taker, any_branch_limit(walker),
                            &proposal->edit)) {
        return false;
    }
    int branch = proposal->edit.count / 2;
    proposal->hastings = (double)degree(walker, edge.v) / (degree(walker, taker) + branch);
    return true;
}

/* Between two neighbours of a pivot that stays joined to the branch. No degree that is drawn from
 * changes. */
static bool hand_round_pivot(chd_walker *walker, chd_proposal *proposal) {
    if (walker->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(walker);
    int pivot = any_neighbour(walker, edge.u);
    proposal->hastings = 1;
    return chd_walker_joins(walker, pivot, edge.v) &&
           chd_edit_hand_over(walker, edge.u, edge.v, any_neighbour(walker, pivot),
                              any_branch_limit(walker), &proposal->edit);
}

/* To a partner of one of the branch's vertices, however far away it is. */
static bool hand_to_partner(chd_walker *walker, chd_proposal *proposal) {
    const chd_space *space = walker->chain->space;
    if (walker->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(walker);
    if (edge.u == space->variables) {
        return false;
    }
    int taker = any_partner(walker, edge.u);
    if (!chd_edit_hand_over(walker, edge.u, edge.v, taker, any_branch_limit(walker),
                            &proposal->edit)) {
        return false;
    }
    proposal->hastings =
        partner_weight(space, edge.u, edge.v) / partner_weight(space, edge.u, taker);
    return true;
}

static const chd_proposal_kind kinds[] = {
    {"flip partners", flip_partners, 6},       {"flip nearby", flip_nearby, 10},
    {"turn diagonal", turn_diagonal, 2},       {"hand to neighbour", hand_to_neighbour, 7},
    {"hand round pivot", hand_round_pivot, 3}, {"hand to partner", hand_to_partner, 4},
};

const chd_proposal_kind *chd_proposal_kind_at(size_t index) {
    return index < sizeof kinds / sizeof kinds[0] ? &kinds[index] : NULL;
}

bool chd_decide(chd_walker *walker, chd_level level, const chd_proposal *proposal) {
    const chd_edit *edit = &proposal->edit;
    double loss = level.price * edit->edge_change - level.coldness * edit->gain;
    double draw = chd_random_unit(&walker->chain->random);
    /* exp(loss) is at least its cubic, which settles most rejections. */
    if (!isfinite(loss) ||
        draw * (1 + loss * (1 + loss * (0.5 + loss * (1.0 / 6)))) > proposal->hastings ||
        draw * exp(loss) > proposal->hastings) {
        return false;
    }
    for (int i = 0; i < edit->count; i++) {
        if (!chd_space_is_free(walker->chain->space, edit->flips[i].u, edit->flips[i].v)) {
            return false;
        }
    }
    chd_walker_apply(walker, edit->flips, edit->count, edit->gain);
    return true;
}

/* The kinds take turns, which the processor predicts better than a draw. Each keeps the level's
 * distribution, so any sequence of them does. */
uint64_t chd_metropolis(chd_walker *walker, chd_level level, uint64_t steps) {
    uint64_t accepted = 0;
    chd_proposal proposal;
    while (steps > 0) {
        for (size_t k = 0; k < sizeof kinds / sizeof kinds[0]; k++) {
            for (int i = 0; i < kinds[k].share && steps > 0; i++, steps--) {
                if (walker->chain->status) {
                    return accepted;
                }
                accepted +=
                    kinds[k].propose(walker, &proposal) && chd_decide(walker, level, &proposal);
            }
        }
    }
    return accepted;
}
