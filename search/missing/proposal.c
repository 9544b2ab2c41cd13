#include "search/missing/proposal.h"

#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"
#include "model/missing/curvature.h"

enum {
    /* From experiment: more candidates make a round slower, and save few rounds. */
    CANDIDATES_PER_VARIABLE = 3,
    MIN_CANDIDATES = 100,
    MAX_PARAMETERS = 2000,
    /* A new edge needs so many rows that observe both its ends, and two more for each neighbour of
     * the busier end. With fewer, the likelihood may have no maximum. */
    MIN_OVERLAP = 5
};

static const double min_gain = 0.05; /* in nats; the fits are no more exact */

typedef struct candidate {
    chd_edge pair;
    double promise;
} candidate;

typedef struct proposer {
    chd_normal_em *em;
    const chd_edges *graph;
    const chd_proposal_rules *rules;
    size_t p;
    double *precision, *covariance, *gradient, *scratch; /* p × p, and two of them for the last */
    chd_edge *pairs; /* the diagonal, the edges, and then the candidates */
    chd_curvature model;
    int *degrees, *trees; /* the latter name each variable's tree among the edges added */
} proposer;

static bool invert_fit(proposer *self) {
    const chd_normal_fit *fit = &self->em->fit;
    size_t p = self->p;
    for (size_t i = 0; i < p * p; i++) {
        self->precision[i] = self->covariance[i] =
            fit->joint.matrix[i / p * (p + fit->regressors + 1) + i % p];
    }
    bool is_regular = chd_cholesky((int)p, self->covariance) == 0 &&
                      chd_cholesky_invert((int)p, self->covariance);
    for (size_t u = 0; u < p; u++) {
        for (size_t v = 0; v < u; v++) {
            self->covariance[u * p + v] = self->covariance[v * p + u];
        }
    }
    return is_regular;
}

static double squared_correlation(size_t p, const double *off, const double *on, size_t u,
                                  size_t v) {
    return off[u * p + v] * off[u * p + v] / (on[u * p + u] * on[v * p + v]);
}

static int compare_promise(const void *a, const void *b) {
    double first = ((const candidate *)a)->promise, second = ((const candidate *)b)->promise;
    return (first < second) - (first > second);
}

static bool has_rows_for(const proposer *self, size_t u, size_t v) {
    int degree = self->degrees[u] > self->degrees[v] ? self->degrees[u] : self->degrees[v];
    return self->em->fit.n * self->rules->overlaps[u * self->p + v] >
           MIN_OVERLAP + 2 * degree - 0.5;
}

/* A pair promises as much as the fit misses of its correlation, or of its partial correlation. The
 * completed data show each in proportion to the overlap. */
static chd_status choose_pairs(proposer *self) {
    size_t p = self->p, count = 0, free_count = p + self->graph->count;
    const double *sums = self->em->fit.residuals;
    for (size_t i = 0; i < p * p; i++) {
        self->gradient[i] = sums[i] - self->covariance[i];
    }
    double *partial = self->scratch + p * p;
    int size = (int)p;
    chd_multiply_transposed(size, size, size, self->precision, self->gradient, self->scratch, size);
    chd_multiply_transposed(size, size, size, self->scratch, self->precision, partial, size);
    candidate *all = calloc(p * p / 2 + 1, sizeof *all);
    for (size_t u = 0; all && u < p; u++) {
        for (size_t v = u + 1; v < p; v++) {
            if (!self->rules->is_fixed[u * p + v] && has_rows_for(self, u, v) &&
                chd_edges_find(self->graph, (int)u, (int)v) < 0) {
                double missed = fmax(squared_correlation(p, self->gradient, self->covariance, u, v),
                                     squared_correlation(p, partial, self->precision, u, v));
                all[count++] = (candidate){{(uint16_t)u, (uint16_t)v},
                                           missed / self->rules->overlaps[u * p + v]};
            }
        }
    }
    size_t wanted = MIN_CANDIDATES + CANDIDATES_PER_VARIABLE * p;
    self->model.count = free_count + (count < wanted ? count : wanted);
    if (!all || !(self->pairs = calloc(self->model.count, sizeof *self->pairs))) {
        free(all);
        return CHD_ERROR_MEMORY;
    }
    qsort(all, count, sizeof *all, compare_promise);
    for (size_t e = 0; e < self->model.count; e++) {
        self->pairs[e] = e < p            ? (chd_edge){(uint16_t)e, (uint16_t)e}
                         : e < free_count ? self->graph->items[e - p]
                                          : all[e - free_count].pair;
    }
    free(all);
    return CHD_OK;
}

/* What flipping j adds to the score, after i if that differs. The quadratic model holds only near
 * the fit, where it cannot yet see that new edges explain each other. So those of one proposal form
 * a forest, and the first proposal is the Chow–Liu forest of the observed pairs. */
static double gain_of(const proposer *self, size_t i, size_t j) {
    chd_edge pair = self->pairs[j];
    size_t entry = pair.u * self->p + pair.v;
    bool is_edge = chd_curvature_has(&self->model, j);
    if (self->rules->is_fixed[entry] || (!is_edge && (self->trees[pair.u] == self->trees[pair.v] ||
                                                      !has_rows_for(self, pair.u, pair.v)))) {
        return -INFINITY;
    }
    return chd_curvature_gain(&self->model, i, j) +
           (is_edge ? 1 : -1) * self->rules->penalties[entry];
}

/* The best flip, which has `first` and `second` equal, or failing that the best exchange. */
static bool find_move(const proposer *self, size_t *first, size_t *second) {
    size_t count = self->model.count;
    double best = min_gain;
    for (size_t j = self->p; j < count; j++) {
        double gain = gain_of(self, j, j);
        if (gain > best) {
            best = gain;
            *first = *second = j;
        }
    }
    bool has_flip = best > min_gain;
    for (size_t i = self->p; i < count && !has_flip; i++) {
        double loss = chd_curvature_has(&self->model, i) ? gain_of(self, i, i) : -INFINITY;
        for (size_t j = self->p; j < count && loss > -INFINITY; j++) {
            double gain =
                chd_curvature_has(&self->model, j) ? -INFINITY : loss + gain_of(self, i, j);
            if (gain > best) {
                best = gain;
                *first = i;
                *second = j;
            }
        }
    }
    return best > min_gain;
}

static void flip(proposer *self, size_t index) {
    chd_edge pair = self->pairs[index];
    chd_curvature_flip(&self->model, index);
    int change = chd_curvature_has(&self->model, index) ? 1 : -1, joined = self->trees[pair.v];
    self->degrees[pair.u] += change;
    self->degrees[pair.v] += change;
    for (size_t v = 0; v < self->p && change > 0; v++) {
        self->trees[v] = self->trees[v] == joined ? self->trees[pair.u] : self->trees[v];
    }
}

static chd_status propose(chd_reporter *reporter, proposer *self, chd_edges *moves) {
    for (size_t v = 0; v < self->p; v++) {
        self->trees[v] = (int)v;
    }
    for (size_t e = 0; e < self->graph->count; e++) {
        self->degrees[self->graph->items[e].u]++;
        self->degrees[self->graph->items[e].v]++;
    }
    chd_status status = invert_fit(self) ? choose_pairs(self) : CHD_ERROR_DATA;
    status = status ? status
                    : chd_expand_observed(reporter, self->em, self->covariance, self->pairs,
                                          self->p + self->graph->count, &self->model);
    chd_limits limits = {reporter, "imputing", .done = NAN};
    for (size_t first = 0, second = 0; !status && find_move(self, &first, &second);) {
        chd_edge one = self->pairs[first],
                 other = first == second ? (chd_edge){0} : self->pairs[second];
        flip(self, first);
        if (first != second) {
            flip(self, second);
        }
        status = chd_edges_append(moves, &(chd_edges){(chd_edge[]){one, other}, 2, 2});
        status = status ? status
                        : chd_count_arithmetic(
                              &limits, (double)self->model.count * (double)self->model.count, NAN);
    }
    return status == CHD_ERROR_DATA ? CHD_OK : status;
}

chd_status chd_propose_moves(chd_reporter *reporter, chd_normal_em *em, const chd_edges *graph,
                             const chd_proposal_rules *rules, chd_edges *moves) {
    size_t p = (size_t)em->fit.variables;
    if (p + graph->count > MAX_PARAMETERS) {
        return CHD_OK;
    }
    double *block = calloc(5 * p * p, sizeof *block);
    int *numbers = calloc(2 * p, sizeof *numbers);
    proposer self = {em, graph, rules, p, block, .degrees = numbers};
    chd_status status = CHD_ERROR_MEMORY;
    if (block && numbers) {
        self.covariance = block + p * p;
        self.gradient = block + 2 * p * p;
        self.scratch = block + 3 * p * p;
        self.trees = numbers + p;
        status = propose(reporter, &self, moves);
    }
    free(self.model.matrix);
    free(self.pairs);
    free(numbers);
    free(block);
    return status;
}
