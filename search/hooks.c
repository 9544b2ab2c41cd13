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
