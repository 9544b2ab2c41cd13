/* The options that name columns: --columns, --exclude, --type, --counts and --weights. */
#include <stdlib.h>

#include "engine/options.h"
#include "engine/read/prepare.h"

static chd_status find_column(const chd_preparation *work, const char *option, const char *name,
                              int *column) {
    const chd_table *table = work->table;
    if ((*column = chd_dictionary_index(&table->names, name)) >= 0) {
        return CHD_OK;
    }
    chd_snippet hint = chd_suggest(name, table->names.words, (size_t)table->count);
    if (!*hint.text) {
        chd_listing names = {0};
        for (int j = 0; j < table->count; j++) {
            chd_list_name(&names, chd_table_name(table, j));
        }
        hint = chd_snippet_of("; it has %s", chd_listed(&names).text);
    }
    return CHD_FAIL(work->context, CHD_ERROR_DATA, "--%s: %s has no column %s%s", option,
                    table->source, chd_quote(name).text, hint.text);
}

static chd_status assign(chd_preparation *work, const char *option, const char *name,
                         chd_role role) {
    int column = -1;
    chd_status status = find_column(work, option, name, &column);
    if (status) {
        return status;
    }
    chd_role before = work->roles[column];
    bool is_type = role == CHD_ROLE_GAUSSIAN || role == CHD_ROLE_DISCRETE;
    if (is_type && before != CHD_ROLE_UNTYPED && before != role) {
        return CHD_FAIL(work->context, CHD_ERROR_OPTION, "--type does not apply to %s, which %s",
                        chd_quote(name).text,
                        chd_is_variable(before)      ? "already has the other type"
                        : before == CHD_ROLE_WEIGHTS ? "holds the counts or weights"
                                                     : "--columns or --exclude leaves out");
    }
    work->roles[column] = role;
    return CHD_OK;
}

static char *trim(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' ';) {
        text[--length] = '\0';
    }
    return text;
}

/* The first `length` bytes of `list` are one whole name, or else names between commas. */
static chd_status assign_list(chd_preparation *work, const char *option, const char *list,
                              size_t length, chd_role role) {
    char *copy = strndup(list, length), *rest = copy;
    if (!copy) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = CHD_OK;
    if (chd_dictionary_index(&work->table->names, copy) >= 0) {
        status = assign(work, option, copy, role);
    } else {
        while (rest && !status) {
            status = assign(work, option, trim(strsep(&rest, ",")), role);
        }
    }
    free(copy);
    return status;
}

static chd_status assign_all(chd_preparation *work, const char *option, chd_role role) {
    chd_status status = CHD_OK;
    const char *list = NULL;
    for (size_t i = 0; !status && (list = chd_option_item(work->context, option, i)); i++) {
        status = assign_list(work, option, list, strlen(list), role);
    }
    return status;
}

static void replace_roles(chd_preparation *work, chd_role from, chd_role to) {
    for (int j = 0; j < work->table->count; j++) {
        work->roles[j] = work->roles[j] == from ? to : work->roles[j];
    }
}

static chd_status choose_weights(chd_preparation *work) {
    const char *option = chd_option_given(work->context, "counts") ? "counts" : "weights";
    const char *name = chd_option_text(work->context, option);
    chd_status status = name ? find_column(work, option, name, &work->weights) : CHD_OK;
    if (work->weights >= 0) {
        work->roles[work->weights] = CHD_ROLE_WEIGHTS;
        work->data->layout = *option == 'c' ? CHD_LAYOUT_COUNTS : CHD_LAYOUT_WEIGHTED;
    }
    return status;
}

/* A type stated by name holds over one stated for all columns, in whichever order they come. */
static chd_status choose_types(chd_preparation *work) {
    chd_role common = CHD_ROLE_UNTYPED;
    chd_status status = CHD_OK;
    const char *value = NULL;
    for (size_t i = 0; !status && (value = chd_option_item(work->context, "type", i)); i++) {
        const char *equals = strrchr(value, '='), *kind = equals ? equals + 1 : value;
        chd_role role = strcmp(kind, "gaussian") == 0   ? CHD_ROLE_GAUSSIAN
                        : strcmp(kind, "discrete") == 0 ? CHD_ROLE_DISCRETE
                                                        : CHD_ROLE_UNTYPED;
        if (role == CHD_ROLE_UNTYPED) {
            status = CHD_FAIL(work->context, CHD_ERROR_OPTION,
                              "--type takes gaussian or discrete, alone or after names as in "
                              "A,B=discrete, not %s",
                              chd_quote(value).text);
        } else if (equals) {
            status = assign_list(work, "type", value, (size_t)(equals - value), role);
        } else if (common != CHD_ROLE_UNTYPED && common != role) {
            status = CHD_FAIL(work->context, CHD_ERROR_OPTION,
                              "--type gives every column both types; name the exceptions, as in "
                              "A,B=discrete");
        } else {
            common = role;
        }
    }
    replace_roles(work, CHD_ROLE_UNTYPED, common);
    return status;
}

chd_status chd_choose_columns(chd_preparation *work) {
    if (chd_option_given(work->context, "columns")) {
        replace_roles(work, CHD_ROLE_UNTYPED, CHD_ROLE_EXCLUDED);
    }
    chd_status status = CHD_OK;
    if ((status = assign_all(work, "columns", CHD_ROLE_UNTYPED)) ||
        (status = assign_all(work, "exclude", CHD_ROLE_EXCLUDED)) ||
        (status = choose_weights(work))) {
        return status;
    }
    return choose_types(work);
}
