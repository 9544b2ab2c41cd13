/* The study `inference`: how often `compare` finds a difference, and the bootstrap's intervals
 * cover the truth. That is a cycle, which is not chordal, with strong, weak and negative edges. */
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "bench/kit/library.h"
#include "bench/kit/process.h"
#include "bench/kit/study.h"
#include "bench/kit/table.h"

static const flag flags[] = {
    {"sets", "N", "data sets for each figure (default: 200)"},
    {"draws", "N", "permutations or resamples of each (default: 199)"},
    {"variables", "N", "the length of the cycle (default: 8)"},
    {"rows", "N", "in the first group, and in a bootstrap's data (default: 300)"},
    {"only", "A,B", "some of the parts equal, unequal, paired, reversed and coverage"},
    {"kinds", "A,B", "some of continuous, ordinal, binary and incomplete"},
};

static const double partial_correlations[] = {0.25, 0.35, -0.3, 0.15};

typedef struct simulation {
    const char *part, *kind;
    int variables, rows, sets, draws;
    words options;
    gsl_rng *random;
} simulation;

/* Of the edge from v to the next variable. */
static double true_edge(int v) {
    return partial_correlations[(size_t)v % COUNT_OF(partial_correlations)];
}

/* The Cholesky factor of the correlation matrix. The caller frees it. */
static gsl_matrix *factor_of(int count, bool is_reversed) {
    gsl_matrix *matrix = needed(gsl_matrix_alloc(count, count));
    gsl_matrix_set_identity(matrix);
    for (int v = 0; v < count; v++) {
        double entry = is_reversed && v == 0 ? true_edge(v) : -true_edge(v);
        gsl_matrix_set(matrix, v, (v + 1) % count, entry);
        gsl_matrix_set(matrix, (v + 1) % count, v, entry);
    }
    gsl_linalg_cholesky_decomp1(matrix);
    gsl_linalg_cholesky_invert(matrix);
    gsl_vector *scales = needed(gsl_vector_alloc(count));
    gsl_linalg_cholesky_decomp2(matrix, scales);
    gsl_vector_free(scales);
    return matrix;
}

static double as_observed(const simulation *how, double z) {
    return same(how->kind, "binary")    ? z > 0.3
           : same(how->kind, "ordinal") ? 1 + (z > -1) + (z > -0.2) + (z > 0.5) + (z > 1.2)
           : same(how->kind, "incomplete") && gsl_rng_uniform(how->random) < 0.1 ? NAN
                                                                                 : z;
}

/* Column after column, and then the groups and the subjects. A subject's rows correlate at 0.6. */
static double *draw_columns(const simulation *how, size_t rows) {
    size_t count = (size_t)how->variables, first = (size_t)how->rows;
    double *columns = needed(calloc((count + 2) * rows, sizeof *columns));
    double *noise = needed(calloc(count * rows, sizeof *noise));
    gsl_matrix *factors[] = {factor_of(how->variables, false),
                             factor_of(how->variables, same(how->part, "reversed"))};
    for (size_t row = 0; row < rows; row++) {
        double *own = noise + row * count;
        for (size_t v = 0; v < count; v++) {
            own[v] = gsl_ran_ugaussian(how->random);
            if (row >= first && same(how->part, "paired")) {
                own[v] = 0.8 * own[v] + 0.6 * noise[(row - first) * count + v];
            }
            double z = 0;
            for (size_t u = 0; u <= v; u++) {
                z += gsl_matrix_get(factors[row >= first], v, u) * own[u];
            }
            columns[v * rows + row] = as_observed(how, z);
        }
        columns[count * rows + row] = row >= first;
        columns[(count + 1) * rows + row] = (double)(row % first);
    }
    gsl_matrix_free(factors[0]);
    gsl_matrix_free(factors[1]);
    free(noise);
    return columns;
}

static chd_data *draw_data(const simulation *how, chd_context *context) {
    bool has_groups = !same(how->part, "coverage");
    size_t rows = how->rows + (!has_groups ? 0 : how->rows / (same(how->part, "unequal") ? 3 : 1));
    double *columns = draw_columns(how, rows);
    chd_table *cells = NULL;
    chd_data *data = NULL;
    check(context, chd_table_new(context, rows, &cells));
    for (int v = 0; v < how->variables + has_groups + same(how->part, "paired"); v++) {
        const char *name = v < how->variables    ? text_of("x%d", v)
                           : v == how->variables ? "group"
                                                 : "subject";
        check(context, chd_table_add_numbers(context, cells, name, columns + v * rows));
    }
    check(context, chd_data_new(context, cells, &data));
    chd_table_free(cells);
    free(columns);
    return data;
}

enum {
    MAX_FIGURES = 5
};

typedef struct tally {
    const char *names[MAX_FIGURES];
    double hits[MAX_FIGURES], tries[MAX_FIGURES];
} tally;

static void add(tally *sums, int figure, const char *name, bool is_hit) {
    sums->names[figure] = name;
    sums->hits[figure] += is_hit;
    sums->tries[figure]++;
}

static bool covers(const chd_member *member, const char *name, size_t row, double truth) {
    return chd_array_numbers(chd_member_column(member, text_of("%s_low", name)))[row] <= truth &&
           chd_array_numbers(chd_member_column(member, text_of("%s_high", name)))[row] >= truth;
}

static double true_closeness(int count, int v) {
    double round = 0, ahead = 0, sum = 0;
    for (int u = 0; u < count; u++) {
        round += 1 / fabs(true_edge(u));
    }
    for (int step = 0; step < count - 1; step++) {
        ahead += 1 / fabs(true_edge((v + step) % count));
        sum += fmin(ahead, round - ahead);
    }
    return 1 / sum;
}

/* A pair that no resample chose has the interval from 0 to 0. */
static void count_coverage(int count, const chd_result *result, tally *sums) {
    const chd_member *pairs = chd_result_member(result, "stability");
    const chd_member *nodes = chd_result_member(result, "nodes");
    const int *from = chd_array_indices(chd_member_column(pairs, "from"));
    const int *to = chd_array_indices(chd_member_column(pairs, "to"));
    size_t row = 0;
    for (int u = 0; u < count; u++) {
        for (int v = u + 1; v < count; v++) {
            double truth = v == u + 1 ? true_edge(u) : v == u + count - 1 ? true_edge(v) : 0;
            bool is_listed = row < chd_member_rows(pairs) && from[row] == u && to[row] == v;
            add(sums, truth == 0, truth == 0 ? "absent edges" : "edges",
                is_listed ? covers(pairs, "strength", row++, truth) : truth == 0);
        }
        double next = true_edge(u), last = true_edge((u + count - 1) % count);
        add(sums, 2, "strength", covers(nodes, "strength", u, fabs(next) + fabs(last)));
        add(sums, 3, "expected influence", covers(nodes, "expected_influence", u, next + last));
        add(sums, 4, "closeness", covers(nodes, "closeness", u, true_closeness(count, u)));
    }
}

static void run_set(const simulation *how, int set, tally *sums) {
    bool is_bootstrap = same(how->part, "coverage");
    const char *own = text_of(is_bootstrap ? "seed=%d bootstrap=%d subsamples=0%s"
                                           : "seed=%d permutations=%d by=group%s",
                              set, how->draws, same(how->part, "paired") ? " paired=subject" : "");
    chd_context *context = context_with(with_words(how->options, split(own, " ")));
    chd_data *data = draw_data(how, context);
    chd_result *result = NULL;
    check(context, (is_bootstrap ? chd_learn : chd_compare)(context, data, &result));
    if (is_bootstrap) {
        count_coverage(how->variables, result, sums);
    } else {
        add(sums, 0, "largest edge", chd_result_number(result, "p_value") <= 0.05);
        add(sums, 1, "total strength", chd_result_number(result, "strength_p_value") <= 0.05);
    }
    chd_result_free(result);
    chd_data_free(data);
    chd_context_free(context);
}

static void run_cell(const simulation *how, table *cells) {
    tally sums = {0};
    for (int set = 0; set < how->sets && !interrupted(); set++) {
        run_set(how, set, &sums);
    }
    for (int f = 0; f < MAX_FIGURES && sums.names[f]; f++) {
        double rate = sums.hits[f] / sums.tries[f], error = sqrt(rate * (1 - rate) / sums.tries[f]);
        table_text(cells, how->part);
        table_text(cells, how->kind);
        table_text(cells, sums.names[f]);
        table_number(cells, rate, with_decimals(rate, 3));
        table_number(cells, error, with_decimals(error, 3));
    }
}

static words chosen(const arguments *given, const char *name, const char *all) {
    words known = split(all, ","), asked = split(joined(flag_values(given, name), ","), ",");
    for (size_t i = 0; i < asked.count; i++) {
        size_t k = 0;
        while (k < known.count && !same(known.items[k], asked.items[i])) {
            k++;
        }
        if (k == known.count) {
            quit(EXIT_USAGE, "--%s takes some of %s, not '%s'", name, all, asked.items[i]);
        }
    }
    return asked.count ? asked : known;
}

static int run_inference(const arguments *given) {
    words parts = chosen(given, "only", "equal,unequal,paired,reversed,coverage");
    words kinds = chosen(given, "kinds", "continuous,ordinal,binary,incomplete");
    simulation how = {.variables = flag_count(given, "variables", 8),
                      .rows = flag_count(given, "rows", 300),
                      .sets = flag_count(given, "sets", 200),
                      .draws = flag_count(given, "draws", 199),
                      .options = given->options,
                      .random = needed(gsl_rng_alloc(gsl_rng_mt19937))};
    if (how.variables < 4) {
        quit(EXIT_USAGE, "--variables takes 4 or more, since a shorter cycle is chordal");
    }
    table *cells = table_new("part,data,of,proportion,standard error");
    for (size_t i = 0; i < parts.count * kinds.count; i++) {
        how.part = parts.items[i / kinds.count];
        how.kind = kinds.items[i % kinds.count];
        /* Binary columns make a table, whose strengths are not these partial correlations. */
        if (!same(how.part, "coverage") || !same(how.kind, "binary")) {
            run_cell(&how, cells);
        }
    }
    gsl_rng_free(how.random);
    table_print(cells, stdout);
    return EXIT_SUCCESS;
}

const study inference_study = {
    .name = "inference",
    .operands = "",
    .help = "Measure the size and power of compare, and the bootstrap's coverage.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "score search run",
    .withheld = "seed",
    .run = run_inference};
