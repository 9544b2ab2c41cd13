/* Codes for a missing value that were read as numbers: a few repeated values at one end of a
 * column, with an empty stretch between them and the rest.
 *
 * Were they the end of a falling tail, each of their k rows would be as likely to lie in the empty
 * stretch. So with w values beyond a stretch of g steps, the chance is at most (w / g)^k. */
#include <stdlib.h>

#include "data/checks.h"

enum {
    MAX_CODES = 3,  /* at one end, as in 7, 8 and 9 */
    END_VALUES = 8, /* that are counted there: the codes, and some to show the scale's step */
    MIN_ROWS = 12,
    WIDEST_RATING = 10 /* from the lowest level to the highest */
};

/* From trials on public tables. Lower values find rarer codes, and stop more honest columns. */
static const double min_odds = 200;            /* against chance, for each column looked at */
static const double far_ranges = 3;            /* beyond which any repeated value is suspect */
static const double max_near_proportion = 0.3; /* of rows; more make a code a level of the scale */

/* The outermost distinct values, outermost first. At the low end they are negated. */
typedef struct column_end {
    int count;
    double values[END_VALUES], rows[END_VALUES];
} column_end;

typedef struct suspect {
    int variable, count;
    double codes[MAX_CODES]; /* outermost first */
    double rows, log_odds, edge;
    double rating_log_odds; /* further evidence, which is not pooled; see rating_evidence */
} suspect;

static column_end end_of(const double *values, size_t rows, double sign) {
    column_end end = {0};
    for (size_t i = 0; i < rows; i++) {
        double value = sign * values[i];
        if (end.count == END_VALUES ? !(value >= end.values[END_VALUES - 1]) : isnan(value)) {
            continue;
        }
        int k = 0;
        while (k < end.count && end.values[k] > value) {
            k++;
        }
        if (k == end.count || end.values[k] != value) {
            end.count += end.count < END_VALUES;
            for (int l = end.count - 1; l > k; l--) {
                end.values[l] = end.values[l - 1];
                end.rows[l] = end.rows[l - 1];
            }
            end.values[k] = value;
            end.rows[k] = 0;
        }
        end.rows[k]++;
    }
    return end;
}

/* People choose what no answer can be: a number that fills its digits, or a negative one. */
static bool is_conventional(double code, double other_min, double other_max) {
    double size = fabs(code), power = pow(10, ceil(log10(size + 1)));
    bool fills_digits =
        size >= 7 && (power - size <= 3 || (size > power / 2 && fmod(size, (power - 1) / 9) == 0));
    return code == floor(code) &&
           (fills_digits || (code < 0 && other_min >= 0 && size != other_max));
}

/* The log odds that the first `count` values of the end are codes, or 0. */
static double evidence_of(const column_end *end, int count, double rows, double sign,
                          const chd_shape *shape) {
    double edge = end->values[count], opposite = sign > 0 ? shape->min : -shape->max;
    double stretch = end->values[count - 1] - edge, range = edge - opposite, step = INFINITY;
    for (int k = count + 1; k < end->count; k++) {
        step = fmin(step, end->values[k - 1] - end->values[k]);
    }
    bool are_conventional = true;
    for (int k = 0; k < count; k++) {
        are_conventional &=
            is_conventional(sign * end->values[k], fmin(sign * edge, sign * opposite),
                            fmax(sign * edge, sign * opposite));
    }
    bool is_far = stretch >= far_ranges * range;
    bool is_rare = rows <= max_near_proportion * (double)shape->count;
    double odds = log((stretch / step + count - 1) / count);
    if (are_conventional) {
        bool is_clear =
            (stretch >= 3 * step && shape->is_whole) || fabs(end->values[0]) >= 9 || sign < 0;
        return is_clear && stretch >= range / 10 && (is_far || is_rare) ? rows * odds : 0;
    }
    /* Any other value might have been anywhere, so its first row is no evidence. */
    return is_far && is_rare && count == 1 && rows >= 3 && 1000 * rows >= (double)shape->count &&
                   end->count > 3
               ? (rows - 1) * odds
               : 0;
}

/* Beside a rating even one code would become a level, and there is more to go by. A tail seldom
 * ends on a code, which counts as one more row. And even a heavy tail puts half as many rows in the
 * stretch as on the last level, so each row on that level makes an empty stretch 2/3 as likely. */
static double rating_evidence(const column_end *end, const suspect *found, double sign,
                              const chd_shape *shape) {
    double low = sign > 0 ? shape->min : found->edge, high = sign > 0 ? found->edge : shape->max;
    bool applies = found->count > 0 && shape->is_whole && high - low <= WIDEST_RATING &&
                   is_conventional(found->codes[0], low, high);
    return applies ? found->log_odds / found->rows + end->rows[found->count] * log(1.5) : 0;
}

static suspect suspect_at(const chd_preparation *work, int v, double sign) {
    column_end end = end_of(work->data->columns[v].values, work->data->rows, sign);
    suspect best = {.variable = v};
    double rows = 0;
    for (int count = 1; count <= MAX_CODES && count + 2 <= end.count; count++) {
        rows += end.rows[count - 1];
        best.codes[count - 1] = sign * end.values[count - 1];
        double evidence = evidence_of(&end, count, rows, sign, &work->profiles[v].shape);
        if (evidence > best.log_odds) {
            best.count = count;
            best.rows = rows;
            best.log_odds = evidence;
            best.edge = sign * end.values[count];
        }
    }
    best.rating_log_odds = rating_evidence(&end, &best, sign, &work->profiles[v].shape);
    return best;
}

static int compare_suspects(const void *left, const void *right) {
    const suspect *a = left, *b = right;
    return a->codes[0] != b->codes[0] ? (a->codes[0] > b->codes[0]) - (a->codes[0] < b->codes[0])
                                      : a->variable - b->variable;
}

/* The suspects have the same outermost code. */
static chd_status stop_for(const chd_preparation *work, const suspect *suspects, size_t count) {
    const chd_data *data = work->data;
    const suspect *worst = suspects;
    chd_text *names = CHD_SHORT_TEXT, *codes = CHD_SHORT_TEXT, *list = CHD_SHORT_TEXT;
    double cells = 0;
    for (const suspect *one = suspects; one < suspects + count; one++) {
        chd_text_add_quoted_item(names, data->columns[one->variable].name);
        cells += one->rows;
        worst = one->count > worst->count ? one : worst;
    }
    for (int k = worst->count - 1; k >= 0; k--) {
        chd_text_add_item(codes, chd_numeral_of(worst->codes[k]).text);
        chd_text_add(list, "%s%s", chd_numeral_of(worst->codes[k]).text, k ? "," : "");
    }
    size_t row = 0;
    while (data->columns[worst->variable].values[row] != worst->codes[0]) {
        row++;
    }
    return CHD_FAIL(
        work->reporter, CHD_ERROR_DATA,
        "%s: %s %s far off the scale, which ends at %s, and fill%s %.0f cell%s of %s. For missing "
        "values, give --na %s (in some columns only, --na COLUMNS=%s); for measurements, give "
        "--type COLUMNS=gaussian",
        CHD_CELL_PLACE(work->table, work->profiles[worst->variable].source,
                       chd_source_row(data, row)),
        chd_text_end_items(codes), worst->count == 1 ? "lies" : "lie",
        chd_numeral_of(worst->edge).text, worst->count == 1 ? "s" : "", cells,
        chd_plural((size_t)cells), chd_text_end_items(names), list->bytes, list->bytes);
}

/* Columns that have the same code pool their evidence. Each pays for being one of those that might
 * have had it, so that the chance ends of thousands of columns do not add up. */
static chd_status weigh_suspects(const chd_preparation *work, suspect *suspects, size_t count) {
    qsort(suspects, count, sizeof *suspects, compare_suspects);
    double columns = work->data->count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double pooled = 0, strongest = 0, rows = 0;
        bool has_rating = false;
        for (; end < count && suspects[end].codes[0] == suspects[first].codes[0]; end++) {
            pooled += suspects[end].log_odds - log(columns / (double)(end - first + 1));
            strongest = fmax(strongest,
                             suspects[end].log_odds + suspects[end].rating_log_odds - log(columns));
            has_rating |= suspects[end].rating_log_odds > 0;
            rows += suspects[end].rows;
        }
        if ((rows >= 2 || has_rating) && fmax(pooled, strongest) > log(min_odds)) {
            return stop_for(work, suspects + first, end - first);
        }
    }
    return CHD_OK;
}

chd_status chd_check_for_codes(const chd_preparation *work) {
    if (work->settings->assumes_measured_values) {
        return CHD_OK;
    }
    const chd_data *data = work->data;
    suspect *suspects = calloc(2 * (size_t)data->count + 1, sizeof *suspects);
    chd_status status = suspects ? CHD_OK : CHD_ERROR_MEMORY;
    size_t count = 0;
    for (int v = 0; v < data->count && !status; v++) {
        for (int sign = -1; sign <= 1 && work->profiles[v].shape.count >= MIN_ROWS; sign += 2) {
            suspects[count] = suspect_at(work, v, sign);
            count += suspects[count].count > 0;
        }
        status = chd_poll_preparation(work->reporter, v, 2 * data->rows);
    }
    status = status ? status : weigh_suspects(work, suspects, count);
    free(suspects);
    return status;
}
