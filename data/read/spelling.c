#include "data/read/spelling.h"

#include <math.h>
#include <stdlib.h>

#include "engine/options.h"

/* "None", "Na" and "-" are not here, since they are often labels. */
static const char *const default_missing[] = {"",    "NA",   "N/A", "n/a",  "#N/A", "<NA>", "NaN",
                                              "nan", "-nan", "NAN", "NULL", "null", ".",    "?"};

static const chd_notation with_point = {'.', ','}, with_comma = {',', '.'};

/* Cells of the sample that are numbers with only one of the decimal marks, or with both. */
typedef struct evidence {
    size_t for_point, for_comma;
    chd_snippet comma;                  /* the first of `for_comma` */
    chd_snippet open_point, open_comma; /* the first such as 1.234, and as 1,234 */
} evidence;

static void weigh(evidence *found, const char *text) {
    bool point = !isnan(chd_read_number(text, with_point));
    bool comma = !isnan(chd_read_number(text, with_comma));
    found->for_point += point && !comma;
    found->for_comma += comma && !point;
    chd_snippet *example = !point              ? &found->comma
                           : strchr(text, '.') ? &found->open_point
                                               : &found->open_comma;
    if (comma && !*example->text) {
        *example = chd_quote(text);
    }
}

/* A mark groups thousands only where other cells show that it cannot be the decimal mark. */
static chd_status detect_notation(chd_records *records, chd_notation *notation) {
    evidence found = {0};
    chd_status status = CHD_OK;
    while (chd_records_sample(records, &status)) {
        for (size_t i = 0; i < records->count; i++) {
            if (strpbrk(chd_field_text(records, i), ".,")) {
                weigh(&found, chd_field_text(records, i));
            }
        }
    }
    const chd_context *context = records->lines.context;
    bool is_comma = found.for_comma > found.for_point;
    *notation = is_comma ? with_comma : with_point;
    if ((found.for_point > 0) == (found.for_comma > 0)) {
        notation->thousands = 0;
    }
    if (is_comma) {
        chd_note(&context->reporter, "Read decimal commas, as in %s.", found.comma.text);
    }
    const char *grouped = is_comma ? found.open_point.text : found.open_comma.text;
    if (notation->thousands && *grouped) {
        chd_note(&context->reporter, "Read the %s in numbers such as %s as a thousands separator.",
                 is_comma ? "point" : "comma", grouped);
    }
    if (records->separator != ',' && found.for_point + found.for_comma == 0 &&
        *found.open_point.text) {
        chd_warn(&context->reporter,
                 "Read the point in %s as a decimal point. If it separates thousands, use "
                 "--decimal comma.",
                 found.open_point.text);
    }
    return status;
}

static chd_status add_missing(chd_spelling *spelling, const char *code) {
    return chd_is_missing_text(spelling, code) ? CHD_OK
                                               : chd_dictionary_add(&spelling->missing_cells, code);
}

chd_status chd_spelling_add_missing(chd_spelling *spelling, const char *code) {
    double number = chd_read_number(code, (chd_notation){spelling->notation.decimal, 0});
    number = isnan(number) ? chd_read_number(code, CHD_PLAIN_NOTATION) : number;
    if (!isnan(number)) {
        size_t count = spelling->missing_number_count + 1;
        double *numbers = realloc(spelling->missing_numbers, count * sizeof *numbers);
        if (!numbers) {
            return CHD_ERROR_MEMORY;
        }
        spelling->missing_numbers = numbers;
        numbers[spelling->missing_number_count++] = number;
    }
    return add_missing(spelling, code);
}

chd_status chd_spelling_init(chd_spelling *spelling, chd_context *context, chd_records *records) {
    *spelling = (chd_spelling){.notation = CHD_PLAIN_NOTATION};
    chd_status status = CHD_OK;
    if (chd_option_given(context, "decimal")) {
        spelling->notation = chd_option_is(context, "decimal", "comma") ? with_comma : with_point;
    } else if (records) {
        status = detect_notation(records, &spelling->notation);
    }
    for (size_t i = 0; records && i < CHD_COUNT_OF(default_missing) && !status; i++) {
        status = add_missing(spelling, default_missing[i]);
    }
    const char *code = NULL;
    for (size_t i = 0; !status && (code = chd_option_item(context, "na", i)); i++) {
        status = chd_spelling_add_missing(spelling, code);
    }
    return status;
}

void chd_spelling_clear(chd_spelling *spelling) {
    chd_dictionary_clear(&spelling->missing_cells);
    free(spelling->missing_numbers);
    *spelling = (chd_spelling){0};
}
