#include "model/fit/drawn_rows.h"

#include <stdlib.h>
#include <string.h>

#include "model/fit/log_likelihood.h"

enum {
    MAX_SPLIT = 1024 /* a row that counts for more observations gets no more draws */
};

typedef struct keyed_row {
    uint64_t key;
    size_t row;
} keyed_row;

/* How many completed rows stand for this one. Draws weigh one part of an observation each, which
 * keeps their tables fit for counting on bit planes. */
static size_t copies_of(const chd_data *data, size_t row) {
    double weight = chd_weight_of(data, row);
    return weight > 0 && !chd_row_is_complete(data, row)
               ? CHD_COUNT_PARTS * (size_t)fmin(ceil(weight), MAX_SPLIT)
               : weight > 0;
}

static uint64_t add_to_key(uint64_t key, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return chd_scramble(key ^ (isnan(number) ? 1 : bits));
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = ((const keyed_row *)a)->key, second = ((const keyed_row *)b)->key;
    return (first > second) - (first < second);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const chd_column *)a)->name, ((const chd_column *)b)->name);
}

static chd_status order_columns(const chd_data *observed, chd_drawn_rows *draws) {
    size_t count = (size_t)observed->count;
    chd_column *sorted = draws->observed.columns = calloc(count, sizeof *sorted);
    draws->places = calloc(count, sizeof *draws->places);
    if (!sorted || !draws->places) {
        return CHD_ERROR_MEMORY;
    }
    qsort(memcpy(sorted, observed->columns, count * sizeof *sorted), count, sizeof *sorted,
          compare_names);
    for (size_t v = 0; v < count; v++) {
        const chd_column *found =
            bsearch(&observed->columns[v], sorted, count, sizeof *sorted, compare_names);
        draws->places[v] = (int)(found - sorted);
    }
    return CHD_OK;
}

static chd_status order_rows(chd_drawn_rows *draws) {
    const chd_data *observed = &draws->observed;
    chd_data *named = &draws->named;
    keyed_row *order = calloc(observed->rows, sizeof *order);
    size_t total = 0;
    for (size_t row = 0; order && row < observed->rows; row++) {
        order[row] = (keyed_row){add_to_key(0, chd_weight_of(observed, row)), row};
        for (int v = 0; v < observed->count; v++) {
            order[row].key = add_to_key(order[row].key, chd_cell_of(&observed->columns[v], row));
        }
        total += copies_of(observed, row);
    }
    draws->sources = calloc(total + 1, sizeof *draws->sources);
    named->weights = calloc(total + 1, sizeof *named->weights);
    bool is_whole = order && draws->sources && named->weights;
    if (is_whole) {
        qsort(order, observed->rows, sizeof *order, compare_keys);
    }
    for (size_t i = 0; is_whole && i < observed->rows; i++) {
        size_t row = order[i].row, copies = copies_of(observed, row);
        for (size_t end = named->rows + copies; named->rows < end; named->rows++) {
            draws->sources[named->rows] = row;
            named->weights[named->rows] = chd_weight_of(observed, row) / (double)copies;
        }
    }
    free(order);
    return is_whole ? CHD_OK : CHD_ERROR_MEMORY;
}

static void put_cell(chd_column *column, size_t row, double value) {
    if (column->values) {
        column->values[row] = value;
    } else {
        column->codes[row] = (uint16_t)value;
    }
}

/* `donors` has room for a number for each observed row. A column with no value gets zeros. */
static chd_status fill_column(chd_drawn_rows *draws, int v, double *donors) {
    const chd_column *observed = &draws->observed.columns[v];
    chd_column *column = &draws->named.columns[v];
    size_t rows = draws->named.rows, count = 0;
    *column = *observed;
    column->originals = NULL;
    column->values = column->levels ? NULL : calloc(rows + 1, sizeof *column->values);
    column->codes = column->levels ? calloc(rows + 1, sizeof *column->codes) : NULL;
    if (!column->values && !column->codes) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows; i++) {
        double value = chd_cell_of(observed, draws->sources[i]);
        if (!isnan(value) && (i == 0 || draws->sources[i] != draws->sources[i - 1])) {
            donors[count++] = value;
        }
    }
    chd_random random = chd_random_stream(~draws->settings.seed, (uint64_t)v);
    for (size_t i = 0; i < rows && count > 0; i++) {
        double value = chd_cell_of(observed, draws->sources[i]);
        put_cell(column, i, isnan(value) ? donors[chd_random_bits(&random) % count] : value);
    }
    return CHD_OK;
}

chd_status chd_drawn_rows_init(const chd_data *observed, chd_draw_settings settings,
                               chd_drawn_rows *draws, chd_data *completed) {
    int count = observed->count;
    /* The block of columns holds those in the order of names, and then those of `completed`. */
    *draws = (chd_drawn_rows){settings, *observed,
                              .named = {.source = observed->source,
                                        .layout = CHD_LAYOUT_COUNTS,
                                        .columns = calloc(2 * (size_t)count, sizeof(chd_column)),
                                        .count = count,
                                        .n = observed->n}};
    double *donors = calloc(observed->rows, sizeof *donors);
    chd_status status = order_columns(observed, draws);
    status = status                           ? status
             : donors && draws->named.columns ? order_rows(draws)
                                              : CHD_ERROR_MEMORY;
    for (int v = 0; v < count && !status; v++) {
        status = fill_column(draws, v, donors);
    }
    free(donors);
    if (!status) {
        *completed = draws->named;
        completed->columns += count;
        for (int v = 0; v < count; v++) {
            completed->columns[v] = draws->named.columns[draws->places[v]];
        }
    }
    return status;
}

void chd_drawn_rows_clear(chd_drawn_rows *draws) {
    for (int v = 0; draws->named.columns && v < draws->named.count; v++) {
        free(draws->named.columns[v].values);
        free(draws->named.columns[v].codes);
    }
    free(draws->named.columns);
    free(draws->named.weights);
    free(draws->observed.columns);
    free(draws->places);
    free(draws->sources);
    *draws = (chd_drawn_rows){0};
}

/* A singular family is named as the predictive names it, but the cure here is another. */
static chd_status explain_singular(chd_reporter *reporter, chd_status status) {
    const char *message = reporter->message, *cure = strrchr(message, ';');
    return CHD_FAIL(reporter, status,
                    "the missing values cannot be imputed: %.*s. Where they are observed together, "
                    "one is an exact function of the others; leave it out with --exclude",
                    (int)(cure ? cure - message : CHD_MESSAGE_SIZE), message);
}

/* The caller frees the model and clears `work`, also on failure. */
static chd_status begin_inference(chd_reporter *reporter, const chd_drawn_rows *draws,
                                  const chd_edges *graph, const char *predictive, chd_model **model,
                                  chd_row_inference *work) {
    chd_edges named = {0};
    chd_status status = CHD_OK;
    for (size_t e = 0; e < graph->count && !status; e++) {
        status = chd_edges_add(&named, draws->places[graph->items[e].u],
                               draws->places[graph->items[e].v]);
    }
    chd_edges_sort(&named);
    chd_model_source source = {.data = &draws->named,
                               .graphs = &(chd_weighted_graph){&named, 1},
                               .graph_count = 1,
                               .class_name = draws->settings.class_name};
    status = status ? status : chd_model_fit(reporter, &source, model);
    chd_edges_clear(&named);
    status = status
                 ? status
                 : chd_row_inference_init(reporter, *model, predictive, draws->settings.ess, work);
    return status == CHD_ERROR_DATA ? explain_singular(reporter, status) : status;
}

/* A place draws the same random numbers at every step, so that the steps can come to rest. */
static chd_status draw_row(chd_drawn_rows *draws, chd_row_inference *work, size_t place) {
    chd_random random = chd_random_stream(chd_scramble(draws->settings.seed), place);
    chd_take_row(work, &draws->observed, draws->sources[place]);
    chd_status status = chd_draw_missing(work->inference, work->row, &random);
    for (int v = 0; v < draws->named.count && !status; v++) {
        put_cell(&draws->named.columns[v], place, work->row[v]);
    }
    return status;
}

/* Draws come from smoothed tables: under `map`, a cell that no draw reached would stay empty. */
chd_status chd_draw_again(chd_reporter *reporter, chd_drawn_rows *draws, const chd_edges *graph,
                          double *log_likelihood) {
    chd_limits limits = {.reporter = reporter, .stage = "imputing", .done = NAN};
    chd_model *model = NULL;
    chd_row_inference work = {0};
    chd_status status = begin_inference(reporter, draws, graph, "half", &model, &work);
    if (!status) {
        status =
            chd_rows_log_likelihood(reporter, &limits, &work, &draws->observed, log_likelihood);
    }
    for (size_t place = 0; place < draws->named.rows && !status; place++) {
        if (!chd_row_is_complete(&draws->observed, draws->sources[place])) {
            status = draw_row(draws, &work, place);
        }
        status = status ? status : chd_count_work(&limits, (size_t)draws->named.count);
    }
    chd_row_inference_clear(&work);
    chd_model_free(model);
    return status;
}

chd_status chd_drawn_log_likelihood(chd_reporter *reporter, const chd_drawn_rows *draws,
                                    const chd_edges *graph, double *log_likelihood) {
    chd_model *model = NULL;
    chd_row_inference work = {0};
    chd_status status = begin_inference(reporter, draws, graph, "map", &model, &work);
    if (!status) {
        status = chd_rows_log_likelihood(reporter, NULL, &work, &draws->observed, log_likelihood);
    }
    chd_row_inference_clear(&work);
    chd_model_free(model);
    return status;
}
