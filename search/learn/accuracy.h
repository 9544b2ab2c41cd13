/* How far a network's centralities can be trusted: intervals and
 * tests of differences from the bootstrap, and stability when rows are dropped. */
#ifndef CHD_SEARCH_LEARN_ACCURACY_H
#define CHD_SEARCH_LEARN_ACCURACY_H

#include "search/learn/fit.h"

enum {
    CHD_EDGE_MEASURE = CHD_CENTRALITY_COUNT, /* a measure is a centrality, or the edges' weights */
    CHD_MEASURE_COUNT,
    CHD_DROP_LEVELS = 10,
    CHD_MAX_COMPARED = 100 /* variables or edges of each measure: the largest */
};

typedef struct chd_interval {
    double low, high;
} chd_interval;

typedef struct chd_difference {
    int measure;
    int first, second; /* variables, or edges of the fit; the first is the larger */
    double difference, p_value;
} chd_difference;

/* Of the correlation between a measure in a subsample and in all the data. */
typedef struct chd_drop_level {
    double dropped, mean, low, high;
} chd_drop_level;

/* Owns its arrays. */
typedef struct chd_accuracy {
    chd_interval *intervals; /* [centrality · variables + v] */
    chd_difference *differences;
    size_t difference_count;

    int subsamples; /* at each level; without any, the rest is not set */
    chd_drop_level levels[CHD_MEASURE_COUNT][CHD_DROP_LEVELS];
    double coefficients[CHD_MEASURE_COUNT]; /* NaN for a measure that does not vary */
} chd_accuracy;

/* Gives `accuracy` to a fit that has its nodes and a bootstrap, unless it is stopped first. */
chd_status chd_assess_accuracy(chd_reporter *reporter, const chd_learn_settings *settings,
                               int subsamples, chd_fit *fit);
void chd_accuracy_free(chd_accuracy *accuracy);

/* Its second part. `full` is the network of all the data, and `centralities` are its own. */
chd_status chd_drop_cases(chd_reporter *reporter, const chd_learn_settings *settings,
                          const chd_data *data, const chd_network *full, const int *communities,
                          const double *centralities, chd_accuracy *accuracy);

/* Sorts the values, and gives their middle 95%. */
chd_interval chd_middle_interval(double *values, size_t count);

#endif
