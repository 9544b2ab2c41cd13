/* The study `mixing`: two seeds of each sampler, for the same time on the same data. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/kit/files.h"
#include "bench/kit/study.h"
#include "bench/kit/table.h"
#include "bench/sampling/runs.h"

static const flag flags[] = {
    {"seconds", "S", "the length of each run (default: 20)"},
    {"threads", "N", "the threads of each run (default: 1)"},
    {"bdgraph", NULL, "run BDgraph too, on Gaussian data; it needs the package r-cran-bdgraph"},
    {"csv", "FILE", "write the table as CSV too; - is standard output"},
};

/* Returns whether both runs gave probabilities. */
static bool add_row(table *cells, const dataset *set, const char *sampler,
                    const sampler_run *runs) {
    const char *failure = runs[0].failure ? runs[0].failure : runs[1].failure;
    double seconds = (runs[0].seconds + runs[1].seconds) / 2;
    double draws = effective_draws(&runs[0], &runs[1]);
    const double figures[] = {seconds, (runs[0].steps + runs[1].steps) / 2 / seconds,
                              largest_difference(&runs[0], &runs[1]), draws, draws / seconds};
    table_text(cells, set->name);
    table_text(cells, sampler);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        table_number(cells, figures[i], rounded(figures[i]));
    }
    table_text(cells, failure);
    return !failure;
}

static bool measure(table *cells, const arguments *given, const char *path) {
    double seconds = flag_number(given, "seconds", 20);
    int threads = flag_count(given, "threads", 1);
    const char *slash = strrchr(path, '/');
    dataset set = {slash ? slash + 1 : path, path, .options = given->options};
    dataset_inspect(&set);
    sampler_run runs[2];
    for (int i = 0; i < 2; i++) {
        runs[i] = run_sampler(
            &set, split(text_of("decomposable=true method=chain seconds=%g threads=%d seed=%d",
                                seconds, threads, i + 1),
                        " "));
    }
    bool succeeded = !interrupted() && add_row(cells, &set, "chordata", runs);
    if (!value_of(given->flags, "bdgraph")) {
        return succeeded;
    }
    dataset_prepare(&set, 0, 0);
    for (int i = 0; i < 2; i++) {
        runs[i] = same(set.type, "gaussian")
                      ? run_bdgraph(&set, i + 1, seconds, threads)
                      : (sampler_run){"it is run on Gaussian data only", .seconds = NAN};
    }
    return !interrupted() && add_row(cells, &set, "BDgraph", runs) && succeeded;
}

static int mixing(const arguments *given) {
    if (given->operands.count == 0) {
        quit(EXIT_USAGE, "name at least one data file");
    }
    const char *csv = value_of(given->flags, "csv");
    check_output(csv, given->operands);
    table *cells = table_new("data,sampler,seconds,steps/s,largest difference,effective draws,"
                             "effective draws/s,remark");
    bool succeeded = true;
    for (size_t i = 0; i < given->operands.count && !interrupted(); i++) {
        succeeded &= measure(cells, given, given->operands.items[i]);
    }
    table_print(cells, same(csv, "-") ? stderr : stdout);
    if (csv) {
        table_write_csv(cells, csv);
    }
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

const study mixing_study = {
    .name = "mixing",
    .operands = "DATA...",
    .help = "Measure how far two seeds of sample, and of BDgraph, differ on the edges.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .groups = "score",
    .run = mixing,
};
