#include "model/general/loglinear.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graph/adjacency.h"
#include "graph/decomposition.h"
#include "graph/elimination.h"

enum {
    MAX_SWEEPS = 1000
};

/* The cells that one sweep may visit, which is a few milliseconds' worth, and all sweeps together.
 * Only a fit that runs off to a table with empty cells needs so many. */
static const double max_sweep_cells = 1 << 22, max_cells = 5e8;

/* Of a sweep's gain in log-likelihood, for each observation. */
static const double tolerance = 1e-12;

/* A margin of one of the cover's cliques. */
typedef struct margin {
    uint32_t *map; /* from the clique's cells to its own */
    size_t cells;
    double *target; /* the counts to scale it to */
} margin;

typedef struct clique {
    size_t cells;
    double *fitted;
    margin *generators; /* the graph's cliques that are scaled here */
    int generator_count;
    margin separator, in_parent; /* the first's target is what last passed between the two */
    int first_child, next_sibling;
} clique;

typedef struct scaling {
    chd_margins *margins;
    const uint16_t *variables;
    chd_adjacency graph;
    chd_decomposition cover;
    clique *cliques;
    double *sums; /* room for any margin */
    double sweep_cells, parameters;
    double gain; /* of the present sweep */
} scaling;

static size_t levels_at(const scaling *self, int place) {
    return (size_t)chd_statistics_levels(self->margins->statistics, self->variables[place]);
}

static double cells_of(const scaling *self, const uint16_t *set, int size) {
    double cells = 1;
    for (int i = 0; i < size; i++) {
        cells *= (double)levels_at(self, set[i]);
    }
    return cells;
}

/* Both sets ascend. The map is built up from the last variable, which changes fastest. */
static chd_status map_margin(scaling *self, const chd_part *whole, const uint16_t *set, int size,
                             margin *made) {
    double cells = cells_of(self, whole->clique, whole->clique_size);
    if ((self->sweep_cells += cells) > max_sweep_cells) {
        return CHD_ERROR_LIMIT;
    }
    made->cells = (size_t)cells_of(self, set, size);
    made->map = calloc((size_t)cells, sizeof *made->map);
    made->target = calloc(made->cells, sizeof *made->target);
    if (!made->map || !made->target) {
        return CHD_ERROR_MEMORY;
    }
    size_t filled = 1, stride = 1;
    for (int i = whole->clique_size - 1; i >= 0; i--) {
        size_t levels = levels_at(self, whole->clique[i]);
        size_t step = chd_set_holds(set, size, whole->clique[i]) ? stride : 0;
        for (size_t cell = filled; cell < filled * levels; cell++) {
            made->map[cell] = made->map[cell - filled] + (uint32_t)step;
        }
        filled *= levels;
        stride *= step ? levels : 1;
    }
    return CHD_OK;
}

static chd_status add_generator(scaling *self, int index, const uint16_t *set, int size) {
    clique *home = &self->cliques[index];
    margin *more = realloc(home->generators, ((size_t)home->generator_count + 1) * sizeof *more);
    if (!more) {
        return CHD_ERROR_MEMORY;
    }
    home->generators = more;
    margin *made = memset(&more[home->generator_count++], 0, sizeof *made);
    uint16_t variables[CHD_MAX_LOGLINEAR_CLIQUE];
    for (int i = 0; i < size; i++) {
        variables[i] = self->variables[set[i]];
    }
    chd_status status = map_margin(self, &self->cover.parts[index], set, size, made);
    return status ? status : chd_count_margin(self->margins, variables, size, made->target);
}

static bool joins_all(const scaling *self, int vertex, const uint16_t *set, int size) {
    for (int i = 0; i < size; i++) {
        if (vertex == set[i] || !chd_adjacency_has(&self->graph, vertex, set[i])) {
            return false;
        }
    }
    return true;
}

static bool is_maximal(const scaling *self, const uint16_t *set, int size) {
    for (size_t i = self->graph.first[set[0]]; i < self->graph.first[set[0] + 1]; i++) {
        if (joins_all(self, self->graph.neighbours[i], set, size)) {
            return false;
        }
    }
    return true;
}

/* Visits the complete sets that extend `set` by the clique's members from `next` on. Each belongs
 * to the one clique that holds it outside its separator, and has Π (levels − 1) parameters. */
static chd_status find_terms(scaling *self, int index, uint16_t *set, int size, int next,
                             double parameters, bool is_own) {
    const chd_part *part = &self->cover.parts[index];
    chd_status status = CHD_OK;
    if (is_own) {
        self->parameters += parameters;
        status = is_maximal(self, set, size) ? add_generator(self, index, set, size) : CHD_OK;
    }
    for (int i = next; i < part->clique_size && !status; i++) {
        int vertex = part->clique[i];
        if (joins_all(self, vertex, set, size)) {
            set[size] = (uint16_t)vertex;
            status =
                find_terms(self, index, set, size + 1, i + 1,
                           parameters * ((double)levels_at(self, vertex) - 1),
                           is_own || !chd_set_holds(part->separator, part->separator_size, vertex));
        }
    }
    return status;
}

static void fill_evenly(double *counts, size_t cells, double n) {
    for (size_t cell = 0; cell < cells; cell++) {
        counts[cell] = n / (double)cells;
    }
}

static chd_status prepare_clique(scaling *self, int index) {
    const chd_part *part = &self->cover.parts[index];
    clique *made = &self->cliques[index];
    double n = chd_statistics_n(self->margins->statistics);
    made->cells = (size_t)cells_of(self, part->clique, part->clique_size);
    made->fitted = malloc(made->cells * sizeof *made->fitted);
    if (!made->fitted) {
        return CHD_ERROR_MEMORY;
    }
    fill_evenly(made->fitted, made->cells, n);
    uint16_t set[CHD_MAX_LOGLINEAR_CLIQUE];
    chd_status status = find_terms(self, index, set, 0, 0, 1, false);
    if (status || part->parent < 0) {
        return status;
    }
    made->next_sibling = self->cliques[part->parent].first_child;
    self->cliques[part->parent].first_child = index;
    status = map_margin(self, part, part->separator, part->separator_size, &made->separator);
    status = status ? status
                    : map_margin(self, &self->cover.parts[part->parent], part->separator,
                                 part->separator_size, &made->in_parent);
    fill_evenly(made->separator.target, status ? 0 : made->separator.cells, n);
    return status;
}

static chd_status prepare(scaling *self, int count, const chd_edges *edges) {
    chd_edges chordal = {0};
    chd_status status = chd_adjacency_init(&self->graph, count, edges);
    status = status ? status : chd_chordal_cover(count, edges, &chordal);
    status = status ? status : chd_decompose(count, &chordal, &self->cover);
    chd_edges_clear(&chordal);
    double largest = 1, total = 0;
    for (int i = 0; i < self->cover.count && !status; i++) {
        const chd_part *part = &self->cover.parts[i];
        double cells = cells_of(self, part->clique, part->clique_size);
        largest = fmax(largest, cells);
        total += cells;
        status = part->clique_size > CHD_MAX_LOGLINEAR_CLIQUE || total > max_sweep_cells / 2
                     ? CHD_ERROR_LIMIT
                     : CHD_OK;
    }
    if (!status) {
        self->cliques = calloc((size_t)self->cover.count, sizeof *self->cliques);
        self->sums = malloc((size_t)largest * sizeof *self->sums);
        status = self->cliques && self->sums ? CHD_OK : CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < self->cover.count && !status; i++) {
        status = prepare_clique(self, i);
    }
    return status;
}

static void clear_margin(margin *cleared) {
    free(cleared->map);
    free(cleared->target);
}

static void clear(scaling *self) {
    for (int i = 0; self->cliques && i < self->cover.count; i++) {
        clique *cleared = &self->cliques[i];
        for (int g = 0; g < cleared->generator_count; g++) {
            clear_margin(&cleared->generators[g]);
        }
        clear_margin(&cleared->separator);
        clear_margin(&cleared->in_parent);
        free(cleared->generators);
        free(cleared->fitted);
    }
    free(self->cliques);
    free(self->sums);
    chd_decomposition_clear(&self->cover);
    chd_adjacency_clear(&self->graph);
}

static void sum_margin(const clique *whole, const margin *part, double *sums) {
    memset(sums, 0, part->cells * sizeof *sums);
    for (size_t cell = 0; cell < whole->cells; cell++) {
        sums[part->map[cell]] += whole->fitted[cell];
    }
}

static void multiply(clique *whole, const margin *part, const double *ratios) {
    for (size_t cell = 0; cell < whole->cells; cell++) {
        whole->fitted[cell] *= ratios[part->map[cell]];
    }
}

/* Scaling a margin m to the observed n raises the log-likelihood by exactly Σ n log(n / m). */
static void scale_to_generator(scaling *self, clique *whole, const margin *generator) {
    sum_margin(whole, generator, self->sums);
    for (size_t cell = 0; cell < generator->cells; cell++) {
        double observed = generator->target[cell];
        self->sums[cell] = observed > 0 ? observed / self->sums[cell] : 0;
        self->gain += observed > 0 ? observed * log(self->sums[cell]) : 0;
    }
    multiply(whole, generator, self->sums);
}

static void pass_message(scaling *self, const clique *from, const margin *in_from, clique *to,
                         const margin *in_to, double *last) {
    sum_margin(from, in_from, self->sums);
    for (size_t cell = 0; cell < in_from->cells; cell++) {
        double sum = self->sums[cell];
        self->sums[cell] = last[cell] > 0 ? sum / last[cell] : 0;
        last[cell] = sum;
    }
    multiply(to, in_to, self->sums);
}

/* Walks round the tree. The clique in hand always holds the true margin of the whole fit. */
static void sweep_tree(scaling *self, int root) {
    int here = root, next = -1;
    for (;;) {
        clique *now = &self->cliques[here];
        for (int g = 0; next < 0 && g < now->generator_count; g++) {
            scale_to_generator(self, now, &now->generators[g]);
        }
        next = next < 0 ? now->first_child : next;
        if (next > 0) {
            clique *child = &self->cliques[next];
            pass_message(self, now, &child->in_parent, child, &child->separator,
                         child->separator.target);
            here = next;
            next = -1;
        } else if (here == root) {
            return;
        } else {
            here = self->cover.parts[here].parent;
            pass_message(self, now, &now->separator, &self->cliques[here], &now->in_parent,
                         now->separator.target);
            next = now->next_sibling;
        }
    }
}

static chd_status iterate(scaling *self, int count, chd_timer *timer, int worker,
                          chd_loglinear_fit *fit) {
    double n = chd_statistics_n(self->margins->statistics);
    fit->parameters = self->parameters;
    fit->log_likelihood = 0;
    for (int place = 0; place < count; place++) {
        fit->log_likelihood -= n * log((double)levels_at(self, place));
    }
    for (int sweep = 0; sweep < MAX_SWEEPS && sweep * self->sweep_cells < max_cells; sweep++) {
        self->gain = 0;
        for (int i = 0; i < self->cover.count; i++) {
            if (self->cover.parts[i].parent < 0) {
                sweep_tree(self, i);
            }
        }
        fit->log_likelihood += self->gain;
        fit->work += 3 * self->sweep_cells + 100.0 * count;
        if (timer && !chd_timer_allows(timer, worker) && timer->cancelled) {
            return CHD_ERROR_CANCELLED;
        }
        if (self->gain < tolerance * n) {
            break;
        }
    }
    return CHD_OK;
}

chd_status chd_fit_loglinear(chd_margins *margins, const uint16_t *variables, int count,
                             const chd_edges *edges, chd_timer *timer, int worker,
                             chd_loglinear_fit *fit) {
    *fit = (chd_loglinear_fit){NAN, NAN, .work = 20.0 * count * ((double)edges->count + 100)};
    scaling self = {.margins = margins, .variables = variables};
    chd_status status = prepare(&self, count, edges);
    status = status ? status : iterate(&self, count, timer, worker, fit);
    clear(&self);
    return status == CHD_ERROR_LIMIT ? CHD_OK : status;
}
