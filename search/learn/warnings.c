#include "search/learn/warnings.h"

#include <float.h>
#include <math.h>
#include <string.h>

void chd_warn_score(const chd_reporter *reporter, const chd_setup *setup) {
    const chd_data *data = setup->data;
    if (setup->traits->overfits_wide_data && data->count >= data->n &&
        isnan(setup->settings.edge_probability)) {
        chd_warn(
            reporter,
            "--score %s overfits with as many variables as observations (%d against %.10g), so "
            "expect false edges; ebec and ebic allow for the number of pairs tried",
            setup->traits->name, data->count, data->n);
    }
    if (setup->settings.cost <= 0.5 && chd_statistics_kind(setup->statistics) != CHD_GAUSSIAN) {
        chd_warn(
            reporter,
            "--cost %s leaves tables with next to no penalty, since their entropy fit rises by "
            "about 1/2 per parameter; expect far too many edges, or use --cost hq",
            setup->given->cost ? setup->given->cost : "hq");
    }
}

void chd_warn_rounding(const chd_reporter *reporter, const chd_fit *fit) {
    double rounding = fabs(fit->score) * DBL_EPSILON;
    if (rounding > 0.1) {
        chd_warn(reporter,
                 "with %.3g parameters the score is so large that differences below %.2g nats are "
                 "lost to rounding, so graphs that close cannot be ranked",
                 fit->parameters, rounding);
    }
}

/* For Gaussian data the limit on sets depends on their size alone. */
static int largest_admitted(const chd_setup *setup, const chd_fit *fit) {
    int size = setup->max_clique;
    if (setup->settings.limit_sets && chd_statistics_kind(fit->statistics) == CHD_GAUSSIAN) {
        uint16_t set[CHD_SEARCH_MAX_CLIQUE];
        for (int v = 0; v < size; v++) {
            set[v] = (uint16_t)v;
        }
        while (size > 1 && !chd_set_within_limits(setup->evaluator, set, size)) {
            size--;
        }
    }
    return size;
}

/* A search for an edge that would raise the score, but makes a set with too many cells. */
typedef struct probe {
    const chd_setup *setup;
    chd_evaluator *unlimited;
    int u, v; /* the edge, or -1 */
} probe;

static void try_edge(probe *p, int u, int v, const uint16_t *given, int size) {
    if (p->u >= 0 || chd_edges_find(&p->setup->given->forbidden, u, v) >= 0) {
        return;
    }
    uint16_t set[CHD_SEARCH_MAX_CLIQUE + 1];
    memcpy(set, given, size * sizeof *set);
    chd_insert_vertex(set, chd_insert_vertex(set, size, u), v);
    if (!chd_set_within_limits(p->unlimited, set, size + 2) &&
        chd_gain(p->unlimited, u, v, given, size) > 0) {
        p->u = u;
        p->v = v;
    }
}

/* Tries the edges between a clique and its parent or, for the first of a component, those to every
 * earlier variable. They are most of the edges that could be added. */
static void try_part(probe *p, const chd_decomposition *decomposition, const chd_part *part,
                     int earlier) {
    const chd_part *parent = part->parent < 0 ? NULL : &decomposition->parts[part->parent];
    const uint16_t *others = parent ? parent->clique : decomposition->order;
    for (int j = 0; j < (parent ? parent->clique_size : earlier); j++) {
        for (int i = 0; i < part->clique_size; i++) {
            if (!chd_set_holds(part->separator, part->separator_size, part->clique[i]) &&
                !chd_set_holds(part->separator, part->separator_size, others[j])) {
                try_edge(p, others[j], part->clique[i], part->separator, part->separator_size);
            }
        }
    }
}

static chd_status warn_cells(const chd_reporter *reporter, const chd_setup *setup, chd_fit *fit) {
    chd_score_settings settings = setup->settings;
    settings.limit_sets = false;
    chd_scorer *scorer = NULL;
    probe p = {.setup = setup, .u = -1};
    chd_status status = chd_scorer_new(fit->statistics, &settings, &scorer);
    if (!status) {
        status = chd_evaluator_new(scorer, CHD_SEARCH_MAX_CLIQUE + 1, &p.unlimited);
    }
    for (int i = 0, earlier = 0; i < fit->decomposition.count && !status && p.u < 0; i++) {
        const chd_part *part = &fit->decomposition.parts[i];
        try_part(&p, &fit->decomposition, part, earlier);
        earlier += part->clique_size - part->separator_size;
        if (i % 64 == 63 && !chd_progress(reporter, "checking limits",
                                          (double)earlier / fit->data->count, fit->score)) {
            break;
        }
    }
    if (p.u >= 0) {
        fit->limit_binds = true;
        fit->clique_limit = 0;
        chd_warn(
            reporter,
            "the limit on cliques binds: the edge %s -- %s would raise the score, but its clique "
            "has too many cells for %.10g observations and would overfit; merge rare "
            "levels, or set your own limit with --max-clique",
            fit->data->columns[p.u].name, fit->data->columns[p.v].name, fit->data->n);
    }
    chd_evaluator_free(p.unlimited);
    chd_scorer_free(scorer);
    return status;
}

chd_status chd_warn_limits(const chd_reporter *reporter, const chd_setup *setup, chd_fit *fit) {
    int limit = largest_admitted(setup, fit), count = fit->data->count;
    bool is_search_limit = limit == CHD_SEARCH_MAX_CLIQUE && limit < setup->stated_max_clique;
    fit->limit_binds = limit < count && chd_largest_clique(&fit->decomposition) == limit;
    fit->clique_limit = limit < count && (fit->limit_binds || !is_search_limit) ? limit : 0;
    if (fit->limit_binds && is_search_limit) {
        chd_warn(reporter, "the limit on cliques binds: a search holds at most %d variables in one",
                 limit);
    } else if (fit->limit_binds && setup->settings.limit_sets) {
        chd_warn(
            reporter,
            "the limit on cliques binds: with %.10g observations%s, one of more than %d variables "
            "would overfit; --max-clique sets another limit",
            fit->data->n, fit->adjustment.rank ? " less those that the regression takes" : "",
            limit);
    }
    bool counts_cells =
        chd_statistics_kind(fit->statistics) == CHD_MIXED || setup->traits->discrete_only;
    bool ran_its_course =
        fit->outcome.ending == CHD_ENDED_FINISHED || fit->outcome.ending == CHD_ENDED_STEPS;
    return setup->settings.limit_sets && counts_cells && ran_its_course && !fit->limit_binds
               ? warn_cells(reporter, setup, fit)
               : CHD_OK;
}
