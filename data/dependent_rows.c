/* Rows that are not independent: many for each person, or a series in time. Either way a chance
 * likeness of two columns repeats from row to row, and passes for an edge. */
#include <stdlib.h>

#include "base/moments.h"
#include "base/order.h"
#include "base/shell_word.h"
#include "data/checks.h"
#include "data/strata.h"

/* The limits come from trials on public tables, and trade missed cases against false alarms. */
enum {
    MIN_UNITS = 13, /* fewer groups are a factor, such as the months, and serve as a variable */
    MANY_UNITS = 50,
    MAX_UNITS = 1 << 20,
    MAX_CLASS_ROWS = 30,   /* a label with more rows than this is a class, unless there are many */
    COLUMNS_COMPARED = 24, /* with each column that may hold units */
    MAX_FACTORS = 8,       /* whose effects are taken out of a series */
    MIN_SERIES_ROWS = 25,
    LONG_LAG = 4
};

static const double min_intraclass = 0.2, min_z = 2.25;
static const double min_autocorrelation = 0.5, autocorrelation_errors = 4,
                    smooth_autocorrelation = 0.9;
static const double min_variogram_ratio = 1.875; /* an AR(1) with coefficient 0.5 has this */

static bool is_assumed_independent(const chd_preparation *work) {
    return work->settings->assumes_independent_rows || work->settings->has_lags ||
           work->settings->paired || work->data->layout == CHD_LAYOUT_COUNTS;
}

/* ---- Many rows for each unit ---- */

/* A study's units come in runs, or have equally many rows, or are very many. Outside runs, numbers
 * are units only if they fill their range, as those that were handed out do. */
static bool is_laid_out_as_units(chd_strata *groups, const chd_column *column,
                                 const chd_shape *shape) {
    double count = groups->count, rows = (double)groups->rows, runs = 0, largest = 0, full = 0;
    if (count < MIN_UNITS || rows < 1.5 * count) {
        return false;
    }
    memset(groups->sizes, 0, (size_t)groups->count * sizeof *groups->sizes);
    for (size_t i = 0; i < groups->rows; i++) {
        int g = groups->group_of[i];
        runs += g >= 0 && (i == 0 || g != groups->group_of[i - 1]);
        largest = g < 0 ? largest : fmax(largest, ++groups->sizes[g]);
    }
    for (int g = 0; g < groups->count; g++) {
        full += groups->sizes[g] == largest;
    }
    bool is_class = column->codes && count <= MANY_UNITS && rows > MAX_CLASS_ROWS * count;
    bool is_dense =
        column->codes || (shape->max - shape->min < 1.5 * count && shape->kurtosis < -0.8);
    bool is_balanced = 2 * full >= count && largest > 2;
    return !is_class &&
           (runs <= 1.1 * count ? is_dense || rows >= 3 * count
                                : is_balanced || (is_dense && count > MANY_UNITS / 2.0));
}

/* Whether the groups' means of the values differ by far more than chance. The variance between
 * groups is taken from neighbours in the order of the keys, so that a smooth effect of a number,
 * such as age, does not count. */
static bool has_unit_effect(chd_strata *groups, const chd_keyed *order, const double *values) {
    double within = chd_group_means(groups, values), rows = 0, filled = 0, between = 0, sizes = 0;
    for (int k = 0, last = -1; k < groups->count; k++) {
        int g = (int)order[k].index;
        if (groups->sizes[g] == 0) {
            continue;
        }
        if (last >= 0) {
            double size = 2 / (1 / groups->sizes[g] + 1 / groups->sizes[last]);
            between += size * pow(groups->means[g] - groups->means[last], 2) / 2;
            sizes += size;
        }
        rows += groups->sizes[g];
        filled++;
        last = g;
    }
    double ratio = (between / (filled - 1)) / (within / (rows - filled)),
           size = sizes / (filled - 1);
    double z = log(ratio) / sqrt(3 / (filled - 1) + 2 / (rows - filled));
    return ratio > 1 + size * min_intraclass / (1 - min_intraclass) && z > min_z;
}

/* Whether at least two of the other columns, and half of them, differ from unit to unit. */
static bool separates_rows(const chd_preparation *work, int v, chd_strata *groups,
                           chd_keyed *order) {
    for (int g = 0; g < groups->count; g++) {
        order[g] = (chd_keyed){groups->keys[g], (size_t)g};
    }
    chd_sort_keyed(order, (size_t)groups->count);
    int compared = 0, affected = 0;
    for (int u = 0; u < work->data->count && compared < COLUMNS_COMPARED; u++) {
        if (u != v && chd_is_measurement(work, u)) {
            compared++;
            affected += has_unit_effect(groups, order, work->data->columns[u].values);
        }
    }
    return 2 * affected >= compared && affected >= (work->data->columns[v].codes ? 1 : 2);
}

static bool adjusts_for_units(const chd_preparation *work) {
    bool adjusts = false;
    for (int v = 0; v < work->data->count; v++) {
        adjusts |= work->profiles[v].is_covariate && work->data->columns[v].levels >= MIN_UNITS;
    }
    return adjusts;
}

/* What is fixed for each unit, such as its age, groups the rows too, but into fewer groups. */
chd_status chd_check_for_units(const chd_preparation *work) {
    const chd_data *data = work->data;
    if (is_assumed_independent(work) || adjusts_for_units(work)) {
        return CHD_OK;
    }
    chd_strata groups;
    chd_status status = chd_strata_init(&groups, data->rows, MAX_UNITS);
    chd_keyed *order = calloc((size_t)groups.max_count + 1, sizeof *order);
    status = order ? status : CHD_ERROR_MEMORY;
    int found = -1, units = 0;
    for (int v = 0; v < data->count && !status; v++) {
        const chd_column_profile *profile = &work->profiles[v];
        const chd_column *column = &data->columns[v];
        /* Spares the hashing of most measurements, which have tails and come in no runs. */
        bool may_be_units = column->codes
                                ? column->levels >= MIN_UNITS
                                : profile->shape.is_whole &&
                                      profile->shape.max - profile->shape.min >= MIN_UNITS - 1 &&
                                      (profile->shape.kurtosis < -0.8 ||
                                       profile->shape.autocorrelation > min_autocorrelation);
        if (may_be_units && profile->is_checked && !profile->is_response &&
            chd_group_by(&groups, column) && groups.count > units &&
            is_laid_out_as_units(&groups, column, &profile->shape) &&
            separates_rows(work, v, &groups, order)) {
            found = v;
            units = groups.count;
        }
        status = chd_poll_preparation(work->reporter, v, COLUMNS_COMPARED * data->rows);
    }
    chd_strata_clear(&groups);
    free(order);
    if (status || found < 0) {
        return status;
    }
    const char *name = data->columns[found].name;
    return CHD_FAIL(
        work->reporter, CHD_ERROR_DATA,
        "%s: column %s divides the %zu rows into %d groups whose rows are alike, as when each "
        "person has several, so the rows are not independent. For the graph within groups, give "
        "--covariates %s and --type %s; to take the rows as they are, give --assume independent",
        data->source, CHD_QUOTE(name), data->rows, units, CHD_SHELL_WORD("%s", name),
        CHD_SHELL_WORD("%s=discrete", name));
}

/* ---- A series ---- */

/* Half the mean squared difference between values `lag` rows apart. */
static double variogram(const double *values, size_t rows, size_t lag) {
    double sum = 0, count = 0;
    for (size_t i = lag; i < rows; i++) {
        double difference = values[i] - values[i - lag];
        sum += isnan(difference) ? 0 : difference * difference;
        count += !isnan(difference);
    }
    return sum / count / 2;
}

/* A design or a calendar mostly repeats its last step, which a measured series does not. */
static bool is_patterned(const double *values, size_t rows) {
    size_t repeats = 0;
    for (size_t i = 2; i < rows; i++) {
        double step = values[i] - values[i - 1];
        repeats += step == 0 || fabs(step - (values[i - 1] - values[i - 2])) < 1e-9 * fabs(step);
    }
    return 2 * repeats >= rows;
}

/* Neighbouring rows are also alike in a table that is sorted, or stacked from batches. But there
 * a row is no more like the next than like the fourth, and in a series it is. */
static bool is_serial(const double *values, size_t rows) {
    chd_shape shape = chd_shape_of(values, rows);
    double near = variogram(values, rows, 1), autocorrelation = 1 - near / shape.sd / shape.sd;
    return autocorrelation >
               fmax(min_autocorrelation, autocorrelation_errors / sqrt((double)shape.count)) &&
           (autocorrelation > smooth_autocorrelation ||
            variogram(values, rows, LONG_LAG) > min_variogram_ratio * near);
}

/* The discrete columns are in the model, so only what they leave can mislead it. */
static void remove_factors(const chd_data *data, chd_strata *groups, double *values) {
    for (int u = 0, factors = 0; u < data->count && factors < MAX_FACTORS; u++) {
        if (data->columns[u].codes && 2 * (size_t)data->columns[u].levels <= data->rows &&
            chd_group_by(groups, &data->columns[u])) {
            chd_centre_within_groups(groups, values);
            factors++;
        }
    }
}

/* Leaves the residuals of a regression on `key`. */
static void remove_key(const double *key, double *values, size_t rows) {
    chd_pair_moments sums = {0};
    for (size_t i = 0; i < rows; i++) {
        if (!isnan(key[i] + values[i])) {
            chd_add_observed_pair(&sums, key[i], values[i]);
        }
    }
    for (size_t i = 0; i < rows; i++) {
        values[i] -= sums.xy / sums.xx * (key[i] - sums.mean_x);
    }
}

static bool may_be_serial(const chd_preparation *work, int v) {
    return chd_is_measurement(work, v) &&
           work->profiles[v].shape.autocorrelation > min_autocorrelation &&
           !is_patterned(work->data->columns[v].values, work->data->rows);
}

/* The smoothest column may be the key by which the table is sorted. Returns it, or −1. */
static int find_smoothest(const chd_preparation *work, size_t *measurements) {
    int key = -1;
    for (int v = 0; v < work->data->count; v++) {
        *measurements += chd_is_measurement(work, v);
        if ((key < 0 ||
             work->profiles[v].shape.autocorrelation > work->profiles[key].shape.autocorrelation) &&
            may_be_serial(work, v)) {
            key = v;
        }
    }
    return key;
}

/* Lists the columns that are serial beyond what they owe to the key. `room` is for two columns. */
static chd_status list_series(const chd_preparation *work, int key, chd_strata *groups,
                              double *room, chd_text *names, size_t *smooth) {
    const chd_data *data = work->data;
    size_t rows = data->rows;
    double *keys = memcpy(room + rows, data->columns[key].values, rows * sizeof *room);
    remove_factors(data, groups, keys);
    chd_status status = CHD_OK;
    for (int v = 0; v < data->count && !status; v++) {
        if (!may_be_serial(work, v)) {
            continue;
        }
        memcpy(room, data->columns[v].values, rows * sizeof *room);
        remove_factors(data, groups, room);
        if (v != key) {
            remove_key(keys, room, rows);
        }
        if (is_serial(room, rows)) {
            chd_text_add_quoted_item(names, data->columns[v].name);
            *smooth += chd_shape_of(room, rows).autocorrelation > smooth_autocorrelation;
        }
        status = chd_poll_preparation(work->reporter, v, 8 * MAX_FACTORS * rows);
    }
    return status;
}

chd_status chd_check_for_series(const chd_preparation *work) {
    const chd_data *data = work->data;
    size_t measurements = 0, smooth = 0;
    int key = is_assumed_independent(work) || data->rows < MIN_SERIES_ROWS
                  ? -1
                  : find_smoothest(work, &measurements);
    if (key < 0) {
        return CHD_OK;
    }
    chd_strata groups;
    chd_status status = chd_strata_init(&groups, data->rows, UINT16_MAX);
    double *room = malloc(2 * data->rows * sizeof *room);
    chd_text *names = CHD_SHORT_TEXT;
    status =
        status || !room ? CHD_ERROR_MEMORY : list_series(work, key, &groups, room, names, &smooth);
    chd_strata_clear(&groups);
    free(room);
    if (status || ((names->items < 2 || 2 * names->items <= measurements) && smooth < 3)) {
        return status;
    }
    return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                    "%s: the rows look like a time series, since each follows the one before in %s "
                    "(autocorrelation up to %.2f), and unrelated series would be joined. For the "
                    "graph of their changes, give --lags auto or --lags 1; if the rows are only "
                    "sorted, give --assume independent",
                    data->source, chd_text_end_items(names),
                    work->profiles[key].shape.autocorrelation);
}
