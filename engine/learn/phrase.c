#include "engine/learn/phrase.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    ROOM_FOR_JOINT_AND_DOTS = 16
};

void chd_phrase_add(chd_phrase *phrase, const char *joint, const char *format, ...) {
    if (phrase->is_full) {
        return;
    }
    char item[sizeof phrase->text];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    size_t room = sizeof phrase->text - phrase->length;
    phrase->is_full = length >= room || room - length < ROOM_FOR_JOINT_AND_DOTS;
    phrase->length += (size_t)snprintf(phrase->text + phrase->length, room, "%s%s",
                                       phrase->length ? joint : "", phrase->is_full ? "..." : item);
}

chd_phrase chd_phrase_of(const chd_data *data, const uint16_t *variables, int count,
                         const char *joint) {
    chd_phrase phrase = {0};
    for (int i = 0; i < count; i++) {
        chd_phrase_add(&phrase, joint, "%s", data->columns[variables[i]].name);
    }
    return phrase;
}
