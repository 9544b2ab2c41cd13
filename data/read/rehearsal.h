/* The checks on values, for a file whose rows will be summed and not kept.
 *
 * They are made on its first rows. The margins fitted there then serve every row, and at the end
 * the moments of the whole file show whether its start was typical. */
#ifndef CHD_DATA_READ_REHEARSAL_H
#define CHD_DATA_READ_REHEARSAL_H

#include "data/checks.h"
#include "data/transform.h"

enum {
    CHD_ROWS_FOR_MARGINS = 4096 /* with fewer, their error would pass for edges in a long file */
};

/* What the start showed of one field of the file. */
typedef struct chd_rehearsed {
    chd_transform margin; /* all zeros unless it is ranked */
    bool is_derived;
    bool is_checked;    /* it is a measurement that the checks would rank if need be */
    double mean, scale; /* of its modelled values; the scale is 1 / sd */
    double powers[4];   /* sums over all rows of those values, so standardised */
} chd_rehearsed;

/* Owns its fields. All zeros is one that has found nothing. */
typedef struct chd_rehearsal {
    size_t width;
    chd_rehearsed *fields;
    bool has_ranks, has_weights;
} chd_rehearsal;

/* `columns` hold the rows of `table` so far, one for each of the names, which may be empty. Fails
 * if a check stops. Clear the rehearsal either way. */
chd_status chd_rehearse(chd_reporter *reporter, const chd_data_settings *settings,
                        const chd_table *table, char *const *names, const chd_cells *columns,
                        size_t width, chd_rehearsal *rehearsal);
void chd_rehearsal_clear(chd_rehearsal *rehearsal);

/* The value to be summed. */
static inline double chd_rehearsed_value(chd_rehearsed *field, double number) {
    double value = field->margin.values ? chd_transformed(&field->margin, number) : number;
    double z = (value - field->mean) * field->scale;
    field->powers[0] += z;
    field->powers[1] += z * z;
    field->powers[2] += z * z * z;
    field->powers[3] += z * z * z * z;
    return value;
}

/* Whether the field's values in all `rows` are unlike those of the start. */
bool chd_belies_start(const chd_rehearsed *field, double rows);

#endif
