/* The public view of the rows, as they are modelled. */
#include "data/data.h"

size_t chd_data_rows(const chd_data *data) {
    return data && (data->columns[0].values || data->columns[0].codes) ? data->rows : 0;
}

double chd_data_number(const chd_data *data, size_t row, size_t variable) {
    bool exists = row < chd_data_rows(data) && variable < (size_t)data->count;
    return exists ? chd_cell_of(&data->columns[variable], row) : NAN;
}

const char *chd_data_label(const chd_data *data, size_t row, size_t variable) {
    double code = chd_data_number(data, row, variable);
    return isnan(code) || !data->columns[variable].levels
               ? NULL
               : data->columns[variable].labels[(size_t)code];
}

double chd_data_weight(const chd_data *data, size_t row) {
    return row < chd_data_rows(data) ? chd_weight_of(data, row) : NAN;
}
