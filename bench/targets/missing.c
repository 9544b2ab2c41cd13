/* What EM loses in recovering a simulated graph when cells are removed at random. */
#include <stdlib.h>

#include "bench/kit/files.h"
#include "bench/kit/records.h"
#include "bench/targets/trial.h"

typedef struct eraser {
    FILE *target;
    double proportion; /* of the cells that it removes */
    unsigned short random[3];
} eraser;

/* Simulated cells and names need no quotes. */
static void write_with_missing(void *user, const json_t *fields, size_t index) {
    eraser *state = user;
    for (size_t i = 0; i < json_array_size(fields); i++) {
        bool is_removed = index > 0 && erand48(state->random) < state->proportion;
        fprintf(state->target, "%s%s", i ? "," : "", is_removed ? "NA" : field_at(fields, i));
    }
    fputc('\n', state->target);
}

static dataset simulate_for(const attempt *one) {
    return dataset_simulated(one->of->name,
                             with_word(split(one->of->data, " "), text_of("seed=%d", one->seed)));
}

static dataset without_cells(dataset set, double proportion, int seed) {
    const char *whole = set.path;
    set.path = scratch_path("incomplete.csv");
    eraser state = {open_file(set.path, "w"), proportion, RAND48_SEED(seed)};
    read_records(whole, write_with_missing, &state);
    close_file(state.target, set.path);
    return set;
}

static void compare(attempt *one, run reference, run incomplete) {
    one->values[F1] = incomplete.measures[MEASURE_F1];
    one->values[F1_LOST] = reference.measures[MEASURE_F1] - incomplete.measures[MEASURE_F1];
    one->failure = reference.remark ? reference.remark : incomplete.remark;
}

/* With a fifth of the cells removed, against the whole data. */
void measure_missing(attempt *one) {
    dataset whole = simulate_for(one), incomplete = without_cells(whole, 0.2, one->seed);
    run full = run_search(&whole, one->options);
    compare(one, full, run_search(&incomplete, one->options));
}

/* With 60% removed, against a run that starts from the true graph. */
void measure_mostly_missing(attempt *one) {
    dataset incomplete = without_cells(simulate_for(one), 0.6, one->seed);
    run started =
        run_search(&incomplete, with_word(one->options, text_of("start=%s", incomplete.truth)));
    compare(one, started, run_search(&incomplete, one->options));
}
