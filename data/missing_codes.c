#include "data/missing_codes.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "data/column_names.h"

/* "None", "Na" and "-" are not here, since they are often labels. */
const char *const *chd_default_missing(void) {
    static const char *const texts[] = {"",     "NA",  "N/A",  "n/a",  "#N/A", "<NA>", "NaN", "nan",
                                        "-nan", "NAN", "NULL", "null", ".",    "?",    NULL};
    return texts;
}

bool chd_is_error_cell(const char *text) {
    size_t length = strlen(text);
    return *text == '#' && length >= 4 && strchr("!?", text[length - 1]) &&
           !strpbrk(text, " abcdefghijklmnopqrstuvwxyz");
}

bool chd_is_default_missing(const char *text) {
    const char *const *code = chd_default_missing();
    while (*code && strcmp(*code, text) != 0) {
        code++;
    }
    return *code || chd_is_error_cell(text);
}

static double number_of(const char *text, char decimal) {
    double number = chd_read_number(text, (chd_notation){decimal, 0});
    return isnan(number) ? chd_read_number(text, CHD_PLAIN_NOTATION) : number;
}

static chd_status add_columns(chd_dictionary *columns, const char *list, size_t length) {
    char *whole = strndup(list, length), *rest = whole;
    chd_status status = whole ? chd_dictionary_add(columns, whole) : CHD_ERROR_MEMORY;
    while (rest && !status) {
        const char *name = chd_next_name(&rest);
        status =
            chd_dictionary_index(columns, name) < 0 ? chd_dictionary_add(columns, name) : CHD_OK;
    }
    free(whole);
    return status;
}

static chd_status add_code(chd_missing_codes *codes, size_t statement, const char *text,
                           size_t length, char decimal) {
    chd_missing_code *items = chd_grow_by_one(codes->items, sizeof *items, codes->count);
    codes->items = items ? items : codes->items;
    char *copy = items ? strndup(text, length) : NULL;
    if (!copy) {
        return CHD_ERROR_MEMORY;
    }
    items[codes->count++] = (chd_missing_code){
        .text = copy, .number = number_of(copy, decimal), .statement = statement};
    return CHD_OK;
}

/* Words with a comma and a space between them are a phrase, as in "no, thanks". */
static size_t length_of_code(const char *list, char decimal) {
    const char *comma = isnan(number_of(list, decimal)) ? strchr(list, ',') : NULL;
    while (comma && comma[1] == ' ' && !strchr("-0123456789", comma[2])) {
        comma = strchr(comma + 1, ',');
    }
    return comma ? (size_t)(comma - list) : strlen(list);
}

chd_status chd_missing_codes_add(chd_missing_codes *codes, const char *statement, char decimal) {
    size_t whole = codes->count, length = 0;
    chd_status status = add_code(codes, whole, statement, strlen(statement), decimal);
    const char *equals = strrchr(statement, '=');
    size_t names = equals && equals[1] ? (size_t)(equals - statement) : 0;
    for (const char *at = names ? equals + 1 : statement; *at && !status;
         at += length + (at[length] == ',')) {
        length = length_of_code(at, decimal);
        if (length > 0 && length < strlen(statement) &&
            !(status = add_code(codes, whole, at, length, decimal)) && names) {
            status = add_columns(&codes->items[codes->count - 1].columns, statement, names);
        }
    }
    return status;
}

void chd_missing_codes_clear(chd_missing_codes *codes) {
    for (size_t i = 0; i < codes->count; i++) {
        free(codes->items[i].text);
        chd_dictionary_clear(&codes->items[i].columns);
    }
    free(codes->items);
    *codes = (chd_missing_codes){0};
}

bool chd_match_missing_code(const chd_missing_codes *codes, const char *column, const char *text,
                            double number) {
    bool is_missing = false;
    for (size_t i = 0; i < codes->count; i++) {
        chd_missing_code *code = &codes->items[i];
        if ((isnan(number) ? text && strcmp(text, code->text) == 0 : number == code->number) &&
            (!code->columns.count ||
             (column && chd_dictionary_index(&code->columns, column) >= 0))) {
            is_missing = code->was_matched = true;
        }
    }
    return is_missing;
}

chd_status chd_review_missing_codes(chd_reporter *reporter, const chd_missing_codes *codes,
                                    const char *source, const chd_dictionary *names) {
    chd_text *unmatched = CHD_SHORT_TEXT;
    bool *marks = calloc((size_t)names->count + 1, sizeof *marks);
    chd_status status = marks ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t i = 0; i < codes->count && !status; i++) {
        const chd_missing_code *code = &codes->items[i];
        bool has_parts = i + 1 < codes->count && code[1].statement == i;
        if (has_parts || codes->items[code->statement].was_matched) {
            continue;
        }
        const char *list = code->columns.count ? code->columns.words[0] : NULL;
        if (list) {
            status = chd_mark_list((chd_column_names){reporter, "na", source, names}, list,
                                   strlen(list), marks);
        }
        if (!code->was_matched) {
            chd_text_add_quoted_item(unmatched,
                                     list ? CHD_FORMAT("%s=%s", list, code->text) : code->text);
        }
    }
    if (!status && unmatched->items > 0) {
        chd_warn(reporter,
                 "No cell of %s matches --na %s. A code is the whole of a cell, case and all.",
                 source, chd_text_end_items(unmatched));
    }
    free(marks);
    return status;
}
