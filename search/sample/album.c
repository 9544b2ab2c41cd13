#include "search/sample/album.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_SHORTLIST = 100,
    ENOUGH_VISITS = 10 /* to each listed graph on average */
};

chd_status chd_album_init(chd_album *album, const chd_sampling_plan *plan, int chains) {
    size_t room = 2 * ((size_t)(plan->draws / chains) + 1);
    *album = (chd_album){.best.capacity = plan->top > LEAST_SHORTLIST ? plan->top : LEAST_SHORTLIST,
                         .draws = calloc(room, sizeof *album->draws),
                         .draw_room = room,
                         .draw_spacing = 1,
                         .trace_spacing = 1};
    return album->draws ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_album_clear(chd_album *album) {
    for (size_t i = 0; album->draws && i < album->draw_room; i++) {
        chd_edges_clear(&album->draws[i].edges);
    }
    free(album->draws);
    chd_shortlist_clear(&album->best);
    *album = (chd_album){0};
}

void chd_album_archive(chd_album *album, chd_archive *archive) {
    CHD_ARCHIVE(archive, album->seen);
    CHD_ARCHIVE(archive, album->draw_spacing);
    CHD_ARCHIVE(archive, album->trace_spacing);
    chd_shortlist_archive(&album->best, archive);
    chd_archive_count(archive, &album->draw_count, album->draw_room - 1);
    for (chd_draw *draw = album->draws; draw < album->draws + album->draw_count; draw++) {
        chd_archive_edges(archive, &draw->edges);
        CHD_ARCHIVE(archive, draw->score);
        CHD_ARCHIVE(archive, draw->chain);
    }
    chd_archive_count(archive, &album->trace_count, CHD_TRACE_ROOM - 1);
    chd_archive_bytes(archive, album->trace, album->trace_count * sizeof *album->trace);
}

static void extend_trace(chd_album *album, chd_trace_mark mark) {
    album->trace[album->trace_count++] = mark;
    if (album->trace_count == CHD_TRACE_ROOM) {
        album->trace_count /= 2;
        album->trace_spacing *= 2;
        for (size_t i = 0; i < album->trace_count; i++) {
            album->trace[i] = album->trace[2 * i + 1];
        }
    }
}

static chd_status keep_draw(chd_album *album, const chd_edges *edges, chd_trace_mark mark) {
    chd_draw *draw = &album->draws[album->draw_count++];
    draw->score = mark.score;
    draw->chain = mark.chain;
    draw->edges.count = 0;
    chd_status status = chd_edges_append(&draw->edges, edges);
    if (album->draw_count == album->draw_room) {
        album->draw_count /= 2;
        album->draw_spacing *= 2;
        for (size_t i = 0; i < album->draw_count; i++) {
            chd_draw spare = album->draws[i];
            album->draws[i] = album->draws[2 * i + 1];
            album->draws[2 * i + 1] = spare;
        }
    }
    return status;
}

chd_status chd_album_add(chd_album *album, const chd_edges *edges, chd_trace_mark mark) {
    album->seen++;
    if (album->seen % album->trace_spacing == 0) {
        extend_trace(album, mark);
    }
    chd_status status = album->seen % album->draw_spacing ? CHD_OK : keep_draw(album, edges, mark);
    return status ? status : chd_shortlist_offer(&album->best, edges, mark.score, 1);
}

/* The listed graphs together have the share of the draws that fell on them, and their scores divide
 * it exactly. If they were seldom drawn twice, they were listed by luck and that is too much. */
static chd_status publish_best(const chd_album *albums, int count, size_t top,
                               chd_distribution *distribution) {
    chd_shortlist best = {.capacity = albums->best.capacity};
    chd_status status = CHD_OK;
    double seen = 0, visits = 0, total = 0;
    for (const chd_album *album = albums; album < albums + count; album++) {
        seen += (double)album->seen;
        status = status ? status : chd_shortlist_merge(&best, &album->best);
    }
    for (size_t i = 0; i < best.count; i++) {
        visits += (double)best.graphs[i].visits;
        total += exp(best.graphs[i].score - best.graphs[0].score);
    }
    if (!status && best.count > 0) {
        distribution->shares_are_bounds = visits < ENOUGH_VISITS * (double)best.count;
        double log_total = best.graphs[0].score + log(total * seen / visits);
        status = chd_shortlist_publish(&best, top, log_total, distribution);
    }
    chd_shortlist_clear(&best);
    return status;
}

static void publish_draws(chd_album *album, size_t wanted, chd_distribution *distribution) {
    size_t count = wanted < album->draw_count ? wanted : album->draw_count;
    for (size_t i = 1; i <= count; i++) {
        chd_draw *draw = &album->draws[i * album->draw_count / count - 1];
        chd_edges_sort(&draw->edges);
        distribution->draws[distribution->draw_count++] = *draw;
        draw->edges = (chd_edges){0};
    }
}

chd_status chd_albums_publish(chd_album *albums, int count, const chd_sampling_plan *plan,
                              chd_distribution *distribution) {
    distribution->draws = calloc(plan->draws, sizeof *distribution->draws);
    distribution->trace = calloc((size_t)count * CHD_TRACE_ROOM, sizeof *distribution->trace);
    if (!distribution->draws || !distribution->trace) {
        return CHD_ERROR_MEMORY;
    }
    for (int c = 0; c < count; c++) {
        publish_draws(&albums[c], plan->draws / count + (c < plan->draws % count), distribution);
        for (size_t i = 0; i < albums[c].trace_count; i++) {
            distribution->trace[distribution->trace_count++] = albums[c].trace[i];
        }
    }
    return publish_best(albums, count, (size_t)plan->top, distribution);
}
