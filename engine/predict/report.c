#include "engine/predict/report.h"

#include <math.h>
#include <string.h>

#include "engine/options.h"
#include "report/json.h"
#include "report/page.h"

enum {
    NAME_COLUMNS = 30,
    MAX_LINES = 18
};

static double number_at(const json_t *json, const char *key) {
    const json_t *value = json_object_get(json, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *text_at(const json_t *json, const char *key) {
    return json_string_value(json_object_get(json, key));
}

/* Words that follow a mark, which itself follows the text before it without a space. */
static chd_page *after(chd_page *page, const char *mark) {
    chd_page_text(page, mark, 2);
    return page;
}

static void print_model(chd_page *page, const json_t *json) {
    double variables = (double)json_array_size(json_object_get(json, "variables"));
    double graphs = number_at(json, "graphs");
    chd_page_heading(page, "Model");
    chd_page_words(page, "%s variable%s, %s graph%s, predictive %s", CHD_FIGURE(variables, 0),
                   chd_plural(variables), CHD_FIGURE(graphs, 0), chd_plural(graphs),
                   text_at(json, "predictive"));
}

static void print_likelihood(chd_page *page, const json_t *json) {
    double rows = number_at(json, "rows"), impossible = number_at(json, "impossible_rows");
    chd_page_heading(page, "Data");
    chd_page_words(page, "%s row%s, %s with gaps", CHD_FIGURE(rows, 0), chd_plural(rows),
                   CHD_FIGURE(number_at(json, "rows_with_gaps"), 0));
    if (number_at(json, "n") != rows) {
        chd_page_words(after(page, ";"), "the means are over a weight of %s",
                       CHD_FIGURE(number_at(json, "n"), 1));
    }
    chd_page_heading(page, "Fit");
    if (impossible > 0) {
        chd_page_words(page, "%s impossible row%s, so the mean log-likelihood is minus infinity",
                       CHD_FIGURE(impossible, 0), chd_plural(impossible));
    }
    double mean = number_at(json, "mean_log_likelihood_of_possible");
    if (!isnan(mean)) {
        chd_page_words(
            page, impossible > 0 ? "; over the rest it is %s" : "mean log-likelihood %s per row",
            CHD_FIGURE(mean, 4));
    }
}

static void print_target(chd_page *page, const json_t *json) {
    double loss = number_at(json, "log_loss");
    chd_page_heading(page, "Target");
    chd_page_text(page, text_at(json, "target"), NAME_COLUMNS);
    if (number_at(json, "target_n") == 0) {
        chd_page_words(
            page, ": no row has its value to compare; --predictions~FILE writes what is predicted");
        return;
    }
    if (json_object_get(json, "accuracy")) {
        chd_page_words(after(page, ":"), "accuracy %.4f", number_at(json, "accuracy"));
    } else {
        chd_page_words(after(page, ":"), "RMSE %.6g", number_at(json, "rmse"));
    }
    chd_page_words(after(page, ","), "log loss %s, n~=~%s",
                   isnan(loss) ? "infinite" : CHD_FIGURE(loss, 4),
                   CHD_FIGURE(number_at(json, "target_n"), 0));
}

static void print_estimate(chd_page *page, const json_t *item) {
    chd_page_text(page, text_at(item, "variable"), NAME_COLUMNS);
    if (text_at(item, "level")) {
        chd_page_text(page, " = ", 3);
        chd_page_text(page, text_at(item, "level"), NAME_COLUMNS - 5);
        chd_page_words(after(page, ":"), "%.4g", number_at(item, "probability"));
    } else {
        chd_page_words(after(page, ":"), "mean %.6g, sd %.6g", number_at(item, "mean"),
                       number_at(item, "sd"));
    }
}

static void print_cell(chd_page *page, const json_t *item) {
    const json_t *levels = json_object_get(item, "levels"), *means = json_object_get(item, "means");
    size_t count = json_array_size(levels);
    for (size_t j = 0; j < count; j++) {
        chd_page_text(page, j ? ", " : "", 2);
        chd_page_text(page, json_string_value(json_array_get(levels, j)), (int)(48 / count));
    }
    chd_page_words(after(page, ":"), "%.4g", number_at(item, "probability"));
    for (size_t j = 0; j < json_array_size(means) && json_is_number(json_array_get(means, j));
         j++) {
        chd_page_words(after(page, j ? "," : ";"), j ? "%.6g" : "mean %.6g",
                       json_number_value(json_array_get(means, j)));
    }
}

/* Lists the discrete or the continuous variables of the margins, which have an item for each level.
 */
static void name_variables(chd_page *page, const json_t *margins, bool are_discrete) {
    const char *previous = NULL;
    for (size_t i = 0; i < json_array_size(margins); i++) {
        const json_t *item = json_array_get(margins, i);
        const char *name = text_at(item, "variable");
        if ((text_at(item, "level") != NULL) != are_discrete ||
            (previous && strcmp(name, previous) == 0)) {
            continue;
        }
        if (!previous) {
            chd_page_heading(page, are_discrete ? "Joint" : "");
            chd_page_words(page, are_discrete ? "of" : "with the mean of");
        } else if (page->column > CHD_PAGE_WIDTH - NAME_COLUMNS / 2) {
            chd_page_text(page, ", ...", 5);
            break;
        }
        chd_page_text(page, previous ? ", " : " ", 2);
        chd_page_text(page, name, (int)fmin(NAME_COLUMNS, CHD_PAGE_WIDTH - 5 - page->column));
        previous = name;
    }
}

static void print_correlation(chd_page *page, const json_t *item) {
    chd_page_text(page, text_at(item, "from"), NAME_COLUMNS - 8);
    chd_page_text(page, ", ", 2);
    chd_page_text(page, text_at(item, "to"), NAME_COLUMNS - 8);
    chd_page_words(after(page, ":"), "correlation %.4f", number_at(item, "correlation"));
}

static void print_lines(chd_page *page, const char *heading, const json_t *list,
                        void (*print)(chd_page *page, const json_t *item)) {
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count && i <= MAX_LINES; i++) {
        chd_page_heading(page, i ? "" : heading);
        if (i < MAX_LINES) {
            print(page, json_array_get(list, i));
        } else {
            chd_page_words(page, "and %zu more, which --json lists", count - i);
        }
    }
}

static chd_status write_summary(chd_context *context, const void *body, const char *path,
                                FILE *stream) {
    (void)context, (void)path;
    const json_t *json = body, *margins = json_object_get(json, "margins");
    chd_page page = {.stream = stream};
    print_model(&page, json);
    if (margins) {
        chd_page_heading(&page, "Given");
        chd_page_words(&page, "%.0f value%s, of log-likelihood %s", number_at(json, "given"),
                       chd_plural(number_at(json, "given")),
                       CHD_FIGURE(number_at(json, "mean_log_likelihood"), 4));
        print_lines(&page, "Margins", margins, print_estimate);
        if (json_object_get(json, "joint")) {
            name_variables(&page, margins, true);
            name_variables(&page, margins, false);
        }
        print_lines(&page, "", json_object_get(json, "joint"), print_cell);
        print_lines(&page, "Pairs", json_object_get(json, "correlations"), print_correlation);
    } else {
        print_likelihood(&page, json);
    }
    if (text_at(json, "target")) {
        print_target(&page, json);
    }
    chd_page_break(&page);
    return CHD_OK;
}

static void free_json(void *body) {
    json_decref(body);
}

chd_status chd_prediction_result(chd_context *context, const chd_model *model, json_t *json,
                                 chd_result **result) {
    static const chd_output outputs[] = {{"summary", write_summary}};
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_json};
    json_t *variables = json_array();
    for (int v = 0; v < model->count; v++) {
        variables = chd_json_append(variables, json_string(model->columns[v].name));
    }
    json_t *whole = json_pack("{so si ss}", "variables", variables, "graphs", model->graph_count,
                              "predictive", chd_option_text(context, "predictive"));
    if (json_object_update(whole, json) != 0) {
        json_decref(whole);
        whole = NULL;
    }
    json_decref(json);
    return chd_result_new(context, &kind, json_incref(whole), whole, result);
}
