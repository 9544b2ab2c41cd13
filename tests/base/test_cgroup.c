#include <math.h>
#include <sys/stat.h>

#include "base/cgroup.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static double limit_for(const char *membership) {
    return chd_cgroup_memory_limit(scratch_file("cgroup", membership), scratch_path("."));
}

static void the_least_limit_on_the_way_up_counts(void **state) {
    (void)state;
    require(mkdir(scratch_path("job"), 0700) == 0 && mkdir(scratch_path("job/step"), 0700) == 0);
    scratch_file("job/step/memory.max", "max\n");
    assert_true(isinf(limit_for("0::/job/step\n")));
    scratch_file("job/memory.max", "2000000000\n");
    assert_near(limit_for("0::/job/step\n"), 2e9, 0);
    scratch_file("memory.max", "500000000\n");
    assert_near(limit_for("0::/job/step\n"), 5e8, 0);
    assert_near(limit_for("0::/\n"), 5e8, 0);
}

/* A container lists the host's path for its group, but has that group mounted at the top. */
static void version_1_is_read_too(void **state) {
    (void)state;
    require(mkdir(scratch_path("memory"), 0700) == 0);
    scratch_file("memory/memory.limit_in_bytes", "64000000\n");
    assert_near(limit_for("5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n"), 64e6, 0);
    assert_true(isinf(limit_for("5:cpu,cpuacct:/docker/a\n")));
    assert_true(isinf(chd_cgroup_memory_limit(scratch_path("absent"), scratch_path("."))));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_limit_on_the_way_up_counts),
                                       cmocka_unit_test(version_1_is_read_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
