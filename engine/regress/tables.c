#include "engine/regress/tables.h"

#include "report/describe_data.h"

enum {
    MAX_SUBSETS = 5, /* these are for the summary */
    SHORT_SUBSET = 4,
    MAX_EQUATIONS = 4,
    MAX_COEFFICIENTS = 20
};

static void put_predictors(chd_member *member, const chd_regression *regression, size_t place) {
    for (int i = 0; i < regression->choice.candidates; i++) {
        int j = regression->file_order[i];
        if (chd_subset_has(chd_ranked(&regression->selection.ranking, place), j)) {
            chd_put_string(member, chd_candidate(regression, j)->name);
        }
    }
}

static void add_subsets(chd_report *report, const chd_regression *regression) {
    const chd_subset_selection *selection = &regression->selection;
    put_predictors(CHD_LIST(report, "predictors", .type = CHD_ARRAY_STRING), regression, 0);
    chd_member *table = CHD_TABLE(report, "subsets");
    CHD_COLUMN(table, "score", CHD_ITEMS(selection->ranking.scores, regression->shown));
    CHD_COLUMN(table, "share", .type = CHD_ARRAY_NUMBER);
    CHD_COLUMN(table, "predictors", .type = CHD_ARRAY_STRING, .has_lists = true);
    for (size_t place = 0; place < regression->shown; place++) {
        chd_put(table, chd_subset_probability(regression, place));
        put_predictors(table, regression, place);
        chd_end_list(table);
    }
    table = CHD_TABLE(report, "candidates");
    CHD_COLUMN(table, "name", .type = CHD_ARRAY_STRING);
    CHD_COLUMN(table, "share", .type = CHD_ARRAY_NUMBER);
    for (int i = 0; i < regression->choice.candidates; i++) {
        chd_put_string(table, chd_candidate(regression, regression->file_order[i])->name);
        chd_put(table, selection->inclusion[regression->file_order[i]]);
    }
}

static void add_equations(chd_report *report, const chd_equations *equations, int responses) {
    chd_member *table = CHD_TABLE(report, "responses");
    CHD_COLUMN(table, "name", CHD_EACH(equations->items, responses, .response));
    CHD_COLUMN(table, "r_squared", CHD_EACH(equations->items, responses, .r_squared));
    CHD_COLUMN(table, "residual_sd", CHD_EACH(equations->items, responses, .residual_sd));
    const chd_coefficient *all = equations->coefficients;
    size_t count = (size_t)responses * equations->coefficient_count;
    table = CHD_TABLE(report, "coefficients");
    CHD_COLUMN(table, "response", .type = CHD_ARRAY_STRING);
    for (size_t i = 0; i < count; i++) {
        chd_put_string(table, equations->items[i / equations->coefficient_count].response);
    }
    CHD_COLUMN(table, "term", CHD_EACH(all, count, .term));
    CHD_COLUMN(table, "level", CHD_EACH(all, count, .level), .omits_missing = true);
    CHD_COLUMN(table, "estimate", CHD_EACH(all, count, .estimate));
    CHD_COLUMN(table, "standard_error", CHD_EACH(all, count, .standard_error));
    CHD_COLUMN(table, "reference", CHD_EACH(all, count, .reference), .not_in_json = true,
               .not_in_csv = true);
    chd_add_number(report, "residual_df", equations->degrees_of_freedom);
}

static void remark_on_search(chd_report *report, const chd_regression *regression) {
    static const char *const endings[] = {
        [CHD_ENDED_FINISHED] = "The best is proven.",
        [CHD_ENDED_STEPS] = "Not proven the best.",
        [CHD_ENDED_SECONDS] = "Stopped by the time limit, and not proven the best.",
        [CHD_ENDED_CANCELLED] = "Interrupted: this is the best subset so far."};
    const chd_subset_selection *selection = &regression->selection;
    int candidates = regression->choice.candidates;
    const char *steps = CHD_FIGURE(selection->steps, 0);
    chd_remark_on(report, "Search", "%s candidate%s:", CHD_FIGURE(candidates, 0),
                  chd_plural(candidates));
    if (selection->chains) {
        chd_remark_more(report, "%d chain%s took %s steps", selection->chains,
                        chd_plural(selection->chains), steps);
    } else {
        chd_remark_more(report, "scored %s subset%s", steps, chd_plural(selection->steps));
    }
    chd_remark_more(report, "in %.2f~s. %s", selection->seconds, endings[selection->ending]);
    if (!isnan(selection->disagreement)) {
        chd_remark_more(report, "The chains' probabilities differ by up to %.3f.",
                        selection->disagreement);
    }
    double score = selection->ranking.scores[0];
    chd_remark_on(report, "Score", "%s nats by %s (higher is better), %s above no predictors",
                  CHD_FIGURE(score, 4), regression->score->name,
                  CHD_FIGURE(score - regression->empty_score, 2));
    if (regression->limit_binds) {
        chd_remark_on(report, "Limit", "binds: a larger subset would score higher");
    }
    if (selection->met_exact_fit) {
        chd_remark_on(report, "Exact",
                      "fits exist, but have no score: these are the best of the rest");
    }
}

/* Lists, each after `sign`, the candidates in `subset` that are not in `other`, which may be NULL.
 */
static void list_members(chd_text *list, const chd_regression *regression, const uint64_t *subset,
                         const uint64_t *other, const char *sign) {
    for (int i = 0; i < regression->choice.candidates; i++) {
        int j = regression->file_order[i];
        if (chd_subset_has(subset, j) && !(other && chd_subset_has(other, j))) {
            chd_text_add(list, "%s%s%s", list->items++ ? ", " : "", sign,
                         chd_candidate(regression, j)->name);
        }
    }
}

/* If the best subset is long, the others are shown by how they differ from it. */
static void show_subsets(chd_report *report, const chd_regression *regression) {
    const chd_ranking *ranking = &regression->selection.ranking;
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, NULL, .type = CHD_ARRAY_NUMBER, .heading = "probability", .decimals = 4);
    CHD_COLUMN(table, NULL, .type = CHD_ARRAY_NUMBER, .heading = "score", .decimals = 2);
    CHD_COLUMN(table, NULL, .type = CHD_ARRAY_STRING, .heading = "predictors");
    const uint64_t *base = NULL;
    for (size_t place = 0; place < regression->shown && place < MAX_SUBSETS; place++) {
        chd_text *list = CHD_SHORT_TEXT;
        list_members(list, regression, chd_ranked(ranking, place), base, base ? "with " : "");
        if (base) {
            list_members(list, regression, base, chd_ranked(ranking, place), "without ");
        } else if (place == 0 && list->items > SHORT_SUBSET) {
            base = chd_ranked(ranking, 0);
        }
        double loss = ranking->scores[place] - ranking->scores[0];
        chd_put(table, chd_subset_probability(regression, place));
        chd_put(table, loss < -0.005 ? loss : 0);
        chd_put_string(table, list->items ? list->bytes : "(none)");
    }
    CHD_SHOW(report, table, .max_rows = MAX_SUBSETS, .total = regression->shown,
             .superlative = "best");
    chd_remark_on(report, "Subsets", "%s; scores are differences from the best",
                  isnan(regression->selection.log_total)
                      ? "each probability is an upper bound on the relative utility"
                      : "probability is the relative utility");
}

static double number_at(const void *numbers, size_t i) {
    return ((const double *)numbers)[i];
}

static void remark_on_inclusion(chd_report *report, const chd_regression *regression) {
    const double *inclusion = regression->selection.inclusion;
    size_t top[CHD_MAX_SHOWN_ROWS], count = regression->choice.candidates;
    if (count == 0 || isnan(inclusion[count - 1])) {
        return;
    }
    size_t shown = chd_top_rows(inclusion, count, number_at, CHD_MAX_SHOWN_ROWS, top);
    chd_remark_on(report, "Included", "with probability:");
    chd_remark_list(report, ", ", 3);
    for (size_t i = 0; i < count;
         i++) { /* three lines hold fewer than `shown`; the rest are counted */
        size_t j = top[i < shown ? i : shown - 1];
        chd_remark_item(report, "%s %.3f", chd_candidate(regression, (int)j)->name, inclusion[j]);
    }
}

static void show_equation(chd_report *report, const chd_equations *all,
                          const chd_equation *equation) {
    double degrees = all->degrees_of_freedom;
    chd_remark_on(report, "Response", "%s: R-squared %.4f, residual SD %.4g on %s~d.f.",
                  CHD_NAME(equation->response), equation->r_squared, equation->residual_sd,
                  CHD_FIGURE(degrees, degrees != floor(degrees)));
    const chd_coefficient *terms = equation->coefficients;
    int count = all->coefficient_count;
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, NULL, CHD_EACH(terms, count, .estimate), .heading = "estimate",
               .decimals = -6, .if_missing = isnan(terms->estimate) ? "unknown" : "aliased");
    CHD_COLUMN(table, NULL, CHD_EACH(terms, count, .standard_error), .heading = "std. error",
               .decimals = -4, .if_missing = "");
    CHD_COLUMN(table, NULL, CHD_EACH(terms, count, .term), .heading = "term");
    CHD_COLUMN(table, NULL, CHD_EACH(terms, count, .level), .joint = " = ");
    CHD_SHOW(report, table, .max_rows = MAX_COEFFICIENTS, .output = "coefficients");
}

void chd_report_regression(chd_report *report, const chd_regression *regression) {
    const chd_subset_selection *selection = &regression->selection;
    int responses = regression->design.responses;
    chd_describe_data(report, regression->design.data);
    chd_add_string(report, "score_name", regression->score->name);
    chd_add_number(report, "score", selection->ranking.scores[0]);
    chd_add_number(report, "gain", selection->ranking.scores[0] - regression->empty_score);
    add_subsets(report, regression);
    chd_add_string(report, "ending", chd_ending_name(selection->ending));
    chd_add_integer(report, "steps", (double)selection->steps);
    chd_add_number(report, "search_seconds", selection->seconds);
    chd_add_truth(report, "proven", !isnan(selection->log_total));
    chd_add_integer(report, "chains", selection->chains);
    chd_add_number(report, "disagreement", selection->disagreement);
    chd_add_truth(report, "predictor_limit_binds", regression->limit_binds);
    chd_add_truth(report, "shares_exact", !isnan(selection->log_total));
    add_equations(report, &regression->equations, responses);

    remark_on_search(report, regression);
    show_subsets(report, regression);
    remark_on_inclusion(report, regression);
    for (int y = 0; y < responses && y < MAX_EQUATIONS; y++) {
        show_equation(report, &regression->equations, &regression->equations.items[y]);
    }
    chd_remark_on(report, "Errors",
                  "are too small, since they ignore that the predictors were selected");
    if (responses > MAX_EQUATIONS) {
        chd_remark_on(report, "More", "--coefficients has all %s",
                      CHD_FIGURE(responses * regression->equations.coefficient_count, 0));
    }
}
