#include "model/general/fit.h"

#include <math.h>
#include <stdlib.h>

#include "model/general/gaussian.h"
#include "model/general/tables.h"

chd_status chd_fit_general(const chd_fit_request *request, const chd_edges *edges,
                           chd_general_fit *fit) {
    const chd_statistics *statistics = chd_scorer_statistics(request->scorer);
    *fit = (chd_general_fit){0};
    if (chd_statistics_kind(statistics) != CHD_GAUSSIAN) {
        return chd_fit_general_tables(request, edges, fit);
    }
    chd_fit_request whole = *request;
    whole.wants_precision |= request->wants_supports;
    chd_status status =
        chd_fit_gaussian(&whole, NULL, chd_statistics_variables(statistics), edges, fit);
    return !status && request->wants_supports && isfinite(fit->score)
               ? chd_gaussian_supports(request, edges, fit)
               : status;
}

void chd_general_fit_clear(chd_general_fit *fit) {
    free(fit->supports);
    free(fit->strengths);
    free(fit->precision);
    *fit = (chd_general_fit){0};
}
