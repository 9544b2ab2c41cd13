#include "data/read/annotations.h"

#include <stdlib.h>

#include "data/column_names.h"

typedef struct column {
    int name;                  /* in the header, or -1 */
    bool has_number, has_text; /* in the lines that are mostly numbers */
} column;

typedef struct survey {
    column *columns;
    size_t width, lines;
    chd_dictionary header;
    bool has_header; /* the first line's words all differ, as a variable's would not */
} survey;

static chd_status take_header(survey *seen, const chd_records *records, size_t corner) {
    chd_status status = CHD_OK;
    seen->has_header = true;
    for (size_t j = 1; j < seen->width && !status; j++) {
        const char *name = j - corner < records->count ? chd_field_text(records, j - corner) : "";
        bool is_repeat = chd_dictionary_index(&seen->header, name) >= 0;
        seen->has_header = seen->has_header && !is_repeat;
        seen->columns[j].name = *name && !is_repeat ? seen->header.count : -1;
        status = seen->columns[j].name < 0 ? CHD_OK : chd_dictionary_add(&seen->header, name);
    }
    return status;
}

static void take_line(survey *seen, const chd_records *records, const chd_spelling *spelling) {
    size_t numbers = 0;
    for (size_t j = 1; j < seen->width; j++) {
        numbers += chd_could_be_number(chd_field_text(records, j));
    }
    for (size_t j = 1; 2 * numbers >= seen->width && j < seen->width; j++) {
        const char *text = chd_field_text(records, j);
        bool is_number = chd_could_be_number(text);
        seen->columns[j].has_number |= is_number;
        seen->columns[j].has_text |= !is_number && !chd_is_missing_text(spelling, NULL, text);
    }
    seen->lines += 2 * numbers >= seen->width;
}

static const char *name_of(const survey *seen, size_t j) {
    return seen->columns[j].name < 0 ? "" : seen->header.words[seen->columns[j].name];
}

static chd_status mark(const survey *seen, const char *name, chd_annotations *annotations) {
    int index = chd_dictionary_index(&seen->header, name);
    if (index < 0 || chd_dictionary_index(&annotations->names, name) >= 0) {
        return CHD_OK;
    }
    size_t j = (size_t)index + 1;
    while (seen->columns[j].name != index) {
        j++;
    }
    annotations->is_annotation[j] = true;
    return chd_dictionary_add(&annotations->names, name);
}

/* A name that is not in the header is left to be a variable's. So is one that is a number. */
static chd_status mark_list(const survey *seen, const char *list, chd_annotations *annotations) {
    char *copy = strdup(list), *rest = copy;
    chd_status status = copy ? CHD_OK : CHD_ERROR_MEMORY;
    bool is_one_name = chd_dictionary_index(&seen->header, list) >= 0;
    while (rest && !status) {
        const char *name = is_one_name ? list : chd_next_name(&rest);
        rest = is_one_name ? NULL : rest;
        status = chd_could_be_number(name) ? CHD_OK : mark(seen, name, annotations);
    }
    free(copy);
    return status;
}

static bool is_text(const survey *seen, size_t j) {
    return seen->lines >= 2 && seen->columns[j].has_text && !seen->columns[j].has_number;
}

static chd_status mark_text_at_end(const survey *seen, size_t j, int step,
                                   chd_annotations *annotations) {
    chd_status status = CHD_OK;
    for (;
         !status && j > 0 && j < seen->width && (annotations->is_annotation[j] || is_text(seen, j));
         j += step) {
        status = mark(seen, name_of(seen, j), annotations);
    }
    return status;
}

/* Numbers that lie outside a column of text may be annotations as well, and only the user knows. */
static chd_status check_no_text_is_left(const survey *seen, const chd_records *records,
                                        const chd_annotations *annotations) {
    for (size_t j = seen->width - 1; j > 0; j--) {
        if (is_text(seen, j) && !annotations->is_annotation[j] && *name_of(seen, j)) {
            chd_text *names = CHD_FIXED_TEXT(400);
            size_t first = 2 * j < seen->width || j < 4 ? 1 : j - 3;
            for (size_t k = first; k < seen->width && (k <= j + 3 || first > 1); k++) {
                chd_text_add(names, "%s%s", k > first ? ", " : "", CHD_QUOTE(name_of(seen, k)));
            }
            return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                            "%s: column %s holds text on lines of numbers, so it is not an "
                            "observation; name it and every other such column, numbers too, with "
                            "--exclude A,B. The columns there are %s",
                            records->lines.name, CHD_QUOTE(name_of(seen, j)), names->bytes);
        }
    }
    return CHD_OK;
}

static chd_status choose(const survey *seen, const chd_records *records, chd_strings exclude,
                         chd_annotations *annotations) {
    chd_status status = CHD_OK;
    for (; exclude && *exclude && !status; exclude++) {
        status = mark_list(seen, *exclude, annotations);
    }
    status = status ? status : mark_text_at_end(seen, 1, 1, annotations);
    status = status ? status : mark_text_at_end(seen, seen->width - 1, -1, annotations);
    status = status ? status : check_no_text_is_left(seen, records, annotations);
    chd_text *names = CHD_SHORT_TEXT;
    for (int k = 0; k < annotations->names.count; k++) {
        chd_text_add_quoted_item(names, annotations->names.words[k]);
    }
    if (!status && names->items > 0) {
        chd_note(records->lines.reporter, "Left out the column%s %s before transposing.",
                 chd_plural(annotations->names.count), chd_text_end_items(names));
    }
    return status;
}

chd_status chd_find_annotations(chd_records *records, const chd_spelling *spelling,
                                const chd_table_start *start, chd_strings exclude,
                                chd_annotations *annotations) {
    survey seen = {.columns = calloc(start->width + 1, sizeof(column)), .width = start->width};
    *annotations = (chd_annotations){.is_annotation = calloc(start->width + 1, sizeof(bool))};
    chd_status status = seen.columns && annotations->is_annotation ? CHD_OK : CHD_ERROR_MEMORY;
    annotations->width = status ? 0 : start->width;
    while (!status && chd_records_sample(records, &status)) {
        if (records->number == start->titles + 1) {
            status = take_header(&seen, records, start->lacks_corner);
        } else if (records->number > start->titles && records->count >= seen.width) {
            take_line(&seen, records, spelling);
        }
    }
    status = status || !seen.has_header ? status : choose(&seen, records, exclude, annotations);
    chd_dictionary_clear(&seen.header);
    free(seen.columns);
    return status;
}

void chd_annotations_clear(chd_annotations *annotations) {
    free(annotations->is_annotation);
    chd_dictionary_clear(&annotations->names);
    *annotations = (chd_annotations){0};
}
