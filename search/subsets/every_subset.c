/* Every subset, depth first. A subset's children each add one later candidate, so it needs only the
 * residual sums of those candidates and the responses. Half of all subsets have none left, and a
 * quarter have one, so the mean cost of a subset does not grow with the number of candidates. */
#include <stdlib.h>
#include <string.h>

#include "base/timer.h"
#include "search/subsets/choice.h"

typedef struct walk {
    const chd_choice *choice;
    chd_subset_selection *selection;
    size_t size;    /* of the matrices: the design's columns and responses */
    double *levels; /* for each size of subset, the lower triangle of its residual sums */
    double *pivots, *work;
    uint16_t *responses; /* their places in a matrix */
    chd_timer timer;
    size_t look_interval; /* subsets between looks at the clock; fewer if they are large */
    bool is_stopped;
} walk;

static double log_sum(double a, double b) {
    double larger = fmax(a, b), difference = fmin(a, b) - larger;
    return difference > -40 ? larger + log1p(exp(difference)) : larger;
}

/* Sets `to` to the sums that `from` leaves after regression on a term, for the columns past it.
 * Returns how many of the term's columns are not aliased, or 0 if the walk must stop. */
static int eliminate(walk *w, int term, const double *from, double *to) {
    size_t size = w->size, first = w->choice->design->first[term];
    int rank = 0;
    for (size_t c = first; c < (size_t)w->choice->design->first[term + 1]; c++) {
        if (w->look_interval == 1 && term >= w->choice->fixed && !chd_timer_allows(&w->timer, 0)) {
            w->is_stopped = true;
            return 0;
        }
        double left = from[c * size + c];
        if (!(left >= w->choice->design->min_residual)) {
            continue;
        }
        for (size_t u = c + 1; u < size; u++) {
            w->pivots[u] = from[u * size + c];
            double multiple = w->pivots[u] / left;
            for (size_t v = c + 1; v <= u; v++) {
                to[u * size + v] = from[u * size + v] - multiple * w->pivots[v];
            }
        }
        from = to;
        rank++;
    }
    return rank;
}

static double score_subset(walk *w, const double *sums, uint64_t subset, int size, int rank) {
    chd_subset_selection *selection = w->selection;
    chd_block block = {sums, w->size, w->responses, w->choice->design->responses};
    double log_determinant = chd_residual_log_determinant(w->choice->design, &block, w->work);
    double score = chd_choice_score(w->choice, size, rank, log_determinant);
    selection->met_exact_fit |= log_determinant == -INFINITY;
    chd_ranking_offer(&selection->ranking, &subset, score);
    if (++selection->steps % w->look_interval == 0) {
        w->timer.done = ldexp((double)selection->steps, -w->choice->candidates);
        w->timer.best_score = selection->ranking.scores[0];
        w->is_stopped = !chd_timer_allows(&w->timer, 0);
    }
    return score;
}

/* Returns log Σ exp(score) over the subset and all that add candidates from `next` on. Until the
 * walk ends, the probabilities of inclusion are such sums too. */
static double visit(walk *w, uint64_t subset, int size, int rank, int next) {
    const chd_choice *choice = w->choice;
    double *sums = w->levels + size * w->size * w->size, *inclusion = w->selection->inclusion;
    double total = score_subset(w, sums, subset, size, rank);
    for (int j = next; j < choice->candidates && total > -INFINITY && !w->is_stopped; j++) {
        int added = eliminate(w, choice->fixed + j, sums, sums + w->size * w->size);
        if (added > 0 && chd_choice_admits(choice, size + 1, rank + added)) {
            double branch = visit(w, subset | (uint64_t)1 << j, size + 1, rank + added, j + 1);
            inclusion[j] = log_sum(inclusion[j], branch);
            total = log_sum(total, branch);
        }
    }
    return total;
}

static void walk_all(walk *w) {
    const chd_choice *choice = w->choice;
    const chd_design *design = choice->design;
    chd_subset_selection *selection = w->selection;
    for (size_t u = 0; u < w->size; u++) {
        for (size_t v = 0; v <= u; v++) {
            w->levels[u * w->size + v] =
                chd_statistics_correlation(design->statistics, (int)u, (int)v);
        }
    }
    for (int y = 0; y < design->responses; y++) {
        w->responses[y] = (uint16_t)(design->columns + y);
    }
    int rank = 0;
    for (int term = 0; term < choice->fixed; term++) {
        rank += eliminate(w, term, w->levels, w->levels);
    }
    for (int j = 0; j < choice->candidates; j++) {
        selection->inclusion[j] = -INFINITY;
    }
    double total = visit(w, 0, 0, rank, 0);
    selection->log_total = w->is_stopped ? NAN : total;
    for (int j = 0; j < choice->candidates; j++) {
        selection->inclusion[j] =
            w->is_stopped ? NAN : fmin(1, exp(selection->inclusion[j] - total));
    }
    selection->ending = !w->is_stopped       ? CHD_ENDED_FINISHED
                        : w->timer.cancelled ? CHD_ENDED_CANCELLED
                                             : CHD_ENDED_SECONDS;
    selection->disagreement = NAN;
    selection->seconds = chd_timer_seconds(&w->timer);
}

chd_status chd_select_exactly(const chd_choice *choice, const chd_run_settings *run,
                              chd_subset_selection *selection) {
    size_t k = choice->design->responses, size = choice->design->columns + k;
    walk w = {
        .choice = choice,
        .selection = selection,
        .size = size,
        .look_interval = size > 200 ? 1 : 256,
        .levels = calloc((choice->candidates + 1) * size * size, sizeof *w.levels),
        .pivots = calloc(size, sizeof *w.pivots),
        .work = calloc(k * k, sizeof *w.work),
        .responses = calloc(k, sizeof *w.responses),
    };
    chd_status status = w.levels && w.pivots && w.work && w.responses ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        chd_timer_start(&w.timer, run->seconds, run->progress, run->user);
        walk_all(&w);
    }
    free(w.levels);
    free(w.pivots);
    free(w.work);
    free(w.responses);
    return status;
}
