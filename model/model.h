/* A fitted model: variables, weighted graphs, and the sufficient statistics of their cliques. It
 * commits to no predictive distribution, and never changes, so threads share it.
 * docs/reference/formats.md describes the same things as a file. */
#ifndef CHD_MODEL_MODEL_H
#define CHD_MODEL_MODEL_H

#include "base/reporter.h"
#include "data/data.h"
#include "graph/elimination.h"
#include "model/factors/factors.h"
#include "model/margin.h"
#include "model/regression/adjustment.h"

/* A graph as a DAG. In a chordal one the parents of v are the earlier members of its clique
 * homes[v]. A general one is Gaussian and has no cliques: the parents are those of its cover. */
typedef struct chd_model_graph {
    double weight; /* positive; those of a model add up to 1 */
    int *cliques;  /* indices of the model's */
    int clique_count;
    uint16_t *order; /* perfect, and no discrete variable has a continuous parent */
    int *positions;  /* of each variable in the order */
    int *homes;

    chd_edges edges;       /* of a general graph, sorted; otherwise empty */
    chd_elimination cover; /* which eliminates against the order */
} chd_model_graph;

static inline bool chd_is_general(const chd_model_graph *graph) {
    return graph->edges.count > 0;
}

/* Where a variable's filled values are kept. All zeros is no bound. */
typedef struct chd_range {
    double min, max;
} chd_range;

/* Owns everything it points to. */
struct chd_model {
    char *source; /* what to call it in messages */
    chd_column
        *columns; /* names, levels and transforms, without rows: variables, then covariates */
    int count, covariate_count;
    int factor_count; /* the last of the variables, which are missing in every row */
    chd_kind kind;
    double n, degrees_of_freedom;
    char **missing_codes; /* those of --na when it was fitted */
    size_t missing_code_count;

    double *means, *squares; /* of each continuous variable: x̄ and Σ (x − x̄)² */
    chd_range *ranges;       /* likewise; just inside its training values */
    bool lacks_means;        /* it was fitted to a matrix, and they are taken as 0 */
    chd_edges pairs;         /* sorted: the continuous pairs that some graph joins */
    double *products;        /* of each pair: Σ (x − x̄)(y − ȳ) */

    /* With covariates or lags, the sums above are those of the residuals. */
    int lags;
    chd_adjustment adjustment;

    chd_margin *cliques; /* of all the graphs, each once */
    int clique_count;
    chd_model_graph *graphs;
    int graph_count;
};

typedef struct chd_weighted_graph {
    const chd_edges *edges;
    double weight; /* on any scale */
} chd_weighted_graph;

/* What a model is made from; all of it is borrowed for the call alone. The data may be a shallow
 * copy with other `weights` (zero is allowed) and their sum as `n`, or with a `covariance`, which
 * then stands for the rows. */
typedef struct chd_model_source {
    const chd_data *data;
    const chd_weighted_graph *graphs;
    size_t graph_count;
    const char *class_name; /* of a variable to begin each ordering, as for naive Bayes; or NULL */
    chd_factors factors;    /* of Gaussian data; each becomes a variable that is joined to all */
} chd_model_source;

#define CHD_LAGS_WITH_FACTORS "a saved model cannot have both --lags and --factors; leave one out"

/* Equal graphs are merged, and those of no weight dropped. Gaussian data may have any graphs; for
 * others CHD_ERROR_GRAPH is for one that is not decomposable. O(rows · total size of the distinct
 * cliques). */
chd_status chd_model_fit(chd_reporter *reporter, const chd_model_source *source, chd_model **model);

/* Copies one more of the codes that stand for a missing value in new rows. */
chd_status chd_model_add_missing_code(chd_model *model, const char *code);

bool chd_has_general_graph(const chd_model *model);

/* About how much memory it holds. */
double chd_model_bytes(const chd_model *model);

/* For whoever makes a model: room for its columns, and its kind once they are typed. */
chd_status chd_model_reserve(chd_model *model, size_t variables, size_t covariates);
void chd_model_set_kind(chd_model *model);

/* The centred sum of products of two continuous variables that are equal or that a graph joins. */
double chd_model_product(const chd_model *model, int u, int v);

#endif
