/* The time of a whole bootstrap, or with the option "by" of a comparison of groups. */
#include "bench/targets/trial.h"

static json_t *resample(const void *question) {
    const attempt *one = question;
    chd_context *context = context_with(one->options);
    chd_data *data = dataset_read(&(dataset){.path = trial_file(one->of, one->folder)}, context);
    chd_result *result = NULL;
    check(context,
          (value_of(one->options, "by") ? chd_compare : chd_learn)(context, data, &result));
    return json_object();
}

void measure_resampling(attempt *one) {
    ending end;
    ask_child(resample, one, &end);
    one->values[WALL_SECONDS] = end.seconds;
    one->values[PEAK_MEGABYTES] = end.megabytes;
    one->failure = end.failure;
}
