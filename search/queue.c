#include "search/queue.h"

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

chd_candidate chd_queue_pop(chd_queue *queue) {
    chd_candidate *heap = queue->heap;
    chd_candidate top = heap[0], last = heap[--queue->count];
    size_t hole = 0;
    for (size_t child = 1; child < queue->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], last)) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return top;
}

static int in_order(const void *left, const void *right) {
    const chd_candidate *a = left, *b = right;
    return comes_before(*b, *a) - comes_before(*a, *b);
}

/* A sorted array is a heap. */
double chd_queue_halve(chd_queue *queue) {
    qsort(queue->heap, queue->count, sizeof *queue->heap, in_order);
    queue->count -= queue->count / 2;
    return queue->heap[queue->count - 1].gain;
}

void chd_queue_clear(chd_queue *queue) {
    free(queue->heap);
    *queue = (chd_queue){0};
}
