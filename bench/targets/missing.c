/* What EM loses in recovering a simulated graph when cells are removed at random. */
#include <stdlib.h>

#include "bench/kit/files.h"
#include "bench/kit/records.h"
#include "bench/targets/trial.h"

static const double proportion_removed = 0.2;

typedef struct eraser {
    FILE *target;
    unsigned short random[3];
} eraser;

/* Simulated cells and names need no quotes. */
static void write_with_missing(void *user, const json_t *fields, size_t index) {
    eraser *state = user;
    for (size_t i = 0; i < json_array_size(fields); i++) {
        bool is_removed = index > 0 && erand48(state->random) < proportion_removed;
        fprintf(state->target, "%s%s", i ? "," : "", is_removed ? "NA" : field_at(fields, i));
    }
    fputc('\n', state->target);
}

void measure_missing(attempt *one) {
    words recipe = with_word(split(one->of->data, " "), text_of("seed=%d", one->seed));
    dataset whole = dataset_simulated(one->of->name, recipe), incomplete = whole;
    incomplete.path = scratch_path("incomplete.csv");
    eraser state = {open_file(incomplete.path, "w"), RAND48_SEED(one->seed)};
    read_records(whole.path, write_with_missing, &state);
    close_file(state.target, incomplete.path);
    run full = run_search(&whole, one->options);
    run filled = run_search(&incomplete, with_word(one->options, "missing=em"));
    one->values[F1_LOST] = full.measures[MEASURE_F1] - filled.measures[MEASURE_F1];
    one->failure = full.remark ? full.remark : filled.remark;
}
