/* The summary of a regression, for people. */
#include "engine/regress/outputs.h"
#include "engine/write/about_data.h"

enum {
    NAME_COLUMNS = 30,
    MAX_SUBSETS = 5,
    MAX_SHARES_LINES = 3,
    MAX_EQUATIONS = 4,
    MAX_COEFFICIENTS = 20
};

static void describe_search(chd_page *page, const chd_regression *regression) {
    const chd_selection *selection = &regression->selection;
    int candidates = regression->choice.candidates;
    const char *steps = CHD_FIGURE((double)selection->steps, 0);
    chd_page_heading(page, "Search");
    chd_page_words(page, "%s candidate%s:", CHD_FIGURE(candidates, 0), chd_plural(candidates));
    if (selection->chains) {
        chd_page_words(page, "%d chain%s took %s steps in %.2f~s.", selection->chains,
                       chd_plural(selection->chains), steps, selection->seconds);
    } else {
        chd_page_words(page, "scored %s subset%s in %.2f~s.", steps, chd_plural(selection->steps),
                       selection->seconds);
    }
    if (selection->ending == CHD_ENDED_CANCELLED) {
        chd_page_words(page, "Interrupted: this is the best subset so far.");
    } else if (selection->ending == CHD_ENDED_FINISHED) {
        chd_page_words(page, "The best is proven.");
    } else {
        chd_page_words(page, "%s proven the best.",
                       selection->ending == CHD_ENDED_SECONDS ? "Stopped by the time limit, and not"
                                                              : "Not");
    }
    if (!isnan(selection->disagreement)) {
        chd_page_words(page, "The chains' shares differ by up to %.3f.", selection->disagreement);
    }
    double score = selection->ranking.scores[0];
    chd_page_heading(page, "Score");
    chd_page_words(page, "%s nats by %s (higher is better), %s above no predictors",
                   CHD_FIGURE(score, 4), regression->score->name,
                   CHD_FIGURE(score - regression->empty_score, 2));
}

/* Lists, each after `sign`, the candidates in `subset` that are not in `other`, which may be NULL.
 * With no page it only counts them into `remaining`. Returns false if the line is full. */
static bool list_members(chd_page *page, const chd_regression *regression, const uint64_t *subset,
                         const uint64_t *other, const char *sign, size_t *remaining) {
    for (int i = 0; i < regression->choice.candidates; i++) {
        int j = regression->file_order[i];
        if (!chd_subset_has(subset, j) || (other && chd_subset_has(other, j))) {
            continue;
        }
        char item[CHD_ITEM_SIZE];
        snprintf(item, sizeof item, "%s%s%s", sign, chd_candidate(regression, j)->name,
                 *remaining > 1 ? "," : "");
        if (!page) {
            ++*remaining;
        } else if (!chd_page_item(page, " ", item, (*remaining)--)) {
            return false;
        }
    }
    return true;
}

/* The rivals of a long subset are shown by how they differ from it. */
static void list_subset(chd_page *page, const chd_regression *regression, size_t place) {
    const uint64_t *best = chd_ranked(&regression->selection.ranking, 0);
    const uint64_t *subset = chd_ranked(&regression->selection.ranking, place);
    size_t count = 0;
    list_members(NULL, regression, best, NULL, "", &count);
    const uint64_t *base = place > 0 && count > 4 ? best : NULL;
    count = 0;
    list_members(NULL, regression, subset, base, "", &count);
    if (base) {
        list_members(NULL, regression, base, subset, "", &count);
    }
    chd_page_list(page, 1);
    if (count == 0) {
        chd_page_words(page, "(none)");
    } else if (list_members(page, regression, subset, base, base ? "with " : "", &count) && base) {
        list_members(page, regression, base, subset, "without ", &count);
    }
}

static void list_subsets(chd_page *page, const chd_regression *regression) {
    const double *scores = regression->selection.ranking.scores;
    size_t shown = regression->shown < MAX_SUBSETS ? regression->shown : MAX_SUBSETS;
    chd_page_break(page);
    chd_page_break(page);
    page->column = fprintf(page->stream, "    share     score  predictors");
    if (shown < regression->shown) {
        chd_page_words(page, "(the best %zu subsets; --json has %zu)", shown, regression->shown);
    }
    for (size_t place = 0; place < shown; place++) {
        chd_page_break(page);
        page->column =
            fprintf(page->stream, "%9.4f %9.2f ", chd_subset_probability(regression, place),
                    scores[place] < scores[0] - 0.005 ? scores[place] - scores[0] : 0);
        list_subset(page, regression, place);
    }
    chd_page_heading(page, "Share");
    chd_page_words(page, "%srelative utility; scores are less the best",
                   isnan(regression->selection.log_total) ? "upper bound on the " : "");
}

/* The candidate with the largest share after `previous`, which may be −1. Ties go by position. */
static int next_largest(const chd_regression *regression, int previous) {
    const double *shares = regression->selection.inclusion;
    double ceiling = previous < 0 ? INFINITY : shares[previous];
    int next = -1;
    for (int j = 0; j < regression->choice.candidates; j++) {
        if ((shares[j] < ceiling || (shares[j] == ceiling && j > previous)) &&
            (next < 0 || shares[j] > shares[next])) {
            next = j;
        }
    }
    return next;
}

static void list_shares(chd_page *page, const chd_regression *regression) {
    size_t remaining = regression->choice.candidates;
    int j = next_largest(regression, -1);
    if (j >= 0) {
        chd_page_heading(page, "Included");
        chd_page_list(page, MAX_SHARES_LINES);
        chd_page_words(page, "with a share of:");
    }
    for (; j >= 0; j = next_largest(regression, j), remaining--) {
        char item[CHD_ITEM_SIZE];
        snprintf(item, sizeof item, "%s %.3f%s", chd_candidate(regression, j)->name,
                 regression->selection.inclusion[j], remaining > 1 ? "," : "");
        if (!chd_page_item(page, " ", item, remaining)) {
            break;
        }
    }
}

static void list_equation(chd_page *page, const chd_regression *regression,
                          const chd_equation *equation) {
    chd_page_break(page);
    chd_page_break(page);
    chd_page_heading(page, "Response");
    chd_page_text(page, equation->response, NAME_COLUMNS);
    chd_page_text(page, ":", 1);
    chd_page_words(page, "R-squared %.4f, residual SD %.4g on %s~d.f.", equation->r_squared,
                   equation->residual_sd,
                   CHD_FIGURE(regression->equations.degrees_of_freedom,
                              regression->equations.degrees_of_freedom !=
                                  floor(regression->equations.degrees_of_freedom)));
    chd_page_break(page);
    page->column = fprintf(page->stream, "%13s %12s  term", "estimate", "std. error");
    for (int i = 0; i < regression->equations.coefficient_count && i < MAX_COEFFICIENTS; i++) {
        const chd_coefficient *c = &equation->coefficients[i];
        chd_page_break(page);
        page->column =
            isnan(c->estimate)
                ? fprintf(page->stream, "%13s %12s  ", i ? "aliased" : "unknown", "")
                : fprintf(page->stream, "%13.6g %12.4g  ", c->estimate, c->standard_error);
        chd_page_text(page, c->term, c->level ? NAME_COLUMNS : CHD_PAGE_WIDTH - page->column);
        if (c->level) {
            chd_page_text(page, " = ", CHD_PAGE_WIDTH);
            chd_page_text(page, c->level, CHD_PAGE_WIDTH - page->column);
        }
    }
}

chd_status chd_write_regression_summary(chd_context *context, const void *body, const char *path,
                                        FILE *stream) {
    (void)context, (void)path;
    const chd_regression *regression = body;
    chd_page page = {.stream = stream};
    chd_summarise_data(&page, regression->design.data);
    describe_search(&page, regression);
    if (regression->limit_binds) {
        chd_page_heading(&page, "Limit");
        chd_page_words(&page, "binds: a larger subset would score higher");
    }
    if (regression->selection.met_exact_fit) {
        chd_page_heading(&page, "Exact");
        chd_page_words(&page, "fits exist, but have no score: these are the best of the rest");
    }
    list_subsets(&page, regression);
    list_shares(&page, regression);
    int responses = regression->design.responses;
    for (int y = 0; y < responses && y < MAX_EQUATIONS; y++) {
        list_equation(&page, regression, &regression->equations.items[y]);
    }
    chd_page_heading(&page, "Errors");
    chd_page_words(&page, "take the subset as given, so they overstate the evidence for it");
    if (responses > MAX_EQUATIONS || regression->equations.coefficient_count > MAX_COEFFICIENTS) {
        chd_page_heading(&page, "More");
        chd_page_words(&page, "--coefficients writes all %s",
                       CHD_FIGURE((double)responses * regression->equations.coefficient_count, 0));
    }
    chd_page_break(&page);
    return CHD_OK;
}
