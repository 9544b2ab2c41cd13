#include "search/exact/recurrence.h"

#include <math.h>
#include <stdlib.h>

enum {
    LOW = CHD_BLOCK_VARIABLES,
    LOW_SETS = 1 << LOW,
    STATES = CHD_BLOCK_STATES
};

static chd_state state_of(uint32_t number) {
    chd_state state = {0, 0};
    for (uint32_t bit = 1; number; number /= 3, bit *= 2) {
        state.given |= number % 3 == 1 ? bit : 0;
        state.rest |= number % 3 == 2 ? bit : 0;
    }
    return state;
}

static uint32_t number_of(const chd_recurrence *r, uint32_t given, uint32_t rest) {
    return r->ternary[given] + 2 * r->ternary[rest];
}

static double *block_of(const chd_recurrence *r, uint32_t given, uint32_t rest) {
    return r->blocks[number_of(r, given >> LOW, rest >> LOW)];
}

chd_status chd_recurrence_init(chd_recurrence *r, const chd_subsets *subsets, size_t room) {
    int high = subsets->variables > LOW ? subsets->variables - LOW : 0;
    uint32_t masks = 1U << (high > LOW ? high : LOW);
    *r = (chd_recurrence){.subsets = subsets, .ternary = calloc(masks, sizeof *r->ternary)};
    if (!r->ternary) {
        return CHD_ERROR_MEMORY;
    }
    for (uint32_t mask = 1; mask < masks; mask++) {
        r->ternary[mask] = 3 * r->ternary[mask / 2] + mask % 2;
    }
    for (uint32_t i = 0; i < STATES; i++) {
        r->within[i] = state_of(i);
    }
    r->block_count = number_of(r, 0, (1U << high) - 1) + 1;
    r->blocks = calloc(r->block_count, sizeof *r->blocks);
    r->storage = r->unused = malloc(room * STATES * sizeof *r->storage);
    return r->blocks && r->storage ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_recurrence_clear(chd_recurrence *r) {
    free(r->ternary);
    free(r->blocks);
    free(r->storage);
    *r = (chd_recurrence){0};
}

/* Unlike fmax, this is one instruction. */
static inline double larger(double a, double b) {
    return a > b ? a : b;
}

/* The splits of one variable: out of play or given on both sides, or in R on either side. */
static inline void split_3(double *restrict out, const double *a, const double *b) {
    out[0] = larger(out[0], a[0] + b[0]);
    out[1] = larger(out[1], a[1] + b[1]);
    out[2] = larger(out[2], larger(a[2] + b[0], a[0] + b[2]));
}

static inline void split_9(double *restrict out, const double *a, const double *b) {
    split_3(out, a, b);
    split_3(out + 3, a + 3, b + 3);
    split_3(out + 6, a + 6, b);
    split_3(out + 6, a, b + 6);
}

/* Nearly all the time goes here. It deals out the variables of `bit` and below, whose digits span
 * 3 · stride states. `values` is the table of sets, from the set given so far. */
static void split_blocks(double *restrict out, const double *a, const double *b,
                         const double *values, uint32_t bit, size_t stride) {
    if (stride == 9) {
        split_9(out, a, b);
        split_9(out + 9, a + 9, b + 9);
        split_9(out + 18, a + 18, b);
        split_9(out + 18, a, b + 18);
        return;
    }
    split_blocks(out, a, b, values, bit / 2, stride / 3);
    if (values[bit] > -INFINITY) {
        split_blocks(out + stride, a + stride, b + stride, values + bit, bit / 2, stride / 3);
    }
    split_blocks(out + 2 * stride, a + 2 * stride, b, values, bit / 2, stride / 3);
    split_blocks(out + 2 * stride, a, b + 2 * stride, values, bit / 2, stride / 3);
}

/* The moves that lead to other blocks alone. */
static void move_between_blocks(const chd_recurrence *r, chd_state high, double *restrict out) {
    for (uint32_t left = high.given; left; left &= left - 1) {
        const double *without = block_of(r, high.given ^ (left & -left), high.rest);
        for (int i = 0; i < STATES; i++) {
            out[i] = larger(out[i], without[i]);
        }
    }
    for (uint32_t left = high.rest; left; left &= left - 1) {
        int v = __builtin_ctz(left);
        const double *after = block_of(r, high.given | 1U << v, high.rest ^ 1U << v);
        double gains[LOW_SETS];
        for (uint32_t low = 0; after && low < LOW_SETS; low++) {
            gains[low] = chd_gain_of_joining(r->subsets, high.given | low, v);
        }
        for (int i = 0; after && i < STATES; i++) {
            out[i] = larger(out[i], gains[r->within[i].given] + after[i]);
        }
    }
    /* The first variable stays on one side, so that each split is tried once. */
    uint32_t others = high.rest & (high.rest - 1);
    for (uint32_t side = others; side; side = (side - 1) & others) {
        split_blocks(out, block_of(r, high.given, side), block_of(r, high.given, high.rest ^ side),
                     r->subsets->values + high.given, LOW_SETS / 2, STATES / 3);
    }
}

/* The moves that change only the low digits on one side, for state i of the block `out`. `alone` is
 * the block with the same S and no high variable in R. */
static double move_within_block(const chd_recurrence *r, uint32_t given, uint32_t i,
                                const double *out, const double *alone) {
    chd_state low = r->within[i];
    double best = out[i];
    for (uint32_t left = low.given; left; left &= left - 1) {
        best = larger(best, out[i - r->ternary[left & -left]]);
    }
    for (uint32_t left = low.rest; left; left &= left - 1) {
        best = larger(best, chd_gain_of_joining(r->subsets, given, __builtin_ctz(left)) +
                                out[i - r->ternary[left & -left]]);
    }
    /* Where `alone` is `out`, the side that takes all of R just finds out[i] again. */
    for (uint32_t side = low.rest; side; side = (side - 1) & low.rest) {
        best = larger(best, alone[number_of(r, low.given, side)] + out[i - 2 * r->ternary[side]]);
    }
    return best;
}

static void solve_block(const chd_recurrence *r, chd_state high, double *out) {
    const chd_subsets *subsets = r->subsets;
    uint32_t needed[LOW_SETS] = {0}; /* the required partners of R, by its low variables */
    for (uint32_t left = high.rest; left; left &= left - 1) {
        needed[0] |= subsets->required[__builtin_ctz(left)];
    }
    for (uint32_t low = 1; low < LOW_SETS; low++) {
        needed[low] = needed[low & (low - 1)] | subsets->required[__builtin_ctz(low)];
    }
    for (int i = 0; i < STATES; i++) {
        out[i] = -INFINITY;
    }
    move_between_blocks(r, high, out);
    const double *alone = block_of(r, high.given, 0);
    for (uint32_t i = 0; i < STATES; i++) {
        uint32_t given = high.given | r->within[i].given, rest = high.rest | r->within[i].rest;
        if (subsets->values[given] == -INFINITY || (needed[r->within[i].rest] & ~(given | rest))) {
            out[i] = -INFINITY;
        } else {
            out[i] = rest ? move_within_block(r, given, i, out, alone) : 0;
        }
    }
}

chd_state chd_recurrence_solve_next(chd_recurrence *r) {
    chd_state digits = state_of(r->blocks_solved);
    chd_state high = {digits.given << LOW, digits.rest << LOW};
    if (r->subsets->values[high.given] > -INFINITY) {
        r->blocks[r->blocks_solved] = r->unused;
        solve_block(r, high, r->unused);
        r->unused += STATES;
    }
    r->blocks_solved++;
    return high;
}

double chd_recurrence_best(const void *recurrence, chd_state state) {
    const chd_recurrence *r = recurrence;
    const double *block = block_of(r, state.given, state.rest);
    return block ? block[number_of(r, state.given % LOW_SETS, state.rest % LOW_SETS)] : -INFINITY;
}

/* A move leads to two states, of which the second has nothing to do unless it is a split. */
typedef struct move {
    chd_state first, second;
    double value;
} move;

static void consider(const chd_solution *r, move *best, double gain, chd_state first,
                     chd_state second) {
    double value = gain + r->best(r->table, first) + r->best(r->table, second);
    if (value > best->value) {
        *best = (move){first, second, value};
    }
}

static move best_move(const chd_solution *r, uint32_t given, uint32_t rest) {
    const chd_state nothing = {0, 0};
    move best = {.value = -INFINITY};
    for (uint32_t left = given; left; left &= left - 1) {
        consider(r, &best, 0, (chd_state){given ^ (left & -left), rest}, nothing);
    }
    for (uint32_t side = (rest - 1) & rest; side; side = (side - 1) & rest) {
        consider(r, &best, 0, (chd_state){given, side}, (chd_state){given, rest ^ side});
    }
    for (uint32_t left = rest; left; left &= left - 1) {
        int v = __builtin_ctz(left);
        consider(r, &best, chd_gain_of_joining(r->subsets, given, v),
                 (chd_state){given | 1U << v, rest ^ 1U << v}, nothing);
    }
    return best;
}

/* Appends the edges that give a state its B, which must be finite. */
static chd_status trace(const chd_solution *r, chd_state state, chd_edges *edges) {
    if (!state.rest) {
        return CHD_OK;
    }
    move best = best_move(r, state.given, state.rest);
    uint32_t introduced = best.first.given & ~state.given;
    chd_status status = CHD_OK;
    for (uint32_t left = introduced ? state.given : 0; left && !status; left &= left - 1) {
        status = chd_edges_add(edges, __builtin_ctz(left), __builtin_ctz(introduced));
    }
    status = status ? status : trace(r, best.first, edges);
    return status ? status : trace(r, best.second, edges);
}

chd_status chd_trace_optimum(const chd_solution *solution, chd_scored_graph *optimum) {
    chd_state whole = {.rest = (1U << solution->subsets->variables) - 1};
    *optimum = (chd_scored_graph){.score = solution->best(solution->table, whole)};
    if (optimum->score == -INFINITY) {
        return CHD_ERROR_GRAPH;
    }
    chd_status status = trace(solution, whole, &optimum->edges);
    chd_edges_sort(&optimum->edges);
    return status;
}
