/* The names of several variables, for a message. */
#ifndef CHD_DATA_NAME_LIST_H
#define CHD_DATA_NAME_LIST_H

#include "base/text.h"
#include "data/data.h"

static inline const char *chd_text_add_names(chd_text *text, const chd_data *data,
                                             const uint16_t *variables, int count,
                                             const char *joint) {
    for (int i = 0; i < count; i++) {
        chd_text_add(text, "%s%s", i ? joint : "", data->columns[variables[i]].name);
    }
    return chd_text_add_string(text, "");
}

/* Cut short if long. It lasts to the end of the enclosing block. */
#define CHD_NAMES(...) chd_text_add_names(CHD_FIXED_TEXT(320), __VA_ARGS__)

#endif
