/* Describing, checking and running any job from its row in the table. */
#include "engine/jobs.h"

#include <string.h>

#include "engine/context.h"

static const chd_job *find_job(const char *name) {
    const chd_job *job = NULL;
    for (size_t i = 0; name && (job = chd_job_at(i)) && strcmp(job->name, name) != 0;) {
        i++;
    }
    return job;
}

static const char *command_of(const chd_job *job) {
    return job->command ? job->command : job->name;
}

static const char *input_of(const chd_job *job) {
    return job->on_nothing ? "nothing"
           : job->on_data  ? "data"
           : job->on_model ? "model"
           : job->on_rows  ? "model and rows"
                           : NULL;
}

const char *chd_describe_job(size_t index, chd_field field) {
    const chd_job *job = chd_job_at(index);
    if (!job || !input_of(job)) {
        return NULL;
    }
    const char *fields[] = {[CHD_FIELD_NAME] = job->name,
                            [CHD_FIELD_HELP] = job->help,
                            [CHD_FIELD_GROUP] = command_of(job),
                            [CHD_FIELD_ARGUMENT] = job->usage,
                            [CHD_FIELD_KIND] = input_of(job),
                            [CHD_FIELD_EXAMPLE] = job->example,
                            [CHD_FIELD_SHARED] = job->is_shared ? "true" : NULL};
    return CHD_FIELD_OF(fields, field);
}

const char *chd_describe_job_option(const char *name, size_t index, chd_field field) {
    const chd_job *job = find_job(name);
    const char *option = NULL;
    for (size_t i = 0; job && (option = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        if (!chd_option_is_listed(job->options, i) || index-- > 0) {
            continue;
        }
        for (const chd_rewording *own = job->rewordings; own && own->option; own++) {
            if (strcmp(own->option, option) == 0) {
                return field == CHD_FIELD_HELP       ? own->help
                       : field == CHD_FIELD_ARGUMENT ? own->argument
                       : field == CHD_FIELD_DEFAULT  ? own->fallback
                                                     : chd_describe_option(i, field);
            }
        }
        return chd_describe_option(i, field);
    }
    return NULL;
}

static bool has_output(const chd_job *job, const char *output) {
    return strcmp(output, "json") == 0 || chd_is_listed(job->outputs, output);
}

const char *chd_describe_job_output(const char *name, size_t index, chd_field field) {
    const chd_job *job = find_job(name);
    const chd_job_output *output = NULL;
    for (size_t i = 0; job && (output = chd_job_output_at(i)); i++) {
        if (has_output(job, output->name) && index-- == 0) {
            size_t length = strcspn(job->outputs, " ");
            bool is_default =
                strncmp(job->outputs, output->name, length) == 0 && !output->name[length];
            const char *fields[] = {[CHD_FIELD_NAME] = output->name,
                                    [CHD_FIELD_HELP] = output->help,
                                    [CHD_FIELD_DEFAULT] = is_default ? "true" : NULL,
                                    [CHD_FIELD_KIND] = output->kind};
            return CHD_FIELD_OF(fields, field);
        }
    }
    return NULL;
}

static bool takes(const chd_job *job, const char *name) {
    size_t i = 0;
    while (chd_describe_option(i, CHD_FIELD_NAME) &&
           strcmp(chd_describe_option(i, CHD_FIELD_NAME), name) != 0) {
        i++;
    }
    return has_output(job, name) ||
           (chd_find_option(name) && chd_option_is_listed(job->options, i));
}

/* Refuses an option or an output, and says where it belongs. */
static chd_status refuse(chd_context *context, const chd_job *job, const char *name) {
    const chd_job *other = NULL, *owner = NULL;
    for (size_t j = 0; (other = chd_job_at(j)); j++) {
        bool is_sibling = strcmp(command_of(other), command_of(job)) == 0;
        owner = input_of(other) && (!owner || is_sibling) && takes(other, name) ? other : owner;
    }
    const char *cure =
        owner ? CHD_FORMAT("it is an option of %s", command_of(owner)) : "leave it out";
    const char *form = "";
    if (owner && strcmp(command_of(owner), command_of(job)) == 0) {
        cure = "leave it out";
        form = job->on_nothing  ? " without a model"
               : job->on_rows   ? " with rows of data"
               : owner->on_rows ? " without rows of data"
                                : " with a saved model";
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--%s does not apply to %s%s; %s", name,
                    command_of(job), form, cure);
}

static chd_status refuse_others(chd_context *context, const chd_job *job, const char *carried) {
    const char *name = NULL;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        if (chd_option_given(context, name) && !chd_option_is_listed(job->options, i) &&
            !chd_option_is_listed(carried, i)) {
            return refuse(context, job, name);
        }
    }
    return CHD_OK;
}

chd_status chd_admit_options(chd_context *context, const char *name) {
    const chd_job *job = context->job = find_job(name);
    chd_text_close(&context->notes);
    chd_status status = refuse_others(context, job, job->carried);
    const char *option = NULL;
    for (size_t i = 0; !status && (option = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        if (!chd_option_given(context, option)) {
            continue;
        }
        /* One that served to make the data, or an earlier job, has had its effect. */
        context->is_used[i] |=
            (chd_option_is_listed(job->options, i) && !chd_option_is_listed(job->idle, i)) ||
            (job->on_data && chd_option_is_listed("file columns", i));
        if (!context->is_used[i]) {
            chd_note(&context->reporter, "--%s has no effect on %s.", option, command_of(job));
        }
    }
    return status;
}

static bool is_among(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

static chd_status check_shapes(chd_context *context, const chd_job *job, size_t option,
                               const char *const *asked) {
    const chd_job_output *output = NULL, *first = NULL;
    for (size_t i = 0; (output = chd_job_output_at(i)); i++) {
        if (has_output(job, output->name) && chd_option_is_listed(output->shaped_by, option)) {
            if (is_among(asked, output->name)) {
                return CHD_OK;
            }
            first = first && strcmp(output->name, "plot") != 0 ? first : output;
        }
    }
    return !first ? CHD_OK
                  : CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                             "--%s affects only outputs that were not asked for; add one, such as "
                             "--%s FILE",
                             chd_describe_option(option, CHD_FIELD_NAME), first->name);
}

chd_status chd_check_job(chd_context *context, const char *name, const char *const *outputs) {
    const chd_job *job = find_job(name);
    if (!job || !input_of(job)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "there is no job %s",
                        CHD_QUOTE(name ? name : ""));
    }
    chd_status status = CHD_OK;
    for (size_t i = 0; !status && outputs && outputs[i]; i++) {
        status = has_output(job, outputs[i]) ? CHD_OK : refuse(context, job, outputs[i]);
    }
    status = status ? status : refuse_others(context, job, NULL);
    const char *option = NULL;
    for (size_t i = 0; !status && outputs && (option = chd_describe_option(i, CHD_FIELD_NAME));
         i++) {
        status =
            chd_option_given(context, option) ? check_shapes(context, job, i, outputs) : CHD_OK;
    }
    return status;
}

chd_status chd_run_job(chd_context *context, const char *name, const chd_inputs *inputs,
                       chd_result **result) {
    *result = NULL;
    chd_status status = chd_check_job(context, name, NULL);
    if (status) {
        return status;
    }
    const chd_job *job = find_job(name);
    chd_inputs in = inputs ? *inputs : (chd_inputs){0};
    bool has_rows = in.table || in.path;
    if (job->on_data && in.data && !in.model && !has_rows) {
        return job->on_data(context, in.data, result);
    }
    if (job->on_rows && in.model && !in.table != !in.path && !in.data) {
        return job->on_rows(context, in.model, in.path, in.table, result);
    }
    if (job->on_model && in.model && !in.data && !has_rows) {
        return job->on_model(context, in.model, result);
    }
    if (job->on_nothing && !in.model && !in.data && !has_rows) {
        return job->on_nothing(context, result);
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                    "the job %s runs on %s, and was given other inputs", name, input_of(job));
}
