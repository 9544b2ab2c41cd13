#include "report/describe_data.h"

#include <string.h>

#include "data/latent.h"

enum {
    LONG_PATH = 28 /* bytes, past which only the file's own name is shown */
};

static const char *type_of(const chd_column *column) {
    if (chd_is_ordinal(column)) {
        return column->transform.count == 2 ? "binary" : "ordinal";
    }
    return !column->levels                             ? "gaussian"
           : column->levels == 2 && column->is_ordered ? "binary"
                                                       : "discrete";
}

static void add_members(chd_report *report, const chd_data *data) {
    chd_add_string(report, "data", data->source);
    chd_add_number(report, "n", data->n);
    chd_add_integer(report, "rows_dropped", (double)data->rows_dropped);
    CHD_LIST(report, "variables", CHD_EACH(data->columns, data->count, .name));
    chd_member *types = CHD_LIST(report, "types", .type = CHD_ARRAY_STRING);
    for (int v = 0; v < data->count; v++) {
        chd_put_string(types, type_of(&data->columns[v]));
    }
    chd_member *left_out = CHD_TABLE(report, "left_out");
    CHD_COLUMN(left_out, "name", CHD_EACH(data->left_out, data->left_out_count, .name));
    CHD_COLUMN(left_out, "reason", CHD_EACH(data->left_out, data->left_out_count, .reason));
    if (data->covariate_count) {
        CHD_LIST(report, "covariates", CHD_EACH(data->regressors, data->covariate_count, .name));
    }
}

static void remark_on_sample(chd_report *report, const chd_data *data) {
    const char *n = CHD_FIGURE(data->n, data->n == floor(data->n) ? 0 : 1);
    const char *rows = CHD_FIGURE(data->rows, 0), *slash = strrchr(data->source, '/');
    chd_remark_on(report, "Data", "%s: %s variable%s,",
                  CHD_NAME(slash && strlen(data->source) > LONG_PATH ? slash + 1 : data->source),
                  CHD_FIGURE(data->count, 0), chd_plural(data->count));
    switch (data->layout) {
    case CHD_LAYOUT_ROWS:
        chd_remark_more(report, "%s rows", rows);
        break;
    case CHD_LAYOUT_STREAMED:
        chd_remark_more(report, "%s rows, streamed", n);
        break;
    case CHD_LAYOUT_COUNTS:
        chd_remark_more(report, "counts with n~=~%s", n);
        break;
    case CHD_LAYOUT_WEIGHTED:
        chd_remark_more(report, "%s weighted rows, effective sample size %s", rows, n);
        break;
    case CHD_LAYOUT_MATRIX:
        chd_remark_more(report, "a matrix with n~=~%s", n);
        break;
    }
}

static void remark_on_dropped_rows(chd_report *report, const chd_data *data) {
    bool all_discrete = true;
    for (int v = 0; v < data->count; v++) {
        all_discrete = all_discrete && data->columns[v].levels;
    }
    double used = data->layout == CHD_LAYOUT_STREAMED
                      ? data->n
                      : (double)(data->rows + data->rows_as_history);
    chd_remark_on(report, "Dropped", "%s of %s rows, for missing values, so only %s were used.",
                  CHD_FIGURE(data->rows_dropped, 0),
                  CHD_FIGURE(used + (double)data->rows_dropped, 0), CHD_FIGURE(used, 0));
    chd_remark_more(report,
                    data->needs_complete_rows
                        ? "To keep more, leave out the columns with the most missing values."
                    : all_discrete ? "To keep them, use --missing~em or --missing~level."
                                   : "To keep them, use --missing~em.");
}

/* Lists those of the columns that are of a type, or all if that is NULL. */
static void list_columns(chd_report *report, const char *heading, const chd_column *columns,
                         int count, const char *type) {
    for (int v = 0, listed = 0; v < count; v++) {
        const chd_column *column = &columns[v];
        if (type && strcmp(type, type_of(column)) != 0) {
            continue;
        }
        if (!listed++) {
            chd_remark_on(report, heading, "%s", "");
            chd_remark_list(report, ", ", 2);
        }
        bool has_count = chd_level_count(column) && strcmp(type_of(column), "binary") != 0;
        chd_remark_item(report, "%s%s", column->name,
                        has_count ? CHD_FORMAT(" (%d levels)", chd_level_count(column)) : "");
    }
}

void chd_describe_latent(chd_report *report, const chd_data *data, double effective_n) {
    if (!chd_is_latent(data)) {
        return;
    }
    chd_add_number(report, "effective_n", effective_n);
    chd_remark_on(report, "Latent",
                  "binary and ordinal columns are modelled as thresholded normal variables, with "
                  "polychoric and polyserial correlations; effective sample size %s",
                  CHD_FIGURE(effective_n, 0));
    if (data->missing_cells) {
        chd_add_integer(report, "gaps", (double)data->missing_cells);
        chd_remark_more(report, "; each pair uses all its rows, despite %s missing value%s",
                        CHD_FIGURE(data->missing_cells, 0), chd_plural(data->missing_cells));
    }
    chd_end_preamble(report);
}

/* What was done to the values unasked, or under --compositional. */
static void describe_treatment(chd_report *report, const chd_data *data) {
    chd_member *ranked = CHD_LIST(report, "ranked", .type = CHD_ARRAY_STRING);
    chd_add_truth(report, "rows_downweighted", data->is_downweighted);
    chd_add_truth(report, "compositional", data->is_compositional);
    if (data->is_compositional) {
        chd_remark_on(report, "Parts", "modelled by their centred log-ratios");
    }
    for (int v = 0, listed = 0; v < data->count; v++) {
        if (!data->columns[v].is_ranked) {
            continue;
        }
        if (!listed++) {
            chd_remark_on(report, "Ranked", "%s", "");
            chd_remark_list(report, ", ", 1);
        }
        chd_remark_item(report, "%s", data->columns[v].name);
        chd_put_string(ranked, data->columns[v].name);
    }
    if (data->is_downweighted) {
        chd_remark_on(report, "Weights",
                      "the rows differ in scale, so outlying ones have less weight");
    }
}

static void describe_lags(chd_report *report, const chd_data *data) {
    const chd_orders *orders = &data->orders;
    chd_add_integer(report, "lags", data->lags);
    chd_add_integer(report, "rows_as_history", (double)data->rows_as_history);
    chd_add_integer(report, "breaks", (double)data->breaks);
    if (data->lags) {
        chd_remark_on(report, "Lags",
                      "%d, so this is a model of the innovations; %s more row%s as history only",
                      data->lags, CHD_FIGURE(data->rows_as_history, 0),
                      data->rows_as_history == 1 ? " serves" : "s serve");
    } else {
        chd_remark_on(report, "Lags", "0: the earlier rows do not help to predict a row");
    }
    if (data->lags && data->breaks) {
        chd_remark_more(report, ", at the start and after %s break%s", CHD_FIGURE(data->breaks, 0),
                        chd_plural(data->breaks));
    }
    if (orders->count) {
        chd_remark_on(report, "Orders",
                      "difference in score from the best (relative utility), all with n~=~%s:",
                      CHD_FIGURE(orders->n, 0));
        chd_remark_on(report, "", "%s", "");
    }
    chd_member *table = CHD_TABLE(report, "orders");
    CHD_COLUMN(table, "order", .type = CHD_ARRAY_INTEGER);
    for (int order = 0; order < orders->count; order++) {
        chd_put(table, order);
        chd_remark_more(report, "%d:~%s~(%.3f)%s", order,
                        CHD_FIGURE(orders->scores[order] - orders->scores[data->lags], 1),
                        orders->probabilities[order], order + 1 < orders->count ? "," : "");
    }
    CHD_COLUMN(table, "score", CHD_ITEMS(orders->scores, orders->count));
    CHD_COLUMN(table, "share", CHD_ITEMS(orders->probabilities, orders->count));
    chd_add_number(report, "orders_n", orders->count ? orders->n : NAN);
}

void chd_describe_data(chd_report *report, const chd_data *data) {
    if (report) {
        report->data = data;
        report->variables = chd_add_names(report, CHD_EACH(data->columns, data->count, .name));
    }
    add_members(report, data);
    remark_on_sample(report, data);
    if (data->rows_dropped) {
        remark_on_dropped_rows(report, data);
    }
    list_columns(report, "Gaussian", data->columns, data->count, "gaussian");
    list_columns(report, "Ordinal", data->columns, data->count, "ordinal");
    list_columns(report, "Binary", data->columns, data->count, "binary");
    list_columns(report, "Discrete", data->columns, data->count, "discrete");
    list_columns(report, "Given", data->regressors, data->covariate_count, NULL);
    describe_treatment(report, data);
    if (data->left_out_count) {
        chd_remark_on(report, "Left out", "%s", "");
        chd_remark_list(report, ", ", 1);
    }
    for (int i = 0; i < data->left_out_count; i++) {
        chd_remark_item(report, "%s (%s)", data->left_out[i].name, data->left_out[i].reason);
    }
    if (data->lags || data->orders.count) {
        describe_lags(report, data);
    }
    chd_end_preamble(report);
}

const char *chd_ending_name(chd_ending ending) {
    static const char *const endings[] = {
        [CHD_ENDED_FINISHED] = "finished",
        [CHD_ENDED_STEPS] = "steps",
        [CHD_ENDED_SECONDS] = "seconds",
        [CHD_ENDED_CANCELLED] = "interrupted",
    };
    return endings[ending];
}
