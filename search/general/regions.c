#include "search/general/regions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS = 160 /* from experiment: more regions do better than longer searches */
};

typedef struct tabu_search {
    int size, members[CHD_REGION_SIZE];
    double prices[CHD_REGION_SIZE];
    int free_from[CHD_REGION_SIZE]; /* the first step at which each may be flipped again */
    bool is_flipped[CHD_REGION_SIZE];
    int flipped;
    double gain;
} tabu_search;

chd_status chd_regions_init(chd_regions *regions, int vertices) {
    const chd_edges *pairs = regions->pairs;
    regions->numbers = calloc(pairs->count + 1, sizeof *regions->numbers);
    regions->scratch =
        malloc((size_t)regions->model->max_sweeps * 2 * CHD_REGION_SIZE * sizeof(double));
    chd_status status = regions->numbers && regions->scratch
                            ? chd_adjacency_init(&regions->graph, vertices, pairs)
                            : CHD_ERROR_MEMORY;
    for (size_t i = 0; i < pairs->count && !status; i++) {
        regions
            ->numbers[chd_edges_find(&regions->graph.edges, pairs->items[i].u, pairs->items[i].v)] =
            (int)i;
    }
    return status ? status : chd_quadratic_init(&regions->part, CHD_REGION_SIZE, MAX_STEPS);
}

void chd_regions_clear(chd_regions *regions) {
    chd_adjacency_clear(&regions->graph);
    chd_quadratic_clear(&regions->part);
    free(regions->numbers);
    free(regions->scratch);
}

static void enrol(tabu_search *search, int pair) {
    bool is_known = false;
    for (int i = 0; i < search->size; i++) {
        is_known |= search->members[i] == pair;
    }
    if (!is_known && search->size < CHD_REGION_SIZE) {
        search->members[search->size++] = pair;
    }
}

/* Takes in the pairs at one vertex after another, each an end of a pair that is already in. */
static void grow_region(const chd_regions *regions, chd_random *random, tabu_search *search) {
    const chd_adjacency *graph = &regions->graph;
    int count = regions->model->size;
    for (int pair = 0; count <= CHD_REGION_SIZE && pair < count; pair++) {
        search->members[search->size++] = pair;
    }
    for (int size = 0; search->size < count && search->size < CHD_REGION_SIZE;) {
        bool is_stuck = size == search->size && (size == 0 || chd_random_below(random, 4) == 0);
        size = search->size;
        chd_edge pair =
            regions->pairs->items[is_stuck ? chd_random_below(random, count)
                                           : search->members[chd_random_below(random, size)]];
        int v = chd_random_below(random, 2) ? pair.u : pair.v;
        int degree = (int)(graph->first[v + 1] - graph->first[v]),
            turn = chd_random_below(random, degree);
        for (int i = 0; i < degree; i++) {
            int w = graph->neighbours[graph->first[v] + (size_t)((i + turn) % degree)];
            enrol(search, regions->numbers[chd_edges_find(&graph->edges, v, w)]);
        }
    }
}

/* The best flip that is not tabu, or that beats the best so far; −1 if there is none. */
static int choose_flip(const chd_regions *regions, const tabu_search *search, int step,
                       double *gain) {
    int chosen = -1;
    *gain = -INFINITY;
    for (int i = 0; i < search->size; i++) {
        bool adds = regions->part.diagonal[i] > 0;
        double own = chd_quadratic_gain(&regions->part, i) -
                     copysign(search->prices[i], regions->part.diagonal[i]);
        if (own > *gain && isfinite(regions->part.diagonal[i]) &&
            (step >= search->free_from[i] || search->gain + own > fmax(regions->gain, 0) + 1e-12)) {
            chd_edge pair = regions->pairs->items[search->members[i]];
            if (!adds || (regions->room[pair.u] > 0 && regions->room[pair.v] > 0)) {
                chosen = i;
                *gain = own;
            }
        }
    }
    return chosen;
}

static void take_room(chd_regions *regions, int number, int edges) {
    chd_edge pair = regions->pairs->items[number];
    regions->room[pair.u] -= edges;
    regions->room[pair.v] -= edges;
}

static void keep_if_best(chd_regions *regions, const tabu_search *search) {
    if (search->flipped > 0 && search->gain > regions->gain) {
        regions->gain = search->gain;
        regions->flip_count = 0;
        for (int i = 0; i < search->size; i++) {
            if (search->is_flipped[i]) {
                regions->flips[regions->flip_count++] = search->members[i];
            }
        }
    }
}

void chd_search_region(chd_regions *regions, double jitter, chd_random *random) {
    tabu_search search = {0};
    grow_region(regions, random, &search);
    chd_quadratic_restrict(regions->model, search.members, search.size, regions->scratch,
                           &regions->part);
    for (int i = 0; i < search.size; i++) {
        search.prices[i] =
            regions->prices[search.members[i]] * (1 + jitter * (2 * chd_random_unit(random) - 1));
    }
    regions->gain = -INFINITY;
    regions->flip_count = 0;
    int steps = 3 * search.size < MAX_STEPS ? 3 * search.size : MAX_STEPS;
    int tenure = 2 + chd_random_below(random, 1 + search.size / 4);
    for (int step = 0; step < steps; step++) {
        double gain = 0;
        int i = choose_flip(regions, &search, step, &gain);
        if (i >= 0) {
            take_room(regions, search.members[i], regions->part.diagonal[i] > 0 ? 1 : -1);
            chd_quadratic_flip(&regions->part, i);
            search.gain += gain;
            search.is_flipped[i] = !search.is_flipped[i];
            search.flipped += search.is_flipped[i] ? 1 : -1;
            search.free_from[i] = step + 2 + chd_random_below(random, tenure);
            keep_if_best(regions, &search);
        }
    }
    for (int i = 0; i < search.size; i++) {
        int edges = regions->model->diagonal[search.members[i]] > 0 ? -1 : 1;
        take_room(regions, search.members[i], search.is_flipped[i] ? edges : 0);
    }
    double size = search.size;
    regions->work += 2000 + size * size * (8 + regions->model->sweep_count / 12.0) +
                     steps * (100 + size * (4 + steps / 12.0));
}
