#include "search/escort.h"

chd_status chd_call_roll(const chd_escort *escort, chd_watch *watch, chd_roll *roll) {
    chd_watch_allows(watch, 0);
    double votes[] = {chd_watch_seconds(watch), watch->cancelled,
                      escort->ranks.own == 0 && escort->is_due && escort->is_due(escort->user)};
    chd_status status = chd_ranks_take_most(&escort->ranks, votes, 3);
    *roll = (chd_roll){.seconds = votes[0], .is_cancelled = votes[1] > 0};
    roll->is_over = roll->is_cancelled || roll->seconds >= watch->limit;
    roll->saves = votes[2] > 0 && !roll->is_cancelled;
    if (roll->is_cancelled) {
        watch->cancelled = true;
    }
    return status;
}

chd_status chd_save_snapshot(const chd_escort *escort, chd_snapshot snapshot,
                             void (*archive_run)(void *run, chd_archive *archive), void *run) {
    chd_archive inner = {0};
    archive_run(run, &inner);
    chd_status status = inner.status;
    if (!status) {
        snapshot.inner = inner.bytes;
        snapshot.inner_size = inner.size;
        escort->save(escort->user, &snapshot);
    }
    chd_archive_clear(&inner);
    return status;
}

chd_status chd_load_snapshot(const chd_escort *escort,
                             void (*archive_run)(void *run, chd_archive *archive), void *run) {
    chd_archive inner = chd_archive_to_load(escort->resumed->inner, escort->resumed->inner_size);
    archive_run(run, &inner);
    chd_archive_note(&inner, inner.place == inner.size ? CHD_OK : CHD_ERROR_DATA);
    return inner.status;
}
