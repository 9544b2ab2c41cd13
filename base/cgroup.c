#include "base/cgroup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* A group with no limit has "max" in the file, or no file. */
static double limit_in(const char *path) {
    char line[32] = "";
    FILE *file = fopen(path, "re");
    double bytes = file && fgets(line, sizeof line, file) ? (double)strtoull(line, NULL, 10) : 0;
    if (file) {
        fclose(file);
    }
    return bytes > 0 ? bytes : INFINITY;
}

/* Shortens `group` to nothing on its way up. In a container the top is the container's own. */
static double min_limit(const char *mount, char *group, const char *name) {
    double limit = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        limit = fmin(limit, limit_in(CHD_FORMAT("%s%s/%s", mount, group, name)));
    }
    return limit;
}

double chd_cgroup_memory_limit(const char *membership, const char *root) {
    static const char version_1[] = ":memory:", version_2[] = "0::";
    FILE *file = fopen(membership, "re");
    if (!file) {
        return INFINITY;
    }
    double limit = INFINITY;
    for (char line[1024]; fgets(line, sizeof line, file);) {
        char *controller = strstr(line, version_1);
        if (strncmp(line, version_2, strlen(version_2)) == 0) {
            limit = fmin(limit, min_limit(root, line + strlen(version_2), "memory.max"));
        } else if (controller) {
            limit = fmin(limit, min_limit(CHD_FORMAT("%s/memory", root),
                                          controller + strlen(version_1), "memory.limit_in_bytes"));
        }
    }
    fclose(file);
    return limit;
}
