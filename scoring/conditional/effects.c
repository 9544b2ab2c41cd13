/* What each neighbour does to a variable, given the others: its slope and its information. */
#include <math.h>

#include "scoring/conditional/workspace.h"

/* Turns a slope between columns into one between variables, which rise from their first level. */
static double oriented(const chd_conditionals *self, int u, int v, double slope) {
    const chd_coded_variable *coded = self->coding.variables;
    return coded[u].reference == coded[v].reference ? slope : -slope;
}

double chd_conditional_slope(chd_conditionals *conditionals, chd_neighbourhood family,
                             int neighbour) {
    chd_conditionals *self = conditionals;
    if (chd_width_of(self, family.variable) != 1 || chd_width_of(self, neighbour) != 1) {
        return NAN;
    }
    uint16_t predictors[CHD_MAX_DESIGN_COLUMNS + 1];
    int room = chd_linear_room(self) - 1;
    int count = chd_choose_predictors(self, chd_without_neighbour(self, family, neighbour), room,
                                      room, predictors);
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
    chosen.count = chd_choose_predictors(self, family, room, room, chosen.predictors);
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
    selection base = strongest_within(self, family, chd_linear_room(self) - 1);
    bool has_base = chosen->count < family.count && is_solved(self, v, &base);
    double rows = self->statistics->kind == CHD_GAUSSIAN ? 0 : (double)self->statistics->rows;
    chd_status status = CHD_OK;
    for (int i = 0; i < family.count && !status; i++) {
        int u = family.neighbours[i], column = column_in(self, chosen, u);
        if (chd_width_of(self, u) != 1) {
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
                                   chd_effect_kind wanted, chd_limits *limits, double done,
                                   chd_effect *effects) {
    chd_conditionals *self = conditionals;
    int v = family.variable;
    for (int i = 0; i < family.count; i++) {
        effects[i] = (chd_effect){NAN, 0, 0};
    }
    selection chosen = strongest_within(self, family, chd_linear_room(self));
    double rows = self->statistics->kind == CHD_GAUSSIAN ? 0 : (double)self->statistics->rows;
    double work = pow(chosen.count + 2, 2) * (30 + rows);
    chd_status status = chd_count_arithmetic(limits, work, done);
    if (!status && family.count > 0 && chd_width_of(self, v) == 1) {
        status = find_slopes(self, family, &chosen, limits, done, effects);
    }
    /* Beyond the saturated model's reach, a neighbour that is not chosen changes no fit. */
    bool may_saturate = family.count <= CHD_MAX_SATURATED + 1;
    for (int i = 0; wanted != CHD_SLOPES && i < family.count && !status; i++) {
        int u = family.neighbours[i];
        if (!may_saturate && column_in(self, &chosen, u) < 0) {
            double cost = self->cost * chd_width_of(self, v) * chd_width_of(self, u);
            effects[i].score = wanted == CHD_SCORES ? -cost : 0;
            continue;
        }
        if (chd_levels_of(self, v) || chd_levels_of(self, u)) {
            effects[i].information = chd_conditional_information(self, family, u);
        }
        if (wanted == CHD_SCORES) {
            effects[i].score = chd_conditional_score(self, family);
            effects[i].score -= chd_conditional_score(self, chd_without_neighbour(self, family, u));
        }
        status = chd_count_arithmetic(limits, work, done);
    }
    return status;
}
