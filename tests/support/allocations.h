/* Allocations that fail to order, and a count of those not yet freed.
 *
 * A program that uses these is linked with --wrap for each function in allocations.c, which catches
 * the calls of our own code. Jansson's allocations for our values come here too. */
#ifndef CHD_TESTS_SUPPORT_ALLOCATIONS_H
#define CHD_TESTS_SUPPORT_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Before any JSON value is made. */
void watch_jansson(void);

/* The nth allocation from now fails, and no other. */
void fail_allocation(size_t n);

/* Ends that. Returns whether one did fail. */
bool stop_failing(void);

/* Prints its callers, as offsets for addr2line. */
void show_failed_allocation(void);

size_t blocks_in_use(void);

#endif
