/* What the values say of two ways to read a column with few of them. Discrete columns take no part
 * in any of these tests. */
#ifndef CHD_DATA_READINGS_H
#define CHD_DATA_READINGS_H

#include "data/data.h"

/* Of the variance that the levels of this ordinal column explain in other columns, the proportion
 * that plainly neither rises nor falls with them. O(rows · min(variables, 200)). */
double chd_non_monotone_proportion(const chd_data *data, int variable);

/* Whether three binary columns depend on each other, though no two do. No Gaussian model can hold
 * that. It looks at the first few hundred binary columns. */
chd_status chd_find_pure_interaction(chd_reporter *reporter, const chd_data *data, bool *is_found);

/* Whether variables are independent given the latent variables behind the binary ones (positive),
 * or given the binary values themselves (negative): how much sparser the partial correlations are
 * under the first reading, in the units of a χ². 0 if the rows are too few to tell. The data must
 * have no discrete column, and no regressors. */
chd_status chd_evidence_for_latent(chd_reporter *reporter, const chd_data *data, double *evidence);

#endif
