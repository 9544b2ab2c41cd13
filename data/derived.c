/* Columns that others determine: totals, copies, reversed items, one price for each product. Such a
 * column adds nothing, and given it the columns that it came from depend on each other. */
#include <stdlib.h>

#include "data/checks.h"
#include "data/incomplete_relations.h"
#include "data/relations.h"

enum {
    MIN_ROWS = 10, /* with fewer, columns may agree by chance, so they stay */
    RELATIONS_SHOWN = 5
};

/* Rows that were set aside as incomplete may tell two columns apart. */
static bool change_together(const chd_data *data, int u, int v) {
    double last_x = NAN, last_y = NAN;
    for (size_t i = 0; i < data->rows; i++) {
        double x = chd_cell_of(&data->columns[u], i), y = chd_cell_of(&data->columns[v], i);
        if (!isnan(x + y)) {
            if ((x == last_x) != (y == last_y)) {
                return false;
            }
            last_x = x;
            last_y = y;
        }
    }
    return true;
}

static void tell(chd_relations *relations, int derived, const char *relation) {
    chd_preparation *work = relations->work;
    const char *name = CHD_QUOTE(work->data->columns[derived].name);
    bool is_left_out = work->profiles[derived].verdict;
    if (relations->found++ >= RELATIONS_SHOWN) {
        relations->untold_left_out += is_left_out;
    } else if (is_left_out) {
        chd_note(work->reporter, "Left out %s, which %s. To keep it, state its type with --type.",
                 name, relation);
    } else {
        chd_warn(work->reporter, "Column %s %s. It was kept; --exclude leaves it out.", name,
                 relation);
    }
}

static const char *list_names(chd_text *names, const chd_data *data, const int *variables,
                              size_t count, int but) {
    for (size_t k = 0; k < count; k++) {
        if (variables[k] != but) {
            chd_text_add_quoted_item(names, data->columns[variables[k]].name);
        }
    }
    return chd_text_end_items(names);
}

/* Leaving out one of several parts of a whole would not do, since the rest still exclude each
 * other. Returns whether these are such, and then the search has its status. */
static bool stops_for_parts(chd_relations *relations, const int *variables, size_t count) {
    const chd_preparation *work = relations->work;
    const chd_data_settings *settings = work->settings;
    bool are_parts = count > 2 && relations->data->rows >= MIN_ROWS && !settings->response &&
                     !settings->assumes_absolute_amounts;
    bool are_indicators = true;
    double total = 0, size = 0;
    for (size_t k = 0; k < count && are_parts; k++) {
        const chd_shape *shape = &work->profiles[variables[k]].shape;
        are_parts = chd_is_measurement(work, variables[k]) && shape->min >= 0;
        are_indicators = are_indicators && shape->is_whole && shape->max == 1;
        total += relations->means[variables[k]];
        size = fmax(size, shape->sd);
    }
    for (size_t i = 0; i < relations->data->rows && are_parts; i++) {
        double sum = 0;
        for (size_t k = 0; k < count; k++) {
            sum += relations->data->columns[variables[k]].values[i];
        }
        are_parts = fabs(sum - total) < 0.05 * size;
    }
    if (!are_parts || relations->status) {
        return are_parts;
    }
    const char *names = list_names(CHD_SHORT_TEXT, work->data, variables, count, -1);
    relations->status =
        !are_indicators
            ? chd_stop_for_proportions(work, names, total)
            : CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                       "%s: %s are indicators of one factor, so each excludes the others. Put one "
                       "column of labels in their place, or leave all but one out with --exclude; "
                       "to take them as they are, state their type with --type",
                       work->data->source, names);
    return true;
}

static int compare_ints(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

void chd_add_relation(chd_relations *relations, int *variables, size_t count, int derived) {
    chd_preparation *work = relations->work;
    const chd_data *data = work->data;
    chd_column_profile *profiles = work->profiles;
    if (relations->max_observed && profiles[derived].shape.count > relations->max_observed) {
        return;
    }
    if (relations->mean && (relations->mean != &profiles[derived] || count == 2)) {
        return;
    }
    qsort(variables, count, sizeof *variables, compare_ints);
    if (count == 2 && relations->data != data &&
        !change_together(data, variables[0], variables[1])) {
        return;
    }
    bool may_leave_out = (data->covariance ? data->n : (double)relations->data->rows) >= MIN_ROWS &&
                         !stops_for_parts(relations, variables, count);
    if (count == 2 && !chd_may_leave_out(&profiles[derived])) {
        int other = variables[0] + variables[1] - derived;
        derived =
            chd_may_leave_out(&profiles[other]) && !profiles[derived].is_response ? other : derived;
    }
    bool is_left_out = may_leave_out && chd_may_leave_out(&profiles[derived]);
    relations->is_explained[derived] = true;
    profiles[derived].verdict = is_left_out ? CHD_ROLE_DERIVED : profiles[derived].verdict;
    const char *partners = list_names(CHD_SHORT_TEXT, data, variables, count, derived);
    if (!relations->status && (is_left_out || !relations->is_repeated)) {
        tell(relations, derived,
             count > 2 ? CHD_FORMAT("is an exact sum or linear combination of %s", partners)
                       : CHD_FORMAT("duplicates %s, up to %s", partners,
                                    data->columns[derived].codes ? "the names of the levels"
                                    : data->columns[derived].originals
                                        ? "an increasing or decreasing function"
                                        : "units and sign"));
    }
    if (!is_left_out) {
        relations->rounding_proportion =
            fmax(relations->rounding_proportion, relations->last_rounding);
    }
}

/* first[k] is the first row that has level k and a value. */
static bool is_fixed_by(const chd_column *factor, const double *values, size_t rows,
                        size_t *first) {
    size_t repeats = 0;
    memset(first, 0xff, (size_t)factor->levels * sizeof *first);
    for (size_t i = 0; i < rows; i++) {
        uint16_t code = factor->codes[i];
        if (code == CHD_MISSING_CODE || isnan(values[i])) {
            continue;
        }
        repeats += first[code] != SIZE_MAX;
        first[code] = first[code] == SIZE_MAX ? i : first[code];
        if (values[i] != values[first[code]]) {
            return false;
        }
    }
    return repeats >= MIN_ROWS && repeats >= (size_t)factor->levels;
}

/* A code with a few values, such as a symptom of some of many diseases, is a variable in its own
 * right, and the best predictor of the label. */
static bool is_coarse(const chd_shape *shape, const chd_column *factor) {
    return shape->is_whole && 2 * (shape->max - shape->min + 1) <= fmax(factor->levels, 4);
}

/* Numbers that are the same wherever a label is have no variance to model given it. */
static chd_status find_fixed_by_labels(chd_relations *relations) {
    chd_preparation *work = relations->work;
    const chd_data *data = work->data;
    size_t *first = malloc(UINT16_MAX * sizeof *first);
    int *numbers = malloc((size_t)data->count * sizeof *numbers), count = 0;
    chd_status status = first && numbers ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; v < data->count && !status; v++) {
        numbers[count] = v;
        count += data->columns[v].values && chd_may_leave_out(&work->profiles[v]);
    }
    for (int u = 0; u < data->count && !status; u++) {
        const chd_column *factor = &data->columns[u];
        for (int k = 0; k < count && factor->codes && !work->profiles[u].is_response; k++) {
            int v = numbers[k];
            if (!work->profiles[v].verdict && !is_coarse(&work->profiles[v].shape, factor) &&
                is_fixed_by(factor, data->columns[v].values, data->rows, first)) {
                work->profiles[v].verdict = CHD_ROLE_DERIVED;
                relations->is_explained[v] = true;
                tell(relations, v,
                     CHD_FORMAT("has one value for each level of %s", CHD_QUOTE(factor->name)));
            }
        }
        status = chd_poll_preparation(work->reporter, u, (size_t)count * (8 + factor->levels));
    }
    free(first);
    free(numbers);
    return status;
}

static chd_status leave_out_relations(chd_preparation *work, bool is_repeated) {
    chd_data *data = work->data;
    chd_relations relations = {.work = work,
                               .reporter = work->reporter,
                               .data = data,
                               .summaries = work->summaries,
                               .is_repeated = is_repeated};
    chd_status status = chd_relations_init(&relations, data->count);
    status = status || is_repeated ? status : find_fixed_by_labels(&relations);
    if (!status) {
        status = data->missing_cells ? chd_find_incomplete_relations(&relations)
                                     : chd_find_relations(&relations);
    }
    status = status ? status : relations.status;
    if (!status && relations.found > RELATIONS_SHOWN) {
        size_t more = relations.found - RELATIONS_SHOWN;
        chd_note(work->reporter, "Found %zu more such column%s, and left %zu out.", more,
                 chd_plural(more), relations.untold_left_out);
    }
    data->rounding_proportion = fmax(data->rounding_proportion, relations.rounding_proportion);
    chd_relations_clear(&relations);
    chd_leave_out_variables(work);
    return status;
}

chd_status chd_leave_out_derived(chd_preparation *work) {
    return leave_out_relations(work, false);
}

chd_status chd_leave_out_copies(chd_preparation *work) {
    return leave_out_relations(work, true);
}
