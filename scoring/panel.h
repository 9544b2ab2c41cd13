/* One thread's way to go through the correlation matrix row by row. For wide data, which have no
 * matrix, BLAS computes a panel of its rows at a time, so take the rows in order. */
#ifndef CHD_SCORING_PANEL_H
#define CHD_SCORING_PANEL_H

#include "scoring/statistics.h"

enum {
    CHD_PANEL_ROWS = 64 /* a panel starts at a multiple of this */
};

typedef struct chd_panel {
    const chd_statistics *statistics; /* borrowed */
    bool is_upper;                    /* only the entries past the diagonal are wanted */
    int first;                        /* the first row held, or −1 */
    double *rows;                     /* owned; NULL unless the data are wide */
} chd_panel;

/* The statistics must have continuous variables. The caller releases the panel, also on failure. */
chd_status chd_panel_init(chd_panel *panel, const chd_statistics *statistics, bool is_upper);
void chd_panel_release(chd_panel *panel);

/* Entry v is chd_statistics_correlation(u, v) up to rounding. The row lasts until the next call. */
const double *chd_panel_row(chd_panel *panel, int u);

#endif
