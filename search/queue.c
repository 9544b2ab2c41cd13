#include "search/queue.h"

#include <stddef.h>
#include <stdlib.h>

static bool comes_before(chd_candidate a, chd_candidate b) {
    if (a.gain != b.gain) {
        return a.gain > b.gain;
    }
    return a.pair.u != b.pair.u ? a.pair.u < b.pair.u : a.pair.v < b.pair.v;
}

chd_status chd_queue_push(chd_queue *queue, int u, int v, double gain) {
    if (queue->count == queue->capacity) {
        size_t capacity = 2 * queue->capacity + 256;
        chd_candidate *heap = realloc(queue->heap, capacity * sizeof *heap);
        if (!heap) {
            return CHD_ERROR_MEMORY;
        }
        queue->heap = heap;
        queue->capacity = capacity;
    }
    chd_candidate added = {gain, {(uint16_t)(u < v ? u : v), (uint16_t)(u < v ? v : u)}};
    size_t hole = queue->count++;
    for (; hole > 0 && comes_before(added, queue->heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        queue->heap[hole] = queue->heap[(hole - 1) / 2];
    }
    queue->heap[hole] = added;
    return CHD_OK;
}

/* Places a candidate at or below a hole, whose children are heaps. */
static void sift_down(chd_queue *queue, size_t hole, chd_candidate placed) {
    chd_candidate *heap = queue->heap;
    for (size_t child = 2 * hole + 1; child < queue->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], placed)) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = placed;
}

chd_candidate chd_queue_pop(chd_queue *queue) {
    chd_candidate top = queue->heap[0], last = queue->heap[--queue->count];
    sift_down(queue, 0, last);
    return top;
}

/* Hoare's selection: puts the candidate of that rank in its place, and the better ones before it.
 */
static void select_rank(chd_candidate *items, ptrdiff_t count, ptrdiff_t rank) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        chd_candidate pivot = items[rank];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (comes_before(items[i], pivot)) {
                i++;
            }
            while (comes_before(pivot, items[j])) {
                j--;
            }
            if (i <= j) {
                chd_candidate spare = items[i];
                items[i++] = items[j];
                items[j--] = spare;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
}

double chd_queue_halve(chd_queue *queue) {
    size_t kept = queue->count - queue->count / 2;
    select_rank(queue->heap, (ptrdiff_t)queue->count, (ptrdiff_t)kept - 1);
    double least = queue->heap[kept - 1].gain;
    queue->count = kept;
    for (size_t i = kept / 2; i-- > 0;) {
        sift_down(queue, i, queue->heap[i]);
    }
    return least;
}

void chd_queue_clear(chd_queue *queue) {
    free(queue->heap);
    *queue = (chd_queue){0};
}
