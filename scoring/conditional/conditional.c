#include "scoring/conditional/conditional.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "scoring/conditional/workspace.h"
#include "scoring/determinant.h"
#include "scoring/sample.h"
#include "scoring/scorer.h"

enum {
    MAX_MEMO_BITS = 19,

    /* From experiment. A logistic regression takes only so many of the strongest neighbours. More
     * would be more exact at hubs, and far slower. */
    MAX_LOGISTIC_PREDICTORS = 12
};

/* The logistic gain of a predictor is taken to be below twice its linear gain, plus this. */
static const double bound_margin = 0.5;

/* What is known of a neighbourhood. Fits are log-likelihoods, less that with no neighbours. */
typedef struct chd_memo_entry {
    uint64_t key[2]; /* a hash of 128 bits, so that no two sets will ever share one */
    double score;
    double additive, saturated; /* fits; −∞ where a model is out of reach */
    double log_residual;        /* of the linear regression */
} entry;

static double log_likelihood(chd_conditionals *self, const uint16_t *set, int size) {
    return chd_set_score(self->evaluator, set, size) +
           log(self->statistics->n) / 2 * chd_set_parameters(self->evaluator, set, size);
}

static chd_status prepare_fits(chd_conditionals *self) {
    const chd_statistics *statistics = self->statistics;
    self->memo_bits = statistics->count + 6 < MAX_MEMO_BITS ? statistics->count + 6 : MAX_MEMO_BITS;
    self->memo = calloc((size_t)1 << self->memo_bits, sizeof *self->memo);
    self->singles = calloc((size_t)statistics->count, sizeof *self->singles);
    chd_score_settings settings = {"bic", NAN, NAN, .edge_probability = NAN, .limit_sets = true};
    chd_status status = self->memo && self->singles
                            ? chd_scorer_new(statistics, &settings, &self->scorer)
                            : CHD_ERROR_MEMORY;
    status =
        status ? status : chd_evaluator_new(self->scorer, CHD_MAX_SATURATED + 1, &self->evaluator);
    for (int v = 0; v < statistics->count && !status; v++) {
        self->singles[v] = log_likelihood(self, &(uint16_t){(uint16_t)v}, 1);
    }
    return status ? status : chd_logistic_init(&self->logistic, &self->coding);
}

chd_status chd_conditionals_new(const chd_statistics *statistics, double cost,
                                chd_conditionals **conditionals) {
    *conditionals = NULL;
    chd_conditionals *self = calloc(1, sizeof *self);
    if (!self) {
        return CHD_ERROR_MEMORY;
    }
    self->statistics = statistics;
    self->cost = cost;
    self->ranking = calloc((size_t)statistics->count, sizeof *self->ranking);
    self->others = calloc((size_t)statistics->count, sizeof *self->others);
    chd_status status = self->ranking && self->others ? chd_coding_init(&self->coding, statistics)
                                                      : CHD_ERROR_MEMORY;
    status = status || statistics->kind == CHD_GAUSSIAN ? status : prepare_fits(self);
    if (status) {
        chd_conditionals_free(self);
        return status;
    }
    *conditionals = self;
    return CHD_OK;
}

void chd_conditionals_free(chd_conditionals *conditionals) {
    if (conditionals) {
        chd_coding_release(&conditionals->coding);
        chd_logistic_release(&conditionals->logistic);
        chd_evaluator_free(conditionals->evaluator);
        chd_scorer_free(conditionals->scorer);
        free(conditionals->singles);
        free(conditionals->memo);
        free(conditionals->ranking);
        free(conditionals->others);
        free(conditionals);
    }
}

/* ---- The two models ---- */

typedef struct charges {
    double additive, saturated; /* for their parameters */
    int discrete;               /* how many neighbours are */
} charges;

static charges charges_of(const chd_conditionals *self, chd_neighbourhood family) {
    double columns = 0, cells = 1, cost = self->cost * chd_width_of(self, family.variable);
    int discrete = 0;
    for (int i = 0; i < family.count; i++) {
        int levels = chd_levels_of(self, family.neighbours[i]);
        columns += chd_width_of(self, family.neighbours[i]);
        cells = fmin(cells * (levels ? levels : 1), 1e100);
        discrete += levels > 0;
    }
    return (charges){cost * columns, cost * (cells - 1 + family.count - discrete), discrete};
}

/* ℓ(N + v) − ℓ(N) − ℓ(v). For a discrete v with continuous neighbours that is the gain of a
 * discriminant analysis, which only resembles the gain of a conditional likelihood. */
static double saturated_ratio(chd_conditionals *self, chd_neighbourhood family, charges charged) {
    int v = family.variable, place = family.count;
    double max_gain = chd_levels_of(self, v) ? -self->singles[v] : 12 * self->statistics->n;
    if (family.count > CHD_MAX_SATURATED || charged.saturated - charged.additive > max_gain) {
        return -INFINITY;
    }
    uint16_t set[CHD_MAX_SATURATED + 1];
    for (; place > 0 && family.neighbours[place - 1] > v; place--) {
        set[place] = family.neighbours[place - 1];
    }
    set[place] = (uint16_t)v;
    for (int i = 0; i < place; i++) {
        set[i] = family.neighbours[i];
    }
    double ratio = log_likelihood(self, set, family.count + 1) -
                   log_likelihood(self, family.neighbours, family.count) - self->singles[v];
    return isfinite(ratio) ? ratio : -INFINITY;
}

int chd_choose_predictors(chd_conditionals *self, chd_neighbourhood family, int max_count, int room,
                          uint16_t predictors[static CHD_MAX_DESIGN_COLUMNS]) {
    int v = family.variable, columns = 0, count = 0;
    for (int i = 0; i < family.count; i++) {
        self->ranking[i] = (chd_keyed){0, family.neighbours[i]};
        columns += self->coding.variables[family.neighbours[i]].width;
    }
    if (columns > room || family.count > max_count) {
        for (int i = 0; i < family.count; i++) {
            double left =
                chd_regress_linearly(&self->coding, v, &family.neighbours[i], 1).log_residual;
            self->ranking[i].key = isnan(left) ? 0 : left;
        }
        chd_sort_keyed(self->ranking, (size_t)family.count);
    }
    for (int i = 0; i < family.count && count < max_count; i++) {
        int width = self->coding.variables[self->ranking[i].index].width;
        if (width && width <= room) {
            room -= width;
            int place = count++;
            for (; place > 0 && predictors[place - 1] > self->ranking[i].index; place--) {
                predictors[place] = predictors[place - 1];
            }
            predictors[place] = (uint16_t)self->ranking[i].index;
        }
    }
    return count;
}

/* A logistic regression with an intercept for each cell of the discrete neighbours. */
static double crossed_fit(chd_conditionals *self, chd_neighbourhood family, int discrete) {
    uint16_t sorted[CHD_MAX_SATURATED];
    for (int i = 0, front = 0, back = discrete; i < family.count; i++) {
        sorted[chd_levels_of(self, family.neighbours[i]) ? front++ : back++] = family.neighbours[i];
    }
    return chd_logistic_gain(&self->logistic, family.variable, sorted, family.count, discrete);
}

static entry look_up(chd_conditionals *self, chd_neighbourhood family);

/* Neighbours that the logistic regression has no room for add their linear gain, scaled as that of
 * the others was, and kept below the entropy that those leave. */
static double logistic_fit(chd_conditionals *self, chd_neighbourhood family, double log_residual) {
    int v = family.variable, room = CHD_MAX_COEFFICIENTS / (int)fmax(1, chd_width_of(self, v)) - 1;
    uint16_t strongest[CHD_MAX_DESIGN_COLUMNS];
    int count = chd_choose_predictors(self, family, MAX_LOGISTIC_PREDICTORS, room, strongest);
    if (count == family.count) {
        return fmax(0, chd_logistic_gain(&self->logistic, v, strongest, count, 0));
    }
    entry part = look_up(self, (chd_neighbourhood){v, strongest, count});
    double half_n = self->statistics->n / 2, left = -self->singles[v] - part.additive;
    double scale = count ? fmin(1, part.additive / fmax(-half_n * part.log_residual, 1e-9)) : 1;
    double more = scale * half_n * fmax(0, part.log_residual - log_residual);
    return part.additive - (left > 0 ? left * expm1(-more / left) : 0);
}

/* Most changes to a hub leave its strongest neighbours as they were, so their fit is remembered. */
static bool is_part_of_hub(int count, chd_neighbourhood family) {
    return count > 1 && count < family.count;
}

static void fit_additively(chd_conditionals *self, chd_neighbourhood family, charges charged,
                           entry *fit) {
    int v = family.variable, room = chd_linear_room(self);
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS];
    int count = chd_choose_predictors(self, family, room, room, predictors);
    if (is_part_of_hub(count, family)) {
        entry part = look_up(self, (chd_neighbourhood){v, predictors, count});
        fit->additive = part.additive;
        fit->log_residual = part.log_residual;
        return;
    }
    fit->log_residual = chd_regress_linearly(&self->coding, v, predictors, count).log_residual;
    if (!chd_levels_of(self, v)) {
        double min_log_residual =
            log(fmax(CHD_MIN_RESIDUAL, self->statistics->rounding_proportion));
        fit->additive = fit->log_residual >= min_log_residual
                            ? -self->statistics->n / 2 * fit->log_residual
                            : -INFINITY;
    } else if (family.count == 1 && charged.discrete == 1) {
        fit->additive = fmax(0, fit->saturated);
    } else {
        fit->additive =
            logistic_fit(self, (chd_neighbourhood){v, predictors, count}, fit->log_residual);
    }
}

static void fit_both(chd_conditionals *self, chd_neighbourhood family, entry *fit) {
    charges charged = charges_of(self, family);
    fit->saturated = saturated_ratio(self, family, charged);
    fit_additively(self, family, charged, fit);
    double additive = fit->additive - charged.additive;
    if (chd_levels_of(self, family.variable) && charged.discrete < family.count &&
        self->coding.variables[family.variable].width) {
        bool may_win = charged.discrete > 1 && fit->saturated - charged.saturated > additive;
        fit->saturated = may_win ? crossed_fit(self, family, charged.discrete) : -INFINITY;
    }
    fit->score = isinf(additive) ? additive : fmax(additive, fit->saturated - charged.saturated);
}

/* ---- The memory of scores ---- */

/* Returns the slot for a set, or with a newcomer ≥ 0 for its bound, and sets the key. */
static entry *slot_for(const chd_conditionals *self, chd_neighbourhood family, int newcomer,
                       entry *keyed) {
    uint64_t *key = keyed->key;
    key[0] = chd_scramble((uint64_t)family.variable << 40 | (uint64_t)(newcomer + 1) << 20);
    key[1] = chd_scramble(key[0]);
    for (int i = 0; i < family.count; i++) {
        uint64_t hash = chd_scramble(family.neighbours[i] + 1U);
        key[0] += hash;
        key[1] ^= hash * hash >> 7 ^ hash;
    }
    return &self->memo[key[0] >> (64 - self->memo_bits)];
}

static bool holds(const entry *slot, const entry *keyed) {
    return slot->key[0] == keyed->key[0] && slot->key[1] == keyed->key[1];
}

static entry look_up(chd_conditionals *self, chd_neighbourhood family) {
    entry fit = {0}, *slot = slot_for(self, family, -1, &fit);
    if (family.count == 0) {
        return fit;
    }
    if (!holds(slot, &fit)) {
        fit_both(self, family, &fit);
        *slot = fit;
    }
    return *slot;
}

double chd_conditional_score(chd_conditionals *conditionals, chd_neighbourhood family) {
    return look_up(conditionals, family).score;
}

chd_neighbourhood chd_without_neighbour(chd_conditionals *self, chd_neighbourhood family,
                                        int neighbour) {
    int count = 0;
    for (int i = 0; i < family.count; i++) {
        self->others[count] = family.neighbours[i];
        count += family.neighbours[i] != neighbour;
    }
    return (chd_neighbourhood){family.variable, self->others, count};
}

double chd_conditional_bound(chd_conditionals *conditionals, chd_neighbourhood family,
                             int newcomer) {
    chd_conditionals *self = conditionals;
    entry bound = {0}, *slot = slot_for(self, family, newcomer, &bound);
    if (holds(slot, &bound)) {
        return slot->score;
    }
    int v = family.variable;
    entry base = look_up(self, chd_without_neighbour(self, family, newcomer));
    charges charged = charges_of(self, family);
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS];
    int count = chd_choose_predictors(self, family, chd_linear_room(self), chd_linear_room(self),
                                      predictors);
    double left = is_part_of_hub(count, family)
                      ? look_up(self, (chd_neighbourhood){v, predictors, count}).log_residual
                      : chd_regress_linearly(&self->coding, v, predictors, count).log_residual;
    double linear = self->statistics->n / 2 * fmax(base.log_residual - left, 0);
    double gain = chd_levels_of(self, v) ? 2 * linear + bound_margin : linear;
    bound.score = fmax(base.additive + gain - charged.additive,
                       saturated_ratio(self, family, charged) - charged.saturated);
    *slot = bound;
    return bound.score;
}

double chd_conditional_information(chd_conditionals *conditionals, chd_neighbourhood family,
                                   int neighbour) {
    entry with = look_up(conditionals, family);
    entry rest = look_up(conditionals, chd_without_neighbour(conditionals, family, neighbour));
    bool is_saturated = with.score > with.additive - charges_of(conditionals, family).additive;
    return fmax(0, is_saturated ? with.saturated - fmax(rest.saturated, rest.additive)
                                : with.additive - rest.additive);
}
