#include "engine/learn/memory_estimate.h"

#include "engine/learn/plan.h"
#include "engine/memory.h"
#include "engine/options.h"
#include "search/footprint.h"

/* The program, its libraries and BLAS's buffers; and for each variable its name, its part of the
 * fit and of the result's JSON. Both are measured. */
static const double program_bytes = 30e6, result_bytes = 4000;

/* Caches get this share of the limit. One that grows holds its old table beside the new. */
static const double cache_share = 0.125, cache_growth = 1.5;

typedef struct shape {
    double p, rows, n;
    double continuous, planes; /* the bits that the discrete variables need */
    double table_bytes;
    bool is_gaussian, is_wide;
} shape;

static shape shape_of(const chd_data *data) {
    shape found = {
        .p = data->count + data->regressor_count, .rows = (double)data->rows, .n = data->n};
    double row_bytes = 1 + (data->weights ? 8 : 0);
    for (int v = 0; v < found.p; v++) {
        const chd_column *column = chd_data_column(data, v);
        found.continuous += !column->levels;
        found.planes += column->levels ? ceil(log2(column->levels)) : 0;
        row_bytes += (column->levels ? 2 : 8) + (column->originals ? 24 : 0);
    }
    found.is_gaussian = found.continuous == found.p;
    found.is_wide = data->rows > 0 && chd_would_be_wide((int)found.p, data->rows);
    /* Columns grow as they are read, and leave holes that a quarter more covers. */
    found.table_bytes =
        1.25 * found.rows * row_bytes + (data->covariance ? 16 * found.p * found.p : 0);
    return found;
}

/* EM completes a Gaussian matrix, or else several copies of each row that has a gap. */
static double completion_bytes(const chd_data *data, shape *table) {
    if (data->missing_cells && table->is_gaussian) {
        table->is_wide = false;
        return 32 * table->p * table->p;
    }
    double growth = data->missing_cells ? 1 + (CHD_COUNT_PARTS - 1) *
                                                  fmin((double)data->missing_cells / table->rows, 1)
                                        : 0;
    table->rows *= fmax(growth, 1);
    return growth * table->table_bytes;
}

static double statistics_bytes(const chd_data *data, const shape *table) {
    double products =
        table->continuous == 0 ? 0 : 8 * table->p * (table->is_wide ? table->rows : table->p + 256);
    return products * (data->regressor_count ? 3 : 1) + table->planes * table->rows / 8;
}

/* Wide data have a panel and a memo of correlations; tables have a partition and stores of terms.
 */
static double evaluator_bytes(const shape *table) {
    double counting = table->is_gaussian ? 0 : 4e6 + 64 * table->rows;
    return (table->is_wide ? 1536 * table->p : 0) + counting * (table->continuous > 0 ? 3 : 1);
}

/* The bytes of one fit, less its caches, which are added to `caches`. */
static double fit_bytes(const chd_data *data, chd_footprint run, double *caches) {
    shape table = shape_of(data);
    double completion = completion_bytes(data, &table);
    *caches = run.evaluators * chd_wanted_cache_bytes(table.is_gaussian, table.n,
                                                      run.evaluators ? run.evaluators : 1);
    return completion + statistics_bytes(data, &table) + run.bytes +
           (run.evaluators + 1) * evaluator_bytes(&table);
}

/* A checkpoint holds the state twice more, and each process of a job receives it once. */
static chd_footprint with_copies(const chd_context *context, chd_footprint run) {
    run.bytes *= 1 + (chd_option_given(context, "checkpoint") ? 2 : 0) + (context->ranks.count > 1);
    return run;
}

static chd_status check_fits(chd_context *context, const chd_data *data, double work, double caches,
                             const char *cure) {
    double bytes = program_bytes + result_bytes * data->count + shape_of(data).table_bytes + work;
    bytes += fmin(cache_growth * caches, bytes * cache_share / (1 - cache_share));
    return bytes <= chd_memory_limit(context)
               ? CHD_OK
               : chd_refuse_size(context, "this job needs about", bytes, cure);
}

chd_status chd_check_learning_fits(chd_context *context, const chd_data *data, int replicates) {
    chd_chosen_plan chosen;
    chd_status status = chd_choose_plan(context, &chosen);
    if (!status) {
        chd_plan *plan = &chosen.plan;
        plan->problem.max_clique = (int)fmin(chd_option_number(context, "max-clique"), data->count);
        double caches = 0, each_caches = 0;
        double work =
            fit_bytes(data, with_copies(context, chd_search_footprint(plan, data->count)), &caches);
        int workers = (int)fmin(plan->threads, replicates);
        if (workers > 0) {
            plan->threads /= workers;
            plan->steps =
                plan->steps || plan->seconds > 0 ? plan->steps : chd_short_steps(data->count);
            double each = fit_bytes(data, chd_search_footprint(plan, data->count), &each_caches);
            work += workers * (each + 8 * (double)data->rows) + 48.0 * replicates * data->count;
        }
        status = check_fits(context, data, work, fmax(caches, workers * each_caches),
                            "use fewer --columns, --chains or --threads");
    }
    chd_chosen_plan_clear(&chosen);
    return status;
}

chd_status chd_check_sampling_fits(chd_context *context, const chd_data *data,
                                   const chd_sampling_plan *plan) {
    chd_footprint run =
        plan ? with_copies(context, chd_sampling_footprint(plan, data->count)) : (chd_footprint){0};
    double caches = 0, work = fit_bytes(data, run, &caches);
    return check_fits(context, data, work, caches,
                      plan ? "use fewer --columns, --chains or --threads" : "use fewer --columns");
}

double chd_cache_allowance(const chd_context *context) {
    return chd_memory_limit(context) * cache_share / cache_growth;
}

chd_status chd_check_work_fits(chd_context *context, const chd_data *data, double bytes,
                               const char *cure) {
    return check_fits(context, data, bytes, 0, cure);
}
