/* What the bootstrap adds to the outputs of `learn`. Each fit here has a bootstrap, but for the
 * body of the writer, which then fails. */
#ifndef CHD_ENGINE_WRITE_STABILITY_H
#define CHD_ENGINE_WRITE_STABILITY_H

#include "engine/result.h"
#include "report/page.h"
#include "report/picture/picture.h"
#include "search/learn/fit.h"

#define CHD_STABILITY_COLUMNS ",frequency,strength_low,strength_high"

/* The cells of those columns, each after a comma. */
void chd_write_stability_cells(const chd_fit *fit, int u, int v, FILE *stream);

/* Adds the same to an object, which it takes over; NULL if memory runs out. */
json_t *chd_json_with_stability(const chd_fit *fit, int u, int v, json_t *edge);

/* A new object of the members for the result; NULL if memory runs out. */
json_t *chd_bootstrap_members(const chd_fit *fit);

/* Every pair that any resample chose, as CSV. */
chd_writer chd_write_stability;
chd_status chd_check_resampled(chd_context *context, const char *output, const chd_data *data);

void chd_summarise_bootstrap(chd_page *page, const chd_fit *fit);

/* Fills `edges`, which has room for the graph's edges and all the pairs chosen. */
chd_picture chd_picture_of_stability(const chd_fit *fit, chd_drawn_edge *edges);

#endif
