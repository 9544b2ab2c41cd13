/* The graphs kept from one chain: its best, some evenly spaced draws, and its trace. Whenever the
 * draws or the trace fill their room, every other one goes and the spacing doubles. */
#ifndef CHD_SEARCH_SAMPLE_ALBUM_H
#define CHD_SEARCH_SAMPLE_ALBUM_H

#include "search/sample/shortlist.h"

enum {
    CHD_TRACE_ROOM = 512
};

/* Owns its graphs. */
typedef struct chd_album {
    uint64_t seen;
    chd_shortlist best;
    chd_draw *draws;
    size_t draw_count, draw_room;
    uint64_t draw_spacing;
    chd_trace_mark trace[CHD_TRACE_ROOM];
    size_t trace_count;
    uint64_t trace_spacing;
} chd_album;

/* For one of `chains` chains. chd_album_clear is safe after a failure, and on all zeros. */
chd_status chd_album_init(chd_album *album, const chd_sampling_plan *plan, int chains);
void chd_album_clear(chd_album *album);
void chd_album_archive(chd_album *album, chd_archive *archive);

/* The edges are borrowed, and may be in any order. */
chd_status chd_album_add(chd_album *album, const chd_edges *edges, chd_trace_mark mark);

/* Moves the graphs, the draws and the trace into the distribution. Every album has a draw. */
chd_status chd_albums_publish(chd_album *albums, int count, const chd_sampling_plan *plan,
                              chd_distribution *distribution);

#endif
