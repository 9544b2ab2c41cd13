#include "search/driver.h"

#include <stdlib.h>

static void archive_chain(void *job, int index, chd_archive *archive) {
    chd_driver *search = job;
    CHD_ARCHIVE(archive, search->turns[index].used);
    chd_chain_archive(&search->run.chains[index], archive);
    search->strategy->archive(search->state, index, archive);
}

chd_status chd_driver_share(chd_driver *search) {
    return chd_ranks_share(&search->hooks.ranks, archive_chain, search, search->run.chain_count);
}

static void archive_search(void *job, chd_archive *archive) {
    chd_driver *search = job;
    chd_run *run = &search->run;
    chd_outcome *outcome = search->outcome;
    chd_archive_bytes(archive, run->attempts, (size_t)run->chain_count * sizeof *run->attempts);
    if (!search->strategy->archive) {
        return;
    }
    CHD_ARCHIVE(archive, run->has_attempts);
    CHD_ARCHIVE(archive, run->finished);
    CHD_ARCHIVE(archive, run->proven);
    CHD_ARCHIVE(archive, search->budget);
    CHD_ARCHIVE(archive, search->timer.best_score);
    outcome->trace = chd_archive_array(archive, outcome->trace, sizeof *outcome->trace,
                                       &outcome->trace_count, &search->trace_room);
    for (int i = 0; i < run->chain_count; i++) {
        archive_chain(search, i, archive);
    }
}

chd_status chd_driver_resume(chd_driver *search) {
    const chd_snapshot *resumed = search->hooks.resumed;
    if (!resumed || !search->strategy->archive) {
        return CHD_OK;
    }
    chd_timer_set(&search->timer, resumed->seconds);
    search->budget.used = resumed->steps;
    return resumed->inner ? chd_load_snapshot(&search->hooks, archive_search, search) : CHD_OK;
}

chd_status chd_driver_save(chd_driver *search) {
    if (!search->hooks.save) {
        return CHD_OK;
    }
    chd_snapshot snapshot = {.steps = search->budget.used,
                             .seconds = chd_timer_seconds(&search->timer),
                             .chains = search->run.chain_count,
                             .graphs = calloc((size_t)search->run.chain_count, sizeof(chd_edges))};
    chd_status status = snapshot.graphs ? CHD_OK : CHD_ERROR_MEMORY;
    for (int i = 0; i < snapshot.chains && !status; i++) {
        snapshot.graphs[i] = *chd_chain_best(&search->run.chains[i]);
        status = search->run.chains[i].status;
    }
    status = status ? status : chd_save_snapshot(&search->hooks, snapshot, archive_search, search);
    free(snapshot.graphs);
    return status;
}
