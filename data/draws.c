#include "data/draws.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static unsigned long next_bits(void *state) {
    return chd_random_bits(state) >> 32;
}

static double next_unit(void *state) {
    return chd_random_unit(state);
}

/* GSL counts trials in 32 bits. More are halved first: the middle one of n uniform numbers has a
 * beta distribution, and those on either side of it are uniform again. */
static double binomial(chd_random *random, double trials, double chance) {
    static const gsl_rng_type type = {"chordata", UINT32_MAX, 0, 0, NULL, next_bits, next_unit};
    gsl_rng generator = {&type, random};
    double successes = 0;
    while (trials > 1e9 && chance < 1) {
        double rank = ceil(trials / 2), middle = gsl_ran_beta(&generator, rank, trials + 1 - rank);
        if (middle < chance) {
            successes += rank;
            trials -= rank;
            chance = (chance - middle) / (1 - middle);
        } else {
            trials = rank - 1;
            chance /= middle;
        }
    }
    return successes +
           (chance < 1 ? gsl_ran_binomial(&generator, chance, (unsigned)trials) : trials);
}

/* How much of the sample a row is: rows of no weight, as in a fold's view, are no part of it. */
static double observations_in(const chd_data *data, size_t row) {
    return data->layout == CHD_LAYOUT_COUNTS ? chd_weight_of(data, row)
                                             : chd_weight_of(data, row) > 0;
}

/* A multinomial draw, as a binomial one for each row out of what the earlier rows left. */
void chd_draw_resample(const chd_data *data, chd_random *random, double *weights) {
    double rest = 0, total = 0;
    for (size_t row = data->rows; row-- > 0;) {
        weights[row] = rest += observations_in(data, row);
    }
    double draws = round(rest);
    for (size_t row = 0; row < data->rows; row++) {
        double own = observations_in(data, row);
        double drawn = own > 0 ? binomial(random, draws, own / weights[row]) : 0;
        draws -= drawn;
        weights[row] = data->layout == CHD_LAYOUT_COUNTS ? drawn : drawn * chd_weight_of(data, row);
        total += weights[row];
    }
    for (size_t row = 0;
         (data->layout == CHD_LAYOUT_WEIGHTED || data->is_downweighted) && row < data->rows;
         row++) {
        weights[row] *= data->n / total;
    }
}

/* Each counted individual is kept by its own chance. Of rows, exactly so many are. */
void chd_draw_subsample(const chd_data *data, double proportion, chd_random *random,
                        double *weights) {
    double wanted = round(proportion * (double)data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        double own = chd_weight_of(data, row);
        if (data->layout == CHD_LAYOUT_COUNTS) {
            weights[row] =
                binomial(random, floor(own), proportion) + proportion * (own - floor(own));
        } else {
            bool is_kept = chd_random_unit(random) * (double)(data->rows - row) < wanted;
            weights[row] = is_kept ? own : 0;
            wanted -= is_kept;
        }
    }
}

/* Each individual goes to a fold of its own choosing, and so does what is left of a fraction. */
static void deal_counts(const chd_data *data, uint64_t seed, int fold, int folds, double *weights) {
    for (size_t row = 0; row < data->rows; row++) {
        chd_random random = chd_random_stream(seed, row);
        double left = floor(data->weights[row]), fraction = data->weights[row] - left, dealt = 0;
        bool has_fraction = chd_random_below(&random, folds) == fold;
        for (int k = 0; k <= fold; k++) {
            left -= dealt = binomial(&random, left, 1.0 / (folds - k));
        }
        weights[row] = dealt + (has_fraction ? fraction : 0);
    }
}

/* An even deal, shuffled as it is made; `weights` holds each row's fold meanwhile. */
static void deal_rows(const chd_data *data, uint64_t seed, int fold, int folds, double *weights) {
    chd_random random = chd_random_stream(seed, 0);
    for (size_t row = 0; row < data->rows; row++) {
        size_t other = (size_t)chd_random_below(&random, (int)row + 1);
        weights[row] = other < row ? weights[other] : 0;
        weights[other] = (double)(row % (size_t)folds);
    }
    for (size_t row = 0; row < data->rows; row++) {
        weights[row] = weights[row] == fold ? chd_weight_of(data, row) : 0;
    }
}

void chd_draw_fold(const chd_data *data, uint64_t seed, int fold, int folds, double *weights) {
    (data->layout == CHD_LAYOUT_COUNTS ? deal_counts : deal_rows)(data, seed, fold, folds, weights);
}

chd_data chd_reweighted(const chd_data *data, double *weights) {
    chd_data view = *data;
    view.weights = weights;
    view.n = 0;
    for (size_t row = 0; row < data->rows; row++) {
        view.n += weights[row];
    }
    return view;
}

chd_status chd_check_columns_vary(chd_reporter *reporter, const chd_data *view) {
    for (const chd_column *column = view->columns; column < view->columns + view->count; column++) {
        double first = NAN;
        bool varies = column->levels > 1;
        for (size_t row = 0; row < view->rows && !varies; row++) {
            double value = chd_cell_of(column, row);
            if (chd_weight_of(view, row) > 0 && !isnan(value)) {
                first = isnan(first) ? value : first;
                varies = value != first;
            }
        }
        if (!varies) {
            return CHD_FAIL(reporter, CHD_ERROR_DATA,
                            "'%s' is constant, since so few of its values differ from the rest; "
                            "leave it out with --exclude, or make it discrete with --type",
                            column->name);
        }
    }
    return CHD_OK;
}
