/* What every job's report says of the data, and of how its search ended. */
#ifndef CHD_REPORT_DESCRIBE_DATA_H
#define CHD_REPORT_DESCRIBE_DATA_H

#include "data/data.h"
#include "report/remarks.h"
#include "search/search.h"

/* Adds the members from "data" to "orders_n" and the remarks on them, and sets chd_variables. */
void chd_describe_data(chd_report *report, const chd_data *data);

/* Follows that in a job on graphs. It says nothing unless the data are modelled as latent. */
void chd_describe_latent(chd_report *report, const chd_data *data, double effective_n);

/* As the member "ending" spells it. */
const char *chd_ending_name(chd_ending ending);

#endif
