/* The study `errors`: Figures 1 and 2 of Corander and Marttinen (2006). The data are N(0, σ²), and
 * the larger model has a free mean.
 *
 * Every criterion depends on the sample through r² = n x̄² / Σx² alone. Freeing the mean of n values
 * is the same problem as joining two variables with correlation r and n degrees of freedom, which
 * is a sample of n + 1. So the library's gain for that edge, times n/(n + 1), is the paper's
 * equation 20. The study finds where that gain passes each bar, and counts the samples beyond. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#include "bench/kit/gnuplot.h"
#include "bench/kit/library.h"
#include "bench/kit/process.h"
#include "bench/kit/table.h"
#include "bench/studies/outputs.h"

static const flag flags[] = {
    {"replicates", "N", "how many samples of each size (default: 1000000)"},
    STUDY_OUTPUT_FLAGS,
};

static double akaike(double n) {
    (void)n;
    return 1;
}

static double half(double n) {
    (void)n;
    return 0.5;
}

static double hannan_quinn(double n) {
    return log(log(n));
}

static double schwarz(double n) {
    return log(n) / 2;
}

static const struct rule {
    const char *title;
    bool is_entropy;
    double (*cost)(double n);
    double probability; /* that the larger model must pass */
} rules[] = {
    {"AIC", false, akaike, 0.5},
    {"BEC with cost 1/2", true, half, 0.5},
    {"BEC with cost log log n", true, hannan_quinn, 0.5},
    {"SBC", false, schwarz, 0.5},
    {"BEC with cost 1/2", true, half, 0.9},
    {"BEC with cost log log n", true, hannan_quinn, 0.9},
};

enum {
    RULES = COUNT_OF(rules),
    MIN_N = 2,
    MAX_N = 30,
    BISECTIONS = 30
};

typedef struct findings {
    double bars[MAX_N + 1][RULES]; /* on r² */
    double rates[MAX_N + 1][RULES];
} findings;

/* What the free mean adds to the fit, by the library's score. */
static double gain_in_fit(bool is_entropy, int n, double r_squared) {
    chd_context *context = context_with(split(is_entropy ? "score=bec cost=0" : "score=aic", " "));
    char rows[16];
    snprintf(rows, sizeof rows, "%d", n + 1);
    double r = sqrt(r_squared);
    chd_table *matrix = NULL;
    chd_data *data = NULL;
    chd_result *result = NULL;
    check(context, chd_set(context, "matrix", rows));
    check(context, chd_table_new(context, 2, &matrix));
    check(context, chd_table_add_numbers(context, matrix, "x", (double[]){1, r}));
    check(context, chd_table_add_numbers(context, matrix, "mean", (double[]){r, 1}));
    check(context, chd_data_new(context, matrix, &data));
    check(context, chd_add_edge(context, "graph", "x", "mean"));
    check(context, chd_score(context, data, &result));
    double gain = chd_result_number(result, "gain") + (is_entropy ? 0 : 1); /* aic charged 1 */
    chd_result_free(result);
    chd_data_free(data);
    chd_table_free(matrix);
    chd_context_free(context);
    return gain * n / (n + 1);
}

static double find_bar(const struct rule *rule, int n) {
    double needed_gain = rule->cost(n) + log(rule->probability / (1 - rule->probability)), low = 0,
           high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(gain_in_fit(rule->is_entropy, n, middle) > needed_gain ? &high : &low) = middle;
    }
    return (low + high) / 2;
}

/* Each sample is the start of the next larger one. */
static void count_errors(findings *found, int replicates, gsl_rng *generator) {
    for (int i = 0; i < replicates && !interrupted(); i++) {
        double sum = 0, squares = 0;
        for (int n = 1; n <= MAX_N; n++) {
            double x = gsl_ran_gaussian_ziggurat(generator, 1);
            sum += x;
            squares += x * x;
            double r_squared = sum * sum / (n * squares);
            for (int c = 0; c < RULES && n >= MIN_N; c++) {
                found->rates[n][c] += r_squared > found->bars[n][c];
            }
        }
    }
    for (int n = MIN_N; n <= MAX_N; n++) {
        for (int c = 0; c < RULES; c++) {
            found->rates[n][c] /= replicates;
        }
    }
}

/* Under the true model r² is Beta(1/2, (n − 1)/2). */
static double exact_rate(const findings *found, int n, int rule) {
    return gsl_cdf_beta_Q(found->bars[n][rule], 0.5, (n - 1) / 2.0);
}

static void draw_panel(double probability, const char *label, FILE *script) {
    fprintf(script, "set ylabel '%s'\nplot ", label);
    for (int c = 0; c < RULES; c++) {
        size_t style = c < 4 ? c : c - 3; /* a criterion keeps its colour */
        if (rules[c].probability == probability) {
            fprintf(script,
                    "$rates using 1:%d notitle with lines %s, "
                    "$rates using 1:%d title '%s' with points %s %s pointsize 0.7, ",
                    2 * c + 3, plot_line(style), 2 * c + 2, rules[c].title, plot_colour(style),
                    plot_point(style));
        }
    }
    fputs("NaN title 'exact' with lines linewidth 2 linecolor '#777777'\n", script);
}

static void draw(const findings *found, const char *path) {
    FILE *script = plot_start(path, 2);
    fputs("$rates << END\n", script);
    for (int n = MIN_N; n <= MAX_N; n++) {
        fprintf(script, "%d", n);
        for (int c = 0; c < RULES; c++) {
            fprintf(script, " %f %f", found->rates[n][c], exact_rate(found, n, c));
        }
        fputc('\n', script);
    }
    fputs("END\nset xlabel 'sample size n'\nset xrange [1:31]\nset yrange [0:*]\n", script);
    draw_panel(0.5, "how often the free mean is chosen", script);
    draw_panel(0.9, "how often its relative utility passes 0.9", script);
    plot_finish(script, path);
}

static void report(const findings *found, const study_outputs *outputs) {
    table *all = table_new("n,criterion,share,simulated,exact");
    table *brief = table_new("n,AIC,BEC 1/2,BEC log log n,SBC,1/2: > 0.9,log log n: > 0.9");
    double worst = 0;
    for (int n = MIN_N; n <= MAX_N; n++) {
        bool is_shown = n == MIN_N || n % 5 == 0;
        if (is_shown) {
            table_number(brief, n, with_decimals(n, 0));
        }
        for (int c = 0; c < RULES; c++) {
            double rate = found->rates[n][c], exact = exact_rate(found, n, c);
            worst = fmax(worst, fabs(rate - exact));
            table_number(all, n, "");
            table_text(all, rules[c].title);
            table_number(all, rules[c].probability, "");
            table_number(all, rate, "");
            table_number(all, exact, "");
            if (is_shown) {
                table_number(brief, rate, with_decimals(rate, 4));
            }
        }
    }
    table_print(brief, outputs->report);
    fprintf(outputs->report,
            "\nFor n from %d to %d no rate is more than %.4f from its exact value.\n", MIN_N, MAX_N,
            worst);
    if (outputs->csv) {
        table_write_csv(all, outputs->csv);
    }
}

static int errors(const arguments *given) {
    study_outputs outputs = check_study_outputs(given);
    int replicates = flag_count(given, "replicates", 1000000);
    findings *found = allocate(1, sizeof *found);
    for (int n = MIN_N; n <= MAX_N; n++) {
        for (int c = 0; c < RULES; c++) {
            found->bars[n][c] = find_bar(&rules[c], n);
        }
    }
    gsl_rng *generator = study_generator(given);
    count_errors(found, replicates, generator);
    gsl_rng_free(generator);
    quit_if_interrupted();
    report(found, &outputs);
    if (outputs.plot) {
        draw(found, outputs.plot);
    }
    return EXIT_SUCCESS;
}

const study errors_study = {
    .name = "errors",
    .operands = "",
    .help = "How often each criterion gives a normal sample a mean that it does not have.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "run",
    .withheld = "threads",
    .run = errors,
};
