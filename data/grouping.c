#include "data/grouping.h"

#include <stdlib.h>

#include "data/data.h"
#include "data/label_order.h"
#include "data/limits.h"

/* Spellings of one number, such as 1 and 1.0, are one group. */
static chd_status number_groups(const chd_cells *cells, chd_coded_label *labels, int *of_code,
                                chd_group_column *grouping) {
    int count = cells->labels.count;
    for (int k = 0; k < count; k++) {
        double key = cells->is_declared_labels ? NAN : cells->label_values[k];
        labels[k] = (chd_coded_label){cells->labels.words[k], cells->is_factor ? k : key, k};
    }
    qsort(labels, (size_t)count, sizeof *labels, chd_compare_labels);
    for (int k = 0; k < count; k++) {
        bool is_new = k == 0 || labels[k].value != labels[k - 1].value;
        if (is_new && chd_dictionary_add(&grouping->labels, labels[k].label)) {
            return CHD_ERROR_MEMORY;
        }
        of_code[labels[k].code] = grouping->labels.count - 1;
    }
    for (size_t row = 0; row < cells->rows; row++) {
        grouping->of_source_row[row] =
            chd_cell_is_missing(cells, row) ? -1 : of_code[cells->codes[row]];
    }
    return CHD_OK;
}

chd_status chd_group_column_new(chd_reporter *reporter, chd_table *table, int column,
                                chd_group_column **grouping) {
    chd_cells *cells = &table->columns[column];
    chd_group_column *made = *grouping = calloc(1, sizeof *made);
    if (!made || !(made->name = strdup(chd_table_name(table, column))) ||
        !(made->of_source_row = calloc(table->rows, sizeof(int))) || chd_cells_to_labels(cells)) {
        return CHD_ERROR_MEMORY;
    }
    if (cells->has_overflowed) {
        return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                        "%s: column %s has more than the limit of %d labels; take fewer rows",
                        table->source, CHD_QUOTE(made->name), CHD_MAX_LEVELS);
    }
    chd_coded_label *labels = calloc((size_t)cells->labels.count + 1, sizeof *labels);
    int *of_code = calloc((size_t)cells->labels.count + 1, sizeof *of_code);
    chd_status status =
        labels && of_code ? number_groups(cells, labels, of_code, made) : CHD_ERROR_MEMORY;
    free(labels);
    free(of_code);
    return status;
}

void chd_group_column_free(chd_group_column *grouping) {
    if (grouping) {
        free(grouping->name);
        chd_dictionary_clear(&grouping->labels);
        free(grouping->of_source_row);
        free(grouping);
    }
}

int *chd_groups_of_rows(const chd_data *data, const chd_group_column *grouping) {
    int *groups = calloc(data->rows, sizeof *groups);
    for (size_t source = 0, row = 0; groups && source < data->source_rows; source++) {
        if (data->is_kept[source]) {
            groups[row++] = grouping->of_source_row[source];
        }
    }
    return groups;
}
