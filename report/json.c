#include "report/json.h"

#include <errno.h>
#include <math.h>

json_t *chd_json_number(double number) {
    if (!isfinite(number)) {
        return json_null();
    }
    bool whole = number == floor(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

json_t *chd_json_append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

bool chd_json_lacked_memory(const json_t *root) {
    return !root && errno == ENOMEM;
}

static bool print_value(const json_t *value, FILE *stream) {
    return json_dumpf(value, stream, JSON_ENCODE_ANY) == 0;
}

static bool print_member(const json_t *value, FILE *stream) {
    const json_t *first = json_array_get(value, 0);
    if (!json_is_object(first) && !json_is_array(first)) {
        return print_value(value, stream);
    }
    bool printed = true;
    for (size_t i = 0; printed && i < json_array_size(value); i++) {
        fputs(i ? ",\n    " : "[\n    ", stream);
        printed = print_value(json_array_get(value, i), stream);
    }
    fputs("\n  ]", stream);
    return printed;
}

chd_status chd_write_json(chd_context *context, const void *body, const char *path, FILE *stream) {
    (void)context, (void)path;
    /* Jansson's iterators change nothing, but do not take a constant object. */
    union {
        const void *given;
        json_t *taken;
    } object = {body};
    const char *key = NULL, *separator = "";
    json_t *value = NULL;
    fputc('{', stream);
    json_object_foreach (object.taken, key, value) {
        fprintf(stream, "%s\n  \"%s\": ", separator, key);
        if (!print_member(value, stream)) {
            return ferror(stream) ? CHD_OK : CHD_ERROR_MEMORY;
        }
        separator = ",";
    }
    fputs("\n}\n", stream);
    return CHD_OK;
}
