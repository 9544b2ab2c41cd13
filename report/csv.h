/* Cells of the CSV files we write. */
#ifndef CHD_REPORT_CSV_H
#define CHD_REPORT_CSV_H

#include <stdio.h>

/* Text that stays text. A spreadsheet would run a cell that starts with = + - @, a tab or a
 * carriage return, so such a cell gains a leading apostrophe, as does one in which only apostrophes
 * come before such a character. Our readers take one apostrophe off exactly those cells. */
void chd_csv_text(FILE *stream, const char *text);

/* Digits that read back as the same number, in any locale; NaN is NA. */
void chd_csv_number(FILE *stream, double number);

#endif
