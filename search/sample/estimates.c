#include "search/sample/estimates.h"

#include <math.h>
#include <stdlib.h>

/* With no budget a run ends once it is well within the bounds of agreement, so that it does not
 * stop on a lucky look. From experiment: tighter bounds give smaller errors and longer runs. */
static const double close_disagreement = CHD_MAX_DISAGREEMENT / 2;
static const double close_r_hat = 1.01;
static const double close_error = 0.01;
static const double min_steps = 4e6;

/* The weighted mean and spread of some groups' means, by West's update. */
typedef struct scatter {
    double groups, draws, mean, squares;
    double min, max;
} scatter;

/* One quantity over all chains, grouped in three ways. */
typedef struct series {
    scatter batches, halves, chains;
    double within; /* the sum of squares about the mean of each half */
} series;

static void add_group(scatter *all, double sum, double draws) {
    if (draws > 0) {
        double mean = sum / draws, step = mean - all->mean;
        all->min = all->groups > 0 ? fmin(all->min, mean) : mean;
        all->max = all->groups > 0 ? fmax(all->max, mean) : mean;
        all->groups++;
        all->draws += draws;
        all->mean += step * (draws / all->draws);
        all->squares += draws * step * (mean - all->mean);
    }
}

/* The variance of the grand mean, were the groups independent. */
static double variance_of_mean(const scatter *all) {
    return all->squares / (all->groups - 1) / all->draws;
}

static void add_chain(series *all, const chd_tally *tally, double origin, const double *sums,
                      const double *squares) {
    double length = ldexp(1, tally->batch_bits), whole = 0;
    int used = (int)ceil((double)tally->draws / length);
    const int bounds[] = {0, used / 2, used};
    for (int half = 0; half < 2; half++) {
        double draws = 0, sum = 0, square = 0;
        for (int b = bounds[half]; b < bounds[half + 1]; b++) {
            double count = fmin(length, (double)tally->draws - b * length);
            add_group(&all->batches, sums[b] + origin * count, count);
            draws += count;
            sum += sums[b];
            square += squares[b];
        }
        add_group(&all->halves, sum + origin * draws, draws);
        all->within += draws > 0 ? fmax(square - sum * sum / draws, 0) : 0;
        whole += sum + origin * draws;
    }
    add_group(&all->chains, whole, (double)tally->draws);
}

static series series_of_pair(const chd_tally *tallies, int count, chd_edge pair) {
    series all = {0};
    for (int c = 0; c < count; c++) {
        const chd_pair_tally *seen = chd_tally_find(&tallies[c], pair);
        double sums[CHD_BATCHES] = {0};
        for (int b = 0; seen && b < CHD_BATCHES; b++) {
            sums[b] = seen->counts[b];
        }
        add_chain(&all, &tallies[c], 0, sums, sums);
    }
    return all;
}

static series series_of_statistic(const chd_tally *tallies, int count, chd_statistic which) {
    series all = {0};
    for (const chd_tally *tally = tallies; tally < tallies + count; tally++) {
        add_chain(&all, tally, tally->origins[which] - tallies->origins[which], tally->sums[which],
                  tally->squares[which]);
    }
    return all;
}

/* Groups miss any correlation that outlasts them, and long ones are few, so it takes the largest.
 */
static double error_of(const series *all) {
    double variance = fmax(variance_of_mean(&all->batches), variance_of_mean(&all->halves));
    return sqrt(all->chains.groups > 1 ? fmax(variance, variance_of_mean(&all->chains)) : variance);
}

/* Variances below this are rounding error: the quantity is constant. */
static const double min_variance = 1e-12;

/* √((W + B)/W), for the variance W within the halves and B between their means. */
static double r_hat_of(const series *all) {
    double within = fmax(all->within / all->halves.draws, min_variance);
    double between = variance_of_mean(&all->halves) * all->halves.groups;
    return between < min_variance ? 1 : sqrt(1 + between / within);
}

static double ess_of(const series *all) {
    double draws = all->halves.draws, variance = (all->within + all->halves.squares) / draws;
    return variance < min_variance ? NAN : fmin(variance / pow(error_of(all), 2), draws);
}

static bool has_enough(const chd_tally *tallies, int count) {
    for (int c = 0; c < count; c++) {
        if (tallies[c].draws < CHD_BATCHES) {
            return false;
        }
    }
    return true;
}

static void diagnose_pair(chd_diagnosis *diagnosis, chd_edge pair, const series *all) {
    const scatter *groups = all->chains.groups > 1 ? &all->chains : &all->halves;
    if (groups->max - groups->min > diagnosis->disagreement) {
        diagnosis->disagreement = groups->max - groups->min;
        diagnosis->disputed = pair;
    }
    diagnosis->largest_error = fmax(diagnosis->largest_error, error_of(all));
    diagnosis->r_hat = fmax(diagnosis->r_hat, r_hat_of(all));
    if (fabs(all->chains.mean - 0.5) <= 0.45) {
        diagnosis->min_edge_ess = fmin(diagnosis->min_edge_ess, ess_of(all));
    }
}

/* How many draws of all chains had the pair; 0 if an earlier chain than `first` saw it too. */
static double count_if_first(const chd_tally *tallies, int count, int first, chd_edge pair) {
    double total = 0;
    for (int c = 0; c < count; c++) {
        const chd_pair_tally *seen = chd_tally_find(&tallies[c], pair);
        if (seen && c < first) {
            return 0;
        }
        for (int b = 0; seen && b < CHD_BATCHES; b++) {
            total += seen->counts[b];
        }
    }
    return total;
}

static uint64_t count_draws(const chd_tally *tallies, int count) {
    uint64_t draws = 0;
    for (int c = 0; c < count; c++) {
        draws += tallies[c].draws;
    }
    return draws;
}

/* Also lists the probable pairs, unless `listed` is NULL. */
static chd_diagnosis survey(const chd_tally *tallies, int count, chd_distribution *listed) {
    series score = series_of_statistic(tallies, count, CHD_SCORE_STATISTIC),
           size = series_of_statistic(tallies, count, CHD_SIZE_STATISTIC);
    chd_diagnosis diagnosis = {.r_hat = fmax(r_hat_of(&score), r_hat_of(&size)),
                               .score_ess = ess_of(&score),
                               .min_edge_ess = NAN};
    bool is_enough = has_enough(tallies, count);
    double draws = (double)count_draws(tallies, count);
    for (int c = 0; c < count; c++) {
        for (size_t i = 0; i < tallies[c].pair_count; i++) {
            chd_edge pair = tallies[c].pairs[i].pair;
            double probability = count_if_first(tallies, count, c, pair) / draws;
            if (!(probability >= CHD_MIN_PROBABILITY)) {
                continue;
            }
            series all = series_of_pair(tallies, count, pair);
            diagnose_pair(&diagnosis, pair, &all);
            if (listed) {
                listed->pairs[listed->pair_count++] =
                    (chd_pair_estimate){pair, probability, is_enough ? error_of(&all) : NAN};
            }
        }
    }
    diagnosis.agree =
        diagnosis.disagreement <= CHD_MAX_DISAGREEMENT && diagnosis.r_hat <= CHD_MAX_R_HAT;
    return is_enough ? diagnosis : (chd_diagnosis){NAN, {0}, NAN, NAN, NAN, NAN, false};
}

chd_diagnosis chd_diagnose(const chd_tally *tallies, int count) {
    return survey(tallies, count, NULL);
}

bool chd_may_stop_sampling(const chd_tally *tallies, int count, double steps) {
    if (steps < min_steps) {
        return false;
    }
    chd_diagnosis diagnosis = chd_diagnose(tallies, count);
    return diagnosis.disagreement <= close_disagreement && diagnosis.r_hat <= close_r_hat &&
           diagnosis.largest_error <= close_error;
}

static int compare_pairs(const void *left, const void *right) {
    const chd_pair_estimate *a = left, *b = right;
    return a->pair.u != b->pair.u ? a->pair.u - b->pair.u : a->pair.v - b->pair.v;
}

chd_status chd_estimate(const chd_tally *tallies, int count, chd_distribution *distribution) {
    size_t pairs = 0, sizes = 0;
    for (int c = 0; c < count; c++) {
        pairs += tallies[c].pair_count;
        sizes = tallies[c].size_count > sizes ? tallies[c].size_count : sizes;
    }
    distribution->pairs = calloc(pairs + 1, sizeof *distribution->pairs);
    distribution->sizes = calloc(sizes + 1, sizeof *distribution->sizes);
    if (!distribution->pairs || !distribution->sizes) {
        return CHD_ERROR_MEMORY;
    }
    distribution->graphs_seen = count_draws(tallies, count);
    distribution->size_count = sizes;
    for (int c = 0; c < count; c++) {
        for (size_t i = 0; i < tallies[c].size_count; i++) {
            distribution->sizes[i] +=
                (double)tallies[c].sizes[i] / (double)distribution->graphs_seen;
        }
    }
    distribution->diagnosis = survey(tallies, count, distribution);
    qsort(distribution->pairs, distribution->pair_count, sizeof *distribution->pairs,
          compare_pairs);
    return CHD_OK;
}
