#include "engine/memory.h"
#include "base/cgroup.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "engine/options.h"

static const chd_option memory_options[] = {
    {"memory", CHD_OPTION_SIZE, "SIZE", NULL,
     "bound the caches, and refuse a job that needs more than this, such as 750M or 2G (default: "
     "the machine's or the container's)",
     1e6, 1e18},
};

const chd_option_group chd_memory_options = {"memory", memory_options,
                                             CHD_COUNT_OF(memory_options)};

double chd_parse_size(const char *text) {
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"", 1e6},   {"M", 1e6},      {"MB", 1e6}, {"MiB", 0x1p20}, {"G", 1e9},
                 {"GB", 1e9}, {"GiB", 0x1p30}, {"T", 1e12}, {"TB", 1e12},    {"TiB", 0x1p40}};
    size_t digits = strspn(text, "0123456789.");
    double number = NAN;
    if (!chd_parse_option_number(chd_snippet_of("%.*s", (int)digits, text).text, &number)) {
        return NAN;
    }
    for (size_t i = 0; i < CHD_COUNT_OF(units); i++) {
        if (strcasecmp(text + digits + (text[digits] == ' '), units[i].name) == 0) {
            return number * units[i].bytes;
        }
    }
    return NAN;
}

chd_snippet chd_size_text(double bytes) {
    return bytes < 1e10 ? chd_snippet_of("%.0f MB", ceil(bytes / 1e6))
                        : chd_snippet_of("%.0f GB", ceil(bytes / 1e9));
}

chd_memory_budget chd_option_memory(const chd_context *context) {
    if (chd_option_given(context, "memory")) {
        return (chd_memory_budget){chd_parse_size(chd_option_text(context, "memory")), NULL};
    }
    double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double group = chd_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return group < machine ? (chd_memory_budget){group, "this container or batch job"}
                           : (chd_memory_budget){machine, "the machine"};
}

double chd_memory_limit(const chd_context *context) {
    return chd_option_memory(context).limit;
}

chd_status chd_refuse_size(chd_context *context, const char *demand, double bytes,
                           const char *cure) {
    bool is_stated = chd_option_given(context, "memory");
    return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT, "%s %s of memory, but %s %s; %s, or %s",
                    demand, chd_size_text(bytes).text,
                    is_stated ? "--memory is" : "the machine has",
                    chd_size_text(chd_memory_limit(context)).text,
                    is_stated ? "raise it" : "try anyway with --memory", cure);
}
