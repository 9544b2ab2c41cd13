/* The E-step for discrete and mixed data, whose expected tables would be too many to hold: each
 * incomplete row becomes several random completions that share its weight. */
#ifndef CHD_MODEL_FIT_DRAWN_ROWS_H
#define CHD_MODEL_FIT_DRAWN_ROWS_H

#include "model/model.h"

typedef struct chd_draw_settings {
    uint64_t seed;
    double ess;             /* of the prior that smooths tables; NaN for the default */
    const char *class_name; /* borrowed, and as in chd_model_source */
} chd_draw_settings;

/* The draws take the rows in the order of their contents and the columns in that of their names, so
 * the order in the source does not matter. Owns its arrays. */
typedef struct chd_drawn_rows {
    chd_draw_settings settings;
    chd_data observed; /* a view, with its columns in that order */
    chd_data named;    /* the completed data, likewise */
    int *places;       /* of each variable in that order */
    size_t *sources;   /* the observed row of each completed one */
} chd_drawn_rows;

/* Makes `completed`, with each missing value filled by one of its column's own. Its arrays belong
 * to `draws`, which the caller clears, also on failure. */
chd_status chd_drawn_rows_init(const chd_data *observed, chd_draw_settings settings,
                               chd_drawn_rows *draws, chd_data *completed);
void chd_drawn_rows_clear(chd_drawn_rows *draws);

/* Fits a decomposable graph to the completed rows and draws them again, and gives the
 * log-likelihood of the observed cells under that fit. If it is cancelled, the later rows keep
 * their last completions. */
chd_status chd_draw_again(chd_reporter *reporter, chd_drawn_rows *draws, const chd_edges *graph,
                          double *log_likelihood);

/* Of the observed cells, under the graph's maximum-likelihood fit to the completed rows. */
chd_status chd_drawn_log_likelihood(chd_reporter *reporter, const chd_drawn_rows *draws,
                                    const chd_edges *graph, double *log_likelihood);

#endif
