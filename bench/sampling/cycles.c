/* The study `cycles`: how far the default probabilities of `sample` can be believed when the truth
 * has chordless cycles. No prior of the sampler's generates these data. */
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "bench/kit/library.h"
#include "bench/kit/process.h"
#include "bench/sampling/bins.h"

enum {
    SIDE = 7,
    VARIABLES = SIDE * SIDE
};

typedef enum shape {
    RANDOM,
    CLUSTERS,
    LATTICE,
    SHAPES
} shape;

static const flag flags[] = {
    {"replicates", "N", "how many data sets (default: 90)"},
    {"rows", "N", "in each (default: 100, 300 and 1000 in turn)"},
    STUDY_OUTPUT_FLAGS,
};

/* Of u < v. Each shape gives a variable three or four neighbours on average. */
static bool draw_edge(gsl_rng *random, shape kind, int u, int v) {
    if (kind == LATTICE) {
        return v == u + SIDE || (v == u + 1 && v % SIDE);
    }
    return gsl_rng_uniform(random) < (kind == RANDOM ? 0.07 : u / SIDE == v / SIDE ? 0.5 : 0);
}

/* Each edge adds |w| (e_u ± e_v)(e_u ± e_v)ᵀ to the identity, with a normal w. So the matrix is
 * positive definite, and some edges are too weak to be seen. */
static void draw_precision(gsl_rng *random, shape kind, double precision[VARIABLES][VARIABLES]) {
    for (int v = 0; v < VARIABLES; v++) {
        precision[v][v] = 1;
        for (int u = 0; u < v; u++) {
            double weight = draw_edge(random, kind, u, v) ? gsl_ran_gaussian(random, 1) : 0;
            precision[u][v] = precision[v][u] = weight;
            precision[u][u] += fabs(weight);
            precision[v][v] += fabs(weight);
        }
    }
}

/* With the precision L Lᵀ, a row is the solution of Lᵀ x = z. */
static chd_data *draw_data(chd_context *context, gsl_rng *random, double *precision, size_t rows) {
    gsl_matrix *factor = gsl_matrix_alloc(VARIABLES, VARIABLES);
    gsl_matrix *columns = gsl_matrix_alloc(VARIABLES, rows);
    gsl_matrix_view given = gsl_matrix_view_array(precision, VARIABLES, VARIABLES);
    gsl_matrix_memcpy(factor, &given.matrix);
    gsl_linalg_cholesky_decomp1(factor);
    for (size_t i = 0; i < VARIABLES * rows; i++) {
        columns->data[i] = gsl_ran_gaussian(random, 1);
    }
    gsl_blas_dtrsm(CblasLeft, CblasLower, CblasTrans, CblasNonUnit, 1, factor, columns);
    chd_table *table = NULL;
    chd_data *data = NULL;
    check(context, chd_table_new(context, rows, &table));
    for (int v = 0; v < VARIABLES; v++) {
        check(context, chd_table_add_numbers(context, table, text_of("v%d", v),
                                             gsl_matrix_ptr(columns, v, 0)));
    }
    check(context, chd_data_new(context, table, &data));
    chd_table_free(table);
    gsl_matrix_free(columns);
    gsl_matrix_free(factor);
    return data;
}

static int variable_at(const chd_result *result, size_t edge, const char *end) {
    return (int)strtol(chd_result_item_string(result, "edges", edge, end) + 1, NULL, 10);
}

static void replicate(chd_context *context, gsl_rng *random, shape kind, size_t rows, bin *bins) {
    double precision[VARIABLES][VARIABLES], probabilities[VARIABLES][VARIABLES] = {{0}};
    draw_precision(random, kind, precision);
    chd_data *data = draw_data(context, random, &precision[0][0], rows);
    chd_result *result = NULL;
    check(context, chd_set(context, "seed", text_of("%lu", gsl_rng_get(random))));
    check(context, chd_sample(context, data, &result));
    for (size_t i = 0; i < chd_result_length(result, "edges"); i++) {
        probabilities[variable_at(result, i, "from")][variable_at(result, i, "to")] =
            chd_result_item_number(result, "edges", i, "probability");
    }
    for (int u = 0; u < VARIABLES; u++) {
        for (int v = u + 1; v < VARIABLES; v++) {
            count_pair(bins, probabilities[u][v], precision[u][v] != 0);
        }
    }
    end_data_set(bins);
    chd_result_free(result);
    chd_data_free(data);
}

static int cycles(const arguments *given) {
    static const int default_rows[] = {100, 300, 1000};
    study_outputs outputs = check_study_outputs(given);
    int replicates = flag_count(given, "replicates", 90);
    gsl_rng *random = study_generator(given);
    chd_context *context =
        context_with(split("type=gaussian steps=500000 chains=2 keep=2 threads=1", " "));
    bin bins[BINS] = {0};
    for (int i = 0; i < replicates; i++) {
        quit_if_interrupted();
        int rows = flag_count(given, "rows", default_rows[i / SHAPES % COUNT_OF(default_rows)]);
        replicate(context, random, (shape)(i % SHAPES), (size_t)rows, bins);
    }
    chd_context_free(context);
    gsl_rng_free(random);
    report_bins(bins, outputs);
    return EXIT_SUCCESS;
}

const study cycles_study = {
    .name = "cycles",
    .operands = "",
    .help = "Check sample's edge probabilities on graphs that are not chordal.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "run",
    .withheld = "threads",
    .run = cycles,
};
