/* The result of cross-validation: each score and predictive, ranked by held-out log-likelihood. */
#include <stdlib.h>

#include "engine/options.h"
#include "engine/resample/validation.h"
#include "report/json.h"
#include "report/page.h"

typedef struct entry {
    int score, predictive;
    double mean, edges;
} entry;

static const chd_fold *fold_of(const chd_validation *all, int fold, const entry *which) {
    return &all->folds[fold * all->scores.count + which->score];
}

static double total_of(const chd_validation *all, int fold, const entry *which) {
    return fold_of(all, fold, which)->log_likelihoods[which->predictive];
}

static entry average(const chd_validation *all, int score, int predictive) {
    entry made = {.score = score, .predictive = predictive};
    double n = 0;
    for (int k = 0; k < all->finished; k++) {
        made.mean += total_of(all, k, &made);
        made.edges += fold_of(all, k, &made)->edges;
        n += fold_of(all, k, &made)->n;
    }
    made.mean /= n;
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

static json_t *entry_json(const chd_validation *all, const entry *one, const entry *best) {
    return json_pack("{ss ss so so so so}",                                             //
                     "score_name", all->scores.words[one->score],                       //
                     "predictive", all->predictives.words[one->predictive],             //
                     "mean_log_likelihood", chd_json_number(one->mean),                 //
                     "difference", chd_json_number(one->mean - best->mean),             //
                     "standard_error", chd_json_number(standard_error(all, one, best)), //
                     "mean_edges", chd_json_number(one->edges));
}

static json_t *validation_json(const chd_validation *all) {
    entry entries[CHD_MAX_CHOICES * CHD_MAX_CHOICES] = {0};
    size_t count = 0;
    for (int s = 0; s < all->scores.count; s++) {
        for (int p = 0; p < all->predictives.count; p++) {
            entries[count] = average(all, s, p);
            count += !isnan(entries[count].mean);
        }
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        list = chd_json_append(list, entry_json(all, &entries[i], entries));
    }
    return json_pack("{ss so si ss ss so so}", "data", all->data->source,       //
                     "n", chd_json_number(all->data->n),                        //
                     "folds", all->finished,                                    //
                     "score_name", all->scores.words[entries->score],           //
                     "predictive", all->predictives.words[entries->predictive], //
                     "mean_log_likelihood", chd_json_number(entries->mean),     //
                     "comparison", list);
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void list_entry(chd_page *page, const json_t *one) {
    chd_page_break(page);
    page->column = fprintf(page->stream, "%-9s %-10s %8.1f ", text_at(one, "score_name"),
                           text_at(one, "predictive"), number_at(one, "mean_edges"));
    if (json_is_null(json_object_get(one, "mean_log_likelihood"))) {
        fputs("  gave a held-out row probability 0", page->stream);
    } else {
        fprintf(page->stream, "%16.4f %11.4f %10.4f", number_at(one, "mean_log_likelihood"),
                number_at(one, "difference"), number_at(one, "standard_error"));
    }
}

static chd_status write_summary(chd_context *context, const void *body, const char *path,
                                FILE *stream) {
    (void)context, (void)path;
    const json_t *json = body, *comparison = json_object_get(json, "comparison");
    chd_page page = {.stream = stream};
    chd_page_heading(&page, "Data");
    chd_page_text(&page, text_at(json, "data"), CHD_PAGE_WIDTH / 2);
    chd_page_text(&page, ":", 1);
    chd_page_words(&page, "n~=~%s, in %.0f folds", CHD_FIGURE(number_at(json, "n"), 0),
                   number_at(json, "folds"));
    chd_page_heading(&page, "Best");
    chd_page_words(&page, "--score~%s, and then --predictive~%s", text_at(json, "score_name"),
                   text_at(json, "predictive"));
    chd_page_break(&page);
    chd_page_break(&page);
    page.column = fprintf(stream, "%-9s %-10s %8s %16s %11s %10s", "score", "predictive", "edges",
                          "held out", "difference", "its error");
    for (size_t i = 0; i < json_array_size(comparison); i++) {
        list_entry(&page, json_array_get(comparison, i));
    }
    chd_page_heading(&page, "Held out");
    chd_page_words(&page, "mean log-likelihood of an observation, in nats; higher is better. A "
                          "difference of less than twice its standard error means little.");
    chd_page_break(&page);
    return CHD_OK;
}

static void free_json(void *body) {
    json_decref(body);
}

chd_status chd_validation_result(chd_context *context, const chd_validation *validation,
                                 chd_result **result) {
    static const chd_output outputs[] = {{"summary", write_summary}};
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_json};
    json_t *json = validation_json(validation);
    return chd_result_new(context, &kind, json_incref(json), json, result);
}
