/* What a job returns: an ordered set of named members, which every format renders.
 *
 * Each member is a few typed arrays of equal length, its columns. A scalar has one column of one
 * row, a list has one column, a record has at most one row, and a matrix has the columns "row",
 * "column" and "value".
 *
 *     chd_add_number(report, "score", score);
 *     chd_member *table = CHD_TABLE(report, "edges");
 *     CHD_COLUMN(table, "from", CHD_EACH(edges, count, .u), .names = chd_variables(report));
 *     CHD_COLUMN(table, "strength", CHD_EACH(edges, count, .strength));
 *     CHD_COLUMN(table, "rank", .type = CHD_ARRAY_INTEGER);
 *     for (size_t e = 0; e < count; e++) chd_put(table, rank_of(e));
 *
 * The report copies all that it is given, and owns all that it returns. Building never fails by
 * itself: every function accepts the NULL that an earlier one returned when memory ran out, and
 * chd_report_status is checked once at the end. */
#ifndef CHD_REPORT_REPORT_H
#define CHD_REPORT_REPORT_H

#include <stdint.h>

#include "base/reporter.h"
#include "base/text.h"
#include "chordata.h"

typedef struct chd_report chd_report;

/* ---- Values in the caller's memory ---- */

typedef enum chd_storage {
    CHD_STORED_NOWHERE,
    CHD_STORED_DOUBLE,
    CHD_STORED_BOOL,
    CHD_STORED_INT,
    CHD_STORED_UINT16,
    CHD_STORED_UNSIGNED,
    CHD_STORED_LONG,
    CHD_STORED_LONG_LONG,
    CHD_STORED_STRING
} chd_storage;

typedef struct chd_strided {
    const void *first;
    size_t count, stride;
    chd_storage storage;
} chd_strided;

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): a field is no expression
#define CHD_STORAGE_OF(value) _Generic(value,                                                      \
    double: CHD_STORED_DOUBLE, bool: CHD_STORED_BOOL, int: CHD_STORED_INT,                         \
    uint16_t: CHD_STORED_UINT16, unsigned: CHD_STORED_UNSIGNED, unsigned long: CHD_STORED_LONG,    \
    unsigned long long: CHD_STORED_LONG_LONG,                                                      \
    char *: CHD_STORED_STRING, const char *: CHD_STORED_STRING)

/* One field of each of `count` structs, as in CHD_EACH(edges, count, .strength), or the items of a
 * plain array, as in CHD_ITEMS(weights, count). */
#define CHD_EACH(array, count, field) (chd_strided){(count) != 0 ? &(array)[0]field : NULL,        \
    (size_t)(count), sizeof *(array), CHD_STORAGE_OF((array)[0]field)}
#define CHD_ITEMS(array, count) CHD_EACH(array, count, )
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)
// clang-format on

/* What an index refers to, such as the variables or the levels of one. */
typedef struct chd_names {
    size_t count;
    const char **words;
} chd_names;

const chd_names *chd_add_names(chd_report *report, chd_strided words);

/* ---- Columns ---- */

/* All but the name may be left at zero. The strings must be literals, but for name and heading. */
typedef struct chd_column_style {
    const char *name;       /* NULL for a column that only the summary shows */
    chd_strided values;     /* if absent, the cells come from chd_put */
    const chd_names *names; /* makes it a column of indices; −1 is missing */
    chd_array_type type;    /* follows from `values` or `names`, where there are any */
    bool has_lists;         /* each cell is a list, which chd_end_list closes */
    size_t width;           /* if not 0, each list is a matrix with rows of this length */

    bool not_in_json, not_in_csv;
    bool in_graphml;    /* for a column of the table "edges" */
    bool omits_missing; /* JSON drops the key of a missing cell, and does not write null */
    bool is_label;      /* CSV writes a string that is a number as a number */
    int csv_decimals;   /* up to 15; if 0, CSV writes every digit */

    const char *heading; /* the summary shows the columns that have a heading or a joint */
    const char *joint;   /* such as " -- ": it and the string continue the cell to the left */
    int decimals;        /* in the summary; −k is k significant digits */
    bool shows_sign;
    const char *if_missing; /* in the summary; "NA" by default */
} chd_column_style;

struct chd_array {
    chd_column_style style;
    size_t rows, count; /* of cells and of values, which differ only if it has lists */
    double *numbers;    /* for numbers, integers and truths; NaN is missing */
    int *indices;
    char **strings; /* NULL is missing */
    size_t *starts; /* with lists, cell r holds the values from starts[r] up to starts[r + 1] */
    size_t capacity, starts_capacity;
};

/* ---- Members ---- */

typedef struct chd_member_style {
    const char *name;   /* NULL for a table that only the summary shows */
    const char *output; /* the literal name of its CSV output, if that is not its own name */
    chd_member_kind kind;
    bool not_in_json;
} chd_member_style;

struct chd_member {
    chd_member_style style;
    chd_report *report;
    chd_array *columns;
    size_t column_count, column_capacity;
    size_t first_open, next; /* the columns that chd_put fills, and whose turn it is */
    bool is_filling;
};

struct chd_report {
    chd_member **members; /* those that have names */
    size_t count, capacity;
    struct chd_remark *remarks; /* see report/remarks.h */
    size_t remark_count, remark_capacity;
    size_t preamble_members, preamble_remarks;
    const chd_data *data; /* borrowed, or NULL */
    const chd_names *variables;
    struct chd_picture *picture; /* see report/picture/picture.h; or NULL */
    chd_speller *spell;          /* of the options that its remarks name */
    struct chd_report_block *blocks;
    chd_member **unnamed;
    size_t unnamed_count, unnamed_capacity;
    bool has_failed;
};

/* NULL if memory runs out. */
chd_report *chd_report_new(void);
void chd_report_free(chd_report *report);

/* CHD_ERROR_MEMORY if any part could not be built. */
chd_status chd_report_status(const chd_report *report);

/* Records that the caller ran out of memory while building. */
void chd_report_fail(chd_report *report);

/* The names that chd_describe_data gave the report. */
static inline const chd_names *chd_variables(const chd_report *report) {
    return report ? report->variables : NULL;
}

/* Scalars. NaN and NULL are missing. One that has the name of an earlier one takes its place. */
void chd_add_number(chd_report *report, const char *name, double value);
void chd_add_integer(chd_report *report, const char *name, double value);
void chd_add_truth(chd_report *report, const char *name, bool value);
void chd_add_string(chd_report *report, const char *name, const char *value);

chd_member *chd_add_member(chd_report *report, const chd_member_style *style);
void chd_add_column(chd_member *member, const chd_column_style *style);
chd_member *chd_add_list(chd_report *report, const chd_column_style *style);

/* Each takes a name, and then any other fields of the style. */
#define CHD_TABLE(report, ...)                                                                     \
    chd_add_member(report, &(chd_member_style){.kind = CHD_MEMBER_TABLE, .name = __VA_ARGS__})
#define CHD_RECORD(report, ...)                                                                    \
    chd_add_member(report, &(chd_member_style){.kind = CHD_MEMBER_RECORD, .name = __VA_ARGS__})
#define CHD_LIST(report, ...) chd_add_list(report, &(chd_column_style){.name = __VA_ARGS__})
#define CHD_COLUMN(member, ...) chd_add_column(member, &(chd_column_style){.name = __VA_ARGS__})

/* Cells go in turn to the columns without values that were added since the last cell was put. So a
 * table can be filled row by row, or column by column. chd_put takes all but strings. */
void chd_put(chd_member *member, double value);
void chd_put_string(chd_member *member, const char *value);

/* In a column with lists, values join the open list until one of these closes it. */
void chd_end_list(chd_member *member);
void chd_put_list(chd_member *member, chd_strided values);

/* Empties a table that is written a few rows at a time. Its columns stay. */
void chd_drop_rows(chd_member *member);

/* A sparse symmetric matrix, which the JSON leaves out. The first two columns of `pairs` are
 * indices u < v, sorted, and `values` has an entry for each. A stride of 0 repeats one value. */
chd_member *chd_add_symmetric(chd_report *report, const char *name, const chd_member *pairs,
                              chd_strided values, chd_strided diagonal);
#define CHD_CONSTANT(value)                                                                        \
    (chd_strided) {                                                                                \
        &(double){value}, 1, 0, CHD_STORED_DOUBLE                                                  \
    }

/* ---- Reading. Each accepts NULL, and gives NULL, NaN or 0 for what is absent. ---- */

const chd_member *chd_find_member(const chd_report *report, const char *name);

/* The table or matrix that is written as this output; a dash stands for an underscore. */
const chd_member *chd_find_output(const chd_report *report, const char *output);

const chd_array *chd_column_named(const chd_member *member, const char *name);
size_t chd_row_count(const chd_member *member);

/* Of value `i`. An index reads as a string, which is its name. */
double chd_number_at(const chd_array *array, size_t i);
const char *chd_string_at(const chd_array *array, size_t i);
bool chd_is_missing_at(const chd_array *array, size_t i);

/* ---- For the files of report/ ---- */

/* Zeroed memory, and a copy of a string or of NULL, that last as long as the report. */
void *chd_report_allocate(chd_report *report, size_t size);
const char *chd_report_copy(chd_report *report, const char *string);

/* The array `items`, with room for item number `count`; NULL, leaving it as it was, on failure. */
void *chd_report_grow(chd_report *report, void *items, size_t size, size_t count, size_t *capacity);

#endif
