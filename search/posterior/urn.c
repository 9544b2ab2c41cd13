#include "search/posterior/urn.h"

#include <math.h>
#include <stdlib.h>

enum {
    PARTNERS = 8 /* of each variable */
};

/* Weights are in places of the urn. A pair seen with frequency f gains 1 + 20 √(f (1 − f)), which
 * keeps a place for three revisions more. */
static const float partner_weight = 0.25F, min_weight = 0.12F;
static const double uncertain_weight = 20;

static int compare_pairs(const void *left, const void *right) {
    const chd_weighted_pair *a = left, *b = right;
    return a->pair.u != b->pair.u   ? a->pair.u - b->pair.u
           : a->pair.v != b->pair.v ? a->pair.v - b->pair.v
                                    : (a->weight > b->weight) - (a->weight < b->weight);
}

static size_t places_of(const chd_weighted_pair *item) {
    return (size_t)ceilf(item->weight / 2);
}

static chd_status fill_urn(chd_urn *urn) {
    size_t size = 0;
    for (size_t i = 0; i < urn->count; i++) {
        size += places_of(&urn->items[i]);
    }
    free(urn->places);
    urn->size = 0;
    urn->places = calloc(size + 1, sizeof *urn->places);
    for (size_t i = 0; urn->places && i < urn->count; i++) {
        for (size_t places = places_of(&urn->items[i]); places > 0; places--) {
            urn->places[urn->size++] = urn->items[i].pair;
        }
    }
    return urn->places ? CHD_OK : CHD_ERROR_MEMORY;
}

static void merge(chd_urn *urn, size_t count) {
    chd_weighted_pair *items = urn->items;
    qsort(items, count, sizeof *items, compare_pairs);
    urn->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && items[i].pair.u == items[i + 1].pair.u &&
            items[i].pair.v == items[i + 1].pair.v) {
            items[i + 1].weight += items[i].weight;
        } else if (items[i].weight >= min_weight) {
            items[urn->count++] = items[i];
        }
    }
}

chd_status chd_urn_revise(chd_urn *urn, const chd_space *space, const chd_pair_estimate *seen,
                          size_t count) {
    int partners = space->partner_count < PARTNERS ? space->partner_count : PARTNERS;
    size_t total = urn->count, room = total + count + (size_t)space->variables * partners;
    chd_weighted_pair *items = realloc(urn->items, (room + 1) * sizeof *items);
    if (!items) {
        return CHD_ERROR_MEMORY;
    }
    urn->items = items;
    for (size_t i = 0; i < total; i++) {
        items[i].weight /= 2;
    }
    for (size_t i = 0; i < count; i++) {
        double f = seen[i].probability;
        items[total++] =
            (chd_weighted_pair){seen[i].pair, (float)(1 + uncertain_weight * sqrt(f * (1 - f)))};
    }
    for (int u = 0; u < space->variables; u++) {
        for (int i = 0; i < partners; i++) {
            int v = space->partners[(size_t)u * space->partner_count + i];
            chd_edge pair = {(uint16_t)(u < v ? u : v), (uint16_t)(u < v ? v : u)};
            items[total++] = (chd_weighted_pair){pair, partner_weight};
        }
    }
    merge(urn, total);
    return fill_urn(urn);
}

void chd_urn_archive(chd_urn *urn, chd_archive *archive) {
    urn->items = chd_archive_array(archive, urn->items, sizeof *urn->items, &urn->count, NULL);
    if (archive->is_loading && !archive->status) {
        chd_archive_note(archive, fill_urn(urn));
    }
}

void chd_urn_clear(chd_urn *urn) {
    free(urn->items);
    free(urn->places);
    *urn = (chd_urn){0};
}
