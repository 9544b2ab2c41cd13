/* A binary heap of flips, with the greatest gain on top and ties going to the lowest pair. */
#ifndef CHD_SEARCH_QUEUE_H
#define CHD_SEARCH_QUEUE_H

#include "graph/edges.h"

typedef struct chd_candidate {
    double gain;
    chd_edge pair;
} chd_candidate;

/* All zeros is the empty queue. It owns `heap`. */
typedef struct chd_queue {
    chd_candidate *heap;
    size_t count, capacity;
} chd_queue;

chd_status chd_queue_push(chd_queue *queue, int u, int v, double gain);

/* The queue must not be empty. */
chd_candidate chd_queue_pop(chd_queue *queue);

/* Drops the worse half, and returns the least gain that is left. */
double chd_queue_halve(chd_queue *queue);

void chd_queue_clear(chd_queue *queue);

#endif
