/* Whether a column's dates run forwards, and evenly. They are taken one at a time, in constant
 * memory. As 01/02/03 has several meanings, every format that fits all the dates is followed, and
 * there is a fault only if each of them finds one. */
#ifndef CHD_DATA_READ_TIMELINE_H
#define CHD_DATA_READ_TIMELINE_H

#include "base/text.h"

enum {
    CHD_DATE_FORMATS = 15
};

/* Rows count from 1, so 0 is none. Steps are in days. */
typedef struct chd_date_track {
    bool has_failed, has_day;
    long day, min_step, longest_step;
    size_t first_fall, longest_step_row;
} chd_date_track;

/* All zeros is an empty timeline. */
typedef struct chd_timeline {
    chd_date_track tracks[CHD_DATE_FORMATS];
} chd_timeline;

/* The date is `text`, or if that is NULL a number such as 20240131, or NaN for a missing value. The
 * time of day is passed over, since clocks are put back. */
void chd_timeline_add(chd_timeline *timeline, const char *text, double number, size_t row);

/* The next date is not compared with the last. */
void chd_timeline_break(chd_timeline *timeline);

/* Returns the row that has a fault, and says what it is and its cure; or returns 0. */
size_t chd_timeline_fault(const chd_timeline *timeline, chd_text *fault);

/* Whether that fault is a date earlier than the one before it, and not a missing row. */
bool chd_timeline_falls(const chd_timeline *timeline);

#endif
