#include "engine/simulate/rows.h"

#include <stdlib.h>

#include "engine/context.h"
#include "engine/memory.h"
#include "report/render.h"

static int width_of(const chd_drawing *drawing) {
    return drawing->model ? drawing->model->count - drawing->model->factor_count
                          : drawing->simulation.truth.network.vertices;
}

static chd_member *add_table(const chd_drawing *drawing, chd_report *report) {
    static const char *const letters[CHD_SIMULATE_MAX_LEVELS] = {
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
        "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z"};
    chd_member *table = CHD_TABLE(report, "data");
    int levels = drawing->simulation.truth.network.levels;
    const chd_names *names = levels ? chd_add_names(report, CHD_ITEMS(letters, levels)) : NULL;
    for (int v = 0; v < width_of(drawing); v++) {
        const chd_column *column = drawing->model ? &drawing->model->columns[v] : NULL;
        if (column) {
            names = column->levels || chd_is_ordinal_in_words(column)
                        ? chd_add_names(
                              report, CHD_ITEMS(chd_level_labels(column), chd_level_count(column)))
                        : NULL;
            CHD_COLUMN(table, column->name, .names = names, .is_label = true);
        } else {
            CHD_COLUMN(table, CHD_SIMULATED_NAME(v), .names = names,
                       .csv_decimals = CHD_SIMULATED_DECIMALS);
        }
    }
    return table;
}

/* Adds the table to the report. With `out` each row passes there, and none is kept. */
static chd_status draw(chd_context *context, const chd_drawing *drawing, chd_report *report,
                       chd_text *out) {
    size_t width = (size_t)width_of(drawing),
           arcs = drawing->model ? 0 : drawing->simulation.truth.network.first[width];
    chd_limits limits =
        chd_limits_of(&context->reporter, "drawing rows", chd_option_memory(context));
    chd_random random = drawing->stream;
    chd_inference *inference = NULL;
    chd_member *table = add_table(drawing, report);
    double *row = calloc(drawing->model ? (size_t)drawing->model->count : 2 * width, sizeof *row);
    chd_status status = row ? chd_report_status(report) : CHD_ERROR_MEMORY;
    if (!status && drawing->model &&
        !(status = chd_inference_new(drawing->predictive, &inference))) {
        chd_inference_limit(inference, &limits);
    }
    if (!status && out) {
        chd_csv_header(out, table);
    } else if (!status) { /* a number, and half as much room to grow */
        status = chd_count_bytes(&limits, 12 * (double)drawing->rows * (double)width);
    }
    for (uint64_t i = 0; !status && i < drawing->rows && !(out && out->error); i++) {
        limits.done = (double)i / (double)drawing->rows;
        if (inference) {
            status = chd_draw_row(inference, row, &random);
        } else {
            chd_simulation_draw(&drawing->simulation, &random, row);
            status = chd_count_work(&limits, (width + arcs / 16) *
                                                 (drawing->simulation.truth.network.sweeps + 1));
        }
        /* Words are put by their index, and an ordinal column numbers them from 1. */
        for (size_t v = 0; inference && v < width; v++) {
            row[v] -= chd_is_ordinal_in_words(&drawing->model->columns[v]);
        }
        if (!status && out) {
            chd_csv_add_row(out, table, row);
        }
        for (size_t v = 0; !status && !out && v < width; v++) {
            chd_put(table, row[v]);
        }
        status = status ? status : chd_report_status(report);
    }
    chd_inference_free(inference);
    free(row);
    return chd_explain_limits(&limits, status, "the simulation", "draw fewer rows");
}

static chd_status stream_rows(chd_context *context, const chd_result *result, const char *path,
                              chd_text *out) {
    (void)path;
    chd_report *report = chd_report_new();
    chd_status status = draw(context, result->body, report, out);
    chd_report_free(report);
    return status;
}

static chd_status keep_rows(chd_context *context, const void *body, chd_report *report) {
    return draw(context, body, report, NULL);
}

static void free_drawing(void *body) {
    chd_drawing *drawing = body;
    if (drawing) {
        chd_predictive_free(drawing->predictive);
        chd_simulation_clear(&drawing->simulation);
        free(drawing);
    }
}

const chd_extras chd_drawing_extras = {(const chd_special_output[]){{"data", stream_rows}, {0}},
                                       free_drawing, keep_rows};
