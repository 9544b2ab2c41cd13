#include "bench/kit/library.h"

#include <stdlib.h>
#include <string.h>

void check(const chd_context *context, chd_status status) {
    if (status) {
        quit(status == CHD_ERROR_OPTION  ? EXIT_USAGE
             : status == CHD_ERROR_LIMIT ? EXIT_REFUSED
                                         : EXIT_FAILURE,
             "%s", chd_message(context));
    }
}

const char *name_part(const char *option) {
    return text_of("%.*s", (int)strcspn(option, "="), option);
}

chd_context *context_with(words options) {
    chd_context *context = needed(chd_context_new());
    for (size_t i = 0; i < options.count; i++) {
        const char *sign = strchr(options.items[i], '=');
        if (!sign || chd_set(context, name_part(options.items[i]), sign + 1) != CHD_OK) {
            const char *message = sign ? text_of("%s", chd_message(context))
                                       : text_of("write '%s' as NAME=VALUE", options.items[i]);
            chd_context_free(context);
            quit(EXIT_USAGE, "%s", message);
        }
    }
    return context;
}

void check_options(words options) {
    chd_context_free(context_with(options));
}

const char *value_of(words options, const char *name) {
    size_t length = strlen(name);
    for (size_t i = options.count; i-- > 0;) {
        if (strncmp(options.items[i], name, length) == 0 && options.items[i][length] == '=') {
            return options.items[i] + length + 1;
        }
    }
    return NULL;
}

const char *described(describer *describe, const char *name, chd_field field) {
    for (size_t i = 0; describe(i, CHD_FIELD_NAME); i++) {
        if (same(describe(i, CHD_FIELD_NAME), name)) {
            return describe(i, field);
        }
    }
    return NULL;
}

bool option_belongs(const char *name, const char *groups) {
    const char *group = described(chd_describe_option, name, CHD_FIELD_GROUP);
    return group && strstr(text_of(" %s ", groups), text_of(" %s ", group));
}

words options_in(words options, const char *groups) {
    words chosen = {0};
    for (size_t i = 0; i < options.count; i++) {
        if (option_belongs(name_part(options.items[i]), groups)) {
            chosen = with_word(chosen, options.items[i]);
        }
    }
    return chosen;
}
