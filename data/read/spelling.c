#include "data/read/spelling.h"

#include <math.h>
#include <stdlib.h>

/* "None", "Na" and "-" are not here, since they are often labels. */
static const char *const default_missing[] = {"",    "NA",   "N/A", "n/a",  "#N/A", "<NA>", "NaN",
                                              "nan", "-nan", "NAN", "NULL", "null", ".",    "?"};

bool chd_is_error_cell(const char *text) {
    size_t length = strlen(text);
    return *text == '#' && length >= 4 && strchr("!?", text[length - 1]) &&
           !strpbrk(text, " abcdefghijklmnopqrstuvwxyz");
}

static const char *find_missing_label(const chd_column *column) {
    for (int k = 0; k < chd_level_count(column); k++) {
        const char *label = chd_level_labels(column)[k];
        for (size_t i = 0; i < sizeof default_missing / sizeof *default_missing; i++) {
            if (strcmp(label, default_missing[i]) == 0 || chd_is_error_cell(label)) {
                return label;
            }
        }
    }
    return NULL;
}

void chd_warn_of_missing_labels(const chd_reporter *reporter, const chd_data *data) {
    chd_text *names = CHD_SHORT_TEXT;
    const char *example = NULL;
    for (int v = 0; v < data->count; v++) {
        const char *label = find_missing_label(&data->columns[v]);
        if (label) {
            example = example ? example : label;
            chd_text_add_quoted_item(names, data->columns[v].name);
        }
    }
    if (example) {
        chd_warn(reporter,
                 "A label such as %s is a level of %s, where in a text file it would be a missing "
                 "value. If it is one, give --na %s.",
                 CHD_QUOTE(example), chd_text_end_items(names), CHD_QUOTE(example));
    }
}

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
    for (size_t i = 0; records && i < sizeof default_missing / sizeof *default_missing && !status;
         i++) {
        status = chd_dictionary_add(&spelling->default_missing, default_missing[i]);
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
