#include "scoring/nodewise/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scoring/conditional/conditional.h"
#include "scoring/formula.h"
#include "scoring/sample.h"

/* Measured, over the remembered scores and the new ones of a whole search. */
static const double gain_cost = 20;

typedef struct term {
    uint16_t *neighbours; /* ascending */
    int count, capacity;
    double score;
} term;

typedef struct tables_nodewise {
    chd_nodewise base;
    const chd_statistics *statistics;
    chd_conditionals *conditionals;
    int variables;
    term *terms;
    uint16_t *changed;
} tables_nodewise;

/* It lasts until the next call. */
static chd_neighbourhood after_change(tables_nodewise *self, int v, int out, int in) {
    const term *now = &self->terms[v];
    int count = 0;
    for (int i = 0; i < now->count; i++) {
        self->changed[count] = now->neighbours[i];
        count += now->neighbours[i] != out;
    }
    if (in >= 0) {
        int place = count++;
        for (; place > 0 && self->changed[place - 1] > in; place--) {
            self->changed[place] = self->changed[place - 1];
        }
        self->changed[place] = (uint16_t)in;
    }
    return (chd_neighbourhood){v, self->changed, count};
}

static chd_status assign(chd_nodewise *nodewise, int v, const uint16_t *neighbours, int count) {
    tables_nodewise *self = (tables_nodewise *)nodewise;
    term *now = &self->terms[v];
    if (count > now->capacity) {
        uint16_t *larger = realloc(now->neighbours, (2 * (size_t)count + 1) * sizeof *larger);
        if (!larger) {
            return CHD_ERROR_MEMORY;
        }
        now->neighbours = larger;
        now->capacity = 2 * count;
    }
    if (count) {
        memcpy(now->neighbours, neighbours, (size_t)count * sizeof *neighbours);
    }
    now->count = count;
    now->score =
        chd_conditional_score(self->conditionals, (chd_neighbourhood){v, neighbours, count});
    return CHD_OK;
}

static double score(chd_nodewise *nodewise, int v) {
    return ((const tables_nodewise *)nodewise)->terms[v].score;
}

static double gain(chd_nodewise *nodewise, int v, int out, int in) {
    tables_nodewise *self = (tables_nodewise *)nodewise;
    return chd_conditional_score(self->conditionals, after_change(self, v, out, in)) -
           self->terms[v].score;
}

static double bound(chd_nodewise *nodewise, int v, int out, int in) {
    tables_nodewise *self = (tables_nodewise *)nodewise;
    if (in < 0) {
        return gain(nodewise, v, out, in);
    }
    return chd_conditional_bound(self->conditionals, after_change(self, v, out, in), in) -
           self->terms[v].score;
}

/* From experiment, in nanoseconds: a pass over the rows, and for a discrete variable some Newton
 * steps over the cases, which are the cells unless a neighbour is continuous. */
static double first_cost(chd_nodewise *nodewise, int v, int out, int in, bool is_bound) {
    static const double per_gaussian_gain = 250, newton_steps = 10;
    tables_nodewise *self = (tables_nodewise *)nodewise;
    chd_neighbourhood family = after_change(self, v, out, in);
    double rows = (double)self->statistics->rows, levels = self->statistics->variables[v].levels;
    double cells = levels, k = family.count + 1;
    for (int i = 0; i < family.count; i++) {
        int own = self->statistics->variables[family.neighbours[i]].levels;
        cells = fmin(rows, cells * (own ? own : rows));
    }
    double coefficients = fmin(k, 12) * (levels - 1);
    double fitting = levels > 0 && (!is_bound || in < 0)
                         ? newton_steps * cells * (50 + coefficients * coefficients)
                         : 0;
    return (rows * k + fitting) / per_gaussian_gain;
}

static chd_status change(chd_nodewise *nodewise, int v, int out, int in) {
    chd_neighbourhood changed = after_change((tables_nodewise *)nodewise, v, out, in);
    return assign(nodewise, v, changed.neighbours, changed.count);
}

static void release(chd_nodewise *nodewise) {
    tables_nodewise *self = (tables_nodewise *)nodewise;
    for (int v = 0; self->terms && v < self->variables; v++) {
        free(self->terms[v].neighbours);
    }
    chd_conditionals_free(self->conditionals);
    free(self->terms);
    free(self->changed);
    free(self);
}

/* Schwarz's cost makes a term Laplace's approximation to a marginal likelihood. The entropy
 * criterion takes 1 less, unless its own is higher. That is from experiment: its own alone lets in
 * chance edges with many rows, and Schwarz's misses true ones with few. */
double chd_tables_nodewise_cost(const chd_scorer *scorer, chd_nodewise_form form) {
    double schwarz = log(chd_statistics_n(scorer->statistics)) / 2;
    if (form == CHD_NODEWISE_MARGINAL) {
        return schwarz;
    }
    return scorer->formula == &chd_likelihood_formula ? scorer->cost
                                                      : fmax(scorer->cost, schwarz - 1);
}

chd_status chd_tables_nodewise_new(const chd_scorer *scorer, chd_nodewise_form form,
                                   chd_nodewise **nodewise) {
    static const chd_nodewise_methods methods = {.assign = assign,
                                                 .score = score,
                                                 .gain = gain,
                                                 .change = change,
                                                 .free = release,
                                                 .bound = bound,
                                                 .first_cost = first_cost};
    *nodewise = NULL;
    tables_nodewise *self = malloc(sizeof *self);
    if (!self) {
        return CHD_ERROR_MEMORY;
    }
    int variables = chd_statistics_variables(scorer->statistics);
    *self = (tables_nodewise){{&methods, gain_cost},
                              .statistics = scorer->statistics,
                              .variables = variables,
                              .terms = calloc((size_t)variables, sizeof(term)),
                              .changed = calloc((size_t)variables, sizeof(uint16_t))};
    chd_status status =
        self->terms && self->changed
            ? chd_conditionals_new(scorer->statistics, chd_tables_nodewise_cost(scorer, form),
                                   &self->conditionals)
            : CHD_ERROR_MEMORY;
    if (status) {
        release(&self->base);
        return status;
    }
    *nodewise = &self->base;
    return CHD_OK;
}
