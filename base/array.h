/* Arrays from malloc that grow. Each function returns the array, which may have moved; or NULL if
 * memory ran out, and the array is then as it was. */
#ifndef CHD_BASE_ARRAY_H
#define CHD_BASE_ARRAY_H

#include <stdlib.h>

/* Makes room for `count` items of `size` bytes. */
static inline void *chd_grow(void *items, size_t size, size_t count, size_t *capacity) {
    if (items && count <= *capacity) {
        return items;
    }
    size_t larger = count + count / 2 + 16;
    items = realloc(items, larger * size);
    *capacity = items ? larger : *capacity;
    return items;
}

/* Makes room for one more, in an array that has only ever grown so. It needs no capacity, since
 * it doubles whenever `count` is a power of two. */
static inline void *chd_grow_by_one(void *items, size_t size, size_t count) {
    return count & (count - 1) ? items : realloc(items, (2 * count + 1) * size);
}

#endif
