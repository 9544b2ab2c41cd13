#include "data/column_names.h"

#include <stdlib.h>

#include "base/snippet.h"
#include "engine/options.h"

chd_status chd_find_column(chd_column_names among, const char *name, int *column) {
    const chd_dictionary *known = among.names;
    if ((*column = chd_dictionary_index(known, name)) >= 0) {
        return CHD_OK;
    }
    chd_snippet hint = chd_suggest(name, known->words, (size_t)known->count);
    if (!*hint.text) {
        chd_listing names = {0};
        for (int j = 0; j < known->count; j++) {
            chd_list_name(&names, known->words[j]);
        }
        hint = chd_snippet_of("; it has %s", chd_listed(&names).text);
    }
    return CHD_FAIL(&among.context->reporter, CHD_ERROR_DATA, "--%s: %s has no column %s%s",
                    among.option, among.source, chd_quote(name).text, hint.text);
}

static char *trim(char *text) {
    text += strspn(text, " ");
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
        status = chd_find_column(among, is_one_name ? strsep(&rest, "") : trim(strsep(&rest, ",")),
                                 &column);
        if (!status) {
            marks[column] = true;
        }
    }
    free(copy);
    return status;
}

chd_status chd_mark_option(chd_column_names among, bool *marks) {
    chd_status status = CHD_OK;
    const char *list = NULL;
    for (size_t i = 0; !status && (list = chd_option_item(among.context, among.option, i)); i++) {
        status = chd_mark_list(among, list, strlen(list), marks);
    }
    return status;
}
