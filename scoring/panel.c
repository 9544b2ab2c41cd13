#include "scoring/panel.h"

#include <stdlib.h>

#include "base/linalg/dense.h"
#include "scoring/sample.h"

chd_status chd_panel_init(chd_panel *panel, const chd_statistics *statistics, bool is_upper) {
    *panel = (chd_panel){statistics, is_upper, .first = -1};
    if (!chd_statistics_are_wide(statistics)) {
        return CHD_OK;
    }
    panel->rows = malloc(CHD_PANEL_ROWS * statistics->products.count * sizeof *panel->rows);
    return panel->rows ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_panel_release(chd_panel *panel) {
    free(panel->rows);
}

/* Panels start at fixed places. So an entry always comes from the same call of BLAS, and is rounded
 * the same way whichever thread asks, and whenever. */
const double *chd_panel_row(chd_panel *panel, int u) {
    const chd_cross_products *products = &panel->statistics->products;
    if (products->matrix) {
        return products->matrix + u * products->count;
    }
    int first = u - u % CHD_PANEL_ROWS;
    if (first != panel->first) {
        int count = (int)products->count, length = (int)products->length;
        int height = count - first < CHD_PANEL_ROWS ? count - first : CHD_PANEL_ROWS;
        int left = panel->is_upper ? first : 0;
        chd_multiply_transposed(
            height, count - left, length, products->columns + first * products->length,
            products->columns + left * products->length, panel->rows + left, count);
        panel->first = first;
    }
    return panel->rows + (u - first) * products->count;
}
