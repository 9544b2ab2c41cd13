#include "search/hooks.h"

chd_status chd_agree_on_round(const chd_hooks *hooks, chd_timer *timer, chd_round_status *agreed) {
    chd_timer_allows(timer, 0);
    double votes[] = {chd_timer_seconds(timer), timer->cancelled,
                      hooks->ranks.own == 0 && hooks->is_due && hooks->is_due(hooks->user)};
    chd_status status = chd_ranks_take_max(&hooks->ranks, votes, 3);
    *agreed = (chd_round_status){.seconds = votes[0], .is_cancelled = votes[1] > 0};
    agreed->is_over = agreed->is_cancelled || agreed->seconds >= timer->limit;
    agreed->saves = votes[2] > 0 && !agreed->is_cancelled;
    if (agreed->is_cancelled) {
        timer->cancelled = true;
    }
    return status;
}

chd_status chd_save_snapshot(const chd_hooks *hooks, chd_snapshot snapshot,
                             void (*archive_run)(void *run, chd_archive *archive), void *run) {
    chd_archive inner = {0};
    archive_run(run, &inner);
    chd_status status = inner.status;
    if (!status) {
        snapshot.inner = inner.bytes;
        snapshot.inner_size = inner.size;
        hooks->save(hooks->user, &snapshot);
    }
    chd_archive_clear(&inner);
    return status;
}

chd_status chd_load_snapshot(const chd_hooks *hooks,
                             void (*archive_run)(void *run, chd_archive *archive), void *run) {
    chd_archive inner = chd_archive_to_load(hooks->resumed->inner, hooks->resumed->inner_size);
    archive_run(run, &inner);
    chd_archive_note(&inner, inner.place == inner.size ? CHD_OK : CHD_ERROR_DATA);
    return inner.status;
}
