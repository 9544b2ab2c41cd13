/* Normal scores and quantile bins. Both go by rank, and a row counts as often as it weighs. */
#include "data/transform.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "data/prepare.h"
#include "engine/options.h"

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
        tallies[count] = (tally){values[i], chd_weight_of(data, i)};
        count += !isnan(values[i]) && chd_weight_of(data, i) > 0;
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
    return transform->scores
               ? interpolate(transform->scores, transform->values, transform->count, score)
               : score;
}

/* Van der Waerden's scores, Φ⁻¹(rank / (n + 1)), with ties at their mean rank. */
static chd_status to_normal_scores(const chd_data *data, chd_column *column, tally *tallies) {
    chd_transform *transform = &column->transform;
    double total = 0, below = 0;
    size_t count = tally_values(data, column->originals, tallies, &total);
    column->values = malloc(data->rows * sizeof *column->values);
    transform->values = calloc(count + 1, sizeof *transform->values);
    transform->scores = calloc(count + 1, sizeof *transform->scores);
    if (!column->values || !transform->values || !transform->scores) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t k = 0; k < count; below += tallies[k++].weight) {
        double rank = fmin(below + (tallies[k].weight + 1) / 2, total + 0.5);
        transform->values[k] = tallies[k].value;
        transform->scores[k] = gsl_cdf_ugaussian_Pinv(rank / (total + 1));
    }
    transform->count = count;
    for (size_t i = 0; i < data->rows; i++) {
        column->values[i] = chd_transformed(transform, column->originals[i]);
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
        return chd_snippet_of("%s", bin > 0 ? CHD_MISSING_LABEL : "(present)");
    }
    if (bin == 0 || bin == edges->count) {
        return chd_snippet_of(
            "%s%s", bin ? ">" : "<=", chd_numeral_of(edges->values[bin ? bin - 1 : 0]).text);
    }
    return chd_snippet_of("(%s,%s]", chd_numeral_of(edges->values[bin - 1]).text,
                          chd_numeral_of(edges->values[bin]).text);
}

static chd_status to_bins(const chd_data *data, chd_column *column, tally *tallies) {
    int bins = data->bins;
    bool keeps_missing = data->missing_cells > 0;
    chd_transform *edges = &column->transform;
    edges->values = calloc((size_t)bins, sizeof *edges->values);
    column->codes = malloc(data->rows * sizeof *column->codes);
    column->labels = calloc((size_t)bins + 1, sizeof *column->labels);
    if (!edges->values || !column->codes || !column->labels) {
        return CHD_ERROR_MEMORY;
    }
    double total = 0;
    size_t count = tally_values(data, column->originals, tallies, &total);
    find_edges(tallies, count, total, bins, edges);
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
        if (!(column->labels[column->levels++] = strdup(label_of_bin(edges, bin).text))) {
            return CHD_ERROR_MEMORY;
        }
    }
    return CHD_OK;
}

/* Makes all the rest of a column that has only its name and its originals. */
static chd_status fit_transform(const chd_data *data, chd_column *column) {
    tally *tallies = malloc(data->rows * sizeof *tallies);
    chd_status status = !tallies     ? CHD_ERROR_MEMORY
                        : data->bins ? to_bins(data, column, tallies)
                                     : to_normal_scores(data, column, tallies);
    free(tallies);
    return status;
}

chd_status chd_refit_transforms(const chd_data *view, chd_column **columns) {
    *columns = calloc((size_t)view->count, sizeof **columns);
    chd_status status = *columns ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < view->count; v++) {
        const chd_column *old = &view->columns[v];
        if (old->originals) {
            (*columns)[v] = (chd_column){.name = old->name, .originals = old->originals};
            status = fit_transform(view, &(*columns)[v]);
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

chd_status chd_transform_columns(chd_context *context, chd_data *data) {
    int bins = (int)chd_option_or(context, "bins", 0);
    if (!bins && !chd_option_given(context, "normal-scores")) {
        return CHD_OK;
    }
    data->bins = bins;
    chd_status status = CHD_OK;
    chd_listing changed = {0}, tied = {0};
    for (chd_column *column = data->columns; column < data->columns + data->count; column++) {
        if (status || !column->values) {
            continue;
        }
        column->originals = column->values;
        column->values = NULL;
        status = fit_transform(data, column);
        chd_list_name(&changed, column->name);
        if (column->transform.count + 1 < (size_t)bins) {
            chd_list_name(&tied, column->name);
        }
    }
    if (status) {
        return status;
    }
    if (changed.count == 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s applies to continuous columns, and %s has none as it is typed",
                        bins ? "bins" : "normal-scores", data->source);
    }
    if (!bins) {
        chd_note(&context->reporter, "Replaced %s by normal scores.", chd_listed(&changed).text);
    } else {
        chd_note(&context->reporter, "Cut %s into %d levels at the quantiles.%s",
                 chd_listed(&changed).text, bins,
                 tied.count
                     ? chd_snippet_of(" Ties leave fewer in %s.", chd_listed(&tied).text).text
                     : "");
    }
    return CHD_OK;
}
