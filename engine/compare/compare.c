/* The job `compare`: each group's network, and permutation tests of their differences. */
#include <stdlib.h>

#include "data/grouping.h"
#include "engine/compare/describe.h"
#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/learn/plan.h"
#include "engine/memory.h"
#include "engine/result.h"
#include "search/learn/memory_estimate.h"

enum {
    MIN_GROUP_ROWS = 10
};

/* Owns the arrays that the design borrows. */
typedef struct grouped_rows {
    chd_comparison_design design;
    int *groups, *subjects;
    const char **labels;
} grouped_rows;

static chd_status check_column(chd_context *context, const char *option,
                               const chd_group_column *grouping) {
    const char *name = chd_option_text(context, option);
    return name && (!grouping || strcmp(name, grouping->name) != 0)
               ? CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                          "--%s was set after the data were made; set it before", option)
               : CHD_OK;
}

static chd_status check_data(chd_context *context, const chd_data *data) {
    chd_status status = check_column(context, "by", data->groups);
    status = status ? status : check_column(context, "paired", data->subjects);
    if (!status && !data->groups) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "compare needs the column that holds the groups; give --by COLUMN");
    }
    if (!status && (data->layout == CHD_LAYOUT_COUNTS || data->layout == CHD_LAYOUT_MATRIX)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "compare shuffles individuals, so give it a row for each");
    }
    return status;
}

/* Numbers the groups anew, without the labels that no row has. `sizes` comes in as zeros. */
static chd_status count_groups(chd_reporter *reporter, grouped_rows *rows, int *sizes) {
    const chd_data *data = rows->design.data;
    const chd_group_column *by = data->groups;
    size_t unlabelled = 0;
    for (size_t row = 0; row < data->rows; row++) {
        if (rows->groups[row] < 0 || (rows->subjects && rows->subjects[row] < 0)) {
            rows->groups[row] = -1;
            unlabelled++;
        } else {
            sizes[rows->groups[row]]++;
        }
    }
    if (unlabelled) {
        chd_note(reporter, "Rows with no group%s were left out: %zu.",
                 rows->subjects ? " or no subject" : "", unlabelled);
    }
    for (int k = 0; k < by->labels.count; k++) {
        if (sizes[k] && sizes[k] < MIN_GROUP_ROWS) {
            return CHD_FAIL(reporter, CHD_ERROR_DATA,
                            "%s: the group %s of column %s has %d of the %d rows that a network "
                            "needs; merge it with another, or leave it out with --na COLUMN=LABEL",
                            data->source, CHD_QUOTE(by->labels.words[k]), CHD_QUOTE(by->name),
                            sizes[k], MIN_GROUP_ROWS);
        }
        if (sizes[k]) {
            sizes[k] = rows->design.group_count++;
            rows->labels[sizes[k]] = by->labels.words[k];
        }
    }
    for (size_t row = 0; row < data->rows; row++) {
        rows->groups[row] = rows->groups[row] < 0 ? -1 : sizes[rows->groups[row]];
    }
    return rows->design.group_count > 1
               ? CHD_OK
               : CHD_FAIL(reporter, CHD_ERROR_DATA,
                          "%s: column %s has fewer than two groups in the rows used; give --by "
                          "another column",
                          data->source, CHD_QUOTE(by->name));
}

/* Permuting within subjects moves only the rows of those who are in more than one group. */
static chd_status check_pairs(chd_reporter *reporter, const chd_comparison_design *design) {
    const chd_data *data = design->data;
    struct subject {
        int rows, group;
        bool is_paired;
    } *subjects = calloc((size_t)design->subject_count, sizeof *subjects);
    if (!subjects) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t row = 0; row < data->rows; row++) {
        if (design->groups[row] >= 0) {
            struct subject *own = &subjects[design->subjects[row]];
            own->is_paired |= own->rows++ && own->group != design->groups[row];
            own->group = design->groups[row];
        }
    }
    int paired = 0, unpaired = 0;
    for (int s = 0; s < design->subject_count; s++) {
        *(subjects[s].is_paired ? &paired : &unpaired) += subjects[s].rows > 0;
    }
    free(subjects);
    if (paired && unpaired) {
        chd_note(reporter, "Subjects who are in one group only keep it in every permutation: %d.",
                 unpaired);
    }
    return paired ? CHD_OK
                  : CHD_FAIL(reporter, CHD_ERROR_DATA,
                             "%s: no subject of column %s is in two groups; leave out --paired",
                             data->source, CHD_QUOTE(data->subjects->name));
}

static chd_status make_design(chd_context *context, const chd_data *data, grouped_rows *rows) {
    size_t labels = (size_t)data->groups->labels.count + 1;
    rows->groups = chd_groups_of_rows(data, data->groups);
    rows->subjects = data->subjects ? chd_groups_of_rows(data, data->subjects) : NULL;
    rows->labels = calloc(labels, sizeof *rows->labels);
    rows->design =
        (chd_comparison_design){.data = data,
                                .subject_count = data->subjects ? data->subjects->labels.count : 0,
                                .labels = rows->labels,
                                .groups = rows->groups,
                                .subjects = rows->subjects,
                                .permutations = (int)chd_option_number(context, "permutations")};
    int *sizes = calloc(labels, sizeof *sizes);
    chd_status status = sizes && rows->groups && rows->labels && (rows->subjects || !data->subjects)
                            ? count_groups(&context->reporter, rows, sizes)
                            : CHD_ERROR_MEMORY;
    free(sizes);
    return status || !rows->subjects ? status : check_pairs(&context->reporter, &rows->design);
}

chd_status chd_compare(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_reporter *reporter = &context->reporter;
    chd_learn_options options = {0};
    grouped_rows rows = {0};
    chd_comparison comparison = {0};
    chd_status status = chd_admit_options(context, "compare");
    status = status ? status : check_data(context, data);
    status = status ? status : make_design(context, data, &rows);
    status = status ? status : chd_read_learn_options(context, data, &options);
    status = status ? status
                    : chd_check_learning_fits(reporter, chd_option_memory(context), data,
                                              &options.settings, rows.design.permutations, 1);
    status = status ? status
                    : chd_compare_groups(reporter, &options.settings, &rows.design, &comparison);
    if (!status) {
        chd_report *report = chd_begin_report(context);
        chd_describe_comparison(report, &rows.design, &comparison);
        chd_add_string(report, "score_name", chd_option_text(context, "score"));
        status = chd_make_result(context, report, NULL, NULL, result);
    }
    chd_comparison_clear(&comparison);
    chd_learn_options_clear(&options);
    free(rows.groups);
    free(rows.subjects);
    free(rows.labels);
    return chd_finish(reporter, status);
}
