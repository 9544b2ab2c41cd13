/* Normal scores and quantile bins. Both go by rank, and a row counts as often as it weighs. */
#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "engine/options.h"
#include "engine/read/prepare.h"

typedef struct tally {
    double value, weight;
} tally;

static int compare_tallies(const void *left, const void *right) {
    const tally *a = left, *b = right;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

/* The distinct values in rising order. Returns how many there are, and their total weight. */
static size_t tally_values(const chd_data *data, const double *values, tally *tallies,
                           double *total) {
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < data->rows; i++) {
        tallies[count] = (tally){values[i], data->weights ? data->weights[i] : 1};
        count += !isnan(values[i]);
    }
    qsort(tallies, count, sizeof *tallies, compare_tallies);
    *total = 0;
    for (size_t i = 0; i < count; i++) {
        *total += tallies[i].weight;
        if (distinct > 0 && tallies[distinct - 1].value == tallies[i].value) {
            tallies[distinct - 1].weight += tallies[i].weight;
        } else {
            tallies[distinct++] = tallies[i];
        }
    }
    return distinct;
}

size_t chd_count_below(const double *numbers, size_t count, double value) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (numbers[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Van der Waerden's scores, Φ⁻¹(rank / (n + 1)), with ties at their mean rank. */
static chd_status to_normal_scores(const chd_data *data, chd_column *column, tally *tallies) {
    chd_transform *transform = &column->transform;
    double total = 0, below = 0;
    size_t count = tally_values(data, column->values, tallies, &total);
    transform->values = calloc(count + 1, sizeof *transform->values);
    transform->scores = calloc(count + 1, sizeof *transform->scores);
    if (!transform->values || !transform->scores) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t k = 0; k < count; below += tallies[k++].weight) {
        double rank = fmin(below + (tallies[k].weight + 1) / 2, total + 0.5);
        transform->values[k] = tallies[k].value;
        transform->scores[k] = gsl_cdf_ugaussian_Pinv(rank / (total + 1));
    }
    transform->count = count;
    for (size_t i = 0; i < data->rows; i++) {
        double value = column->values[i];
        column->values[i] =
            isnan(value)
                ? NAN
                : transform->scores[chd_count_below(transform->values, transform->count, value)];
    }
    return CHD_OK;
}

/* Each edge is the break between distinct values that is nearest to its quantile. Equal values stay
 * together, so ties can leave fewer bins than were asked for, but never one alone. */
static void find_edges(const tally *tallies, size_t count, double total, int bins,
                       chd_transform *transform) {
    double below = count > 1 ? tallies[0].weight : 0;
    for (size_t k = 0, bin = 1; count > 1 && bin < (size_t)bins; bin++) {
        double quantile = total * (double)bin / bins;
        while (k + 2 < count && below + tallies[k + 1].weight / 2 < quantile) {
            below += tallies[++k].weight;
        }
        if (transform->count == 0 || transform->values[transform->count - 1] < tallies[k].value) {
            transform->values[transform->count++] = tallies[k].value;
        }
    }
}

static chd_snippet label_of_bin(const chd_transform *edges, size_t bin) {
    if (bin > edges->count || edges->count == 0) {
        return chd_snippet_of("%s", bin > 0 ? CHD_GAP_LABEL : "(present)");
    }
    if (bin == 0 || bin == edges->count) {
        return chd_snippet_of(
            "%s%s", bin ? ">" : "<=", chd_numeral_of(edges->values[bin ? bin - 1 : 0]).text);
    }
    return chd_snippet_of("(%s,%s]", chd_numeral_of(edges->values[bin - 1]).text,
                          chd_numeral_of(edges->values[bin]).text);
}

static chd_status to_bins(const chd_data *data, chd_column *column, tally *tallies, int bins,
                          bool keeps_gaps) {
    chd_transform *edges = &column->transform;
    edges->values = calloc((size_t)bins, sizeof *edges->values);
    column->codes = malloc(data->rows * sizeof *column->codes);
    column->labels = calloc((size_t)bins + 1, sizeof *column->labels);
    if (!edges->values || !column->codes || !column->labels) {
        return CHD_ERROR_MEMORY;
    }
    double total = 0;
    size_t count = tally_values(data, column->values, tallies, &total);
    find_edges(tallies, count, total, bins, edges);
    bool has_gap = false;
    size_t gap = keeps_gaps ? CHD_GAP_CODE : edges->count + 1;
    for (size_t i = 0; i < data->rows; i++) {
        double value = column->values[i];
        has_gap = has_gap || (isnan(value) && !keeps_gaps);
        column->codes[i] =
            (uint16_t)(isnan(value) ? gap : chd_count_below(edges->values, edges->count, value));
    }
    free(column->values);
    column->values = NULL;
    for (size_t bin = 0; bin <= edges->count + has_gap; bin++) {
        if (!(column->labels[column->levels++] = strdup(label_of_bin(edges, bin).text))) {
            return CHD_ERROR_MEMORY;
        }
    }
    return CHD_OK;
}

chd_status chd_transform_columns(chd_context *context, chd_data *data) {
    int bins = chd_option_given(context, "bins") ? (int)chd_option_number(context, "bins") : 0;
    if (!bins && !chd_option_given(context, "normal-scores")) {
        return CHD_OK;
    }
    tally *tallies = malloc(data->rows * sizeof *tallies);
    chd_status status = tallies ? CHD_OK : CHD_ERROR_MEMORY;
    chd_listing changed = {0}, tied = {0};
    for (chd_column *column = data->columns; column < data->columns + data->count; column++) {
        if (status || !column->values) {
            continue;
        }
        status = bins
                     ? to_bins(data, column, tallies, bins, chd_option_is(context, "missing", "em"))
                     : to_normal_scores(data, column, tallies);
        chd_list_name(&changed, column->name);
        if (column->transform.count + 1 < (size_t)bins) {
            chd_list_name(&tied, column->name);
        }
    }
    free(tallies);
    if (status) {
        return status;
    }
    if (changed.count == 0) {
        return CHD_FAIL(context, CHD_ERROR_OPTION,
                        "--%s applies to continuous columns, and %s has none as it is typed",
                        bins ? "bins" : "normal-scores", data->source);
    }
    if (!bins) {
        chd_note(context, "Replaced %s by normal scores.", chd_listed(&changed).text);
    } else {
        chd_note(
            context, "Cut %s into %d levels at the quantiles.%s", chd_listed(&changed).text, bins,
            tied.count ? chd_snippet_of(" Ties leave fewer in %s.", chd_listed(&tied).text).text
                       : "");
    }
    return CHD_OK;
}
