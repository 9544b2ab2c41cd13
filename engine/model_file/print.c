/* Writing a model file, as it goes: a tree of its numbers would be ten times the size. */
#include <string.h>

#include "base/characters.h"
#include "base/printing.h"
#include "engine/model_file/format.h"
#include "engine/model_file/of_fit.h"
#include "report/json.h"

typedef struct printer {
    FILE *stream;
    const chd_model *model;
    bool has_failed; /* for want of memory */
} printer;

/* A code of --na that is not UTF-8 can match no cell, and is written as the empty one. */
static void print_text(printer *out, const char *before, const char *text) {
    json_t *string = json_string_nocheck(chd_is_utf8(text, strlen(text)) ? text : "");
    fputs(before, out->stream);
    if (json_dumpf(string, out->stream, JSON_ENCODE_ANY) != 0 && !ferror(out->stream)) {
        out->has_failed = true;
    }
    json_decref(string);
}

static void print_number(const printer *out, const char *before, double number) {
    char digits[CHD_NUMBER_SIZE];
    fputs(before, out->stream);
    fputs(chd_exact_digits(number, digits), out->stream);
}

static void print_texts(printer *out, const char *before, char *const *texts, size_t count) {
    fprintf(out->stream, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        print_text(out, i ? "," : "", texts[i]);
    }
    fputc(']', out->stream);
}

static void print_numbers(const printer *out, const char *before, const double *numbers,
                          size_t count) {
    fprintf(out->stream, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        print_number(out, i ? "," : "", numbers[i]);
    }
    fputc(']', out->stream);
}

static void print_indices(const printer *out, const char *before, const uint16_t *indices,
                          size_t count) {
    fprintf(out->stream, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        fprintf(out->stream, i ? ",%d" : "%d", indices[i]);
    }
    fputc(']', out->stream);
}

static void print_variable(printer *out, size_t v) {
    const chd_model *model = out->model;
    const chd_column *column = &model->columns[v];
    const chd_transform *transform = &column->transform;
    print_text(out, "{\"name\": ", column->name);
    if (column->levels > 0) {
        print_texts(out, ", \"levels\": ", column->labels, (size_t)column->levels);
    } else if (v < (size_t)model->count) {
        if (!model->lacks_means) {
            print_number(out, ", \"mean\": ", model->means[v]);
        }
        print_number(out, ", \"squares\": ", model->squares[v]);
    }
    if (transform->scores) {
        print_numbers(out, ", \"values\": ", transform->values, transform->count);
        print_numbers(out, ", \"normal_scores\": ", transform->scores, transform->count);
    } else if (transform->values) {
        print_numbers(out, ", \"bins\": ", transform->values, transform->count);
    }
    fputc('}', out->stream);
}

static void print_product(printer *out, size_t i) {
    chd_edge pair = out->model->pairs.items[i];
    fprintf(out->stream, "[%d,%d", pair.u, pair.v);
    print_number(out, ",", out->model->products[i]);
    fputc(']', out->stream);
}

static void print_whole_table(const printer *out, const chd_margin *clique, size_t span) {
    for (size_t index = 0, cell = 0; index < span; index++) {
        bool is_occupied =
            cell < clique->cells && chd_margin_index(clique, out->model->columns, cell) == index;
        print_number(out, index ? "," : ", \"counts\": [",
                     is_occupied ? clique->counts[cell++] : 0);
    }
    fputc(']', out->stream);
}

/* A table is written whole or as its occupied cells, whichever takes fewer numbers. */
static void print_table(const printer *out, const chd_margin *clique) {
    double span = chd_margin_span(clique, out->model->columns);
    if (span <= (double)clique->cells * (clique->discrete + 1)) {
        print_whole_table(out, clique, (size_t)span);
    } else {
        for (int j = 0; j < clique->discrete; j++) {
            print_indices(out, j ? "," : ", \"cells\": [", chd_margin_codes(clique, j),
                          clique->cells);
        }
        print_numbers(out, "], \"counts\": ", clique->counts, clique->cells);
    }
    for (int j = clique->discrete; j < clique->size; j++) {
        print_numbers(out, j > clique->discrete ? "," : ", \"effects\": [",
                      chd_margin_effects(clique, j), clique->cells);
    }
    fputs(clique->size > clique->discrete ? "]" : "", out->stream);
}

static void print_clique(printer *out, size_t c) {
    const chd_margin *clique = &out->model->cliques[c];
    print_indices(out, "{\"variables\": ", clique->variables, (size_t)clique->size);
    if (clique->discrete > 0) {
        print_table(out, clique);
    }
    fputc('}', out->stream);
}

static void print_graph(printer *out, size_t g) {
    const chd_model_graph *graph = &out->model->graphs[g];
    print_number(out, "{\"weight\": ", graph->weight);
    for (int c = 0; c < graph->clique_count; c++) {
        fprintf(out->stream, c ? ",%d" : ", \"cliques\": [%d", graph->cliques[c]);
    }
    print_indices(out, "], \"order\": ", graph->order, (size_t)out->model->count);
    fputc('}', out->stream);
}

static void print_list(printer *out, const char *key, size_t count,
                       void (*print_item)(printer *out, size_t index)) {
    fprintf(out->stream, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",\n    " : "\n    ", out->stream);
        print_item(out, i);
    }
    fputs(count ? "\n  ]" : "]", out->stream);
}

static void print_covariate(printer *out, size_t c) {
    print_variable(out, (size_t)out->model->count + c);
}

static void print_slopes(printer *out, size_t v) {
    size_t columns = (size_t)out->model->adjustment.columns;
    print_numbers(out, "", out->model->adjustment.slopes + v * columns, columns);
}

static void print_regression(printer *out) {
    const chd_model *model = out->model;
    print_list(out, "covariates", (size_t)model->covariate_count, print_covariate);
    fprintf(out->stream, ",\n  \"lags\": %d,\n  \"rank\": %d", model->lags, model->adjustment.rank);
    print_numbers(out, ",\n  \"centres\": ", model->adjustment.centres,
                  (size_t)model->adjustment.columns);
    print_list(out, "slopes", (size_t)model->count, print_slopes);
}

chd_status chd_model_print(const chd_model *model, FILE *stream) {
    printer out = {stream, model, false};
    fprintf(stream, "{\n  \"format\": \"%s\",\n  \"version\": %d", CHD_MODEL_FORMAT,
            CHD_MODEL_VERSION);
    print_number(&out, ",\n  \"n\": ", model->n);
    print_texts(&out, ",\n  \"na\": ", model->missing_codes, model->missing_code_count);
    print_list(&out, "variables", (size_t)model->count, print_variable);
    if (model->adjustment.slopes) {
        print_regression(&out);
    }
    print_list(&out, "products", model->pairs.count, print_product);
    print_list(&out, "cliques", (size_t)model->clique_count, print_clique);
    print_list(&out, "graphs", (size_t)model->graph_count, print_graph);
    fputs("\n}\n", stream);
    return out.has_failed ? CHD_ERROR_MEMORY : CHD_OK;
}
