/* Under a metric W the squared distance from x to a centre c is xᵀWx − 2 xᵀWc + cᵀWc, so with Wc
 * at hand a comparison costs O(k), whatever W is. */
#include "search/groups/scatter.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SAMPLED = 2000, /* points that place the centres; the rest only choose among them */
    MAX_ROUNDS = 10,
    SEED_CANDIDATES = 3
};

struct chd_scatterer {
    const chd_cloud *cloud;
    int *members, sampled; /* the sample comes first */
    int parts;
    bool is_diagonal;
    double *metric;                /* k × k */
    double *pulls, *offsets;       /* Wc and cᵀWc of each centre */
    double *sums, *weights;        /* of each centre's points */
    int *seeds;                    /* the point that each centre began at */
    double norms[MAX_SAMPLED];     /* xᵀWx */
    double distances[MAX_SAMPLED]; /* to the nearest seed; 0 only for a seed itself */
};

chd_scatterer *chd_scatterer_new(const chd_cloud *cloud, int capacity) {
    chd_scatterer *work = calloc(1, sizeof *work);
    if (!work) {
        return NULL;
    }
    size_t k = cloud->k;
    work->cloud = cloud;
    work->members = calloc(cloud->count, sizeof(int));
    work->seeds = calloc(capacity, sizeof(int));
    work->metric = calloc(k * k + 2 * (k + 1) * capacity, sizeof(double));
    if (!work->members || !work->seeds || !work->metric) {
        chd_scatterer_free(work);
        return NULL;
    }
    work->pulls = work->metric + k * k;
    work->sums = work->pulls + k * capacity;
    work->offsets = work->sums + k * capacity;
    work->weights = work->offsets + capacity;
    return work;
}

void chd_scatterer_free(chd_scatterer *scatterer) {
    if (scatterer) {
        free(scatterer->members);
        free(scatterer->seeds);
        free(scatterer->metric);
        free(scatterer);
    }
}

static const double *member_at(const chd_scatterer *work, int i) {
    return work->cloud->points + (size_t)work->members[i] * work->cloud->k;
}

static double dot(const double *a, const double *b, int k) {
    if (k >= CHD_MANY_VARIABLES) {
        return chd_long_dot(k, a, b);
    }
    double sum = 0;
    for (int j = 0; j < k; j++) {
        sum += a[j] * b[j];
    }
    return sum;
}

static int draw_members(chd_scatterer *work, const chd_grouping *grouping, chd_random *random) {
    int count = 0, *members = work->members;
    for (int i = 0; i < work->cloud->count; i++) {
        if (grouping->labels[i] == grouping->count - 1) {
            members[count++] = i;
        }
    }
    work->sampled = count < MAX_SAMPLED ? count : MAX_SAMPLED;
    for (int i = 0; i < work->sampled && count > MAX_SAMPLED; i++) {
        int other = i + chd_random_below(random, count - i), member = members[other];
        members[other] = members[i];
        members[i] = member;
    }
    return count;
}

/* Round groups part best under the plain metric, long parallel ones under the pool's own, and those
 * that differ in one variable among many under that variable's. */
static void draw_metric(chd_scatterer *work, const chd_group *pool, chd_random *random) {
    int k = work->cloud->k, kind = chd_random_below(random, 4), alone = chd_random_below(random, k);
    work->is_diagonal = kind != 0;
    for (int i = 0; i < k; i++) {
        for (int j = 0; j <= i; j++) {
            work->metric[i * k + j] = work->metric[j * k + i] =
                kind == 0   ? chd_group_precision(k, pool, i, j)
                : kind == 1 ? i == alone && j == alone
                            : i == j;
        }
    }
}

static void place_centre(chd_scatterer *work, int part, const double *centre) {
    int k = work->cloud->k;
    double *pull = work->pulls + (size_t)part * k;
    for (int j = 0; j < k; j++) {
        const double *row = work->metric + (size_t)j * k;
        pull[j] = work->is_diagonal ? row[j] * centre[j] : dot(row, centre, k);
    }
    work->offsets[part] = dot(pull, centre, k);
}

/* The squared distance, less xᵀWx. */
static double remoteness(const chd_scatterer *work, int part, const double *x) {
    int k = work->cloud->k;
    return work->offsets[part] - 2 * dot(work->pulls + (size_t)part * k, x, k);
}

static int draw_by_distance(const chd_scatterer *work, double total, chd_random *random) {
    int drawn = 0;
    double left = total * chd_random_unit(random);
    for (int i = 0; i < work->sampled && left >= 0; i++) {
        drawn = work->distances[i] > 0 ? i : drawn;
        left -= work->distances[i];
    }
    return drawn;
}

/* The sum of the distances with a seed at `candidate`, which are stored if it is `chosen`. */
static double try_seed(chd_scatterer *work, int part, int candidate, bool chosen) {
    place_centre(work, part, member_at(work, candidate));
    double total = 0;
    for (int i = 0; i < work->sampled; i++) {
        double distance = work->norms[i] + remoteness(work, part, member_at(work, i));
        distance = i == candidate ? 0 : fmin(fmax(distance, DBL_MIN), work->distances[i]);
        work->distances[i] = chosen ? distance : work->distances[i];
        total += distance;
    }
    return total;
}

/* Greedy k-means++ (Arthur and Vassilvitskii 2007). */
static void sow(chd_scatterer *work, chd_random *random) {
    for (int i = 0; i < work->sampled; i++) {
        place_centre(work, 0, member_at(work, i));
        work->norms[i] = work->offsets[0];
        work->distances[i] = INFINITY;
    }
    int seed = chd_random_below(random, work->sampled);
    for (int part = 0; part < work->parts; part++) {
        double total = try_seed(work, part, seed, true), min = INFINITY;
        work->seeds[part] = work->members[seed];
        for (int i = 0; i < SEED_CANDIDATES && part + 1 < work->parts; i++) {
            int candidate = draw_by_distance(work, total, random);
            double left = try_seed(work, part + 1, candidate, false);
            seed = left < min ? candidate : seed;
            min = fmin(left, min);
        }
    }
}

/* Labels the first `count` members from `first` on, and says whether any label changed. */
static bool assign(const chd_scatterer *work, int count, int first, int *labels) {
    bool changed = false;
    for (int i = 0; i < count; i++) {
        int nearest = 0;
        double min = INFINITY;
        for (int part = 0; part < work->parts; part++) {
            double distance = remoteness(work, part, member_at(work, i));
            nearest = distance < min ? part : nearest;
            min = distance < min ? distance : min;
        }
        changed |= labels[work->members[i]] != first + nearest;
        labels[work->members[i]] = first + nearest;
    }
    return changed;
}

static void recentre(chd_scatterer *work, int first, const int *labels) {
    size_t k = work->cloud->k;
    memset(work->sums, 0, work->parts * k * sizeof *work->sums);
    memset(work->weights, 0, work->parts * sizeof *work->weights);
    for (int i = 0; i < work->sampled; i++) {
        int part = labels[work->members[i]] - first;
        double weight = work->cloud->weights[work->members[i]];
        work->weights[part] += weight;
        for (size_t j = 0; j < k; j++) {
            work->sums[part * k + j] += weight * member_at(work, i)[j];
        }
    }
    for (int part = 0; part < work->parts; part++) {
        if (work->weights[part] > 0) {
            for (size_t j = 0; j < k; j++) {
                work->sums[part * k + j] /= work->weights[part];
            }
            place_centre(work, part, work->sums + part * k);
        }
    }
}

uint64_t chd_scatter(chd_scatterer *scatterer, chd_grouping *grouping, int parts,
                     chd_random *random) {
    int first = grouping->count - 1, count = draw_members(scatterer, grouping, random), rounds = 0;
    scatterer->parts = parts;
    draw_metric(scatterer, chd_grouping_at(grouping, first), random);
    sow(scatterer, random);
    while (rounds++ < MAX_ROUNDS &&
           assign(scatterer, scatterer->sampled, first, grouping->labels)) {
        recentre(scatterer, first, grouping->labels);
    }
    assign(scatterer, count, first, grouping->labels);
    for (int part = 0; part < parts; part++) {
        grouping->labels[scatterer->seeds[part]] = first + part; /* so that no part is empty */
    }
    grouping->count = first + parts;
    chd_grouping_tally(grouping, first);
    return (uint64_t)parts * (count + (uint64_t)scatterer->sampled * (rounds + SEED_CANDIDATES));
}
