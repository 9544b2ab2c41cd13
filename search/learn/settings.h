/* All that is needed to learn a graph from data, as plain values that can be copied. */
#ifndef CHD_SEARCH_LEARN_SETTINGS_H
#define CHD_SEARCH_LEARN_SETTINGS_H

#include "model/fit/completions.h"
#include "search/search.h"

enum {
    CHD_AUTO_FACTORS = -1
};

/* Everything is borrowed. */
typedef struct chd_learn_settings {
    chd_setup_settings setup;
    chd_plan plan; /* but for its problem, starts, seed, progress and hooks */
    const chd_strategy_traits *strategy;
    int resamples;             /* of the bootstrap; 0 for none */
    bool is_decomposable_only; /* there is no second stage, whatever the score */
    bool learns_edge_prior;
    bool favours_chordal; /* see chd_general_plan */
    int factors;          /* hidden ones: how many, or CHD_AUTO_FACTORS */
    bool is_replicate;    /* nobody will ask for the supports of its edges */
} chd_learn_settings;

/* Whether the search goes on from the decomposable graphs to all of them. */
bool chd_searches_all_graphs(const chd_learn_settings *settings);

/* Each borrows from its arguments. */
chd_problem chd_setup_problem(const chd_setup *setup);
chd_plan chd_search_plan(const chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_setup *setup, const chd_completions *starts);

/* The budget of a search that is repeated many times. */
uint64_t chd_short_steps(int variables);

/* The settings of each of `workers` searches that run at once on variants of the data. They have no
 * start, the short budget unless one was stated, and equal parts of the threads and the caches. */
chd_learn_settings chd_replicate_settings(const chd_learn_settings *settings, int variables,
                                          int workers);

/* What the bootstrap learned from one resample. */
typedef struct chd_resample {
    chd_edges graph;        /* sorted */
    double *strengths;      /* of those edges; an information is negated if its sign is */
    chd_edges decomposable; /* the first stage's best, if that is another graph */
    bool has_decomposable;
    int rejected; /* draws that could not be fitted */
    bool is_finished;
} chd_resample;

void chd_resamples_free(chd_resample *resamples, int count);

typedef chd_status chd_resumable(void *job, const chd_hooks *hooks);

/* How a run is saved, resumed and shared among processes. All zeros is none of those. Both
 * functions get `hooks.user`. */
typedef struct chd_persistence {
    chd_hooks hooks;
    chd_status (*resume)(void *user, chd_resumable *run, void *job); /* calls `run` */
    chd_status (*save_resamples)(void *user);
    chd_resample *resamples; /* borrowed: one for each that was asked for, some perhaps finished */
} chd_persistence;

#endif
