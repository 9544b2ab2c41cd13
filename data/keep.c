/* Which rows are used, and how much each weighs. */
#include <float.h>
#include <stdlib.h>

#include "data/limits.h"
#include "data/prepare.h"
#include "engine/options.h"

enum {
    MIN_SAMPLE = 3,
    COLUMNS_BLAMED = 5
};

static bool has_missing_level(const chd_preparation *work, int j) {
    chd_role role = work->roles[j];
    return chd_option_is(work->context, "missing", "level") &&
           (role == CHD_ROLE_DISCRETE ||
            (role == CHD_ROLE_GAUSSIAN && chd_option_given(work->context, "bins")));
}

static bool are_alike(const chd_cells *cells, size_t a, size_t b) {
    return (cells->codes && cells->codes[a] == cells->codes[b]) ||
           (chd_cell_is_missing(cells, a) && chd_cell_is_missing(cells, b)) ||
           (!cells->is_declared_labels && chd_cell_number(cells, a) == chd_cell_number(cells, b));
}

static void leave_out_constants(chd_preparation *work) {
    for (int j = 0; j < work->table->count; j++) {
        const chd_cells *cells = &work->table->columns[j];
        bool is_constant = chd_is_variable(work->roles[j]),
             missing_cell_count = has_missing_level(work, j);
        for (size_t i = 0, first = SIZE_MAX; i < cells->rows && is_constant; i++) {
            if (work->is_kept[i] && (missing_cell_count || !chd_cell_is_missing(cells, i))) {
                first = first == SIZE_MAX ? i : first;
                is_constant = are_alike(cells, first, i);
            }
        }
        work->roles[j] = is_constant ? CHD_ROLE_CONSTANT : work->roles[j];
    }
}

static chd_status keep_weighty_rows(chd_preparation *work) {
    const chd_table *table = work->table;
    for (size_t i = 0; i < table->rows; i++) {
        double weight = work->weights >= 0 ? table->columns[work->weights].values[i] : 1;
        if (weight < 0) {
            return CHD_FAIL(&work->context->reporter, CHD_ERROR_DATA,
                            "%s: %s is negative, which no count or weight can be; correct it, or "
                            "use --na if it stands for a missing value",
                            chd_table_place(table, work->weights, i).text,
                            chd_numeral_of(weight).text);
        }
        work->is_kept[i] = weight != 0;
    }
    return CHD_OK;
}

static bool drops_rows(const chd_preparation *work, int j) {
    return work->roles[j] <= CHD_ROLE_WEIGHTS && work->table->columns[j].missing_cells > 0 &&
           !has_missing_level(work, j) &&
           (j == work->weights || !chd_option_is(work->context, "missing", "em"));
}

/* The columns with the most gaps, most first. */
static chd_snippet blame(const chd_preparation *work) {
    const chd_table *table = work->table;
    int worst[COLUMNS_BLAMED + 1];
    size_t count = 0;
    for (int j = 0; j < table->count; j++) {
        if (drops_rows(work, j)) {
            size_t k = count < COLUMNS_BLAMED ? count : COLUMNS_BLAMED;
            for (; k > 0 && chd_all_missing(&table->columns[worst[k - 1]]) <
                                chd_all_missing(&table->columns[j]);
                 k--) {
                worst[k] = worst[k - 1];
            }
            worst[k] = j;
            count++;
        }
    }
    chd_listing columns = {0};
    for (size_t k = 0; k < count && k < COLUMNS_BLAMED; k++) {
        chd_list(&columns,
                 chd_snippet_of("%s (%zu)", chd_quote(chd_table_name(table, worst[k])).text,
                                chd_all_missing(&table->columns[worst[k]]))
                     .text);
    }
    columns.count = count;
    return chd_listed(&columns);
}

static const char *cure_for_missing(const chd_preparation *work) {
    if (work->data->is_regressed) {
        return "leave columns out with --exclude";
    }
    for (int j = 0; j < work->table->count; j++) {
        if (drops_rows(work, j) && work->roles[j] == CHD_ROLE_GAUSSIAN) {
            return "use --missing em, leave columns out with --exclude, or cut them into levels "
                   "and make a gap one more with --bins K --missing level";
        }
    }
    return "use --missing em, leave columns out with --exclude, or make a gap a level with "
           "--missing level";
}

static void drop_rows_with_missing(chd_preparation *work) {
    const chd_table *table = work->table;
    chd_data *data = work->data;
    for (int j = 0; j < table->count; j++) {
        for (size_t i = 0, rows = drops_rows(work, j) ? table->rows : 0; i < rows; i++) {
            bool is_dropped = work->is_kept[i] && chd_cell_is_missing(&table->columns[j], i);
            work->is_kept[i] = work->is_kept[i] && !is_dropped;
            data->rows_dropped += is_dropped;
        }
    }
    for (size_t i = 0; i < table->rows; i++) {
        data->rows += work->is_kept[i];
    }
    data->n = (double)data->rows;
}

static void report_missing(const chd_preparation *work) {
    size_t used = work->data->rows, dropped = work->data->rows_dropped;
    if (dropped > used / 4) {
        chd_warn(&work->context->reporter,
                 "Only %zu of %zu rows are used: the other %zu had gaps and were dropped. The gaps "
                 "are in %s. To keep more rows, %s.",
                 used, used + dropped, dropped, blame(work).text, cure_for_missing(work));
    } else if (dropped > 0) {
        chd_note(&work->context->reporter,
                 "Dropped %zu of %zu rows for gaps in %s. To keep more rows, %s.", dropped,
                 used + dropped, blame(work).text, cure_for_missing(work));
    }
}

/* Kish's effective sample size, (Σw)² / Σw², of weights taken relative to the largest. */
static void scale_to_effective_size(chd_data *data) {
    double largest = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < data->rows; i++) {
        largest = fmax(largest, data->weights[i]);
    }
    for (size_t i = 0; i < data->rows; i++) {
        double weight = data->weights[i] /= largest;
        sum += weight;
        squares += weight * weight;
    }
    for (size_t i = 0; i < data->rows; i++) {
        data->weights[i] = fmax(data->weights[i] * (sum / squares), DBL_MIN);
    }
}

void chd_measure_sample(chd_data *data) {
    if (data->layout == CHD_LAYOUT_WEIGHTED) {
        scale_to_effective_size(data);
    }
    data->n = 0;
    for (size_t i = 0; i < data->rows; i++) {
        data->n += chd_weight_of(data, i);
    }
}

static chd_status take_weights(chd_preparation *work) {
    chd_data *data = work->data;
    chd_cells *cells = &work->table->columns[work->weights];
    bool has_fraction = false;
    data->weights = cells->values;
    cells->values = NULL;
    for (size_t i = 0, kept = 0; i < cells->rows; i++) {
        if (work->is_kept[i]) {
            has_fraction = has_fraction || data->weights[i] != floor(data->weights[i]);
            data->weights[kept++] = data->weights[i];
        }
    }
    chd_measure_sample(data);
    if (data->n > CHD_LARGEST_SAMPLE) {
        return CHD_FAIL(&work->context->reporter, CHD_ERROR_LIMIT,
                        "%s: the counts add up to more than the limit of 1e15; if they are survey "
                        "weights, use --weights",
                        data->source);
    }
    chd_numeral size = chd_numeral_of(round(100 * data->n) / 100);
    if (data->layout == CHD_LAYOUT_WEIGHTED) {
        chd_note(&work->context->reporter,
                 "The weights of the %zu rows give an effective sample size of %s.", data->rows,
                 size.text);
    } else if (has_fraction) {
        chd_note(&work->context->reporter,
                 "Some counts are fractional; their sum, %s, is taken as the sample size. For "
                 "survey weights, use --weights.",
                 size.text);
    }
    return CHD_OK;
}

static chd_status check_sample_size(const chd_preparation *work) {
    const chd_data *data = work->data;
    if (data->n >= MIN_SAMPLE) {
        return CHD_OK;
    }
    if (data->rows_dropped > 0) {
        return CHD_FAIL(&work->context->reporter, CHD_ERROR_DATA,
                        "%s: only %zu of %zu rows have no gap, and a sample size of at least %d is "
                        "needed; the gaps are in %s; %s",
                        data->source, data->rows, data->rows + data->rows_dropped, MIN_SAMPLE,
                        blame(work).text, cure_for_missing(work));
    }
    return CHD_FAIL(&work->context->reporter, CHD_ERROR_DATA,
                    "%s: the sample size is %s, and at least %d is needed%s", data->source,
                    chd_numeral_of(floor(100 * data->n) / 100).text, MIN_SAMPLE,
                    data->rows < MIN_SAMPLE || data->layout != CHD_LAYOUT_COUNTS
                        ? ""
                        : "; if the counts are proportions, multiply them by the sample size");
}

static chd_status check_missing_levels_apply(const chd_preparation *work) {
    bool applies = !chd_option_is(work->context, "missing", "level");
    for (int j = 0; j < work->table->count && !applies; j++) {
        applies = has_missing_level(work, j);
    }
    return applies ? CHD_OK
                   : CHD_FAIL(&work->context->reporter, CHD_ERROR_OPTION,
                              "--missing level applies to discrete columns, and %s has none; use "
                              "--type or --bins to make some",
                              work->table->source);
}

chd_status chd_account_for_rows(const chd_preparation *work) {
    chd_status status = check_sample_size(work);
    if (!status) {
        report_missing(work);
    }
    return status;
}

chd_status chd_keep_rows(chd_preparation *work) {
    chd_status status = CHD_OK;
    if ((status = check_missing_levels_apply(work)) || (status = keep_weighty_rows(work))) {
        return status;
    }
    leave_out_constants(work); /* first, so that their gaps cost no rows */
    drop_rows_with_missing(work);
    if ((work->weights >= 0 && (status = take_weights(work))) ||
        (status = chd_account_for_rows(work))) {
        return status;
    }
    if (work->data->rows_dropped > 0) {
        leave_out_constants(work);
    }
    return CHD_OK;
}
