/* Each input is read as the checkpoint of a run that another release wrote, and that run goes on.
 */
#include <stdio.h>
#include <string.h>

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/identity.h"
#include "engine/learn/setup.h"
#include "search/sample/sample.h"
#include "tests/fuzz/harness.h"

static chd_status go_on(void *job, const chd_hooks *hooks) {
    chd_sampling_plan plan = {.problem = chd_setup_problem(job),
                              .steps = 200,
                              .top = 1,
                              .draws = 1,
                              .hooks = {.resumed = hooks->resumed}};
    chd_distribution distribution;
    chd_status status = chd_sample_by_chains(&plan, &distribution);
    for (size_t i = 0; i < distribution.pair_count; i++) {
        insist(distribution.pairs[i].probability <= 1 + 1e-9);
    }
    chd_distribution_clear(&distribution);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char rows[] = "a,b,c,d\nx,x,x,x\ny,y,x,x\nx,y,y,x\ny,y,y,y\nx,x,y,y\ny,x,x,y\n";
    chd_context *context = checking_context();
    chd_data *data = NULL;
    chd_setup setup;
    chd_checkpoint checkpoint;
    insist(chd_set(context, "bootstrap", "2") == CHD_OK);
    insist(chd_data_read(context, file_holding(rows, sizeof rows - 1), &data) == CHD_OK);
    chd_setup_settings settings;
    insist(chd_read_setup_settings(context, data, true, &settings) == CHD_OK);
    insist(chd_setup_init(&context->reporter, data, &settings, &setup) == CHD_OK);
    insist(chd_checkpoint_open(context, "learn", data, &setup, &checkpoint) == CHD_OK);
    checkpoint.identity = chd_identity_new(context, "learn", data, &setup);
    checkpoint.persistence.hooks.resumed = &checkpoint.resumed;
    FILE *stream = fopen(checkpoint.path = file_holding(bytes, size), "re");
    insist(stream);
    chd_status status = chd_parse_checkpoint(&checkpoint, stream);
    if (!status && !checkpoint.resumed.inner) {
        status = checkpoint.persistence.resume(&checkpoint, go_on, &setup);
    }
    check_outcome(context, status);
    fclose(stream);
    chd_checkpoint_clear(&checkpoint);
    chd_setup_clear(&setup);
    chd_data_free(data);
    chd_context_free(context);
    return 0;
}
