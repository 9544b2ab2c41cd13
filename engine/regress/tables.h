/* The result of `regress`. */
#ifndef CHD_ENGINE_REGRESS_TABLES_H
#define CHD_ENGINE_REGRESS_TABLES_H

#include "report/report.h"
#include "search/subsets/predictors.h"

void chd_report_regression(chd_report *report, const chd_regression *regression);

#endif
