#include "engine/resample/bootstrap.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/learn/learn.h"
#include "engine/resample/draws.h"
#include "engine/resample/replicates.h"

enum {
    MAX_DRAWS = 50 /* for one resample that can be fitted */
};

static const double tail = 0.025;

typedef struct resampling {
    const chd_data *data;
    chd_resample *resamples;
} resampling;

static chd_status keep_fit(const chd_fit *fit, chd_resample *resample) {
    resample->strengths = calloc(fit->edge_count + 1, sizeof *resample->strengths);
    if (!resample->strengths) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t e = 0; e < fit->edge_count; e++) {
        resample->strengths[e] = fit->edges[e].strength;
    }
    return chd_edges_append(&resample->graph, &fit->outcome.graphs[0].edges);
}

static void archive_resample(void *job, int index, chd_archive *archive) {
    chd_resample *resample = &((resampling *)job)->resamples[index];
    size_t count = resample->graph.count;
    CHD_ARCHIVE(archive, resample->rejected);
    chd_archive_edges(archive, &resample->graph);
    resample->strengths =
        chd_archive_array(archive, resample->strengths, sizeof(double), &count, NULL);
}

static chd_status learn_resample(chd_context *context, resampling *all, int index,
                                 const chd_data *view) {
    chd_setup setup = {0};
    chd_fit *fit = NULL;
    chd_status status = chd_check_columns_vary(context, view);
    status = status ? status : chd_learn_fit(context, view, &setup, &fit);
    status = status ? status : keep_fit(fit, &all->resamples[index]);
    chd_setup_clear(&setup);
    chd_fit_free(fit);
    return status;
}

/* A resample can leave a column constant, or a required clique singular. It is then drawn again. */
static chd_status run_resample(chd_context *context, void *job, int index) {
    resampling *all = job;
    double *weights = malloc(all->data->rows * sizeof *weights);
    if (!weights) {
        return CHD_ERROR_MEMORY;
    }
    chd_random random = chd_random_stream((uint64_t)chd_option_number(context, "seed"), UINT64_MAX);
    chd_status status = CHD_OK;
    bool is_rejected = true;
    for (int draw = 0; is_rejected && draw < MAX_DRAWS; draw++) {
        chd_draw_resample(all->data, &random, weights);
        chd_data view = chd_reweighted(all->data, weights);
        status = learn_resample(context, all, index, &view);
        is_rejected = status == CHD_ERROR_DATA || status == CHD_ERROR_GRAPH;
        all->resamples[index].rejected += is_rejected;
    }
    free(weights);
    return is_rejected ? CHD_FAIL(&context->reporter, status,
                                  "--bootstrap: %d resamples in a row could not be fitted. In the "
                                  "last, %s",
                                  MAX_DRAWS, chd_message(context))
                       : status;
}

static chd_status tally(const resampling *all, chd_bootstrap *bootstrap) {
    size_t count = (size_t)bootstrap->count;
    for (size_t b = 0; b < count; b++) {
        if (chd_edges_append(&bootstrap->chosen, &all->resamples[b].graph)) {
            return CHD_ERROR_MEMORY;
        }
    }
    chd_edges_sort(&bootstrap->chosen);
    bootstrap->stability = calloc(bootstrap->chosen.count + 1, sizeof *bootstrap->stability);
    double *strengths = calloc(count, sizeof *strengths);
    chd_status status = bootstrap->stability && strengths ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t e = 0; e < bootstrap->chosen.count && !status; e++) {
        chd_edge pair = bootstrap->chosen.items[e];
        double times = 0;
        for (size_t b = 0; b < count; b++) {
            ptrdiff_t place = chd_edges_find(&all->resamples[b].graph, pair.u, pair.v);
            strengths[b] = place < 0 ? 0 : all->resamples[b].strengths[place];
            times += place >= 0;
        }
        gsl_sort(strengths, 1, count);
        bootstrap->stability[e] = (chd_stability){
            times / (double)count, gsl_stats_quantile_from_sorted_data(strengths, 1, count, tail),
            gsl_stats_quantile_from_sorted_data(strengths, 1, count, 1 - tail)};
    }
    free(strengths);
    return status;
}

static void remark(const chd_context *context, const resampling *all,
                   const chd_bootstrap *bootstrap) {
    int rejected = 0;
    for (int b = 0; b < bootstrap->count; b++) {
        rejected += all->resamples[b].rejected;
    }
    if (rejected) {
        chd_note(&context->reporter,
                 "Resamples that left a column constant or a required clique singular were drawn "
                 "again: %d of %d.",
                 rejected, rejected + bootstrap->count);
    }
    if (bootstrap->count < bootstrap->asked) {
        chd_warn(&context->reporter, "The bootstrap was interrupted after %d of its %d resamples.",
                 bootstrap->count, bootstrap->asked);
    }
}

static chd_status resample(chd_context *context, chd_checkpoint *checkpoint, resampling *all,
                           chd_bootstrap *bootstrap) {
    chd_replication work = {"resampling",     run_resample, all,
                            bootstrap->asked, checkpoint,   archive_resample};
    chd_context *inner = chd_inner_context(context, checkpoint->setup);
    chd_status status = CHD_ERROR_MEMORY;
    if (inner && !chd_set(inner, "bootstrap", NULL) && !chd_set(inner, "top", NULL) &&
        !chd_shorten_search(inner, all->data->count)) {
        status = chd_run_replicates(context, inner, &work, &bootstrap->count);
    }
    chd_context_free(inner);
    if (!status) {
        remark(context, all, bootstrap);
    }
    return status || !bootstrap->count ? status : tally(all, bootstrap);
}

chd_status chd_check_bootstrap(chd_context *context, const chd_data *data) {
    if (chd_option_given(context, "bootstrap") && data->layout == CHD_LAYOUT_MATRIX) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--bootstrap resamples rows, and a matrix has none; give the rows, or use "
                        "the command sample to see how sure each edge is");
    }
    return chd_option_given(context, "bootstrap")
               ? chd_refuse_streamed(context, data, "--bootstrap")
               : CHD_OK;
}

chd_status chd_run_bootstrap(chd_context *context, const chd_data *data, chd_checkpoint *checkpoint,
                             chd_bootstrap **bootstrap) {
    int asked = checkpoint->resample_count;
    chd_bootstrap *made = calloc(1, sizeof *made);
    chd_edges *graphs = calloc(asked, sizeof *graphs);
    *bootstrap = NULL;
    if (!made || !graphs) {
        free(made);
        free(graphs);
        return CHD_ERROR_MEMORY;
    }
    *made = (chd_bootstrap){.asked = asked, .graphs = graphs};
    chd_status status =
        resample(context, checkpoint, &(resampling){data, checkpoint->resamples}, made);
    for (int b = 0; b < asked; b++) {
        graphs[b] = checkpoint->resamples[b].graph;
        checkpoint->resamples[b].graph = (chd_edges){0};
    }
    if (status || !made->count) {
        chd_bootstrap_free(made);
    } else {
        *bootstrap = made;
    }
    return status;
}

void chd_bootstrap_free(chd_bootstrap *bootstrap) {
    if (bootstrap) {
        for (int b = 0; b < bootstrap->asked; b++) {
            chd_edges_clear(&bootstrap->graphs[b]);
        }
        chd_edges_clear(&bootstrap->chosen);
        free(bootstrap->graphs);
        free(bootstrap->stability);
        free(bootstrap);
    }
}

chd_stability chd_stability_of(const chd_bootstrap *bootstrap, int u, int v) {
    ptrdiff_t place = chd_edges_find(&bootstrap->chosen, u, v);
    return place < 0 ? (chd_stability){0} : bootstrap->stability[place];
}
