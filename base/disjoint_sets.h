/* Union–find on an array of parents, in which a root is its own parent. */
#ifndef CHD_BASE_DISJOINT_SETS_H
#define CHD_BASE_DISJOINT_SETS_H

/* It halves the path on the way. */
static inline int chd_find_root(int *parents, int element) {
    while (parents[element] != element) {
        parents[element] = parents[parents[element]];
        element = parents[element];
    }
    return element;
}

#endif
