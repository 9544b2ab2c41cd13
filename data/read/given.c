#include "data/read/given.h"

#include <stdlib.h>

#include "base/suggestion.h"

/* The column with the longest name that starts the text before an equals sign, or -1. */
static int column_at(const chd_given *given, const char *text) {
    int column = -1;
    size_t longest = 0;
    for (int j = 0; j < given->known->count; j++) {
        const char *name = given->known->names.words[j];
        size_t length = strlen(name);
        if (length >= longest && strncmp(text, name, length) == 0 && text[length] == '=') {
            column = j;
            longest = length;
        }
    }
    return column;
}

static chd_status take_value(chd_given *given, int j, const char *text) {
    chd_reporter *reporter = given->reporter;
    const chd_column *column = &given->known->columns[j];
    if (given->is_taken[j]) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "%s comes twice in --query and --given; keep one", CHD_QUOTE(column->name));
    }
    given->is_taken[j] = true;
    chd_reading reading = chd_take_cell(given->known, &given->spelling, j,
                                        &(chd_cell){text, strlen(text), NAN}, &given->values[j]);
    given->count += !isnan(given->values[j]);
    if (reading == CHD_READ && isnan(given->values[j])) {
        chd_note(reporter,
                 "%s was a code for a missing value in training, so %s is taken as unknown.",
                 CHD_QUOTE(text), CHD_QUOTE(column->name));
    }
    if (reading == CHD_NOT_A_NUMBER || (reading != CHD_READ && strchr(text, '='))) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--given: %s takes a %s, not %s; check the names and values",
                        CHD_QUOTE(column->name), reading == CHD_NOT_A_NUMBER ? "number" : "level",
                        CHD_QUOTE(text));
    }
    if (reading == CHD_UNSEEN_LEVEL) {
        chd_warn(reporter, "Training never saw the level %s of %s, so it is taken as unknown%s",
                 CHD_QUOTE(text), CHD_QUOTE(column->name),
                 CHD_SUGGEST(text, column->labels, (size_t)column->levels));
    }
    return CHD_OK;
}

/* Labels may hold commas, so a value ends only at a comma before another name and equals sign. */
chd_status chd_read_given(chd_given *given, const char *list) {
    const chd_dictionary *names = &given->known->names;
    chd_status status = CHD_OK;
    while (!status && list) {
        int j = column_at(given, list);
        if (j < 0) {
            const char *name = CHD_FORMAT("%.*s", (int)strcspn(list, "="), list);
            return CHD_FAIL(
                given->reporter, CHD_ERROR_OPTION,
                "--given takes a variable of the model and its value, as in A=1, not %s%s",
                CHD_QUOTE(list), CHD_SUGGEST(name, names->words, (size_t)names->count));
        }
        const char *value = list + strlen(names->words[j]) + 1, *end = strchr(value, ',');
        while (end && column_at(given, end + 1 + strspn(end + 1, " ")) < 0) {
            end = strchr(end + 1, ',');
        }
        char *text = end ? strndup(value, (size_t)(end - value)) : strdup(value);
        status = text ? take_value(given, j, text) : CHD_ERROR_MEMORY;
        free(text);
        list = end ? end + 1 + strspn(end + 1, " ") : NULL;
    }
    return status;
}
