#include "search/learn/bootstrap.h"

#include <stdlib.h>

#include "data/draws.h"
#include "data/transform.h"
#include "search/learn/accuracy.h"
#include "search/learn/learn.h"
#include "search/learn/replicates.h"

enum {
    MAX_DRAWS = 50 /* for one resample that can be fitted */
};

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
        const chd_fitted_edge *edge = &fit->edges[e];
        resample->strengths[e] =
            !edge->is_correlation && edge->sign < 0 ? -edge->strength : edge->strength;
    }
    resample->has_decomposable = fit->is_general;
    chd_status status = chd_fit_edges(fit, &resample->graph);
    return status || !fit->is_general
               ? status
               : chd_edges_append(&resample->decomposable, &fit->outcome.graphs[0].edges);
}

static void archive_resample(void *job, int index, chd_archive *archive) {
    chd_resample *resample = &((resampling *)job)->resamples[index];
    size_t count = resample->graph.count;
    CHD_ARCHIVE(archive, resample->rejected);
    chd_archive_edges(archive, &resample->graph);
    CHD_ARCHIVE(archive, resample->has_decomposable);
    chd_archive_edges(archive, &resample->decomposable);
    resample->strengths =
        chd_archive_array(archive, resample->strengths, sizeof(double), &count, NULL);
}

/* A resample can leave a column constant, or a required clique singular. It is then drawn again. */
static chd_status run_resample(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                               int index) {
    resampling *all = job;
    double *weights = malloc(all->data->rows * sizeof *weights);
    if (!weights) {
        return CHD_ERROR_MEMORY;
    }
    chd_random random = chd_random_stream(settings->setup.seed, UINT64_MAX);
    chd_status status = CHD_OK;
    bool is_rejected = true;
    for (int draw = 0; is_rejected && draw < MAX_DRAWS; draw++) {
        chd_draw_resample(all->data, &random, weights);
        chd_data view = chd_reweighted(all->data, weights);
        chd_fit *fit = NULL;
        chd_column *columns = NULL;
        status = chd_refit_transforms(&view, &columns);
        view.columns = columns;
        status = status ? status : chd_learn_replicate(reporter, settings, &view, &fit);
        status = status ? status : keep_fit(fit, &all->resamples[index]);
        chd_fit_free(fit);
        chd_refitted_columns_free(columns, view.count);
        is_rejected = status == CHD_ERROR_DATA || status == CHD_ERROR_GRAPH;
        all->resamples[index].rejected += is_rejected;
    }
    free(weights);
    return is_rejected ? CHD_FAIL(reporter, status,
                                  "--bootstrap: %d resamples in a row could not be fitted. In the "
                                  "last, %s",
                                  MAX_DRAWS, reporter->message)
                       : status;
}

static bool is_information(const chd_data *data, chd_edge pair) {
    return data->columns[pair.u].levels || data->columns[pair.v].levels;
}

/* Hands over the resample's strengths, turned into weights. */
static double *take_weights(const chd_data *data, chd_resample *resample) {
    double *weights = resample->strengths;
    for (size_t e = 0; weights && e < resample->graph.count; e++) {
        if (is_information(data, resample->graph.items[e])) {
            weights[e] = copysign(chd_correlation_worth(fabs(weights[e])), weights[e]);
        }
    }
    resample->strengths = NULL;
    return weights;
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
            strengths[b] = is_information(all->data, pair) ? fabs(strengths[b]) : strengths[b];
            times += place >= 0;
        }
        chd_interval middle = chd_middle_interval(strengths, count);
        bootstrap->stability[e] = (chd_stability){times / (double)count, middle.low, middle.high};
    }
    free(strengths);
    return status;
}

static void remark(const chd_reporter *reporter, const resampling *all,
                   const chd_bootstrap *bootstrap) {
    int rejected = 0;
    for (int b = 0; b < bootstrap->count; b++) {
        rejected += all->resamples[b].rejected;
    }
    if (rejected) {
        chd_note(reporter,
                 "Resamples that left a column constant or a required clique singular were drawn "
                 "again: %d of %d.",
                 rejected, rejected + bootstrap->count);
    }
    if (bootstrap->count < bootstrap->asked) {
        chd_warn(reporter, "The bootstrap was interrupted after %d of its %d resamples.",
                 bootstrap->count, bootstrap->asked);
    }
}

static chd_status resample(chd_reporter *reporter, chd_learn_settings settings,
                           const chd_persistence *persistence, resampling *all,
                           chd_bootstrap *bootstrap) {
    chd_replication work = {.stage = "resampling",
                            .run = run_resample,
                            .job = all,
                            .count = bootstrap->asked,
                            .variables = all->data->count,
                            .persistence = *persistence,
                            .archive = archive_resample};
    chd_status status = chd_run_replicates(reporter, &settings, &work, &bootstrap->count);
    if (!status) {
        remark(reporter, all, bootstrap);
    }
    status = status || !bootstrap->count ? status : tally(all, bootstrap);
    for (int b = 0; b < bootstrap->asked; b++) {
        chd_resample *own = &all->resamples[b];
        status = status
                     ? status
                     : chd_edges_append(&bootstrap->decomposable[b],
                                        own->has_decomposable ? &own->decomposable : &own->graph);
        bootstrap->weights[b] = take_weights(all->data, own);
        bootstrap->graphs[b] = own->graph;
        own->graph = (chd_edges){0};
    }
    return status;
}

chd_status chd_run_bootstrap(chd_reporter *reporter, const chd_learn_settings *settings,
                             const chd_persistence *persistence, const chd_data *data,
                             chd_bootstrap **bootstrap) {
    int asked = settings->resamples;
    chd_resample *own = persistence->resamples ? NULL : calloc(asked, sizeof *own);
    resampling all = {data, own ? own : persistence->resamples};
    chd_bootstrap *made = calloc(1, sizeof *made);
    chd_status status = CHD_ERROR_MEMORY;
    if (all.resamples && made && (made->weights = calloc(asked, sizeof *made->weights)) &&
        (made->graphs = calloc(2 * (size_t)asked, sizeof *made->graphs))) {
        made->decomposable = made->graphs + asked;
        made->asked = asked;
        status =
            resample(reporter, chd_resampling_settings(settings, data), persistence, &all, made);
    }
    chd_resamples_free(own, asked);
    *bootstrap = status || !made->count ? NULL : made;
    if (!*bootstrap) {
        chd_bootstrap_free(made);
    }
    return status;
}

void chd_bootstrap_free(chd_bootstrap *bootstrap) {
    if (bootstrap) {
        for (int b = 0; b < bootstrap->asked; b++) {
            free(bootstrap->weights[b]);
            chd_edges_clear(&bootstrap->graphs[b]);
            chd_edges_clear(&bootstrap->decomposable[b]);
        }
        chd_edges_clear(&bootstrap->chosen);
        free(bootstrap->graphs);
        free(bootstrap->weights);
        free(bootstrap->stability);
        free(bootstrap);
    }
}

chd_stability chd_stability_of(const chd_bootstrap *bootstrap, int u, int v) {
    ptrdiff_t place = chd_edges_find(&bootstrap->chosen, u, v);
    return place < 0 ? (chd_stability){0} : bootstrap->stability[place];
}
