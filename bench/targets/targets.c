/* The study `targets`: every figure that the project aims at, measured beside its target. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/kit/files.h"
#include "bench/kit/spread.h"
#include "bench/kit/study.h"
#include "bench/kit/table.h"
#include "bench/targets/trial.h"

static const flag flags[] = {
    {"only", "A,B", "only these trials or groups, such as optima or large/sp100"},
    {"seeds", "N", "how many runs of each, counting up from --seed (default: 5)"},
    {"shuffle", NULL, "put each file's columns in another order for every seed"},
    {"csv", "FILE", "write the table as CSV too; - is standard output"},
};

static const struct {
    const char *name;
    bool more_is_better;
    int decimals; /* −1 for three significant digits */
} quantities[QUANTITY_COUNT] = {
    [SCORE] = {"score", true, 3},
    [GAIN] = {"gain", true, 2},
    [SEARCH_SECONDS] = {"search s", false, -1},
    [WALL_SECONDS] = {"wall s", false, -1},
    [PEAK_MEGABYTES] = {"peak MB", false, -1},
    [F1] = {"F1", true, 4},
    [F1_LOST] = {"F1 lost", false, 4},
    [SPEED_UP] = {"speed-up", true, 2},
    [SCORE_ERROR] = {"relative error", false, -1},
    [MEGABYTES_PER_SECOND] = {"MB/s", true, -1},
    [TIME_RATIO] = {"time at 10x rows", false, 1},
    [EDGE_DIFFERENCE] = {"edge difference", false, 3},
    [MILLION_STEPS_PER_SECOND] = {"million steps/s", true, 2},
    [SCORING_SECONDS] = {"s beyond reading", false, 2},
    [MEMORY_GROWTH] = {"memory over 2,000 rows'", false, 2},
    [MEMORY_RATIO] = {"memory at 10x steps", false, 2},
    [MEMORY_BY_ROWS] = {"memory at 10x rows", false, 1},
    [TIME_BY_COLUMNS] = {"time at 10x columns", false, 1},
    [SLOWDOWN] = {"time over the easy case's", false, 2},
    [EDGES] = {"edges", false, 1},
    [F1_LEAD] = {"F1 less the peer's", true, 4},
    [BRIEF_F1_LEAD] = {"the same in 1/50 of its time", true, 4},
    [PEER_F1] = {"peer's F1", true, 4},
    [PEER_SECONDS] = {"peer's s", false, -1},
    [MIN_PRECISION] = {"precision at the worst size", true, 4},
    [AVERAGE_PRECISION] = {"average precision", true, 4},
    [FALSE_ABOVE_99] = {"false over 0.99", false, 4},
    [EDGE_CORRELATION] = {"correlation of two seeds", true, 3},
    [MEMORY_BY_COLUMNS] = {"memory at 10x columns", false, 1},
};

typedef struct tally {
    table *cells;
    int met, missed;
    bool failed;
} tally;

static bool is_within(const trial *which, const char *choice) {
    size_t length = strlen(choice);
    length -= choice[length - 1] == '/';
    return strncmp(which->name, choice, length) == 0 &&
           (which->name[length] == '\0' || which->name[length] == '/');
}

/* The trials of scale take gigabytes of disk, and those of general graphs hours, so they must be
 * asked for. */
static bool is_chosen(const trial *which, words choices) {
    for (size_t i = 0; i < choices.count; i++) {
        if (is_within(which, choices.items[i])) {
            return true;
        }
    }
    return choices.count == 0 && !is_within(which, "scale") && !is_within(which, "general");
}

static _Noreturn void ask_for_folder(void) {
    quit(EXIT_USAGE,
         "name the one folder that holds classic/, density/, general/, large/ and optima/");
}

/* Trials on simulated data need none. */
static const char *folder_of(const arguments *given) {
    return given->operands.count ? given->operands.items[0] : NULL;
}

/* Returns the files that will be read. */
static words check_choices(words choices, const char *folder) {
    words names = {0};
    words files = {0};
    for (size_t t = 0; trial_at(t); t++) {
        names = with_word(names, trial_at(t)->name);
        const char *file = trial_file(trial_at(t), folder ? folder : ".");
        words read =
            file ? with_word((words){0}, file) : general_files(trial_at(t), folder ? folder : ".");
        if (read.count && is_chosen(trial_at(t), choices)) {
            if (!folder) {
                ask_for_folder();
            }
            files = with_words(files, read);
        }
    }
    for (size_t i = 0; i < choices.count; i++) {
        size_t t = 0;
        while (trial_at(t) && !is_within(trial_at(t), choices.items[i])) {
            t++;
        }
        if (!trial_at(t)) {
            quit(EXIT_USAGE, "there is no trial '%s'; choose from %s", choices.items[i],
                 joined(names, ", "));
        }
    }
    for (size_t i = 0; i < files.count; i++) {
        if (access(files.items[i], R_OK) != 0) {
            quit(EXIT_FAILURE, "cannot read %s: %s; put it there, or choose trials with --only",
                 files.items[i], strerror(errno));
        }
    }
    return files;
}

static void add_value(table *cells, quantity what, double value) {
    int decimals = quantities[what].decimals;
    table_number(cells, value,
                 decimals >= 0        ? with_decimals(value, decimals)
                 : fabs(value) < 1e-6 ? text_of("%.2g", value)
                                      : rounded(value));
}

/* For a score or a gain, when the median run got there. */
static double seconds_to_goal(const attempt *attempts, int count, goal aim) {
    double *seconds = allocate(count, sizeof *seconds);
    for (int i = 0; i < count; i++) {
        const double *measures = attempts[i].search.measures;
        double empty = aim.what == GAIN ? measures[MEASURE_SCORE] - measures[MEASURE_GAIN] : 0;
        seconds[i] = run_seconds_to(&attempts[i].search, empty + aim.bound);
    }
    double median = spread_of(seconds, count).median;
    return (aim.what == SCORE || aim.what == GAIN) && isfinite(median) ? median : NAN;
}

static void add_goal(tally *sheet, const attempt *attempts, int count, goal aim) {
    double sign = quantities[aim.what].more_is_better ? 1 : -1;
    double *values = allocate(count, sizeof *values);
    int hits = 0;
    for (int i = 0; i < count; i++) {
        values[i] = attempts[i].failure ? NAN : attempts[i].values[aim.what];
        hits += sign * values[i] >= sign * aim.bound;
    }
    spread found = spread_of(values, count);
    bool whole = found.count == (size_t)count;
    bool met = whole && sign * found.median >= sign * aim.bound;
    bool is_target = !isnan(aim.bound);
    sheet->met += met;
    sheet->missed += is_target && !met;
    sheet->failed |= !whole;

    const char *budget = value_of(attempts->options, "seconds");
    double seconds = seconds_to_goal(attempts, count, aim);
    table_text(sheet->cells, attempts->of->name);
    table_text(sheet->cells, quantities[aim.what].name);
    table_number(sheet->cells, budget ? number_in(budget) : NAN, budget);
    table_number(sheet->cells, aim.bound, text_of("%s %.10g", sign > 0 ? ">=" : "<=", aim.bound));
    add_value(sheet->cells, aim.what, found.median);
    add_value(sheet->cells, aim.what, found.min);
    add_value(sheet->cells, aim.what, found.max);
    table_number(sheet->cells, is_target ? (double)hits : NAN, text_of("%d/%d", hits, count));
    table_number(sheet->cells, seconds, rounded(seconds));
    table_text(sheet->cells, met ? "met" : !whole ? "failed" : is_target ? "missed" : NULL);
}

static void run_trial(tally *sheet, const trial *which, const arguments *given, int seeds) {
    const char *first_seed = value_of(given->options, "seed");
    /* Enumeration is slow, and leaves no noise for a median to remove. */
    seeds = which->measure == measure_exactness ? 1 : seeds;
    attempt *attempts = allocate(seeds, sizeof *attempts);
    for (int i = 0; i < seeds; i++) {
        attempt *one = &attempts[i];
        *one = (attempt){which, folder_of(given),
                         .seed = (int)fmod(i + (first_seed ? number_in(first_seed) : 1), 0x1p31),
                         .shuffle = value_of(given->flags, "shuffle") != NULL};
        one->options = with_words(split(which->options, " "), given->options);
        one->options = with_word(one->options, text_of("seed=%d", one->seed));
        for (int q = 0; q < QUANTITY_COUNT; q++) {
            one->values[q] = NAN;
        }
        which->measure(one);
        if (interrupted()) {
            return;
        }
        if (one->failure) {
            fprintf(stderr, "%s, seed %d: %s\n", which->name, one->seed, one->failure);
        }
    }
    int missed = sheet->missed;
    for (size_t g = 0; g < COUNT_OF(which->goals) && which->goals[g].what; g++) {
        add_goal(sheet, attempts, seeds, which->goals[g]);
    }
    fprintf(stderr, "%s: %s\n", which->name, sheet->missed > missed ? "not met" : "met");
}

static int targets(const arguments *given) {
    if (given->operands.count > 1) {
        ask_for_folder();
    }
    int seeds = flag_count(given, "seeds", 5);
    const char *csv = value_of(given->flags, "csv");
    words choices = split(joined(flag_values(given, "only"), ","), ",");
    check_output(csv, check_choices(choices, folder_of(given)));

    tally sheet = {.cells = table_new("trial,figure,budget s,target,median,lowest,highest,reached,"
                                      "s to target,verdict")};
    for (size_t t = 0; trial_at(t) && !interrupted(); t++) {
        if (is_chosen(trial_at(t), choices)) {
            run_trial(&sheet, trial_at(t), given, seeds);
        }
    }
    FILE *stream = same(csv, "-") ? stderr : stdout;
    table_print(sheet.cells, stream);
    fprintf(stream, "\n%d met and %d missed, over %d seed%s%s%s%s.\n", sheet.met, sheet.missed,
            seeds, seeds == 1 ? "" : "s",
            value_of(given->flags, "shuffle") ? ", with the columns shuffled" : "",
            given->options.count ? ", with " : "", joined(given->options, " "));
    if (csv) {
        table_write_csv(sheet.cells, csv);
    }
    return sheet.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const study targets_study = {
    .name = "targets",
    .operands = "[FOLDER]",
    .help = "Measure the project's targets for speed and quality on the data in FOLDER.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "search run",
    .run = targets,
};
