#include "search/groups/trials.h"

#include <math.h>
#include <stdlib.h>

/* How thoroughly to climb. */
typedef struct thoroughness {
    double margin;     /* a move is scored exactly if its forecast is above minus this */
    double min_gain;   /* a sweep that gains less, for each row, is the last */
    bool moves_singly; /* with many variables, where moving jointly fails */
} thoroughness;

/* From experiment: a smaller gain climbs further in each trial, and leaves fewer trials. */
static const thoroughness hasty = {0, 2e-3, false}, steady = {0, 1e-5, true},
                          thorough = {1, 0, true};

enum {
    POINTS_PER_CHECK = 1024, /* of the budget and the clock */
    SLOW_VARIABLES = 24, /* with so many, one move takes long enough to read the clock each time */
    MIN_JOINT_MOVES = 8, /* tallying the groups afresh takes about as long as so many moves */
    FIRST_PARTS = 24     /* at most, beyond the least allowed, when all is split afresh */
};

chd_status chd_group_chain_init(const chd_group_plan *plan, chd_timer *timer, int index,
                                chd_group_chain *chain) {
    *chain = (chd_group_chain){plan, timer, .score = -INFINITY,
                               .scatterer = chd_scatterer_new(plan->scorer->cloud, plan->max),
                               .random = chd_random_stream(plan->run.seed, index)};
    chd_status status = chd_grouping_init(plan->scorer, plan->max, &chain->best);
    status = status ? status : chd_grouping_init(plan->scorer, plan->max, &chain->trial);
    if (chain->trial.work) {
        chain->prospects = calloc(plan->scorer->cloud->count, sizeof *chain->prospects);
        chain->forecasts = calloc(plan->scorer->cloud->count, sizeof *chain->forecasts);
        status = chain->prospects && chain->forecasts ? status : CHD_ERROR_MEMORY;
    }
    return chain->scatterer ? status : CHD_ERROR_MEMORY;
}

void chd_group_chain_clear(chd_group_chain *chain) {
    chd_grouping_clear(&chain->best);
    chd_grouping_clear(&chain->trial);
    chd_scatterer_free(chain->scatterer);
    free(chain->prospects);
    free(chain->forecasts);
    chain->scatterer = NULL;
    chain->prospects = NULL;
    chain->forecasts = NULL;
}

bool chd_group_chain_may_work(chd_group_chain *chain) {
    return chd_timer_allows(chain->timer, chain->worker) && chain->steps < chain->budget;
}

/* What factorising a group counts as. */
static uint64_t steps_to_refresh(const chd_group_chain *chain) {
    return 4 + (uint64_t)chain->plan->scorer->cloud->k / 2;
}

static void move_if_better(chd_group_chain *chain, int point, int first, double margin) {
    chd_grouping *trial = &chain->trial;
    const chd_cloud *cloud = trial->scorer->cloud;
    int from = trial->labels[point], to = from;
    double best = -INFINITY;
    for (int g = first; g < trial->count; g++) {
        double gain =
            g == from ? -INFINITY : chd_group_forecast(cloud, chd_grouping_at(trial, g), point, 1);
        to = gain > best ? g : to;
        best = gain > best ? gain : best;
    }
    chain->steps += trial->count - first;
    if (to != from &&
        best + chd_group_forecast(cloud, chd_grouping_at(trial, from), point, -1) > -margin) {
        chd_grouping_try_move(trial, point, to);
        chain->steps += 2 * steps_to_refresh(chain);
    }
}

/* This and all down to `climb` work among the groups from `first` on. Returns false if it was
 * stopped. */
static bool forecast_all(chd_group_chain *chain, int first) {
    const chd_grouping *trial = &chain->trial;
    const chd_cloud *cloud = trial->scorer->cloud;
    for (int i = 0; i < cloud->count; i++) {
        chain->prospects[i] = (chd_prospect){0, -INFINITY, trial->labels[i], trial->labels[i]};
    }
    for (int g = first; g < trial->count; g++) {
        if (!chd_group_chain_may_work(chain)) {
            return false;
        }
        chd_group_forecast_all(cloud, chd_grouping_at(trial, g), trial->labels, g, first,
                               trial->work, chain->forecasts);
        for (int i = 0; i < cloud->count; i++) {
            chd_prospect *own = &chain->prospects[i];
            chain->steps += own->from >= first;
            if (own->from == g) {
                own->leaving = chain->forecasts[i];
            } else if (own->from >= first && chain->forecasts[i] > own->joining) {
                own->joining = chain->forecasts[i];
                own->to = g;
            }
        }
    }
    return true;
}

/* Makes every move that is forecast to gain, if they are many and together raise the score. */
static bool move_jointly(chd_group_chain *chain, int first) {
    chd_grouping *trial = &chain->trial;
    int points = trial->scorer->cloud->count, count = 0;
    for (int i = 0; i < points; i++) {
        count += chain->prospects[i].leaving + chain->prospects[i].joining > 0;
    }
    if (count < MIN_JOINT_MOVES) {
        return false;
    }
    double before = chd_grouping_score(trial);
    for (int i = 0; i < points; i++) {
        const chd_prospect *own = &chain->prospects[i];
        chd_group *from = chd_grouping_at(trial, own->from);
        if (own->leaving + own->joining > 0 && from->members > 1) {
            from->members--;
            trial->labels[i] = own->to;
        }
    }
    chd_grouping_tally(trial, first);
    chain->steps += (uint64_t)points;
    if (chd_grouping_score(trial) > before + 1e-11 * fabs(before)) {
        return true;
    }
    for (int i = 0; i < points; i++) {
        trial->labels[i] = chain->prospects[i].from;
    }
    chd_grouping_tally(trial, first);
    return false;
}

/* With many variables each move costs two factorisations, and a forecast is far cheaper among many
 * than alone. */
static void sweep_by_blocks(chd_group_chain *chain, int first, thoroughness how) {
    chd_grouping *trial = &chain->trial;
    if (trial->count <= first + 1 || !forecast_all(chain, first) || move_jointly(chain, first)) {
        return;
    }
    for (int i = 0; i < trial->scorer->cloud->count && how.moves_singly; i++) {
        const chd_prospect *own = &chain->prospects[i];
        if (own->leaving + own->joining > -how.margin && chd_group_chain_may_work(chain) &&
            chd_grouping_at(trial, own->from)->members > 1) {
            move_if_better(chain, i, first, how.margin);
        }
    }
}

static void sweep(chd_group_chain *chain, int first, thoroughness how) {
    const chd_grouping *trial = &chain->trial;
    bool is_slow = trial->scorer->cloud->k >= SLOW_VARIABLES;
    for (int i = 0; i < trial->scorer->cloud->count && trial->count > first + 1; i++) {
        if (i % POINTS_PER_CHECK == 0 ? !chd_group_chain_may_work(chain)
                                      : is_slow && !chd_timer_allows(chain->timer, chain->worker)) {
            return;
        }
        if (trial->labels[i] >= first && chd_grouping_at(trial, trial->labels[i])->members > 1) {
            move_if_better(chain, i, first, how.margin);
        }
    }
}

static bool merge_best_pair(chd_group_chain *chain, int first) {
    chd_grouping *trial = &chain->trial;
    int best_a = 0, best_b = 0;
    double best = 0;
    for (int b = first + 1; b < trial->count && trial->count > chain->plan->min; b++) {
        for (int a = first; a < b && chd_group_chain_may_work(chain); a++) {
            double gain = chd_grouping_merge_gain(trial, a, b);
            chain->steps += steps_to_refresh(chain) + trial->count;
            if (gain > best) {
                best = gain, best_a = a, best_b = b;
            }
        }
    }
    if (best > 0) {
        chd_grouping_merge(trial, best_a, best_b);
    }
    return best > 0;
}

/* Returns the score. */
static double climb(chd_group_chain *chain, int first, thoroughness how) {
    double score = chd_grouping_score(&chain->trial), before = 0;
    do {
        before = score;
        (chain->prospects ? sweep_by_blocks : sweep)(chain, first, how);
        while (merge_best_pair(chain, first)) {
        }
        score = chd_grouping_score(&chain->trial);
    } while (score - before > how.min_gain * chain->plan->scorer->cloud->n);
    return score;
}

/* Merges the last group with the one that costs least, or now and then with any. */
static void absorb_neighbour(chd_group_chain *chain) {
    chd_grouping *trial = &chain->trial;
    int last = trial->count - 1, nearest = chd_random_below(&chain->random, last);
    bool takes_any = chd_random_below(&chain->random, 4) == 0;
    double best = -INFINITY;
    for (int g = 0; g < last && !takes_any; g++) {
        double gain = chd_grouping_merge_gain(trial, g, last);
        nearest = gain > best ? g : nearest;
        best = fmax(gain, best);
    }
    chd_grouping_merge(trial, nearest, last);
    chd_grouping_swap(trial, nearest, last - 1);
}

/* Pools some groups as the last, and says how many parts the pool should be split into. Many parts
 * find what two cannot: halving an even grid of groups gains nothing. */
static int choose_pool(chd_group_chain *chain) {
    chd_grouping *trial = &chain->trial;
    chd_random *random = &chain->random;
    if (chain->score == -INFINITY || chd_random_below(random, 10) == 0) {
        int count = trial->count;
        while (trial->count > 1) {
            chd_grouping_merge(trial, 0, trial->count - 1);
        }
        int max = (int)fmin(FIRST_PARTS, sqrt(trial->scorer->cloud->count));
        /* Parts with few rows for each of many variables would only be merged again, slowly. */
        int supported = trial->scorer->cloud->count / (2 * trial->scorer->cloud->k);
        return count +
               chd_random_below(random, (trial->work && supported < max ? supported : max) + 1);
    }
    chd_grouping_swap(trial, chd_random_below(random, trial->count), trial->count - 1);
    int pooled = 1;
    for (; trial->count > 1 && chd_random_below(random, 2); pooled++) {
        absorb_neighbour(chain);
    }
    int parts = pooled > 1 ? pooled - 1 + chd_random_below(random, 3) : 2;
    while (chd_random_below(random, 3) == 0) {
        parts++;
    }
    return parts;
}

static void keep_trial(chd_group_chain *chain) {
    chd_grouping_tally(&chain->trial, 0); /* sheds the rounding error of the updates */
    chd_grouping_copy(&chain->best, &chain->trial);
    chain->score = chd_grouping_score(&chain->best);
}

void chd_group_trial(chd_group_chain *chain) {
    const chd_group_plan *plan = chain->plan;
    chd_grouping *trial = &chain->trial;
    chd_grouping_copy(trial, &chain->best);
    int parts = choose_pool(chain), first = trial->count - 1;
    const chd_group *pool = chd_grouping_at(trial, first);
    double size = pool->size;
    parts = (int)fmin(fmax(parts, plan->min - first), fmin(plan->max - first, pool->members));
    chain->steps += chd_scatter(chain->scatterer, trial, parts, &chain->random);

    /* Only a trial that comes close is worth the time of the other groups. */
    double score = climb(chain, first, hasty), slack = 3 + 0.02 * size;
    if (score > chain->score - slack && score != chain->score) {
        score = climb(chain, 0, steady);
    }
    double gain = score - chain->score;
    if (gain > 1e-11 * fabs(score) || chain->score == -INFINITY) {
        keep_trial(chain);
    }
    chain->failures = gain > 1e-4 * plan->scorer->cloud->n ? 0 : chain->failures + 1;
}

void chd_group_polish(chd_group_chain *chain) {
    chd_grouping_copy(&chain->trial, &chain->best);
    climb(chain, 0, thorough);
    keep_trial(chain);
}
