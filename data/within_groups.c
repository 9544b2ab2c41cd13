#include "data/within_groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/moments.h"

static void standardise(const chd_data *data, const int *groups, chd_running_moments *of_group,
                        double *values) {
    for (size_t row = 0; row < data->rows; row++) {
        if (groups[row] >= 0 && !isnan(values[row])) {
            chd_add_observation(&of_group[groups[row]], values[row], chd_weight_of(data, row));
        }
    }
    for (size_t row = 0; row < data->rows; row++) {
        const chd_running_moments *own = &of_group[groups[row] < 0 ? 0 : groups[row]];
        values[row] -= own->mean;
        values[row] /= own->squares > 0 ? sqrt(own->squares / own->weight) : 1;
    }
}

chd_status chd_standardise_within(const chd_data *data, const int *groups, int group_count,
                                  chd_data *view) {
    int count = data->count + data->regressor_count;
    chd_column *columns = calloc((size_t)count, sizeof *columns);
    chd_running_moments *of_group = calloc((size_t)group_count, sizeof *of_group);
    chd_status status = columns && of_group ? CHD_OK : CHD_ERROR_MEMORY;
    *view = *data;
    view->columns = columns;
    view->regressors = columns ? columns + data->count : NULL;
    int first_lag = data->count + data->covariate_count;
    for (int j = 0; j < count && !status; j++) {
        const chd_column *column = chd_data_column(data, j);
        columns[j] = *column;
        if (!column->values) {
            continue;
        }
        columns[j].values = malloc(data->rows * sizeof(double));
        if (!columns[j].values) {
            status = CHD_ERROR_MEMORY;
            break;
        }
        memcpy(columns[j].values, column->values, data->rows * sizeof(double));
        if (!chd_is_ordinal(j < first_lag ? column : &columns[(j - first_lag) % data->count])) {
            memset(of_group, 0, (size_t)group_count * sizeof *of_group);
            standardise(data, groups, of_group, columns[j].values);
        }
    }
    free(of_group);
    return status;
}

void chd_standardised_clear(chd_data *view) {
    for (int j = 0; view->columns && j < view->count + view->regressor_count; j++) {
        free(view->columns[j].values);
    }
    free(view->columns);
    *view = (chd_data){0};
}

/* Fisher and Yates's shuffle, of every subject at once. `seen` lists each one's rows so far. */
chd_status chd_permute_groups(size_t rows, const int *subjects, int subject_count,
                              chd_random *random, int *groups) {
    size_t count = subjects ? (size_t)subject_count : 1;
    size_t *seen = calloc(rows + 2 * count + 1, sizeof *seen);
    if (!seen) {
        return CHD_ERROR_MEMORY;
    }
    size_t *sizes = seen + rows, *starts = sizes + count;
    for (size_t row = 0; subjects && row < rows; row++) {
        if (groups[row] >= 0) {
            starts[subjects[row] + 1]++;
        }
    }
    for (size_t s = 0; s < count; s++) {
        starts[s + 1] += starts[s];
    }
    for (size_t row = 0; row < rows; row++) {
        if (groups[row] >= 0) {
            int subject = subjects ? subjects[row] : 0, own = groups[row];
            size_t *earlier = seen + starts[subject];
            earlier[sizes[subject]++] = row;
            size_t other = earlier[chd_random_below(random, (int)sizes[subject])];
            groups[row] = groups[other];
            groups[other] = own;
        }
    }
    free(seen);
    return CHD_OK;
}
