/* The job `regress`: pose the choice of predictors, search it, and fit the best subset. */
#include <stdlib.h>

#include "base/snippet.h"
#include "engine/learn/plan.h"
#include "engine/options.h"
#include "engine/regress/pose.h"

enum {
    MIN_RANKED = 1000 /* by chains: the more, the tighter the bound on a subset's share */
};

static const double tolerable_disagreement = 0.1;

static void free_regression(void *body) {
    chd_regression *regression = body;
    for (int y = 0; regression->equations && y < regression->design.responses; y++) {
        free(regression->equations[y].coefficients);
    }
    free(regression->equations);
    chd_ranking_clear(&regression->selection.ranking);
    free(regression->selection.shares);
    free(regression->file_order);
    free(regression->terms);
    chd_design_clear(&regression->design);
    free(regression);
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

static chd_status select_subsets(chd_context *context, chd_regression *regression) {
    const chd_choice *choice = &regression->choice;
    chd_selection *selection = &regression->selection;
    bool is_exact = choice->candidates <= CHD_MAX_EXACT_CANDIDATES;
    if (is_exact && (chd_option_given(context, "steps") || chd_option_given(context, "chains"))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s does not apply to %d or fewer candidates, of which every subset is "
                        "scored; leave it out",
                        chd_option_given(context, "steps") ? "steps" : "chains",
                        CHD_MAX_EXACT_CANDIDATES);
    }
    chd_chosen_plan chosen;
    chd_status status = chd_choose_plan(context, &chosen);
    size_t wanted = (size_t)chd_option_or(context, "top", CHD_DEFAULT_TOP);
    size_t ranked = is_exact || wanted > MIN_RANKED ? wanted : MIN_RANKED;
    status = status ? status : chd_ranking_init(&selection->ranking, ranked, choice->candidates);
    selection->shares = calloc((size_t)choice->candidates + 1, sizeof *selection->shares);
    if (!status) {
        status = !selection->shares ? CHD_ERROR_MEMORY
                 : is_exact         ? chd_select_exactly(choice, &chosen.plan, selection)
                                    : chd_select_by_chains(choice, &chosen.plan, selection);
    }
    if (!status) {
        total_up(regression, wanted);
    }
    chd_chosen_plan_clear(&chosen);
    return status;
}

/* What becomes of the best subset with each other candidate, as no search may say. */
static void warn_additions(const chd_context *context, chd_regression *regression,
                           chd_least_squares *fit) {
    const chd_choice *choice = &regression->choice;
    const chd_ranking *ranking = &regression->selection.ranking;
    chd_listing barred = {0}, exact = {0};
    for (int i = 0, depth = fit->depth; i < choice->candidates; i++) {
        int j = regression->file_order[i], size = depth - choice->fixed + 1;
        if (!chd_subset_has(chd_ranked(ranking, 0), j) &&
            chd_least_squares_push(fit, choice->fixed + j) > 0 &&
            choice->terms[fit->rank].constant > -INFINITY) {
            double score =
                chd_choice_score(choice, size, fit->rank, chd_least_squares_log_determinant(fit));
            if (score == -INFINITY) {
                chd_list_name(&exact, chd_candidate(regression, j)->name);
            } else if (score > ranking->scores[0] && !chd_choice_admits(choice, size, fit->rank)) {
                chd_list_name(&barred, chd_candidate(regression, j)->name);
            }
        }
        chd_least_squares_cut(fit, depth);
    }
    regression->limit_binds = barred.count > 0;
    if (barred.count && !chd_option_given(context, "max-predictors")) {
        chd_warn(&context->reporter,
                 "The limit on subsets binds: %s%s would raise the score, but with %.10g "
                 "observations so many columns would fit anything. --max-predictors sets another "
                 "limit.",
                 barred.count > 1 ? "each of " : "", chd_listed(&barred).text,
                 regression->design.data->n);
    }
    regression->selection.met_exact_fit |= exact.count > 0;
    if (exact.count) {
        chd_warn(&context->reporter,
                 "With %s%s the best subset would fit a response exactly, and such a subset has no "
                 "score. If a candidate was computed from the response, --exclude it.",
                 exact.count > 1 ? "any of " : "", chd_listed(&exact).text);
    } else if (regression->selection.met_exact_fit) {
        chd_warn(&context->reporter,
                 "Some subsets fit a response exactly, so they have no score. If a "
                 "candidate was computed from the response, --exclude it.");
    }
}

static void warn_search(const chd_context *context, const chd_regression *regression) {
    double n = regression->design.data->n, disagreement = regression->selection.disagreement;
    if (regression->score->overfits_wide_data && regression->choice.candidates >= n) {
        chd_warn(&context->reporter,
                 "--score %s overfits with as many candidates as observations (%d against %.10g), "
                 "so expect false predictors; ebec and ebic allow for the number tried.",
                 regression->score->name, regression->choice.candidates, n);
    }
    if (disagreement > tolerable_disagreement) {
        chd_warn(&context->reporter,
                 "The chains disagree by %.2f on a candidate's share, so the shares are unreliable "
                 "and a better subset may exist. Give more --steps or --seconds.",
                 disagreement);
    }
}

chd_status chd_regress(chd_context *context, const chd_data *data, chd_result **result) {
    static const chd_output outputs[] = {{"summary", chd_write_regression_summary},
                                         {"coefficients", chd_write_coefficients}};
    static const chd_result_kind kind = {outputs, CHD_COUNT_OF(outputs), free_regression};
    *result = NULL;
    chd_regression *regression = calloc(1, sizeof *regression);
    if (!regression) {
        return chd_finish(&context->reporter, CHD_ERROR_MEMORY);
    }
    chd_least_squares fit = {0};
    chd_status status = chd_pose_regression(context, data, regression, &fit);
    status = status ? status : select_subsets(context, regression);
    status = status ? status : chd_estimate_equations(regression, &fit);
    if (!status) {
        warn_additions(context, regression, &fit);
        warn_search(context, regression);
    }
    chd_least_squares_clear(&fit);
    if (status) {
        free_regression(regression);
        return chd_finish(&context->reporter, status);
    }
    return chd_result_new(context, &kind, regression, chd_regression_json(regression), result);
}
