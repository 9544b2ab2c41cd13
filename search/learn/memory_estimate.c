#include "search/learn/memory_estimate.h"

#include "search/general/general.h"
#include "search/learn/accuracy.h"
#include "search/sample/footprint.h"

/* The program, its libraries and BLAS's buffers; and for each variable its name, its part of the
 * fit and of the result's JSON. Both are measured. */
static const double program_bytes = 30e6, result_bytes = 4000;

/* What is kept of each replicate: its records, and three edges a variable with their strengths. */
static const double replicate_bytes = 256, replicate_bytes_per_variable = 48;

/* Caches get this proportion of the limit. One that grows holds its old table beside the new. */
static const double cache_proportion = 0.125, cache_growth = 1.5;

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
        row_bytes += (column->levels ? 2 : 8) + (column->originals ? 32 : 0);
    }
    found.is_gaussian = found.continuous == found.p;
    found.is_wide = data->rows > 0 && chd_would_be_wide((int)found.p, data->rows);
    /* Columns grow as they are read, and leave holes that a quarter more covers. */
    found.table_bytes =
        1.25 * found.rows * row_bytes + (data->covariance ? 16 * found.p * found.p : 0);
    return found;
}

/* EM completes a Gaussian matrix, or else several copies of each row that has a missing value. */
static double completion_bytes(const chd_data *data, shape *table) {
    if (data->missing_cells && chd_imputes_moments(data)) {
        double size = table->p + data->regressor_count;
        table->is_wide = false;
        return 88 * size * size + 12 * size * fmin(table->rows, (double)data->missing_cells);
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

static chd_status check_fits(chd_reporter *reporter, chd_memory_budget budget, const chd_data *data,
                             double work, double caches, const char *cure) {
    double bytes = program_bytes + result_bytes * data->count + shape_of(data).table_bytes + work;
    bytes += fmin(cache_growth * caches, bytes * cache_proportion / (1 - cache_proportion));
    return chd_require_memory(reporter, budget, bytes, "this job needs about", cure);
}

/* A replicate also keeps its centralities, and the weights of the edges that are compared. */
static double kept_bytes(double variables) {
    double figures = CHD_CENTRALITY_COUNT * variables + fmin(3 * variables, CHD_MAX_COMPARED);
    return replicate_bytes + replicate_bytes_per_variable * variables + 8 * figures;
}

static double search_bytes(const chd_data *data, const chd_learn_settings *settings, int copies,
                           double *caches) {
    chd_plan plan = settings->plan;
    int stated = settings->setup.max_clique;
    plan.problem.max_clique = stated && stated < data->count ? stated : data->count;
    chd_footprint run = chd_search_footprint(&plan, data->count);
    run.bytes *= copies;
    if (chd_searches_all_graphs(settings)) {
        run.bytes =
            fmax(run.bytes,
                 chd_general_search_bytes(data->count, shape_of(data).is_gaussian, plan.threads));
    }
    return fit_bytes(data, run, caches);
}

chd_status chd_check_learning_fits(chd_reporter *reporter, chd_memory_budget budget,
                                   const chd_data *data, const chd_learn_settings *settings,
                                   int replicates, int copies) {
    double caches = 0, each_caches = 0, work = search_bytes(data, settings, copies, &caches);
    double searches = fmax(replicates, 1) * fmax(settings->resamples, 1);
    int workers = searches > 1 ? (int)fmin(settings->plan.threads, searches) : 0;
    if (workers > 0) {
        chd_learn_settings each = chd_replicate_settings(settings, data->count, workers);
        double kept = replicates + (double)settings->resamples *
                                       (replicates ? fmin(workers, replicates) : copies);
        work += workers * (search_bytes(data, &each, 1, &each_caches) + 8 * (double)data->rows);
        work += kept * kept_bytes(data->count);
    }
    const char *cure = settings->resamples
                           ? "use a smaller --bootstrap or fewer --columns, --chains or --threads"
                           : "use fewer --columns, --chains or --threads";
    return check_fits(reporter, budget, data, work, fmax(caches, workers * each_caches), cure);
}

chd_status chd_check_sampling_fits(chd_reporter *reporter, chd_memory_budget budget,
                                   const chd_data *data, const chd_sampling_plan *plan,
                                   int copies) {
    chd_footprint run = plan ? chd_sampling_footprint(plan, data->count) : (chd_footprint){0};
    run.bytes *= copies;
    double caches = 0, work = fit_bytes(data, run, &caches);
    return check_fits(reporter, budget, data, work, caches,
                      plan ? "use fewer --columns, --chains or --threads" : "use fewer --columns");
}

chd_status chd_check_work_fits(chd_reporter *reporter, chd_memory_budget budget,
                               const chd_data *data, double bytes, const char *cure) {
    return check_fits(reporter, budget, data, bytes, 0, cure);
}

double chd_cache_allowance(chd_memory_budget budget) {
    return budget.limit * cache_proportion / cache_growth;
}
