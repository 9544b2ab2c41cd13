/* What a label looks like. */
#ifndef CHD_DATA_READ_PATTERNS_H
#define CHD_DATA_READ_PATTERNS_H

#include <stdbool.h>

/* A date or a time of day, in any of the usual orders, with English names of months. */
bool chd_looks_like_date(const char *text);

/* Such as 20240131. */
bool chd_is_compact_date(double number);

/* For an amount such as "$12", "(3.5)", "45%" or "7 kg", the letters after the number, which may be
 * none. Otherwise NULL. */
const char *chd_unit_of_amount(const char *text);

#endif
