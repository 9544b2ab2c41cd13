#include "search/sample/tempered_chain.h"

#include <math.h>

chd_status chd_tempered_chain_push(chd_tempered_chain *stack, const chd_space *space,
                                   chd_cache *cache, const chd_edges *edges) {
    chd_replica *replica = &stack->rungs[stack->count++].replica;
    chd_status status = chd_replica_init(replica, space, chd_random_bits(&stack->random));
    if (status) {
        return status;
    }
    replica->chain->cache = cache;
    return chd_replica_assign(replica, edges);
}

void chd_tempered_chain_clear(chd_tempered_chain *stack) {
    for (int k = 0; k < stack->count; k++) {
        chd_replica_clear(&stack->rungs[k].replica);
    }
    chd_top_graphs_clear(&stack->finds);
    stack->count = 0;
}

void chd_tempered_chain_archive(chd_tempered_chain *stack, const chd_space *space,
                                chd_archive *archive) {
    size_t count = (size_t)stack->count;
    chd_archive_count(archive, &count, CHD_MAX_LEVELS);
    for (int k = 0; k < (int)count && !archive->status; k++) {
        chd_rung *rung = &stack->rungs[k];
        if (k == stack->count) {
            stack->count++;
            chd_archive_note(archive, chd_replica_init(&rung->replica, space, 0));
        }
        if (CHD_ARCHIVE(archive, rung->heading)) {
            chd_replica_archive(&rung->replica, archive);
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
    chd_top_graphs_archive(&stack->finds, archive);
}

void chd_tempered_chain_borrow(chd_tempered_chain *stack, chd_cache *cache) {
    for (int k = 0; k < stack->count; k++) {
        stack->rungs[k].replica.chain->cache = cache;
    }
}

static void offer_exchange(chd_tempered_chain *stack, const chd_ladder *ladder, int k) {
    chd_rung cold = stack->rungs[k], hot = stack->rungs[k + 1];
    const chd_level *lower = &ladder->levels[k], *upper = lower + 1;
    double score_change = hot.replica.chain->score - cold.replica.chain->score;
    int size_change = chd_replica_size(&hot.replica) - chd_replica_size(&cold.replica);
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

static void end_sweep(chd_tempered_chain *stack, const chd_ladder *ladder) {
    for (int k = stack->lowest; k < stack->count; k++) {
        const chd_replica *replica = &stack->rungs[k].replica;
        chd_readings_add(&stack->readings[k], replica->chain->score, chd_replica_size(replica));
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

static chd_status end_turn(chd_tempered_chain *stack, int k) {
    chd_replica *replica = &stack->rungs[k].replica;
    chd_status status = replica->chain->status;
    status = status ? status : chd_mode_table_note(stack->mode_table, replica, &stack->finds);
    if (!status && k == 0 && chd_mode_table_holds(stack->mode_table, replica)) {
        stack->landings++;
        status = chd_mode_table_jump(stack->mode_table, replica);
    }
    return status;
}

chd_status chd_tempered_chain_advance(chd_tempered_chain *stack, const chd_ladder *ladder,
                                      uint64_t max, bool *has_draw) {
    int turn = (int)(stack->place / ladder->stride);
    int k = stack->lowest + (turn < ladder->dwell ? 0 : turn - ladder->dwell + 1);
    uint64_t left = ladder->stride - stack->place % ladder->stride, steps = left < max ? left : max;
    stack->accepted += chd_metropolis(&stack->rungs[k].replica, ladder->levels[k], steps);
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

chd_status chd_tempered_chain_settle(chd_tempered_chain *stack) {
    for (int k = stack->lowest; k < stack->count; k++) {
        chd_chain *chain = stack->rungs[k].replica.chain;
        if (chain->status) {
            return chain->status;
        }
        chd_chain_rescore(chain);
    }
    return CHD_OK;
}
