#include "tests/support/record.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    MAX_SHOWN = 5,
    PLACE_SIZE = 256,
    LINE_DEPTH = 3, /* a record, its files, their members: anything deeper is one line */
    DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)
};

static const char UNRECORDED[] = "version,seconds,search_seconds";
static const double RELATIVE_TOLERANCE = 1e-9;
static const double ABSOLUTE_TOLERANCE = 1e-11; /* for what is zero but for rounding */

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *item = list; *item; item += strcspn(item, ","), item += *item == ',') {
        if (strcspn(item, ",") == length && strncmp(item, name, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool ends_with(const char *name, const char *ending) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ending) == 0;
}

/* The parts of `text` between separators outside quotes, as they are spelt. */
static json_t *split(const char *text, char separator, bool respects_quotes) {
    json_t *parts = json_array();
    bool quoted = false;
    for (const char *start = text, *end = text;; end++) {
        quoted ^= respects_quotes && *end == '"';
        if (!*end || (*end == separator && !quoted)) {
            json_array_append_new(parts, json_stringn_nocheck(start, (size_t)(end - start)));
            start = end + 1;
        }
        if (!*end) {
            return parts;
        }
    }
}

static void drop_unrecorded(json_t *value) {
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe(value, next, key, member) {
        /* A model file's version is a number, and part of its format. */
        if (is_listed(UNRECORDED, key) && (strcmp(key, "version") != 0 || json_is_string(member))) {
            json_object_del(value, key);
        } else {
            drop_unrecorded(member);
        }
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        drop_unrecorded(json_array_get(value, i));
    }
}

static json_t *record_file(const char *path) {
    const char *text = file_text(path);
    json_t *value = ends_with(path, ".json") ? json_loads(text, 0, NULL) : NULL;
    if (value) {
        drop_unrecorded(value);
        return value;
    }
    json_t *lines = split(text, '\n', false);
    bool is_timed = strncmp(text, "seconds,", strlen("seconds,")) == 0;
    for (size_t i = 0; is_timed && i + 1 < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        json_array_set_new(lines, i, json_string(strchr(line, ',') + 1));
    }
    return lines;
}

json_t *record_folder(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    require(count >= 0);
    json_t *record = json_object();
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        struct stat status;
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            json_object_set_new(record, entries[i]->d_name, record_file(path));
        }
        free(entries[i]);
    }
    free(entries);
    return record;
}

static void dump(const json_t *value, int depth, FILE *file) {
    bool is_object = json_is_object(value);
    size_t size = is_object ? json_object_size(value) : json_array_size(value);
    bool is_table = depth < 2 || json_is_object(json_array_get(value, 0));
    if (depth == LINE_DEPTH || size == 0 || !is_table) {
        json_dumpf(value, file, DUMP_FLAGS);
        return;
    }
    json_t *copy = json_deep_copy(value); /* Jansson's iterators lack the const */
    void *member = json_object_iter(copy);
    fputc(is_object ? '{' : '[', file);
    for (size_t i = 0; i < size; i++, member = json_object_iter_next(copy, member)) {
        fprintf(file, "%s\n%*s", i ? "," : "", depth + 1, "");
        if (is_object) {
            fprintf(file, "\"%s\": ", json_object_iter_key(member));
        }
        dump(is_object ? json_object_iter_value(member) : json_array_get(copy, i), depth + 1, file);
    }
    fputc(is_object ? '}' : ']', file);
    json_decref(copy);
}

void record_save(const json_t *record, const char *path) {
    FILE *file = fopen(path, "w");
    require(file);
    dump(record, 0, file);
    require(fputc('\n', file) != EOF && fclose(file) == 0);
}

typedef struct comparison {
    const char *ignored;
    int differences;
} comparison;

static void differ(comparison *c, const char *place, const json_t *expected, const json_t *actual) {
    if (c->differences++ < MAX_SHOWN) {
        char *was = json_dumps(expected, DUMP_FLAGS), *is = json_dumps(actual, DUMP_FLAGS);
        print_error("%s\n    was %.300s\n    now %.300s\n", place, was ? was : "absent",
                    is ? is : "absent");
        free(was);
        free(is);
    }
}

static bool same_number(double a, double b) {
    return fabs(a - b) <= RELATIVE_TOLERANCE * fabs(a) + ABSOLUTE_TOLERANCE;
}

static bool starts_number(const char *text) {
    return isdigit((unsigned char)text[*text == '-']);
}

/* The same letters, and the same numbers up to rounding. */
static bool same_text(const char *a, const char *b) {
    while (*a && *b) {
        if (starts_number(a) && starts_number(b)) {
            char *after_a, *after_b;
            double x = strtod(a, &after_a), y = strtod(b, &after_b);
            if (x != y && !same_number(x, y)) {
                return false;
            }
            a = after_a, b = after_b;
        } else if (*a++ != *b++) {
            return false;
        }
    }
    return *a == *b;
}

static void compare(comparison *c, const char *place, const json_t *expected, const json_t *actual);

/* Lines of CSV as objects, keyed by the first line. */
static json_t *csv_rows(const json_t *lines) {
    json_t *rows = json_array(), *names = NULL;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *fields = split(json_string_value(json_array_get(lines, i)), ',', true);
        json_t *row = json_object();
        names = names ? names : json_incref(fields);
        for (size_t j = 0; j < json_array_size(fields) && j < json_array_size(names); j++) {
            json_object_set(row, json_string_value(json_array_get(names, j)),
                            json_array_get(fields, j));
        }
        json_array_append_new(rows, row);
        json_decref(fields);
    }
    json_decref(names);
    return rows;
}

static void compare_members(comparison *c, const char *place, const json_t *expected,
                            const json_t *actual) {
    json_t *copy = json_deep_copy(expected), *member;
    const char *key;
    json_object_foreach (copy, key, member) {
        char inner[PLACE_SIZE];
        snprintf(inner, sizeof inner, "%s/%s", place, key);
        const json_t *other = json_object_get(actual, key);
        if (is_listed(c->ignored, key)) {
            continue;
        }
        if (other && !*place && ends_with(key, ".csv")) {
            json_t *was = csv_rows(member), *is = csv_rows(other);
            compare(c, inner, was, is);
            json_decref(was);
            json_decref(is);
        } else {
            compare(c, inner, member, other);
        }
    }
    json_decref(copy);
}

static void compare(comparison *c, const char *place, const json_t *expected,
                    const json_t *actual) {
    bool same = true;
    if (json_is_object(expected) && json_is_object(actual)) {
        compare_members(c, place, expected, actual);
    } else if (json_is_array(expected) && json_is_array(actual)) {
        same = json_array_size(expected) == json_array_size(actual);
        for (size_t i = 0; same && i < json_array_size(expected); i++) {
            char inner[PLACE_SIZE];
            snprintf(inner, sizeof inner, "%s[%zu]", place, i);
            compare(c, inner, json_array_get(expected, i), json_array_get(actual, i));
        }
    } else if (json_is_number(expected) && json_is_number(actual)) {
        same = same_number(json_number_value(expected), json_number_value(actual));
    } else if (json_is_string(expected) && json_is_string(actual)) {
        same = same_text(json_string_value(expected), json_string_value(actual));
    } else {
        same = json_equal(expected, actual);
    }
    if (!same) {
        differ(c, place, expected, actual);
    }
}

int record_differences(const json_t *expected, const json_t *actual, const char *ignored) {
    comparison c = {ignored, 0};
    if (json_object_size(expected) != json_object_size(actual)) {
        differ(&c, "another set of files", expected, actual);
    }
    compare(&c, "", expected, actual);
    return c.differences;
}
