/* log Γ(x), safe on any thread. Standard lgamma writes to a global; every C library has this form,
 * though POSIX does not declare it. */
#ifndef CHD_BASE_LOG_GAMMA_H
#define CHD_BASE_LOG_GAMMA_H

double lgamma_r(double x, int *sign); /* NOLINT(readability-redundant-declaration) */

static inline double chd_log_gamma(double x) {
    int sign = 0;
    return lgamma_r(x, &sign);
}

#endif
