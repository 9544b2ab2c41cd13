/* Both likelihoods are maximised over the angle θ = asin ρ, in which they are smooth up to ±1. */
#include "data/polychoric.h"

#include <math.h>
#include <stddef.h>

enum {
    MAX_STEPS = 40,
    SIDE = CHD_MAX_ORDINAL_LEVELS + 1
};

static const double max_angle = 1.526071239626163; /* asin 0.999 */
static const double angle_tolerance = 5e-5;        /* of the last step; the error is far less */
static const double min_probability = 1e-12;       /* below which the quadrature says nothing */

typedef struct likelihood {
    double value, slope, information;
} likelihood;

typedef likelihood likelihood_at(void *problem, double angle);

static double normal_below(double z) {
    return erfc(-z * M_SQRT1_2) / 2;
}

static double normal_density(double z) {
    return exp(-z * z / 2) * (M_2_SQRTPI * M_SQRT1_2 / 2);
}

static void add_cell(likelihood *sum, double weight, double probability, double derivative) {
    double slope = probability > min_probability ? derivative / probability : 0;
    sum->value += weight * log(fmax(probability, min_probability));
    sum->slope += weight * slope;
    sum->information += weight * slope * slope;
}

/* A step of the method of scoring and then secant steps, which bisect if they leave the bracket. */
static chd_latent_correlation maximise(likelihood_at *evaluate, void *problem) {
    double low = -max_angle, high = max_angle, angle = 0;
    likelihood start = evaluate(problem, 0), at = start;
    double curvature = at.information;
    for (int k = 0; k < MAX_STEPS && curvature > 0; k++) {
        *(at.slope > 0 ? &low : &high) = angle;
        double step = at.slope / curvature;
        if (fabs(step) < angle_tolerance || high - low < angle_tolerance) {
            angle = fmin(fmax(angle + step, low), high);
            break;
        }
        double next = angle + step > low && angle + step < high ? angle + step : (low + high) / 2;
        likelihood there = evaluate(problem, next);
        if (there.value < at.value - 1e-9 * fabs(at.value) && there.slope * at.slope >= 0) {
            /* So far past the peak that the cells which pull back have no probability left. */
            *(next > angle ? &high : &low) = next;
            continue;
        }
        double secant = (at.slope - there.slope) / (next - angle);
        curvature = secant > 0 ? secant : there.information;
        angle = next;
        at = there;
    }
    return (chd_latent_correlation){sin(angle), fmax(2 * (at.value - start.value), 0)};
}

/* ---- Two ordinal variables ---- */

/* `below` is the bivariate distribution function at the corners of the cells, for `angle`. */
typedef struct table_problem {
    const double *table;
    int stride;
    chd_cuts rows, columns;
    double angle;
    double below[SIDE][SIDE], derivatives[SIDE][SIDE];
} table_problem;

/* By Plackett's identity, ∂Φ₂(h, k)/∂θ = exp(−(h² + k² − 2hk sin θ) / (2 cos² θ)) / 2π. */
static void add_derivatives(const table_problem *problem, double angle, double factor,
                            double corners[SIDE][SIDE]) {
    double sine = sin(angle), scale = -0.5 / (1 - sine * sine);
    for (int i = 1; i < problem->rows.levels; i++) {
        for (int j = 1; j < problem->columns.levels; j++) {
            double h = problem->rows.thresholds[i - 1], k = problem->columns.thresholds[j - 1];
            corners[i][j] += factor / (2 * M_PI) * exp(scale * (h * h + k * k - 2 * h * k * sine));
        }
    }
}

/* Integrates from the last angle to this one by Gauss–Legendre panels, which narrow towards ±π/2.
 * The steps of a search shrink fast, so the later ones cost one panel each. */
static void move_corners(table_problem *problem, double angle) {
    static const double nodes[] = {-0.906179845938664, -0.538469310105683, 0, 0.538469310105683,
                                   0.906179845938664};
    static const double weights[] = {0.236926885056189, 0.478628670499366, 0.568888888888889,
                                     0.478628670499366, 0.236926885056189};
    while (problem->angle != angle) {
        double from = problem->angle, reach = 0.25 * cos(from);
        double to = fmin(fmax(angle, from - reach), from + reach), half = (to - from) / 2;
        for (size_t k = 0; k < sizeof nodes / sizeof *nodes; k++) {
            add_derivatives(problem, from + half * (1 + nodes[k]), half * weights[k],
                            problem->below);
        }
        problem->angle = to;
    }
}

static double over_cell(double corners[SIDE][SIDE], int i, int j) {
    return corners[i + 1][j + 1] - corners[i][j + 1] - corners[i + 1][j] + corners[i][j];
}

static likelihood table_likelihood(void *user, double angle) {
    table_problem *problem = user;
    move_corners(problem, angle);
    for (int i = 0; i <= problem->rows.levels; i++) {
        for (int j = 0; j <= problem->columns.levels; j++) {
            problem->derivatives[i][j] = 0;
        }
    }
    add_derivatives(problem, angle, 1, problem->derivatives);
    likelihood sum = {0};
    for (int i = 0; i < problem->rows.levels; i++) {
        for (int j = 0; j < problem->columns.levels; j++) {
            double weight = problem->table[i * problem->stride + j];
            if (weight > 0) {
                add_cell(&sum, weight, over_cell(problem->below, i, j),
                         over_cell(problem->derivatives, i, j));
            }
        }
    }
    return sum;
}

static double proportion_below(chd_cuts cuts, int level) {
    return level == 0 ? 0 : level == cuts.levels ? 1 : normal_below(cuts.thresholds[level - 1]);
}

/* Leaves the margins as they are. Cell k is in row k / 2 and column k % 2. */
static void fill_empty_cell(double cells[4]) {
    double total = cells[0] + cells[1] + cells[2] + cells[3];
    for (int k = 0; k < 4 && total > 0; k++) {
        double moved = cells[k] > 0 ? 0 : fmin(0.5, cells[k ^ 1] * cells[k ^ 2] / total / 2);
        cells[k] += moved;
        cells[k ^ 3] += moved;
        cells[k ^ 1] -= moved;
        cells[k ^ 2] -= moved;
    }
}

chd_latent_correlation chd_polychoric(const double *table, int stride, chd_cuts rows,
                                      chd_cuts columns) {
    double fourfold[4], margin[SIDE];
    if (rows.levels == 2 && columns.levels == 2) {
        for (int k = 0; k < 4; k++) {
            fourfold[k] = table[k / 2 * stride + k % 2];
        }
        fill_empty_cell(fourfold);
        table = fourfold;
        stride = 2;
    }
    table_problem problem; /* its corners are many, and only those in use are set */
    problem.table = table;
    problem.stride = stride;
    problem.rows = rows;
    problem.columns = columns;
    problem.angle = 0;
    for (int j = 0; j <= columns.levels; j++) {
        margin[j] = proportion_below(columns, j);
    }
    for (int i = 0; i <= rows.levels; i++) {
        double proportion = proportion_below(rows, i);
        for (int j = 0; j <= columns.levels; j++) {
            problem.below[i][j] = proportion * margin[j];
        }
    }
    return maximise(table_likelihood, &problem);
}

/* ---- A continuous variable and an ordinal one ---- */

typedef struct serial_problem {
    const double *weights, *sums;
    int stride, bins;
    chd_cuts columns;
} serial_problem;

/* Given x, the latent variable is below τ with probability Φ((τ − x sin θ) / cos θ). */
static likelihood serial_likelihood(void *user, double angle) {
    const serial_problem *problem = user;
    int levels = problem->columns.levels;
    double sine = sin(angle), cosine = cos(angle);
    likelihood sum = {0};
    for (int i = 0; i < problem->bins; i++) {
        for (int j = 0; j < levels; j++) {
            double weight = problem->weights[i * problem->stride + j];
            if (!(weight > 0)) {
                continue;
            }
            double x = problem->sums[i * problem->stride + j] / weight;
            double probability = j == levels - 1, derivative = 0;
            for (int k = j > 0 ? j - 1 : 0; k <= j && k < levels - 1; k++) {
                double cut = problem->columns.thresholds[k], z = (cut - x * sine) / cosine;
                double sign = k == j ? 1 : -1;
                probability += sign * normal_below(z);
                derivative += sign * normal_density(z) * (cut * sine - x) / (cosine * cosine);
            }
            add_cell(&sum, weight, probability, derivative);
        }
    }
    return sum;
}

chd_latent_correlation chd_polyserial(const double *weights, const double *sums, int stride,
                                      int bins, chd_cuts columns) {
    return maximise(serial_likelihood, &(serial_problem){weights, sums, stride, bins, columns});
}
