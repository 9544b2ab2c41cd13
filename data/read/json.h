/* JSON from a file, read where it lies. A tree of it could take seventy times the memory of the
 * text, and Jansson's reading of numbers is not safe among threads with different locales.
 *
 * The text is checked once. A value is then a pointer to its first character, and NULL is a value
 * that is absent, which every function accepts. Passing over a value takes time in its length. */
#ifndef CHD_DATA_READ_JSON_H
#define CHD_DATA_READ_JSON_H

#include "chordata.h"

typedef const char *chd_json;

/* The value that starts UTF-8 `text`, or NULL if that is not JSON. `end` is left past the value
 * itself, or at the fault. */
chd_json chd_json_parse(const char *text, const char **end);

/* A member that is there twice reads as `false`, so that neither of its values is believed. */
chd_json chd_json_member(chd_json object, const char *key);

/* A list's first item; and a step along it, which returns the item that it leaves. */
chd_json chd_json_first(chd_json list);
chd_json chd_json_step(chd_json *item);
size_t chd_json_length(chd_json list);

/* An object's first key. Steps lead from a key to its value, and from that to the next key. */
chd_json chd_json_first_key(chd_json object);

static inline bool chd_json_is_list(chd_json value) {
    return value && *value == '[';
}

/* NaN unless it is a finite number. */
double chd_json_read_number(chd_json value);

/* Sets a copy, which the caller frees, or NULL if the value is no string. */
chd_status chd_json_read_string(chd_json value, char **string);

/* Whether it is this string, spelt without escapes. */
bool chd_json_is_word(chd_json value, const char *word);

#endif
