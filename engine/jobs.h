/* The table of jobs: what each runs on, and which options and outputs it takes. Help, man pages,
 * refusals and the packages for other languages all follow from it. */
#ifndef CHD_ENGINE_JOBS_H
#define CHD_ENGINE_JOBS_H

#include "engine/options.h"

/* An option that means something else to one job than its own row says. */
typedef struct chd_rewording {
    const char *option, *argument, *fallback, *help;
} chd_rewording;

/* Lists of options are in the notation of chd_option_is_listed. */
typedef struct chd_job {
    const char *name;
    const char *command; /* if it differs: jobs on different inputs may share one command */
    const char *usage, *help, *example;

    const char *options;
    const char *idle;    /* those of its options that change nothing, which gets a remark */
    const char *carried; /* other jobs' options that its own function lets pass, with a remark */
    const chd_rewording *rewordings; /* ends in a row of zeros */

    const char *outputs; /* besides "json"; the first is the default */
    bool is_shared;      /* among processes; see chd_on_gather */

    /* One of these is set. A job with none has only its own function. */
    chd_status (*on_nothing)(chd_context *, chd_result **);
    chd_status (*on_data)(chd_context *, const chd_data *, chd_result **);
    chd_status (*on_model)(chd_context *, const chd_model *, chd_result **);
    chd_status (*on_rows)(chd_context *, const chd_model *, const char *path, const chd_table *,
                          chd_result **);
} chd_job;

typedef struct chd_job_output {
    const char *name;
    const char *kind; /* as CHD_FIELD_KIND gives it */
    const char *help;
    const char *shaped_by; /* options that have no effect without an output that lists them */
} chd_job_output;

/* Each returns NULL past the last. */
const chd_job *chd_job_at(size_t index);
const chd_job_output *chd_job_output_at(size_t index);

/* Every job's function begins with this. It refuses the options that the job's row does not take,
 * and remarks on those that will have no effect. */
chd_status chd_admit_options(chd_context *context, const char *name);

/* chd_predict or chd_predict_table, but that a failure of streams alone still gives the result. */
chd_status chd_predict_rows(chd_context *context, const chd_model *model, const char *path,
                            const chd_table *table, chd_result **result);

#endif
