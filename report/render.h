/* A report in each of the text formats. A failure is left in the text. */
#ifndef CHD_REPORT_RENDER_H
#define CHD_REPORT_RENDER_H

#include "data/read/stated.h"
#include "report/report.h"

/* One object, with a line for each member and for each row of a table. What is missing or infinite
 * is null. */
void chd_render_json(chd_text *out, const chd_report *report);

/* One UTF-8 string, with its quotes. */
void chd_json_add_string(chd_text *out, const char *string);

/* The remarks, 80 columns wide however many or long the names in them are. */
void chd_render_summary(chd_text *out, const chd_report *report);

/* A table, or a matrix as the table of its entries. To write a table as it grows, write the header,
 * and then alternate chd_csv_rows with chd_drop_rows. */
void chd_render_csv(chd_text *out, const chd_member *member);
void chd_csv_header(chd_text *out, const chd_member *member);
void chd_csv_rows(chd_text *out, const chd_member *member);

/* A row that the table never holds: a number, or the index of a name, for each of its columns. */
void chd_csv_add_row(chd_text *out, const chd_member *table, const double *cells);

/* All of a matrix, as R's write.csv lays it out: names along the top and down the side. */
void chd_render_matrix_csv(chd_text *out, const chd_member *matrix);

/* The data's variables and the table "edges", with the score. `groups` may have no arrays. */
void chd_render_graphml(chd_text *out, const chd_report *report, const chd_groups *groups);

/* ---- Single cells of CSV ---- */

/* Text that stays text. A spreadsheet would run a cell that starts with = + - @, a tab or a
 * carriage return, so such a cell gains a leading apostrophe, as does one in which only apostrophes
 * come before such a character. Our readers take one apostrophe off exactly those cells. */
void chd_csv_add_string(chd_text *out, const char *string);

#endif
