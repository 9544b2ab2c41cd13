/* Which rows are used, and how much each weighs. */
#include <float.h>
#include <stdlib.h>

#include "data/limits.h"
#include "data/prepare.h"

enum {
    NEARLY_EMPTY = 10, /* a column with less than one part in so many of the fullest one's values */
    COLUMNS_NAMED = 5
};

static bool has_missing_level(const chd_preparation *work, int j) {
    chd_role role = work->roles[j];
    return work->settings->missing == CHD_MISSING_LEVEL &&
           (role == CHD_ROLE_DISCRETE || (role == CHD_ROLE_GAUSSIAN && work->settings->bins));
}

static bool are_alike(const chd_cells *cells, size_t a, size_t b) {
    return (cells->codes && cells->codes[a] == cells->codes[b]) ||
           (chd_cell_is_missing(cells, a) && chd_cell_is_missing(cells, b)) ||
           (!cells->is_declared_labels && chd_cell_number(cells, a) == chd_cell_number(cells, b));
}

static bool is_constant_variable(const chd_preparation *work, int j) {
    const chd_cells *cells = &work->table->columns[j];
    bool is_constant = chd_is_variable(work->roles[j]),
         missing_is_level = has_missing_level(work, j);
    for (size_t i = 0, first = SIZE_MAX; i < cells->rows && is_constant; i++) {
        if (work->is_kept[i] && (missing_is_level || !chd_cell_is_missing(cells, i))) {
            first = first == SIZE_MAX ? i : first;
            is_constant = are_alike(cells, first, i);
        }
    }
    return is_constant;
}

static void leave_out_constants(chd_preparation *work) {
    for (int j = 0; j < work->table->count; j++) {
        work->roles[j] = is_constant_variable(work, j) ? CHD_ROLE_CONSTANT : work->roles[j];
    }
}

static double count_observed(const chd_preparation *work, int j) {
    const chd_table *table = work->table;
    double count = 0;
    for (size_t i = 0; i < table->rows; i++) {
        if (work->is_kept[i] && !chd_cell_is_missing(&table->columns[j], i)) {
            double weight = work->weights < 0 ? 1 : table->columns[work->weights].values[i];
            count += work->settings->weights_are_counts && weight > 0 ? weight : 1;
        }
    }
    return count;
}

/* Such a column is mostly an optional question, which those who answer it do not answer at random.
 * It is measured against the fullest, so that a table that is sparse throughout keeps all. */
static void leave_out_nearly_empty(chd_preparation *work) {
    double fullest = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int j = 0; j < work->table->count; j++) {
            double count = chd_is_variable(work->roles[j]) ? count_observed(work, j) : NAN;
            fullest = fmax(fullest, count);
            if (pass > 0 && NEARLY_EMPTY * count < fullest && !work->stated[j] &&
                !work->is_covariate[j] && !work->is_response[j]) {
                work->roles[j] = CHD_ROLE_NEARLY_EMPTY;
            }
        }
    }
}

static chd_status keep_rows_with_weight(chd_preparation *work) {
    const chd_table *table = work->table;
    for (size_t i = 0; i < table->rows; i++) {
        double weight = work->weights >= 0 ? table->columns[work->weights].values[i] : 1;
        if (weight < 0) {
            return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                            "%s: %s is negative, which no count or weight can be; correct it, or "
                            "use --na if it stands for a missing value",
                            CHD_CELL_PLACE(table, work->weights, i), chd_numeral_of(weight).text);
        }
        work->is_kept[i] = weight != 0;
    }
    return CHD_OK;
}

static bool drops_rows(const chd_preparation *work, int j) {
    return work->roles[j] <= CHD_ROLE_WEIGHTS && work->table->columns[j].missing_cells > 0 &&
           !has_missing_level(work, j) &&
           (j == work->weights || work->settings->missing != CHD_MISSING_KEEP);
}

/* The columns with the most missing values, most first. */
static const char *list_incomplete(chd_text *columns, const chd_preparation *work) {
    const chd_table *table = work->table;
    int worst[COLUMNS_NAMED + 1];
    size_t count = 0;
    for (int j = 0; j < table->count; j++) {
        if (drops_rows(work, j)) {
            size_t k = count < COLUMNS_NAMED ? count : COLUMNS_NAMED;
            for (; k > 0 && chd_all_missing(&table->columns[worst[k - 1]]) <
                                chd_all_missing(&table->columns[j]);
                 k--) {
                worst[k] = worst[k - 1];
            }
            worst[k] = j;
            count++;
        }
    }

    for (size_t k = 0; k < count && k < COLUMNS_NAMED; k++) {
        chd_text_add_item(columns,
                          CHD_FORMAT("%s (%zu)", CHD_QUOTE(chd_table_name(table, worst[k])),
                                     chd_all_missing(&table->columns[worst[k]])));
    }
    columns->items = count;
    return chd_text_end_items(columns);
}

static const char *cure_for_missing(chd_text *text, const chd_preparation *work) {
    bool is_continuous = false;
    for (int j = 0; j < work->table->count; j++) {
        is_continuous |= drops_rows(work, j) && work->roles[j] == CHD_ROLE_GAUSSIAN;
    }
    return chd_spell(text, work->reporter,
                     work->data->needs_complete_rows ? "leave columns out with --exclude"
                     : is_continuous
                         ? "use --missing em, leave columns out with --exclude, or cut them into "
                           "levels and make a missing value one more with --bins K --missing level"
                         : "use --missing em, leave columns out with --exclude, or make a missing "
                           "value a level with --missing level");
}

static void drop_rows_with_missing(chd_preparation *work) {
    const chd_table *table = work->table;
    chd_data *data = work->data;
    data->rows = data->rows_dropped = 0;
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
        chd_warn(work->reporter,
                 "Only %zu of %zu rows are used: the other %zu were dropped for missing values in "
                 "%s. To keep more rows, %s.",
                 used, used + dropped, dropped, list_incomplete(CHD_SHORT_TEXT, work),
                 cure_for_missing(CHD_SHORT_TEXT, work));
    } else if (dropped > 0) {
        chd_note(work->reporter,
                 "Dropped %zu of %zu rows for missing values in %s. To keep more rows, %s.",
                 dropped, used + dropped, list_incomplete(CHD_SHORT_TEXT, work),
                 cure_for_missing(CHD_SHORT_TEXT, work));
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
        return CHD_FAIL(work->reporter, CHD_ERROR_LIMIT,
                        "%s: the counts add up to more than the limit of 1e15; if they are survey "
                        "weights, use --weights",
                        data->source);
    }
    chd_numeral size = chd_numeral_of(round(100 * data->n) / 100);
    if (data->layout == CHD_LAYOUT_WEIGHTED) {
        chd_note(work->reporter, "The weights of the %zu rows give an effective sample size of %s.",
                 data->rows, size.text);
    } else if (has_fraction) {
        chd_note(work->reporter,
                 "Some counts are fractional; their sum, %s, is taken as the sample size. For "
                 "survey weights, use --weights.",
                 size.text);
    }
    return CHD_OK;
}

static chd_status check_sample_size(const chd_preparation *work) {
    const chd_data *data = work->data;
    if (data->n >= CHD_MIN_SAMPLE) {
        return CHD_OK;
    }
    if (data->rows_dropped > 0) {
        return CHD_FAIL(
            work->reporter, CHD_ERROR_DATA,
            "%s: only %zu of %zu rows are complete, and a sample size of at least %d is "
            "needed; the missing values are in %s; %s",
            data->source, data->rows, data->rows + data->rows_dropped, CHD_MIN_SAMPLE,
            list_incomplete(CHD_SHORT_TEXT, work), cure_for_missing(CHD_SHORT_TEXT, work));
    }
    return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                    "%s: the sample size is %s, and at least %d is needed%s", data->source,
                    chd_numeral_of(floor(100 * data->n) / 100).text, CHD_MIN_SAMPLE,
                    data->rows < CHD_MIN_SAMPLE || data->layout != CHD_LAYOUT_COUNTS
                        ? ""
                        : "; if the counts are proportions, multiply them by the sample size");
}

static chd_status check_missing_levels_apply(const chd_preparation *work) {
    bool applies = work->settings->missing != CHD_MISSING_LEVEL;
    for (int j = 0; j < work->table->count && !applies; j++) {
        applies = has_missing_level(work, j);
    }
    return applies ? CHD_OK
                   : CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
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

/* A variable that drops rows and is constant in the others, or -1. */
static int find_needless_drop(const chd_preparation *work) {
    for (int j = 0; j < work->table->count && work->data->rows >= CHD_MIN_SAMPLE; j++) {
        if (drops_rows(work, j) && is_constant_variable(work, j)) {
            return j;
        }
    }
    return -1;
}

/* A column that is left out drops no row. They go one at a time, since the rows that one gives back
 * may make the next vary. */
static chd_status choose_rows(chd_preparation *work) {
    const chd_table *table = work->table;
    drop_rows_with_missing(work);
    chd_status status = CHD_OK;
    for (int j = 0, pass = 0; !status && (j = find_needless_drop(work)) >= 0; pass++) {
        work->roles[j] = CHD_ROLE_CONSTANT;
        status = keep_rows_with_weight(work);
        drop_rows_with_missing(work);
        status = status ? status
                        : chd_poll_preparation(work->reporter, pass, table->rows * table->count);
    }
    return status;
}

chd_status chd_keep_rows(chd_preparation *work) {
    chd_status status = CHD_OK;
    if ((status = check_missing_levels_apply(work)) || (status = keep_rows_with_weight(work))) {
        return status;
    }
    leave_out_constants(work);
    if (work->settings->leaves_out_nearly_empty) {
        leave_out_nearly_empty(work);
    }
    if ((status = choose_rows(work)) || (work->weights >= 0 && (status = take_weights(work))) ||
        (status = chd_account_for_rows(work))) {
        return status;
    }
    if (work->data->rows_dropped > 0) {
        leave_out_constants(work);
    }
    return CHD_OK;
}
