/* What the readers refuse, before it costs time or memory. docs/reference/input.md lists it. */
#ifndef CHD_DATA_LIMITS_H
#define CHD_DATA_LIMITS_H

enum {
    CHD_MIN_SAMPLE = 3,
    CHD_MAX_COLUMNS = 65535,    /* an edge holds its ends in 16 bits */
    CHD_MAX_LEVELS = 65000,     /* and a cell its level */
    CHD_MAX_RATING_LEVELS = 11, /* as from 0 to 10; more must be stated to be ordinal */
    CHD_MAX_FIELD_BYTES = 1 << 20,
    CHD_MAX_RECORD_BYTES = 1 << 26,
    CHD_MAX_RECORD_FIELDS = 1 << 22 /* reached only by a transposed file */
};

/* Within these, sums of squares neither overflow nor vanish, and counts add exactly. */
#define CHD_LARGEST_VALUE 1e100
#define CHD_MIN_RANGE 1e-100
#define CHD_LARGEST_SAMPLE 1e15

#endif
