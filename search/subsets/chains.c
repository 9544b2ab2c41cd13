/* Markov chains on subsets. A chain visits the candidates in turn. It draws each from its
 * distribution given the others (Gibbs), and then offers to flip it together with a second one
 * (Metropolis), which exchanges a predictor for its proxy, and brings in two that matter only
 * together. The second is drawn without regard to the subset, so the proposal is symmetric.
 *
 * A chain begins hot and cools. From then on it averages the Gibbs probabilities of inclusion. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "scoring/panel.h"
#include "search/subsets/choice.h"

enum {
    PARTNERS = 4,
    OPERATIONS_PER_STEP = 500 /* so that a budget takes much the same time on large subsets */
};

static const double cooling_fraction =
    0.3; /* of the budget; by experiment: more finds better subsets, less averages longer */

typedef struct chain {
    const chd_choice *choice;
    const int *partners; /* for each candidate, those most correlated with it */
    chd_random random;
    uint64_t *subset;
    double score, temperature;
    chd_least_squares fit, trial; /* `fit` holds the subset */
    int next;
    double *sums, *visits; /* by candidate: of its Gibbs probabilities, and their number */
    chd_ranking ranking;
    bool met_exact_fit;
} chain;

/* Owns its arrays. */
typedef struct subset_search {
    chain *chains;
    int count;
    int *partners;
    chd_driver driver;
} subset_search;

static double score_of(chain *c, chd_least_squares *fit) {
    int size = fit->depth - c->choice->fixed;
    if (!chd_choice_admits(c->choice, size, fit->rank)) {
        return -INFINITY;
    }
    double log_determinant = chd_least_squares_log_determinant(fit);
    c->met_exact_fit |= log_determinant == -INFINITY;
    return chd_choice_score(c->choice, size, fit->rank, log_determinant);
}

static double score_in_order(chain *c, chd_least_squares *fit) {
    return chd_choice_fit(c->choice, c->subset, fit) ? score_of(c, fit) : -INFINITY;
}

/* Here and below, `other` may be −1 for none. */
static void flip(chain *c, int j, int other) {
    chd_subset_flip(c->subset, j);
    if (other >= 0) {
        chd_subset_flip(c->subset, other);
    }
}

/* Most proposals only add, and those cost O(rank²) on top of the present fit. */
static double score_flipped(chain *c, int j, int other) {
    if (chd_subset_has(c->subset, j) || (other >= 0 && chd_subset_has(c->subset, other))) {
        flip(c, j, other);
        double score = score_in_order(c, &c->trial);
        flip(c, j, other);
        return score;
    }
    int depth = c->fit.depth, fixed = c->choice->fixed;
    bool adds = chd_least_squares_push(&c->fit, fixed + j) > 0 &&
                (other < 0 || chd_least_squares_push(&c->fit, fixed + other) > 0);
    double score = adds ? score_of(c, &c->fit) : -INFINITY;
    chd_least_squares_cut(&c->fit, depth);
    return score;
}

/* Above a temperature of 1, a further cost per candidate keeps noise out of the subset. */
static double log_odds_of_flip(chain *c, int j, int other) {
    int growth = (chd_subset_has(c->subset, j) ? -1 : 1) +
                 (other < 0 ? 0 : (chd_subset_has(c->subset, other) ? -1 : 1));
    double gain = score_flipped(c, j, other) - c->score;
    return c->temperature == 1
               ? gain
               : (gain - (c->temperature - 1) * log(c->choice->candidates) * growth) /
                     c->temperature;
}

/* Only in its own order has a subset its one score, and is it known not to be refused. */
static void move(chain *c, int j, int other) {
    flip(c, j, other);
    double score = score_in_order(c, &c->fit);
    if (score == -INFINITY) {
        flip(c, j, other);
        score = score_in_order(c, &c->fit);
    }
    c->score = score;
    chd_ranking_offer(&c->ranking, c->subset, score);
}

static void visit_candidate(chain *c, int j) {
    double change = 1 / (1 + exp(-log_odds_of_flip(c, j, -1)));
    if (c->temperature == 1) {
        c->sums[j] += chd_subset_has(c->subset, j) ? 1 - change : change;
        c->visits[j]++;
    }
    if (chd_random_unit(&c->random) < change) {
        move(c, j, -1);
    }
    int draw = chd_random_below(&c->random, 2 * PARTNERS);
    int other = draw < PARTNERS ? c->partners[j * PARTNERS + draw]
                                : chd_random_below(&c->random, c->choice->candidates);
    if (other != j && log(chd_random_unit(&c->random)) < log_odds_of_flip(c, j, other)) {
        move(c, j, other);
    }
}

static void advance(void *state, int index, chd_turn *turn) {
    chain *c = &((subset_search *)state)->chains[index];
    double hottest = sqrt(chd_statistics_n(c->choice->design->statistics));
    c->temperature = pow(hottest, fmax(0, 1 - turn->to / cooling_fraction));
    while (chd_turn_continues(turn)) {
        for (uint64_t start = turn->used; turn->used < turn->steps && turn->used - start < 32;) {
            c->fit.operations = c->trial.operations = 0;
            visit_candidate(c, c->next);
            c->next = (c->next + 1) % c->choice->candidates;
            turn->used += 2 + (c->fit.operations + c->trial.operations) / OPERATIONS_PER_STEP;
        }
    }
}

/* For each other candidate, the largest correlation between one of its columns and one of j's. */
static void measure_likeness(const chd_choice *choice, chd_panel *panel, int j, double *likeness) {
    const int *first = choice->design->first + choice->fixed;
    memset(likeness, 0, choice->candidates * sizeof *likeness);
    for (int u = first[j]; u < first[j + 1]; u++) {
        const double *row = chd_panel_row(panel, u);
        for (int other = 0; other < choice->candidates; other++) {
            for (int v = first[other]; v < first[other + 1]; v++) {
                likeness[other] = fabs(row[v]) > likeness[other] ? fabs(row[v]) : likeness[other];
            }
        }
    }
    likeness[j] = -1;
}

static void rank_partners(const double *likeness, int candidates, int j, int *partners) {
    double best[PARTNERS];
    for (int i = 0; i < PARTNERS; i++) {
        partners[i] = j;
        best[i] = -1;
    }
    for (int other = 0; other < candidates; other++) {
        for (int i = PARTNERS - 1; i >= 0 && likeness[other] > best[i]; i--) {
            if (i + 1 < PARTNERS) {
                partners[i + 1] = partners[i];
                best[i + 1] = best[i];
            }
            partners[i] = other;
            best[i] = likeness[other];
        }
    }
}

/* If the timer cuts this short, it lets no chain run either. */
static chd_status find_partners(const chd_choice *choice, subset_search *s) {
    chd_panel panel;
    chd_status status = chd_panel_init(&panel, choice->design->statistics, false);
    double *likeness = calloc((size_t)choice->candidates + 1, sizeof *likeness);
    status = likeness ? status : CHD_ERROR_MEMORY;
    for (int j = 0; j < choice->candidates && !status && chd_timer_allows(&s->driver.timer, 0);
         j++) {
        measure_likeness(choice, &panel, j, likeness);
        rank_partners(likeness, choice->candidates, j, s->partners + j * PARTNERS);
    }
    free(likeness);
    chd_panel_release(&panel);
    return status;
}

static chd_status start_chain(chain *c, size_t ranked) {
    const chd_choice *choice = c->choice;
    if (chd_ranking_init(&c->ranking, ranked, choice->candidates) ||
        chd_least_squares_init(&c->fit, choice->design) ||
        chd_least_squares_init(&c->trial, choice->design) ||
        !(c->subset = calloc(c->ranking.words, sizeof *c->subset)) ||
        !(c->sums = calloc(2 * (size_t)choice->candidates, sizeof *c->sums))) {
        return CHD_ERROR_MEMORY;
    }
    c->visits = c->sums + choice->candidates;
    c->next = chd_random_below(&c->random, choice->candidates);
    c->score = score_in_order(c, &c->fit);
    chd_ranking_offer(&c->ranking, c->subset, c->score);
    return CHD_OK;
}

static void clear_subset_search(subset_search *s) {
    for (int i = 0; s->chains && i < s->count; i++) {
        chain *c = &s->chains[i];
        chd_ranking_clear(&c->ranking);
        chd_least_squares_clear(&c->fit);
        chd_least_squares_clear(&c->trial);
        free(c->subset);
        free(c->sums);
    }
    free(s->chains);
    chd_driver_clear(&s->driver);
    free(s->partners);
}

static chd_status exchange(void *state) {
    subset_search *s = state;
    for (int i = 0; i < s->count; i++) {
        s->driver.timer.best_score =
            fmax(s->driver.timer.best_score, s->chains[i].ranking.scores[0]);
    }
    return CHD_OK;
}

static void pool_inclusion(const subset_search *s, chd_subset_selection *selection) {
    double disagreement = 0;
    bool is_comparable = s->count > 1;
    for (int j = 0; j < s->chains->choice->candidates; j++) {
        double sum = 0, visits = 0, min = NAN, max = NAN;
        for (const chain *c = s->chains; c < s->chains + s->count; c++) {
            is_comparable = is_comparable && c->visits[j] > 0;
            sum += c->sums[j];
            visits += c->visits[j];
            min = fmin(min, c->sums[j] / c->visits[j]);
            max = fmax(max, c->sums[j] / c->visits[j]);
        }
        selection->inclusion[j] = sum / visits;
        disagreement = fmax(disagreement, max - min);
    }
    selection->disagreement = is_comparable ? disagreement : NAN;
}

/* Ranks the neighbours of the best subset, which a chain need not have visited, until none is
 * better. */
static void polish(chain *c, chd_ranking *ranking, chd_timer *timer) {
    size_t size = ranking->words * sizeof *c->subset;
    do {
        memcpy(c->subset, chd_ranked(ranking, 0), size);
        for (int j = 0; j < c->choice->candidates && chd_timer_allows(timer, 0); j++) {
            flip(c, j, -1);
            chd_ranking_offer(ranking, c->subset, score_in_order(c, &c->trial));
            flip(c, j, -1);
        }
    } while (memcmp(c->subset, chd_ranked(ranking, 0), size) != 0);
}

static void gather(subset_search *s, chd_subset_selection *selection) {
    for (const chain *c = s->chains; c < s->chains + s->count; c++) {
        for (size_t place = 0; place < c->ranking.count; place++) {
            chd_ranking_offer(&selection->ranking, chd_ranked(&c->ranking, place),
                              c->ranking.scores[place]);
        }
        selection->met_exact_fit |= c->met_exact_fit;
    }
    selection->ending = s->driver.ending;
    selection->steps = s->driver.budget.used;
    polish(s->chains, &selection->ranking, &s->driver.timer);
    pool_inclusion(s, selection);
    selection->log_total = NAN;
    selection->chains = s->count;
    selection->seconds = chd_timer_seconds(&s->driver.timer);
}

chd_status chd_select_by_chains(const chd_choice *choice, const chd_run_settings *run,
                                chd_subset_selection *selection) {
    int count = run->chains ? run->chains : CHD_DEFAULT_SUBSET_CHAINS;
    subset_search s = {.chains = calloc(count, sizeof *s.chains),
                       .count = count,
                       .partners =
                           calloc((size_t)choice->candidates * PARTNERS, sizeof *s.partners)};
    static const chd_method method = {.advance = advance, .exchange = exchange};
    chd_run_settings settings = *run;
    settings.chains = count;
    if (!run->steps && run->seconds == 0) {
        settings.steps = (uint64_t)fmin(fmax(1.5e4 * choice->candidates, 2e6), 4e7);
    }
    chd_status status = s.chains && s.partners ? chd_driver_init(&s.driver, &method, &s, &settings)
                                               : CHD_ERROR_MEMORY;
    for (int i = 0; i < count && !status; i++) {
        s.chains[i] = (chain){
            .choice = choice, .partners = s.partners, .random = chd_random_stream(run->seed, i)};
        status = start_chain(&s.chains[i], selection->ranking.room);
    }
    status = status ? status : find_partners(choice, &s);
    status = status ? status : chd_driver_run(&s.driver);
    if (!status) {
        gather(&s, selection);
    }
    clear_subset_search(&s);
    return status;
}
