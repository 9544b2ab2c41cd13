#include "data/data.h"

#include <stdlib.h>

#include "data/grouping.h"

#include "base/number.h"

chd_status chd_refuse_streamed(chd_reporter *reporter, const chd_data *data, const char *what) {
    if (data->layout != CHD_LAYOUT_STREAMED) {
        return CHD_OK;
    }
    return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                    "%s needs the rows, and those of %s were summed and not kept; read it with "
                    "--streaming off",
                    what, data->source);
}

bool chd_is_ordinal_in_words(const chd_column *column) {
    const chd_transform *margin = &column->transform;
    for (size_t k = 0; margin->labels && k < margin->count; k++) {
        if (chd_read_number(margin->labels[k], CHD_PLAIN_NOTATION) != margin->values[k]) {
            return true;
        }
    }
    return false;
}

void chd_transform_clear(chd_transform *transform) {
    for (size_t k = 0; transform->labels && k < transform->count; k++) {
        free(transform->labels[k]);
    }
    free(transform->labels);
    free(transform->values);
    free(transform->scores);
    free(transform->weights);
    free(transform->thresholds);
    *transform = (chd_transform){0};
}

void chd_column_clear(chd_column *column) {
    for (int k = 0; k < column->levels; k++) {
        free(column->labels[k]);
    }
    free(column->labels);
    free(column->name);
    free(column->values);
    free(column->codes);
    free(column->originals);
    chd_transform_clear(&column->transform);
}

void chd_data_free(chd_data *data) {
    if (!data) {
        return;
    }
    for (int j = 0; j < data->count; j++) {
        chd_column_clear(&data->columns[j]);
    }
    for (int j = 0; j < data->left_out_count; j++) {
        free(data->left_out[j].name);
    }
    for (int j = 0; j < data->regressor_count; j++) {
        chd_column_clear(&data->regressors[j]);
    }
    chd_dictionary_clear(&data->applied);
    chd_text_close(&data->notes);
    free(data->regressors);
    free(data->joint_covariance);
    free(data->columns);
    free(data->left_out);
    chd_group_column_free(data->groups);
    chd_group_column_free(data->subjects);
    free(data->is_kept);
    free(data->weights);
    free(data->weight_name);
    free(data->covariance);
    free(data->source);
    free(data->encoding);
    free(data);
}

size_t chd_data_variables(const chd_data *data) {
    return (size_t)data->count;
}

const char *chd_data_name(const chd_data *data, size_t variable) {
    return variable < (size_t)data->count ? data->columns[variable].name : NULL;
}

int chd_data_find(const chd_data *data, const char *name) {
    for (int j = 0; j < data->count; j++) {
        if (strcmp(data->columns[j].name, name) == 0) {
            return j;
        }
    }
    return -1;
}

int chd_first_discrete(const chd_data *data) {
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            return v;
        }
    }
    return -1;
}
