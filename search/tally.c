#include "search/tally.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SLOT_BITS = 6,
    MAX_SLOT_BITS = 20 /* room for every pair of 1,024 variables */
};

static uint32_t *slot_of(const chd_tally *tally, chd_edge pair) {
    uint64_t hash = ((uint64_t)pair.u << 16 | pair.v) * 0x9e3779b97f4a7c15U;
    size_t last = ((size_t)1 << tally->slot_bits) - 1;
    for (size_t i = hash >> (64 - tally->slot_bits);; i = (i + 1) & last) {
        uint32_t *slot = &tally->slots[i];
        if (!*slot || memcmp(&tally->pairs[*slot - 1].pair, &pair, sizeof pair) == 0) {
            return slot;
        }
    }
}

const chd_pair_tally *chd_tally_find(const chd_tally *tally, chd_edge pair) {
    uint32_t slot = tally->slots ? *slot_of(tally, pair) : 0;
    return slot ? &tally->pairs[slot - 1] : NULL;
}

static size_t room(const chd_tally *tally) {
    return tally->slots ? (size_t)1 << (tally->slot_bits - 1) : 0;
}

/* Among very many variables, chance edges would fill any table. The rarest give up their places. */
static void forget_rarest(chd_tally *tally) {
    for (uint64_t bar = 1; tally->pair_count > room(tally) / 4 * 3; bar *= 2) {
        size_t kept = 0;
        for (size_t i = 0; i < tally->pair_count; i++) {
            uint64_t total = 0;
            for (int b = 0; b < CHD_BATCHES; b++) {
                total += tally->pairs[i].counts[b];
            }
            tally->pairs[kept] = tally->pairs[i];
            kept += total > bar;
        }
        tally->pair_count = kept;
    }
}

static chd_status resize(chd_tally *tally, int bits) {
    chd_pair_tally *pairs = realloc(tally->pairs, sizeof *pairs << (bits - 1));
    tally->pairs = pairs ? pairs : tally->pairs;
    uint32_t *slots = pairs ? calloc((size_t)1 << bits, sizeof *slots) : NULL;
    if (!slots) {
        return CHD_ERROR_MEMORY;
    }
    free(tally->slots);
    tally->slots = slots;
    tally->slot_bits = bits;
    for (size_t i = 0; i < tally->pair_count; i++) {
        *slot_of(tally, pairs[i].pair) = (uint32_t)i + 1;
    }
    return CHD_OK;
}

static chd_status make_room(chd_tally *tally, size_t graph_edges) {
    int bits = tally->slots ? tally->slot_bits + 1 : FIRST_SLOT_BITS;
    if (bits > MAX_SLOT_BITS && room(tally) > 8 * graph_edges) {
        forget_rarest(tally);
        bits--;
    }
    return resize(tally, bits);
}

static chd_status count_pairs(chd_tally *tally, const chd_edges *edges, size_t batch) {
    for (size_t i = 0; i < edges->count; i++) {
        if (tally->pair_count == room(tally) && make_room(tally, edges->count)) {
            return CHD_ERROR_MEMORY;
        }
        uint32_t *slot = slot_of(tally, edges->items[i]);
        if (!*slot) {
            tally->pairs[tally->pair_count++] = (chd_pair_tally){.pair = edges->items[i]};
            *slot = (uint32_t)tally->pair_count;
        }
        tally->pairs[*slot - 1].counts[batch]++;
    }
    return CHD_OK;
}

static chd_status count_size(chd_tally *tally, size_t size) {
    if (size >= tally->size_count) {
        size_t count = 2 * size + 1;
        uint64_t *sizes = realloc(tally->sizes, count * sizeof *sizes);
        if (!sizes) {
            return CHD_ERROR_MEMORY;
        }
        memset(sizes + tally->size_count, 0, (count - tally->size_count) * sizeof *sizes);
        tally->sizes = sizes;
        tally->size_count = count;
    }
    tally->sizes[size]++;
    return CHD_OK;
}

static void merge_sums(double *sums) {
    for (int b = 0; b < CHD_BATCHES; b++) {
        sums[b] = b < CHD_BATCHES / 2 ? sums[2 * b] + sums[2 * b + 1] : 0;
    }
}

static void merge_batches(chd_tally *tally) {
    for (int s = 0; s < CHD_STATISTICS; s++) {
        merge_sums(tally->sums[s]);
        merge_sums(tally->squares[s]);
    }
    for (size_t i = 0; i < tally->pair_count; i++) {
        uint32_t *counts = tally->pairs[i].counts;
        for (int b = 0; b < CHD_BATCHES; b++) {
            counts[b] = b < CHD_BATCHES / 2 ? counts[2 * b] + counts[2 * b + 1] : 0;
        }
    }
    tally->batch_bits++;
}

chd_status chd_tally_add(chd_tally *tally, const chd_edges *edges, double score) {
    if (tally->draws >> tally->batch_bits == CHD_BATCHES) {
        merge_batches(tally);
    }
    size_t batch = tally->draws >> tally->batch_bits;
    const double values[CHD_STATISTICS] = {score, (double)edges->count};
    for (int s = 0; s < CHD_STATISTICS; s++) {
        tally->origins[s] = tally->draws ? tally->origins[s] : values[s];
        double value = values[s] - tally->origins[s];
        tally->sums[s][batch] += value;
        tally->squares[s][batch] += value * value;
    }
    tally->draws++;
    chd_status status = count_size(tally, edges->count);
    return status ? status : count_pairs(tally, edges, batch);
}

void chd_tally_clear(chd_tally *tally) {
    free(tally->sizes);
    free(tally->pairs);
    free(tally->slots);
    *tally = (chd_tally){0};
}

chd_status chd_tally_insert(chd_tally *tally, const chd_pair_tally *pair) {
    if (tally->pair_count == room(tally) && make_room(tally, room(tally))) {
        return CHD_ERROR_MEMORY;
    }
    uint32_t *slot = slot_of(tally, pair->pair);
    tally->pairs[tally->pair_count++] = *pair;
    *slot = (uint32_t)tally->pair_count;
    return CHD_OK;
}

void chd_tally_archive(chd_tally *tally, chd_archive *archive) {
    if (archive->is_loading) {
        chd_tally_clear(tally);
    }
    CHD_ARCHIVE(archive, tally->draws);
    CHD_ARCHIVE(archive, tally->batch_bits);
    CHD_ARCHIVE(archive, tally->slot_bits);
    CHD_ARCHIVE(archive, tally->origins);
    CHD_ARCHIVE(archive, tally->sums);
    CHD_ARCHIVE(archive, tally->squares);
    tally->sizes =
        chd_archive_array(archive, tally->sizes, sizeof *tally->sizes, &tally->size_count, NULL);
    tally->pairs =
        chd_archive_array(archive, tally->pairs, sizeof *tally->pairs, &tally->pair_count, NULL);
    if (archive->is_loading && !archive->status && tally->slot_bits) {
        chd_archive_note(archive, resize(tally, tally->slot_bits));
    }
}

chd_status chd_tally_copy(chd_tally *to, chd_tally *from) {
    chd_archive stored = {0};
    chd_tally_archive(from, &stored);
    chd_archive loaded = chd_archive_to_load(stored.bytes, stored.size);
    chd_archive_note(&loaded, stored.status);
    chd_tally_archive(to, &loaded);
    chd_archive_clear(&stored);
    return loaded.status;
}
