#include "scoring/cell_means.h"

#include <stdlib.h>
#include <string.h>

#include "scoring/sample.h"

enum {
    SLOT_BITS = 12,
    SLOTS = 1 << SLOT_BITS,
    KEPT_BYTES = 8 << 20
};

/* A discrete set's occupied cells. Its arrays are in the arena. */
typedef struct chd_cell_grouping {
    int size; /* 0 in a free slot */
    uint32_t occupied;
    uint16_t *labels;
    double *counts;
    double **means; /* by variable; NULL until needed */
} chd_cell_grouping;

chd_status chd_mean_store_init(chd_mean_store *store, chd_partition *partition, int largest_set) {
    const chd_statistics *statistics = partition->statistics;
    size_t size = (size_t)(largest_set < statistics->count ? largest_set : statistics->count) + 2;
    size_t one_call = (size * (statistics->rows + 2) + statistics->count) * sizeof(double);
    store->partition = partition;
    store->slots = calloc(SLOTS, sizeof *store->slots);
    store->arena = malloc(KEPT_BYTES + one_call);
    store->chosen = malloc(size * sizeof *store->chosen);
    return store->slots && store->arena && store->chosen ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_mean_store_release(chd_mean_store *store) {
    free(store->slots);
    free(store->arena);
    free(store->chosen);
}

/* Zeroed room, aligned for doubles. */
static void *take(chd_mean_store *store, size_t bytes) {
    void *room = memset(store->arena + store->arena_used, 0, bytes);
    store->arena_used += (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return room;
}

static chd_cell_grouping *slot_for(const chd_mean_store *store, const uint16_t *labels, int size) {
    uint64_t hash = 0;
    for (int i = 0; i < size; i++) {
        hash = ((hash ^ hash >> 32) + labels[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return &store->slots[hash >> (64 - SLOT_BITS)];
}

static chd_cell_grouping copy_partition(chd_mean_store *store, const uint16_t *labels, int size) {
    const chd_partition *partition = store->partition;
    size_t label_bytes = (size_t)size * sizeof *labels;
    size_t count_bytes = partition->occupied * sizeof *partition->counts;
    chd_cell_grouping grouping = {.size = size, .occupied = partition->occupied};
    grouping.labels = memcpy(take(store, label_bytes), labels, label_bytes);
    grouping.counts = memcpy(take(store, count_bytes), partition->counts, count_bytes);
    grouping.means = take(store, (size_t)partition->statistics->count * sizeof *grouping.means);
    return grouping;
}

static double *find_means(chd_mean_store *store, int variable) {
    const chd_partition *partition = store->partition;
    const chd_statistics *statistics = partition->statistics;
    const chd_moments moments = statistics->products.moments[variable];
    const double *values = statistics->variables[variable].values;
    double *means = take(store, (partition->occupied + 1) * sizeof *means);
    for (size_t row = 0; row < statistics->rows; row++) {
        double weight = statistics->weights ? statistics->weights[row] : 1;
        means[partition->cells[row]] += weight * chd_deviation(&moments, values[row]);
    }
    for (size_t i = 0; i < partition->occupied; i++) {
        means[i] = moments.spread > 0 ? means[i] / partition->counts[i] / moments.spread : 0;
    }
    return means;
}

/* A set takes its slot from any other, and a full store forgets everything. */
chd_cell_means chd_means_within(chd_mean_store *store, const uint16_t *numbers, int k,
                                const uint16_t *labels, int size) {
    if (store->arena_used > KEPT_BYTES) {
        memset(store->slots, 0, SLOTS * sizeof *store->slots);
        store->arena_used = 0;
    }
    chd_cell_grouping *grouping = slot_for(store, labels, size);
    bool partitioned = false;
    if (grouping->size != size ||
        memcmp(grouping->labels, labels, (size_t)size * sizeof *labels) != 0) {
        chd_partition_by(store->partition, labels, size);
        partitioned = true;
        *grouping = copy_partition(store, labels, size);
    }
    for (int i = 0; i < k; i++) {
        if (!grouping->means[numbers[i]]) {
            if (!partitioned) {
                chd_partition_by(store->partition, labels, size);
                partitioned = true;
            }
            grouping->means[numbers[i]] = find_means(store, numbers[i]);
        }
        store->chosen[i] = grouping->means[numbers[i]];
    }
    return (chd_cell_means){k, grouping->occupied, grouping->counts, store->chosen};
}
