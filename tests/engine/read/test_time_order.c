/* --lags on rows whose dates say that they are out of order. */
#include <stdio.h>
#include <string.h>

#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* Twenty days from `first`, each between `before` and `after`. One is skipped, or numbers would
 * pass for those of the rows. */
static const char *series(const char *before, int first, int step, const char *after) {
    char text[2048] = "when,x\n";
    for (int i = 0; i < 20; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%02d%s,%d.5\n", before,
                 first + (i + i / 10) * step, after, i * i % 17);
    }
    return scratch_file("series.csv", text);
}

static void falling_dates_get_a_warning(void **state) {
    job *j = *state;
    static const char *const forms[][2] = {
        {"2024-03-", ""}, {"2024/03/", " 09:30"}, {"202403", ""}};
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        job_read(j, series(forms[i][0], 25, -1, forms[i][1]), "lags=1");
        assert_contains(j->notes, "line 3, column 'when': the date is earlier");
        job_read(j, series(forms[i][0], 5, 1, forms[i][1]), "lags=1");
        assert_null(strstr(j->notes, "warning"));
    }
    job_read(j, series("2024-03-", 25, -1, ""), "lags=1;exclude=when");
    assert_null(strstr(j->notes, "warning"));
    job_read(j, series("2024-03-", 25, -1, ""), "");
    assert_null(strstr(j->notes, "warning"));
}

int main(void) {
    const struct CMUnitTest tests[] = {job_test(falling_dates_get_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
