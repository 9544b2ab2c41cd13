#include "engine/memory.h"
#include "base/cgroup.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "engine/options.h"

static const chd_option memory_options[] = {
    {"memory", CHD_OPTION_SIZE, "SIZE", NULL,
     "the memory limit, such as 750M or 2G; work that needs more is refused (default: the "
     "machine's or the container's)",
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
    if (!chd_parse_option_number(CHD_FORMAT("%.*s", (int)digits, text), &number)) {
        return NAN;
    }
    for (size_t i = 0; i < CHD_COUNT_OF(units); i++) {
        if (strcasecmp(text + digits + (text[digits] == ' '), units[i].name) == 0) {
            return number * units[i].bytes;
        }
    }
    return NAN;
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
