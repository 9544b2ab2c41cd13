/* The problem that the options pose on some data: its statistics, score and constraints. Every job
 * on graphs begins here. */
#ifndef CHD_ENGINE_LEARN_SETUP_H
#define CHD_ENGINE_LEARN_SETUP_H

#include "data/data.h"
#include "engine/options.h"
#include "graph/decomposition.h"
#include "model/regression/adjustment.h"
#include "search/search.h"

/* Owns everything it points to, but for `data` and `traits`. */
typedef struct chd_setup {
    const chd_data *data;
    chd_statistics *statistics;
    chd_adjustment adjustment; /* on the data's regressors; the statistics are of its residuals */
    bool *is_discrete;         /* of each variable */

    const chd_score_traits *traits;
    chd_score_settings settings;
    chd_scorer *scorer;

    int max_clique;                /* what --max-clique says, or else the number of variables */
    int most_clique;               /* the same, but no more than the job can hold */
    chd_edges required, forbidden; /* sorted, and with no edge in common */
    chd_edges start;               /* sorted, as stated */
    double cache_bytes;

    chd_evaluator *evaluator; /* for the calling thread; see chd_setup_reserve */
    int evaluator_room;
} chd_setup;

typedef enum chd_purpose {
    CHD_FOR_STATED_GRAPH, /* cliques may be of any size */
    CHD_FOR_SEARCH        /* without --max-clique, sets too large for the sample are refused */
} chd_purpose;

/* Reads the options of the score and the constraints. The caller clears `setup`, also on failure.
 */
chd_status chd_setup_init(chd_context *context, const chd_data *data, chd_purpose purpose,
                          chd_setup *setup);
void chd_setup_clear(chd_setup *setup);

/* Takes in a change to the values of the set-up's data. */
chd_status chd_setup_renew(chd_context *context, chd_setup *setup);

/* Fails unless a score suits the set-up's data, and takes the options given for it. */
chd_status chd_check_score_applies(chd_context *context, const chd_setup *setup,
                                   const chd_score_traits *score);

/* Fails if the data have gaps. */
chd_status chd_refuse_missing(chd_context *context, const chd_data *data);

/* The option "cost" for n observations; NaN if it is not given. */
chd_status chd_read_cost(chd_context *context, double n, double *cost);

/* Makes setup->evaluator fit for sets of `size` variables. */
chd_status chd_setup_reserve(chd_setup *setup, int size);

/* It borrows from the set-up. */
chd_problem chd_setup_problem(const chd_setup *setup);

typedef double chd_set_function(chd_evaluator *evaluator, const uint16_t *set, int size);

/* Σ f(clique) − Σ f(separator), or −∞ if f is −∞ on a clique. The evaluator must be large enough.
 */
double chd_sum_over_parts(const chd_setup *setup, const chd_decomposition *decomposition,
                          chd_set_function *f);

/* That sum for the score's own f, plus the graph prior. */
double chd_graph_score(const chd_setup *setup, const chd_decomposition *decomposition,
                       size_t edge_count);

#endif
