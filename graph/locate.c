/* Whether an edge can be flipped. With S the common neighbours of u and v:
 *   u–v can be deleted exactly when one clique alone holds it;
 *   u–v can be added exactly when the path between their cliques has a separator equal to S. */
#include "graph/tree_parts.h"

static bool locate_edge(const chd_tree *tree, int id, chd_site *site) {
    const chd_clique *clique = &tree->cliques[id];
    chd_mask pair = chd_clique_find(clique, site->u) | chd_clique_find(clique, site->v);
    site->is_edge = true;
    site->near_u = site->near_v = id;
    site->common = chd_mask_full(clique->size) & ~pair;
    CHD_EACH_LINK (end, tree, id) {
        if ((tree->ends[end].separator & pair) == pair) {
            return false;
        }
    }
    return true;
}

/* The highest clique that holds v. It becomes v's home, which shortens the next climb. */
static int highest_clique(chd_tree *tree, int v) {
    int id = tree->home[v];
    for (;;) {
        const chd_clique *clique = &tree->cliques[id];
        if (clique->up == CHD_NONE ||
            !(tree->ends[clique->up].separator & chd_clique_find(clique, v))) {
            return tree->home[v] = id;
        }
        id = chd_tree_across(tree, clique->up);
    }
}

/* One side's climb towards the root, which remembers its narrowest link. */
typedef struct climb {
    int narrowest, width;
    int last;
} climb;

static int step_up(const chd_tree *tree, int id, climb *side) {
    int end = tree->cliques[id].up;
    if (tree->ends[end].size < side->width) {
        side->narrowest = end;
        side->width = tree->ends[end].size;
    }
    side->last = end;
    return chd_tree_across(tree, end);
}

/* Climbs from both cliques by turns, so the work follows their distance and not their depth.
 * Returns their lowest common ancestor, or CHD_NONE if they lie in different trees. */
static int meeting_point(chd_tree *tree, int a, int b) {
    uint64_t mark = ++tree->clock;
    while (a != CHD_NONE) {
        if (tree->marks[a] == mark) {
            return a;
        }
        tree->marks[a] = mark;
        int up = tree->cliques[a].up;
        int next = up == CHD_NONE ? CHD_NONE : chd_tree_across(tree, up);
        a = b == CHD_NONE ? next : b;
        b = b == CHD_NONE ? CHD_NONE : next;
    }
    return CHD_NONE;
}

/* Climbs to `meeting`, or only to the first clique that holds `other` if that vertex's
 * cliques hang from `meeting`. Returns where it stopped. */
static int climb_to(const chd_tree *tree, int from, int meeting, int other, climb *side) {
    while (from != meeting &&
           (other == CHD_NONE || !chd_clique_find(&tree->cliques[from], other))) {
        from = step_up(tree, from, side);
    }
    return from;
}

bool chd_tree_locate(chd_tree *tree, int u, int v, chd_site *site) {
    int top_u = highest_clique(tree, u), top_v = highest_clique(tree, v);
    *site = (chd_site){
        .u = u, .v = v, .near_u = top_u, .near_v = top_v, .exit = CHD_NONE, .cut = CHD_NONE};

    /* Two subtrees overlap exactly when one holds the top of the other. */
    if (chd_clique_find(&tree->cliques[top_u], v)) {
        return locate_edge(tree, top_u, site);
    }
    if (chd_clique_find(&tree->cliques[top_v], u)) {
        return locate_edge(tree, top_v, site);
    }
    int meeting = meeting_point(tree, top_u, top_v);
    if (meeting == CHD_NONE) {
        return true;
    }

    climb above_u = {CHD_NONE, CHD_CLIQUE_CAPACITY, CHD_NONE}, above_v = above_u;
    int reached_from_u = climb_to(tree, top_u, meeting, meeting == top_v ? v : CHD_NONE, &above_u);
    int reached_from_v = climb_to(tree, top_v, meeting, meeting == top_u ? u : CHD_NONE, &above_v);
    site->near_u = meeting == top_u ? reached_from_v : top_u;
    site->near_v = meeting == top_v ? reached_from_u : top_v;
    site->exit = meeting == top_u ? above_v.last ^ 1 : tree->cliques[top_u].up;
    site->common = chd_clique_overlap(&tree->cliques[site->near_u], &tree->cliques[site->near_v]);

    /* Every separator on the path holds S, so one of the same size is S. */
    site->cut_above_u = above_u.width <= above_v.width;
    const climb *side = site->cut_above_u ? &above_u : &above_v;
    site->cut = side->narrowest;
    return side->width == chd_mask_size(site->common);
}

static int links_between(const chd_tree *tree, int from, int ancestor) {
    int count = 0;
    for (; from != ancestor; from = chd_tree_across(tree, tree->cliques[from].up)) {
        count++;
    }
    return count;
}

int chd_tree_path(chd_tree *tree, const chd_site *site, int *ends, int capacity) {
    int meeting = meeting_point(tree, site->near_u, site->near_v);
    if (meeting == CHD_NONE) {
        return 0;
    }
    int length =
        links_between(tree, site->near_u, meeting) + links_between(tree, site->near_v, meeting);
    if (length > capacity) {
        return 0;
    }
    for (int id = site->near_u, i = 0; id != meeting; id = chd_tree_across(tree, ends[i++])) {
        ends[i] = tree->cliques[id].up;
    }
    for (int id = site->near_v, i = length; id != meeting; id = tree->ends[ends[i]].clique) {
        ends[--i] = tree->cliques[id].up ^ 1;
    }
    return length;
}
