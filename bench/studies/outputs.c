#include "bench/studies/outputs.h"

#include <math.h>
#include <stdlib.h>

#include "bench/kit/files.h"
#include "bench/kit/gnuplot.h"
#include "bench/kit/library.h"
#include "bench/kit/process.h"

study_outputs check_study_outputs(const arguments *given) {
    if (given->operands.count) {
        quit(EXIT_USAGE, "this study makes its own data, but was given '%s'",
             given->operands.items[0]);
    }
    study_outputs outputs = {value_of(given->flags, "csv"), value_of(given->flags, "plot"), stdout};
    check_output(outputs.csv, (words){0});
    check_plot(outputs.plot, outputs.csv ? with_word((words){0}, outputs.csv) : (words){0});
    outputs.report = same(outputs.csv, "-") ? stderr : stdout;
    return outputs;
}

void quit_if_interrupted(void) {
    if (interrupted()) {
        quit(EXIT_FAILURE, "interrupted; nothing was written");
    }
}

unsigned long study_seed(const arguments *given) {
    const char *seed = value_of(given->options, "seed");
    return seed ? (unsigned long)fmod(number_in(seed), 0x1p32) : 1;
}

gsl_rng *study_generator(const arguments *given) {
    gsl_rng *generator = needed(gsl_rng_alloc(gsl_rng_mt19937));
    gsl_rng_set(generator, study_seed(given));
    return generator;
}
