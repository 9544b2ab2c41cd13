/* The targets, and where each comes from. docs/reference/bench.md says what the data files are. */
#include <math.h>

#include "bench/targets/trial.h"

#define OPTIMUM "threads=1 type=discrete missing=drop score=bayes max-clique=4 seconds=2"
#define BIC "threads=1 score=bic strategy=auto "
/* A benchmark of the search takes the columns as they are, so that its scores can be compared. */
#define AS_GIVEN "type=gaussian missing=drop "
#define GAUSSIAN_BIC BIC AS_GIVEN
#define GENERAL_BIC "threads=1 score=bic " AS_GIVEN
#define CHORDAL "threads=1 decomposable=true "
#define SHOWN NAN
#define RATINGS(kind, cuts, rows)                                                                  \
    {                                                                                              \
        "general/ratings/" kind "/" rows, measure_ratings,                                         \
            "networks=general/ptsd,general/dass,general/bfi cuts=" cuts " rows=" rows,             \
            "threads=1", {                                                                         \
            {F1_LEAD, -0.04}, {F1, SHOWN}, {                                                       \
                PEER_F1, SHOWN                                                                     \
            }                                                                                      \
        }                                                                                          \
    }
#define WIDE "truths=random variables=1000 sizes=1000 peer="
#define WIDE_GOALS                                                                                 \
    {                                                                                              \
        {WALL_SECONDS, 30}, {F1, SHOWN}, {PEER_F1, SHOWN}, {                                       \
            PEER_SECONDS, SHOWN                                                                    \
        }                                                                                          \
    }
#define DISCRETE_BIC BIC "type=discrete missing=drop "

/* The least score that rounds to one known to two decimals. */
#define ROUNDS_TO(score) ((score)-0.005)

// clang-format off
static const trial trials[] = {
    /* The project's own aims for the default budget on all cores. That for sp100 is "about 2 s".
     * Forward selection stops at a gain of 106,269 on sp500. */
    {"default/marks", measure_command, "classic/marks", "", {{WALL_SECONDS, 0.1}}},
    {"default/sp100", measure_command, "large/sp100", "", {{WALL_SECONDS, 2.5}}},
    {"default/sp500", measure_command, "large/sp500", AS_GIVEN "score=bic",
     {{WALL_SECONDS, 30}, {PEAK_MEGABYTES, 300}, {GAIN, 110000}}},

    /* Proven optima: Orfanides and Pérez, "Learning decomposable models by coarsening", PMLR 138,
     * Table 2. They are published as whole numbers; these are exact scores of graphs that agree
     * with them. The optimum of bands is published only as −5182, so its bound is that less the rounding. */
    {"optima/wine",      measure_search, "optima/wine",      OPTIMUM, {{SCORE, ROUNDS_TO(-1260.57)}}},
    {"optima/voting",    measure_search, "optima/voting",    OPTIMUM, {{SCORE, ROUNDS_TO(-4642.77)}}},
    {"optima/hepatitis", measure_search, "optima/hepatitis", OPTIMUM, {{SCORE, ROUNDS_TO(-1339.35)}}},
    {"optima/heart",     measure_search, "optima/heart",     OPTIMUM, {{SCORE, ROUNDS_TO(-2422.94)}}},
    {"optima/autos",     measure_search, "optima/autos",     OPTIMUM, {{SCORE, ROUNDS_TO(-1573.24)}}},
    {"optima/horse",     measure_search, "optima/horse",     OPTIMUM, {{SCORE, ROUNDS_TO(-4560.28)}}},
    {"optima/flag",      measure_search, "optima/flag",      OPTIMUM, {{SCORE, ROUNDS_TO(-2777.15)}}},
    {"optima/water1000", measure_search, "optima/water1000", OPTIMUM, {{SCORE, ROUNDS_TO(-13286.97)}}},
    {"optima/alarm",     measure_search, "optima/alarm",     OPTIMUM, {{SCORE, ROUNDS_TO(-14438.17)}}},
    {"optima/bands",     measure_search, "optima/bands",     OPTIMUM, {{SCORE, -5182.7}}},

    /* Just short of the best gain that release 1 found among decomposable graphs in up to 100 s. */
    {"large/bfi25",  measure_search, "large/bfi25",          GAUSSIAN_BIC "seconds=0.1",         {{GAIN, 8315}}},
    {"large/sp100",  measure_search, "large/sp100",          GAUSSIAN_BIC "seconds=5",           {{GAIN, 17680}}},
    {"large/sp500",  measure_search, "large/sp500",          GAUSSIAN_BIC "seconds=15",          {{GAIN, 111330}}},
    {"large/alarm",  measure_search, "large/alarm",          DISCRETE_BIC "seconds=0.1", {{GAIN, 210565}}},
    {"large/dna",    measure_search, "density/dna.train",    DISCRETE_BIC "seconds=2",  {{GAIN, 31679}}},
    {"large/plants", measure_search, "density/plants.train", DISCRETE_BIC "seconds=15", {{GAIN, 311870}}},
    {"large/bbc",    measure_search, "density/bbc.train",    DISCRETE_BIC "seconds=15", {{GAIN, 32800}}},

    /* From here on, the project's own aims. gRapHD's forward selection takes 3.7 s on sp100. */
    {"forward/sp100", measure_search, "large/sp100", GAUSSIAN_BIC "strategy=forward", {{SEARCH_SECONDS, 0.02}}},
    {"forward/sp500", measure_search, "large/sp500", GAUSSIAN_BIC "strategy=forward", {{SEARCH_SECONDS, 0.3}}},
    {"forward/dna", measure_search, "density/dna.train", DISCRETE_BIC "strategy=forward",
     {{SEARCH_SECONDS, 0.03}}},

    {"recovery/sim200",  measure_search, "large/sim200",  AS_GIVEN "threads=1", {{F1, 0.99}}},
    {"recovery/sim1000", measure_search, "large/sim1000", AS_GIVEN "threads=1", {{F1, 0.97}}},

    /* Over all graphs. qgraph's ggmModSelect reaches a gain of 8,459.75 on bfi25. */
    {"general/gain/bfi25", measure_search, "large/bfi25", GENERAL_BIC "seconds=0.1", {{GAIN, 8459.7}}},
    {"general/gain/sp100", measure_search, "large/sp100", GENERAL_BIC "seconds=1",   {{GAIN, 18580}}},
    {"general/gain/sp500", measure_search, "large/sp500", GENERAL_BIC "seconds=20",  {{GAIN, 119440}}},
    {"general/standard", measure_general,
     "truths=random,cluster,scale-free,lattice variables=100 sizes=200,1000 peer=bdgraph-mpl", "threads=1",
     {{F1_LEAD, 0}, {BRIEF_F1_LEAD, 0}, {F1, SHOWN}, {WALL_SECONDS, SHOWN}, {PEER_SECONDS, SHOWN}}},
    {"general/wide/huge",           measure_general, WIDE "huge",           "threads=2", WIDE_GOALS},
    {"general/wide/nodewise-lasso", measure_general, WIDE "nodewise-lasso", "threads=2", WIDE_GOALS},
    {"general/wide/bdgraph-mpl",    measure_general, WIDE "bdgraph-mpl",    "threads=2", WIDE_GOALS},
    {"general/items", measure_general,
     "networks=general/ptsd,general/dass,general/bfi sizes=300,1000,5000 peer=qgraph-modselect", "threads=1",
     {{F1_LEAD, 0}, {MIN_PRECISION, 0.9}, {F1, SHOWN}, {WALL_SECONDS, SHOWN}, {PEER_SECONDS, SHOWN}}},
    {"general/ising", measure_general,
     "truths=ising-lattice,ising-random variables=36 sizes=500,2000,10000 peer=nodewise-lasso", "threads=1",
     {{F1_LEAD, 0}, {F1, SHOWN}}},
    RATINGS("even", ".2,.4,.6,.8", "300"),
    RATINGS("even", ".2,.4,.6,.8", "1000"),
    RATINGS("even", ".2,.4,.6,.8", "5000"),
    RATINGS("even", ".2,.4,.6,.8", "20000"),
    RATINGS("skewed", ".55,.8,.93", "300"),
    RATINGS("skewed", ".55,.8,.93", "1000"),
    RATINGS("skewed", ".55,.8,.93", "5000"),
    RATINGS("skewed", ".55,.8,.93", "20000"),
    /* A stated strategy searches decomposable graphs alone. */
    {"general/chordal", measure_general, "simulate=true variables=100 sizes=200,1000 peer=auto", "threads=1",
     {{F1_LEAD, -0.02}, {F1, SHOWN}}},
    {"general/noise", measure_general, "truths=noise variables=100 sizes=200,1000", "threads=1", {{EDGES, 6}}},
    {"general/dream4", measure_general,
     "files=general/dream4_1,general/dream4_2,general/dream4_3,general/dream4_4,general/dream4_5 entrant=sample",
     "threads=1", {{AVERAGE_PRECISION, 0.31}}},
    {"general/certainty", measure_general, "networks=general/bfi sizes=3000 entrant=sample", "threads=1",
     {{FALSE_ABOVE_99, 0.02}}},
    /* The two published runs correlate 0.72. */
    {"general/mice", measure_agreement, "general/mice", "threads=2 seconds=60", {{EDGE_CORRELATION, 0.9}}},

    {"gaps/gaussian", measure_missing, "variables=30 rows=1000",          "threads=1", {{F1_LOST, 0.1}, {F1, NAN}}},
    {"gaps/discrete", measure_missing, "variables=30 rows=1000 levels=2", "threads=1", {{F1_LOST, 0.1}, {F1, NAN}}},
    {"gaps/most", measure_mostly_missing, "variables=30 rows=1000",        "threads=1", {{F1_LOST, 0.05}, {F1, NAN}}},

    {"resampling/bootstrap", measure_resampling, "large/bfi25", "bootstrap=1000", {{WALL_SECONDS, 30}}},
    {"resampling/compare", measure_resampling, "classic/bfi",
     "by=gender exclude=education,age permutations=1000", {{WALL_SECONDS, 60}}},

    {"threads/sp100", measure_threads, "large/sp100", AS_GIVEN "score=bic", {{SPEED_UP, 1.8}}},

    {"exact/wine", measure_search, "optima/wine",
     "threads=1 type=discrete score=bayes max-clique=4 strategy=exact",
     {{SEARCH_SECONDS, 5}, {SCORE, ROUNDS_TO(-1260.57)}}},
    {"exact/gaussian", measure_exactness, "variables=6 rows=200", "threads=1", {{SCORE_ERROR, 1e-9}}},
    {"exact/discrete", measure_exactness, "variables=6 rows=200 levels=2", "threads=1",
     {{SCORE_ERROR, 1e-9}}},

    /* Each of these was once many times slower. A variable has as many parents as `easy` or `hard`
     * says, and with none it hangs from a hub. */
    {"slow/cliques", measure_shape, "variables=132 rows=5000 easy=10 hard=21",
     CHORDAL "type=gaussian score=bic steps=2e6", {{SLOWDOWN, 4}}},
    {"slow/hub/learn", measure_shape, "variables=3000 rows=300 easy=1 hard=0",
     CHORDAL "type=gaussian steps=2e6", {{SLOWDOWN, 2}}},
    {"slow/hub/sample", measure_shape, "variables=3000 rows=300 easy=1 hard=0 sample=true",
     CHORDAL "type=gaussian steps=2e6", {{SLOWDOWN, 2}}},
    {"slow/top", measure_ranking, "large/sim1000", CHORDAL "type=gaussian steps=2e6", {{SLOWDOWN, 3}}},
    {"slow/cluster", measure_cluster, "variables=200 rows=2000 clouds=1", "", {{WALL_SECONDS, 10}}},
    {"slow/weights", measure_weights, "variables=60 rows=20000", CHORDAL "type=discrete steps=1e6",
     {{SLOWDOWN, 2}}},
    {"slow/forest", measure_proof, "large/sp500", CHORDAL "type=gaussian max-clique=2",
     {{SEARCH_SECONDS, 0.2}}},
    {"slow/exact", measure_proof, "optima/hepatitis", CHORDAL "type=discrete score=bayes strategy=exact",
     {{SEARCH_SECONDS, SHOWN}}},

    {"sample/bfi25", measure_agreement, "large/bfi25", AS_GIVEN "decomposable=true seconds=20", {{EDGE_DIFFERENCE, 0.05}}},
    {"sample/gene_expression", measure_agreement, "classic/gene_expression", AS_GIVEN "decomposable=true seconds=20",
     {{EDGE_DIFFERENCE, 0.05}}},
    {"sample/sp100", measure_sampling, "large/sp100", AS_GIVEN "decomposable=true threads=1 steps=2e6",
     {{MILLION_STEPS_PER_SECOND, 2}}},
    {"sample/memory", measure_sampling, "classic/carcass", AS_GIVEN "method=chain steps=4e6",
     {{MEMORY_RATIO, 1.1}}},

    {"regress/20",  measure_regress, "candidates=20 true=4 rows=200",     "", {{WALL_SECONDS, 1}}},
    {"regress/500", measure_regress, "candidates=500 true=5 rows=200",    "", {{WALL_SECONDS, 10}}},
    {"regress/dense", measure_regress, "candidates=500 true=50 rows=1000", "",
     {{WALL_SECONDS, 10}, {F1, 0.95}}},

    {"cluster/one",  measure_cluster, "variables=10 rows=10000 clouds=1",  "", {{WALL_SECONDS, 10}}},
    {"cluster/five", measure_cluster, "variables=10 rows=10000 clouds=5",  "", {{WALL_SECONDS, 10}}},
    {"cluster/ten",  measure_cluster, "variables=10 rows=10000 clouds=10", "", {{WALL_SECONDS, 10}}},

    {"predict/gaussian", measure_predicting, "variables=100 rows=1000000", "threads=1 strategy=forward",
     {{SCORING_SECONDS, 2}, {MEMORY_GROWTH, 1.1}}},
    {"predict/discrete", measure_predicting, "variables=100 rows=1000000 levels=3", "threads=1 strategy=forward",
     {{SCORING_SECONDS, 2}, {MEMORY_GROWTH, 1.1}}},

    /* Ten times the rows should take "about ten times as long". */
    {"reading/gaussian", measure_reading, "variables=100 rows=15000", "threads=1",
     {{MEGABYTES_PER_SECOND, 100}, {TIME_RATIO, 12}}},
    {"reading/discrete", measure_reading, "variables=100 rows=50000 levels=3", "threads=1",
     {{MEGABYTES_PER_SECOND, 100}, {TIME_RATIO, 12}}},

    /* From file to graph on two cores, with the default budget. Growth is measured against a tenth
     * of the rows or columns. It should be linear, but for the screening of all pairs. */
    {"scale/genome", measure_scale, "variables=20000 rows=500", "threads=2",
     {{WALL_SECONDS, 120}, {PEAK_MEGABYTES, 2000}, {F1, 0.95}, {TIME_BY_COLUMNS, 20}, {MEMORY_BY_COLUMNS, 12}}},
    {"scale/wide", measure_scale, "variables=10000 rows=2000", "threads=2",
     {{PEAK_MEGABYTES, 750}, {WALL_SECONDS, 90}, {F1, 0.95}, {TIME_RATIO, 12}, {MEMORY_BY_ROWS, 12}}},
    {"scale/binary", measure_scale, "variables=2000 rows=100000 levels=2", "threads=2",
     {{WALL_SECONDS, 60}, {PEAK_MEGABYTES, 1000}, {F1, 0.95}, {TIME_RATIO, 12}, {MEMORY_BY_ROWS, 12}}},
    {"scale/tall", measure_scale, "variables=50 rows=10000000", "threads=2",
     {{PEAK_MEGABYTES, 200}, {WALL_SECONDS, 90}, {F1, 0.95}, {TIME_RATIO, 12}, {MEMORY_BY_ROWS, 12}}},
};
// clang-format on

const trial *trial_at(size_t index) {
    return index < COUNT_OF(trials) ? &trials[index] : NULL;
}

bool is_held_to(const trial *which, quantity what) {
    for (size_t i = 0; i < COUNT_OF(which->goals); i++) {
        if (which->goals[i].what == what) {
            return true;
        }
    }
    return false;
}
