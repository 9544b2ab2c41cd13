/* Held-out log-likelihood on six binary benchmarks, from one graph and from an average. */
#include <math.h>
#include <stdlib.h>

#include "bench/kit/dataset.h"
#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/study.h"
#include "bench/kit/table.h"

typedef struct benchmark {
    const char *name;
    double target;  /* the project's own aim for one bic graph, or NaN */
    double winmine; /* Rooshenas and Lowd, PMLR 32, Table 1 */
} benchmark;

static const benchmark benchmarks[] = {
    {"nltcs", NAN, -6.02},   {"plants", -13.5, -12.65}, {"baudio", NAN, -40.50},
    {"jester", NAN, -53.85}, {"dna", -80.6, -80.65},    {"bbc", -257.5, -257.86},
};

/* The same for every set. A few resamples try each way to score, from the heaviest penalty to the
 * lightest; the one that does best then gets many. */
static const char *const scorings[] = {"score=bic", "score=qnml", "score=bec cost=2", "score=aic"};
static const char *const predictives[] = {"half", "evu", "bdeu"};

enum {
    FEW_GRAPHS = 8,
    MANY_GRAPHS = 64,
    STEPS_OF_ONE = 30000, /* per variable, for the single graph… */
    MAX_STEPS_OF_ONE = 10000000,
    STEPS_OF_EACH = 1000, /* …and for each resample */
    MIN_STEPS_OF_EACH = 100000,
    MAX_STEPS_OF_EACH = 300000
};

static const flag flags[] = {
    {"only", "A,B", "only these sets"},
    {"graphs", "N", "how many resamples the largest average has (default: 64)"},
    {"csv", "FILE", "write the table as CSV too; - is standard output"},
};

typedef struct question {
    const char *stem; /* of the three files */
    words options;
    int graphs;
} question;

typedef struct candidate {
    const char *scoring, *predictive;
    int graphs;
    chd_model *model;
    double validation;
} candidate;

static double mean_on(const question *set, const char *split_name, const candidate *one) {
    chd_context *context = context_with(split(text_of("predictive=%s", one->predictive), " "));
    chd_result *result = NULL;
    const char *path = text_of("%s.%s.csv", set->stem, split_name);
    check(context, chd_predict(context, one->model, path, &result));
    double mean = chd_result_number(result, "mean_log_likelihood");
    chd_result_free(result);
    chd_context_free(context);
    return mean;
}

static candidate learn(const question *set, const chd_data *data, const char *scoring, int graphs) {
    double p = (double)chd_data_variables(data);
    double each = fmin(fmax(STEPS_OF_EACH * p, MIN_STEPS_OF_EACH), MAX_STEPS_OF_EACH);
    const char *budget = graphs > 1
                             ? text_of("bootstrap=%d chains=1 steps=%.0f", graphs, each)
                             : text_of("steps=%.0f", fmin(STEPS_OF_ONE * p, MAX_STEPS_OF_ONE));
    /* A model of discrete data is that of a decomposable graph, so no other is worth a search. */
    const char *options = text_of("decomposable=true %s %s", scoring, budget);
    chd_context *context = context_with(with_words(split(options, " "), set->options));
    candidate made = {scoring, predictives[0], .graphs = graphs};
    chd_result *result = NULL;
    check(context, chd_learn(context, data, &result));
    check(context, chd_model_new(context, result, &made.model));
    chd_result_free(result);
    chd_context_free(context);
    return made;
}

/* Takes over the entrant's model. */
static void keep_better(const question *set, candidate entrant, candidate *best) {
    chd_model *former = best->model;
    for (size_t i = 0; i < COUNT_OF(predictives); i++) {
        entrant.predictive = predictives[i];
        entrant.validation = mean_on(set, "valid", &entrant);
        *best = entrant.validation > best->validation ? entrant : *best;
    }
    chd_model_free(best->model == former ? entrant.model : former);
}

/* No test figure takes part in a choice. */
static json_t *density_task(const void *asked) {
    const question *set = asked;
    dataset train = {.path = text_of("%s.train.csv", set->stem)};
    const chd_data *data = dataset_read(&train, context_with(split("type=discrete", " ")));
    candidate best = {.validation = -INFINITY};
    for (size_t i = 0; i < COUNT_OF(scorings); i++) {
        keep_better(set, learn(set, data, scorings[i], (int)fmin(FEW_GRAPHS, set->graphs)), &best);
    }
    if (set->graphs > FEW_GRAPHS) {
        keep_better(set, learn(set, data, best.scoring, set->graphs), &best);
    }
    candidate single = learn(set, data, "score=bic", 1);
    double alone = mean_on(set, "test", &single);
    keep_better(set, single, &best);
    return json_pack("{so ss ss si so so}", "single", json_figure(alone), "scoring", best.scoring,
                     "predictive", best.predictive, "graphs", best.graphs, "validation",
                     json_figure(best.validation), "test",
                     json_figure(mean_on(set, "test", &best)));
}

static void add_figure(table *cells, double figure, int decimals) {
    table_number(cells, figure, with_decimals(figure, decimals));
}

static void add_row(table *cells, const benchmark *set, const json_t *answer) {
    double single = figure_at(answer, "single"), test = figure_at(answer, "test");
    table_text(cells, set->name);
    add_figure(cells, single, 3);
    add_figure(cells, set->target, 1);
    table_text(cells, isnan(set->target) ? NULL : single >= set->target ? "met" : "missed");
    table_text(cells, text_of("%s", json_string_value(json_object_get(answer, "scoring"))));
    table_text(cells, text_of("%s", json_string_value(json_object_get(answer, "predictive"))));
    add_figure(cells, figure_at(answer, "graphs"), 0);
    add_figure(cells, figure_at(answer, "validation"), 3);
    add_figure(cells, test, 3);
    add_figure(cells, set->winmine, 2);
    table_text(cells, test > set->winmine ? "yes" : "no");
}

/* Quits on an unknown name or a missing file, before any work is done. */
static const benchmark *find_set(const char *folder, const char *name, words *inputs) {
    const benchmark *set = benchmarks;
    while (!same(set->name, name)) {
        if (++set == benchmarks + COUNT_OF(benchmarks)) {
            quit(EXIT_USAGE, "--only: there is no set '%s'; see docs/reference/bench.md", name);
        }
    }
    const char *const splits[] = {"train", "valid", "test"};
    for (size_t i = 0; i < COUNT_OF(splits); i++) {
        const char *path = text_of("%s/density/%s.%s.csv", folder, name, splits[i]);
        close_file(open_file(path, "r"), path);
        *inputs = with_word(*inputs, path);
    }
    return set;
}

static int run_density(const arguments *given) {
    if (given->operands.count != 1) {
        quit(EXIT_USAGE, "density needs one FOLDER; see chordata-bench density --help");
    }
    const char *folder = given->operands.items[0], *csv = value_of(given->flags, "csv");
    words names = split(value_of(given->flags, "only"), ","), inputs = {0};
    for (size_t i = 0; !value_of(given->flags, "only") && i < COUNT_OF(benchmarks); i++) {
        names = with_word(names, benchmarks[i].name);
    }
    const benchmark **sets = allocate(names.count + 1, sizeof(benchmark *));
    for (size_t i = 0; i < names.count; i++) {
        sets[i] = find_set(folder, names.items[i], &inputs);
    }
    check_output(csv, inputs);
    table *cells = table_new("set,one bic graph,target,verdict,chosen,predictive,graphs,validation,"
                             "test,WinMine,beaten");
    for (size_t i = 0; i < names.count && !interrupted(); i++) {
        question set = {text_of("%s/density/%s", folder, sets[i]->name), given->options,
                        flag_count(given, "graphs", MANY_GRAPHS)};
        fprintf(stderr, "%s\n", sets[i]->name);
        ending end;
        const json_t *answer = ask_child(density_task, &set, &end);
        if (answer) {
            add_row(cells, sets[i], answer);
        } else if (!interrupted()) {
            quit(EXIT_FAILURE, "%s: %s", sets[i]->name, end.failure);
        }
    }
    if (!csv || !same(csv, "-")) {
        table_print(cells, stdout);
    }
    if (csv) {
        table_write_csv(cells, csv);
    }
    return EXIT_SUCCESS;
}

const study density_study = {
    .name = "density",
    .operands = "FOLDER",
    .help = "Compare held-out log-likelihood with WinMine's on six benchmarks.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "run",
    .run = run_density,
};
