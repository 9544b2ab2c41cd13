#include "search/sample/atlas.h"

#include <math.h>

chd_status chd_atlas_extend(chd_atlas *atlas, const chd_shortlist *found) {
    chd_shortlist *set = &atlas->set;
    if (!atlas->cumulative) {
        atlas->cumulative = calloc(set->capacity + 1, sizeof *atlas->cumulative);
    }
    chd_status status = atlas->cumulative ? chd_shortlist_merge(set, found) : CHD_ERROR_MEMORY;
    double sum = 0;
    for (size_t i = 0; !status && i < set->count; i++) {
        atlas->cumulative[i] = sum += exp(set->graphs[i].score - set->graphs[0].score);
    }
    return status;
}

void chd_atlas_clear(chd_atlas *atlas) {
    chd_shortlist_clear(&atlas->set);
    free(atlas->cumulative);
    atlas->cumulative = NULL;
}

void chd_atlas_archive(chd_atlas *atlas, chd_archive *archive) {
    if (archive->is_loading) {
        chd_atlas_clear(atlas);
    }
    chd_shortlist_archive(&atlas->set, archive);
    if (archive->is_loading && !archive->status && atlas->set.count > 0) {
        chd_archive_note(archive, chd_atlas_extend(atlas, &(chd_shortlist){0}));
    }
}

static const chd_listed_graph *place_of(const chd_atlas *atlas, const chd_walker *walker) {
    chd_edges graph = chd_walker_graph(walker);
    return chd_shortlist_find(&atlas->set, &graph, walker->chain->score);
}

bool chd_atlas_holds(const chd_atlas *atlas, const chd_walker *walker) {
    return place_of(atlas, walker) != NULL;
}

chd_status chd_atlas_note(const chd_atlas *atlas, const chd_walker *walker, chd_shortlist *found) {
    if (!chd_shortlist_admits(&atlas->set, walker->chain->score) ||
        chd_atlas_holds(atlas, walker)) {
        return CHD_OK;
    }
    chd_edges graph = chd_walker_graph(walker);
    return chd_shortlist_offer(found, &graph, walker->chain->score, 1);
}

chd_status chd_atlas_jump(const chd_atlas *atlas, chd_walker *walker) {
    const chd_listed_graph *here = place_of(atlas, walker);
    if (!here) {
        return CHD_OK;
    }
    size_t low = 0, high = atlas->set.count - 1;
    double point = chd_random_unit(&walker->chain->random) * atlas->cumulative[high];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (atlas->cumulative[middle] < point) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const chd_listed_graph *there = &atlas->set.graphs[low];
    return there == here ? CHD_OK : chd_walker_assign(walker, &there->edges);
}
