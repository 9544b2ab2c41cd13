/* The study `recovery`: how well each score finds a known graph as the sample grows. */
#include <math.h>
#include <stdlib.h>

#include "bench/kit/edges.h"
#include "bench/kit/files.h"
#include "bench/kit/gnuplot.h"
#include "bench/kit/process.h"
#include "bench/kit/recovery.h"
#include "bench/kit/table.h"
#include "bench/studies/outputs.h"

static const flag flags[] = {
    {"seeds", "N", "how many random models of each kind (default: 15)"},
    {"sizes", "A,B", "the sample sizes (default: nine from 20 to 10000)"},
    STUDY_OUTPUT_FLAGS,
};

static const struct setting {
    const char *title, *type, *recipe;
    int steps;
} settings[] = {
    {"10 Gaussian variables", "gaussian", "variables=10 clique-size=4 degree=3", 20000},
    {"50 Gaussian variables", "gaussian", "variables=50 clique-size=4 degree=3", 200000},
    {"10 variables of 3 levels", "discrete", "variables=10 clique-size=3 degree=3 levels=3", 20000},
    {"50 variables of 2 levels", "discrete", "variables=50 clique-size=4 degree=3 levels=2",
     200000},
};

typedef enum figure {
    FIGURE_F1,
    FIGURE_FALSE,
    FIGURE_MISSED,
    FIGURE_OUTDONE, /* 1 if the true graph scores higher than the one found */
    FIGURES
} figure;

/* One sample, on which every score is tried. */
typedef struct question {
    words recipe, options, scores;
    const char *path;
} question;

/* Over the seeds, for one setting, size and score. */
typedef struct tally {
    double means[FIGURES], f1_squares;
} tally;

typedef struct sheet {
    const struct setting *setting;
    words sizes, scores;
    int seeds;
    tally *tallies; /* by size, then by score */
} sheet;

static json_t *try_score(const question *asked, const char *score, const chd_data *data,
                         edge_set *truth) {
    words options = with_word(asked->options, text_of("score=%s", score));
    chd_context *context = context_with(options);
    chd_context *scoring = context_with(options_in(options, SCORING_GROUPS));
    chd_result *learnt = NULL, *stated = NULL;
    check(context, chd_learn(context, data, &learnt));
    edge_set *found = edges_of_result(learnt);
    json_t *recovery = needed(json_object());
    add_recovery(recovery, found, truth);
    double actual = (double)json_object_size(truth);
    double hits = round(figure_at(recovery, "recall") * actual);

    /* A tiny sample may have lost a variable, as constant; the truth then has no score. */
    bool is_outdone =
        !score_edges(scoring, data, truth, &stated) &&
        chd_result_number(stated, "score") > chd_result_number(learnt, "score") + 1e-6;
    return json_pack("[ffff]", figure_at(recovery, "f1"), (double)json_object_size(found) - hits,
                     actual - hits, (double)is_outdone);
}

static json_t *recover_task(const void *task) {
    const question *asked = task;
    chd_context *context = context_with(asked->recipe), *reader = context_with(asked->options);
    chd_result *model = NULL;
    chd_data *data = NULL;
    check(context, chd_simulate(context, &model));
    check(context, chd_result_write(context, model, "data", asked->path));
    check(reader, chd_data_read(reader, asked->path, &data));
    json_t *answers = needed(json_object());
    for (size_t s = 0; s < asked->scores.count; s++) {
        const char *score = asked->scores.items[s];
        json_object_set_new(answers, score, try_score(asked, score, data, edges_of_result(model)));
    }
    return answers;
}

static tally *tally_at(const sheet *results, size_t size, size_t score) {
    return &results->tallies[size * results->scores.count + score];
}

static void run_sample(const sheet *results, const arguments *given, size_t size, int replicate) {
    const struct setting *setting = results->setting;
    const char *seed = text_of("seed=%lu", study_seed(given) + replicate);
    const char *recipe =
        text_of("%s rows=%s %s", setting->recipe, results->sizes.items[size], seed);
    const char *default_value =
        text_of("type=%s strategy=anneal threads=1 steps=%d", setting->type, setting->steps);
    question asked = {split(recipe, " "),
                      with_word(with_words(split(default_value, " "), given->options), seed),
                      results->scores, scratch_path("rows.csv")};
    ending end;
    const json_t *answers = ask_child(recover_task, &asked, &end);
    quit_if_interrupted();
    if (end.failure) {
        quit(EXIT_FAILURE, "%s: %s", recipe, end.failure);
    }
    for (size_t s = 0; s < results->scores.count; s++) {
        const json_t *figures = json_object_get(answers, results->scores.items[s]);
        tally *sums = tally_at(results, size, s);
        for (int f = 0; f < FIGURES; f++) {
            double value = json_number_value(json_array_get(figures, f));
            sums->means[f] += value / results->seeds;
            sums->f1_squares += f == FIGURE_F1 ? value * value / results->seeds : 0;
        }
    }
}

static sheet run_setting(const struct setting *setting, const arguments *given, words sizes) {
    sheet results = {setting, sizes, .seeds = flag_count(given, "seeds", 15)};
    words scores = split(described(chd_describe_option, "score", CHD_FIELD_ARGUMENT), "|");
    for (size_t s = 0; s < scores.count; s++) {
        if (!same(scores.items[s], "qnml") || same(setting->type, "discrete")) {
            results.scores = with_word(results.scores, scores.items[s]);
        }
    }
    results.tallies = allocate(sizes.count * results.scores.count, sizeof(tally));
    for (size_t size = 0; size < sizes.count; size++) {
        for (int replicate = 0; replicate < results.seeds; replicate++) {
            run_sample(&results, given, size, replicate);
        }
    }
    return results;
}

static void report(const sheet *results, table *all, FILE *stream) {
    table *brief = table_new(text_of("n,%s", joined(results->scores, ",")));
    double outdone = 0;
    for (size_t size = 0; size < results->sizes.count; size++) {
        const char *n = results->sizes.items[size];
        table_number(brief, number_in(n), n);
        for (size_t s = 0; s < results->scores.count; s++) {
            const tally *sums = tally_at(results, size, s);
            double f1 = sums->means[FIGURE_F1], variance = fmax(sums->f1_squares - f1 * f1, 0);
            table_number(brief, f1, text_of("%.2f (%.0f)", f1, sums->means[FIGURE_FALSE]));
            outdone += sums->means[FIGURE_OUTDONE] * results->seeds;
            table_text(all, results->setting->title);
            table_number(all, number_in(n), "");
            table_text(all, results->scores.items[s]);
            for (int f = 0; f < FIGURES; f++) {
                table_number(all, sums->means[f], "");
            }
            table_number(all, results->seeds > 1 ? sqrt(variance / (results->seeds - 1)) : NAN, "");
        }
    }
    fprintf(stream, "%s: mean F1 (false edges) over %d\n", results->setting->title, results->seeds);
    table_print(brief, stream);
    fprintf(stream, "The true graph outscored the one found in %.0f of %zu searches.\n\n", outdone,
            results->sizes.count * results->scores.count * results->seeds);
    fflush(stream);
}

static void draw_panel(const sheet *results, FILE *script) {
    fputs("$f1 << END\n", script);
    for (size_t size = 0; size < results->sizes.count; size++) {
        fprintf(script, "%f", number_in(results->sizes.items[size]));
        for (size_t s = 0; s < results->scores.count; s++) {
            fprintf(script, " %f", tally_at(results, size, s)->means[FIGURE_F1]);
        }
        fputc('\n', script);
    }
    fprintf(script,
            "END\nset title '%s'\nset logscale x\nset xlabel 'sample size n'\n"
            "set autoscale xfix\nset ylabel 'F1 of the edges'\nset yrange [0:1.02]\n"
            "set key bottom right\nplot ",
            results->setting->title);
    for (size_t s = 0; s < results->scores.count; s++) {
        fprintf(script, "$f1 using 1:%zu title '%s' with linespoints %s %s%s", s + 2,
                results->scores.items[s], plot_line(s), plot_point(s),
                s + 1 < results->scores.count ? ", " : "\n");
    }
}

static int recovery(const arguments *given) {
    study_outputs outputs = check_study_outputs(given);
    const char *listed = value_of(given->flags, "sizes");
    words sizes = split(listed ? listed : "20,50,100,200,500,1000,2000,5000,10000", ",");
    for (size_t i = 0; i < sizes.count || i == 0; i++) {
        double n = sizes.count ? number_in(sizes.items[i]) : NAN;
        if (!(n >= 3 && n == floor(n)) || (i > 0 && n <= number_in(sizes.items[i - 1]))) {
            quit(EXIT_USAGE, "--sizes takes rising whole numbers from 3 up, not '%s'", listed);
        }
    }
    table *all = table_new("setting,n,score,f1,false_edges,missed_edges,outdone,f1_error");
    sheet results[COUNT_OF(settings)];
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        results[i] = run_setting(&settings[i], given, sizes);
        report(&results[i], all, outputs.report);
    }
    if (outputs.csv) {
        table_write_csv(all, outputs.csv);
    }
    if (outputs.plot) {
        FILE *script = plot_start(outputs.plot, COUNT_OF(settings));
        for (size_t i = 0; i < COUNT_OF(settings); i++) {
            draw_panel(&results[i], script);
        }
        plot_finish(script, outputs.plot);
    }
    return EXIT_SUCCESS;
}

const study recovery_study = {
    .name = "recovery",
    .operands = "",
    .help = "How well each score recovers a known graph as the sample grows.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "search run",
    .run = recovery,
};
