/* Walking at a temperature, by the Metropolis rule.
 *
 * Heat alone fills a graph on continuous data with noise edges, until every step is slow, and
 * strips a graph on tables, whose large cliques are dear. So a thermostat also sets a price on
 * edges, positive or negative, that holds their number near a target. */
#ifndef CHD_SEARCH_STRATEGIES_HEAT_H
#define CHD_SEARCH_STRATEGIES_HEAT_H

#include "search/strategies/strategy.h"

typedef struct chd_heat {
    double temperature;
    double edges;    /* the target */
    double leverage; /* the price of an edge is leverage · pressure; 0 turns the thermostat off */
    double pressure; /* the thermostat's own state, which starts at 0 */
    bool favours_partners;
} chd_heat;

static inline double chd_edge_price(const chd_heat *heat) {
    return heat->leverage * heat->pressure;
}

/* Takes a few dozen steps, or what is left of the turn, and adjusts the pressure. */
void chd_walk(chd_chain *chain, chd_heat *heat, chd_turn *turn);

/* How many steps at temperature 0 it takes to learn the scale of a problem. */
uint64_t chd_quench_steps(const chd_space *space);

/* From experiment: about how long a cooling must be for a graph to converge. */
double chd_steps_to_converge(const chd_space *space);

/* A temperature at which the chain's graph melts: a fraction of its typical gain per edge. */
double chd_melting_temperature(chd_chain *chain);

/* Below this temperature there is little but noise left to decide. */
double chd_freezing_temperature(double melting);

/* The number of edges of the chain's best graph, as a base for the thermostat's target. */
double chd_default_edges(chd_chain *chain);

#endif
