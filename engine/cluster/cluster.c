/* The job `cluster`: search the continuous variables for groups of rows, and describe them. */
#include <math.h>

#include "data/complete_rows.h"
#include "engine/cluster/tables.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/jobs.h"
#include "engine/learn/plan.h"
#include "engine/learn/setup.h"
#include "engine/memory.h"
#include "engine/result.h"
#include "search/learn/memory_estimate.h"

static chd_status check_options(chd_context *context, const chd_data *data) {
    chd_status status = chd_admit_options(context, "cluster");
    status = status ? status : chd_check_data_options(context, data);
    status = status ? status : chd_refuse_streamed(&context->reporter, data, "cluster");
    if (!status && (data->layout == CHD_LAYOUT_MATRIX || data->is_adjusted)) {
        return CHD_FAIL(
            &context->reporter, CHD_ERROR_OPTION,
            "--%s does not apply to cluster, which groups rows; give the rows as they are",
            !data->is_adjusted      ? "matrix"
            : data->covariate_count ? "covariates"
                                    : "lags");
    }
    return status;
}

static chd_status check_range(chd_context *context, const chd_cloud *cloud,
                              const chd_group_plan *plan) {
    if (plan->min > plan->max) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--min-groups %d is above --max-groups, which is %d; raise that", plan->min,
                        plan->max);
    }
    if (plan->min > cloud->count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--min-groups %d is more than the %d different rows; lower it", plan->min,
                        cloud->count);
    }
    return CHD_OK;
}

static chd_status cluster(chd_context *context, const chd_data *data, chd_clustering *clustering) {
    chd_group_plan plan = {.min = (int)chd_option_number(context, "min-groups"),
                           .max = (int)chd_option_number(context, "max-groups"),
                           .run = chd_read_run_settings(context)};
    const chd_cloud *cloud = &clustering->cloud;
    double cost = NAN;
    chd_status status = chd_check_work_fits(
        &context->reporter, chd_option_memory(context), data, chd_clustering_bytes(data, &plan),
        CHD_SPELL(&context->reporter, "use fewer --columns, --chains or --max-groups"));
    status = status ? status : chd_clustering_init(&context->reporter, data, clustering);
    status = status ? status : check_range(context, cloud, &plan);
    status = status ? status : chd_read_cost(context, cloud->n, &cost);
    plan.max = plan.max < cloud->count ? plan.max : cloud->count;
    status = status ? status : chd_find_groups(&context->reporter, clustering, cost, plan);
    if (!status && !chd_option_given(context, "max-groups") &&
        clustering->outcome.best.count == plan.max && plan.min < plan.max) {
        chd_warn(&context->reporter, "The limit of %d groups binds; raise it with --max-groups.",
                 plan.max);
    }
    return status;
}

static chd_status draw(chd_context *context, const chd_result *result, const char *path,
                       chd_text *out) {
    return chd_draw_scatter(&context->reporter, result->body, path, out);
}

chd_status chd_cluster(chd_context *context, const chd_data *data, chd_result **result) {
    static const chd_special_output outputs[] = {{"plot", draw}, {0}};
    static const chd_extras extras = {.outputs = outputs};
    *result = NULL;
    chd_clustering clustering = {0};
    chd_data complete = {0};
    chd_status status = check_options(context, data);
    status = status ? status : chd_take_complete_rows(context, "cluster", &data, &complete);
    status = status ? status : cluster(context, data, &clustering);
    if (!status) {
        chd_report *report = chd_begin_report(context);
        chd_report_clustering(report, &clustering);
        status = chd_make_result(context, report, &extras, chd_chart_of_groups(report, &clustering),
                                 result);
    }
    chd_clustering_clear(&clustering);
    chd_complete_rows_clear(&complete);
    return chd_finish(&context->reporter, status);
}
