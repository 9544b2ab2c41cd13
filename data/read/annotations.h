/* In a file whose variables are in rows, the columns that describe them and are no observations,
 * such as a gene's position or a taxon's lineage. */
#ifndef CHD_DATA_READ_ANNOTATIONS_H
#define CHD_DATA_READ_ANNOTATIONS_H

#include "data/read/spelling.h"
#include "data/read/titles.h"

/* Owns all it points to. All zeros has none. */
typedef struct chd_annotations {
    bool *is_annotation; /* by field, of which there are `width` */
    size_t width;
    chd_dictionary names;
} chd_annotations;

/* From the sample of records of which none has been read yet: the columns that `exclude` names, and
 * those of text at either end of lines of numbers. Clear them even if this fails. */
chd_status chd_find_annotations(chd_records *records, const chd_spelling *spelling,
                                const chd_table_start *start, chd_strings exclude,
                                chd_annotations *annotations);
void chd_annotations_clear(chd_annotations *annotations);

static inline bool chd_is_annotation(const chd_annotations *annotations, size_t field) {
    return field < annotations->width && annotations->is_annotation[field];
}

#endif
