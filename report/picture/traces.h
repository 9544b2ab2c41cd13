/* The score and the number of edges along each Markov chain. */
#ifndef CHD_REPORT_PICTURE_TRACES_H
#define CHD_REPORT_PICTURE_TRACES_H

#include "base/reporter.h"
#include "report/report.h"

/* `trace` has the columns "chain", "steps", "score" and "edges", and is sorted by the first two. */
chd_status chd_draw_traces(chd_reporter *reporter, const chd_member *trace, double best_score,
                           const char *path, chd_text *out);

#endif
