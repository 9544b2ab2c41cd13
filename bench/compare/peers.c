#include "bench/compare/peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/kit/rscript.h"

typedef struct peer {
    const char *name, *package, *debian_package;
    const char *types; /* of data: gaussian, discrete, or just binary */

    /* R that reads the matrix x, and sets a symmetric matrix: `probability`, or else `weight`, with
     * `graph` if that is not where the weight is other than 0. */
    const char *search;
} peer;

/* The default of 5,000 iterations flips too few edges of a large graph. */
#define BDGRAPH_ARGUMENTS "x, iter = max(5000, 200 * ncol(x)), cores = threads, verbose = FALSE"

static const peer peers[] = {
    /* Neighbourhood selection, chosen by the rotation information criterion: the defaults. A pair
     * ranks by how much of the path holds it. */
    {"huge", "huge", "r-cran-huge", "gaussian",
     "fit <- huge.select(huge(x, verbose = FALSE), verbose = FALSE)\n"
     "graph <- fit$refit\n"
     "weight <- Reduce('+', fit$path) + graph\n"},
    {"qgraph-glasso", "qgraph", "r-cran-qgraph", "gaussian",
     "weight <- EBICglasso(cor(x), nrow(x), verbose = FALSE)\n"},
    {"qgraph-modselect", "qgraph", "r-cran-qgraph", "gaussian",
     "weight <- ggmModSelect(cor(x), nrow(x), nCores = threads, verbose = FALSE)$graph\n"},
    /* Each variable's lasso is chosen by EBIC with γ = 0.25, and an edge needs both of its ends. */
    {"nodewise-lasso", "glmnet", "r-cran-glmnet", "gaussian binary",
     "n <- nrow(x)\n"
     "slopes <- sapply(seq_len(ncol(x)), function(v) {\n"
     "    if (discrete && min(table(x[, v])) < 2) return(numeric(ncol(x)))\n"
     "    fit <- glmnet(x[, -v], x[, v], family = if (discrete) 'binomial' else 'gaussian')\n"
     "    misfit <- if (discrete) deviance(fit) else n * log(deviance(fit) / n)\n"
     "    ebic <- misfit + fit$df * (log(n) + 2 * 0.25 * log(ncol(x) - 1))\n"
     "    append(fit$beta[, which.min(ebic)], 0, v - 1)\n"
     "})\n"
     "graph <- slopes != 0 & t(slopes) != 0\n"
     "weight <- (abs(slopes) + abs(t(slopes))) / 2\n"},
    {"bdgraph", "BDgraph", "r-cran-bdgraph", "gaussian",
     "probability <- plinks(bdgraph(" BDGRAPH_ARGUMENTS "), round = 6)\n"},
    {"bdgraph-mpl", "BDgraph", "r-cran-bdgraph", "gaussian discrete",
     "method <- if (!discrete) 'ggm' else if (max(x) > 1) 'dgm' else 'dgm-binary'\n"
     "probability <- plinks(bdgraph.mpl(" BDGRAPH_ARGUMENTS ", method = method), round = 6)\n"},
};

#define DRIVER                                                                                     \
    "suppressMessages(library(%s))\n"                                                              \
    "given <- setNames(as.list(commandArgs(TRUE)),\n"                                              \
    "    c('data', 'type', 'seed', 'threads', 'edges', 'time'))\n"                                 \
    "discrete <- given$type == 'discrete'\n"                                                       \
    "rows <- read.csv(given$data, check.names = FALSE, na.strings = NULL,\n"                       \
    "                 colClasses = if (discrete) 'factor' else 'numeric')\n"                       \
    "x <- if (discrete) sapply(rows, as.integer) - 1L else scale(rows)\n"                          \
    "threads <- as.integer(given$threads)\n"                                                       \
    "set.seed(as.numeric(given$seed) %%%% 2^31)\n"                                                 \
    "probability <- graph <- NULL\n"                                                               \
    "time <- system.time({\n%s})\n"                                                                \
    "weight <- abs(unclass(as.matrix(if (is.null(probability)) weight else probability)))\n"       \
    "ends <- which(weight != 0 & upper.tri(weight), arr.ind = TRUE)\n"                             \
    "pairs <- data.frame(from = names(rows)[ends[, 1]], to = names(rows)[ends[, 2]])\n"            \
    "pairs[[if (is.null(probability)) 'weight' else 'probability']] <- weight[ends]\n"             \
    "if (!is.null(graph)) pairs$selected <- as.integer(as.matrix(graph)[ends] != 0)\n"             \
    "write.csv(pairs, given$edges, row.names = FALSE)\n"                                           \
    "cat(time[['elapsed']], file = given$time)\n"

words peer_names(bool installed_only) {
    words names = {0};
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        if (!installed_only || r_has_package(peers[i].package)) {
            names = with_word(names, peers[i].name);
        } else {
            fprintf(stderr, "note: %s is left out; it needs the package %s\n", peers[i].name,
                    peers[i].debian_package);
        }
    }
    return names;
}

bool enter_peer(entrant *named) {
    for (const peer *which = peers; which < peers + COUNT_OF(peers); which++) {
        if (!same(which->name, named->name)) {
            continue;
        }
        if (!r_has_package(which->package)) {
            quit(EXIT_FAILURE, "%s needs Rscript and R's package %s; install %s", which->name,
                 which->package, which->debian_package);
        }
        named->types = which->types;
        named->command =
            with_words(r_command(which->name, text_of(DRIVER, which->package, which->search)),
                       split("{data} {type} {seed} {threads} {edges} {time}", " "));
        return true;
    }
    return false;
}

const char *peer_objection(const entrant *who, const dataset *set) {
    bool is_binary = same(set->type, "discrete") && set->max_levels <= 2;
    if (!strstr(who->types, set->type) && !(is_binary && strstr(who->types, "binary"))) {
        return text_of("it takes only %s data", joined(split(who->types, " "), " or "));
    }
    return set->has_missing ? "it takes no missing values; use --missing drop" : NULL;
}
