#include "tests/support/reading.h"

#include <stdio.h>

static reading last;

static void say(const char *kind, const char *text) {
    size_t used = strlen(last.said);
    snprintf(last.said + used, sizeof last.said - used, "%s: %s\n", kind, text);
}

static void on_note(void *user, bool is_warning, const char *text) {
    (void)user;
    say(is_warning ? "warning" : "note", text);
}

static void begin(const char *options) {
    chd_data_free(last.data);
    chd_context_free(last.context);
    last = (reading){.context = chd_context_new()};
    require(last.context);
    chd_on_note(last.context, on_note, NULL);
    char copy[256], *rest = copy, *value = NULL;
    snprintf(copy, sizeof copy, "%s", options);
    while ((value = strsep(&rest, " ")) && *value) {
        const char *name = strsep(&value, "=");
        require(chd_set(last.context, name, value) == CHD_OK);
    }
}

static reading *end(chd_status status) {
    last.status = status;
    require(!status == !!last.data);
    if (status) {
        say("error", chd_message(last.context));
    }
    return &last;
}

reading *reading_of_file(const char *path, const char *options) {
    begin(options);
    return end(chd_data_read(last.context, path, &last.data));
}

reading *reading_of_text(const char *text, const char *options) {
    return reading_of_file(scratch_file("data.csv", text), options);
}

reading *reading_of_table(const chd_table *table, const char *options) {
    begin(options);
    return end(chd_data_new(last.context, table, &last.data));
}

const char *reading_shown(const reading *result) {
    static char text[4096];
    const chd_data *data = result->data;
    if (!data) {
        return result->said;
    }
    FILE *stream = fmemopen(text, sizeof text, "w");
    require(stream);
    for (int j = 0; j < data->count; j++) {
        const chd_column *column = &data->columns[j];
        fprintf(stream, "%s%s:", j ? " | " : "", column->name);
        for (size_t i = 0; i < data->rows; i++) {
            if (column->codes) {
                fprintf(stream, " <%s>", column->labels[column->codes[i]]);
            } else {
                fprintf(stream, " %.10g", column->values[i]);
            }
        }
        for (int k = 0; data->covariance && k < data->count; k++) {
            fprintf(stream, " %.10g", data->covariance[j * data->count + k]);
        }
    }
    fclose(stream);
    return text;
}

void assert_reads_as(const char *text, const char *options, const char *note, const char *shown) {
    reading *result = reading_of_text(text, options);
    assert_string_equal(reading_shown(result), shown);
    assert_contains(result->said, note);
    assert_true(*note || !*result->said);
}
