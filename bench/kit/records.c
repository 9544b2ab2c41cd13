#include "bench/kit/records.h"

#include <csv.h>
#include <string.h>

#include "bench/kit/files.h"

typedef struct reading {
    json_t *fields;
    size_t index;
    record_visitor *visit;
    void *user;
} reading;

static void on_field(void *text, size_t length, void *user) {
    reading *state = user;
    json_array_append_new(state->fields, needed(json_stringn_nocheck(length ? text : "", length)));
}

static void on_record(int terminator, void *user) {
    (void)terminator;
    reading *state = user;
    state->visit(state->user, state->fields, state->index++);
    json_array_clear(state->fields);
}

void read_records(const char *path, record_visitor *visit, void *user) {
    reading state = {needed(json_array()), 0, visit, user};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    FILE *file = open_file(path, "r");
    char buffer[BUFSIZ];
    bool parsed = true;
    for (size_t size, block = 0; parsed && (size = fread(buffer, 1, sizeof buffer, file)) > 0;) {
        size_t mark = block++ == 0 && size >= 3 && memcmp(buffer, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        size -= mark;
        parsed = csv_parse(&parser, buffer + mark, size, on_field, on_record, &state) == size;
    }
    close_file(file, path);
    if (!parsed || csv_fini(&parser, on_field, on_record, &state) != 0) {
        quit(EXIT_FAILURE, "%s, record %zu: a quote is out of place or never closed", path,
             state.index + 1);
    }
    csv_free(&parser);
    json_decref(state.fields);
}

const char *field_at(const json_t *fields, size_t index) {
    const char *text = json_string_value(json_array_get(fields, index));
    return text ? text : "";
}

void write_field(FILE *file, const char *text) {
    if (strpbrk(text, ",;\" \t\r\n")) {
        csv_fwrite(file, text, strlen(text));
    } else {
        fputs(text, file);
    }
}

void write_number(FILE *file, double number) {
    char brief[32];
    snprintf(brief, sizeof brief, "%.15g", number);
    fprintf(file, "%.*g", number_in(brief) == number ? 15 : 17, number);
}
