#include "bench/compare/peers.h"

#include <stdlib.h>
#include <string.h>

#include "bench/kit/files.h"

enum {
    R_START_LIMIT = 60 /* seconds */
};

typedef struct peer {
    const char *name, *package, *debian_package, *types;
    const char *search; /* R that turns the matrix x into an adjacency matrix */
} peer;

/* Each at its package's defaults, but for huge's method, which by default has no likelihood. */
static const peer peers[] = {
    {"huge", "huge", "r-cran-huge", "gaussian",
     "huge.select(huge(x, method = 'glasso', verbose = FALSE),\n"
     "            criterion = 'ebic', verbose = FALSE)$refit"},
    {"bdgraph", "BDgraph", "r-cran-bdgraph", "gaussian",
     "select(bdgraph(x, cores = threads, verbose = FALSE))"},
    {"bdgraph-mpl", "BDgraph", "r-cran-bdgraph", "gaussian discrete",
     "select(bdgraph.mpl(x, cores = threads, verbose = FALSE,\n"
     "    method = if (!discrete) 'ggm' else if (max(x) > 1) 'dgm' else 'dgm-binary'))"},
};

/* It is compiled in, so that the program needs no file beside it. */
#define DRIVER                                                                                     \
    "suppressMessages(library(%s))\n"                                                              \
    "given <- setNames(as.list(commandArgs(TRUE)),\n"                                              \
    "    c('data', 'variables', 'rows', 'type', 'seed', 'threads', 'edges', 'time'))\n"            \
    "variables <- readLines(given$variables)\n"                                                    \
    "rows <- read.csv(given$data, check.names = FALSE, na.strings = c('', 'NA'),\n"                \
    "                 strip.white = TRUE)\n"                                                       \
    "if (!all(variables %%in%% names(rows)))\n"                                                    \
    "    stop('read.csv finds other columns; save the data as plain CSV')\n"                       \
    "rows <- na.omit(rows[variables])\n"                                                           \
    "if (nrow(rows) != as.numeric(given$rows))\n"                                                  \
    "    stop('read.csv finds other rows; save the data as plain CSV, with NA for gaps')\n"        \
    "discrete <- given$type == 'discrete'\n"                                                       \
    "x <- if (discrete) sapply(rows, function(v) as.integer(factor(v)) - 1L) else scale(rows)\n"   \
    "threads <- as.integer(given$threads)\n"                                                       \
    "set.seed(as.numeric(given$seed) %%%% 2^31)\n"                                                 \
    "time <- system.time(graph <- as.matrix(%s))\n"                                                \
    "ends <- which(graph + t(graph) != 0 & upper.tri(graph), arr.ind = TRUE)\n"                    \
    "write.csv(data.frame(from = variables[ends[, 1]], to = variables[ends[, 2]]),\n"              \
    "          given$edges, row.names = FALSE)\n"                                                  \
    "cat(time[['elapsed']], file = given$time)\n"

static bool is_installed(const peer *which) {
    static int known[COUNT_OF(peers)]; /* 1 or −1 once R has been asked */
    int *answer = &known[which - peers];
    if (*answer == 0) {
        const char *test = text_of("stopifnot(nzchar(system.file(package='%s')))", which->package);
        words command = with_word(split("Rscript -e", " "), test);
        *answer = run_program(command, NULL, R_START_LIMIT).failure ? -1 : 1;
    }
    return *answer > 0;
}

words peer_names(bool installed_only) {
    words names = {0};
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        if (!installed_only || is_installed(&peers[i])) {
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
        if (!is_installed(which)) {
            quit(EXIT_FAILURE, "%s needs Rscript and R's package %s; install %s", which->name,
                 which->package, which->debian_package);
        }
        const char *path = scratch_path(text_of("%s.R", which->name));
        FILE *file = open_file(path, "w");
        fprintf(file, DRIVER, which->package, which->search);
        close_file(file, path);
        named->types = which->types;
        named->command = with_words(
            with_word(split("Rscript", " "), path),
            split("{data} {variables} {rows} {type} {seed} {threads} {edges} {time}", " "));
        return true;
    }
    return false;
}

const char *peer_objection(const entrant *who, const dataset *set) {
    if (!strstr(who->types, set->type)) {
        return text_of("it does not take %s data", set->type);
    }
    /* These three reach it as the type and the list of variables. */
    words reading = options_in(set->options, "file columns");
    for (size_t i = 0; i < reading.count; i++) {
        const char *name = name_part(reading.items[i]);
        if (!same(name, "type") && !same(name, "columns") && !same(name, "exclude")) {
            return text_of("R reads the file as plain rows, so --%s would not reach it", name);
        }
    }
    return NULL;
}
