#include "bench/targets/truths.h"

#include <math.h>
#include <stdlib.h>

#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/rscript.h"

/* Random graphs have a mean degree of about 4, and clusters 20 variables. An Ising model has spins
 * of ±1, no field, and couplings of either sign between 0.2 and 0.5; each row is a chain of its
 * own.
 */
static const char script[] =
    "given <- commandArgs(TRUE)\n"
    "truth <- given[1]; p <- as.numeric(given[2]); n <- as.numeric(given[3])\n"
    "set.seed(as.integer(given[4]))\n"
    "if (truth %in% c('random', 'cluster', 'scale-free', 'lattice')) {\n"
    "    drawn <- BDgraph::bdgraph.sim(p = p, n = n, graph = truth,\n"
    "        prob = if (truth == 'cluster') 0.2 else min(1, 4 / p), class = max(1, p %/% 20))\n"
    "    x <- drawn$data\n"
    "    graph <- unclass(drawn$G)\n"
    "} else if (truth %in% c('ising-random', 'ising-lattice')) {\n"
    "    graph <- unclass(BDgraph::graph.sim(p, sub('ising-', '', truth), prob = min(1, 4 / p)))\n"
    "    coupling <- graph * upper.tri(graph) * runif(p^2, 0.2, 0.5) * sample(c(-1, 1), p^2, "
    "TRUE)\n"
    "    coupling <- coupling + t(coupling)\n"
    "    x <- matrix(sample(c(-1, 1), n * p, TRUE), n)\n"
    "    for (sweep in 1:200) for (v in 1:p)\n"
    "        x[, v] <- 2 * (runif(n) < plogis(2 * x %*% coupling[, v])) - 1\n"
    "    x <- ifelse(x > 0, 'up', 'down')\n"
    "} else {\n"
    "    graph <- if (truth == 'noise') matrix(0, p, p) else as.matrix(read.csv(truth))\n"
    "    p <- ncol(graph)\n"
    "    x <- matrix(rnorm(n * p), n) %*% chol(solve(diag(p) - graph))\n"
    "}\n"
    "names <- colnames(x) <- paste0('X', 1:p)\n"
    "ends <- which(graph != 0 & upper.tri(graph), arr.ind = TRUE)\n"
    "write.csv(x, given[5], row.names = FALSE)\n"
    "write.csv(data.frame(from = names[ends[, 1]], to = names[ends[, 2]]), given[6],\n"
    "          row.names = FALSE)\n";

dataset dataset_from_truth(const char *truth, double variables, double rows, int seed) {
    dataset set = {.name = text_of("%s, %.0f rows", truth, rows),
                   .path = scratch_path("drawn.csv"),
                   .truth = scratch_path("drawn-truth.csv")};
    words command = with_word(r_command("truths", script), truth);
    command = with_words(command, split(text_of("%.0f %.0f %d", variables, rows, seed), " "));
    ending end = run_program(with_word(with_word(command, set.path), set.truth), NULL, INFINITY);
    if (end.failure) {
        quit(EXIT_FAILURE, "R could not draw the data %s: %s; it needs the package r-cran-bdgraph",
             set.name, end.failure);
    }
    return set;
}
