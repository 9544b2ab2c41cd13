#include "engine/write/about_data.h"

#include <string.h>

#include "base/printing.h"
#include "report/json.h"

enum {
    NAME_COLUMNS = 28 /* for the name of a file */
};

static void describe_sample(chd_page *page, const chd_data *data) {
    const char *n = CHD_FIGURE(data->n, data->n == floor(data->n) ? 0 : 1);
    const char *rows = CHD_FIGURE((double)data->rows, 0);
    chd_page_heading(page, "Data");
    const char *slash = strrchr(data->source, '/');
    bool is_long = slash && strlen(data->source) > NAME_COLUMNS;
    chd_page_text(page, is_long ? slash + 1 : data->source, CHD_PAGE_WIDTH / 2);
    chd_page_text(page, ":", 1);
    chd_page_words(page, "%s variable%s,", CHD_FIGURE(data->count, 0), chd_plural(data->count));
    switch (data->layout) {
    case CHD_LAYOUT_ROWS:
        chd_page_words(page, "%s rows", rows);
        break;
    case CHD_LAYOUT_STREAMED:
        chd_page_words(page, "%s rows, streamed", n);
        break;
    case CHD_LAYOUT_COUNTS:
        chd_page_words(page, "counts with n~=~%s", n);
        break;
    case CHD_LAYOUT_WEIGHTED:
        chd_page_words(page, "%s weighted rows, effective sample size %s", rows, n);
        break;
    case CHD_LAYOUT_MATRIX:
        chd_page_words(page, "a matrix with n~=~%s", n);
        break;
    }
}

static void describe_missing(chd_page *page, const chd_data *data) {
    bool all_discrete = true;
    for (int v = 0; v < data->count; v++) {
        all_discrete = all_discrete && data->columns[v].levels;
    }
    double used = data->layout == CHD_LAYOUT_STREAMED
                      ? data->n
                      : (double)(data->rows + data->rows_as_history),
           dropped = (double)data->rows_dropped;
    chd_page_heading(page, "Dropped");
    chd_page_words(
        page, "%s of %s rows, for their gaps, so only %s were used. %s", CHD_FIGURE(dropped, 0),
        CHD_FIGURE(used + dropped, 0), CHD_FIGURE(used, 0),
        data->is_regressed ? "To keep more, --exclude the columns with the most gaps."
        : all_discrete
            ? "To keep them, use --missing~em, or make a gap a level with --missing~level."
            : "To keep them, use --missing~em.");
}

/* Lists those of the columns that are of a wanted type. */
static void list_columns(chd_page *page, const char *heading, const chd_column *columns, int count,
                         bool continuous, bool discrete) {
    size_t remaining = 0;
    for (int v = 0; v < count; v++) {
        remaining += columns[v].levels ? discrete : continuous;
    }
    if (!remaining) {
        return;
    }
    chd_page_heading(page, heading);
    chd_page_list(page, 2);
    for (int v = 0; v < count; v++) {
        const chd_column *column = &columns[v];
        if (!(column->levels ? discrete : continuous)) {
            continue;
        }
        char levels[CHD_NUMBER_SIZE] = "", item[CHD_ITEM_SIZE];
        if (column->levels) {
            snprintf(levels, sizeof levels, " (%d levels)", column->levels);
        }
        snprintf(item, sizeof item, "%s%s%s", column->name, levels, remaining > 1 ? "," : "");
        if (!chd_page_item(page, " ", item, remaining--)) {
            break;
        }
    }
}

static void list_left_out(chd_page *page, const chd_data *data) {
    if (data->left_out_count) {
        chd_page_heading(page, "Left out");
        chd_page_list(page, 1);
    }
    for (int i = 0; i < data->left_out_count; i++) {
        int remaining = data->left_out_count - i;
        char item[CHD_ITEM_SIZE];
        snprintf(item, sizeof item, "%s (%s)%s", data->left_out[i].name, data->left_out[i].reason,
                 remaining > 1 ? "," : "");
        if (!chd_page_item(page, " ", item, (size_t)remaining)) {
            break;
        }
    }
}

static void describe_lags(chd_page *page, const chd_data *data) {
    chd_page_heading(page, "Lags");
    if (data->lags) {
        chd_page_words(page,
                       "%d, so this is a model of the innovations; %s more row%s as history only%s",
                       data->lags, CHD_FIGURE((double)data->rows_as_history, 0),
                       data->rows_as_history == 1 ? " serves" : "s serve", data->breaks ? "," : "");
    } else {
        chd_page_words(page, "0: the earlier rows do not help to predict a row");
    }
    if (data->lags && data->breaks) {
        chd_page_words(page, "at the start and after %s break%s",
                       CHD_FIGURE((double)data->breaks, 0), chd_plural(data->breaks));
    }
    const chd_orders *orders = &data->orders;
    if (orders->count) {
        chd_page_heading(page, "Orders");
        chd_page_words(page, "score less the best (relative utility), all with n~=~%s:",
                       CHD_FIGURE(orders->n, 0));
        chd_page_heading(page, "");
    }
    for (int order = 0; order < orders->count; order++) {
        chd_page_words(page, "%d:~%s~(%.3f)%s", order,
                       CHD_FIGURE(orders->scores[order] - orders->scores[data->lags], 1),
                       orders->shares[order], order + 1 < orders->count ? "," : "");
    }
}

void chd_summarise_data(chd_page *page, const chd_data *data) {
    describe_sample(page, data);
    if (data->rows_dropped) {
        describe_missing(page, data);
    }
    list_columns(page, "Gaussian", data->columns, data->count, true, false);
    list_columns(page, "Discrete", data->columns, data->count, false, true);
    list_columns(page, "Given", data->regressors, data->covariate_count, true, true);
    list_left_out(page, data);
    if (data->lags || data->orders.count) {
        describe_lags(page, data);
    }
}

static json_t *names_of(const chd_column *columns, int count) {
    json_t *list = json_array();
    for (int v = 0; v < count; v++) {
        list = chd_json_append(list, json_string(columns[v].name));
    }
    return list;
}

static json_t *types_of(const chd_data *data) {
    json_t *list = json_array();
    for (int v = 0; v < data->count; v++) {
        list =
            chd_json_append(list, json_string(data->columns[v].levels ? "discrete" : "gaussian"));
    }
    return list;
}

static json_t *left_out_of(const chd_data *data) {
    json_t *list = json_array();
    for (int i = 0; i < data->left_out_count; i++) {
        const chd_left_out *column = &data->left_out[i];
        list = chd_json_append(
            list, json_pack("{ss ss}", "name", column->name, "reason", column->reason));
    }
    return list;
}

static json_t *lag_members(const chd_data *data) {
    const chd_orders *orders = &data->orders;
    json_t *list = json_array();
    for (int order = 0; order < orders->count; order++) {
        list =
            chd_json_append(list, json_pack("{si sf sf}", "order", order, "score",
                                            orders->scores[order], "share", orders->shares[order]));
    }
    return json_pack("{si sI sI so so}", "lags", data->lags,               //
                     "rows_as_history", (json_int_t)data->rows_as_history, //
                     "breaks", (json_int_t)data->breaks,                   //
                     "orders", list, "orders_n", chd_json_number(orders->count ? orders->n : NAN));
}

json_t *chd_data_members(const chd_data *data) {
    json_t *json = json_pack("{ss so sI so so so}", "data", data->source, //
                             "n", chd_json_number(data->n),               //
                             "rows_dropped", (json_int_t)data->rows_dropped, "variables",
                             names_of(data->columns, data->count), //
                             "types", types_of(data),              //
                             "left_out", left_out_of(data));
    if ((data->covariate_count &&
         json_object_set_new(json, "covariates",
                             names_of(data->regressors, data->covariate_count)) != 0) ||
        ((data->lags || data->orders.count) &&
         json_object_update_new(json, lag_members(data)) != 0)) {
        json_decref(json);
        return NULL;
    }
    return json;
}
