#include "bench/kit/recovery.h"

#include <math.h>
#include <stdlib.h>

#include "bench/kit/process.h"

typedef struct ranked_pair {
    double weight;
    bool is_true;
} ranked_pair;

void add_recovery(json_t *answer, edge_set *found, const edge_set *truth) {
    double hits = 0;
    const char *key = NULL;
    json_t *pair = NULL;
    json_object_foreach (found, key, pair) {
        hits += json_object_get(truth, key) != NULL;
    }
    double claimed = (double)json_object_size(found);
    double actual = (double)json_object_size(truth);
    json_object_set_new(answer, "precision", json_figure(hits / claimed));
    json_object_set_new(answer, "recall", json_figure(hits / actual));
    json_object_set_new(answer, "f1", json_figure(2 * hits / (claimed + actual)));
}

static int heaviest_first(const void *a, const void *b) {
    double x = ((const ranked_pair *)a)->weight, y = ((const ranked_pair *)b)->weight;
    return (x < y) - (x > y);
}

/* Σ precision × the gain in recall, over the distinct weights. The pairs that were not listed tie
 * for the last place, where the precision is the density of the truth. */
static double average_precision(ranked_pair *pairs, size_t count, double actual, double all_pairs) {
    qsort(pairs, count, sizeof *pairs, heaviest_first);
    double sum = 0, hits = 0, counted = 0;
    for (size_t i = 0; i < count; i++) {
        hits += pairs[i].is_true;
        if (i + 1 == count || pairs[i + 1].weight != pairs[i].weight) {
            sum += (hits - counted) * hits / (double)(i + 1);
            counted = hits;
        }
    }
    return (sum + (actual - hits) * actual / all_pairs) / actual;
}

static void add_calibration(json_t *answer, const ranked_pair *pairs, size_t count) {
    double bins[CALIBRATION_BINS][3] = {{0}}, sure = 0, sure_but_false = 0;
    for (size_t i = 0; i < count; i++) {
        double probability = fmax(0, fmin(1, pairs[i].weight));
        double *bin = bins[(int)fmin(CALIBRATION_BINS - 1, probability * CALIBRATION_BINS)];
        bin[0]++;
        bin[1] += probability;
        bin[2] += pairs[i].is_true;
        sure += probability > 0.99;
        sure_but_false += probability > 0.99 && !pairs[i].is_true;
    }
    json_t *list = needed(json_array());
    for (int b = 0; b < CALIBRATION_BINS; b++) {
        json_array_append_new(list, json_pack("[fff]", bins[b][0], bins[b][1], bins[b][2]));
    }
    json_object_set_new(answer, "calibration", list);
    json_object_set_new(answer, "false_above_99", json_figure(sure_but_false / sure));
}

void add_ranking(json_t *answer, const edge_file *found, const edge_set *truth, size_t variables) {
    ranked_pair *pairs = allocate(json_object_size(found->weights) + 1, sizeof *pairs);
    size_t count = 0;
    const char *key = NULL;
    json_t *weight = NULL;
    json_object_foreach (found->weights, key, weight) {
        pairs[count++] = (ranked_pair){json_number_value(weight), json_object_get(truth, key)};
    }
    double all_pairs = (double)variables * (double)(variables - 1) / 2;
    double precision = average_precision(pairs, count, (double)json_object_size(truth), all_pairs);
    json_object_set_new(answer, "average_precision", json_figure(precision));
    if (found->has_probabilities) {
        add_calibration(answer, pairs, count);
    }
}
