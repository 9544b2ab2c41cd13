/* Which columns are binary or ordinal, and whether they are then modelled through latent normal
 * variables, as numbers or as categories. docs/methods/data.md gives the rules. */
#include <stdlib.h>

#include "data/limits.h"
#include "data/polychoric.h"
#include "data/prepare.h"
#include "data/readings.h"
#include "data/recode.h"
#include "data/scales.h"

enum {
    MIN_ROWS = 30,        /* with fewer, few values are no sign of a rating */
    MAX_VARIABLES = 1000, /* the latent matrix of so many takes seconds */
    MANY_RATINGS = 10,
    MANY_ALIKE = 3
};

/* From experiment: codes are categories if this proportion of their dependence is not monotone.
 * More is asked among many ratings, since one discrete column costs them all their latent scale. */
static const double max_non_monotone = 0.08, max_non_monotone_among_ratings = 0.3;

/* From experiment: how much sparser a reading of binary columns must be to displace the default. */
static const double min_evidence = 6;

/* What is known of a variable besides its values. */
typedef struct origin {
    bool is_stated; /* so its type is not to be changed */
    bool is_covariate, was_numbers;
    bool is_declared; /* as labels with no order, by a program */
} origin;

typedef struct typing {
    chd_preparation *work;
    chd_data *data;
    origin *origins; /* one per variable */
} typing;

typedef struct census {
    int binary, ordinal, discrete, continuous; /* but for covariates */
    int ordinal_levels;                        /* in all */
    int binary_words, stated, declared;
} census;

static bool is_binary(const chd_column *column) {
    return chd_is_ordinal(column) && column->transform.count == 2;
}

static census take_census(const typing *job) {
    census found = {0};
    for (int v = 0; v < job->data->count; v++) {
        const chd_column *column = &job->data->columns[v];
        if (!job->origins[v].is_covariate) {
            ++*(column->levels           ? &found.discrete
                : is_binary(column)      ? &found.binary
                : chd_is_ordinal(column) ? &found.ordinal
                                         : &found.continuous);
            found.binary_words += is_binary(column) && !job->origins[v].was_numbers;
            found.declared += is_binary(column) && job->origins[v].is_declared;
            found.ordinal_levels +=
                is_binary(column) || column->levels ? 0 : chd_level_count(column);
            found.stated += chd_is_ordinal(column) && job->origins[v].is_stated;
        }
    }
    return found;
}

/* Numbers by value, the levels of an ordered factor as they come, and words on a usual scale. Two
 * labels are in order whatever they are. */
static bool find_order(const chd_column *column, const chd_cells *cells, double *places) {
    bool numbers_rise = true;
    for (int k = 0; k < column->levels; k++) {
        places[k] = chd_read_number(column->labels[k], CHD_PLAIN_NOTATION);
        numbers_rise = numbers_rise && (k == 0 ? !isnan(places[k]) : places[k] > places[k - 1]);
    }
    if (numbers_rise && (!cells->is_declared_labels || cells->is_ordered)) {
        return true;
    }
    if (!cells->is_factor && chd_place_on_scale(column->labels, column->levels, places)) {
        return true;
    }
    for (int k = 0; k < column->levels; k++) {
        places[k] = k + 1;
    }
    return cells->is_ordered || column->levels == 2 ||
           !(cells->first_text || cells->is_declared_labels);
}

static chd_status order_as_stated(const typing *job, int j, chd_column *column) {
    chd_preparation *work = job->work;
    const chd_cells *cells = &work->table->columns[j];
    bool is_binary_type = work->stated[j] == CHD_TYPE_BINARY;
    double places[CHD_MAX_ORDINAL_LEVELS];
    if (work->settings->missing == CHD_MISSING_LEVEL) {
        return CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                        "--missing level does not apply to %s, since a missing value has no place "
                        "in its order; leave it out, or use --type discrete",
                        CHD_QUOTE(column->name));
    }
    if (column->levels > (is_binary_type ? 2 : CHD_MAX_ORDINAL_LEVELS)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s: column %s has %d different values, and %s may have %d; give it "
                        "another --type, or use --na for codes that stand for missing values",
                        job->data->source, CHD_QUOTE(column->name), column->levels,
                        is_binary_type ? "a binary one" : "an ordinal one",
                        is_binary_type ? 2 : CHD_MAX_ORDINAL_LEVELS);
    }
    if (chd_is_ordinal(column)) {
        return CHD_OK;
    }
    if (!find_order(column, cells, places) && !cells->is_factor) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s: the order of the labels of %s, such as %s and %s, is not known; state "
                        "it with --levels, as in low,medium,high",
                        job->data->source, CHD_QUOTE(column->name), CHD_QUOTE(column->labels[0]),
                        CHD_QUOTE(column->labels[1]));
    }
    return chd_order_labels(column, job->data->rows, places);
}

static chd_status order_if_rating(const typing *job, const chd_cells *cells, chd_column *column) {
    double places[CHD_MAX_ORDINAL_LEVELS];
    size_t rows = job->data->rows;
    if (column->levels) {
        return column->levels <=
                           (cells->is_ordered ? CHD_MAX_ORDINAL_LEVELS : CHD_MAX_RATING_LEVELS) &&
                       find_order(column, cells, places)
                   ? chd_order_labels(column, rows, places)
                   : CHD_OK;
    }
    int count = chd_distinct_numbers(column, rows, CHD_MAX_RATING_LEVELS, places);
    bool is_rating = count >= 2;
    for (int k = 0; k < count && count > 2; k++) {
        is_rating = is_rating && places[k] == floor(places[k]);
    }
    return is_rating ? chd_order_numbers(column, places, count) : CHD_OK;
}

/* Options that say how to read the numbers leave nothing to infer, and nor does a regression. */
static bool may_infer(const chd_preparation *work) {
    const chd_data_settings *settings = work->settings;
    return work->data->layout != CHD_LAYOUT_COUNTS && work->data->count <= MAX_VARIABLES &&
           !settings->bins && !settings->uses_normal_scores && !settings->response &&
           settings->missing != CHD_MISSING_LEVEL;
}

static chd_status order_columns(const typing *job) {
    chd_preparation *work = job->work;
    chd_status status = chd_apply_levels(work);
    for (int j = 0, v = 0; j < work->table->count && !status;
         v += chd_is_variable(work->roles[j++])) {
        if (!chd_is_variable(work->roles[j])) {
            continue;
        }
        const chd_cells *cells = &work->table->columns[j];
        chd_column *column = &job->data->columns[v];
        chd_type type = work->stated[j];
        bool is_scale = cells->is_ordered && column->levels > 2 && !work->settings->needs_tables;
        job->origins[v] = (origin){.is_stated = type != CHD_TYPE_UNSTATED || is_scale,
                                   .is_covariate = work->is_covariate[j],
                                   .is_declared = cells->is_declared_labels && !cells->is_ordered &&
                                                  (cells->is_factor || work->table->is_declared),
                                   .was_numbers = column->values || cells->is_ordered};
        if (type == CHD_TYPE_BINARY || type == CHD_TYPE_ORDINAL) {
            status = order_as_stated(job, j, column);
        } else if (type == CHD_TYPE_UNSTATED && may_infer(work) && !work->is_covariate[j] &&
                   (job->data->rows >= MIN_ROWS || is_scale)) {
            status = order_if_rating(job, cells, column);
        }
        if (work->is_covariate[j] && chd_is_ordinal(column) && !status) {
            /* A regression takes a covariate as given: words as a factor, and numbers as such. */
            status = chd_is_ordinal_in_words(column) ? chd_make_categories(column, job->data->rows)
                                                     : CHD_OK;
            chd_transform_clear(&column->transform);
        }
        status = status ? status : chd_poll_preparation(work->reporter, j, 8 * job->data->rows);
    }
    return status;
}

/* All are tested before any is changed, so that the order of the columns does not matter. */
static chd_status find_category_codes(const typing *job) {
    chd_data *data = job->data;
    double limit = take_census(job).ordinal >= MANY_RATINGS ? max_non_monotone_among_ratings
                                                            : max_non_monotone;
    bool *is_nominal = calloc((size_t)data->count, sizeof *is_nominal);
    chd_status status = is_nominal ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; v < data->count && !status; v++) {
        const chd_column *column = &data->columns[v];
        is_nominal[v] = chd_is_ordinal(column) && !is_binary(column) &&
                        !job->origins[v].is_stated && chd_non_monotone_proportion(data, v) > limit;
        status = chd_poll_preparation(job->work->reporter, v, data->rows * data->count);
    }
    chd_text *names = CHD_SHORT_TEXT;
    for (int v = 0; v < data->count && !status; v++) {
        if (is_nominal[v]) {
            chd_text_add_quoted_item(names, data->columns[v].name);
            status = chd_make_categories(&data->columns[v], data->rows);
            data->columns[v].is_ordered = false;
        }
    }
    if (!status && names->items > 0) {
        chd_note(job->work->reporter,
                 "Read %s as categories, since other columns neither rise nor fall with the "
                 "levels. For a scale, use --type COLUMN=ordinal.",
                 chd_text_end_items(names));
    }
    free(is_nominal);
    return status;
}

/* Without evidence, binary columns are categories if they are words or there is nothing else.
 * Those that a program declared as labels stay so unless there are ratings beside them. */
static chd_status prefers_tables(const typing *job, census found, bool *answer) {
    chd_reporter *reporter = job->work->reporter;
    *answer = found.declared > 0 && found.ordinal + found.stated == 0;
    if (*answer || found.stated > 0 || found.binary <= found.ordinal) {
        return CHD_OK;
    }
    double evidence = 0;
    chd_status status = chd_find_pure_interaction(reporter, job->data, answer);
    if (status || *answer || (status = chd_evidence_for_latent(reporter, job->data, &evidence))) {
        return status;
    }
    bool is_default =
        found.ordinal == 0 && (found.continuous == 0 || found.binary_words == found.binary);
    *answer = evidence < (is_default ? min_evidence : -min_evidence);
    return CHD_OK;
}

/* Beside a discrete variable there is no latent scale. Binary columns are then categories. Ratings
 * are numbers, which cost an edge one parameter, unless the data are mostly a table; and a table is
 * cheap if they have few levels. */
static chd_status give_up_latent(const typing *job, census found) {
    chd_data *data = job->data;
    bool needs_tables = job->work->settings->needs_tables;
    int categories = found.discrete + found.binary;
    bool are_coarse = found.continuous == 0 && found.ordinal_levels < 4 * found.ordinal;
    bool is_table = (are_coarse ? 4 : 1) * categories >= found.ordinal;
    chd_status status = CHD_OK;
    for (int v = 0; v < data->count && !status; v++) {
        chd_column *column = &data->columns[v];
        origin from = job->origins[v];
        bool is_category =
            !from.is_stated &&
            (needs_tables || (is_table && (found.continuous == 0 || !from.was_numbers)));
        if (chd_is_ordinal(column) && (is_binary(column) || is_category)) {
            status = chd_make_categories(column, data->rows);
            column->is_ordered = column->levels == 2 && (from.was_numbers || from.is_stated);
        }
    }
    return status;
}

static bool have_same_labels(const chd_column *a, const chd_column *b) {
    bool are_same = a->levels == b->levels;
    for (int k = 0; k < a->levels && are_same; k++) {
        are_same = strcmp(a->labels[k], b->labels[k]) == 0;
    }
    return are_same;
}

/* For columns that are still discrete because no order is known. */
static void offer_levels(const typing *job) {
    const chd_data *data = job->data;
    for (int u = 0; u < data->count; u++) {
        const chd_column *column = &data->columns[u];
        int alike = 0;
        for (int v = u;
             column->levels > 2 && column->levels <= CHD_MAX_RATING_LEVELS && v < data->count;
             v++) {
            alike += !job->origins[v].is_stated && have_same_labels(column, &data->columns[v]);
        }
        if (alike >= MANY_ALIKE) {
            chd_text *labels = CHD_SHORT_TEXT;
            for (int k = 0; k < column->levels; k++) {
                chd_text_add_quoted_item(labels, column->labels[k]);
            }
            chd_note(job->work->reporter,
                     "%d columns share the labels %s, and were read as unordered categories. If "
                     "they are ratings, far more edges can be found once you state their order, "
                     "as in --levels low,medium,high.",
                     alike, chd_text_end_items(labels));
            return;
        }
    }
}

static chd_status choose_reading(const typing *job) {
    census found = take_census(job);
    if (job->data->is_adjusted || found.binary + found.ordinal == 0) {
        return CHD_OK; /* a discrete variable would have no residual */
    }
    chd_status status = find_category_codes(job);
    found = take_census(job);
    bool is_discrete = found.discrete > 0 || (job->work->settings->needs_tables && !found.stated);
    if (!status && !is_discrete) {
        status = prefers_tables(job, found, &is_discrete);
    }
    return status || !is_discrete ? status : give_up_latent(job, found);
}

chd_status chd_find_ordinal(chd_preparation *work) {
    typing job = {work, work->data, calloc((size_t)work->data->count, sizeof *job.origins)};
    chd_status status = job.origins ? order_columns(&job) : CHD_ERROR_MEMORY;
    if (!status && may_infer(work) && !work->settings->needs_tables) {
        offer_levels(&job);
    }
    status = status ? status : choose_reading(&job);
    free(job.origins);
    return status;
}
