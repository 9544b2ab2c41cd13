#include "bench/studies/generators.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static void add_model(joint *sum, const network *shape, const generator *kind, gsl_rng *random) {
    double chances[VARIABLES][CELLS] = {0}; /* of a 1, by the parents' bits */
    unsigned heeded[VARIABLES];
    for (int v = 0; v < VARIABLES; v++) {
        heeded[v] = kind->is_tied && v % 2 == 0 ? 0 : shape->parents[v];
        for (unsigned q = 0; q <= heeded[v]; q++) {
            if ((q & heeded[v]) == q) {
                chances[v][q] = gsl_ran_beta(random, kind->concentration, kind->concentration);
            }
        }
    }
    for (unsigned cell = 0; cell < CELLS; cell++) {
        double probability = 1.0 / kind->mixed;
        for (int v = 0; v < VARIABLES; v++) {
            double chance = chances[v][cell & heeded[v]];
            probability *= cell >> v & 1 ? chance : 1 - chance;
        }
        sum->probabilities[cell] += probability;
    }
}

joint draw_joint(const network *shape, const generator *kind, gsl_rng *random) {
    joint sum = {0};
    for (int i = 0; i < kind->mixed; i++) {
        add_model(&sum, shape, kind, random);
    }
    return sum;
}

unsigned draw_cell(const joint *truth, gsl_rng *random) {
    unsigned cell = 0;
    for (double left = gsl_rng_uniform(random); cell < CELLS - 1; cell++) {
        left -= truth->probabilities[cell];
        if (left < 0) {
            break;
        }
    }
    return cell;
}

double joint_entropy(const joint *truth, unsigned set) {
    double margin[CELLS] = {0}, entropy = 0;
    for (unsigned cell = 0; cell < CELLS; cell++) {
        margin[cell & set] += truth->probabilities[cell];
    }
    for (unsigned cell = 0; cell < CELLS; cell++) {
        entropy -= margin[cell] > 0 ? margin[cell] * log(margin[cell]) : 0;
    }
    return entropy;
}

/* The nearest model has the true conditionals, so its loss is Σ H(v | parents). */
double joint_divergence(const joint *truth, const network *shape) {
    double loss = 0;
    for (int v = 0; v < VARIABLES; v++) {
        unsigned parents = shape->parents[v];
        loss += joint_entropy(truth, parents | 1U << v) - joint_entropy(truth, parents);
    }
    return fmax(loss - joint_entropy(truth, CELLS - 1), 0);
}
