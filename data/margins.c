/* Margins that are far from normal. Skew and wild values let a few rows decide a correlation, so
 * such columns are modelled by the normal scores of their ranks. */
#include <stdlib.h>

#include "base/shell_word.h"
#include "data/checks.h"
#include "data/strata.h"
#include "data/transform.h"

enum {
    MIN_ROWS = 10,
    MAX_FACTORS = 16,     /* that are tried as the cause of a margin's shape */
    MIN_VARYING_ROWS = 5, /* with fewer, one coincidence makes an edge */
    MIN_POOLED = 4,
    CELLS_NAMED = 3,
    WILD_DEVIATIONS = 5 /* which one normal value in a million passes */
};

/* From trials. A sample must pass both a size that matters and so many standard errors; those of
 * the kurtosis are many because its own distribution has a long tail. */
static const double min_skewness = 0.5, skewness_errors = 4.5;
static const double min_kurtosis = 1, kurtosis_errors = 7;
static const double flat_kurtosis = -1.4; /* a uniform distribution has −1.2 */
static const double wandering_autocorrelation = 0.9;

static bool is_plainly_not_normal(const chd_shape *shape) {
    double n = (double)shape->count;
    double skewness_variance = 6 * (n - 2) / ((n + 1) * (n + 3));
    double kurtosis_variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) * (n + 1) * (n + 3) * (n + 5));
    return shape->count >= MIN_ROWS &&
           (fabs(shape->skewness) > fmax(min_skewness, skewness_errors * sqrt(skewness_variance)) ||
            shape->kurtosis > fmax(min_kurtosis, kurtosis_errors * sqrt(kurtosis_variance)) ||
            shape->kurtosis < flat_kurtosis - 2 / sqrt(n));
}

/* A mixture of normal groups is not normal, yet is just what the model of mixed data expects. */
static bool is_normal_within_groups(const chd_data *data, int v, chd_strata *groups,
                                    double *residuals) {
    for (int u = 0, factors = 0; u < data->count && factors < MAX_FACTORS; u++) {
        const chd_column *factor = &data->columns[u];
        if (!factor->codes || 2 * (size_t)factor->levels > data->rows ||
            !chd_group_by(groups, factor)) {
            continue;
        }
        if (factors++ == 0) {
            memcpy(residuals, data->columns[v].values, data->rows * sizeof *residuals);
        }
        chd_centre_within_groups(groups, residuals);
        chd_shape shape = chd_shape_of(residuals, data->rows);
        if (shape.count >= MIN_ROWS && !is_plainly_not_normal(&shape)) {
            return true;
        }
    }
    return false;
}

/* The levels of a wandering series have no margin to speak of, and ranks would bend its lags. */
static bool may_rank(const chd_preparation *work, int v) {
    const chd_shape *shape = &work->profiles[v].shape;
    return work->profiles[v].is_checked && work->data->columns[v].values &&
           !chd_is_ordinal(&work->data->columns[v]) && shape->count >= MIN_ROWS &&
           !(shape->is_whole && shape->max - shape->min <= 1) &&
           !(work->settings->has_lags && shape->autocorrelation > wandering_autocorrelation);
}

/* Where half of the columns are plainly not normal, the rest are taken to be of their kind.
 * Covariates stay as they are, so that their slopes keep their meaning. */
static chd_status choose_ranked(const chd_preparation *work, bool *is_ranked, int *count) {
    const chd_data *data = work->data;
    chd_strata groups;
    chd_status status = chd_strata_init(&groups, data->rows, UINT16_MAX);
    double *residuals = malloc(data->rows * sizeof *residuals);
    status = residuals ? status : CHD_ERROR_MEMORY;
    int candidates = 0;
    bool has_factor = false;
    for (int v = 0; v < data->count; v++) {
        has_factor = has_factor || data->columns[v].codes;
    }
    for (int v = 0; v < data->count && !status; v++) {
        if (may_rank(work, v) && !work->profiles[v].is_covariate) {
            candidates++;
            *count += is_ranked[v] =
                is_plainly_not_normal(&work->profiles[v].shape) &&
                !(has_factor && is_normal_within_groups(data, v, &groups, residuals));
            status = chd_poll_preparation(work->reporter, v, 8 * MAX_FACTORS * data->rows);
        }
    }
    for (int v = 0; v < data->count && *count >= MIN_POOLED && 2 * *count >= candidates; v++) {
        is_ranked[v] = may_rank(work, v) && !work->profiles[v].is_covariate;
    }
    chd_strata_clear(&groups);
    free(residuals);
    return status;
}

typedef struct wild_cell {
    int variable;
    double value, deviations; /* robust standard deviations from the median */
} wild_cell;

static wild_cell wildest_of(const chd_data *data, int v) {
    const chd_transform *margin = &data->columns[v].transform;
    chd_shape scores = chd_shape_of(data->columns[v].values, data->rows);
    double low = margin->values[0], high = margin->values[margin->count - 1];
    double value = high - scores.mean > scores.mean - low ? high : low;
    return (wild_cell){v, value, fabs(value - scores.mean) / scores.sd};
}

static void note_ranks(const chd_preparation *work) {
    const chd_data *data = work->data;
    chd_text *names = CHD_SHORT_TEXT, *cells = CHD_SHORT_TEXT;
    wild_cell worst[CELLS_NAMED + 1] = {0};
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].is_ranked) {
            chd_text_add_quoted_item(names, data->columns[v].name);
            wild_cell cell = wildest_of(data, v);
            int k = CELLS_NAMED;
            for (; k > 0 && worst[k - 1].deviations < cell.deviations; k--) {
                worst[k] = worst[k - 1];
            }
            worst[k] = cell;
        }
    }
    for (int k = 0; k < CELLS_NAMED && worst[k].deviations > WILD_DEVIATIONS; k++) {
        const chd_column *column = &data->columns[worst[k].variable];
        size_t row = 0;
        while (column->originals[row] != worst[k].value) {
            row++;
        }
        chd_text_add_item(cells,
                          CHD_FORMAT("%.6g in %s at %s", worst[k].value, CHD_QUOTE(column->name),
                                     chd_name_row(CHD_SHORT_TEXT, work, row)));
    }
    chd_note(work->reporter,
             "Used the normal scores of %s, whose values are far from normal.%s To take columns as "
             "they are, use --type gaussian.",
             chd_text_end_items(names),
             cells->items ? CHD_FORMAT(" The most extreme: %s.", chd_text_end_items(cells)) : "");
}

chd_status chd_normalise_margins(chd_preparation *work) {
    bool *is_ranked = calloc((size_t)work->data->count + 1, sizeof *is_ranked);
    int count = 0;
    chd_status status = is_ranked ? choose_ranked(work, is_ranked, &count) : CHD_ERROR_MEMORY;
    status = status || count == 0 ? status : chd_rank_columns(work, is_ranked);
    free(is_ranked);
    if (status || count == 0) {
        return status;
    }
    note_ranks(work);
    /* A column and its logarithm have the same ranks. */
    status = chd_leave_out_copies(work);
    return status ? status : chd_weigh_rows(work);
}

/* The weight of the rows that lack the column's commonest value, if that has most of them. By Boyer
 * and Moore's vote. */
static double weight_off_mode(const chd_data *data, const double *values, double *total) {
    double mode = NAN, lead = 0, others = 0;
    for (size_t i = 0; i < data->rows; i++) {
        mode = lead == 0 ? values[i] : mode;
        lead += isnan(values[i]) ? 0 : values[i] == mode ? 1 : -1;
    }
    for (size_t i = 0; i < data->rows; i++) {
        double weight = isnan(values[i])                    ? 0
                        : data->layout == CHD_LAYOUT_COUNTS ? data->weights[i]
                                                            : 1;
        *total += weight;
        others += values[i] == mode ? 0 : weight;
    }
    return others;
}

chd_status chd_leave_out_nearly_constant(chd_preparation *work) {
    const chd_data *data = work->data;
    chd_text *names = CHD_SHORT_TEXT;
    chd_status status = CHD_OK;
    for (int v = 0; v < data->count && !status; v++) {
        chd_column_profile *profile = &work->profiles[v];
        /* Values that are four fifths alike have at least this kurtosis. */
        if (!chd_is_measurement(work, v) || work->settings->response ||
            profile->shape.kurtosis < 0.2) {
            continue;
        }
        double total = 0, others = weight_off_mode(data, data->columns[v].values, &total);
        if (others < MIN_VARYING_ROWS && 5 * others <= total && total >= 2 * MIN_ROWS &&
            names->items + 1 < (size_t)data->count) {
            profile->verdict = CHD_ROLE_NEARLY_CONSTANT;
            chd_text_add_quoted_item(names, data->columns[v].name);
        }
        status = chd_poll_preparation(work->reporter, v, 2 * data->rows);
    }
    if (!status && names->items > 0) {
        chd_note(
            work->reporter,
            "Left out %s: fewer than %d rows differ from the rest, so any edge would rest on a "
            "row or two. To keep one, use --type COLUMN=gaussian.",
            chd_text_end_items(names), MIN_VARYING_ROWS);
        chd_leave_out_variables(work);
    }
    return status;
}

/* The row that alone holds over half of the column's sum of squares, or SIZE_MAX. */
static size_t dominant_row(const chd_preparation *work, int v) {
    const chd_shape *shape = &work->profiles[v].shape;
    double limit = shape->sd * sqrt((double)shape->count / 2);
    bool has_one = chd_is_measurement(work, v) && shape->count >= 2 * (size_t)MIN_ROWS &&
                   fmax(shape->max - shape->mean, shape->mean - shape->min) > limit;
    for (size_t i = 0; i < work->data->rows && has_one; i++) {
        if (fabs(work->data->columns[v].values[i] - shape->mean) > limit) {
            return i;
        }
    }
    return SIZE_MAX;
}

chd_status chd_check_for_wild_response(const chd_preparation *work) {
    for (int v = 0; v < work->data->count; v++) {
        size_t row = work->profiles[v].is_response ? dominant_row(work, v) : SIZE_MAX;
        if (row != SIZE_MAX) {
            return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                            "%s: %s holds over half of the response's variance, so this row would "
                            "choose the predictors. Correct it, or regress the ranks with "
                            "--normal-scores; to take it as it is, give --type %s",
                            CHD_CELL_PLACE(work->table, work->profiles[v].source,
                                           chd_source_row(work->data, row)),
                            chd_numeral_of(work->data->columns[v].values[row]).text,
                            CHD_SHELL_WORD("%s=gaussian", work->data->columns[v].name));
        }
    }
    return CHD_OK;
}
