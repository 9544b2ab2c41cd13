#include "data/read/timeline.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/characters.h"

enum {
    LONGEST = 48,
    LONGEST_HOLIDAY = 6 /* days that a series may skip, so that one of working days is even */
};

/* A space stands for any punctuation, or none. */
static const char *const formats[CHD_DATE_FORMATS] = {
    "%Y %m %d", "%d %m %Y", "%m %d %Y", "%y %m %d", "%d %m %y", "%m %d %y", "%Y %m", "%m %Y",
    "%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %b %d", "%b %Y",    "%b %y",    "%Y %b"};

/* "31-Jan-24 10:30" becomes "31 Jan 24". */
static void keep_date(const char *text, char date[static LONGEST + 1]) {
    size_t length = strcspn(text, ":");
    if (text[length]) {
        for (int digits = 0; digits < 2 && length > 0 && chd_is_digit(text[length - 1]); digits++) {
            length--;
        }
        length -= length > 0; /* the space or T before the hour */
    }
    length = length < LONGEST ? length : LONGEST;
    while (length > 0 && !chd_is_digit(text[length - 1]) && !chd_is_letter(text[length - 1])) {
        length--;
    }
    for (size_t i = 0; i < length; i++) {
        date[i] = chd_is_digit(text[i]) || chd_is_letter(text[i]) ? text[i] : ' ';
    }
    date[length] = '\0';
}

static int count_parts(const char *text) {
    int count = 0;
    for (const char *at = text; *at; at++) {
        count += *at != ' ' && (at == text || at[-1] == ' ');
    }
    return count;
}

/* strptime alone would also take 24 for the year 24, and 2024 12 for the 2nd of January. */
static bool read_day(const char *date, const char *format, long *day) {
    struct tm parts = {.tm_mday = 1};
    bool is_compact = !strchr(date, ' ');
    const char *rest = strptime(date, format, &parts);
    if (!rest || *rest || parts.tm_year < 1700 - 1900 ||
        (!is_compact && count_parts(date) != count_parts(format))) {
        return false;
    }
    /* With years that start in March, a leap day comes last. */
    long year = parts.tm_year + 1900L - (parts.tm_mon < 2), month = (parts.tm_mon + 10) % 12;
    *day = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + parts.tm_mday;
    return true;
}

static void step_to(chd_date_track *track, long day, size_t row) {
    long step = track->has_day ? day - track->day : 0;
    if (step < 0 && !track->first_fall) {
        track->first_fall = row;
    }
    if (step > 0 && (!track->min_step || step < track->min_step)) {
        track->min_step = step;
    }
    if (step > track->longest_step) {
        track->longest_step = step;
        track->longest_step_row = row;
    }
    track->day = day;
    track->has_day = true;
}

void chd_timeline_add(chd_timeline *timeline, const char *text, double number, size_t row) {
    if (!text && isnan(number)) {
        chd_timeline_break(timeline);
        return;
    }
    char date[LONGEST + 1];
    keep_date(text ? text : CHD_FORMAT("%.0f", number), date);
    for (int f = 0; f < CHD_DATE_FORMATS; f++) {
        chd_date_track *track = &timeline->tracks[f];
        long day = 0;
        track->has_failed = track->has_failed || !read_day(date, formats[f], &day);
        if (!track->has_failed) {
            step_to(track, day, row);
        }
    }
}

void chd_timeline_break(chd_timeline *timeline) {
    for (int f = 0; f < CHD_DATE_FORMATS; f++) {
        timeline->tracks[f].has_day = false;
    }
}

static bool skips(const chd_date_track *track) {
    return track->longest_step > track->min_step + LONGEST_HOLIDAY &&
           2 * track->longest_step > 3 * track->min_step;
}

size_t chd_timeline_fault(const chd_timeline *timeline, chd_text *fault) {
    const chd_date_track *mildest = NULL;
    for (const chd_date_track *t = timeline->tracks; t < timeline->tracks + CHD_DATE_FORMATS; t++) {
        if (t->has_failed) {
            continue;
        }
        if (!t->first_fall && !skips(t)) {
            return 0;
        }
        mildest = !mildest || (mildest->first_fall && !t->first_fall) ? t : mildest;
    }
    if (!mildest) {
        return 0;
    }
    if (mildest->first_fall) {
        chd_text_add(fault, "the date is earlier than the one before it, but lags take the rows "
                            "oldest first. Sort them, or separate two series with an empty row.");
        return mildest->first_fall;
    }
    chd_text_add(fault,
                 "the date is %ld days after the one before it, and others are %ld "
                 "apart, but lags take the rows as evenly spaced. Put an empty "
                 "row wherever rows are missing.",
                 mildest->longest_step, mildest->min_step);
    return mildest->longest_step_row;
}

bool chd_timeline_falls(const chd_timeline *timeline) {
    bool falls = false;
    for (const chd_date_track *t = timeline->tracks; t < timeline->tracks + CHD_DATE_FORMATS; t++) {
        if (!t->has_failed && !t->first_fall) {
            return false;
        }
        falls = falls || !t->has_failed;
    }
    return falls;
}
