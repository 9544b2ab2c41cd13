/* A delimited file, one record at a time, in constant memory.
 *
 * Unquoted fields lose the spaces round them, empty records are skipped, and the apostrophe that
 * guards a cell from spreadsheets (see report/render.h) is taken off. */
#ifndef CHD_DATA_READ_RECORDS_H
#define CHD_DATA_READ_RECORDS_H

#include <csv.h>
#include <stdint.h>

#include "data/read/lines.h"

typedef struct chd_span {
    uint32_t start, length;
} chd_span;

/* Owns all it points to. The fields last until the next record is read. */
typedef struct chd_records {
    chd_lines lines;
    char separator;                      /* ' ' stands for any run of spaces */
    bool has_separator_line;             /* Excel's "sep=;", which is no record */
    size_t preamble;                     /* leading lines of comment, which are no records either */
    size_t lines_skipped, bytes_skipped; /* so far: those, and what the format leaves out */

    size_t count;  /* of fields; 0 past the last record */
    size_t line;   /* on which the record begins */
    size_t number; /* of the record, from 1 */
    chd_span *fields;
    char *text;
    size_t field_capacity, text_size, text_capacity;

    struct csv_parser parser;
    chd_status status; /* of the parser's callbacks */
    bool is_complete;
} chd_records;

/* Each opens a file and chooses its separator: a data file, or one that goes with data in
 * `encoding`, which may be NULL. Close the records even if this fails. */
chd_status chd_records_open(chd_records *records, chd_reporter *reporter, const char *path,
                            const chd_file_format *format);
chd_status chd_records_open_companion(chd_records *records, chd_reporter *reporter,
                                      const char *path, const char *encoding);
chd_status chd_records_next(chd_records *records);
void chd_records_close(chd_records *records);

static inline const char *chd_field_text(const chd_records *records, size_t field) {
    return records->text + records->fields[field].start;
}

/* Whether it starts with #, !, // or %, as comments do in one format or another. */
bool chd_starts_as_comment(const char *text);

/* The first field that is `name`, whatever its case, or else `count`. */
size_t chd_find_field(const chd_records *records, const char *name);

/* The number of fields up to the last that is not empty. */
size_t chd_records_reach(const chd_records *records);

/* "FILE, line N", and the record's first fields in quotes. */
#define CHD_RECORD_PLACE(records) CHD_FORMAT("%s, line %zu", (records)->lines.name, (records)->line)
const char *chd_records_quote(chd_text *text, const chd_records *records);
#define CHD_QUOTE_RECORD(records) chd_records_quote(CHD_SHORT_TEXT, records)

/* The start of the file can be looked over any number of times before it is read:
 *
 *     while (chd_records_sample(records, &status)) { ... }
 *
 * The loop ends at a fault, which the reading proper will meet and report, and leaves the file
 * rewound. `status` is set only by failures that would not recur. */
enum {
    CHD_SAMPLE_RECORDS = 256
};
bool chd_records_sample(chd_records *records, chd_status *status);

/* Sets `separator` from the format, a "sep=" line or the sample. */
chd_status chd_choose_separator(chd_records *records);

#endif
