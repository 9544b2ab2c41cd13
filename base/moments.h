/* Means and centred sums of products, updated one observation at a time (Welford 1962; West 1979).
 * All zeros is no observation. */
#ifndef CHD_BASE_MOMENTS_H
#define CHD_BASE_MOMENTS_H

typedef struct chd_running_moments {
    double weight, mean, squares;
} chd_running_moments;

/* The weight is positive. */
static inline void chd_add_observation(chd_running_moments *sums, double value, double weight) {
    double step = value - sums->mean;
    sums->weight += weight;
    sums->mean += step * (weight / sums->weight);
    sums->squares += weight * step * (value - sums->mean);
}

typedef struct chd_pair_moments {
    double n, mean_x, mean_y, xx, xy, yy;
} chd_pair_moments;

static inline void chd_add_observed_pair(chd_pair_moments *sums, double x, double y) {
    double n = ++sums->n, dx = x - sums->mean_x, dy = y - sums->mean_y;
    sums->mean_x += dx / n;
    sums->mean_y += dy / n;
    sums->xx += dx * dx * (n - 1) / n;
    sums->xy += dx * dy * (n - 1) / n;
    sums->yy += dy * dy * (n - 1) / n;
}

#endif
