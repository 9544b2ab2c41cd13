#include "scoring/regression.h"

#include <math.h>

#include "scoring/formula.h"

chd_regression_terms chd_regression_terms_of(const chd_scorer *scorer, int k, int q) {
    const chd_statistics *statistics = scorer->statistics;
    double n = chd_statistics_n(statistics);
    if (n - q < k) {
        return (chd_regression_terms){.constant = -INFINITY};
    }
    double log_spreads = 0;
    for (int v = chd_statistics_variables(statistics), end = v - k; v-- > end;) {
        log_spreads += log(chd_statistics_spread(statistics, v));
    }
    chd_gaussian_terms terms = scorer->formula->gaussian(n, n - q, k);
    double parameters = k * (k + 1.0) / 2 + (double)k * q;
    return (chd_regression_terms){
        terms.constant + terms.per_log_spread * log_spreads - scorer->cost * parameters,
        terms.per_log_determinant,
    };
}

int chd_max_regression_columns(double n, int k) {
    return (int)fmin(fmax(3, n / 2), INT32_MAX) - k;
}
