/* The records of a comma-separated file. */
#ifndef CHD_BENCH_KIT_RECORDS_H
#define CHD_BENCH_KIT_RECORDS_H

#include <jansson.h>
#include <stdio.h>

/* `fields` is an array of strings that lasts for the call. `index` is 0 for the header. */
typedef void record_visitor(void *user, const json_t *fields, size_t index);

/* Skips blank lines. Quits if the file cannot be read or its quotes do not match. */
void read_records(const char *path, record_visitor *visit, void *user);

const char *field_at(const json_t *fields, size_t index);

/* Each reads back as it was: quoted if it must be, and with all the digits needed. */
void write_field(FILE *file, const char *text);
void write_number(FILE *file, double number);

#endif
