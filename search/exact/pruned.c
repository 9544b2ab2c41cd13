#include "search/exact/pruned.h"

#include <math.h>
#include <stdlib.h>

#include "search/exact/bounds.h"
#include "search/exact/recurrence.h"

enum {
    LOOKS_PER_STEP = 32 /* at an entry of a table, which together take about a chain's proposal */
};

/* A state with R not empty, in the list of its S. */
typedef struct entry {
    uint32_t rest;
    float min;   /* the least B with which it is of any use */
    double best; /* B; −∞ until it is solved, or if it is below `min` */
} entry;

typedef enum stage {
    SCORING,
    FAMILIES,
    COMPLETIONS,
    LISTING,
    SOLVING,
    FINISHED
} stage;

struct chd_pruned {
    chd_subsets subsets;
    chd_bounds bounds;
    double min_score;
    uint32_t sets;

    entry *entries; /* by S, then by R */
    size_t count, room;
    uint32_t *firsts; /* by S, with one more for the end */
    double *sides;    /* B(S, ·) for the S being solved, by R; otherwise −∞ */

    stage stage;
    uint32_t set; /* where the stage has got to */
    uint32_t next_entry;
    int rest_size; /* states are solved in order of |R|, then of S */
    chd_status status;
};

chd_status chd_pruned_new(const chd_problem *problem, double reached, chd_pruned **solver) {
    *solver = NULL;
    int variables = chd_statistics_variables(chd_scorer_statistics(problem->scorer));
    if (variables > CHD_SUBSETS_MAX_VARIABLES) {
        return CHD_ERROR_LIMIT;
    }
    chd_pruned *made = *solver = calloc(1, sizeof *made);
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    made->min_score = reached - 1e-4 - 1e-10 * fabs(reached);
    made->sets = 1U << variables;
    made->rest_size = 1;
    made->firsts = calloc((size_t)made->sets + 1, sizeof *made->firsts);
    made->sides = malloc(made->sets * sizeof *made->sides);
    if (!made->firsts || !made->sides || chd_subsets_init(&made->subsets, problem, 0)) {
        return CHD_ERROR_MEMORY;
    }
    for (uint32_t set = 0; set < made->sets; set++) {
        made->sides[set] = -INFINITY;
    }
    return chd_bounds_init(&made->bounds, &made->subsets);
}

void chd_pruned_free(chd_pruned *solver) {
    if (solver) {
        chd_subsets_clear(&solver->subsets);
        chd_bounds_clear(&solver->bounds);
        free(solver->entries);
        free(solver->firsts);
        free(solver->sides);
        free(solver);
    }
}

static chd_status append(chd_pruned *solver, entry fresh) {
    if (solver->count == solver->room) {
        size_t room =
            (size_t)fmin(2.0 * (double)solver->room + 1024, CHD_PRUNED_BYTES / sizeof fresh);
        if (room == solver->room) {
            return CHD_ERROR_LIMIT;
        }
        entry *entries = realloc(solver->entries, room * sizeof fresh);
        if (!entries) {
            return CHD_ERROR_MEMORY;
        }
        solver->entries = entries;
        solver->room = room;
    }
    solver->entries[solver->count++] = fresh;
    return CHD_OK;
}

/* Whether a required edge leads from R to outside S ∪ R. */
static bool parts_required(const chd_subsets *subsets, uint32_t given, uint32_t rest) {
    uint32_t needed = 0;
    for (uint32_t left = rest; left; left &= left - 1) {
        needed |= subsets->required[__builtin_ctz(left)];
    }
    return needed & ~(given | rest);
}

static uint64_t list_states(chd_pruned *solver, uint32_t given) {
    uint32_t count = chd_bound_sides(&solver->bounds, given, solver->min_score);
    uint32_t others = (solver->sets - 1) ^ given, rest = 0;
    const double *within = solver->bounds.within;
    for (uint32_t rank = 1; rank < count && !solver->status; rank++) {
        rest = (rest - others) & others;
        double min = solver->min_score - solver->subsets.values[given] - within[count - 1 - rank];
        if (within[rank] >= min && !parts_required(&solver->subsets, given, rest)) {
            solver->status =
                append(solver, (entry){rest, nextafterf((float)min, -INFINITY), -INFINITY});
        }
    }
    solver->firsts[given + 1] = (uint32_t)solver->count;
    return count;
}

/* The place of the first entry of S whose R is at least `rest`. */
static uint32_t place_of(const chd_pruned *solver, uint32_t given, uint32_t rest) {
    uint32_t low = solver->firsts[given], high = solver->firsts[given + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = solver->entries[middle].rest < rest;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

static double best_of(const void *table, chd_state state) {
    const chd_pruned *solver = table;
    if (!state.rest) {
        return 0;
    }
    uint32_t place = place_of(solver, state.given, state.rest);
    return place < solver->firsts[state.given + 1] && solver->entries[place].rest == state.rest
               ? solver->entries[place].best
               : -INFINITY;
}

/* The side without the last variable of R is drawn from its subsets or from the list, whichever is
 * shorter. */
static double best_split(const chd_pruned *solver, uint32_t given, uint32_t rest, uint64_t *looks) {
    uint32_t last = 1U << (31 - __builtin_clz(rest)), others = rest ^ last;
    uint32_t first = solver->firsts[given], end = place_of(solver, given, last);
    uint32_t subsets = 1U << __builtin_popcount(others);
    double best = -INFINITY;
    for (uint32_t i = first; end - first < subsets && i < end; i++) {
        const entry *side = &solver->entries[i];
        double value =
            side->rest & ~others ? -INFINITY : side->best + solver->sides[rest ^ side->rest];
        best = value > best ? value : best;
    }
    for (uint32_t side = others; end - first >= subsets && side; side = (side - 1) & others) {
        double value = solver->sides[side] + solver->sides[rest ^ side];
        best = value > best ? value : best;
    }
    *looks += end - first < subsets ? end - first : subsets;
    return best;
}

static uint64_t solve_entry(chd_pruned *solver, uint32_t given, entry *own) {
    uint64_t looks = (uint64_t)4 * LOOKS_PER_STEP;
    double best = best_split(solver, given, own->rest, &looks);
    for (uint32_t left = given; left; left &= left - 1) {
        best = fmax(best, best_of(solver, (chd_state){given ^ (left & -left), own->rest}));
    }
    for (uint32_t left = own->rest; left; left &= left - 1) {
        chd_state after = {given | (left & -left), own->rest ^ (left & -left)};
        double gain = chd_gain_of_joining(&solver->subsets, given, __builtin_ctz(left));
        best = gain > -INFINITY ? fmax(best, gain + best_of(solver, after)) : best;
    }
    own->best = best >= own->min ? best : -INFINITY;
    return looks;
}

static uint64_t spread_sides(chd_pruned *solver, uint32_t given, bool is_wanted) {
    for (uint32_t i = solver->firsts[given]; i < solver->firsts[given + 1]; i++) {
        if (solver->entries[i].best > -INFINITY) {
            solver->sides[solver->entries[i].rest] =
                is_wanted ? solver->entries[i].best : -INFINITY;
        }
    }
    return solver->firsts[given + 1] - solver->firsts[given];
}

/* Takes the next entry of the present S, and moves on to the next S after its last. */
static uint64_t solve_next(chd_pruned *solver) {
    uint32_t given = solver->set, end = solver->firsts[given + 1];
    uint64_t looks =
        1 + (solver->next_entry == solver->firsts[given] ? spread_sides(solver, given, true) : 0);
    while (solver->next_entry < end) {
        entry *own = &solver->entries[solver->next_entry++];
        if (__builtin_popcount(own->rest) == solver->rest_size) {
            return looks + solve_entry(solver, given, own);
        }
    }
    looks += spread_sides(solver, given, false);
    if (++solver->set == solver->sets && solver->rest_size++ < solver->subsets.variables) {
        solver->set = solver->next_entry = 0;
    }
    return looks;
}

/* Returns how many looks it took. */
static uint64_t do_next(chd_pruned *solver, chd_evaluator *evaluator) {
    switch (solver->stage) {
    case SCORING:
        if (solver->set++ > 0) {
            chd_subsets_fill_next(&solver->subsets, evaluator);
        }
        return (uint64_t)8 * LOOKS_PER_STEP;
    case FAMILIES:
        chd_bound_families(&solver->bounds, solver->set++);
        return LOOKS_PER_STEP;
    case COMPLETIONS:
        chd_bound_completion(&solver->bounds, solver->sets - ++solver->set);
        return LOOKS_PER_STEP;
    case LISTING:
        return 1 + list_states(solver, solver->set++);
    default:
        return solve_next(solver);
    }
}

uint64_t chd_pruned_advance(chd_pruned *solver, chd_evaluator *evaluator, uint64_t steps) {
    uint64_t looks = 0;
    while (looks / LOOKS_PER_STEP < steps && !chd_pruned_finished(solver)) {
        looks += do_next(solver, evaluator);
        if (solver->set == solver->sets) {
            solver->set = 0;
            solver->stage++;
        }
    }
    return looks / LOOKS_PER_STEP;
}

bool chd_pruned_finished(const chd_pruned *solver) {
    return solver->stage == FINISHED || solver->status;
}

chd_status chd_pruned_optimum(const chd_pruned *solver, chd_scored_graph *optimum) {
    *optimum = (chd_scored_graph){.score = -INFINITY};
    return solver->status
               ? solver->status
               : chd_trace_optimum(&(chd_solution){&solver->subsets, best_of, solver}, optimum);
}
