/* The study `compare`: from the command line to the runs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/compare/comparison.h"
#include "bench/kit/files.h"
#include "bench/kit/gnuplot.h"
#include "bench/kit/study.h"

/* With no stated target, a run has arrived when it is this many nats short of the best. */
static const double near_enough = 1;

static const flag flags[] = {
    {"strategies", "A,B:NAME=VALUE", "default, strategies, sample, their variants, and peers"},
    {"command", "'NAME=LINE'", "an outside command that reads {data} and writes {edges}"},
    {"time-limit", "S", "stop an outside command or a peer after S seconds (default: 60)"},
    {"simulate", "NAME=VALUE,...",
     "one more data set, from chordata simulate; 'standard' gives six"},
    {"truth", "EDGES", "the true edges; once for each file in turn, or 'none'"},
    {"target", "SCORE", "the score to time; once for each data set (default: the best less 1)"},
    {"seeds", "N", "how many runs of each, counting up from --seed (default: 5)"},
    {"hold-out", "P", "keep this proportion of the rows to measure the likelihood on"},
    {"csv", "FILE", "write every run as CSV; - is standard output"},
    {"plot", "FILE", "draw score against time as .svg, .png or .pdf"},
    {"recovery-plot", "FILE", "draw precision against recall"},
    {"calibration-plot", "FILE", "draw how often pairs of each probability are true edges"},
};

static const struct {
    const char *flag;
    comparison_plot *draw;
} plots[] = {{"plot", plot_scores},
             {"recovery-plot", plot_recovery},
             {"calibration-plot", plot_calibration}};

/* The usual truths of the literature on Gaussian and binary graphs. */
static const char *const standard_truths[] = {
    "shape=random,wishart=true,variables=100",     "shape=cluster,wishart=true,variables=100",
    "shape=scale-free,wishart=true,variables=100", "shape=lattice,wishart=true,variables=100",
    "shape=random,levels=2,variables=36",          "shape=lattice,levels=2,variables=36"};

/* A recipe that begins with the word "standard" stands for each of those, with its own options. */
static words recipes_of(const arguments *given) {
    words stated = flag_values(given, "simulate"), recipes = {0};
    for (size_t i = 0; i < stated.count; i++) {
        const char *rest = stated.items[i] + strcspn(stated.items[i], ",");
        if (!same(text_of("standard%s", rest), stated.items[i])) {
            recipes = with_word(recipes, stated.items[i]);
            continue;
        }
        for (size_t t = 0; t < COUNT_OF(standard_truths); t++) {
            recipes = with_word(recipes, text_of("%s%s", standard_truths[t], rest));
        }
    }
    return recipes;
}

static dataset simulated_set(const char *text, double seed) {
    words recipe = split(text, ",");
    for (size_t i = 0; i < recipe.count; i++) {
        const char *name = name_part(recipe.items[i]);
        if (!option_belongs(name, "simulate") && !same(name, "levels") && !same(name, "seed")) {
            quit(EXIT_USAGE, "--simulate has no '%s'; see chordata simulate --help", name);
        }
    }
    return dataset_simulated(text_of("simulated%s%s", recipe.count ? " " : "", joined(recipe, " ")),
                             with_words(split(text_of("seed=%.0f", seed), " "), recipe));
}

static void choose_sets(const arguments *given, comparison *all) {
    words files = given->operands;
    words recipes = recipes_of(given);
    words truths = flag_values(given, "truth");
    if (truths.count && truths.count != files.count) {
        quit(EXIT_USAGE, "give --truth once for each of the %zu data files, or 'none' in its place",
             files.count);
    }
    all->sets = allocate(all->set_count, sizeof *all->sets);
    for (size_t i = 0; i < all->set_count; i++) {
        dataset *set = &all->sets[i];
        if (i < files.count) {
            set->name = set->path = files.items[i];
            set->truth = truths.count && !same(truths.items[i], "none") ? truths.items[i] : NULL;
        } else {
            *set = simulated_set(recipes.items[i - files.count], all->first_seed);
        }
        set->options = options_in(given->options, SCORING_GROUPS);
        dataset_inspect(set);
    }
}

static bool has_outside_entrant(const comparison *all) {
    bool has = false;
    for (size_t i = 0; i < all->entrant_count; i++) {
        has |= !all->entrants[i].find;
    }
    return has;
}

static void prepare_sets(const arguments *given, comparison *all) {
    double held_out = flag_number(given, "hold-out", 0);
    if (held_out >= 1) {
        quit(EXIT_USAGE, "--hold-out takes a proportion below 1, such as 0.2");
    }
    for (dataset *set = all->sets; set < all->sets + all->set_count; set++) {
        const char *obstacle = dataset_without_rows(set);
        if (obstacle && held_out > 0) {
            quit(EXIT_USAGE, "%s: --hold-out does not apply, since %s", set->name, obstacle);
        }
        if (!obstacle && (held_out > 0 || has_outside_entrant(all))) {
            dataset_prepare(set, held_out, (int)fmod(all->first_seed, 0x1p31));
        }
    }
}

static void check_outputs(const arguments *given) {
    words inputs = with_words(given->operands, flag_values(given, "truth"));
    words outputs = flag_values(given, "csv");
    check_output(value_of(given->flags, "csv"), inputs);
    for (size_t p = 0; p < COUNT_OF(plots); p++) {
        const char *path = value_of(given->flags, plots[p].flag);
        for (size_t i = 0; path && i < outputs.count; i++) {
            if (same(outputs.items[i], path)) {
                quit(EXIT_USAGE, "two outputs would go to %s; give each its own file", path);
            }
        }
        check_plot(path, inputs);
        outputs = path ? with_word(outputs, path) : outputs;
    }
}

static void choose_targets(const arguments *given, comparison *all) {
    words scores = flag_values(given, "target");
    if (scores.count && scores.count != all->set_count) {
        quit(EXIT_USAGE, "give --target once for each of the %zu data sets", all->set_count);
    }
    all->targets = allocate(all->set_count, sizeof *all->targets);
    for (size_t i = 0; i < all->set_count; i++) {
        all->targets[i] = scores.count ? number_in(scores.items[i]) : NAN;
        if (scores.count && isnan(all->targets[i])) {
            quit(EXIT_USAGE, "--target takes a score, not '%s'", scores.items[i]);
        }
    }
}

static void choose_entrants(const arguments *given, comparison *all) {
    words lists = flag_values(given, "strategies");
    words names = lists.count ? split(joined(lists, ","), ",") : default_entrants();
    words commands = flag_values(given, "command");
    all->entrant_count = names.count + commands.count;
    all->entrants = allocate(all->entrant_count, sizeof *all->entrants);
    for (size_t i = 0; i < all->entrant_count; i++) {
        all->entrants[i] = i < names.count ? entrant_named(names.items[i])
                                           : entrant_of_command(commands.items[i - names.count]);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (same(all->entrants[earlier].name, all->entrants[i].name)) {
                quit(EXIT_USAGE, "'%s' is entered twice", all->entrants[i].name);
            }
        }
    }
    if (all->entrant_count == 0) {
        quit(EXIT_USAGE, "--strategies names nothing to compare");
    }
    if (!has_outside_entrant(all) && value_of(given->flags, "time-limit")) {
        quit(EXIT_USAGE,
             "--time-limit is for outside commands and peers; strategies take --seconds");
    }
}

/* A setting that a strategy lacks should not come to light only after the others have run. */
static void check_strategies(const comparison *all) {
    for (const entrant *who = all->entrants; who < all->entrants + all->entrant_count; who++) {
        if (who->find) {
            check_search(who->find, all->sets, with_words(all->terms.options, who->options),
                         who->name);
        }
    }
}

static rules choose_rules(const arguments *given) {
    bool has_budget = value_of(given->options, "seconds") || value_of(given->options, "steps");
    words defaults = split(has_budget ? "threads=1" : "threads=1 seconds=1", " ");
    rules terms = {with_words(defaults, options_in(given->options, SEARCH_GROUPS)),
                   flag_number(given, "time-limit", 60)};
    give_threads(value_of(terms.options, "threads"));
    return terms;
}

/* The entrants take turns, so that a change in the machine's load falls on all of them. Returns
 * whether any run failed. */
static bool run_set(comparison *all, size_t set) {
    bool failed = false;
    bool is_on_terminal = isatty(STDERR_FILENO);
    for (size_t s = 0; s < all->seed_count; s++) {
        for (size_t who = 0; who < all->entrant_count && !interrupted(); who++) {
            const char *seed = text_of("%.0f", all->first_seed + (double)s);
            if (is_on_terminal) {
                fprintf(stderr, "data set %zu of %zu, run %zu of %zu: %.40s", set + 1,
                        all->set_count, s + 1, all->seed_count, all->entrants[who].name);
            }
            run *next = runs_of(all, set, who) + s;
            *next = entrant_run(&all->entrants[who], &all->sets[set], &all->terms, seed);
            failed |= next->outcome == OUTCOME_FAILED;
            fputs(is_on_terminal ? "\r\033[K" : "", stderr);
        }
    }
    return failed;
}

static int compare(const arguments *given) {
    const char *first_seed = value_of(given->options, "seed");
    comparison all = {
        .set_count = given->operands.count + recipes_of(given).count,
        .seed_count = flag_count(given, "seeds", 5),
        .first_seed = first_seed ? number_in(first_seed) : 1,
        .terms = choose_rules(given),
    };
    if (all.set_count == 0) {
        quit(EXIT_USAGE, "name a data file or use --simulate; see chordata-bench compare --help");
    }
    const char *csv = value_of(given->flags, "csv");
    check_outputs(given);
    choose_targets(given, &all);
    choose_entrants(given, &all);
    choose_sets(given, &all);
    prepare_sets(given, &all);
    check_strategies(&all);

    all.runs = allocate(all.set_count * all.entrant_count * all.seed_count, sizeof *all.runs);
    bool failed = false;
    for (size_t set = 0; set < all.set_count && !interrupted(); set++) {
        failed |= run_set(&all, set);
        if (isnan(all.targets[set])) {
            all.targets[set] = best_score(&all, set) - near_enough;
        }
        print_comparison(&all, set, same(csv, "-") ? stderr : stdout);
    }
    if (csv) {
        write_comparison_csv(&all, csv);
    }
    for (size_t p = 0; p < COUNT_OF(plots) && !interrupted(); p++) {
        if (value_of(given->flags, plots[p].flag)) {
            plots[p].draw(&all, value_of(given->flags, plots[p].flag));
        }
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const study compare_study = {
    .name = "compare",
    .operands = "DATA...",
    .help = "Compare searches at equal budgets: by default 1 s on one thread.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = SCORING_GROUPS " " SEARCH_GROUPS,
    .withheld = "strategy",
    .run = compare,
};
