/* Making and printing the JSON of results. */
#ifndef CHD_REPORT_JSON_H
#define CHD_REPORT_JSON_H

#include "engine/result.h"
#include "report/describe_data.h"
#include "search/search.h"

/* A new integer if `number` is whole, null if it is not finite; NULL if memory runs out. */
json_t *chd_json_number(double number);

/* Appends `item`, which it takes over. If either is NULL or memory runs out it frees both and
 * returns NULL, so a list is built by assignment and checked once. */
json_t *chd_json_append(json_t *list, json_t *item);

/* Whether a parse, begun with errno at 0, failed for want of memory. Jansson reports most failed
 * allocations as faults of syntax, or not at all. */
bool chd_json_lacked_memory(const json_t *root);

/* Prints the object `body` with a line for each member, and for each record in a list. */
chd_writer chd_write_json;

#endif
