/* Choosing each family's prior, and fitting the families of all the graphs once each. */
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/dictionary.h"
#include "base/linalg/blas.h"
#include "model/family.h"
#include "model/ordering.h"

static const struct {
    const char *name;
    bool suits[3]; /* by chd_kind */
} rules[] = {
    [CHD_HALF] = {"half", {true, true, true}},  [CHD_MAP] = {"map", {true, true, true}},
    [CHD_EVU] = {"evu", {false, true, true}},   [CHD_EVJ] = {"evj", {false, true, false}},
    [CHD_BDEU] = {"bdeu", {false, true, true}}, [CHD_EVIDENCE] = {"evidence", {true, false, false}},
};

typedef struct building {
    chd_reporter *reporter;
    chd_limits *limits;
    chd_predictive *predictive;
    chd_dictionary known; /* numbered as the families are, which general graphs' follow */
    size_t room;
    uint16_t *set;
    char *word;
    double *jeffreys; /* of each variable, in the graph in hand */
} building;

static chd_status choose_rule(chd_reporter *reporter, const chd_model *model, const char *name,
                              chd_rule *rule) {
    static const char *const kinds[] = {"Gaussian", "discrete", "mixed"};
    chd_text *suitable = CHD_SHORT_TEXT;
    for (*rule = 0; *rule < sizeof rules / sizeof *rules; ++*rule) {
        if (rules[*rule].suits[model->kind]) {
            if (strcmp(rules[*rule].name, name) == 0) {
                return CHD_OK;
            }
            chd_text_add_quoted_item(suitable, rules[*rule].name);
        }
    }
    return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                    "--predictive %s does not apply to a %s model, which has %s", name,
                    kinds[model->kind], chd_text_end_items(suitable));
}

/* Jeffreys' prior has a factor P(pa(v) = q)^((r_v − 1)/2) for each v and q. If the parents of v
 * hold their own ancestors, that is a product of their conditional probabilities, and each cell of
 * a parent's family appears in it once for every cell of the later parents. */
static chd_status find_jeffreys(building *work, const chd_model_graph *graph) {
    const chd_model *model = work->predictive->model;
    const int *levels = work->predictive->levels;
    for (int i = 0; i < model->count; i++) {
        int v = graph->order[i], count = chd_list_parents(model, graph, v, work->set);
        double added = (levels[v] - 1) / 2.0;
        work->jeffreys[v] = 0.5;
        for (int u = chd_latest_of(graph, work->set, count); u >= 0;
             u = chd_latest_of(graph, work->set, count)) {
            if (chd_list_parents(model, graph, u, work->set) != --count) {
                return CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                                "--predictive evj has no closed form on this graph, where the "
                                "parents of %s do not include all those of its parent %s, as on "
                                "any path of four variables; use --predictive half",
                                CHD_QUOTE(model->columns[v].name),
                                CHD_QUOTE(model->columns[u].name));
            }
            work->jeffreys[u] += added;
            added *= levels[u];
        }
    }
    return CHD_OK;
}

static double prior_count(const building *work, int size) {
    const chd_predictive *predictive = work->predictive;
    double per_cell = predictive->ess;
    switch (predictive->rule) {
    case CHD_MAP:
        return 0;
    case CHD_EVU:
        return 1;
    case CHD_EVJ:
        return fmin(work->jeffreys[work->set[size - 1]], 1e300);
    case CHD_BDEU:
        for (int j = 0; j < size; j++) {
            per_cell /= fmax(1, predictive->levels[work->set[j]]);
        }
        return per_cell;
    default:
        return 0.5;
    }
}

/* The first of so many new families, which are all zeros; NULL if memory ran out. */
static chd_family *more_families(building *work, int count) {
    chd_predictive *predictive = work->predictive;
    chd_family *more = chd_grow(predictive->families, sizeof *more,
                                (size_t)predictive->family_count + count, &work->room);
    if (!more) {
        return NULL;
    }
    predictive->families = more;
    chd_family *first = predictive->families + predictive->family_count;
    predictive->family_count += count;
    return memset(first, 0, count * sizeof *first);
}

/* Adds the family in the set, whose variable is last. */
static chd_status add_family(building *work, const chd_margin *clique, int size, double prior) {
    chd_predictive *predictive = work->predictive;
    chd_family *family = more_families(work, 1);
    if (!family) {
        return CHD_ERROR_MEMORY;
    }
    *family = (chd_family){.variable = work->set[size - 1],
                           .members = malloc((size_t)size * sizeof *family->members),
                           .parents = size - 1};
    if (!family->members) {
        return CHD_ERROR_MEMORY;
    }
    for (int j = 0; j < size; j++) {
        family->members[j] = work->set[j];
        family->discrete_parents += j < size - 1 && predictive->levels[work->set[j]] > 0;
    }
    size_t k = (size_t)(size - family->discrete_parents);
    chd_status status = chd_count_work(work->limits, clique->cells * size + k * k * k);
    if (!status) {
        status = predictive->levels[family->variable] > 0
                     ? chd_fit_table(predictive, clique, prior, family)
                     : chd_fit_regression(predictive, clique, family);
    }
    if (status != CHD_ERROR_DATA) {
        return status ? status
                      : chd_count_bytes(work->limits, chd_family_bytes(predictive, family));
    }
    return CHD_FAIL(work->reporter, status,
                    "in %s the covariance of %s and its parents is not positive definite; %s",
                    predictive->model->source,
                    CHD_QUOTE(predictive->model->columns[family->variable].name),
                    predictive->rule == CHD_MAP ? CHD_SPELL(work->reporter, "use --predictive half")
                                                : "fit the model again");
}

static chd_status add_graph(building *work, const chd_model_graph *graph, int *family_of) {
    const chd_model *model = work->predictive->model;
    chd_status status = work->predictive->rule == CHD_EVJ ? find_jeffreys(work, graph) : CHD_OK;
    for (int v = 0; !status && v < model->count; v++) {
        int size = chd_list_parents(model, graph, v, work->set) + 1;
        work->set[size - 1] = (uint16_t)v;
        double prior = prior_count(work, size);
        memcpy(work->set + size, &prior, sizeof prior);
        const char *word = chd_set_word(work->set, size + 4, work->word);
        if ((family_of[v] = chd_dictionary_index(&work->known, word)) < 0) {
            family_of[v] = work->known.count;
            status = chd_dictionary_add(&work->known, word);
            status =
                status ? status : add_family(work, &model->cliques[graph->homes[v]], size, prior);
        }
    }
    return status;
}

/* Each of its families depends on the whole graph, so no other graph shares them. */
static chd_status add_general_graph(building *work, const chd_model_graph *graph, int *family_of) {
    chd_predictive *predictive = work->predictive;
    const chd_model *model = predictive->model;
    for (int v = 0; v < model->count; v++) {
        family_of[v] = predictive->family_count + v;
    }
    chd_family *families = more_families(work, model->count);
    chd_status status = families
                            ? chd_fit_general_families(predictive, graph, work->limits, families)
                            : CHD_ERROR_MEMORY;
    return status == CHD_ERROR_DATA
               ? CHD_FAIL(work->reporter, status,
                          "in %s no positive definite covariance has the products of a graph's "
                          "edges; %s",
                          model->source,
                          predictive->rule == CHD_MAP
                              ? CHD_SPELL(work->reporter, "use --predictive half")
                              : "fit the model again")
               : status;
}

/* A chordal graph's family is known by its members and the four 16-bit parts of its prior count. */
static chd_status add_graphs(chd_reporter *reporter, chd_limits *limits,
                             chd_predictive *predictive) {
    const chd_model *model = predictive->model;
    size_t count = (size_t)model->count;
    building work = {.reporter = reporter,
                     .limits = limits,
                     .predictive = predictive,
                     .set = calloc(count + 4, sizeof *work.set),
                     .word = malloc(3 * (count + 4) + 1),
                     .jeffreys = calloc(count, sizeof *work.jeffreys)};
    chd_status status = work.set && work.word && work.jeffreys ? CHD_OK : CHD_ERROR_MEMORY;
    for (int g = 0; !status && g < model->graph_count; g++) {
        if (!chd_is_general(&model->graphs[g])) {
            status = add_graph(&work, &model->graphs[g], predictive->family_of + g * count);
        }
    }
    for (int g = 0; !status && g < model->graph_count; g++) {
        if (chd_is_general(&model->graphs[g])) {
            status = add_general_graph(&work, &model->graphs[g], predictive->family_of + g * count);
        }
    }
    chd_dictionary_clear(&work.known);
    free(work.set);
    free(work.word);
    free(work.jeffreys);
    return status;
}

static chd_status standardise(chd_reporter *reporter, chd_predictive *predictive) {
    const chd_model *model = predictive->model;
    size_t count = (size_t)model->count;
    predictive->levels = calloc(count, sizeof *predictive->levels);
    predictive->scales = calloc(count, sizeof *predictive->scales);
    predictive->log_scales = calloc(count, sizeof *predictive->log_scales);
    predictive->family_of = calloc(count * model->graph_count, sizeof *predictive->family_of);
    if (!predictive->levels || !predictive->scales || !predictive->log_scales ||
        !predictive->family_of) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t v = 0; v < count; v++) {
        predictive->levels[v] = model->columns[v].levels;
        predictive->scales[v] = predictive->levels[v] ? 1 : sqrt(model->squares[v] / model->n);
        predictive->log_scales[v] = log(predictive->scales[v]);
        if (!(predictive->scales[v] > 0)) {
            return CHD_FAIL(reporter, CHD_ERROR_DATA,
                            "%s does not vary in the rows that %s was fitted to; leave it out",
                            CHD_QUOTE(model->columns[v].name), model->source);
        }
    }
    return CHD_OK;
}

chd_status chd_predictive_new(chd_reporter *reporter, const chd_model *model,
                              chd_predictive_settings settings, chd_predictive **predictive) {
    chd_predictive *made = calloc(1, sizeof *made);
    chd_status status = CHD_ERROR_MEMORY;
    if (made) {
        *made = (chd_predictive){.model = model, .ess = settings.ess};
        status = choose_rule(reporter, model, settings.name, &made->rule);
    }
    if (!status && made->rule == CHD_EVIDENCE && model->adjustment.slopes) {
        status =
            CHD_FAIL(reporter, CHD_ERROR_OPTION,
                     "--predictive evidence does not apply to a model with covariates or lags, as "
                     "it would ignore the errors of their slopes; use --predictive half");
    }
    if (!status && made->rule == CHD_EVIDENCE &&
        (chd_has_general_graph(model) || model->factor_count > 0)) {
        status = CHD_FAIL(reporter, CHD_ERROR_OPTION,
                          "--predictive evidence has a closed form only on decomposable graphs "
                          "without factors; use --predictive half, or learn with --decomposable");
    }
    status = status || model->kind == CHD_DISCRETE ? status : chd_reserve_blas();
    status = status ? status : standardise(reporter, made);
    status = status ? status : add_graphs(reporter, settings.limits, made);
    if (status) {
        chd_predictive_free(made);
    }
    *predictive = status ? NULL : made;
    return status;
}

void chd_predictive_free(chd_predictive *predictive) {
    if (!predictive) {
        return;
    }
    for (int f = 0; f < predictive->family_count; f++) {
        chd_family_clear(&predictive->families[f]);
    }
    free(predictive->families);
    free(predictive->family_of);
    free(predictive->levels);
    free(predictive->scales);
    free(predictive->log_scales);
    free(predictive);
}
