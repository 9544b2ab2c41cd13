/* The study `calibration`: on data drawn from the prior of `bayes`, a pair given probability q
 * should be an edge a proportion q of the time. It tests the score, the chain and the tallies at
 * once.
 */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "bench/kit/library.h"
#include "bench/kit/process.h"
#include "bench/sampling/bins.h"

enum {
    VARIABLES = 5,
    ROWS = 12,
    DELTA = 3
};

static const flag flags[] = {
    {"replicates", "N", "how many data sets (default: 4000)"},
    STUDY_OUTPUT_FLAGS,
};

typedef struct graph {
    unsigned neighbours[VARIABLES];
    int order[VARIABLES]; /* perfect */
} graph;

static bool is_complete(const graph *g, unsigned set) {
    for (int v = 0; v < VARIABLES; v++) {
        if (set >> v & 1 && set & ~g->neighbours[v] & ~(1U << v)) {
            return false;
        }
    }
    return true;
}

/* Takes away vertices whose neighbours are complete. False if the graph is not chordal. */
static bool find_order(graph *g) {
    unsigned left = (1U << VARIABLES) - 1;
    for (int place = VARIABLES - 1; place >= 0; place--) {
        int v = 0;
        while (v < VARIABLES && !(left >> v & 1 && is_complete(g, g->neighbours[v] & left))) {
            v++;
        }
        if (v == VARIABLES) {
            return false;
        }
        g->order[place] = v;
        left ^= 1U << v;
    }
    return true;
}

/* Uniform over the chordal graphs. */
static graph draw_graph(gsl_rng *random) {
    graph g;
    do {
        g = (graph){0};
        for (int u = 0; u < VARIABLES; u++) {
            for (int v = u + 1; v < VARIABLES; v++) {
                unsigned joined = (unsigned)gsl_rng_uniform_int(random, 2);
                g.neighbours[u] |= joined << v;
                g.neighbours[v] |= joined << u;
            }
        }
    } while (!find_order(&g));
    return g;
}

/* Under the hyper inverse Wishart law with Φ = I, a variable with r parents has the residual
 * variance σ² = 1/χ²(δ + r), and slopes that are independent N(0, σ²). */
static void draw_rows(gsl_rng *random, const graph *g, double columns[VARIABLES][ROWS]) {
    unsigned earlier = 0;
    for (int place = 0; place < VARIABLES; place++) {
        int v = g->order[place];
        unsigned parents = g->neighbours[v] & earlier;
        double sigma = 1 / sqrt(gsl_ran_chisq(random, DELTA + __builtin_popcount(parents)));
        for (int row = 0; row < ROWS; row++) {
            columns[v][row] = gsl_ran_gaussian(random, sigma);
        }
        for (; parents; parents &= parents - 1) {
            double slope = gsl_ran_gaussian(random, sigma);
            for (int row = 0; row < ROWS; row++) {
                columns[v][row] += slope * columns[__builtin_ctz(parents)][row];
            }
        }
        earlier |= 1U << v;
    }
}

static void find_probabilities(chd_context *context, double columns[VARIABLES][ROWS],
                               double probabilities[VARIABLES][VARIABLES]) {
    chd_table *rows = NULL;
    chd_data *data = NULL;
    chd_result *result = NULL;
    check(context, chd_table_new(context, ROWS, &rows));
    for (int v = 0; v < VARIABLES; v++) {
        check(context,
              chd_table_add_numbers(context, rows, (char[]){(char)('a' + v), 0}, columns[v]));
    }
    check(context, chd_data_new(context, rows, &data));
    check(context, chd_sample(context, data, &result));
    for (size_t i = 0; i < chd_result_length(result, "edges"); i++) {
        int u = *chd_result_item_string(result, "edges", i, "from") - 'a';
        int v = *chd_result_item_string(result, "edges", i, "to") - 'a';
        probabilities[u][v] = chd_result_item_number(result, "edges", i, "probability");
    }
    chd_result_free(result);
    chd_data_free(data);
    chd_table_free(rows);
}

static void replicate(chd_context *context, gsl_rng *random, bin *bins) {
    graph truth = draw_graph(random);
    double columns[VARIABLES][ROWS], probabilities[VARIABLES][VARIABLES] = {{0}};
    char seed[24];
    draw_rows(random, &truth, columns);
    snprintf(seed, sizeof seed, "%lu", gsl_rng_get(random));
    check(context, chd_set(context, "seed", seed));
    find_probabilities(context, columns, probabilities);
    for (int u = 0; u < VARIABLES; u++) {
        for (int v = u + 1; v < VARIABLES; v++) {
            count_pair(bins, probabilities[u][v], truth.neighbours[u] >> v & 1);
        }
    }
    end_data_set(bins);
}

static int calibration(const arguments *given) {
    study_outputs outputs = check_study_outputs(given);
    int replicates = flag_count(given, "replicates", 4000);
    gsl_rng *random = study_generator(given);
    chd_context *context = context_with(split(
        "type=gaussian score=bayes phi=1 max-clique=5 method=chain steps=20000 threads=1", " "));
    bin bins[BINS] = {0};
    for (int i = 0; i < replicates; i++) {
        quit_if_interrupted();
        replicate(context, random, bins);
    }
    chd_context_free(context);
    gsl_rng_free(random);
    report_bins(bins, outputs);
    return EXIT_SUCCESS;
}

const study calibration_study = {
    .name = "calibration",
    .operands = "",
    .help = "Check sample's edge probabilities on data drawn from the prior of bayes.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "run",
    .withheld = "threads",
    .run = calibration,
};
