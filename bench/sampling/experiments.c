/* The ways in which the targets of `sample` are measured. */
#include "bench/sampling/runs.h"
#include "bench/targets/trial.h"

static sampler_run run_with(attempt *one, const char *option) {
    dataset set = {one->of->name, .path = trial_file(one->of, one->folder)};
    set = one->shuffle ? dataset_shuffled(&set, one->seed) : set;
    sampler_run done = run_sampler(&set, option ? with_word(one->options, option) : one->options);
    one->failure = one->failure ? one->failure : done.failure;
    return done;
}

/* The second seed is one that no other repetition has. */
void measure_agreement(attempt *one) {
    sampler_run first = run_with(one, NULL);
    sampler_run second = run_with(one, text_of("seed=%.0f", one->seed + 0x1p31));
    one->values[EDGE_DIFFERENCE] = largest_difference(&first, &second);
    one->values[EDGE_CORRELATION] = correlation(&first, &second);
}

void measure_sampling(attempt *one) {
    sampler_run brief = run_with(one, NULL);
    sampler_run longer = run_with(one, text_of("steps=%.0f", 10 * brief.steps));
    one->values[MILLION_STEPS_PER_SECOND] = longer.steps / longer.seconds / 1e6;
    one->values[MEMORY_RATIO] = longer.megabytes / brief.megabytes;
}
