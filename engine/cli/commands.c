#include "engine/cli/commands.h"

#include <string.h>

bool cli_is(const char *text, const char *word) {
    return text && word && strcmp(text, word) == 0;
}

const char *cli_command_at(size_t index) {
    const char *job = NULL;
    for (size_t j = 0; (job = chd_describe_job(j, CHD_FIELD_NAME)); j++) {
        if (cli_is(chd_describe_job(j, CHD_FIELD_GROUP), job) && index-- == 0) {
            break;
        }
    }
    return job;
}

static const char *job_field(const char *command, size_t index, chd_field field) {
    const char *group = NULL;
    for (size_t j = 0; (group = chd_describe_job(j, CHD_FIELD_GROUP)); j++) {
        if ((!command || cli_is(group, command)) && index-- == 0) {
            return chd_describe_job(j, field);
        }
    }
    return NULL;
}

const char *cli_job_at(const char *command, size_t index) {
    return job_field(command, index, CHD_FIELD_NAME);
}

const char *cli_command_field(const char *command, chd_field field) {
    return job_field(command, 0, field);
}

const char *cli_job_on(const char *command, const char *input) {
    size_t j = 0;
    while (cli_job_at(command, j) && !cli_is(job_field(command, j, CHD_FIELD_KIND), input)) {
        j++;
    }
    return cli_job_at(command, j);
}

static cli_entry find(cli_entry entry, const char *command, const char *name) {
    for (size_t j = 0; (entry.job = cli_job_at(command, j)); j++) {
        const char *found = NULL;
        for (entry.index = 0; (found = cli_field(entry, CHD_FIELD_NAME)); entry.index++) {
            if (cli_is(found, name)) {
                return entry;
            }
        }
    }
    return entry;
}

cli_entry cli_find_option(const char *command, const char *name) {
    return find((cli_entry){.describe = chd_describe_job_option}, command, name);
}

cli_entry cli_find_output(const char *command, const char *name) {
    return find((cli_entry){.describe = chd_describe_job_output}, command, name);
}

const char *cli_field(cli_entry entry, chd_field field) {
    return entry.job ? entry.describe(entry.job, entry.index, field) : NULL;
}
