/* Ratings in words. */
#include <stdio.h>

#include "base/text.h"
#include "data/scales.h"
#include "tests/support/reading.h"

/* The labels are separated by '|'. */
static bool rises(const char *list) {
    char copy[256], *labels[16];
    double places[16];
    int count = 0;
    snprintf(copy, sizeof copy, "%s", list);
    for (char *label = strtok(copy, "|"); label; label = strtok(NULL, "|")) {
        labels[count++] = label;
    }
    if (!chd_place_on_scale(labels, count, places)) {
        return false;
    }
    for (int k = 1; k < count; k++) {
        assert_true(places[k] > places[k - 1]);
    }
    return true;
}

static void usual_scales_are_put_in_order(void **state) {
    (void)state;
    static const char *const scales[] = {
        ("Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|"
         "Agree|Strongly Agree"),
        "Disagree strongly|Disagree a little|Neutral|Agree a little|Agree strongly",
        "very_dissatisfied|dissatisfied|satisfied|very_satisfied",
        "Very Inaccurate|Moderately Inaccurate|Slightly Inaccurate|Slightly Accurate|Very Accurate",
        "Never|Rarely|Sometimes|Often|Always",
        "Not at all|Several days|More than half the days|Nearly every day",
        "Not at all|A little bit|Moderately|Quite a bit|Extremely",
        "Not at all useful|Slightly useful|Useful|Very useful",
        "Not important|Somewhat important|Very important",
        "Poor|Fair|Good|Very good|Excellent",
        "none|mild|moderate|severe",
        "LOW|MEDIUM|HIGH",
        "1 - Awful|2 - So-so|10 - Great",
        "18-24|25-34|65+"};
    for (size_t s = 0; s < sizeof scales / sizeof *scales; s++) {
        assert_true(rises(scales[s]));
    }
}

static void other_labels_are_not(void **state) {
    (void)state;
    static const char *const others[] = {"north|south|east",     "Agree|Disagree|Don't know",
                                         "Agree|agree|Disagree", "1st|2nd|Crew",
                                         "very red|red|blue",    "low|often|good"};
    for (size_t s = 0; s < sizeof others / sizeof *others; s++) {
        assert_false(rises(others[s]));
    }
}

#define HEAT "a,b,c\nhot,cold,3\ncold,warm,1\nwarm,warm,2\nhot,cold,1\n"

static void an_order_can_be_stated(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"levels=cold,warm,hot exclude=c", "a: 3 1 2 3 | b: 1 2 2 1"},
        {"levels=a=Hot|Warm|Cold columns=a", "a: 1 3 2 1"},
        {"levels=c=2,3,1 columns=c", "c: 2 3 1 3"},
        {"levels=a=cold,warm", "no place for 'hot', which is in 'a'"},
        {"levels=c=1,2", "does not list all the numbers in 'c'"},
        {"levels=cold,cold", "different labels from lowest to highest"},
        {"levels=up,down", "fits no column"},
        {"levels=aa=cold,warm,hot", "'aa'"},
        {"type=a=ordinal", "state it with --levels"},
        {"type=c=binary", "has 3 different values"},
        {"type=c=ordinal missing=level", "--missing level does not apply"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_contains(reading_shown(reading_of_text(HEAT, cases[i][0])), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usual_scales_are_put_in_order),
        cmocka_unit_test(other_labels_are_not),
        cmocka_unit_test(an_order_can_be_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
