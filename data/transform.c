/* Normal scores and quantile bins. Both go by rank, and a row counts as often as it weighs. */
#include "data/transform.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "base/order.h"
#include "data/checks.h"
#include "data/frequencies.h"

enum {
    STEPS_A_SEARCH = 32,
    MAX_WIDENINGS = 8,
    MAX_DEVIATIONS = 6
};

static double interpolate(const double *from, const double *to, size_t count, double value) {
    size_t above = chd_count_below(from, count, value);
    if (above == 0 || above == count) {
        return to[above ? count - 1 : 0];
    }
    double rest = (from[above] - value) / (from[above] - from[above - 1]);
    return to[above] - rest * (to[above] - to[above - 1]);
}

double chd_transformed(const chd_transform *transform, double number) {
    if (!transform->values || isnan(number)) {
        return number;
    }
    return transform->scores
               ? interpolate(transform->values, transform->scores, transform->count, number)
               : (double)chd_count_below(transform->values, transform->count, number);
}

double chd_untransformed(const chd_transform *transform, double score) {
    if (transform->thresholds) {
        return transform
            ->values[chd_count_below(transform->thresholds, transform->count - 1, score)];
    }
    return transform->scores
               ? interpolate(transform->scores, transform->values, transform->count, score)
               : score;
}

/* The slope of the normal quantile plot between the quartiles, or where ties make those equal,
 * between wider quantiles. */
static double quartile_slope(const chd_transform *transform) {
    const double *scores = transform->scores, *values = transform->values;
    size_t count = transform->count;
    double slope = 0, z = gsl_cdf_ugaussian_Pinv(0.75);
    for (int widenings = 0; widenings < MAX_WIDENINGS && !(slope > 0); widenings++) {
        double low = fmax(-z, scores[0]), high = fmin(z, scores[count - 1]);
        slope =
            (interpolate(scores, values, count, high) - interpolate(scores, values, count, low)) /
            (high - low);
        z *= 1.5;
    }
    return slope > 0 ? slope : 1;
}

/* Gives the scores the median of the values, and as their scale the slope of the normal quantile
 * plot. Like a standard deviation that slope heeds the tails, but wild values hardly move it: it is
 * fitted to the central 99%, with values drawn in to a few times the spread of the quartiles. */
static void match_units(chd_transform *transform) {
    double median = interpolate(transform->scores, transform->values, transform->count, 0);
    double rough = quartile_slope(transform), reach = MAX_DEVIATIONS * rough;
    double bound = gsl_cdf_ugaussian_Pinv(0.995), products = 0, squares = 0;
    for (size_t k = 0; k < transform->count; k++) {
        double z = transform->scores[k], weight = fabs(z) < bound ? transform->weights[k] : 0;
        products += weight * z * fmin(fmax(transform->values[k] - median, -reach), reach);
        squares += weight * z * z;
    }
    double slope = products > 0 ? products / squares : rough;
    for (size_t k = 0; k < transform->count; k++) {
        transform->scores[k] = median + slope * transform->scores[k];
    }
}

/* Van der Waerden's scores, Φ⁻¹(rank / (n + 1)), with ties at their mean rank. */
static chd_status to_normal_scores(chd_reporter *reporter, const chd_data *data, chd_column *column,
                                   chd_frequencies found) {
    chd_transform *transform = &column->transform;
    const chd_frequency *items = found.items;
    double total = found.total, below = 0;
    size_t count = found.count;
    column->values = malloc(data->rows * sizeof *column->values);
    transform->values = calloc(count + 1, sizeof *transform->values);
    transform->scores = calloc(count + 1, sizeof *transform->scores);
    transform->weights = calloc(count + 1, sizeof *transform->weights);
    if (!column->values || !transform->values || !transform->scores || !transform->weights) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = CHD_OK;
    for (size_t k = 0; k < count && !status; below += items[k++].weight) {
        status = chd_poll_preparation(reporter, k, STEPS_A_SEARCH);
        double rank = fmin(below + (items[k].weight + 1) / 2, total + 0.5);
        transform->values[k] = items[k].value;
        transform->weights[k] = items[k].weight;
        transform->scores[k] = gsl_cdf_ugaussian_Pinv(rank / (total + 1));
    }
    transform->count = count;
    if (column->is_ranked && count > 0 && !status) {
        match_units(transform);
    }
    for (size_t i = 0; i < data->rows && !status; i++) {
        column->values[i] = chd_transformed(transform, column->originals[i]);
        status = chd_poll_preparation(reporter, i, STEPS_A_SEARCH);
    }
    return status;
}

/* Each edge is the break between distinct values that is nearest to its quantile. Equal values stay
 * together, so ties can leave fewer bins than were asked for, but never one alone.
 *
 * Of two breaks that are equally near, the lower is taken. Fractional weights carry rounding that
 * depends on the order of the rows, so for them a near tie counts as one. */
static void find_edges(chd_frequencies found, int bins, chd_transform *transform) {
    const chd_frequency *items = found.items;
    size_t count = found.count;
    double total = found.total, slack = fmin(1e-10 * total, 0.25 / bins);
    double below = count > 1 ? items[0].weight : 0;
    for (size_t k = 0, bin = 1; count > 1 && bin < (size_t)bins; bin++) {
        double quantile = total * (double)bin / bins - slack;
        while (k + 2 < count && below + items[k + 1].weight / 2 < quantile) {
            below += items[++k].weight;
        }
        if (transform->count == 0 || transform->values[transform->count - 1] < items[k].value) {
            transform->values[transform->count++] = items[k].value;
        }
    }
}

static const char *label_of_bin(chd_text *text, const chd_transform *edges, size_t bin) {
    if (bin > edges->count || edges->count == 0) {
        return bin > 0 ? CHD_MISSING_LABEL : "(present)";
    }
    if (bin == 0 || bin == edges->count) {
        return chd_text_add(
            text, "%s%s", bin ? ">" : "<=", chd_numeral_of(edges->values[bin ? bin - 1 : 0]).text);
    }
    return chd_text_add(text, "(%s,%s]", chd_numeral_of(edges->values[bin - 1]).text,
                        chd_numeral_of(edges->values[bin]).text);
}

static chd_status to_bins(const chd_data *data, chd_column *column, chd_frequencies found) {
    int bins = data->bins;
    bool keeps_missing = data->missing_cells > 0;
    chd_transform *edges = &column->transform;
    edges->values = calloc((size_t)bins, sizeof *edges->values);
    column->codes = malloc(data->rows * sizeof *column->codes);
    column->labels = calloc((size_t)bins + 1, sizeof *column->labels);
    if (!edges->values || !column->codes || !column->labels) {
        return CHD_ERROR_MEMORY;
    }
    find_edges(found, bins, edges);
    bool has_missing = false;
    size_t missing = keeps_missing ? CHD_MISSING_CODE : edges->count + 1;
    for (size_t i = 0; i < data->rows; i++) {
        double value = column->originals[i];
        has_missing = has_missing || (isnan(value) && !keeps_missing);
        column->codes[i] =
            (uint16_t)(isnan(value) ? missing
                                    : chd_count_below(edges->values, edges->count, value));
    }
    for (size_t bin = 0; bin <= edges->count + has_missing; bin++) {
        if (!(column->labels[column->levels++] =
                  strdup(label_of_bin(CHD_SHORT_TEXT, edges, bin)))) {
            return CHD_ERROR_MEMORY;
        }
    }
    return CHD_OK;
}

/* Makes all the rest of a column that has only its name and its originals. */
static chd_status fit_transform(chd_reporter *reporter, const chd_data *data, chd_column *column) {
    chd_frequencies found = {.items = malloc(data->rows * sizeof *found.items)};
    chd_status status = found.items ? chd_count_values(reporter, data, column->originals, &found)
                                    : CHD_ERROR_MEMORY;
    if (!status) {
        status = data->bins ? to_bins(data, column, found)
                            : to_normal_scores(reporter, data, column, found);
    }
    free(found.items);
    return status;
}

chd_status chd_refit_transforms(const chd_data *view, chd_column **columns) {
    *columns = calloc((size_t)view->count, sizeof **columns);
    chd_status status = *columns ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < view->count; v++) {
        const chd_column *old = &view->columns[v];
        if (old->originals) {
            (*columns)[v] = (chd_column){
                .name = old->name, .originals = old->originals, .is_ranked = old->is_ranked};
            status = fit_transform(&(chd_reporter){0}, view, &(*columns)[v]);
        } else {
            (*columns)[v] = *old;
        }
    }
    return status;
}

void chd_refitted_columns_free(chd_column *columns, int count) {
    for (int v = 0; columns && v < count; v++) {
        if (columns[v].originals) {
            columns[v].name = NULL;
            columns[v].originals = NULL;
            chd_column_clear(&columns[v]);
        }
    }
    free(columns);
}

/* A normal score comes with a distinct value, its score and its weight, at most. */
static double bytes_of_transforms(const chd_data *data, const bool *is_chosen) {
    double bytes = sizeof(chd_frequency);
    for (int v = 0; v < data->count; v++) {
        bytes += !data->columns[v].values || (is_chosen && !is_chosen[v]) ? 0
                 : data->bins                                             ? sizeof(uint16_t)
                                                                          : 4 * sizeof(double);
    }
    return bytes * (double)data->rows;
}

static chd_status transform_column(chd_reporter *reporter, chd_data *data, chd_column *column) {
    column->originals = column->values;
    column->values = NULL;
    chd_status status = fit_transform(reporter, data, column);
    return status ? status
                  : chd_poll_preparation(reporter, column - data->columns,
                                         STEPS_A_SEARCH * data->rows);
}

chd_status chd_rank_columns(chd_preparation *work, const bool *is_ranked) {
    chd_data *data = work->data;
    chd_status status = chd_reserve_memory(
        work, bytes_of_transforms(data, is_ranked), "the ranks of its skewed columns",
        CHD_SPELL(work->reporter, "use --type gaussian to take them as they are"));
    for (int v = 0; v < data->count && !status; v++) {
        if (is_ranked[v]) {
            data->columns[v].is_ranked = true;
            status = transform_column(work->reporter, data, &data->columns[v]);
        }
    }
    return status;
}

chd_status chd_transform_columns(chd_preparation *work) {
    chd_reporter *reporter = work->reporter;
    chd_data *data = work->data;
    int bins = work->settings->bins;
    data->bins = bins;
    chd_status status =
        chd_reserve_memory(work, bytes_of_transforms(data, NULL),
                           bins ? "its bins" : "its normal scores", "take fewer rows or columns");
    chd_text *changed = CHD_SHORT_TEXT, *tied = CHD_SHORT_TEXT;
    for (chd_column *column = data->columns; column < data->columns + data->count; column++) {
        if (status || !column->values || chd_is_ordinal(column)) {
            continue;
        }
        status = transform_column(reporter, data, column);
        chd_text_add_quoted_item(changed, column->name);
        if (column->transform.count + 1 < (size_t)bins) {
            chd_text_add_quoted_item(tied, column->name);
        }
    }
    if (status) {
        return status;
    }
    if (changed->items == 0) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "--%s applies to continuous columns, and %s has none as it is typed",
                        bins ? "bins" : "normal-scores", data->source);
    }
    if (!bins) {
        chd_note(reporter, "Replaced %s by normal scores.", chd_text_end_items(changed));
    } else {
        chd_note(reporter, "Cut %s into %d levels at the quantiles.%s", chd_text_end_items(changed),
                 bins,
                 tied->items ? CHD_FORMAT(" Ties leave fewer in %s.", chd_text_end_items(tied))
                             : "");
    }
    return bins ? CHD_OK : chd_leave_out_copies(work);
}
