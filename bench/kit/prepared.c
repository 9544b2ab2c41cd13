/* The rows as the library models them, in plain CSV, so that every entrant sees the same data. */
#include <math.h>
#include <stdlib.h>

#include "bench/kit/dataset.h"
#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/records.h"

/* A table of counts is written as one row for each observation. */
static const double max_observations = 1e8;

typedef struct division {
    const dataset *set;
    double held_out;
    int seed;
} division;

static void write_row(FILE *file, const chd_data *data, size_t row) {
    for (size_t v = 0, count = chd_data_variables(data); v < count; v++) {
        const char *label = chd_data_label(data, row, v);
        double number = chd_data_number(data, row, v);
        if (label) {
            write_field(file, label);
        } else if (isnan(number)) {
            fputs("NA", file);
        } else {
            write_number(file, number);
        }
        fputc(v + 1 < count ? ',' : '\n', file);
    }
}

static FILE *start_file(const char *path, const chd_data *data) {
    FILE *file = open_file(path, "w");
    for (size_t v = 0, count = chd_data_variables(data); v < count; v++) {
        write_field(file, chd_data_name(data, v));
        fputc(v + 1 < count ? ',' : '\n', file);
    }
    return file;
}

/* What the rows are like, and the options that read them back as they are. */
static json_t *describe_rows(const chd_data *data) {
    json_t *types = needed(json_array());
    double max_levels = 0;
    bool has_missing = false;
    for (size_t v = 0; v < chd_data_variables(data); v++) {
        bool is_discrete = false;
        for (size_t row = 0; row < chd_data_rows(data); row++) {
            has_missing |= isnan(chd_data_number(data, row, v));
            if (chd_data_label(data, row, v)) {
                is_discrete = true;
                max_levels = fmax(max_levels, chd_data_number(data, row, v) + 1);
            }
        }
        json_array_append_new(types, json_sprintf("type=%s=%s", chd_data_name(data, v),
                                                  is_discrete ? "discrete" : "gaussian"));
    }
    return json_pack("{so sf sb}", "types", types, "max_levels", max_levels, "has_missing",
                     has_missing);
}

static json_t *prepare_task(const void *question) {
    const division *asked = question;
    const dataset *set = asked->set;
    chd_context *context = context_with(with_word(set->options, "streaming=off"));
    chd_data *data = dataset_read(set, context);
    FILE *training = start_file(set->prepared, data);
    FILE *test = set->held_out ? start_file(set->held_out, data) : NULL;

    /* Knuth's selection sampling holds out exactly `wanted` of the `left` rows. */
    unsigned short random[3] = RAND48_SEED(asked->seed);
    double left = set->rows, wanted = test ? fmax(1, round(asked->held_out * left)) : 0;
    for (size_t row = 0; row < chd_data_rows(data); row++) {
        for (long copies = lround(chd_data_weight(data, row)); copies > 0; copies--, left--) {
            bool is_held_out = wanted > 0 && erand48(random) * left < wanted;
            wanted -= is_held_out;
            write_row(is_held_out ? test : training, data, row);
        }
    }
    close_file(training, set->prepared);
    if (test) {
        close_file(test, set->held_out);
    }
    return describe_rows(data);
}

const char *dataset_without_rows(const dataset *set) {
    bool has_counts = value_of(set->options, "counts");
    return value_of(set->options, "matrix")    ? "a matrix has no rows"
           : value_of(set->options, "weights") ? "survey weights cannot be written as plain rows"
           : has_counts && (set->rows != floor(set->rows) || set->rows > max_observations)
               ? "these counts cannot be written as plain rows"
               : NULL;
}

static void train_on_prepared_rows(dataset *set, const json_t *types) {
    words options = options_in(set->options, "score");
    bool is_mixed = same(set->type, "mixed");
    for (size_t v = 0; is_mixed && v < json_array_size(types); v++) {
        options = with_word(options, text_of("%s", json_string_value(json_array_get(types, v))));
    }
    options = is_mixed ? options : with_word(options, text_of("type=%s", set->type));
    set->options = set->has_missing ? with_word(options, "missing=em") : options;
    set->path = set->prepared;
    dataset_inspect(set);
}

void dataset_prepare(dataset *set, double held_out, int seed) {
    set->prepared = fresh_path("prepared.csv");
    set->held_out = held_out > 0 ? fresh_path("held-out.csv") : NULL;
    const json_t *answer =
        require_of_child(prepare_task, &(division){set, held_out, seed}, set->name);
    set->max_levels = figure_at(answer, "max_levels");
    set->has_missing = json_is_true(json_object_get(answer, "has_missing"));
    if (set->held_out) {
        train_on_prepared_rows(set, json_object_get(answer, "types"));
    }
}
