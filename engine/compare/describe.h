/* The result of `compare`. */
#ifndef CHD_ENGINE_COMPARE_DESCRIBE_H
#define CHD_ENGINE_COMPARE_DESCRIBE_H

#include "report/report.h"
#include "search/learn/comparison.h"

void chd_describe_comparison(chd_report *report, const chd_comparison_design *design,
                             const chd_comparison *comparison);

#endif
