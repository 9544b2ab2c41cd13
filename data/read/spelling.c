#include "data/read/spelling.h"

#include <math.h>
#include <stdlib.h>

static const chd_notation with_point = {'.', ','}, with_comma = {',', '.'};

/* Cells of the sample that are numbers with only one of the decimal marks, or with both. */
typedef struct evidence {
    size_t for_point, for_comma;
    chd_text *comma;                   /* the first of `for_comma` */
    chd_text *open_point, *open_comma; /* the first such as 1.234, and as 1,234 */
} evidence;

static void weigh(evidence *found, const char *text) {
    bool point = !isnan(chd_read_number(text, with_point));
    bool comma = !isnan(chd_read_number(text, with_comma));
    found->for_point += point && !comma;
    found->for_comma += comma && !point;
    chd_text *example = !point              ? found->comma
                        : strchr(text, '.') ? found->open_point
                                            : found->open_comma;
    if (comma && example->length == 0) {
        chd_text_quote(example, text);
    }
}

/* A mark groups thousands only where other cells show that it cannot be the decimal mark. */
static chd_status detect_notation(chd_records *records, chd_notation *notation) {
    evidence found = {0, 0, CHD_SHORT_TEXT, CHD_SHORT_TEXT, CHD_SHORT_TEXT};
    chd_status status = CHD_OK;
    while (chd_records_sample(records, &status)) {
        for (size_t i = 0; i < records->count; i++) {
            if (strpbrk(chd_field_text(records, i), ".,")) {
                weigh(&found, chd_field_text(records, i));
            }
        }
    }
    const chd_reporter *reporter = records->lines.reporter;
    bool is_comma = found.for_comma > found.for_point;
    *notation = is_comma ? with_comma : with_point;
    if ((found.for_point > 0) == (found.for_comma > 0)) {
        notation->thousands = 0;
    }
    if (is_comma) {
        chd_note(reporter, "Read decimal commas, as in %s.", found.comma->bytes);
    }
    const char *grouped = is_comma ? found.open_point->bytes : found.open_comma->bytes;
    if (notation->thousands && *grouped) {
        chd_note(reporter, "Read the %s in numbers such as %s as a thousands separator.",
                 is_comma ? "point" : "comma", grouped);
    }
    if (records->separator != ',' && found.for_point + found.for_comma == 0 &&
        *found.open_point->bytes) {
        chd_warn(reporter,
                 "Read the point in %s as a decimal point. If it separates thousands, use "
                 "--decimal comma.",
                 found.open_point->bytes);
    }
    return status;
}

chd_status chd_spelling_init(chd_spelling *spelling, chd_strings na, chd_records *records) {
    *spelling = (chd_spelling){.notation = CHD_PLAIN_NOTATION};
    chd_status status = CHD_OK;
    if (records && records->lines.format.decimal) {
        spelling->notation = records->lines.format.decimal == ',' ? with_comma : with_point;
    } else if (records) {
        status = detect_notation(records, &spelling->notation);
    }
    for (chd_strings text = chd_default_missing(); records && *text && !status; text++) {
        status = chd_dictionary_add(&spelling->default_missing, *text);
    }
    for (; na && *na && !status; na++) {
        status = chd_spelling_add_missing(spelling, *na);
    }
    return status;
}

void chd_spelling_clear(chd_spelling *spelling) {
    chd_dictionary_clear(&spelling->default_missing);
    chd_missing_codes_clear(&spelling->stated);
    *spelling = (chd_spelling){0};
}
