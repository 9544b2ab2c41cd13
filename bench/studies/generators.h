/* Distributions on a few binary variables that break a graph's assumptions in known ways. Bit v of
 * a cell is the value of variable v, and a set of variables is a mask. */
#ifndef CHD_BENCH_STUDIES_GENERATORS_H
#define CHD_BENCH_STUDIES_GENERATORS_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>

enum {
    VARIABLES = 7,
    CELLS = 1 << VARIABLES
};

/* Parents come before their children. */
typedef struct network {
    const char *title;
    unsigned parents[VARIABLES];
    bool has_jeffreys; /* in closed form: each parent set holds its own ancestors */
} network;

typedef struct generator {
    const char *title;
    double concentration; /* probabilities are Beta(c, c): a small c makes them skewed */
    bool is_tied;         /* every other child has one distribution, whatever its parents' values */
    int mixed;            /* how many models it mixes, in equal proportions */
} generator;

typedef struct joint {
    double probabilities[CELLS];
} joint;

joint draw_joint(const network *shape, const generator *kind, gsl_rng *random);
unsigned draw_cell(const joint *truth, gsl_rng *random);

/* In nats: of the variables in `set`, and how far the nearest model on the network lies. */
double joint_entropy(const joint *truth, unsigned set);
double joint_divergence(const joint *truth, const network *shape);

#endif
