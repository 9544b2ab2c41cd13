#include "scoring/correlations.h"

#include <stdlib.h>

enum {
    SLOTS_PER_VARIABLE = 64 /* room for the pairs that a search keeps proposing */
};

chd_status chd_correlations_init(chd_correlations *correlations, const chd_cross_products *products,
                                 size_t largest_block) {
    correlations->products = products;
    if (products->matrix) {
        return CHD_OK;
    }
    correlations->slots = (uint32_t)products->count * SLOTS_PER_VARIABLE;
    correlations->known = calloc(correlations->slots, sizeof *correlations->known);
    correlations->gathered = malloc(largest_block * largest_block * sizeof(double));
    correlations->identity = malloc(largest_block * sizeof *correlations->identity);
    if (!correlations->known || !correlations->gathered || !correlations->identity) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < largest_block; i++) {
        correlations->identity[i] = (uint16_t)i;
    }
    return CHD_OK;
}

void chd_correlations_release(chd_correlations *correlations) {
    free(correlations->known);
    free(correlations->gathered);
    free(correlations->identity);
}

double chd_recall_correlation(chd_correlations *correlations, int u, int v) {
    if (u == v) {
        return chd_correlation(correlations->products, u, u);
    }
    uint32_t key = u < v ? (uint32_t)u << 16 | (uint32_t)v : (uint32_t)v << 16 | (uint32_t)u;
    uint64_t hash = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    chd_known_pair *slot = &correlations->known[(hash * correlations->slots) >> 32];
    if (slot->key != key) {
        *slot = (chd_known_pair){key, chd_correlation(correlations->products, u, v)};
    }
    return slot->correlation;
}

chd_block chd_gather_correlations(chd_correlations *correlations, const uint16_t *set, int size) {
    for (int i = 0; i < size; i++) {
        double *row = correlations->gathered + (size_t)i * (size_t)size;
        for (int j = 0; j <= i; j++) {
            row[j] = chd_recall_correlation(correlations, set[i], set[j]);
        }
    }
    return (chd_block){correlations->gathered, (size_t)size, correlations->identity, size};
}
