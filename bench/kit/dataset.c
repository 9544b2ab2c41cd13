#include "bench/kit/dataset.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "bench/kit/edges.h"
#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/records.h"

static json_t *simulate_task(const void *question) {
    const dataset *set = question;
    chd_context *context = context_with(set->options);
    chd_result *result = NULL;
    check(context, chd_simulate(context, &result));
    check(context, chd_result_write(context, result, "data", set->path));
    check(context, chd_result_write(context, result, "edges", set->truth));
    return json_object();
}

dataset dataset_simulated(const char *name, words recipe) {
    dataset set = {name, fresh_path("rows.csv"), fresh_path("truth.csv"), .options = recipe};
    require_of_child(simulate_task, &set, name);
    set.options = (words){0};
    return set;
}

typedef struct shuffling {
    const char *source;
    FILE *target;
    unsigned short random[3];
    size_t *order, columns;
} shuffling;

static void write_shuffled(void *user, const json_t *fields, size_t index) {
    shuffling *state = user;
    if (index == 0) {
        state->columns = json_array_size(fields);
        state->order = allocate(state->columns, sizeof *state->order);
        for (size_t i = 0; i < state->columns; i++) {
            size_t other = nrand48(state->random) % (i + 1);
            state->order[i] = state->order[other];
            state->order[other] = i;
        }
    }
    if (json_array_size(fields) != state->columns) {
        quit(EXIT_FAILURE, "%s, record %zu: it does not have the header's %zu fields",
             state->source, index + 1, state->columns);
    }
    for (size_t i = 0; i < state->columns; i++) {
        write_field(state->target, field_at(fields, state->order[i]));
        fputc(i + 1 < state->columns ? ',' : '\n', state->target);
    }
}

dataset dataset_shuffled(const dataset *set, int seed) {
    dataset copy = *set;
    copy.path = scratch_path("shuffled.csv");
    shuffling state = {set->path, open_file(copy.path, "w"), .random = RAND48_SEED(seed)};
    read_records(set->path, write_shuffled, &state);
    close_file(state.target, copy.path);
    return copy;
}

chd_data *dataset_read(const dataset *set, chd_context *context) {
    chd_data *data = NULL;
    check(context, chd_data_read(context, set->path, &data));
    return data;
}

static void keep_note(void *notes, bool is_warning, const char *text) {
    json_array_append_new(notes, json_sprintf("%s: %s", is_warning ? "warning" : "note", text));
}

static json_t *inspect_task(const void *question) {
    const dataset *set = question;
    chd_context *context = context_with(set->options);
    json_t *notes = json_array();
    chd_on_note(context, keep_note, notes);
    chd_data *data = dataset_read(set, context);
    chd_result *result = NULL;
    check(context, score_edges(context, data, needed(json_object()), &result));
    if (set->truth) {
        edges_read(set->truth, data);
    }
    FILE *names = open_file(set->names, "w");
    const char *type = chd_result_item_string(result, "types", 0, NULL);
    for (size_t v = 0; v < chd_data_variables(data); v++) {
        fprintf(names, "%s\n", chd_data_name(data, v));
        type = same(type, chd_result_item_string(result, "types", v, NULL)) ? type : "mixed";
    }
    close_file(names, set->names);
    return json_pack("{ss sf sf so}", "type", type, "rows", chd_result_number(result, "n"),
                     "variables", (double)chd_data_variables(data), "notes", notes);
}

void dataset_inspect(dataset *set) {
    struct stat status;
    if (same(set->path, "-") || (stat(set->path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        quit(EXIT_USAGE, "every run reads the data afresh, so save '%s' to a file", set->path);
    }
    set->names = fresh_path("names.txt");
    const json_t *answer = require_of_child(inspect_task, set, set->name);
    set->type = text_of("%s", json_string_value(json_object_get(answer, "type")));
    set->rows = figure_at(answer, "rows");
    set->variables = figure_at(answer, "variables");
    const json_t *notes = json_object_get(answer, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        fprintf(stderr, "%s: %s\n", set->name, field_at(notes, i));
    }
}
