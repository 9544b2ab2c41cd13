/* The result of `cluster`. */
#ifndef CHD_ENGINE_CLUSTER_TABLES_H
#define CHD_ENGINE_CLUSTER_TABLES_H

#include "report/picture/scatter.h"
#include "report/report.h"
#include "search/groups/clustering.h"

void chd_report_clustering(chd_report *report, const chd_clustering *clustering);

/* On the variables that part the groups best. The report owns it; NULL if memory runs out. */
chd_scatter_chart *chd_chart_of_groups(chd_report *report, const chd_clustering *clustering);

#endif
