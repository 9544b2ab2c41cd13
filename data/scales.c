#include "data/scales.h"

#include <math.h>
#include <string.h>

#include "base/characters.h"
#include "data/polychoric.h"

enum {
    LONGEST_LABEL = 64
};

/* A scale is its points from low to high, between '<'. Other words for a point follow a '|'. */
static const char *const whole_scales[] = {
    "never|none of the time<almost never|hardly ever|very rarely<rarely|seldom|a little of the "
    "time<occasionally<sometimes|some of the time<about half the time<fairly often<often|"
    "frequently|a good bit of the time<usually|mostly|most of the time<very often|very "
    "frequently<almost always|nearly always<always|all of the time|all the time",
    "never<less than monthly|yearly<monthly|once a month<weekly|once a week<several times a "
    "week<daily|every day|daily or almost daily",
    "not at all<several days<more than half the days<nearly every day",
    "none|absent|normal<minimal<very mild<slight<mild<moderate<moderately severe<severe<very "
    "severe<extreme|extremely severe",
    "terrible<very poor|very bad<poor|bad<below average<fair<average|ok|okay|neutral<above "
    "average<good<very good<excellent<outstanding",
    "none|zero<very low<low<medium|med|mid|middle|moderate|normal|average<high<very high",
    "very small<small<medium<large|big<very large",
    "no|false<maybe<yes|true",
};

/* These qualify any word: "not at all useful", "slightly useful", and so on to "extremely". */
static const char intensities[] =
    "not at all|not<not very|not so|not too|very slightly|very little<a little|a little "
    "bit|slightly|mildly<somewhat|partly|tend to<moderately|fairly|a moderate amount<quite|quite a "
    "bit|mostly<<very|much|a lot<very much|strongly|a great deal<extremely|very "
    "strongly<completely|totally|entirely|definitely";

static const char *const opposites[] = {
    "disagree<agree",        "dissatisfied|unsatisfied<satisfied",
    "unlikely<likely",       "unimportant<important",
    "inaccurate<accurate",   "untrue|false<true",
    "unhappy<happy",         "difficult|hard<easy",
    "negative<positive",     "oppose<support|favor|favour",
    "disapprove<approve",    "worse<better",
    "dislike<like",          "uncomfortable<comfortable",
    "ineffective<effective", "uncharacteristic<characteristic",
};

static const char midpoints[] = "neutral|neither|undecided|uncertain|same|the same|about the same";

/* Lower case, with one space for each run of ASCII spaces and punctuation. */
static bool simplify(const char *label, char *simple) {
    size_t length = 0;
    for (; *label && length + 1 < LONGEST_LABEL; label++) {
        if (chd_is_letter(*label) || chd_is_digit(*label) || (unsigned char)*label > 127) {
            simple[length++] = chd_lower(*label);
        } else if (length > 0 && simple[length - 1] != ' ') {
            simple[length++] = ' ';
        }
    }
    simple[length - (length > 0 && simple[length - 1] == ' ')] = '\0';
    return !*label;
}

/* The point of the scale that the first `length` bytes spell, from 1; or NaN. */
static double point_of(const char *scale, const char *words, size_t length) {
    for (int point = 1;; scale++) {
        size_t span = strcspn(scale, "<|");
        if (span == length && memcmp(scale, words, length) == 0) {
            return point;
        }
        scale += span;
        if (!*scale) {
            return NAN;
        }
        point += *scale == '<';
    }
}

/* The longest intensity that begins the label, and in `rest` what it qualifies. */
static double intensity_of(const char *label, const char **rest) {
    for (size_t length = strlen(label);; length--) {
        bool ends_word = length == 0 || label[length] == ' ' || !label[length];
        double point = ends_word ? point_of(intensities, label, length) : NAN;
        if (!isnan(point)) {
            *rest = label + length + (label[length] == ' ');
            return point;
        }
    }
}

/* "Strongly agree" and "agree strongly" are the same point. */
static double between_opposites(const char *pair, const char *label) {
    if (!isnan(point_of(midpoints, label, strlen(label))) || strncmp(label, "neither ", 8) == 0) {
        return 0;
    }
    const char *rest = NULL;
    double intensity = intensity_of(label, &rest), pole = point_of(pair, rest, strlen(rest));
    size_t first = strcspn(label, " ");
    if (isnan(pole) && label[first]) {
        pole = point_of(pair, label, first);
        intensity = point_of(intensities, label + first + 1, strlen(label + first + 1));
    }
    return intensity > 2 ? (2 * pole - 3) * intensity : NAN; /* "not likely" is on neither side */
}

static double leading_number(const char *label) {
    bool is_negative = *label == '-';
    const char *digits = label + (is_negative || *label == '+');
    double number = chd_is_digit(*digits) ? 0 : NAN;
    for (; chd_is_digit(*digits); digits++) {
        number = 10 * number + (*digits - '0');
    }
    bool goes_on = (*digits == '.' || *digits == ',') && chd_is_digit(digits[1]);
    return goes_on || !*digits ? NAN : is_negative ? -number : number;
}

static bool all_differ(const double *places, int count) {
    for (int k = 0; k < count; k++) {
        for (int j = 0; j <= k; j++) {
            if (!isfinite(places[k]) || (j < k && places[j] == places[k])) {
                return false;
            }
        }
    }
    return true;
}

static bool place_by_words(char simple[][LONGEST_LABEL], int count, double *places) {
    for (size_t s = 0; s < sizeof whole_scales / sizeof *whole_scales; s++) {
        for (int k = 0; k < count; k++) {
            places[k] = point_of(whole_scales[s], simple[k], strlen(simple[k]));
        }
        if (all_differ(places, count)) {
            return true;
        }
    }
    for (size_t s = 0; s < sizeof opposites / sizeof *opposites; s++) {
        for (int k = 0; k < count; k++) {
            places[k] = between_opposites(opposites[s], simple[k]);
        }
        if (all_differ(places, count)) {
            return true;
        }
    }
    const char *first = NULL, *rest = NULL;
    for (int k = 0; k < count; k++) {
        places[k] = intensity_of(simple[k], &rest);
        first = first ? first : rest;
        places[k] = strcmp(rest, first) == 0 ? places[k] : NAN;
    }
    return all_differ(places, count);
}

bool chd_place_on_scale(char *const *labels, int count, double *places) {
    char simple[CHD_MAX_ORDINAL_LEVELS][LONGEST_LABEL];
    bool are_short = true;
    for (int k = 0; k < count; k++) {
        are_short = simplify(labels[k], simple[k]) && are_short;
        places[k] = leading_number(labels[k]);
    }
    return all_differ(places, count) || (are_short && place_by_words(simple, count, places));
}
