/* The study `robustness`, after Kontkanen, Myllymäki, Silander, Tirri and Valtonen (1999): how
 * three predictives bear a wrong model. The truth is known here, so its skewness and its distance
 * from the model are measured apart, where the paper read both from the loss. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "bench/kit/gnuplot.h"
#include "bench/kit/table.h"
#include "bench/studies/losses.h"
#include "bench/studies/outputs.h"

static const flag flags[] = {
    {"pairs", "N", "training and test sets from each of the 10 generators (default: 21)"},
    {"training", "N", "rows in a training set (default: 30)"},
    STUDY_OUTPUT_FLAGS,
};

static const network networks[] = {
    {"naive Bayes", {0, 1, 1, 1, 1, 1, 1}, true},
    {"two hubs", {0, 1, 3, 3, 3, 3, 3}, true},
    {"a strip of triangles", {0, 1, 3, 3 << 1, 3 << 2, 3 << 3, 3 << 4}, false},
};

static const struct {
    const char *title;
    double concentration;
} skews[] = {{"skewed", 0.2}, {"uniform", 1}, {"even", 5}};

static const generator generators[] = {
    {"skewed", 0.2, false, 1},          {"skewed, tied", 0.2, true, 1},
    {"skewed, 2 mixed", 0.2, false, 2}, {"skewed, 6 mixed", 0.2, false, 6},
    {"uniform", 1, false, 1},           {"uniform, tied", 1, true, 1},
    {"uniform, 2 mixed", 1, false, 2},  {"even", 5, false, 1},
    {"even, tied", 5, true, 1},         {"even, 2 mixed", 5, false, 2},
};

enum {
    GENERATORS = COUNT_OF(generators),
    TEST_ROWS = 100
};

/* What is measured on one pair of a training and a test set. Losses are in nats per row. */
typedef enum figure {
    ENTROPY,
    DIVERGENCE,
    EVU_LOSS,
    ZEROS,      /* the proportion of the test rows that MAPU calls impossible */
    MAPU_EXTRA, /* its loss less EVU's, both on the other rows alone */
    EVJ_EXTRA,
    HALF_EXTRA,
    FIGURES
} figure;

#define FIGURE_HEADINGS "entropy,divergence,EVU,MAPU zeros,MAPU - EVU,EVJ - EVU,half - EVU"

typedef struct findings {
    const network *shape;
    size_t pairs;             /* from each generator */
    double *figures[FIGURES]; /* by generator, then by pair */
} findings;

static void run_pair(findings *found, size_t at, int training_rows, gsl_rng *random) {
    joint truth = draw_joint(found->shape, &generators[at / found->pairs], random);
    int counts[CELLS] = {0}, possible = 0;
    for (int row = 0; row < training_rows; row++) {
        counts[draw_cell(&truth, random)]++;
    }
    losses loss = losses_after(found->shape, counts);
    double sums[FIGURES] = {0};
    for (int row = 0; row < TEST_ROWS; row++) {
        unsigned cell = draw_cell(&truth, random);
        double evu = loss.of[EVU][cell];
        bool is_possible = isfinite(loss.of[MAPU][cell]);
        possible += is_possible;
        sums[EVU_LOSS] += evu;
        sums[ZEROS] += !is_possible;
        sums[MAPU_EXTRA] += is_possible ? loss.of[MAPU][cell] - evu : 0;
        sums[EVJ_EXTRA] += loss.of[EVJ][cell] - evu;
        sums[HALF_EXTRA] += loss.of[HALF][cell] - evu;
    }
    for (int f = EVU_LOSS; f < FIGURES; f++) {
        found->figures[f][at] = sums[f] / (f == MAPU_EXTRA ? possible : TEST_ROWS);
    }
    found->figures[ENTROPY][at] = joint_entropy(&truth, CELLS - 1);
    found->figures[DIVERGENCE][at] = joint_divergence(&truth, found->shape);
}

/* Where Jeffreys' prior has no closed form, half a count in each cell stands in for it. */
static figure jeffreys_figure(const findings *found) {
    return found->shape->has_jeffreys ? EVJ_EXTRA : HALF_EXTRA;
}

static const char *predictive_name(figure extra) {
    return extra == MAPU_EXTRA ? "MAPU" : extra == EVJ_EXTRA ? "EVJ" : "half";
}

static double correlation(const findings *found, figure a, figure b) {
    return gsl_stats_correlation(found->figures[a], 1, found->figures[b], 1,
                                 GENERATORS * found->pairs);
}

static void describe_trend(const findings *found, figure extra, FILE *stream) {
    double with_entropy = correlation(found, extra, ENTROPY);
    double between = correlation(found, DIVERGENCE, ENTROPY);
    double partial = (correlation(found, extra, DIVERGENCE) - with_entropy * between) /
                     sqrt((1 - with_entropy * with_entropy) * (1 - between * between));
    fprintf(stream,
            "%s - EVU correlates %.2f with EVU's loss, and %.2f with divergence given entropy.\n",
            predictive_name(extra), correlation(found, extra, EVU_LOSS), partial);
}

static void report(const findings *found, table *all, FILE *stream) {
    table *means = table_new("generator," FIGURE_HEADINGS);
    size_t infinite = 0;
    for (size_t g = 0; g < GENERATORS; g++) {
        table_text(means, generators[g].title);
        for (int f = 0; f < FIGURES; f++) {
            double mean = gsl_stats_mean(found->figures[f] + g * found->pairs, 1, found->pairs);
            table_number(means, mean, with_decimals(mean, 3));
        }
    }
    for (size_t at = 0; at < GENERATORS * found->pairs; at++) {
        infinite += found->figures[ZEROS][at] > 0;
        table_text(all, found->shape->title);
        table_text(all, generators[at / found->pairs].title);
        for (int f = 0; f < FIGURES; f++) {
            table_number(all, found->figures[f][at], "");
        }
    }
    fprintf(stream, "Fitting %s: means, in nats per row\n", found->shape->title);
    table_print(means, stream);
    fprintf(stream,
            "MAPU's loss is infinite in %zu of %zu pairs. MAPU - EVU leaves out the rows to which\n"
            "MAPU gave no probability, which flatters it.\n",
            infinite, GENERATORS * found->pairs);
    describe_trend(found, MAPU_EXTRA, stream);
    describe_trend(found, jeffreys_figure(found), stream);
    fputc('\n', stream);
}

static void draw_panel(const findings *found, figure extra, FILE *script) {
    fputs("$pairs << END\n", script);
    for (size_t at = 0; at < GENERATORS * found->pairs; at++) {
        fprintf(script, "%f %f %g %d\n", found->figures[EVU_LOSS][at], found->figures[extra][at],
                generators[at / found->pairs].concentration,
                extra == MAPU_EXTRA && found->figures[ZEROS][at] > 0);
    }
    fprintf(script,
            "END\nset title '%s: %s against EVU'\nset xlabel 'loss of EVU (nats per row)' offset "
            "0,0.7\n"
            "set ylabel 'loss of %s less that of EVU'\nset xzeroaxis linetype 1 linecolor 'black'\n"
            "set key below horizontal Left reverse samplen 1\nplot ",
            found->shape->title, predictive_name(extra), predictive_name(extra));
    for (size_t s = 0; s < COUNT_OF(skews); s++) {
        for (int is_hollow = 0; is_hollow < 2; is_hollow++) {
            fprintf(script,
                    "$pairs using 1:($3 == %g && $4 == %d ? $2 : NaN) title '%s' with points %s "
                    "pointtype %d pointsize 0.8, ",
                    skews[s].concentration, is_hollow, is_hollow ? "" : skews[s].title,
                    plot_colour(s), 7 - is_hollow);
        }
    }
    fprintf(script, "NaN title '%s' with points pointtype 6 pointsize 0.8 linecolor 'black'\n",
            extra == MAPU_EXTRA ? "had zeros" : "");
}

static int robustness(const arguments *given) {
    study_outputs outputs = check_study_outputs(given);
    int pairs = flag_count(given, "pairs", 21), training_rows = flag_count(given, "training", 30);
    if (training_rows < 10) {
        quit(EXIT_USAGE, "--training takes 10 or more, as with fewer MAPU may refuse every row");
    }
    gsl_rng *random = study_generator(given);
    table *all = table_new("network,generator," FIGURE_HEADINGS);
    findings found[COUNT_OF(networks)];
    for (size_t i = 0; i < COUNT_OF(networks); i++) {
        found[i] = (findings){&networks[i], .pairs = pairs};
        for (int f = 0; f < FIGURES; f++) {
            found[i].figures[f] = allocate(GENERATORS * found[i].pairs, sizeof(double));
        }
        for (size_t at = 0; at < GENERATORS * found[i].pairs; at++) {
            run_pair(&found[i], at, training_rows, random);
            quit_if_interrupted();
        }
        report(&found[i], all, outputs.report);
    }
    gsl_rng_free(random);
    if (outputs.csv) {
        table_write_csv(all, outputs.csv);
    }
    if (outputs.plot) {
        FILE *script = plot_start(outputs.plot, 2 * COUNT_OF(networks));
        for (size_t i = 0; i < COUNT_OF(networks); i++) {
            draw_panel(&found[i], MAPU_EXTRA, script);
            draw_panel(&found[i], jeffreys_figure(&found[i]), script);
        }
        plot_finish(script, outputs.plot);
    }
    return EXIT_SUCCESS;
}

const study robustness_study = {
    .name = "robustness",
    .operands = "",
    .help = "How the predictives map, evu and evj cope with a wrong model and skewed data.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "run",
    .withheld = "threads",
    .run = robustness,
};
