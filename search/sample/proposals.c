/* A proposal draws a few vertices, and they name an edit. Several draws may name one edit, but each
 * is paired with one draw that undoes it, so the Hastings ratio is that of the two draws alone. */
#include "search/sample/proposals.h"

#include <math.h>

enum {
    STRANGER_ODDS = 8 /* one partner in so many is any variable at all */
};

/* In nats at the level's temperature. Most large branches are hopeless from their first vertices.
 * From experiment: less makes a step quicker, and moves large branches more seldom. */
static const double patience = 6;

static inline int below(chd_replica *replica, int bound) {
    return chd_random_below(&replica->chain->random, bound);
}

/* Uniform over the edges, and over their two directions. There must be one. */
static inline chd_edge any_edge(chd_replica *replica) {
    int choice = below(replica, 2 * (int)replica->edges.count);
    chd_edge edge = replica->edges.items[choice >> 1];
    int turned = -(choice & 1) & (edge.u ^ edge.v);
    return (chd_edge){(uint16_t)(edge.u ^ turned), (uint16_t)(edge.v ^ turned)};
}

static inline int degree(const chd_replica *replica, int v) {
    return replica->neighbours[v].count;
}

static inline int any_neighbour(chd_replica *replica, int v) {
    return replica->neighbours[v].items[below(replica, degree(replica, v))].vertex;
}

/* One of the variables most dependent on u, or now and then any, so that every graph is in reach.
 */
static inline int any_partner(chd_replica *replica, int u) {
    const chd_space *space = replica->chain->space;
    if (space->partner_count == 0 || below(replica, STRANGER_ODDS) == 0) {
        return below(replica, space->variables);
    }
    int rank = below(replica, space->partner_count), other = below(replica, space->partner_count);
    return space->partners[u * space->partner_count + (rank < other ? rank : other)];
}

/* Proportional to the chance that any_partner gives v. The lesser of two uniform ranks below k is r
 * with chance (2(k − r) − 1)/k². A list whose screening was cut short may hold v more than once. */
static double partner_weight(const chd_space *space, int u, int v) {
    int count = space->partner_count, ways = 0;
    for (int rank = 0; rank < count; rank++) {
        ways += space->partners[u * count + rank] == v ? 2 * (count - rank) - 1 : 0;
    }
    double listed = ways ? (double)ways / (count * count) : 0;
    return (STRANGER_ODDS - 1) * listed + 1.0 / space->variables;
}

static inline bool hand_over(chd_replica *replica, int u, int giver, int taker,
                             chd_proposal *proposal) {
    return chd_edit_hand_over(replica, u, giver, taker, patience / proposal->level.coldness,
                              &proposal->edit);
}

static bool flip_partners(chd_replica *replica, chd_proposal *proposal) {
    int u = below(replica, replica->chain->space->variables);
    proposal->hastings = 1;
    return chd_edit_flip(replica, u, any_partner(replica, u), &proposal->edit);
}

/* The ends of a path of two edges. The path stays, but is then one draw among more or fewer. */
static bool flip_nearby(chd_replica *replica, chd_proposal *proposal) {
    if (replica->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(replica);
    if (!chd_edit_flip(replica, edge.u, any_neighbour(replica, edge.v), &proposal->edit)) {
        return false;
    }
    double edges = (double)replica->edges.count;
    proposal->hastings = edges / (edges + proposal->edit.edge_change);
    return true;
}

static bool turn_diagonal(chd_replica *replica, chd_proposal *proposal) {
    if (replica->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(replica);
    proposal->hastings = 1;
    return chd_edit_turn(replica, edge.u, edge.v, &proposal->edit);
}

/* Between two neighbours of a pivot that stays joined to the branch. No degree that is drawn from
 * changes. */
static bool hand_round_pivot(chd_replica *replica, chd_proposal *proposal) {
    if (replica->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(replica);
    int pivot = any_neighbour(replica, edge.u);
    proposal->hastings = 1;
    return chd_replica_joins(replica, pivot, edge.v) &&
           hand_over(replica, edge.u, edge.v, any_neighbour(replica, pivot), proposal);
}

/* To a partner of one of the branch's vertices, however far away it is. */
static bool hand_to_partner(chd_replica *replica, chd_proposal *proposal) {
    const chd_space *space = replica->chain->space;
    if (replica->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(replica);
    if (edge.u == space->variables) {
        return false;
    }
    int taker = any_partner(replica, edge.u);
    if (!hand_over(replica, edge.u, edge.v, taker, proposal)) {
        return false;
    }
    proposal->hastings =
        partner_weight(space, edge.u, edge.v) / partner_weight(space, edge.u, taker);
    return true;
}

/* Draws u from the giver's neighbours that the taker lacks. On the way back it is drawn from the
 * taker's own, which then include the branch. */
static bool hand_between(chd_replica *replica, int giver, int taker, chd_proposal *proposal) {
    const uint64_t *of_giver = chd_replica_row(replica, giver),
                   *of_taker = chd_replica_row(replica, taker);
    int joined = chd_replica_joins(replica, giver, taker), own = -joined;
    for (size_t w = 0; w < replica->adjacent.row_words; w++) {
        own += chd_mask_size(of_giver[w] & ~of_taker[w]);
    }
    if (own == 0) {
        return false;
    }
    int u = 0, skip = below(replica, own);
    for (size_t w = 0; skip >= 0; w++) {
        uint64_t word = of_giver[w] & ~of_taker[w];
        if (w != (size_t)taker / 64 && chd_mask_size(word) <= skip) {
            skip -= chd_mask_size(word);
            continue;
        }
        for (; word && skip >= 0; word &= word - 1) {
            u = (int)(64 * w) + chd_mask_first(word);
            skip -= u != taker;
        }
    }
    if (!hand_over(replica, u, giver, taker, proposal)) {
        return false;
    }
    int branch = proposal->edit.count / 2;
    proposal->hastings =
        (double)own / (own + degree(replica, taker) - degree(replica, giver) + branch);
    return true;
}

static bool hand_along_edge(chd_replica *replica, chd_proposal *proposal) {
    if (replica->edges.count == 0) {
        return false;
    }
    chd_edge edge = any_edge(replica);
    return hand_between(replica, edge.u, edge.v, proposal);
}

/* Variables that are much alike can stand in for each other, even as hubs. */
static bool hand_between_twins(chd_replica *replica, chd_proposal *proposal) {
    const chd_space *space = replica->chain->space;
    if (space->partner_count == 0) {
        return false;
    }
    int a = below(replica, space->variables);
    int rank = __builtin_ctzll(chd_random_bits(&replica->chain->random) |
                               chd_mask_bit(space->partner_count - 1));
    int b = space->partners[a * space->partner_count + rank];
    bool a_gives = below(replica, 2);
    return hand_between(replica, a_gives ? a : b, a_gives ? b : a, proposal);
}

const chd_proposal_kind chd_proposal_kinds[] = {
    {"flip partners", flip_partners, 7, true},
    {"flip nearby", flip_nearby, 9, false},
    {"turn diagonal", turn_diagonal, 2, true},
    {"hand round pivot", hand_round_pivot, 2, true},
    {"hand to partner", hand_to_partner, 4, false},
    {"hand along edge", hand_along_edge, 6, false},
    {"hand between twins", hand_between_twins, 2, false},
};

bool chd_decide(chd_replica *replica, const chd_proposal *proposal) {
    chd_level level = proposal->level;
    const chd_edit *edit = &proposal->edit;
    double loss = level.price * edit->edge_change - level.coldness * edit->gain;
    double draw = chd_random_unit(&replica->chain->random);
    /* exp(loss) is at least its cubic, which decides most rejections. */
    if (!isfinite(loss) ||
        draw * (1 + loss * (1 + loss * (0.5 + loss * (1.0 / 6)))) > proposal->hastings ||
        draw * exp(loss) > proposal->hastings || !chd_edit_is_allowed(replica, edit)) {
        return false;
    }
    chd_replica_apply(replica, edit->flips, edit->count, edit->gain);
    return true;
}

/* The kinds take turns, which the processor predicts better than a draw. Each keeps the level's
 * distribution, so any sequence of them does. */
uint64_t chd_metropolis(chd_replica *replica, chd_level level, uint64_t steps) {
    uint64_t accepted = 0;
    chd_proposal proposal;
    proposal.level = level;
    while (steps > 0) {
        for (size_t k = 0; k < CHD_PROPOSAL_KINDS; k++) {
            for (int i = 0; i < chd_proposal_kinds[k].frequency && steps > 0; i++, steps--) {
                if (replica->chain->status) {
                    return accepted;
                }
                accepted += chd_proposal_kinds[k].propose(replica, &proposal) &&
                            chd_decide(replica, &proposal);
            }
        }
    }
    return accepted;
}
