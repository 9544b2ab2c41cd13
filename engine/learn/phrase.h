/* Lists for messages, which stay short however many items they are given. */
#ifndef CHD_ENGINE_LEARN_PHRASE_H
#define CHD_ENGINE_LEARN_PHRASE_H

#include "data/data.h"
#include "engine/context.h"

/* All zeros is the empty phrase. */
typedef struct chd_phrase {
    char text[320];
    size_t length;
    bool is_full;
} chd_phrase;

/* Adds an item, after `joint` unless it is the first. Dots stand for the items that do not fit. */
void chd_phrase_add(chd_phrase *phrase, const char *joint, const char *format, ...) CHD_PRINTF(3);

chd_phrase chd_phrase_of(const chd_data *data, const uint16_t *variables, int count,
                         const char *joint);

#endif
