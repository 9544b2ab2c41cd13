#include "tests/support/small_problem.h"

#include "tests/support/testing.h"

double random_normal(chd_random *random) {
    double radius = sqrt(-2 * log(chd_random_unit(random)));
    return radius * cos(2 * M_PI * chd_random_unit(random));
}

/* Each variable leans on three others, whether or not those are joined. */
static void draw_rows(small_problem *small, chd_random *random) {
    for (int round = 0; round < 2 * small->variables; round++) {
        double *column = small->values[round % small->variables];
        for (int row = 0; row < SMALL_ROWS; row++) {
            column[row] = random_normal(random);
        }
        for (int lean = 0; lean < 3; lean++) {
            const double *other = small->values[chd_random_below(random, small->variables)];
            double weight = other == column ? 0 : 0.7 * random_normal(random);
            for (int row = 0; row < SMALL_ROWS; row++) {
                column[row] += weight * other[row];
            }
        }
    }
}

small_problem *small_problem_new(int variables, unsigned discrete, const char *score,
                                 uint64_t seed) {
    small_problem *small = calloc(1, sizeof *small);
    require(small && variables > 0 && variables <= SMALL_MAX_VARIABLES);
    small->variables = variables;
    small->discrete = discrete & ((1U << variables) - 1);
    chd_random random = chd_random_stream(seed, 0);
    draw_rows(small, &random);
    chd_variable columns[SMALL_MAX_VARIABLES];
    for (int v = 0; v < variables; v++) {
        int levels = v % 3 ? 2 : 3;
        for (int row = 0; row < SMALL_ROWS; row++) {
            double value = small->values[v][row];
            small->codes[v][row] = (uint16_t)((value > 0) + (levels == 3 && value > 0.7));
        }
        columns[v] = discrete >> v & 1 ? (chd_variable){.codes = small->codes[v], .levels = levels}
                                       : (chd_variable){.values = small->values[v]};
    }
    chd_score_settings settings = {.name = score, .cost = NAN, .ess = NAN, .edge_probability = NAN};
    require(!chd_statistics_from_rows(columns, variables, SMALL_ROWS, NULL, &small->statistics));
    require(!chd_scorer_new(small->statistics, &settings, &small->scorer));
    require(!chd_evaluator_new(small->scorer, variables, &small->evaluator));
    small->problem = (chd_problem){.scorer = small->scorer, .max_clique = variables};
    return small;
}

void small_problem_free(small_problem *small) {
    chd_edges_clear(&small->problem.required);
    chd_edges_clear(&small->problem.forbidden);
    chd_evaluator_free(small->evaluator);
    chd_scorer_free(small->scorer);
    chd_statistics_free(small->statistics);
    free(small);
}

void small_problem_constrain(small_problem *small, chd_random *random) {
    chd_problem *problem = &small->problem;
    problem->max_clique = 2 + chd_random_below(random, 3);
    for (int u = 0; u < small->variables; u++) {
        for (int v = u + 1; v < small->variables; v++) {
            int lot = chd_random_below(random, 10);
            if (lot < 5) {
                require(!chd_edges_add(lot < 3 ? &problem->required : &problem->forbidden, u, v));
            }
        }
    }
}

const double *small_problem_scores(const small_problem *small, double *best) {
    static double scores[18154];
    double f[64] = {0};
    size_t count = 0;
    const small_graph *graphs = all_chordal_graphs(small->variables, &count);
    for (unsigned set = 1; set < 1U << small->variables; set++) {
        uint16_t members[6];
        int size = small_members(set, members);
        f[set] = size > small->problem.max_clique ? -INFINITY
                                                  : chd_set_score(small->evaluator, members, size);
    }
    small_graph required = small_from_edges(&small->problem.required);
    small_graph forbidden = small_from_edges(&small->problem.forbidden);
    bool is_mixed = chd_statistics_kind(small->statistics) == CHD_MIXED;
    *best = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        bool allowed =
            !(required & ~graphs[i]) && !(forbidden & graphs[i]) &&
            (!is_mixed || small_is_admissible(graphs[i], small->variables, small->discrete));
        double prior = __builtin_popcount(graphs[i]) * chd_scorer_edge_prior(small->scorer);
        scores[i] = allowed ? small_score(graphs[i], small->variables, f) + prior : -INFINITY;
        *best = fmax(*best, scores[i]);
    }
    return scores;
}

static int compare_graphs(const void *left, const void *right) {
    return (int)*(const small_graph *)left - (int)*(const small_graph *)right;
}

double small_score_among(const double *scores, int vertices, small_graph graph) {
    size_t count = 0;
    const small_graph *graphs = all_chordal_graphs(vertices, &count);
    const small_graph *found = bsearch(&graph, graphs, count, sizeof graph, compare_graphs);
    return found ? scores[found - graphs] : -INFINITY;
}
