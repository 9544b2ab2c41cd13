/* The result of cross-validation: each score and predictive, ranked by held-out log-likelihood. */
#include <stdlib.h>

#include "engine/resample/validation.h"
#include "engine/result.h"

typedef struct entry {
    int score, predictive;
    double mean, edges;
    double error; /* in the target: the proportion of misses, or the mean square */
} entry;

static const chd_fold *fold_of(const chd_validation *all, int fold, const entry *which) {
    return &all->folds[fold * all->scores.count + which->score];
}

static double total_of(const chd_validation *all, int fold, const entry *which) {
    return fold_of(all, fold, which)->log_likelihoods[which->predictive];
}

static entry average(const chd_validation *all, int score, int predictive) {
    entry made = {.score = score, .predictive = predictive};
    double n = 0, compared = 0;
    for (int k = 0; k < all->finished; k++) {
        made.error += fold_of(all, k, &made)->errors[predictive];
        compared += fold_of(all, k, &made)->compared;
        made.mean += total_of(all, k, &made);
        made.edges += fold_of(all, k, &made)->edges;
        n += fold_of(all, k, &made)->n;
    }
    made.mean /= n;
    made.error /= compared;
    made.edges /= all->finished;
    return made;
}

/* Of the difference between two means, paired by fold; the folds may differ in size. */
static double standard_error(const chd_validation *all, const entry *a, const entry *b) {
    double squares = 0, n = 0;
    for (int k = 0; k < all->finished; k++) {
        double size = fold_of(all, k, a)->n;
        double residual = total_of(all, k, a) - total_of(all, k, b) - (a->mean - b->mean) * size;
        squares += residual * residual;
        n += size;
    }
    return sqrt(squares * all->finished / (all->finished - 1)) / n;
}

/* Best first, and then in the order given. */
static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->mean != b->mean) {
        return a->mean < b->mean ? 1 : -1;
    }
    return a->score != b->score ? a->score - b->score : a->predictive - b->predictive;
}

static size_t rank_entries(const chd_validation *all, entry *entries) {
    size_t count = 0;
    for (int s = 0; s < all->scores.count; s++) {
        for (int p = 0; p < all->predictives.count; p++) {
            entries[count] = average(all, s, p);
            count += !isnan(entries[count].mean);
        }
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    return count;
}

static bool has_classes(const chd_validation *all) {
    return chd_level_count(&all->data->columns[all->target]) > 0;
}

static const char *measure_of(const chd_validation *all) {
    return has_classes(all) ? "accuracy" : "rmse";
}

static double figure_of(const chd_validation *all, const entry *one) {
    return has_classes(all) ? 1 - one->error : sqrt(one->error);
}

static void report_target(chd_report *report, const chd_validation *all, const entry *best) {
    const char *name = all->data->columns[all->target].name;
    chd_add_string(report, "target", name);
    chd_add_number(report, measure_of(all), figure_of(all, best));
    chd_remark_on(report, "Target", has_classes(all) ? "%s: accuracy %.4f" : "%s: RMSE %.6g",
                  CHD_NAME(name), figure_of(all, best));
    chd_remark_more(report, "under that pair, in the rows held out");
}

static const chd_member *add_comparison(chd_report *report, const chd_validation *all,
                                        const entry *entries, size_t count) {
    chd_member *table = CHD_TABLE(report, "comparison");
    CHD_COLUMN(table, "score_name", .type = CHD_ARRAY_STRING, .heading = "score");
    CHD_COLUMN(table, "predictive", .type = CHD_ARRAY_STRING, .heading = "predictive");
    CHD_COLUMN(table, "mean_log_likelihood", .heading = "held out", .decimals = 4);
    CHD_COLUMN(table, "difference", .heading = "difference", .decimals = 4);
    CHD_COLUMN(table, "standard_error", .heading = "std. error", .decimals = 4);
    CHD_COLUMN(table, "mean_edges", .heading = "edges", .decimals = 1);
    if (all->target >= 0) {
        CHD_COLUMN(table, measure_of(all), .heading = has_classes(all) ? "accuracy" : "RMSE",
                   .decimals = 4);
    }
    for (const entry *one = entries; one < entries + count; one++) {
        chd_put_string(table, all->scores.words[one->score]);
        chd_put_string(table, all->predictives.words[one->predictive]);
        chd_put(table, one->mean);
        chd_put(table, one->mean - entries->mean);
        chd_put(table, standard_error(all, one, entries));
        chd_put(table, one->edges);
        if (all->target >= 0) {
            chd_put(table, figure_of(all, one));
        }
    }
    return table;
}

static bool has_stand_in(const chd_validation *all) {
    for (int i = 0; i < all->finished * all->scores.count; i++) {
        if (all->folds[i].is_stand_in) {
            return true;
        }
    }
    return false;
}

chd_status chd_validation_result(chd_context *context, const chd_validation *validation,
                                 chd_result **result) {
    entry entries[CHD_MAX_CHOICES * CHD_MAX_CHOICES] = {0};
    size_t count = rank_entries(validation, entries);
    const chd_data *data = validation->data;
    const char *score = validation->scores.words[entries->score];
    const char *predictive = validation->predictives.words[entries->predictive];
    chd_report *report = chd_begin_report(context);
    if (report) {
        report->data = data;
    }
    chd_add_string(report, "data", data->source);
    chd_add_number(report, "n", data->n);
    chd_add_integer(report, "folds", validation->finished);
    chd_add_string(report, "score_name", score);
    chd_add_string(report, "predictive", predictive);
    chd_add_number(report, "mean_log_likelihood", entries->mean);
    chd_remark_on(report, "Data", "%s: n~=~%s, in %d folds", CHD_NAME(data->source),
                  CHD_FIGURE(data->n, 0), validation->finished);
    chd_remark_on(report, "Best", "--score~%s to learn, and --predictive~%s to predict", score,
                  predictive);
    if (validation->target >= 0) {
        report_target(report, validation, entries);
    }
    CHD_SHOW(report, add_comparison(report, validation, entries, count), .max_rows = count);
    chd_remark_on(report, "Held out",
                  "mean log-likelihood of an observation, in nats; higher is better. A difference "
                  "of less than twice its standard error means little.");
    if (count && isinf(entries[count - 1].mean)) {
        chd_remark_more(report, "Those at -inf gave a held-out row probability~0.");
    }
    if (has_stand_in(validation)) {
        chd_remark_more(report, "As in a saved model with discrete variables, the best "
                                "decomposable graph of each fold predicts it.");
    }
    return chd_make_result(context, report, NULL, NULL, result);
}
