#include "scoring/inverses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LANES = 4,
    STRIP = 2 * LANES, /* columns that are worked on together */
    MAX_LOST = 16,
    INVERSES_PER_VARIABLE = 4 /* a graph has at most one clique for each */
};

struct chd_inverse {
    int size;
    double log_determinant, log_spreads;
    double trace; /* of P, and so at least 1 / the least eigenvalue; ∞ if M is singular */
    uint16_t members[CHD_LARGEST_INVERSE];
    double values[]; /* P, with each row padded by zeros to a multiple of STRIP */
};

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));

static size_t stride_for(int size) {
    return ((size_t)size + STRIP - 1) / STRIP * STRIP;
}

static size_t numbers_for(int size) {
    return sizeof(chd_inverse) / sizeof(double) + (size_t)size * stride_for(size);
}

/* Each lane is a sum of its own in a fixed order, so every instruction set gives the same bits. */
static inline __attribute__((always_inline)) void
multiply_by_lanes(const double *matrix, size_t stride, int size, const double *x, double *out) {
    for (int j = 0; j < size; j += STRIP) {
        lanes even_left = {0}, even_right = {0}, odd_left = {0}, odd_right = {0};
        const double *row = matrix + j;
        int i = 0;
        for (; i + 1 < size; i += 2, row += 2 * stride) {
            even_left += x[i] * *(const lanes *)row;
            even_right += x[i] * *(const lanes *)(row + LANES);
            odd_left += x[i + 1] * *(const lanes *)(row + stride);
            odd_right += x[i + 1] * *(const lanes *)(row + stride + LANES);
        }
        if (i < size) {
            even_left += x[i] * *(const lanes *)row;
            even_right += x[i] * *(const lanes *)(row + LANES);
        }
        *(lanes *)(out + j) = even_left + odd_left;
        *(lanes *)(out + j + LANES) = even_right + odd_right;
    }
}

static inline __attribute__((always_inline)) void
add_outer_by_lanes(double *matrix, size_t stride, int size, const double *x, double scale) {
    for (int j = 0; j < size; j += STRIP) {
        lanes left = scale * *(const lanes *)(x + j),
              right = scale * *(const lanes *)(x + j + LANES);
        double *row = matrix + j;
        for (int i = 0; i < size; i++, row += stride) {
            double factor = x[i];
            *(lanes *)row += factor * left;
            *(lanes *)(row + LANES) += factor * right;
        }
    }
}

static void multiply(const double *matrix, size_t stride, int size, const double *x, double *out) {
    multiply_by_lanes(matrix, stride, size, x, out);
}

static void add_outer(double *matrix, size_t stride, int size, const double *x, double scale) {
    add_outer_by_lanes(matrix, stride, size, x, scale);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void multiply_avx2(const double *matrix, size_t stride,
                                                          int size, const double *x, double *out) {
    multiply_by_lanes(matrix, stride, size, x, out);
}

__attribute__((target("avx2"))) static void add_outer_avx2(double *matrix, size_t stride, int size,
                                                           const double *x, double scale) {
    add_outer_by_lanes(matrix, stride, size, x, scale);
}
#endif

chd_status chd_inverses_init(chd_inverses *store, int variables, int largest_set, size_t bytes) {
    size_t largest =
        numbers_for(largest_set < CHD_LARGEST_INVERSE ? largest_set + 1 : CHD_LARGEST_INVERSE);
    store->variables = (size_t)variables;
    store->room = (size_t)fmin((double)(INVERSES_PER_VARIABLE * store->variables * largest),
                               fmax((double)bytes / sizeof(double), (double)largest));
    store->slot_count = (size_t)fmin(32.0 * variables, 1 << 14);
    store->slots = calloc(store->slot_count, sizeof(const chd_inverse *));
    store->arena = malloc(store->room * sizeof *store->arena);
    store->multiply = multiply;
    store->add_outer = add_outer;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        store->multiply = multiply_avx2;
        store->add_outer = add_outer_avx2;
    }
#endif
    return store->slots && store->arena ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_inverses_release(chd_inverses *store) {
    free((void *)store->slots);
    free(store->arena);
}

/* Sets w, s and the new trace, for v and the first `size` members. */
static void solve(chd_inverses *store, chd_correlations *correlations, const chd_inverse *inverse,
                  int size, int v, double ridge) {
    double *row = store->row, explained = 0, length = 1;
    const chd_cross_products *products = correlations->products;
    const double *whole = products->matrix ? products->matrix + v * products->count : NULL;
    for (int i = 0; i < size; i++) {
        int member = inverse->members[i];
        row[i] = whole ? whole[member] : chd_recall_correlation(correlations, v, member);
    }
    store->multiply(inverse->values, stride_for(inverse->size), size, row, store->solution);
    for (int i = 0; i < size; i++) {
        explained += row[i] * store->solution[i];
        length += store->solution[i] * store->solution[i];
    }
    store->residual = chd_pair_correlation(correlations, v, v) + ridge - explained;
    store->trace =
        store->residual >= CHD_MIN_RESIDUAL ? inverse->trace + length / store->residual : INFINITY;
}

/* By bordering: the members join one at a time. */
static void invert(chd_inverses *store, chd_correlations *correlations, chd_inverse *inverse,
                   double ridge) {
    size_t stride = stride_for(inverse->size);
    double product = 1;
    memset(inverse->values, 0, (size_t)inverse->size * stride * sizeof(double));
    memset(store->solution, 0, sizeof store->solution); /* it stays so past the latest member */
    for (int i = 0; i < inverse->size && isfinite(inverse->trace); i++) {
        solve(store, correlations, inverse, i, inverse->members[i], ridge);
        store->solution[i] = -1;
        store->add_outer(inverse->values, stride, i + 1, store->solution, 1 / store->residual);
        inverse->trace = store->trace;
        inverse->log_spreads += correlations->products->moments[inverse->members[i]].log_spread;
        product *= store->residual;
        if (product < 1e-200 || i + 1 == inverse->size) {
            inverse->log_determinant += log(product);
            product = 1;
        }
    }
    store->solved_with = NULL;
}

/* A full store forgets everything and starts again. */
static chd_inverse *allocate(chd_inverses *store, int size) {
    size_t numbers = numbers_for(size), wanted = INVERSES_PER_VARIABLE * store->variables * numbers;
    if (wanted > store->limit) {
        store->limit = wanted < store->room ? wanted : store->room;
    }
    if (store->used + numbers > store->limit) {
        memset((void *)store->slots, 0, store->slot_count * sizeof(const chd_inverse *));
        store->used = 0;
    }
    store->used += numbers;
    return (chd_inverse *)(store->arena + store->used - numbers);
}

static const chd_inverse *inverse_of(chd_inverses *store, chd_correlations *correlations,
                                     const uint16_t *members, int size, double ridge) {
    uint64_t hash = 0, four;
    for (int i = 0; i < size; i += 4) {
        memcpy(&four, members + (i + 4 <= size ? i : size - 4), sizeof four);
        hash = (hash ^ hash >> 29 ^ four) * UINT64_C(0x9e3779b97f4a7c15);
    }
    const chd_inverse **slot = &store->slots[(hash >> 32) * store->slot_count >> 32];
    size_t bytes = (size_t)size * sizeof *members;
    if (!*slot || (*slot)->size != size || memcmp((*slot)->members, members, bytes) != 0) {
        chd_inverse *inverse = allocate(store, size);
        *inverse = (chd_inverse){.size = size};
        memcpy(inverse->members, members, bytes);
        invert(store, correlations, inverse, ridge);
        *slot = inverse;
    }
    return *slot;
}

/* |P_LL + scale · w_L w_Lᵀ|, by elimination. */
static double minor(const chd_inverse *inverse, const int *lost, int count, const double *solution,
                    double scale) {
    double block[MAX_LOST][MAX_LOST], determinant = 1;
    for (int i = 0; i < count; i++) {
        const double *row = inverse->values + (size_t)lost[i] * stride_for(inverse->size);
        for (int j = 0; j <= i; j++) {
            block[i][j] =
                row[lost[j]] + (scale > 0 ? scale * solution[lost[i]] * solution[lost[j]] : 0);
        }
    }
    for (int last = count - 1; last >= 0; last--) {
        determinant *= block[last][last];
        for (int i = 0; i < last; i++) {
            double factor = block[last][i] / block[last][last];
            for (int j = 0; j <= i; j++) {
                block[i][j] -= factor * block[last][j];
            }
        }
    }
    return determinant;
}

bool chd_update_determinant(chd_inverses *store, chd_correlations *correlations,
                            const chd_nearby_set *set, double ridge, double min_eigenvalue,
                            double *log_determinant, double *log_spreads) {
    const chd_moments *moments = correlations->products->moments;
    int lost[MAX_LOST], count = 0;
    double change = set->gained >= 0 ? moments[set->gained].log_spread : 0;
    for (uint64_t left = set->lost; left; left &= left - 1) {
        if (count == MAX_LOST) {
            return false;
        }
        lost[count] = __builtin_ctzll(left);
        change -= moments[set->clique[lost[count++]]].log_spread;
    }
    const chd_inverse *inverse = inverse_of(store, correlations, set->clique, set->size, ridge);
    bool gains = set->gained >= 0 && isfinite(inverse->trace);
    if (gains && (store->solved_with != inverse || store->solved_for != set->gained)) {
        solve(store, correlations, inverse, set->size, set->gained, ridge);
        store->solved_with = inverse;
        store->solved_for = set->gained;
    }
    if (!((gains ? store->trace : inverse->trace) * (ridge + min_eigenvalue) < 1)) {
        return false;
    }
    double factor = minor(inverse, lost, count, store->solution, gains ? 1 / store->residual : 0);
    *log_determinant = inverse->log_determinant + log(gains ? factor * store->residual : factor);
    *log_spreads = inverse->log_spreads + change;
    return true;
}
