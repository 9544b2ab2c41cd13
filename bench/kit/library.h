/* The library as the bench uses it. Its options travel as lists of words NAME=VALUE, in which a
 * later value replaces an earlier one. */
#ifndef CHD_BENCH_KIT_LIBRARY_H
#define CHD_BENCH_KIT_LIBRARY_H

#include "bench/kit/basics.h"
#include "chordata.h"

/* Quits with the context's message unless `status` is CHD_OK. */
void check(const chd_context *context, chd_status status);

/* Quits on a bad option. The caller frees the context. */
chd_context *context_with(words options);
void check_options(words options);

/* The part of NAME=VALUE before the sign. */
const char *name_part(const char *option);

/* The last value of `name`, or NULL. */
const char *value_of(words options, const char *name);

/* A field of the entry called `name`, from chd_describe_option or its like; NULL if none is. */
typedef const char *describer(size_t index, chd_field field);
const char *described(describer *describe, const char *name, chd_field field);

/* Whether the library has this option in one of `groups`, which are separated by spaces. */
bool option_belongs(const char *name, const char *groups);
words options_in(words options, const char *groups);

/* What decides the score of a graph, and what decides which graph is found. */
#define SCORING_GROUPS "file columns score"
#define SEARCH_GROUPS "constraints search run"

#endif
