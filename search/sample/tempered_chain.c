#include "search/sample/tempered_chain.h"

#include <math.h>

chd_status chd_tempered_chain_push(chd_tempered_chain *tempered, const chd_space *space,
                                   chd_cache *cache, const chd_edges *edges) {
    chd_replica *replica = &tempered->rungs[tempered->count++].replica;
    chd_status status = chd_replica_init(replica, space, chd_random_bits(&tempered->random));
    if (status) {
        return status;
    }
    replica->chain->cache = cache;
    return chd_replica_assign(replica, edges);
}

void chd_tempered_chain_clear(chd_tempered_chain *tempered) {
    for (int k = 0; k < tempered->count; k++) {
        chd_replica_clear(&tempered->rungs[k].replica);
    }
    chd_top_graphs_clear(&tempered->finds);
    tempered->count = 0;
}

void chd_tempered_chain_archive(chd_tempered_chain *tempered, const chd_space *space,
                                chd_archive *archive) {
    size_t count = (size_t)tempered->count;
    chd_archive_count(archive, &count, CHD_MAX_LEVELS);
    for (int k = 0; k < (int)count && !archive->status; k++) {
        chd_rung *rung = &tempered->rungs[k];
        if (k == tempered->count) {
            tempered->count++;
            chd_archive_note(archive, chd_replica_init(&rung->replica, space, 0));
        }
        if (CHD_ARCHIVE(archive, rung->heading)) {
            chd_replica_archive(&rung->replica, archive);
        }
    }
    CHD_ARCHIVE(archive, tempered->random);
    CHD_ARCHIVE(archive, tempered->lowest);
    CHD_ARCHIVE(archive, tempered->place);
    CHD_ARCHIVE(archive, tempered->sweeps);
    CHD_ARCHIVE(archive, tempered->steps);
    CHD_ARCHIVE(archive, tempered->accepted);
    CHD_ARCHIVE(archive, tempered->round_trips);
    CHD_ARCHIVE(archive, tempered->mode_searches);
    CHD_ARCHIVE(archive, tempered->landings);
    CHD_ARCHIVE(archive, tempered->readings);
    chd_top_graphs_archive(&tempered->finds, archive);
}

void chd_tempered_chain_borrow(chd_tempered_chain *tempered, chd_cache *cache) {
    for (int k = 0; k < tempered->count; k++) {
        tempered->rungs[k].replica.chain->cache = cache;
    }
}

static void offer_exchange(chd_tempered_chain *tempered, const chd_ladder *ladder, int k) {
    chd_rung cold = tempered->rungs[k], hot = tempered->rungs[k + 1];
    const chd_level *lower = &ladder->levels[k], *upper = lower + 1;
    double score_change = hot.replica.chain->score - cold.replica.chain->score;
    int size_change = chd_replica_size(&hot.replica) - chd_replica_size(&cold.replica);
    double chance = exp(fmin((lower->coldness - upper->coldness) * score_change -
                                 (lower->price - upper->price) * size_change,
                             0));
    tempered->readings[k].exchanges++;
    tempered->readings[k].refusals += 1 - chance;
    if (chd_random_unit(&tempered->random) < chance) {
        tempered->rungs[k] = hot;
        tempered->rungs[k + 1] = cold;
    }
}

static void end_sweep(chd_tempered_chain *tempered, const chd_ladder *ladder) {
    for (int k = tempered->lowest; k < tempered->count; k++) {
        const chd_replica *replica = &tempered->rungs[k].replica;
        chd_readings_add(&tempered->readings[k], replica->chain->score, chd_replica_size(replica));
    }
    for (int k = tempered->lowest + (int)(tempered->sweeps++ % 2); k + 1 < tempered->count;
         k += 2) {
        offer_exchange(tempered, ladder, k);
    }
    if (tempered->lowest == 0 && tempered->count > 1) {
        tempered->rungs[tempered->count - 1].heading = CHD_COOLING;
        if (tempered->rungs[0].heading == CHD_COOLING) {
            tempered->rungs[0].heading = CHD_WARMING;
            tempered->round_trips++;
        }
    }
}

static chd_status end_turn(chd_tempered_chain *tempered, int k) {
    chd_replica *replica = &tempered->rungs[k].replica;
    chd_status status = replica->chain->status;
    status = status ? status : chd_mode_table_note(tempered->mode_table, replica, &tempered->finds);
    if (!status && k == 0 && chd_mode_table_holds(tempered->mode_table, replica)) {
        tempered->landings++;
        status = chd_mode_table_jump(tempered->mode_table, replica);
    }
    return status;
}

chd_status chd_tempered_chain_advance(chd_tempered_chain *tempered, const chd_ladder *ladder,
                                      uint64_t max, bool *has_draw) {
    int turn = (int)(tempered->place / ladder->stride);
    int k = tempered->lowest + (turn < ladder->dwell ? 0 : turn - ladder->dwell + 1);
    uint64_t left = ladder->stride - tempered->place % ladder->stride,
             steps = left < max ? left : max;
    tempered->accepted += chd_metropolis(&tempered->rungs[k].replica, ladder->levels[k], steps);
    tempered->steps += steps;
    tempered->place += steps;
    *has_draw = steps == left && k == tempered->lowest;
    if (steps < left) {
        return CHD_OK;
    }
    chd_status status = end_turn(tempered, k);
    if (k + 1 == tempered->count && turn + 1 >= ladder->dwell) {
        tempered->place = 0;
        end_sweep(tempered, ladder);
    }
    return status;
}

chd_status chd_tempered_chain_rescore(chd_tempered_chain *tempered) {
    for (int k = tempered->lowest; k < tempered->count; k++) {
        chd_chain *chain = tempered->rungs[k].replica.chain;
        if (chain->status) {
            return chain->status;
        }
        chd_chain_rescore(chain);
    }
    return CHD_OK;
}
