/* Quotient normalised maximum likelihood: a table's log-likelihood less its minimax regret. */
#include <float.h>
#include <math.h>

#include "scoring/formula.h"

/* log Σ_{j≤n} t_j, with t_0 = 1 and t_j = t_{j−1} (n − j + 1)(K + j − 2) / (n j).
 *
 * The terms rise and then fall ever faster, so the sum stops once they no longer count, after
 * about √(nK) of them. It is kept as exp(logarithm) · sum, since it can overflow. */
static double regret(double n, double cells) {
    double logarithm = 0;
    double sum = 1;
    double term = 1;
    for (int64_t step = 1; (double)step < n + 1 && term > sum * DBL_EPSILON / 1024; step++) {
        double j = (double)step;
        term *= (n - j + 1) / n * (cells + j - 2) / j;
        sum += term;
        if (sum > 1e50) {
            logarithm += log(sum);
            term /= sum;
            sum = 1;
        }
    }
    return logarithm + log(sum);
}

static chd_discrete_terms discrete(double n, double cells, double lambda) {
    chd_discrete_terms terms = chd_likelihood_formula.discrete(n, cells, lambda);
    terms.constant -= regret(n, cells);
    return terms;
}

/* The regret grows so slowly past K = n that the complete graph would win on noise. */
const chd_formula chd_qnml_formula = {
    .discrete = discrete,
    .cell = chd_likelihood_cell,
    .limits_cells = true,
};
