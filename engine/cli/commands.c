#include "engine/cli/commands.h"

#include <stdio.h>
#include <string.h>

#define FIT_OUTPUTS                                                                                \
    "edges nodes model plot dot tree-plot tree-dot positions graphml adjacency precision "         \
    "partial-correlations"

static const cli_command commands[] = {
    {
        .name = "learn",
        .operands = "DATA",
        .help = "find the best decomposable graph for the data",
        .example = "marks.csv --plot marks.svg",
        .option_groups = "file columns adjust score constraints search bootstrap checkpoint memory "
                         "run picture matrices",
        .outputs = FIT_OUTPUTS " trace stability",
        .default_output = "summary",
        .is_shared = true,
        .job_on_data = chd_learn,
    },
    {
        .name = "score",
        .operands = "DATA --graph EDGES",
        .help = "score and fit a graph that you state",
        .example = "marks.csv --graph '[mechanics vectors algebra][algebra analysis]'",
        .option_groups = "file columns adjust graph score constraints memory run picture matrices",
        .outputs = FIT_OUTPUTS,
        .default_output = "summary",
        .job_on_data = chd_score,
    },
    {
        .name = "cross-validate",
        .operands = "DATA",
        .help = "compare scores and predictives on rows held out",
        .example = "marks.csv --scores ebec,bic,bayes --folds 10",
        .option_groups = "file columns validation score constraints strategy set top chains steps "
                         "seconds bootstrap memory run",
        .but_not = "streaming",
        .outputs = "",
        .default_output = "summary",
        .job_on_data = chd_cross_validate,
    },
    {
        .name = "sample",
        .operands = "DATA",
        .help = "find each edge's probability, and the most probable graphs",
        .example = "marks.csv --score bayes --heat-map marks.svg",
        .option_groups = "file columns adjust score constraints sample top chains steps seconds "
                         "checkpoint memory run picture matrices",
        .outputs =
            "edges nodes model graphs adjacency plot dot positions heat-map trace trace-plot",
        .default_output = "summary",
        .is_shared = true,
        .job_on_data = chd_sample,
    },
    {
        .name = "predict",
        .operands = "MODEL [DATA]",
        .help = "score, classify or fill in rows with a saved model, or query it",
        .example = "marks.json new.csv --target algebra --predictions -",
        .option_groups = "separator decimal encoding no-header transpose na counts weights predict "
                         "predictive ess run",
        .outputs = "predictions filled gaps",
        .default_output = "summary",
        .streamed_outputs = "predictions filled gaps",
        .job_on_model = chd_query,
        .job_on_rows = chd_predict,
    },
    {
        .name = "regress",
        .operands = "DATA --response Y",
        .help = "choose the predictors of one or several responses",
        .example = "cement.csv --response y",
        .option_groups =
            "file columns regress covariates --score cost top chains steps seconds run",
        .but_not = "bins",
        .outputs = "coefficients",
        .default_output = "summary",
        .job_on_data = chd_regress,
    },
    {
        .name = "cluster",
        .operands = "DATA",
        .help = "divide the rows into Gaussian groups, and choose how many",
        .example = "iris.csv --assignments groups.csv --plot groups.svg",
        .option_groups = "file columns cluster cost chains steps seconds run",
        .but_not = "matrix bins streaming",
        .outputs = "assignments plot",
        .default_output = "summary",
        .job_on_data = chd_cluster,
    },
    {
        .name = "simulate",
        .operands = "[MODEL]",
        .help = "draw rows from a saved model, or from a random one",
        .example = "--variables 50 --data rows.csv --edges truth.csv",
        .option_groups = "simulate predictive ess run",
        .outputs = "data edges",
        .default_output = "data",
        .job = chd_simulate,
        .job_on_model = chd_simulate_model,
    },
};

static const cli_output outputs[] = {
    {"data", "the rows, as CSV (default: on standard output)", NULL},
    {"edges", "the edges, as CSV", NULL},
    {"nodes", "each variable's centrality, community and predictability, as CSV", NULL},
    {"stability", "every pair that --bootstrap chose, and how often, as CSV", NULL},
    {"coefficients", "the best subset's coefficients, as CSV", NULL},
    {"assignments", "each row's group, as CSV", NULL},
    {"model", "the fitted model, for predict and simulate", "keep"},
    {"predictions", "each row's log-likelihood and prediction, as CSV", NULL},
    {"filled", "the rows with their gaps filled, as CSV", NULL},
    {"gaps", "each gap's value and uncertainty, as CSV", NULL},
    {"plot", "a picture of the result: .svg, .png or .pdf", "picture"},
    {"dot", "that picture, in Graphviz's language", "picture"},
    {"tree-plot", "a picture of the junction tree: .svg, .png or .pdf", NULL},
    {"tree-dot", "that picture, in Graphviz's language", NULL},
    {"positions", "where the picture puts each variable, for --layout-from", "picture"},
    {"graphml", "the graph, for igraph, Gephi or Cytoscape", "groups"},
    {"adjacency", "the adjacency matrix, as CSV", "matrices"},
    {"precision", "the fitted precision matrix of Gaussian data, as CSV", "matrices"},
    {"partial-correlations", "the fitted partial correlations of Gaussian data, as CSV",
     "matrices"},
    {"graphs", "the random graphs that were kept, as CSV", "keep"},
    {"heat-map", "a picture of the edges' probabilities: .svg, .png or .pdf", NULL},
    {"trace", "the score as the run went on, as CSV", NULL},
    {"trace-plot", "a picture of the chains' traces: .svg, .png or .pdf", NULL},
};

const cli_command *cli_command_at(size_t index) {
    return index < sizeof commands / sizeof commands[0] ? &commands[index] : NULL;
}

const cli_output *cli_output_at(size_t index) {
    return index < sizeof outputs / sizeof outputs[0] ? &outputs[index] : NULL;
}

bool cli_is_listed(const char *list, const char *word) {
    while (list && *list) {
        size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0) {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

bool cli_takes_option(const cli_command *command, size_t option) {
    if (cli_is_listed(command->but_not, chd_describe_option(option, CHD_FIELD_NAME))) {
        return false;
    }
    char flag[64]; /* for an option that has the name of a group */
    snprintf(flag, sizeof flag, "--%s", chd_describe_option(option, CHD_FIELD_NAME));
    return cli_is_listed(command->option_groups, flag) ||
           cli_is_listed(command->option_groups, chd_describe_option(option, CHD_FIELD_GROUP)) ||
           cli_is_listed(command->option_groups, chd_describe_option(option, CHD_FIELD_NAME));
}
