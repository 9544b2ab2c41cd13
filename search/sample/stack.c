#include "search/sample/stack.h"

#include <math.h>

chd_status chd_stack_push(chd_stack *stack, const chd_space *space, chd_cache *cache,
                          const chd_edges *edges) {
    chd_walker *walker = &stack->rungs[stack->count++].walker;
    chd_status status = chd_walker_init(walker, space, chd_random_bits(&stack->random));
    if (status) {
        return status;
    }
    walker->chain->cache = cache;
    return chd_walker_assign(walker, edges);
}

void chd_stack_clear(chd_stack *stack) {
    for (int k = 0; k < stack->count; k++) {
        chd_walker_clear(&stack->rungs[k].walker);
    }
    chd_shortlist_clear(&stack->finds);
    stack->count = 0;
}

void chd_stack_archive(chd_stack *stack, const chd_space *space, chd_archive *archive) {
    size_t count = (size_t)stack->count;
    chd_archive_count(archive, &count, CHD_MOST_LEVELS);
    for (int k = 0; k < (int)count && !archive->status; k++) {
        chd_rung *rung = &stack->rungs[k];
        if (k == stack->count) {
            stack->count++;
            chd_archive_note(archive, chd_walker_init(&rung->walker, space, 0));
        }
        if (CHD_ARCHIVE(archive, rung->heading)) {
            chd_walker_archive(&rung->walker, archive);
        }
    }
    CHD_ARCHIVE(archive, stack->random);
    CHD_ARCHIVE(archive, stack->lowest);
    CHD_ARCHIVE(archive, stack->place);
    CHD_ARCHIVE(archive, stack->sweeps);
    CHD_ARCHIVE(archive, stack->steps);
    CHD_ARCHIVE(archive, stack->accepted);
    CHD_ARCHIVE(archive, stack->round_trips);
    CHD_ARCHIVE(archive, stack->scoutings);
    CHD_ARCHIVE(archive, stack->landings);
    CHD_ARCHIVE(archive, stack->readings);
    chd_shortlist_archive(&stack->finds, archive);
}

void chd_stack_borrow(chd_stack *stack, chd_cache *cache) {
    for (int k = 0; k < stack->count; k++) {
        stack->rungs[k].walker.chain->cache = cache;
    }
}

static void offer_exchange(chd_stack *stack, const chd_ladder *ladder, int k) {
    chd_rung cold = stack->rungs[k], hot = stack->rungs[k + 1];
    const chd_level *lower = &ladder->levels[k], *upper = lower + 1;
    double score_change = hot.walker.chain->score - cold.walker.chain->score;
    int size_change = chd_walker_size(&hot.walker) - chd_walker_size(&cold.walker);
    double chance = exp(fmin((lower->coldness - upper->coldness) * score_change -
                                 (lower->price - upper->price) * size_change,
                             0));
    stack->readings[k].exchanges++;
    stack->readings[k].refusals += 1 - chance;
    if (chd_random_unit(&stack->random) < chance) {
        stack->rungs[k] = hot;
        stack->rungs[k + 1] = cold;
    }
}

static void end_sweep(chd_stack *stack, const chd_ladder *ladder) {
    for (int k = stack->lowest; k < stack->count; k++) {
        const chd_walker *walker = &stack->rungs[k].walker;
        chd_readings_add(&stack->readings[k], walker->chain->score, chd_walker_size(walker));
    }
    for (int k = stack->lowest + (int)(stack->sweeps++ % 2); k + 1 < stack->count; k += 2) {
        offer_exchange(stack, ladder, k);
    }
    if (stack->lowest == 0 && stack->count > 1) {
        stack->rungs[stack->count - 1].heading = CHD_COOLING;
        if (stack->rungs[0].heading == CHD_COOLING) {
            stack->rungs[0].heading = CHD_WARMING;
            stack->round_trips++;
        }
    }
}

static chd_status end_turn(chd_stack *stack, int k) {
    chd_walker *walker = &stack->rungs[k].walker;
    chd_status status = walker->chain->status;
    status = status ? status : chd_atlas_note(stack->atlas, walker, &stack->finds);
    if (!status && k == 0 && chd_atlas_holds(stack->atlas, walker)) {
        stack->landings++;
        status = chd_atlas_jump(stack->atlas, walker);
    }
    return status;
}

chd_status chd_stack_advance(chd_stack *stack, const chd_ladder *ladder, uint64_t most,
                             bool *has_draw) {
    int turn = (int)(stack->place / ladder->stride);
    int k = stack->lowest + (turn < ladder->dwell ? 0 : turn - ladder->dwell + 1);
    uint64_t left = ladder->stride - stack->place % ladder->stride,
             steps = left < most ? left : most;
    stack->accepted += chd_metropolis(&stack->rungs[k].walker, ladder->levels[k], steps);
    stack->steps += steps;
    stack->place += steps;
    *has_draw = steps == left && k == stack->lowest;
    if (steps < left) {
        return CHD_OK;
    }
    chd_status status = end_turn(stack, k);
    if (k + 1 == stack->count && turn + 1 >= ladder->dwell) {
        stack->place = 0;
        end_sweep(stack, ladder);
    }
    return status;
}

chd_status chd_stack_settle(chd_stack *stack) {
    for (int k = stack->lowest; k < stack->count; k++) {
        chd_chain *chain = stack->rungs[k].walker.chain;
        if (chain->status) {
            return chain->status;
        }
        chd_chain_rescore(chain);
    }
    return CHD_OK;
}
