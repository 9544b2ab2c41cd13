#include "model/factor_variables.h"

#include <stdlib.h>
#include <string.h>

chd_status chd_name_factor(const chd_data *data, int factor, chd_column *column) {
    chd_text name = {0};
    chd_text_add_string(&name, CHD_FACTOR_NAME(factor));
    for (int c = 0; !name.error && c < data->count + data->covariate_count; c++) {
        const chd_column *other =
            c < data->count ? &data->columns[c] : &data->regressors[c - data->count];
        if (strcmp(other->name, name.bytes) == 0) {
            chd_text_add_string(&name, "_");
            c = -1;
        }
    }
    return (column->name = chd_text_take(&name)) ? CHD_OK : CHD_ERROR_MEMORY;
}

chd_status chd_take_factor_sums(const chd_factors *factors, chd_model *model) {
    size_t p = (size_t)(model->count - factors->count), columns = (size_t)model->adjustment.columns;
    for (size_t v = p; v < (size_t)model->count; v++) {
        model->squares[v] = model->n;
    }
    for (size_t i = 0; i < model->pairs.count; i++) {
        chd_edge pair = model->pairs.items[i];
        if (pair.u < p && pair.v >= p) {
            model->products[i] = factors->loadings[(pair.v - p) * p + pair.u] *
                                 sqrt(model->squares[pair.u] * model->n);
        }
    }
    if (model->adjustment.slopes) {
        double *slopes = calloc(model->count * columns + 1, sizeof *slopes);
        if (!slopes) {
            return CHD_ERROR_MEMORY;
        }
        memcpy(slopes, model->adjustment.slopes, p * columns * sizeof *slopes);
        free(model->adjustment.slopes);
        model->adjustment.slopes = slopes;
        model->adjustment.variables = model->count;
    }
    return CHD_OK;
}
