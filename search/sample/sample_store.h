/* The graphs kept from one chain: its best, some evenly spaced draws, and its trace. Whenever the
 * draws or the trace fill their room, every other one goes and the spacing doubles. */
#ifndef CHD_SEARCH_SAMPLE_SAMPLE_STORE_H
#define CHD_SEARCH_SAMPLE_SAMPLE_STORE_H

#include "search/sample/top_graphs.h"

enum {
    CHD_TRACE_ROOM = 512
};

/* Owns its graphs. */
typedef struct chd_sample_store {
    uint64_t seen;
    chd_top_graphs best;
    chd_draw *draws;
    size_t draw_count, draw_room;
    uint64_t draw_spacing;
    chd_trace_mark trace[CHD_TRACE_ROOM];
    size_t trace_count;
    uint64_t trace_spacing;
} chd_sample_store;

/* For one of `chains` chains. chd_sample_store_clear is safe after a failure, and on all zeros. */
chd_status chd_sample_store_init(chd_sample_store *sample_store, const chd_sampling_plan *plan,
                                 int chains);
void chd_sample_store_clear(chd_sample_store *sample_store);
void chd_sample_store_archive(chd_sample_store *sample_store, chd_archive *archive);

/* The edges are borrowed, and may be in any order. */
chd_status chd_sample_store_add(chd_sample_store *sample_store, const chd_edges *edges,
                                chd_trace_mark mark);

/* Moves the graphs, the draws and the trace into the distribution. Every store has a draw. */
chd_status chd_sample_stores_publish(chd_sample_store *stores, int count,
                                     const chd_sampling_plan *plan, chd_distribution *distribution);

#endif
