/* A table, filled cell by cell along its rows, for people or as CSV. */
#ifndef CHD_BENCH_KIT_TABLE_H
#define CHD_BENCH_KIT_TABLE_H

#include <stdio.h>

#include "bench/kit/basics.h"

typedef struct table table;

/* `headings` are separated by commas. */
table *table_new(const char *headings);

/* NULL and NaN are empty cells. `shown` is how people see the number; CSV has all its digits. */
void table_text(table *cells, const char *text);
void table_number(table *cells, double number, const char *shown);

/* Leaves out columns that are empty throughout. */
void table_print(const table *cells, FILE *stream);
void table_write_csv(const table *cells, const char *path);

const char *with_decimals(double number, int decimals);

/* Three significant digits, or more for a whole number, and never an exponent. */
const char *rounded(double number);

/* `text` with its control characters turned to spaces. */
const char *on_one_line(const char *text);

#endif
