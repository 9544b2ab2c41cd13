#include "engine/options.h"
#include "search/groups/regroup.h"

static const chd_option cluster_options[] = {
    {"min-groups", CHD_OPTION_WHOLE, "K", "1", "at least K groups", 1, CHD_MAX_GROUPS},
    {"max-groups", CHD_OPTION_WHOLE, "K", "100", "at most K groups", 1, CHD_MAX_GROUPS},
};

const chd_option_group chd_cluster_options = {"cluster", cluster_options,
                                              CHD_COUNT_OF(cluster_options)};
