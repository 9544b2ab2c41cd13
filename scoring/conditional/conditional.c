#include "scoring/conditional/conditional.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "scoring/conditional/logistic.h"
#include "scoring/determinant.h"
#include "scoring/sample.h"
#include "scoring/scorer.h"

enum {
    MAX_SATURATED = 48, /* neighbours */
    MAX_MEMO_BITS = 19,

    /* From experiment. A logistic regression takes only so many of the strongest neighbours. More
     * would be more exact at hubs, and far slower. */
    MAX_LOGISTIC_PREDICTORS = 12
};

/* The logistic gain of a predictor is taken to be below twice its linear gain, plus this. */
static const double bound_margin = 0.5;

/* What is known of a neighbourhood. Fits are log-likelihoods, less that with no neighbours. */
typedef struct entry {
    uint64_t key[2]; /* a hash of 128 bits, so that no two sets will ever share one */
    double score;
    double additive, saturated; /* fits; −∞ where a model is out of reach */
    double log_residual;        /* of the linear regression */
} entry;

typedef struct ranked {
    double association;
    int variable;
} ranked;

struct chd_conditionals {
    const chd_statistics *statistics;
    double cost;
    chd_coding coding;
    chd_logistic logistic;
    chd_scorer *scorer; /* `bic`, whose likelihoods of tables are the quickest to be had */
    chd_evaluator *evaluator;
    double *singles; /* the log-likelihood of each variable */
    entry *memo;
    int memo_bits;
    ranked *ranking;
    uint16_t *others;
};

static int levels_of(const chd_conditionals *self, int v) {
    return self->statistics->variables[v].levels;
}

/* The degrees of freedom of one variable. */
static double width_of(const chd_conditionals *self, int v) {
    return levels_of(self, v) ? levels_of(self, v) - 1 : 1;
}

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
    status = status ? status : chd_evaluator_new(self->scorer, MAX_SATURATED + 1, &self->evaluator);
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
    double columns = 0, cells = 1, cost = self->cost * width_of(self, family.variable);
    int discrete = 0;
    for (int i = 0; i < family.count; i++) {
        int levels = levels_of(self, family.neighbours[i]);
        columns += width_of(self, family.neighbours[i]);
        cells = fmin(cells * (levels ? levels : 1), 1e100);
        discrete += levels > 0;
    }
    return (charges){cost * columns, cost * (cells - 1 + family.count - discrete), discrete};
}

/* ℓ(N + v) − ℓ(N) − ℓ(v). For a discrete v with continuous neighbours that is the gain of a
 * discriminant analysis, which only resembles the gain of a conditional likelihood. */
static double saturated_ratio(chd_conditionals *self, chd_neighbourhood family, charges charged) {
    int v = family.variable, place = family.count;
    double most = levels_of(self, v) ? -self->singles[v] : 12 * self->statistics->n;
    if (family.count > MAX_SATURATED || charged.saturated - charged.additive > most) {
        return -INFINITY;
    }
    uint16_t set[MAX_SATURATED + 1];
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

static int compare_ranked(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->association != b->association ? (a->association < b->association ? 1 : -1)
                                            : a->variable - b->variable;
}

/* Lists all the neighbours, or the strongest that fit in `most` predictors and `room` columns. */
static int choose_predictors(chd_conditionals *self, chd_neighbourhood family, int most, int room,
                             uint16_t predictors[static CHD_MAX_DESIGN_COLUMNS]) {
    int v = family.variable, columns = 0, count = 0;
    for (int i = 0; i < family.count; i++) {
        self->ranking[i] = (ranked){0, family.neighbours[i]};
        columns += self->coding.variables[family.neighbours[i]].width;
    }
    if (columns > room || family.count > most) {
        for (int i = 0; i < family.count; i++) {
            double left =
                chd_regress_linearly(&self->coding, v, &family.neighbours[i], 1).log_residual;
            self->ranking[i].association = isnan(left) ? 0 : -left;
        }
        qsort(self->ranking, (size_t)family.count, sizeof *self->ranking, compare_ranked);
    }
    for (int i = 0; i < family.count && count < most; i++) {
        int width = self->coding.variables[self->ranking[i].variable].width;
        if (width && width <= room) {
            room -= width;
            int place = count++;
            for (; place > 0 && predictors[place - 1] > self->ranking[i].variable; place--) {
                predictors[place] = predictors[place - 1];
            }
            predictors[place] = (uint16_t)self->ranking[i].variable;
        }
    }
    return count;
}

/* The columns that a linear regression may have, as the limit on cliques would allow. */
static int linear_room(const chd_conditionals *self) {
    return (int)fmin(CHD_MAX_DESIGN_COLUMNS, fmax(2, self->statistics->n / 2 - 1));
}

/* A logistic regression with an intercept for each cell of the discrete neighbours. */
static double crossed_fit(chd_conditionals *self, chd_neighbourhood family, int discrete) {
    uint16_t sorted[MAX_SATURATED];
    for (int i = 0, front = 0, back = discrete; i < family.count; i++) {
        sorted[levels_of(self, family.neighbours[i]) ? front++ : back++] = family.neighbours[i];
    }
    return chd_logistic_gain(&self->logistic, family.variable, sorted, family.count, discrete);
}

static entry look_up(chd_conditionals *self, chd_neighbourhood family);

/* Neighbours that the logistic regression has no room for add their linear gain, scaled as that of
 * the others was, and kept below the entropy that those leave. */
static double logistic_fit(chd_conditionals *self, chd_neighbourhood family, double log_residual) {
    int v = family.variable, room = CHD_MAX_COEFFICIENTS / (int)fmax(1, width_of(self, v)) - 1;
    uint16_t strongest[CHD_MAX_DESIGN_COLUMNS];
    int count = choose_predictors(self, family, MAX_LOGISTIC_PREDICTORS, room, strongest);
    if (count == family.count) {
        return fmax(0, chd_logistic_gain(&self->logistic, v, strongest, count, 0));
    }
    entry part = look_up(self, (chd_neighbourhood){v, strongest, count});
    double half_n = self->statistics->n / 2, left = -self->singles[v] - part.additive;
    double scale = count ? fmin(1, part.additive / fmax(-half_n * part.log_residual, 1e-9)) : 1;
    double more = scale * half_n * fmax(0, part.log_residual - log_residual);
    return part.additive - (left > 0 ? left * expm1(-more / left) : 0);
}

static void fit_additively(chd_conditionals *self, chd_neighbourhood family, charges charged,
                           entry *fit) {
    int v = family.variable, room = linear_room(self);
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS];
    int count = choose_predictors(self, family, room, room, predictors);
    fit->log_residual = chd_regress_linearly(&self->coding, v, predictors, count).log_residual;
    if (!levels_of(self, v)) {
        double least = log(fmax(CHD_MIN_RESIDUAL, self->statistics->rounding_share));
        fit->additive =
            fit->log_residual >= least ? -self->statistics->n / 2 * fit->log_residual : -INFINITY;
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
    if (levels_of(self, family.variable) && charged.discrete < family.count &&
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

/* It lasts until the next call. */
static chd_neighbourhood without(chd_conditionals *self, chd_neighbourhood family, int neighbour) {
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
    entry base = look_up(self, without(self, family, newcomer));
    charges charged = charges_of(self, family);
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS];
    int count = choose_predictors(self, family, linear_room(self), linear_room(self), predictors);
    double left = chd_regress_linearly(&self->coding, v, predictors, count).log_residual;
    double linear = self->statistics->n / 2 * fmax(base.log_residual - left, 0);
    double gain = levels_of(self, v) ? 2 * linear + bound_margin : linear;
    bound.score = fmax(base.additive + gain - charged.additive,
                       saturated_ratio(self, family, charged) - charged.saturated);
    *slot = bound;
    return bound.score;
}

double chd_conditional_information(chd_conditionals *conditionals, chd_neighbourhood family,
                                   int neighbour) {
    entry with = look_up(conditionals, family);
    entry rest = look_up(conditionals, without(conditionals, family, neighbour));
    bool is_saturated = with.score > with.additive - charges_of(conditionals, family).additive;
    return fmax(0, is_saturated ? with.saturated - fmax(rest.saturated, rest.additive)
                                : with.additive - rest.additive);
}

/* Turns a slope between columns into one between variables, which rise from their first level. */
static double oriented(const chd_conditionals *self, int u, int v, double slope) {
    const chd_coded_variable *coded = self->coding.variables;
    return coded[u].reference == coded[v].reference ? slope : -slope;
}

double chd_conditional_slope(chd_conditionals *conditionals, chd_neighbourhood family,
                             int neighbour) {
    chd_conditionals *self = conditionals;
    if (width_of(self, family.variable) != 1 || width_of(self, neighbour) != 1) {
        return NAN;
    }
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS + 1];
    int room = linear_room(self) - 1;
    int count = choose_predictors(self, without(self, family, neighbour), room, room, predictors);
    predictors[count] = (uint16_t)neighbour;
    double slope =
        chd_regress_linearly(&self->coding, family.variable, predictors, count + 1).last_slope;
    return oriented(self, family.variable, neighbour, slope);
}

/* ---- All of a variable's neighbours at once ---- */

typedef struct selection {
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS];
    int count;
} selection;

static selection strongest_within(chd_conditionals *self, chd_neighbourhood family, int room) {
    selection chosen = {0};
    chosen.count = choose_predictors(self, family, room, room, chosen.predictors);
    return chosen;
}

/* The first column of a variable in the regression on a selection, or −1. */
static int column_in(const chd_conditionals *self, const selection *chosen, int v) {
    for (int i = 0, column = 0; i < chosen->count && chosen->predictors[i] <= v; i++) {
        if (chosen->predictors[i] == v) {
            return column;
        }
        column += self->coding.variables[chosen->predictors[i]].width;
    }
    return -1;
}

static bool is_solved(chd_conditionals *self, int v, const selection *chosen) {
    return !isnan(
        chd_regress_linearly(&self->coding, v, chosen->predictors, chosen->count).log_residual);
}

/* The chosen neighbours share one regression. Each of the others is added to a second, which has
 * one column fewer. */
static chd_status find_slopes(chd_conditionals *self, chd_neighbourhood family,
                              const selection *chosen, chd_limits *limits, double done,
                              chd_effect *effects) {
    int v = family.variable;
    double slopes[CHD_MAX_DESIGN_COLUMNS] = {0};
    bool has_slopes = is_solved(self, v, chosen);
    if (has_slopes) {
        chd_fitted_slopes(&self->coding, chosen->predictors, chosen->count, slopes);
    }
    selection base = strongest_within(self, family, linear_room(self) - 1);
    bool has_base = chosen->count < family.count && is_solved(self, v, &base);
    double rows = self->statistics->kind == CHD_GAUSSIAN ? 0 : (double)self->statistics->rows;
    chd_status status = CHD_OK;
    for (int i = 0; i < family.count && !status; i++) {
        int u = family.neighbours[i], column = column_in(self, chosen, u);
        if (width_of(self, u) != 1) {
            continue;
        }
        if (column >= 0) {
            effects[i].slope = has_slopes ? oriented(self, v, u, slopes[column]) : NAN;
        } else if (column_in(self, &base, u) >= 0) { /* in place of a wider variable */
            effects[i].slope = chd_conditional_slope(self, family, u);
            has_base = is_solved(self, v, &base);
        } else if (has_base) {
            effects[i].slope = oriented(
                self, v, u, chd_added_slope(&self->coding, v, base.predictors, base.count, u));
        }
        status = chd_count_arithmetic(limits, base.count * (base.count + rows), done);
    }
    return status;
}

chd_status chd_conditional_effects(chd_conditionals *conditionals, chd_neighbourhood family,
                                   chd_limits *limits, double done, chd_effect *effects) {
    chd_conditionals *self = conditionals;
    int v = family.variable;
    for (int i = 0; i < family.count; i++) {
        effects[i] = (chd_effect){NAN, 0};
    }
    selection chosen = strongest_within(self, family, linear_room(self));
    double rows = self->statistics->kind == CHD_GAUSSIAN ? 0 : (double)self->statistics->rows;
    double work = pow(chosen.count + 2, 2) * (30 + rows);
    chd_status status = chd_count_arithmetic(limits, work, done);
    if (!status && family.count > 0 && width_of(self, v) == 1) {
        status = find_slopes(self, family, &chosen, limits, done, effects);
    }
    /* Beyond the saturated model's reach, a neighbour that is not chosen changes no fit. */
    bool may_saturate = family.count <= MAX_SATURATED + 1;
    for (int i = 0; i < family.count && !status; i++) {
        int u = family.neighbours[i];
        if ((levels_of(self, v) || levels_of(self, u)) &&
            (may_saturate || column_in(self, &chosen, u) >= 0)) {
            effects[i].information = chd_conditional_information(self, family, u);
            status = chd_count_arithmetic(limits, work, done);
        }
    }
    return status;
}
