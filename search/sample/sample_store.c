#include "search/sample/sample_store.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_TOP_GRAPHS = 100,
    ENOUGH_VISITS = 10 /* to each listed graph on average */
};

chd_status chd_sample_store_init(chd_sample_store *sample_store, const chd_sampling_plan *plan,
                                 int chains) {
    size_t room = 2 * ((size_t)(plan->draws / chains) + 1);
    *sample_store =
        (chd_sample_store){.best.capacity = plan->top > MIN_TOP_GRAPHS ? plan->top : MIN_TOP_GRAPHS,
                           .draws = calloc(room, sizeof *sample_store->draws),
                           .draw_room = room,
                           .draw_spacing = 1,
                           .trace_spacing = 1};
    return sample_store->draws ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_sample_store_clear(chd_sample_store *sample_store) {
    for (size_t i = 0; sample_store->draws && i < sample_store->draw_room; i++) {
        chd_edges_clear(&sample_store->draws[i].edges);
    }
    free(sample_store->draws);
    chd_top_graphs_clear(&sample_store->best);
    *sample_store = (chd_sample_store){0};
}

void chd_sample_store_archive(chd_sample_store *sample_store, chd_archive *archive) {
    CHD_ARCHIVE(archive, sample_store->seen);
    CHD_ARCHIVE(archive, sample_store->draw_spacing);
    CHD_ARCHIVE(archive, sample_store->trace_spacing);
    chd_top_graphs_archive(&sample_store->best, archive);
    chd_archive_count(archive, &sample_store->draw_count, sample_store->draw_room - 1);
    for (chd_draw *draw = sample_store->draws;
         draw < sample_store->draws + sample_store->draw_count; draw++) {
        chd_archive_edges(archive, &draw->edges);
        CHD_ARCHIVE(archive, draw->score);
        CHD_ARCHIVE(archive, draw->chain);
    }
    chd_archive_count(archive, &sample_store->trace_count, CHD_TRACE_ROOM - 1);
    chd_archive_bytes(archive, sample_store->trace,
                      sample_store->trace_count * sizeof *sample_store->trace);
}

static void extend_trace(chd_sample_store *sample_store, chd_trace_mark mark) {
    sample_store->trace[sample_store->trace_count++] = mark;
    if (sample_store->trace_count == CHD_TRACE_ROOM) {
        sample_store->trace_count /= 2;
        sample_store->trace_spacing *= 2;
        for (size_t i = 0; i < sample_store->trace_count; i++) {
            sample_store->trace[i] = sample_store->trace[2 * i + 1];
        }
    }
}

static chd_status keep_draw(chd_sample_store *sample_store, const chd_edges *edges,
                            chd_trace_mark mark) {
    chd_draw *draw = &sample_store->draws[sample_store->draw_count++];
    draw->score = mark.score;
    draw->chain = mark.chain;
    draw->edges.count = 0;
    chd_status status = chd_edges_append(&draw->edges, edges);
    if (sample_store->draw_count == sample_store->draw_room) {
        sample_store->draw_count /= 2;
        sample_store->draw_spacing *= 2;
        for (size_t i = 0; i < sample_store->draw_count; i++) {
            chd_draw spare = sample_store->draws[i];
            sample_store->draws[i] = sample_store->draws[2 * i + 1];
            sample_store->draws[2 * i + 1] = spare;
        }
    }
    return status;
}

chd_status chd_sample_store_add(chd_sample_store *sample_store, const chd_edges *edges,
                                chd_trace_mark mark) {
    sample_store->seen++;
    if (sample_store->seen % sample_store->trace_spacing == 0) {
        extend_trace(sample_store, mark);
    }
    chd_status status = sample_store->seen % sample_store->draw_spacing
                            ? CHD_OK
                            : keep_draw(sample_store, edges, mark);
    return status ? status : chd_top_graphs_offer(&sample_store->best, edges, mark.score, 1);
}

/* The listed graphs together have the fraction of the draws that fell on them, and their scores
 * divide it exactly. If they were seldom drawn twice, they were listed by luck and that is too
 * much. */
static chd_status publish_best(const chd_sample_store *stores, int count, size_t top,
                               chd_distribution *distribution) {
    chd_top_graphs best = {.capacity = stores->best.capacity};
    chd_status status = CHD_OK;
    double seen = 0, visits = 0, total = 0;
    for (const chd_sample_store *sample_store = stores; sample_store < stores + count;
         sample_store++) {
        seen += (double)sample_store->seen;
        status = status ? status : chd_top_graphs_merge(&best, &sample_store->best);
    }
    for (size_t i = 0; i < best.count; i++) {
        visits += (double)best.graphs[i].visits;
        total += exp(best.graphs[i].score - best.graphs[0].score);
    }
    if (!status && best.count > 0) {
        distribution->probabilities_are_bounds = visits < ENOUGH_VISITS * (double)best.count;
        double log_total = best.graphs[0].score + log(total * seen / visits);
        status = chd_top_graphs_publish(&best, top, log_total, distribution);
    }
    chd_top_graphs_clear(&best);
    return status;
}

static void publish_draws(chd_sample_store *sample_store, size_t wanted,
                          chd_distribution *distribution) {
    size_t count = wanted < sample_store->draw_count ? wanted : sample_store->draw_count;
    for (size_t i = 1; i <= count; i++) {
        chd_draw *draw = &sample_store->draws[i * sample_store->draw_count / count - 1];
        chd_edges_sort(&draw->edges);
        distribution->draws[distribution->draw_count++] = *draw;
        draw->edges = (chd_edges){0};
    }
}

chd_status chd_sample_stores_publish(chd_sample_store *stores, int count,
                                     const chd_sampling_plan *plan,
                                     chd_distribution *distribution) {
    distribution->draws = calloc(plan->draws, sizeof *distribution->draws);
    distribution->trace = calloc((size_t)count * CHD_TRACE_ROOM, sizeof *distribution->trace);
    if (!distribution->draws || !distribution->trace) {
        return CHD_ERROR_MEMORY;
    }
    for (int c = 0; c < count; c++) {
        publish_draws(&stores[c], plan->draws / count + (c < plan->draws % count), distribution);
        for (size_t i = 0; i < stores[c].trace_count; i++) {
            distribution->trace[distribution->trace_count++] = stores[c].trace[i];
        }
    }
    return publish_best(stores, count, (size_t)plan->top, distribution);
}
