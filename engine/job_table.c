/* A new job is a folder beside this file and a row in it. */
#include "engine/jobs.h"

#define FIT_OUTPUTS                                                                                \
    "summary edges nodes model plot dot tree-plot tree-dot positions graphml adjacency precision " \
    "partial-correlations report"

#define MISSING_WITHOUT_EM                                                                         \
    { "missing", "drop|level", "drop", "drop the incomplete rows, or make a missing value a level" }
#define TOP_TEN                                                                                    \
    { "top", "K", "10", "report the K best, with their probabilities" }

static const chd_rewording sample_words[] = {TOP_TEN, {0}};

static const chd_rewording predict_words[] = {
    {"exclude", "A,B", NULL, "columns to leave out before transposing the file"}, {0}};

static const chd_rewording regress_words[] = {
    MISSING_WITHOUT_EM,
    TOP_TEN,
    {"covariates", "A,B", NULL, "predictors that are always included, numeric or categorical"},
    {"score", "ebec|bec|bic|ebic|aic", "ebec", "the model selection criterion"},
    {"chains", "N", "4", "how many chains to run if there are over 20 candidates"},
    {"steps", "N", NULL,
     "how many subsets to propose, over all chains, if there are over 20 candidates"},
    {0}};

static const chd_rewording cluster_words[] = {
    MISSING_WITHOUT_EM,
    {"cost", "hq|aic|bic|NUMBER", NULL,
     "the penalty per parameter; a larger one gives fewer groups (default: log log n, or more if "
     "the rows are few)"},
    {"chains", "N", "4", "how many independent searches"},
    {"steps", "N", NULL,
     "how many times to compare a row with a group (default: until no chain improves)"},
    {0}};

static const chd_rewording simulate_words[] = {
    {"levels", "N", NULL, "make the variables discrete, with N levels each (default: Gaussian)"},
    {0}};

static const chd_job jobs[] = {
    {.name = "learn",
     .usage = "DATA",
     .help = "find the best graph for the data",
     .example = "marks.csv --plot marks.svg",
     .options =
         "file columns adjust score constraints factors search bootstrap checkpoint memory run "
         "picture matrices",
     .carried = "* !graph",
     .outputs = FIT_OUTPUTS " trace loadings stability differences case-dropping",
     .is_shared = true,
     .on_data = chd_learn},
    {.name = "score",
     .usage = "DATA --graph EDGES",
     .help = "score and fit a given graph",
     .example = "marks.csv --graph '[mechanics vectors algebra][algebra analysis]'",
     .options = "file columns adjust graph score constraints memory run picture matrices",
     .idle = "threads",
     .carried = "* !search !bootstrap !checkpoint",
     .outputs = FIT_OUTPUTS,
     .on_data = chd_score},
    {.name = "cross-validate",
     .usage = "DATA",
     .help = "compare criteria and estimators by how well they predict held-out rows",
     .example = "marks.csv --scores ebec,bic,bayes --folds 10",
     .options = "file !streaming columns validation target score constraints factors search !start "
                "bootstrap !subsamples "
                "memory run",
     .carried = "file",
     .outputs = "summary",
     .on_data = chd_cross_validate},
    {.name = "compare",
     .usage = "DATA --by COLUMN",
     .help = "test whether groups of rows have different networks",
     .example = "house_votes84.csv --by Class --plot parties.svg",
     .options = "file !streaming !matrix !counts columns compare adjust score constraints search "
                "!start !top memory run picture",
     .carried = "file",
     .outputs = "summary edges nodes node-tests group-edges group-nodes plot dot positions report",
     .on_data = chd_compare},
    {.name = "sample",
     .usage = "DATA",
     .help = "find each edge's probability, and the most probable graphs",
     .example = "marks.csv --score bayes --heat-map marks.svg",
     .options = "file columns adjust score constraints sample top chains steps seconds checkpoint "
                "memory run picture matrices",
     .carried = "* !search !graph !bootstrap",
     .rewordings = sample_words,
     .outputs = "summary edges nodes model graphs adjacency plot dot positions heat-map trace "
                "trace-plot report",
     .is_shared = true,
     .on_data = chd_sample},
    {.name = "predict",
     .usage = "MODEL [DATA]",
     .help = "score, classify or fill in rows with a saved model, or query it",
     .example = "marks.json new.csv --target algebra --predictions -",
     .options = "file !streaming !matrix exclude target predictive streams ess memory run",
     .rewordings = predict_words,
     .idle = "run",
     .carried = "* !predict",
     .outputs = "summary predictions filled gaps",
     .on_rows = chd_predict_rows},
    {.name = "query",
     .command = "predict",
     .help = "find the distribution of some variables of a saved model, given others",
     .options = "query given predictive ess memory run",
     .idle = "run",
     .carried = "* !predict !streams",
     .outputs = "summary",
     .on_model = chd_query},
    {.name = "regress",
     .usage = "DATA --response Y",
     .help = "choose the predictors of one or several responses",
     .example = "cement.csv --response y",
     .options = "file columns !bins regress covariates --score cost top chains steps seconds "
                "memory run",
     .carried = "columns",
     .rewordings = regress_words,
     .outputs = "summary coefficients",
     .on_data = chd_regress},
    {.name = "cluster",
     .usage = "DATA",
     .help = "divide the rows into Gaussian groups, and choose how many",
     .example = "iris.csv --assignments groups.csv --plot groups.svg",
     .options =
         "file !matrix !streaming columns !bins cluster cost chains steps seconds memory run",
     .carried = "file columns",
     .rewordings = cluster_words,
     .outputs = "summary assignments plot",
     .on_data = chd_cluster},
    {.name = "simulate",
     .usage = "[MODEL]",
     .help = "draw rows from a saved model, or from a random one",
     .example = "--variables 50 --data rows.csv --edges truth.csv",
     .options = "simulate levels memory run",
     .rewordings = simulate_words,
     .idle = "threads",
     .carried = "*",
     .outputs = "data summary edges",
     .on_nothing = chd_simulate},
    {.name = "simulate-model",
     .command = "simulate",
     .help = "draw rows from a saved model",
     .options = "rows predictive ess memory run",
     .idle = "threads",
     .carried = "* !simulate !levels",
     .outputs = "data summary",
     .on_model = chd_simulate_model},
    {.name = "monte-carlo", .options = "monte-carlo cost", .outputs = "summary"},
};

static const chd_job_output outputs[] = {
    {"summary", "text", "a summary in words", NULL},
    {"json", "text", "everything as one JSON object", "groups"},
    {"data", "table", "the rows, as CSV (default: on standard output)", NULL},
    {"edges", "table", "the edges, as CSV", NULL},
    {"nodes", "table", "each variable's centrality, community and predictability, as CSV",
     "groups"},
    {"stability", "table", "every pair that the bootstrap chose, and how often, as CSV", NULL},
    {"loadings", "table", "each variable's correlation with each hidden factor, as CSV", NULL},
    {"differences", "table", "bootstrap tests of which edges and centralities differ, as CSV",
     "groups"},
    {"case-dropping", "table", "the stability of the centralities as rows are dropped, as CSV",
     NULL},
    {"node-tests", "table", "each centrality's difference between the groups, as CSV", "groups"},
    {"group-edges", "table", "each group's edges, as CSV", NULL},
    {"group-nodes", "table", "each group's centralities, as CSV", "groups"},
    {"coefficients", "table", "the best subset's coefficients, as CSV", NULL},
    {"assignments", "table", "each row's group, as CSV", NULL},
    {"model", "text", "the fitted model, for predict and simulate", "keep"},
    {"predictions", "stream", "each row's log-likelihood and prediction, as CSV", NULL},
    {"filled", "stream", "the rows with their missing values filled in, as CSV", NULL},
    {"gaps", "stream", "each missing value's estimate and uncertainty, as CSV", NULL},
    {"plot", "picture", "a picture of the result: .svg, .png or .pdf", "picture"},
    {"dot", "text", "that picture, as Graphviz DOT", "picture"},
    {"tree-plot", "picture", "a picture of the junction tree: .svg, .png or .pdf", NULL},
    {"tree-dot", "text", "that picture, as Graphviz DOT", NULL},
    {"positions", "table", "where the picture puts each variable, for --layout-from", "picture"},
    {"report", "text", "one HTML page with the network, charts, tables and methods", "picture"},
    {"graphml", "text", "the graph, for igraph, Gephi or Cytoscape", "groups"},
    {"adjacency", "matrix", "the adjacency matrix, as CSV", "matrices"},
    {"precision", "matrix", "the fitted precision matrix of Gaussian data, as CSV", "matrices"},
    {"partial-correlations", "matrix", "the fitted partial correlations of Gaussian data, as CSV",
     "matrices"},
    {"graphs", "table", "the sampled graphs that were kept, as CSV", "keep"},
    {"heat-map", "picture", "a picture of the edges' probabilities: .svg, .png or .pdf", NULL},
    {"trace", "table", "the score over the course of the run, as CSV", NULL},
    {"trace-plot", "picture", "a picture of the chains' traces: .svg, .png or .pdf", NULL},
};

const chd_job *chd_job_at(size_t index) {
    return index < CHD_COUNT_OF(jobs) ? &jobs[index] : NULL;
}

const chd_job_output *chd_job_output_at(size_t index) {
    return index < CHD_COUNT_OF(outputs) ? &outputs[index] : NULL;
}
