/* The gains of edges: one by one, and by the row or the clique. */
#include <math.h>

#include "scoring/evaluator.h"
#include "scoring/sample.h"

static int insert(uint16_t *set, int size, int variable) {
    int place = size;
    for (; place > 0 && set[place - 1] > variable; place--) {
        set[place] = set[place - 1];
    }
    set[place] = (uint16_t)variable;
    return size + 1;
}

/* f of `given` with u and v, either of which may be −1 for none. */
static double score_with(chd_evaluator *evaluator, const uint16_t *given, int size, int u, int v) {
    for (int i = 0; i < size; i++) {
        evaluator->joined[i] = given[i];
    }
    size = u < 0 ? size : insert(evaluator->joined, size, u);
    size = v < 0 ? size : insert(evaluator->joined, size, v);
    return chd_set_score(evaluator, evaluator->joined, size);
}

/* f of a set less its members at places i and j, which may be the same. */
static double score_without(chd_evaluator *evaluator, const uint16_t *set, int size, int i, int j) {
    int kept = 0;
    for (int place = 0; place < size; place++) {
        if (place != i && place != j) {
            evaluator->joined[kept++] = set[place];
        }
    }
    return chd_set_score(evaluator, evaluator->joined, kept);
}

static double as_gain(const chd_scorer *scorer, double change) {
    return isfinite(change) ? change + scorer->edge_prior : -INFINITY;
}

double chd_gain(chd_evaluator *evaluator, int u, int v, const uint16_t *given, int size) {
    double whole = score_with(evaluator, given, size, u, v);
    if (isinf(whole)) {
        return -INFINITY;
    }
    double gain =
        (whole + chd_set_score(evaluator, given, size)) -
        (score_with(evaluator, given, size, u, -1) + score_with(evaluator, given, size, -1, v));
    return as_gain(evaluator->scorer, gain);
}

void chd_marginal_gains(chd_evaluator *evaluator, int u, double *gains) {
    const chd_scorer *scorer = evaluator->scorer;
    int count = evaluator->statistics->count;
    if (chd_scorer_updates(scorer)) {
        bool refused =
            scorer->limit_sets && !chd_set_within_limits(evaluator, (uint16_t[]){0, 1}, 2);
        chd_gaussian_pair_fits(&evaluator->continuous, u, gains);
        for (int v = u + 1; v < count; v++) {
            gains[v] = refused ? -INFINITY : as_gain(scorer, gains[v] - scorer->cost);
        }
        return;
    }
    if (isnan(evaluator->singles[0])) {
        for (int v = 0; v < count; v++) {
            evaluator->singles[v] = chd_set_score(evaluator, &(uint16_t){(uint16_t)v}, 1);
        }
    }
    for (int v = u + 1; v < count; v++) {
        double pair = chd_set_score(evaluator, (uint16_t[]){(uint16_t)u, (uint16_t)v}, 2);
        gains[v] = as_gain(scorer, pair - (evaluator->singles[u] + evaluator->singles[v]));
    }
}

/* Far more than the rounding of a gain, which differs between two ways to compute it. */
static const double screening_margin = 1e-3;

static int screen_by_scores(chd_evaluator *evaluator, int u, double min, uint16_t *candidates,
                            int count) {
    const uint16_t hub = (uint16_t)evaluator->hub;
    double rest = chd_set_score(evaluator, &hub, 1) - score_with(evaluator, &hub, 1, u, -1);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int v = candidates[kept] = candidates[i];
        if (isnan(evaluator->with_hub[v])) {
            evaluator->with_hub[v] = score_with(evaluator, &hub, 1, v, -1);
        }
        kept += !(score_with(evaluator, &hub, 1, u, v) - evaluator->with_hub[v] + rest < min);
    }
    return kept;
}

/* `row` holds the correlations of u, or is NULL. */
static int screen_by_correlations(chd_evaluator *evaluator, int u, const double *row, double min,
                                  uint16_t *candidates, int count) {
    chd_correlations *correlations = &evaluator->continuous.correlations;
    double *with_hub = evaluator->with_hub, largest = 0, ridge = 0;
    for (int i = 0; i < count; i++) {
        int v = candidates[i];
        if (isnan(with_hub[v])) {
            with_hub[v] = chd_pair_correlation(correlations, evaluator->hub, v);
        }
        largest = fabs(with_hub[v]) > largest ? fabs(with_hub[v]) : largest;
    }
    double with_u = chd_pair_correlation(correlations, evaluator->hub, u);
    double critical = chd_critical_partial(&evaluator->continuous, with_u, 1 - largest * largest,
                                           min + evaluator->scorer->cost, &ridge);
    double d = 1 + ridge, scale = critical * (d * d - with_u * with_u);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int v = candidates[kept] = candidates[i];
        double partial =
            d * (row ? row[v] : chd_pair_correlation(correlations, u, v)) - with_u * with_hub[v];
        kept += !(partial * partial < scale * (d * d - with_hub[v] * with_hub[v]));
    }
    return kept;
}

int chd_screen_given(chd_evaluator *evaluator, int u, int hub, double min, bool is_in_order,
                     uint16_t *candidates, int count) {
    const chd_statistics *statistics = evaluator->statistics;
    for (int v = 0; hub != evaluator->hub && v < statistics->count; v++) {
        evaluator->with_hub[v] = NAN;
    }
    evaluator->hub = hub;
    min -= evaluator->scorer->edge_prior + screening_margin;
    if (!chd_scorer_updates(evaluator->scorer) || statistics->degrees_of_freedom < 3) {
        return screen_by_scores(evaluator, u, min, candidates, count);
    }
    /* A row of wide data repays its making only if a good part of it is read. */
    bool has_row =
        !chd_statistics_are_wide(statistics) || (is_in_order && 8 * count > statistics->count - u);
    const double *row = has_row ? chd_panel_row(&evaluator->continuous.panel, u) : NULL;
    return screen_by_correlations(evaluator, u, row, min, candidates, count);
}

void chd_clique_gains(chd_evaluator *evaluator, const uint16_t *set, int size, double *gains) {
    const chd_scorer *scorer = evaluator->scorer;
    double whole = chd_set_score(evaluator, set, size);
    bool by_inverse = chd_scorer_updates(scorer) && isfinite(whole);
    if (by_inverse && size >= 2) {
        chd_gaussian_clique_fits(&evaluator->continuous, set, size, gains);
    }
    for (int i = 0; i < size && !by_inverse; i++) {
        gains[(size_t)i * size + i] = score_without(evaluator, set, size, i, i);
    }
    for (int i = 0; i < size; i++) {
        for (int j = i + 1; j < size; j++) {
            double *gain = &gains[(size_t)i * size + j];
            if (by_inverse) {
                *gain -= scorer->cost;
            } else {
                *gain = (whole + score_without(evaluator, set, size, i, j)) -
                        (gains[(size_t)i * size + i] + gains[(size_t)j * size + j]);
            }
            *gain = as_gain(scorer, *gain);
        }
    }
}
