#include "data/column_names.h"

#include <stdlib.h>

#include "base/suggestion.h"

chd_status chd_find_column(chd_column_names among, const char *name, int *column) {
    const chd_dictionary *known = among.names;
    if ((*column = chd_dictionary_index(known, name)) >= 0) {
        return CHD_OK;
    }
    chd_text *names = CHD_SHORT_TEXT;
    for (int j = 0; j < known->count; j++) {
        chd_text_add_quoted_item(names, known->words[j]);
    }
    const char *hint = CHD_SUGGEST(name, known->words, (size_t)known->count);
    return CHD_FAIL(among.reporter, CHD_ERROR_DATA, "--%s: %s has no column %s%s", among.option,
                    among.source, CHD_QUOTE(name),
                    *hint ? hint : CHD_FORMAT("; it has %s", chd_text_end_items(names)));
}

char *chd_next_name(char **rest) {
    char *text = *rest + strspn(*rest, " "), *comma = strchr(text, ',');
    *rest = comma ? comma + 1 : NULL;
    if (comma) {
        *comma = '\0';
    }
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' ';) {
        text[--length] = '\0';
    }
    return text;
}

chd_status chd_mark_list(chd_column_names among, const char *list, size_t length, bool *marks) {
    char *copy = strndup(list, length), *rest = copy;
    if (!copy) {
        return CHD_ERROR_MEMORY;
    }
    bool is_one_name = chd_dictionary_index(among.names, copy) >= 0;
    chd_status status = CHD_OK;
    while (rest && !status) {
        int column = -1;
        rest = is_one_name ? NULL : rest;
        status = chd_find_column(among, is_one_name ? copy : chd_next_name(&rest), &column);
        if (!status) {
            marks[column] = true;
        }
    }
    free(copy);
    return status;
}

chd_status chd_mark_lists(chd_column_names among, chd_strings lists, bool *marks) {
    chd_status status = CHD_OK;
    for (; lists && *lists && !status; lists++) {
        status = chd_mark_list(among, *lists, strlen(*lists), marks);
    }
    return status;
}
