#include "search/subsets/predictors.h"

#include <stdlib.h>

enum {
    MIN_RANKED = 1000 /* by chains: the more, the tighter the bound on a subset's probability */
};

static const double tolerable_disagreement = 0.1;

typedef struct candidate {
    int width, variable, place; /* among the candidates, in the data */
} candidate;

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->width != b->width ? b->width - a->width : a->place - b->place;
}

/* Lists the covariates, the candidates and the responses, and returns the number of candidates. */
static int list_sources(const chd_data *data, const bool *is_response, candidate *candidates,
                        int *sources, int *file_order) {
    int count = 0;
    for (int v = 0; v < data->count; v++) {
        candidates[count] = (candidate){chd_term_width(&data->columns[v]), v, count};
        count += !is_response[v];
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (int r = 0; r < data->regressor_count; r++) {
        *sources++ = data->count + r;
    }
    for (int j = 0; j < count; j++) {
        *sources++ = candidates[j].variable;
        file_order[candidates[j].place] = j;
    }
    for (int v = 0; v < data->count; v++) {
        if (is_response[v]) {
            *sources++ = v;
        }
    }
    return count;
}

static chd_status make_design(chd_reporter *reporter, const chd_data *data, const bool *is_response,
                              chd_regression *regression) {
    size_t used = (size_t)data->count + data->regressor_count;
    int *sources = calloc(used, sizeof *sources);
    candidate *candidates = calloc(data->count, sizeof *candidates);
    regression->file_order = calloc(data->count, sizeof *regression->file_order);
    chd_status status = CHD_ERROR_MEMORY;
    if (sources && candidates && regression->file_order) {
        int count = list_sources(data, is_response, candidates, sources, regression->file_order);
        regression->choice = (chd_choice){
            .design = &regression->design, .fixed = data->regressor_count, .candidates = count};
        status = chd_design_init(reporter, data, sources, data->regressor_count + count,
                                 data->count - count, &regression->design);
    }
    free(sources);
    free(candidates);
    return status;
}

static chd_status tabulate_scores(const chd_regression_settings *settings,
                                  chd_regression *regression, int room) {
    const chd_design *design = &regression->design;
    chd_choice *choice = &regression->choice;
    chd_scorer *scorer = NULL;
    choice->terms = regression->terms = calloc((size_t)room + 1, sizeof *regression->terms);
    chd_status status = choice->terms
                            ? chd_scorer_new(design->statistics, &settings->score, &scorer)
                            : CHD_ERROR_MEMORY;
    for (int rank = 0; rank <= room && !status; rank++) {
        regression->terms[rank] = chd_regression_terms_of(scorer, design->responses, 1 + rank);
    }
    chd_scorer_free(scorer);
    choice->prior = chd_predictor_prior(settings->score.name, (int)fmax(1, choice->candidates));
    bool is_stated = settings->max_predictors > 0;
    choice->max_size = is_stated ? settings->max_predictors : INT32_MAX;
    choice->max_rank =
        is_stated
            ? room
            : (int)fmin(room, chd_max_regression_columns(design->data->n, design->responses) - 1);
    return status;
}

static chd_status score_empty_subset(chd_reporter *reporter, chd_regression *regression,
                                     chd_least_squares *fit) {
    const chd_design *design = &regression->design;
    chd_status status = chd_least_squares_fill(reporter, fit, regression->choice.fixed);
    if (status) {
        return status;
    }
    chd_warn_of_aliases(reporter, fit);
    regression->empty_score =
        chd_choice_score(&regression->choice, 0, fit->rank, chd_least_squares_log_determinant(fit));
    if (design->data->n - 1 - fit->rank < design->responses) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: %.10g observations are too few for %d response%s%s; name fewer",
                        design->data->source, design->data->n, design->responses,
                        chd_plural(design->responses), fit->rank ? " and the covariates" : "");
    }
    if (regression->empty_score == -INFINITY) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: a response is an exact linear function of the %s, so nothing of it is "
                        "left to explain; take it out of --response",
                        design->data->source,
                        !fit->rank              ? "other responses"
                        : design->responses > 1 ? "covariates and the other responses"
                                                : "covariates");
    }
    return CHD_OK;
}

static void total_up(chd_regression *regression, size_t wanted) {
    const chd_ranking *ranking = &regression->selection.ranking;
    regression->shown = wanted < ranking->count ? wanted : ranking->count;
    double sum = 0;
    for (size_t place = 0; place < ranking->count; place++) {
        sum += exp(ranking->scores[place] - ranking->scores[0]);
    }
    regression->log_total = fmax(regression->selection.log_total, ranking->scores[0] + log(sum));
}

static size_t count_ranked(const chd_regression_settings *settings, int candidates) {
    return candidates <= CHD_MAX_EXACT_CANDIDATES || settings->top > MIN_RANKED ? settings->top
                                                                                : MIN_RANKED;
}

static chd_status select_subsets(const chd_regression_settings *settings,
                                 chd_regression *regression) {
    const chd_choice *choice = &regression->choice;
    chd_subset_selection *selection = &regression->selection;
    selection->inclusion = calloc((size_t)choice->candidates + 1, sizeof *selection->inclusion);
    if (!selection->inclusion ||
        chd_ranking_init(&selection->ranking, count_ranked(settings, choice->candidates),
                         choice->candidates)) {
        return CHD_ERROR_MEMORY;
    }
    return choice->candidates <= CHD_MAX_EXACT_CANDIDATES
               ? chd_select_exactly(choice, &settings->run, selection)
               : chd_select_by_chains(choice, &settings->run, selection);
}

/* In the data's order, so that of columns which determine each other the last is the one aliased.
 */
static void push_best(const chd_regression *regression, chd_least_squares *fit) {
    const chd_choice *choice = &regression->choice;
    chd_least_squares_cut(fit, choice->fixed);
    for (int i = 0; i < choice->candidates; i++) {
        int j = regression->file_order[i];
        if (chd_subset_has(chd_ranked(&regression->selection.ranking, 0), j)) {
            chd_least_squares_push(fit, choice->fixed + j);
        }
    }
}

/* What becomes of the best subset with each other candidate, as no search may say. */
static void warn_additions(const chd_reporter *reporter, chd_regression *regression,
                           chd_least_squares *fit) {
    const chd_choice *choice = &regression->choice;
    const chd_ranking *ranking = &regression->selection.ranking;
    chd_text *barred = CHD_SHORT_TEXT, *exact = CHD_SHORT_TEXT;
    for (int i = 0, depth = fit->depth; i < choice->candidates; i++) {
        int j = regression->file_order[i], size = depth - choice->fixed + 1;
        if (!chd_subset_has(chd_ranked(ranking, 0), j) &&
            chd_least_squares_push(fit, choice->fixed + j) > 0 &&
            choice->terms[fit->rank].constant > -INFINITY) {
            double score =
                chd_choice_score(choice, size, fit->rank, chd_least_squares_log_determinant(fit));
            if (score == -INFINITY) {
                chd_text_add_quoted_item(exact, chd_candidate(regression, j)->name);
            } else if (score > ranking->scores[0] && !chd_choice_admits(choice, size, fit->rank)) {
                chd_text_add_quoted_item(barred, chd_candidate(regression, j)->name);
            }
        }
        chd_least_squares_cut(fit, depth);
    }
    regression->limit_binds = barred->items > 0;
    if (barred->items && choice->max_size == INT32_MAX) {
        chd_warn(reporter,
                 "The limit on subsets binds: %s%s would raise the score, but with %.10g "
                 "observations so many columns would overfit. --max-predictors sets another limit.",
                 barred->items > 1 ? "each of " : "", chd_text_end_items(barred),
                 regression->design.data->n);
    }
    regression->selection.met_exact_fit |= exact->items > 0;
    if (exact->items) {
        chd_warn(
            reporter,
            "With %s%s the best subset would fit a response exactly, and such a subset has no "
            "score. If a candidate was computed from the response, leave it out with --exclude.",
            exact->items > 1 ? "any of " : "", chd_text_end_items(exact));
    } else if (regression->selection.met_exact_fit) {
        chd_warn(reporter,
                 "Some subsets fit a response exactly, so they have no score. If a candidate was "
                 "computed from the response, leave it out with --exclude.");
    }
}

static void warn_search(const chd_reporter *reporter, const chd_regression *regression) {
    double n = regression->design.data->n, disagreement = regression->selection.disagreement;
    if (regression->score->overfits_wide_data && regression->choice.candidates >= n) {
        chd_warn(reporter,
                 "--score %s overfits with as many candidates as observations (%d against %.10g), "
                 "so expect false predictors; ebec and ebic allow for the number tried.",
                 regression->score->name, regression->choice.candidates, n);
    }
    if (disagreement > tolerable_disagreement) {
        chd_warn(
            reporter,
            "The chains disagree by %.2f on a candidate's probability, so those are unreliable "
            "and a better subset may exist. Give more --steps or --seconds.",
            disagreement);
    }
}

chd_status chd_select_predictors(chd_reporter *reporter, const chd_data *data,
                                 const chd_regression_settings *settings,
                                 chd_regression *regression) {
    *regression = (chd_regression){.score = chd_score_named(settings->score.name)};
    chd_least_squares fit = {0};
    chd_status status = make_design(reporter, data, settings->is_response, regression);
    status = status ? status : chd_least_squares_init(&fit, &regression->design);
    status = status ? status : tabulate_scores(settings, regression, fit.room);
    status = status ? status : score_empty_subset(reporter, regression, &fit);
    status = status ? status : select_subsets(settings, regression);
    if (!status) {
        total_up(regression, settings->top);
        push_best(regression, &fit);
        bool is_cancelled = regression->selection.ending == CHD_ENDED_CANCELLED;
        status =
            chd_estimate_equations(is_cancelled ? NULL : reporter, &fit, &regression->equations);
    }
    if (!status) {
        warn_additions(reporter, regression, &fit);
        warn_search(reporter, regression);
    }
    chd_least_squares_clear(&fit);
    return status;
}

void chd_regression_clear(chd_regression *regression) {
    chd_equations_clear(&regression->equations);
    chd_ranking_clear(&regression->selection.ranking);
    free(regression->selection.inclusion);
    free(regression->file_order);
    free(regression->terms);
    chd_design_clear(&regression->design);
}

/* A fit touches only the rows of its factor that a subset needs, which for a chain is seldom more
 * than a thousand past the covariates. */
double chd_regression_bytes(const chd_data *data, const chd_regression_settings *settings) {
    double columns = 0, fixed = 0, indicators = 0, k = 0, rows = (double)data->rows;
    for (int v = 0; v < data->count + data->regressor_count; v++) {
        int width = chd_term_width(chd_data_column(data, v));
        columns += width;
        fixed += v < data->count ? 0 : width;
        indicators += chd_data_column(data, v)->levels ? width : 0;
        k += v < data->count && settings->is_response[v];
    }
    int candidates = data->count - (int)k;
    bool is_wide = !data->covariance && chd_would_be_wide((int)columns, data->rows);
    double products = columns * (is_wide ? rows + 64 : columns * (data->covariance ? 2 : 1) + 256);
    double rank = fmin(fmin(columns, data->n), fixed + 1000),
           fit = rank * (rank / 2 + k) + 2 * k * k;
    double words = 2 + candidates / 64.0;
    double ranking = fmin((double)count_ranked(settings, candidates), ldexp(1, candidates)) * words;
    double chains = settings->run.chains ? settings->run.chains : CHD_DEFAULT_SUBSET_CHAINS;
    double search = candidates <= CHD_MAX_EXACT_CANDIDATES
                        ? (candidates + 1) * columns * columns
                        : chains * (2 * fit + ranking + 4 * columns);
    return 8 * (products + fit + ranking + fmax(indicators * rows, search) + 4 * k * rank);
}
