#include "search/sample/ladder.h"

#include <math.h>

/* Neighbouring levels lie this many standard deviations apart, at which half the exchanges fail.
 * From experiment: wider steps need fewer levels, and are crossed more seldom. */
static const double spacing = 1;
static const double min_cooling_ratio = 0.7;
static const double max_price_step = 0.3;

void chd_readings_add(chd_readings *readings, double score, double size) {
    double score_step = score - readings->score, size_step = size - readings->size;
    readings->count++;
    readings->score += score_step / readings->count;
    readings->size += size_step / readings->count;
    readings->score_square += score_step * (score - readings->score);
    readings->size_square += size_step * (size - readings->size);
    readings->product += score_step * (size - readings->size);
}

void chd_readings_pool(chd_readings *readings, const chd_readings *other) {
    readings->count += other->count;
    double weight = other->count / fmax(readings->count, 1);
    readings->score += weight * (other->score - readings->score);
    readings->size += weight * (other->size - readings->size);
    readings->score_square += other->score_square;
    readings->size_square += other->size_square;
    readings->product += other->product;
    readings->exchanges += other->exchanges;
    readings->refusals += other->refusals;
}

/* Never so small that a graph which has not moved calls for a wild step. */
static double size_variance(const chd_readings *readings) {
    return readings->size_square / fmax(readings->count, 1) + 0.5;
}

/* Newton's step, since d E[edges] / d price = −Var(edges). */
static double price_step(const chd_ladder *ladder, const chd_readings *readings) {
    double step = (readings->size - ladder->size) / size_variance(readings);
    return fmax(-max_price_step, fmin(step, max_price_step));
}

/* The edge count stays put if the price follows the coldness by the slope of score on edges. What
 * then parts two levels is the score's variance about that line. */
void chd_ladder_extend(chd_ladder *ladder, const chd_readings *hottest) {
    chd_level level = ladder->levels[ladder->count - 1];
    ladder->size = ladder->count == 1 ? hottest->size : ladder->size;
    double count = fmax(hottest->count, 1), covariance = hottest->product / count;
    double slope = covariance / size_variance(hottest);
    double deviation = sqrt(fmax(hottest->score_square / count - slope * covariance, 1e-9));
    double step = fmin(spacing / deviation, (1 - min_cooling_ratio) * level.coldness);
    ladder->levels[ladder->count++] = (chd_level){
        level.coldness - step, level.price - slope * step + price_step(ladder, hottest)};
}

void chd_ladder_tune(chd_ladder *ladder, const chd_readings *readings) {
    chd_level old[CHD_MAX_LEVELS] = {ladder->levels[0]};
    double barrier[CHD_MAX_LEVELS] = {0}; /* the sum of the rates of refusal below each level */
    int last = ladder->count - 1;
    ladder->size = readings[0].size;
    for (int k = 1; k <= last; k++) {
        old[k] = ladder->levels[k];
        old[k].price += price_step(ladder, &readings[k]);
        barrier[k] =
            barrier[k - 1] + (readings[k - 1].refusals + 1) / (readings[k - 1].exchanges + 2);
    }
    for (int k = 1, below = 0; k <= last; k++) {
        double wanted = barrier[last] * k / last;
        while (below + 1 < last && barrier[below + 1] < wanted) {
            below++;
        }
        double part = (wanted - barrier[below]) / (barrier[below + 1] - barrier[below]);
        const chd_level *lower = &old[below], *upper = lower + 1;
        ladder->levels[k] =
            (chd_level){lower->coldness + part * (upper->coldness - lower->coldness),
                        lower->price + part * (upper->price - lower->price)};
    }
}
