/* --lags on rows that are not one series, evenly spaced and oldest first. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "tests/support/job.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"

enum {
    TIMES = 40
};

typedef struct calendar {
    const char *format;
    int days, months;       /* in a step */
    int leap;               /* steps that are added at the 20th row */
    const char *name, *cut; /* of the column, and the text before that row */
} calendar;

/* From the 20th of November 1999, so that days, months, years and centuries all turn. */
static const char *series(calendar dates) {
    char text[4096], date[64];
    snprintf(text, sizeof text, "%s,x\n", dates.name ? dates.name : "when");
    for (int i = 0; i < TIMES; i++) {
        int steps = i + (i >= 19 ? dates.leap : 0);
        steps -= dates.days + dates.months < 0 ? TIMES : 0;
        struct tm parts = {.tm_year = 99,
                           .tm_mon = 10 + steps * dates.months,
                           .tm_mday = (dates.months ? 1 : 20) + steps * dates.days};
        timegm(&parts);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(date, sizeof date, dates.format, &parts);
#pragma GCC diagnostic pop
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s\"%s\",%d.5\n",
                 i == 19 && dates.cut ? dates.cut : "", date, i * i % 17);
    }
    return scratch_file("series.csv", text);
}

static const char *said(calendar dates) {
    return reading_of_file(series(dates), "lags=1")->said;
}

static void dates_must_rise_evenly_however_they_are_written(void **state) {
    (void)state;
    static const char *const formats[] = {"%Y-%m-%d",      "%Y/%m/%d 09:30", "%Y-%m-%dT%H:%M:%SZ",
                                          "%Y%m%d",        "%m/%d/%Y",       "%d.%m.%Y",
                                          "%m/%d/%y 9:30", "%d/%m/%y",       "%d-%b-%y",
                                          "%d %B %Y",      "%b %d, %Y",      "%d%b%Y",
                                          "%Y-%m",         "%m/%Y",          "%b %Y",
                                          "%b-%y"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        for (int monthly = !strstr(formats[i], "%d"); monthly < 2; monthly++) {
            calendar dates = {formats[i], .days = 2 * !monthly, .months = monthly};
            assert_null(strstr(said(dates), "warning"));
            dates.leap = monthly ? 1 : 5;
            assert_contains(said(dates), "days after the one before it");
            dates.cut = "\n";
            assert_null(strstr(said(dates), "warning"));
            dates = (calendar){formats[i], .days = -dates.days, .months = -dates.months};
            assert_contains(said(dates), ": the date is earlier");
        }
    }
}

static void the_message_names_the_place_and_heeds_its_cures(void **state) {
    job *j = *state;
    calendar panel = {"%Y-%m-%d", .days = 1, .leap = -19};
    assert_contains(said(panel), "line 21: the date is earlier");
    job_read(j, series(panel), "lags=1;exclude=when");
    assert_null(strstr(j->notes, "warning"));
    job_read(j, series(panel), "");
    assert_null(strstr(j->notes, "warning"));
    panel.name = "";
    assert_contains(said(panel), "line 21: the date is earlier");
    panel.cut = ",\n";
    assert_null(strstr(said(panel), "warning"));
    assert_contains(said((calendar){"%Y-%m-%d", .days = 7, .leap = 1}),
                    "line 21, column 'when': the date is 14 days after");
    assert_null(strstr(said((calendar){"%Y-%m-%d", .days = 1, .leap = 3}), "warning"));
}

static void years_that_count_down_stop_the_run(void **state) {
    (void)state;
    const reading *result =
        reading_of_file(series((calendar){"%Y", .months = -12}), "lags=1 covariates=when");
    assert_int_equal(result->status, CHD_ERROR_DATA);
    assert_contains(said((calendar){"%Y", .months = -12}), "'when' counts down");
    assert_null(strstr(said((calendar){"%Y", .months = 12}), "warning"));
}

static void only_an_empty_row_breaks_a_series(void **state) {
    job *j = *state;
    static const struct {
        const char *text;
        int breaks;
    } files[] = {
        {"x,note\n1.5,a\n4,\"two\nlines\"\n2,a\n8,a\n5,a\n7,a\n3,a\n", 0},
        {"x,note\n\n1.5,a\n\n4,a\n\n2,a\n\n8,a\n\n5,a\n\n7,a\n\n3,a\n\n\n", 0},
        {"x,note\n1.5,a\n,\n4,a\n2,a\n8,a\n5,a\n7,a\n3,a\n", 1},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        job_read(j, scratch_file("series.csv", files[i].text), "lags=1;columns=x");
        assert_int_equal(strstr(j->notes, "Skipped 1 empty row, from line 3") != NULL,
                         files[i].breaks);
        assert_int_equal(job_score(j, "graph=[x]"), CHD_OK);
        assert_near(job_number(j, "breaks"), files[i].breaks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(dates_must_rise_evenly_however_they_are_written),
        job_test(the_message_names_the_place_and_heeds_its_cures),
        job_test(years_that_count_down_stop_the_run),
        job_test(only_an_empty_row_breaks_a_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
