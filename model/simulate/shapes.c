/* The graphs that need not be chordal. */
#include <math.h>

#include "model/simulate/truth.h"

enum {
    CLUSTER_SIZE = 20 /* as in BDgraph's bdgraph.sim */
};

static chd_status make_cycle(int vertices, chd_edges *edges) {
    chd_status status = CHD_OK;
    for (int v = 0; !status && v < vertices; v++) {
        status = chd_edges_add(edges, v, (v + 1) % vertices);
    }
    return status;
}

/* As near a square as can be; the last row may be short. */
static chd_status make_grid(int vertices, chd_edges *edges) {
    int width = (int)ceil(sqrt(vertices));
    chd_status status = CHD_OK;
    for (int v = 0; !status && v < vertices; v++) {
        if (v % width > 0) {
            status = chd_edges_add(edges, v - 1, v);
        }
        if (!status && v >= width) {
            status = chd_edges_add(edges, v - width, v);
        }
    }
    return status;
}

/* Vertex v is in the cluster v mod this. */
static int count_clusters(const chd_recipe *recipe) {
    return recipe->shape == CHD_SHAPE_CLUSTER
               ? (int)fmax(2, ceil((double)recipe->vertices / CLUSTER_SIZE))
               : 1;
}

double chd_room_for_edges(const chd_recipe *recipe) {
    double p = recipe->vertices, k = recipe->clique_size, pairs = 0;
    if (recipe->shape == CHD_SHAPE_CHORDAL) {
        return k * (k - 1) / 2 + (p - k) * (k - 1);
    }
    for (int v = 0, clusters = count_clusters(recipe); v < recipe->vertices; v++) {
        pairs += floor((double)v / clusters);
    }
    return pairs;
}

/* Uniform over the graphs with so many edges, all within clusters, by selection sampling. */
static chd_status make_random(const chd_recipe *recipe, chd_random *random, chd_edges *edges) {
    int pairs_left = (int)chd_room_for_edges(recipe), clusters = count_clusters(recipe);
    chd_status status = CHD_OK;
    for (int v = 1; v < recipe->vertices; v++) {
        for (int u = v % clusters; !status && u < v; u += clusters) {
            if ((size_t)chd_random_below(random, pairs_left--) < recipe->edges - edges->count) {
                status = chd_edges_add(edges, u, v);
            }
        }
    }
    return status;
}

/* Preferential attachment (Barabási and Albert 1999): a random end of a random edge is a vertex
 * drawn in proportion to its degree. */
static chd_status make_scale_free(int vertices, chd_random *random, chd_edges *edges) {
    chd_status status = chd_edges_add(edges, 0, 1);
    for (int v = 2; !status && v < vertices; v++) {
        chd_edge edge = edges->items[chd_random_below(random, v - 1)];
        status = chd_edges_add(edges, chd_random_below(random, 2) ? edge.u : edge.v, v);
    }
    return status;
}

chd_status chd_draw_shape(const chd_recipe *recipe, chd_random *random, chd_edges *edges) {
    switch (recipe->shape) {
    case CHD_SHAPE_CYCLE:
        return make_cycle(recipe->vertices, edges);
    case CHD_SHAPE_GRID:
    case CHD_SHAPE_LATTICE:
        return make_grid(recipe->vertices, edges);
    case CHD_SHAPE_SCALE_FREE:
        return make_scale_free(recipe->vertices, random, edges);
    default:
        return make_random(recipe, random, edges);
    }
}
