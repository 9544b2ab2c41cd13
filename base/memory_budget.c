#include "base/memory_budget.h"

#include <math.h>

const char *chd_text_add_size(chd_text *text, double bytes) {
    return bytes < 1e10 ? chd_text_add(text, "%.0f MB", ceil(bytes / 1e6))
                        : chd_text_add(text, "%.0f GB", ceil(bytes / 1e9));
}

chd_status chd_require_memory(chd_reporter *reporter, chd_memory_budget budget, double bytes,
                              const char *demand, const char *cure) {
    if (chd_fits_memory(budget, bytes)) {
        return CHD_OK;
    }
    return CHD_FAIL(reporter, CHD_ERROR_LIMIT, "%s %s of memory, but %s %s %s; %s, or %s", demand,
                    CHD_SIZE_TEXT(bytes),
                    budget.holder ? budget.holder : CHD_SPELL(reporter, "--memory"),
                    budget.holder ? "has" : "is", CHD_SIZE_TEXT(budget.limit),
                    budget.holder ? CHD_SPELL(reporter, "try anyway with --memory") : "raise it",
                    CHD_SPELL_PHRASE(reporter, cure));
}
