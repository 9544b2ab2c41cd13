/* The search for relations needs complete rows, so it is given views of the data that have them.
 * A column that is not in a view is constant there, and so takes no part. */
#include "data/incomplete_relations.h"

#include <stdlib.h>

#include "data/checks.h"

enum {
    MIN_ROWS = 20,
    MAX_ROWS = 2048,
    MAX_ANCHORS = 64,  /* bounds the work where missing values are nested, as after dropout */
    MAX_MISSES = 16,   /* columns that are tried as means in vain */
    MEAN_ROWS = 256,   /* for each try, beyond one for each column */
    MAX_KURTOSIS = 10, /* above it a column rests on a few rows, which others may fit by chance */
    MAX_OFFSET = 8     /* of a mean from 0, in standard deviations */
};

/* Owns its arrays. */
typedef struct selection {
    bool *has_column;
    size_t *rows, count;
    const double *fill; /* borrowed: what stands for a missing value in each row; NULL for 0 */
} selection;

/* The caller frees the cells. */
static chd_status copy_column(const chd_column *from, const selection *part, chd_column *to) {
    to->levels = from->levels;
    to->values = from->values ? calloc(part->count + 1, sizeof *to->values) : NULL;
    to->codes = from->codes ? calloc(part->count + 1, sizeof *to->codes) : NULL;
    for (size_t i = 0; i < part->count && to->values; i++) {
        double value = from->values[part->rows[i]];
        to->values[i] = !isnan(value) ? value : part->fill ? part->fill[part->rows[i]] : 0;
    }
    for (size_t i = 0; i < part->count && to->codes; i++) {
        to->codes[i] = from->codes[part->rows[i]];
    }
    return to->values || to->codes ? CHD_OK : CHD_ERROR_MEMORY;
}

static chd_status search_view(chd_relations *relations, const selection *part) {
    const chd_data *data = relations->work->data;
    if (part->count < MIN_ROWS || relations->status) {
        return CHD_OK;
    }
    double *zeros = calloc(part->count, sizeof *zeros);
    chd_data view = {.count = data->count,
                     .rows = part->count,
                     .columns = calloc((size_t)data->count, sizeof *view.columns)};
    chd_status status = zeros && view.columns ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; v < data->count && !status; v++) {
        relations->is_explained[v] = relations->work->profiles[v].verdict;
        view.columns[v].values = zeros;
        status =
            part->has_column[v] ? copy_column(&data->columns[v], part, &view.columns[v]) : CHD_OK;
    }
    relations->data = &view;
    status = status ? status : chd_find_relations(relations);
    relations->data = data;
    for (int v = 0; view.columns && v < view.count; v++) {
        if (part->has_column[v]) {
            free(view.columns[v].values);
            free(view.columns[v].codes);
        }
    }
    free(view.columns);
    free(zeros);
    return status;
}

static void select_complete_rows(const chd_data *data, selection *part) {
    for (int v = 0; v < data->count; v++) {
        part->has_column[v] = true;
    }
    for (size_t i = 0; i < data->rows && part->count < MAX_ROWS; i++) {
        int v = 0;
        while (v < data->count && !isnan(chd_cell_of(&data->columns[v], i))) {
            v++;
        }
        part->rows[part->count] = i;
        part->count += v == data->count;
    }
}

static bool is_candidate(const chd_preparation *work, int v) {
    return work->data->columns[v].values && !work->profiles[v].verdict &&
           chd_may_leave_out(&work->profiles[v]);
}

/* A formula is missing wherever one of its terms is. So this takes the rows that have the anchor,
 * and the columns that are complete in them. Returns whether another of those is incomplete. */
static bool select_by_anchor(const chd_preparation *work, int anchor, selection *part) {
    const chd_data *data = work->data;
    part->count = 0;
    for (size_t i = 0; i < data->rows && part->count < MAX_ROWS; i++) {
        part->rows[part->count] = i;
        part->count += !isnan(data->columns[anchor].values[i]);
    }
    bool has_term = false;
    for (int v = 0; v < data->count; v++) {
        bool is_complete = is_candidate(work, v);
        for (size_t i = 0; i < part->count && is_complete; i++) {
            is_complete = !isnan(data->columns[v].values[part->rows[i]]);
        }
        part->has_column[v] = is_complete;
        has_term |= is_complete && v != anchor && work->profiles[v].shape.count < data->rows;
    }
    return has_term;
}

/* A spreadsheet's sum counts a missing term as 0. Columns that lie far from 0 would then be copies
 * merely by being missing together. */
static void select_all_rows(const chd_preparation *work, selection *part) {
    const chd_data *data = work->data;
    for (part->count = 0; part->count < data->rows && part->count < MAX_ROWS; part->count++) {
        part->rows[part->count] = part->count;
    }
    for (int v = 0; v < data->count; v++) {
        const chd_shape *shape = &work->profiles[v].shape;
        part->has_column[v] = is_candidate(work, v) && (shape->count == data->rows ||
                                                        fabs(shape->mean) < MAX_OFFSET * shape->sd);
    }
}

/* A mean of the answered items is also the mean of all items, once it stands for those that are
 * missing. So this takes rows that have it, evenly spread, and the columns that most of them have.
 */
static void select_for_mean(const chd_preparation *work, int mean, selection *part) {
    const chd_data *data = work->data;
    size_t wanted = (size_t)fmin(MEAN_ROWS + data->count, MAX_ROWS / 2.0), seen = 0;
    size_t stride =
        (size_t)fmax(floor((double)work->profiles[mean].shape.count / (double)wanted), 1);
    part->fill = data->columns[mean].values;
    part->count = 0;
    for (size_t i = 0; i < data->rows && part->count < wanted; i++) {
        part->rows[part->count] = i;
        part->count += !isnan(part->fill[i]) && seen++ % stride == 0;
    }
    for (int v = 0; v < data->count; v++) {
        size_t observed = 0;
        for (size_t i = 0; i < part->count && is_candidate(work, v); i++) {
            observed += !isnan(data->columns[v].values[part->rows[i]]);
        }
        part->has_column[v] = 2 * observed > part->count;
    }
}

/* Such a mean has fractions, and far fewer missing values than the average column. */
static chd_status search_means(chd_relations *relations, selection *part) {
    const chd_preparation *work = relations->work;
    const chd_data *data = work->data;
    chd_status status = CHD_OK;
    for (int v = data->count - 1, misses = 0; v >= 0 && misses < MAX_MISSES && !status; v--) {
        const chd_shape *shape = &work->profiles[v].shape;
        if (is_candidate(work, v) && !shape->is_whole && shape->kurtosis < MAX_KURTOSIS &&
            2 * (data->rows - shape->count) * (size_t)data->count <= data->missing_cells) {
            select_for_mean(work, v, part);
            relations->mean = &work->profiles[v];
            status = search_view(relations, part);
            misses += !work->profiles[v].verdict;
        }
    }
    relations->mean = NULL;
    return status;
}

static chd_status search_incomplete_rows(chd_relations *relations, selection *part) {
    const chd_preparation *work = relations->work;
    const chd_data *data = work->data;
    chd_status status = CHD_OK;
    /* Derived columns mostly come last. */
    for (int v = data->count - 1, anchors = 0; v >= 0 && anchors < MAX_ANCHORS && !status; v--) {
        if (is_candidate(work, v) && work->profiles[v].shape.count < data->rows &&
            select_by_anchor(work, v, part)) {
            anchors++;
            /* These rows may be few, and prove nothing of a column that has others. */
            relations->max_observed = work->profiles[v].shape.count;
            status = search_view(relations, part);
        }
        status = status ? status
                        : chd_poll_preparation(work->reporter, data->count - 1 - v,
                                               (size_t)data->count * MAX_ROWS);
    }
    relations->max_observed = 0;
    select_all_rows(work, part);
    status = status ? status : search_view(relations, part);
    return status ? status : search_means(relations, part);
}

chd_status chd_find_incomplete_relations(chd_relations *relations) {
    const chd_data *data = relations->work->data;
    selection part = {.has_column = calloc((size_t)data->count, sizeof *part.has_column),
                      .rows = calloc(MAX_ROWS, sizeof *part.rows)};
    chd_status status = part.has_column && part.rows ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        select_complete_rows(data, &part);
        status = search_view(relations, &part);
    }
    bool are_few = part.count < (size_t)data->count + MIN_ROWS && 2 * part.count < data->rows;
    if (!status && are_few && !relations->is_repeated) {
        status = search_incomplete_rows(relations, &part);
    }
    free(part.has_column);
    free(part.rows);
    return status;
}
